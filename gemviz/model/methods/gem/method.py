"""GEM as a `Method`: its option, its ideal version (Campi 2010, section 2) and its saved form."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import msgspec
import numpy as np
from msgspec import Struct

from gemviz.model.arrays import TWIN_DISTANCE, Floats, Ints, as_count, as_numbers
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.base import (
    Choice,
    ConstructionStage,
    Fitter,
    IdealFit,
    Method,
    Option,
    Rows,
)
from gemviz.model.methods.classifier import Classifier, Predictor, SolverError
from gemviz.model.methods.gem.batch.chains import GemChains
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.classifier import GemFit, RestoredFit, in_original_units
from gemviz.model.methods.gem.program import CENTRED_BALL, LADDERS, PAPERS_LADDER
from gemviz.model.methods.region import Region, multiple_of_identity, squared_lengths
from gemviz.model.wording import counted
from gemviz.model.work import Work

# Far above the refined solver's rounding, and far below what another tie-break changes.
SAME_REGION = 1e-7


def _ladder(name: str, title: str, meaning: str) -> tuple[str, Choice]:
    cost = LADDERS[name].top.freedom(dimension=2)
    spends = f"up to {cost} support points" if cost > 1 else "1 support point"
    return name, Choice(title, f"{meaning} Each region spends {spends}.")


LADDER = Option(
    "ladder",
    "Shapes of the regions",
    "The shapes that GEM may use. Simpler ones spend fewer support points on each region. "
    "The guarantee is the same for all, if you choose before looking.",
    dict(
        [
            _ladder("ellipsoids", "Ellipses", "Ellipses at any angle, as in the paper."),
            _ladder(
                "axis-aligned", "Upright ellipses", "Ellipses whose axes run along the plot's."
            ),
            _ladder("spheres", "Discs", "Discs with any centre, and half-planes."),
            _ladder("balls", "Centred discs", "Discs centred on the point that they grow from."),
        ]
    ),
)


@dataclass(frozen=True)
class Gem(Method):
    """The Guaranteed Error Machine, with the shapes of its regions as an option."""

    name = "gem"
    title = "GEM"
    summary = (
        "GEM, the Guaranteed Error Machine, grows each region until points of another class "
        "stop it. After k such support points it ends, and the hatched rest gets no answer."
    )
    about_law = (
        "Real GEM stops early if it can answer everywhere with fewer than k support points. "
        "“Ideal” GEM, for which the curve is exact, uses up the rest by erring on purpose in a "
        "ball around the starting point. So real GEM never errs more than ideal GEM."
    )
    why_inexact = "Points coincided or shared a boundary"
    why_few_answers = (
        "GEM answers little here: it never errs on its own points, so classes that overlap or "
        "interlock use up its k."
    )
    has_ideal = True
    grows_regions = True
    fits_in_batches = True
    depends_on_scale = True
    options = (LADDER,)

    ladder: str = PAPERS_LADDER

    def fitter(
        self,
        X: Floats,
        y: Ints,
        earlier: Fitter | None = None,
        aside: Rows | None = None,
        *,
        balanced: bool = False,
        learned: Mapping[str, Any] | None = None,
    ) -> GemChain:
        # Only points in the plane are edited. Other chains may be growing on another thread.
        if (
            isinstance(earlier, GemChain)
            and earlier.ladder == self.ladder
            and earlier.dimension == X.shape[1] == 2
        ):
            return earlier.edited(X, y)
        return GemChain(X, y, ladder=self.ladder)

    def batch_fitter(self, X: Floats, y: Ints) -> GemChains:
        return GemChains(X, y, self.ladder)

    def saved(self, fit: Predictor) -> dict[str, Any]:
        return saved_gem(cast(GemFit, fit))

    def restored(self, saved: object, dimension: int, class_count: int) -> Predictor:
        return restored_gem(saved, dimension, class_count)

    def is_last(self, fit: Classifier) -> bool:
        on_top_rung = fit.complete and fit.regions[-1].step == LADDERS[self.ladder].top.step
        return on_top_rung or fit.k >= fit.n - 1

    def ideal(self, fit: Classifier, X: Floats, y: Ints) -> IdealFit:
        return ideal_fit(fit, X, y)

    def construction_caption(self, fit: Classifier, stage: ConstructionStage) -> str:
        if stage.regions:
            caption = self._region_caption(fit, stage)
        else:
            caption = (
                f"GEM starts at the starred point, of {stage.start_class}. "
                "A region will grow from it until points of another class stop it."
            )
        if stage.is_finished:
            return f"{caption} {_closing_remark(cast(GemFit, fit))}"
        return caption

    def _region_caption(self, fit: Classifier, stage: ConstructionStage) -> str:
        region = fit.regions[stage.regions - 1]
        start = f"Region {stage.regions}: {region.shape_with_article}"
        if not region.active:
            return f"{start}, because no point of another class is left to stop it."
        if region.step != LADDERS[self.ladder].top.step:
            left = fit.k - stage.support_before
            if region.shape != "disc":
                start += " (a disc of endless size)"
            verb = "is" if left == 1 else "are"
            return f"{start}, because only {left} of k = {fit.k} support points {verb} left."
        return (
            f"{start}, stopped by {counted(len(region.active), 'point')} of another class. "
            f"That makes {stage.support_after} of k = {fit.k} support points."
        )

    def rests_on_support(self, fit: Classifier, X: Floats, y: Ints) -> Work[bool]:
        """Beyond the plane, ties may be broken inexactly, and then by rows outside the support."""
        if X.shape[1] <= 2 or not fit.tied:
            return True
        rows = np.array([0, *fit.support])
        chain = self.fitter(X[rows], y[rows])
        try:
            yield from chain.grow(fit.k)
            again = chain.fit(fit.k)
        except SolverError:
            return False
        return len(again.support) == len(fit.support) and _same_regions(again.regions, fit.regions)

    def in_original_units(self, fit: Classifier, scaling: Scaling) -> GemFit:
        return in_original_units(cast(GemFit, fit), scaling)


def _closing_remark(fit: GemFit) -> str:
    """Return the sentence that says why GEM stopped."""
    if fit.complete and fit.contested:
        return "Every place has an answer, except where classes coincide, so GEM stops."
    if fit.complete:
        return "Every place now has an answer, so GEM stops."
    return "That uses up k, so GEM stops. What is not covered gets no answer."


def _same_regions(first: Sequence[Region], second: Sequence[Region]) -> bool:
    """Compare each pair in the unit of length that makes its A and b about 1."""

    def same(one: Region, other: Region) -> bool:
        size = math.sqrt(np.abs(one.compact_A).max()) + np.abs(one.b).max()
        A = one.compact_A
        other_A = other.compact_A
        if A.shape != other_A.shape:
            A = one.A
            other_A = other.A
        return bool(
            (one.origin == other.origin).all()
            and np.abs(A - other_A).max() <= SAME_REGION * size**2
            and np.abs(one.b - other.b).max() <= SAME_REGION * size
        )

    return len(first) == len(second) and all(map(same, first, second))


def ideal_fit(fit: Classifier, X: Floats, y: Ints) -> IdealFit:
    """Fill Q up to k ≤ N − 1 with the rows nearest to row 0, for a `fit` of `X` (N, d) and `y`."""
    missing = fit.k - len(fit.support)
    if missing < 1:
        return IdealFit(fit, None, fit.support, fit.tied)

    spare = np.delete(np.arange(fit.n), [0, *fit.support])
    origin = X[0].copy()
    columns = X[spare].T
    lengths = squared_lengths(columns - origin[:, None])
    nearest = np.argpartition(lengths, missing - 1)[:missing]
    support = tuple(sorted((*fit.support, *spare[nearest].tolist())))
    squared_radius = lengths[nearest[-1]]
    if squared_radius < TWIN_DISTANCE**2:
        return IdealFit(fit, None, support, tied=True)

    A = multiple_of_identity(1 / squared_radius, len(origin))
    b = np.zeros(len(origin))
    edge = (int(spare[nearest[-1]]),)
    ball = Region(A, b, 0, origin, int(y[0]), edge, CENTRED_BALL.step)
    shared_edge = np.count_nonzero(ball.reaches(columns) & ~ball.contains(columns)) > 1
    return IdealFit(fit, ball, support, fit.tied or bool(shared_edge))


class _Region(Struct):
    """`A` is a list of rows, or only the diagonal."""

    origin: list[float]
    A: list[Any]
    b: list[float]
    label: int


class _Gem(Struct):
    """With `scales`, the rest is about x divided by them. `contested` places get no answer."""

    regions: list[_Region]
    contested: list[list[float]]
    scales: list[float] | None


def saved_gem(fit: GemFit) -> dict[str, Any]:
    """Return all that the fit needs to predict, as plain JSON."""
    scales = None
    if isinstance(fit, RestoredFit):
        scales = fit.scales.tolist()
        fit = fit.scaled
    regions = [
        _Region(r.origin.tolist(), r.compact_A.tolist(), r.b.tolist(), r.label) for r in fit.regions
    ]
    saved: dict[str, Any] = msgspec.to_builtins(_Gem(regions, fit._contested.tolist(), scales))
    return saved


def restored_gem(saved: object, dimension: int, class_count: int) -> GemFit:
    """Return a fit that can predict. Its row numbers mean nothing."""
    gem = msgspec.convert(saved, _Gem)
    vector_shape = (dimension,)

    def restored(region: _Region) -> Region:
        is_full = bool(region.A) and isinstance(region.A[0], list)
        shape_of_A = (dimension, dimension) if is_full else vector_shape
        return Region(
            as_numbers("a region's A", region.A, shape_of_A),
            as_numbers("a region's b", region.b, vector_shape),
            0,
            as_numbers("a region's origin", region.origin, vector_shape),
            as_count("a region's label", region.label, least=0, most=class_count - 1),
            (),
            "",
        )

    places = [as_numbers("a contested place", place, vector_shape) for place in gem.contested]
    regions = tuple(map(restored, gem.regions))
    contested = np.reshape(places, (-1, dimension))
    fit = GemFit(
        n=0,
        k=0,
        ladder="",
        regions=regions,
        support=(),
        complete=False,
        tied=False,
        _contested=contested,
    )
    if gem.scales is None:
        return fit
    scales = as_numbers("the scales", gem.scales, vector_shape, positive=True)
    return in_original_units(fit, Scaling(scales, np.empty((0, dimension))))

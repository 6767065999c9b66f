"""GEM as a `Method`: its option, and its ideal version (Campi 2010, section 2)."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.gem.chain import GemChain
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.program import CENTRED_BALL, LADDERS, PAPERS_LADDER, squared_lengths
from gemviz.model.gem.region import Region, multiple_of_identity
from gemviz.model.gem.step import TWIN_DISTANCE
from gemviz.model.method import Choice, Classifier, Fitter, IdealFit, Method, Option
from gemviz.model.scaling import Scaling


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
    name = "gem"
    title = "GEM"
    summary = (
        "GEM, the Guaranteed Error Machine, grows each region until points of the other class "
        "stop it. After k such support points it ends, and the hatched rest gets no answer."
    )
    options = (LADDER,)

    ladder: str = PAPERS_LADDER

    def fitter(self, X: Floats, y: Ints, earlier: Fitter | None = None) -> GemChain:
        if isinstance(earlier, GemChain) and earlier.ladder == self.ladder:
            return earlier.edited(X, y)
        return GemChain(X, y, ladder=self.ladder)

    def is_last(self, fit: Classifier) -> bool:
        on_top_rung = fit.complete and fit.regions[-1].step == LADDERS[self.ladder].top.step
        return on_top_rung or fit.k >= fit.n - 1

    def ideal(self, fit: Classifier, X: Floats, y: Ints) -> IdealFit:
        return ideal_fit(fit, X, y)

    def in_own_units(self, fit: Classifier, scaling: Scaling) -> GemFit:
        return scaling.restore(cast(GemFit, fit))


def ideal_fit(fit: Classifier, X: Floats, y: Ints) -> IdealFit:
    """Fill Q up to k ≤ N − 1 with the rows nearest to row 0, for a `fit` of `X` (N, d) and `y`."""
    missing = fit.k - len(fit.support)
    if missing < 1:
        return IdealFit(fit, None, fit.support, fit.tied)

    spare = np.delete(np.arange(fit.n), [0, *fit.support])
    origin, columns = X[0].copy(), X[spare].T
    lengths = squared_lengths(columns - origin[:, None])
    nearest = np.argpartition(lengths, missing - 1)[:missing]
    support = tuple(sorted((*fit.support, *spare[nearest].tolist())))
    squared_radius = lengths[nearest[-1]]
    if squared_radius < TWIN_DISTANCE**2:
        return IdealFit(fit, None, support, tied=True)

    A, b = multiple_of_identity(1 / squared_radius, len(origin)), np.zeros(len(origin))
    edge = (int(spare[nearest[-1]]),)
    ball = Region(A, b, 0, origin, int(y[0]), edge, CENTRED_BALL.step)
    shared_edge = np.count_nonzero(ball.reaches(columns) & ~ball.contains(columns)) > 1
    return IdealFit(fit, ball, support, fit.tied or bool(shared_edge))

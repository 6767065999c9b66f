"""Fitting a recipe: the classifier, its guarantee, and all that is said about them."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from gemviz.analysis.by_class import class_warning, despite_ties
from gemviz.analysis.caveats import STANDARDISED, Caveat, caveat_fields, caveat_texts, of_ties
from gemviz.analysis.prepare import Prepared
from gemviz.analysis.work import reporting_failure
from gemviz.errors import UserError
from gemviz.model.arrays import Ints
from gemviz.model.certificate import Certificate, certificate_of
from gemviz.model.dataset import Dataset
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.coverage import BoxCoverage, Coverage, unknown_share
from gemviz.model.gem.region import Region
from gemviz.model.guarantee import Guarantee, guarantee_of, unknown_statement
from gemviz.model.law import LARGEST_N, smallest_n
from gemviz.model.method import Classifier, Fitter, Method
from gemviz.model.recipe import Recipe
from gemviz.model.wording import counted, exact_percent, joined, rough_percent
from gemviz.model.work import Work, completed

ANY_K_NOTE = "The bound also covers a k picked by looking."
# The JSON writes out the matrices A while they have at most this many entries in all: 400 MB.
MOST_MATRIX_ENTRIES = 30_000_000


@dataclass(frozen=True, eq=False)
class FitResult:
    """A classifier of `data.points`, in their own units.

    Attributes:
        deciding: For each point, the index of the region that answers, or UNKNOWN.
        unknown_area: The share of the points' bounding box that gets no answer.
        rests_on_support: Whether row 0 and the support alone would give the same classifier.
    """

    data: Prepared
    recipe: Recipe
    fit: Classifier
    guarantee: Guarantee
    caveats: tuple[Caveat, ...]
    deciding: Ints
    unknown_area: float
    rests_on_support: bool = True

    @cached_property
    def certificate(self) -> Certificate:
        """Its classes are named as in `points`."""
        return certificate_of(
            self.fit,
            self.points.y,
            self.deciding,
            self.points.class_names,
            self.recipe.confidence,
            any_k=self.recipe.any_k,
            approximate=STANDARDISED in self.caveats or not self.rests_on_support,
        )

    @property
    def class_warning(self) -> str:
        return class_warning(self.certificate, self.points)

    @property
    def despite_ties(self) -> str:
        """Give the bound that needs no density, if the fit met ties."""
        return despite_ties(self.certificate) if self.fit.tied else ""

    @property
    def promise(self) -> str:
        """The bound, with what the certificate must add to it."""
        return joined(self.guarantee.statement, self.class_warning, self.despite_ties)

    @property
    def points(self) -> Dataset:
        return self.data.points

    @property
    def unknown_points(self) -> float:
        return unknown_share(self.deciding)

    @property
    def is_last(self) -> bool:
        """Whether no larger k is allowed, or would give other answers."""
        return self.recipe.method.is_last(self.fit)

    @property
    def setting(self) -> str:
        method, fit = self.recipe.method, self.fit
        return f"{method.title} with k = {fit.k:,} on N = {fit.n:,} points{method.remark}"

    @property
    def statement(self) -> str:
        unknown = unknown_statement(self.unknown_points)
        return joined(self.promise, unknown, self.twin_note)

    @property
    def assumption(self) -> str:
        return (
            f"This holds if new points come from the same source as these {self.fit.n:,}, "
            "and k was fixed in advance (if not, see Options)."
        )

    @property
    def twin_note(self) -> str:
        """Why even a complete fit may leave points without an answer; empty if none are left so."""
        places = self.fit.contested if isinstance(self.fit, GemFit) else 0
        if not places:
            return ""
        return f"No answer is given in {counted(places, 'place')} where classes coincide."

    @property
    def completion(self) -> str:
        """Say so if the fit is complete."""
        if not self.fit.complete:
            return ""
        if self.twin_note:
            return "The fit is complete: it answers everywhere except where classes coincide."
        return "The fit is complete: no points were left to cover."

    @property
    def unknown_shares(self) -> str:
        return (
            f"{rough_percent(self.unknown_points)} of the points, "
            f"{rough_percent(self.unknown_area)} of their bounding box"
        )

    @property
    def small_print(self) -> list[str]:
        """The sentences that must go wherever the bound does."""
        return [*[ANY_K_NOTE] * self.guarantee.any_k, *caveat_texts(self.caveats)]

    def guarantee_fields(self) -> dict[str, Any]:
        """Return the keys of the JSON that go with any answer of the classifier."""
        guarantee = self.guarantee
        return {
            "features": self.points.feature_names,
            "classes": self.points.class_names,
            "guarantee": {
                "confidence": guarantee.confidence,
                "bound": guarantee.bound,
                "any_k": guarantee.any_k,
                "approximate": guarantee.approximate,
                "illustrative": any(c.effect == "illustrative" for c in self.caveats),
            },
            "certificate": asdict(self.certificate),
            "caveats": caveat_fields(self.caveats),
        }

    def fields(self) -> dict[str, Any]:
        fit = self.fit
        in_full = sum(len(region.b) ** 2 for region in fit.regions) <= MOST_MATRIX_ENTRIES
        fields = {
            "n": fit.n,
            "k": fit.k,
            **self.recipe.method.settings,
            **self.guarantee_fields(),
            "support": [int(row) for row in fit.support],
            "complete": bool(fit.complete),
            "tied": bool(fit.tied),
            "regions": [_region_fields(region, in_full) for region in fit.regions],
        }
        fields["guarantee"]["unknown_share_of_points"] = self.unknown_points
        fields["guarantee"]["unknown_share_of_box"] = self.unknown_area
        if (seed := self.recipe.preparation.shuffle_seed) is not None:
            fields["shuffle"] = {"seed": seed, "lines": self.points.lines.tolist()}
        return fields


class Fitting:
    """Fits the same points, two or more, for one k after another, reusing all that it can.

    Args:
        earlier: One whose work may serve: on the same points, or on those before an edit.
        caveats: In place of the data's own, for points that stand in for others.
    """

    def __init__(
        self,
        data: Prepared,
        method: Method,
        earlier: "Fitting | None" = None,
        caveats: tuple[Caveat, ...] | None = None,
    ) -> None:
        self.data, self.method, self._caveats = data, method, caveats
        self._fitter: Fitter
        if earlier and earlier.suits(data, method):
            self._fitter = earlier._fitter
        else:
            self._fitter = method.fitter(
                data.X, data.points.y, earlier._fitter if earlier else None
            )
        self._of_points = Coverage(data.points.X)
        self._of_box = BoxCoverage(data.points.X)

    def suits(self, data: Prepared, method: Method) -> bool:
        return data is self.data and method == self.method

    def another(self) -> "Fitting":
        """Return one that shares this one's work, and may run between its steps."""
        return Fitting(self.data, self.method, self, self._caveats)

    def result(self, recipe: Recipe) -> Work[FitResult]:
        """Fit at the recipe's k.

        Raises:
            UserError: If the solver fails.
        """
        k, scaling = recipe.k_for(len(self.data.points)), self.data.scaling
        with reporting_failure("The fit"):
            yield from self._fitter.grow(k)
            fit = self._fitter.fit(k)
            rests = yield from self.method.rests_on_support(fit, self.data.X, self.data.points.y)
        fit = self.method.in_own_units(fit, scaling) if scaling else fit
        return replace((yield from self.described(fit, recipe)), rests_on_support=rests)

    def described(self, fit: Classifier, recipe: Recipe) -> Work[FitResult]:
        """Make the result of a fit of these points, wherever it was made."""
        deciding = yield from self._of_points.follow(fit)
        in_box = yield from self._of_box.follow(fit)
        of_data = self.data.caveats if self._caveats is None else self._caveats
        guarantee = guarantee_of(
            fit, recipe.confidence, any_k=recipe.any_k, standardised=STANDARDISED in of_data
        )
        caveats = (*of_data, *of_ties(guarantee.tie_note, guarantee.overshot))
        if missed := shortfall(recipe, fit.n) or guarantee.risk_note(recipe.risk):
            caveats += (Caveat("risk_not_met", "risk not met", missed),)
        return FitResult(self.data, recipe, fit, guarantee, caveats, deciding, in_box)


def fitted(data: Prepared, recipe: Recipe) -> FitResult:
    """Fit once, and wait for it.

    Raises:
        UserError: If there are too few rows, or the solver fails.
    """
    check_rows(data)
    return completed(Fitting(data, recipe.method).result(recipe))


def check_rows(data: Prepared) -> None:
    if (n := len(data.points)) < 2:
        raise UserError(f"A fit needs at least 2 usable rows, but the table has {n}.")


def shortfall(recipe: Recipe, n: int) -> str:
    """Say so if no k meets the recipe's risk with `n` rows."""
    if recipe.risk is None or recipe.k_for_risk(n) != 0:
        return ""
    start = f"No k gives {exact_percent(recipe.risk)}: that takes"
    try:
        needed = smallest_n(1, risk=recipe.risk, confidence=recipe.confidence, any_k=recipe.any_k)
    except ValueError:
        return f"{start} more than {LARGEST_N:.0e} points."
    return f"{start} {needed:,} points."


def _region_fields(region: Region, in_full: bool) -> dict[str, object]:
    return {
        "step": region.step,
        "shape": region.shape,
        "base": int(region.base),
        "origin": region.origin.tolist(),
        "label": int(region.label),
        "active": [int(row) for row in region.active],
        **_matrix_fields(region, in_full),
        "b": region.b.tolist(),
    }


def _matrix_fields(region: Region, in_full: bool) -> dict[str, object]:
    if region.compact_A.ndim == 2:
        return {"A": region.A.tolist()}
    diagonal = region.compact_A.tolist()
    if not in_full:
        return {"A": None, "A_diagonal": diagonal}
    # These rows share one zero, where `tolist` would make millions.
    zeros = [0.0] * len(diagonal)
    return {"A": [[*zeros[:i], entry, *zeros[i + 1 :]] for i, entry in enumerate(diagonal)]}

"""Fitting a recipe: the classifier, its guarantee, and all that is said about them."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any

from gemviz.analysis.failures import reporting_failure
from gemviz.errors import TableError, UserError
from gemviz.model.arrays import UNKNOWN, Floats, Ints
from gemviz.model.data.classes import find_class
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import rows_for_n
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.scaling import Scaling
from gemviz.model.deployment.batch import Intake
from gemviz.model.deployment.certified import CertifiedModel, Promise
from gemviz.model.guarantee.certificate import Certificate, certificate_of
from gemviz.model.guarantee.law import LARGEST_N, smallest_n
from gemviz.model.methods.base import Fitter, Method
from gemviz.model.methods.classifier import Classifier, ClassRiskFit, RegionClassifier
from gemviz.model.methods.coverage import BoxCoverage, Coverage, answers_at, unknown_share
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.region import Region
from gemviz.model.statements.caveats import (
    STANDARDISED,
    Caveat,
    caveat_fields,
    caveat_texts,
    caveats_of,
    of_ties,
)
from gemviz.model.statements.guarantee import (
    ABOUT_CERTIFICATE,
    ClassLine,
    Guarantee,
    answered_statement,
    class_lines,
    class_warning,
    despite_ties,
    guarantee_by_class,
    guarantee_of,
    overall_lines,
    unknown_statement,
    worst_class,
)
from gemviz.model.wording import counted, exact_percent, joined, rough_percent
from gemviz.model.work import Work, completed, stepped_in_thread

# Past these two, few answers are not for want of a larger k.
MOSTLY_UNANSWERED = 0.5
GENEROUS_BOUND = 0.04
# The JSON writes out the matrices A while they have at most this many entries in all: 400 MB.
MOST_MATRIX_ENTRIES = 30_000_000


@dataclass(frozen=True, eq=False)
class FitResult:
    """A classifier of `data.fitted_points`, in their own units.

    Attributes:
        deciding: For each of `data.points`, the index of the region that answers or, without
            regions, the answer; or UNKNOWN.
        unknown_area: The share of the points' bounding box that gets no answer.
        rests_on_support: Whether row 0 and the support alone would give the same classifier.
        by_class: With a risk for each class, what met those. `fit` is then its classifier.
    """

    data: Prepared
    recipe: Recipe
    fit: Classifier
    guarantee: Guarantee
    caveats: tuple[Caveat, ...]
    deciding: Ints
    unknown_area: float
    rests_on_support: bool = True
    by_class: ClassRiskFit | None = None

    @cached_property
    def certificate(self) -> Certificate | None:
        """Its classes are named as in `points`. It is None if the guarantee is withheld."""
        if self.guarantee.withheld:
            return None
        if self.by_class:
            return self.by_class.certificate(self.points.y, self._of_fitted(self.deciding))
        return certificate_of(
            self.fit.support,
            self.points.y,
            self._of_fitted(self.deciding),
            self.points.class_names,
            **self.recipe.level,
            approximate=STANDARDISED in self.caveats or not self.rests_on_support,
            also_support=self.data.range_rows.tolist(),
        )

    @property
    def class_warning(self) -> str:
        return class_warning(self.certificate, self.points) if self.certificate else ""

    @property
    def despite_ties(self) -> str:
        """Give the bound that needs no density, if the fit met ties."""
        return despite_ties(self.certificate) if self.certificate and self.fit.tied else ""

    @property
    def class_lines(self) -> list[ClassLine]:
        return class_lines(self.certificate, self.points) if self.certificate else []

    @property
    def overall_lines(self) -> list[str]:
        """What the certificate says of all classes together, and what it is."""
        return [*overall_lines(self.certificate), ABOUT_CERTIFICATE] if self.certificate else []

    @property
    def promise(self) -> str:
        """The bound, with what the certificate must add to it."""
        return joined(self.guarantee.statement, self.class_warning, self.despite_ties)

    @property
    def summary(self) -> list[str]:
        """What to say first: the bound, the share answered and the worst class, then caveats."""
        answered = answered_statement(1 - self.unknown_points)
        if self.certificate is None:
            return [self.guarantee.statement, *self.small_print, answered]
        worst = self._worst_class(self.certificate)
        lines = (self.guarantee.statement, answered, worst, self.despite_ties, self.twin_note)
        return [*filter(None, lines), *self.small_print]

    def _worst_class(self, certificate: Certificate) -> str:
        """A class with a risk of its own has its bound in the statement, and needs no second."""
        named = self.guarantee.by_class
        if not named:
            return worst_class(certificate, self.points)
        lines = dict(zip(self.points.class_names, self.class_lines, strict=True))
        others = [name for name in lines if name not in named]
        if not others:
            return ""
        worst = max(others, key=lambda name: certificate.wrong_by_class[name])
        return f"{lines[worst].promise} That is the worst class without a risk of its own."

    @property
    def points(self) -> Dataset:
        return self.data.fitted_points

    @property
    def answers(self) -> Ints:
        """A class or UNKNOWN for each of `data.points`."""
        return answers_at(self.fit, self.deciding)

    @cached_property
    def model(self) -> CertifiedModel:
        data, numbers = self.data, self.guarantee_fields()
        promise = Promise(
            numbers["guarantee"],
            self.certificate,
            tuple(numbers["caveats"]),
            self.setting,
            self.promise,
            tuple(self.small_print),
        )
        return CertifiedModel(Intake.of(data), self.recipe.method, self.fit, promise)

    @property
    def why_few_answers(self) -> str:
        """Say why, if the method answers little even at a generous bound."""
        is_generous = (self.guarantee.bound_if_fixed or 0) >= GENEROUS_BOUND
        few = self.unknown_points > MOSTLY_UNANSWERED and is_generous
        return self.recipe.method.why_few_answers if few else ""

    def _of_fitted(self, values: Ints) -> Ints:
        return values[self.data.partition.rows] if len(self.data.aside) else values

    @property
    def unknown_points(self) -> float:
        return unknown_share(self._of_fitted(self.deciding))

    @property
    def is_last(self) -> bool:
        """Whether no larger k is allowed, or would give other answers."""
        return self.recipe.method.is_last(self.fit)

    @property
    def setting(self) -> str:
        method, fit = self.recipe.method, self.fit
        aside = f", and {len(self.data.aside):,} set aside" * bool(len(self.data.aside))
        goal = "a risk for each class" if self.by_class else f"k = {fit.k:,}"
        return (
            f"{method.title} with {goal} on N = {fit.n:,} points{aside} "
            f"({self.data.features_used}){method.remark}"
        )

    @property
    def statement(self) -> str:
        unknown = unknown_statement(self.unknown_points)
        return joined(self.promise, unknown, self.twin_note)

    @property
    def statement_when_finished(self) -> str:
        """The guarantee is not about a construction that is still under way."""
        if self.guarantee.withheld:
            return self.guarantee.statement
        return f"When finished, w{self.statement.removeprefix('W')}"

    @property
    def assumption(self) -> str:
        if self.guarantee.withheld:
            return ""
        source = f"new points come from the same source as these {len(self.data.points):,}"
        if self.data.is_table:
            return f"This holds if {source}."
        return f"This holds if {source}, and k was fixed in advance."

    @property
    def twin_note(self) -> str:
        """Why even a complete fit may leave points without an answer; empty if none are left so."""
        places = self.fit.contested if isinstance(self.fit, RegionClassifier) else 0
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
        return "The fit is complete: it answers everywhere."

    @property
    def unknown_shares(self) -> str:
        return (
            f"{rough_percent(self.unknown_points)} of the points, "
            f"{rough_percent(self.unknown_area)} of their bounding box"
        )

    @property
    def small_print(self) -> list[str]:
        """The sentences that must go wherever the bound does."""
        return [*filter(None, [self.guarantee.looking_note]), *caveat_texts(self.caveats)]

    def guarantee_fields(self) -> dict[str, Any]:
        """Return the keys of the JSON that go with any answer of the classifier."""
        guarantee = self.guarantee
        return {
            "features": self.data.rows.feature_names,
            "classes": self.points.class_names,
            "guarantee": {
                "confidence": guarantee.confidence,
                "bound": guarantee.bound,
                "withheld": [c.text for c in self.caveats if c.effect == "withheld"],
                "bound_by_class": guarantee.by_class,
                "any_k": self.recipe.any_k,
                "looked_at": guarantee.looked_at,
                "bound_if_fixed": guarantee.bound_if_fixed,
                "approximate": guarantee.approximate,
                "illustrative": any(c.effect == "illustrative" for c in self.caveats),
            },
            "certificate": self.certificate and asdict(self.certificate),
            "caveats": caveat_fields(self.caveats),
        }

    def fields(self) -> dict[str, Any]:
        fit = self.fit
        in_full = sum(len(region.b) ** 2 for region in fit.regions) <= MOST_MATRIX_ENTRIES
        fields = {
            "n": fit.n,
            "k": fit.k,
            "method": self.recipe.method.name,
            **self.recipe.method.settings,
            **self.guarantee_fields(),
            "support": [int(row) for row in fit.support],
            "complete": bool(fit.complete),
            "tied": bool(fit.tied),
            "regions": [_region_fields(region, in_full) for region in fit.regions],
        }
        fields["guarantee"]["unknown_share_of_points"] = self.unknown_points
        fields["guarantee"]["unknown_share_of_box"] = self.unknown_area
        if len(self.data.aside):
            fields["coordinates"] = self.points.feature_names
            fields["set_aside"] = {
                "share": self.data.share,
                "seed": self.data.preparation.aside_seed,
                "view": self.data.preparation.view,
                "rows": len(self.data.aside),
                "fitted_lines": self.points.lines.tolist(),
            }
        if self.by_class:
            names = self.points.class_names
            fields["k_by_class"] = {names[c]: own.k for c, own in self.by_class.by_class.items()}
        premises = self.data.premises
        if len(premises.copies):
            fields["copied_lines"] = self.data.dataset.lines[premises.copies].tolist()
        if premises.group_column:
            fields["groups"] = {"column": premises.group_column, "count": len(premises.independent)}
        if self.data.shuffle_seed is not None:
            fields["shuffle"] = {
                "seed": self.data.shuffle_seed,
                "lines": self.points.lines.tolist(),
            }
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
        self.data, self.method, self._caveats = (
            data.with_default_set_aside(method.default_set_aside),
            method,
            caveats,
        )
        data, same = self.data, earlier if earlier and earlier.suits(data, method) else None
        scaling = data.scaling if method.depends_on_scale else None
        self._X: Floats = data.X if scaling else data.points.X
        self._fitters: dict[bool, Fitter]
        self._scaling: Scaling | None
        self._turn: Lock
        if same:
            self._fitters, self._scaling, self._turn = same._fitters, same._scaling, same._turn
        else:
            self._fitters, self._turn = {}, Lock()
            self._scaling = scaling and scaling.for_rows(data.partition.rows)
        # After an edit, the last fitter's work may serve. Only that one is kept alive.
        self._earlier = None
        if earlier and not self._fitters:
            self._earlier = earlier._fitters.get(False, earlier._earlier)
        self._of_points: Coverage = Coverage(data.points.X, same._of_points if same else None)
        self._of_box = BoxCoverage(data.points.X)

    def suits(self, data: Prepared, method: Method) -> bool:
        return (
            method == self.method
            and data.with_default_set_aside(method.default_set_aside) is self.data
        )

    def another(self) -> "Fitting":
        """Return one that shares this one's work, and may run between its steps."""
        return Fitting(self.data, self.method, self, self._caveats)

    def result(self, recipe: Recipe) -> Work[FitResult]:
        """Fit at the recipe's k.

        Raises:
            UserError: If the solver or the learner fails.
        """
        work = self._result(recipe)
        # Beyond the plane, one region can take seconds.
        return work if self._X.shape[1] <= 2 else stepped_in_thread(work, self._turn)

    def _fitter(self, recipe: Recipe) -> Fitter:
        balanced = recipe.goes_by_class
        if balanced not in self._fitters:
            self._fitters[balanced] = self.method.fitter_for(
                self.data.partition,
                self._X,
                self.data.points.y,
                self._earlier,
                balanced=balanced,
                learned=self.data.learned.get(recipe.training),
            )
            self._earlier = None
        return self._fitters[balanced]

    def _result(self, recipe: Recipe) -> Work[FitResult]:
        k, rests, by_class = recipe.k_for(self.data.n), True, None
        with reporting_failure("The fit"):
            fitter = self._fitter(recipe)
            yield from fitter.grow(k)
            if recipe.training not in self.data.learned:
                self.data.learned[recipe.training] = fitter.learned()
            if recipe.goes_by_class:
                by_class = self._fit_by_class(fitter, recipe)
            fit = by_class.classifier if by_class else fitter.fit(k)
            if fit.tied:
                X, y = self._X[self.data.partition.rows], self.data.fitted_points.y
                rests = yield from self.method.rests_on_support(fit, X, y)
        fit = self.method.in_original_units(fit, self._scaling) if self._scaling else fit
        return replace((yield from self.described(fit, recipe, by_class)), rests_on_support=rests)

    def _fit_by_class(self, fitter: Fitter, recipe: Recipe) -> ClassRiskFit:
        names, label = self.data.points.class_names, self.data.points.label.name
        risks = {find_class(names, name, label): risk for name, risk in recipe.class_risks}
        try:
            return fitter.fit_by_class(risks, names, **recipe.level)
        except ValueError as error:
            raise TableError(f"There are too few rows: {error}.") from None

    def described(
        self, fit: Classifier, recipe: Recipe, by_class: ClassRiskFit | None = None
    ) -> Work[FitResult]:
        """Make the result of a fit of these points, wherever it was made."""
        data = self.data
        deciding = yield from self._of_points.follow(fit)
        deciding[data.declined] = UNKNOWN
        in_box = yield from self._of_box.follow(fit)
        caveats = caveats_of(data) if self._caveats is None else self._caveats
        if by_class:
            certificate = by_class.certificate(data.fitted_points.y, deciding[data.partition.rows])
            guarantee = guarantee_by_class(by_class, certificate, recipe)
        else:
            guarantee = guarantee_of(fit, recipe, standardised=STANDARDISED in caveats)
            caveats += of_ties(guarantee.tie_note, guarantee.overshot)
        guarantee = guarantee.withholding(tuple(c.title for c in caveats if c.effect == "withheld"))
        missed = shortfall(recipe, data) or guarantee.risk_note(recipe.risk)
        if missed and not guarantee.withheld:
            caveats += (Caveat("risk_not_met", "risk not met", missed),)
        return FitResult(data, recipe, fit, guarantee, caveats, deciding, in_box, by_class=by_class)


def fitted(data: Prepared, recipe: Recipe) -> FitResult:
    """Fit once, and wait for it.

    Raises:
        UserError: If there are too few rows, or the solver fails.
    """
    check_rows(data)
    return completed(Fitting(data, recipe.method).result(recipe))


def check_rows(data: Prepared) -> None:
    if (n := len(data.file_order)) < 2:
        raise UserError(f"A fit needs at least 2 usable rows, but the table has {n}.")


def shortfall(recipe: Recipe, data: Prepared) -> str:
    """Say so if there are too few rows for any k to meet the recipe's risk."""
    if recipe.risk is None or recipe.goes_by_class or recipe.k_for_risk(data.n) != 0:
        return ""
    start = f"No k gives {exact_percent(recipe.risk)}: that takes"
    try:
        needed = smallest_n(1, risk=recipe.risk, **recipe.level)
    except ValueError:
        return f"{start} more than {LARGEST_N:.0e} rows."
    units = "groups" if data.premises.group_column else "rows"
    present = f"and there are {len(data.file_order):,}."
    if not data.share:
        return f"{start} {needed:,} {units}, {present}"
    total = rows_for_n(needed, data.share)
    return f"{start} {total:,} {units} with those set aside (N = {needed:,}), {present}"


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

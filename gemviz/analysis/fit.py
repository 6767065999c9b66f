"""Fitting a recipe: the classifier, its guarantee, and the sentences that describe them."""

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

# If more than this share is unanswered even at this bound, a small k is not the reason.
MOSTLY_UNANSWERED = 0.5
GENEROUS_BOUND = 0.04
# The JSON writes out the matrices A while they have at most this many entries in all: 400 MB.
MAX_MATRIX_ENTRIES = 30_000_000


@dataclass(frozen=True, eq=False)
class FitResult:
    """A classifier of `data.fitted_points`, in their own units.

    Attributes:
        deciding: For each of `data.points`, the index of the region that answers or, without
            regions, the answer; or UNKNOWN.
        unknown_area: The share of the points' bounding box that gets no answer.
        rests_on_support: Whether row 0 and the support alone would give the same classifier.
        by_class: The fit that met each class's own risk, if any. `fit` is then its classifier.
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
        """The certificate, with classes named as in `points`, or None without a guarantee."""
        if self.guarantee.withheld:
            return None
        if self.by_class:
            return self.by_class.certificate(self.points.y, self._at_fitted_rows(self.deciding))
        return certificate_of(
            self.fit.support,
            self.points.y,
            self._at_fitted_rows(self.deciding),
            self.points.class_names,
            **self.recipe.level,
            approximate=STANDARDISED in self.caveats or not self.rests_on_support,
            also_support=self.data.range_rows.tolist(),
        )

    @property
    def class_warning(self) -> str:
        if self.certificate is None or self.guarantee.bound is None:
            return ""
        return class_warning(self.certificate, self.points, self.guarantee.bound)

    @property
    def despite_ties(self) -> str:
        """The sentence on the bound that needs no density, if the fit met ties."""
        return despite_ties(self.certificate) if self.certificate and self.fit.tied else ""

    @property
    def class_lines(self) -> list[ClassLine]:
        """What the certificate says about each class."""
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
        lines = (
            self.guarantee.statement,
            answered,
            worst,
            self.despite_ties,
            self.coincidence_note,
        )
        return [line for line in lines if line] + self.small_print

    def _worst_class(self, certificate: Certificate) -> str:
        """Describe the worst class, apart from those whose own bound is in the statement."""
        own_bounds = self.guarantee.by_class
        if not own_bounds:
            return worst_class(certificate, self.points)
        lines = dict(zip(self.points.class_names, self.class_lines, strict=True))
        others = [name for name in lines if name not in own_bounds]
        if not others:
            return ""
        worst = max(others, key=lambda name: certificate.wrong_by_class[name])
        return f"{lines[worst].promise} That is the worst class without a risk of its own."

    @property
    def points(self) -> Dataset:
        return self.data.fitted_points

    @property
    def places(self) -> Floats:
        """Where the canvas has each of `points`."""
        shown = self.data.shown.X
        return shown[self.data.partition.rows] if len(self.data.aside) else shown

    @property
    def answers(self) -> Ints:
        """A class or UNKNOWN for each of `data.points`."""
        return answers_at(self.fit, self.deciding)

    @cached_property
    def model(self) -> CertifiedModel:
        """The classifier and its guarantee, in the form that is saved and applied to new rows."""
        data = self.data
        numbers = self.guarantee_fields()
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

    def _at_fitted_rows(self, values: Ints) -> Ints:
        return values[self.data.partition.rows] if len(self.data.aside) else values

    @property
    def unknown_points(self) -> float:
        """The share of the fitted points that get no answer."""
        return unknown_share(self._at_fitted_rows(self.deciding))

    @property
    def is_last(self) -> bool:
        """Whether no larger k is allowed, or would give other answers."""
        return self.recipe.method.is_last(self.fit)

    @property
    def setting(self) -> str:
        """One line with the method, k, N and the features."""
        method = self.recipe.method
        fit = self.fit
        aside = f", and {len(self.data.aside):,} set aside" if len(self.data.aside) else ""
        goal = "a risk for each class" if self.by_class else f"k = {fit.k:,}"
        return (
            f"{method.title} with {goal} on N = {fit.n:,} points{aside} "
            f"({self.data.features_used}){method.remark}"
        )

    @property
    def statement(self) -> str:
        """The guarantee in words, followed by how much gets no answer."""
        unknown = unknown_statement(self.unknown_points)
        return joined(self.promise, unknown, self.coincidence_note)

    @property
    def statement_when_finished(self) -> str:
        """The statement to show during a construction, since it holds only for the finished fit."""
        if self.guarantee.withheld:
            return self.guarantee.statement
        return f"When finished, w{self.statement.removeprefix('W')}"

    @property
    def assumption(self) -> str:
        """The sentence on what the guarantee assumes, or "" if it is withheld."""
        if self.guarantee.withheld:
            return ""
        source = f"new points come from the same source as these {len(self.data.points):,}"
        if self.data.is_table:
            return f"This holds if {source}."
        return f"This holds if {source}, and k was fixed in advance."

    @property
    def coincidence_note(self) -> str:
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
        if self.coincidence_note:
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
        notes = [self.guarantee.looking_note] if self.guarantee.looking_note else []
        return [*notes, *caveat_texts(self.caveats)]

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
        """Return what `gemviz fit --json` prints."""
        fit = self.fit
        in_full = sum(len(region.b) ** 2 for region in fit.regions) <= MAX_MATRIX_ENTRIES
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
        earlier: A fitting whose work may be reused, of these points or of those before an edit.
        caveats: Replace the data's own caveats, for points that stand in for others.
    """

    def __init__(
        self,
        data: Prepared,
        method: Method,
        earlier: "Fitting | None" = None,
        caveats: tuple[Caveat, ...] | None = None,
    ) -> None:
        self.data = data.with_default_set_aside(method.default_set_aside)
        self.method = method
        self._caveats = caveats
        # An earlier fitting of the same points by the same method shares all its work.
        same = earlier if earlier and earlier.suits(data, method) else None
        data = self.data
        scaling = data.scaling if method.depends_on_scale else None
        self._X: Floats = data.X if scaling else data.points.X
        self._fitters: dict[bool, Fitter]
        self._scaling: Scaling | None
        self._step_lock: Lock
        if same:
            self._fitters = same._fitters
            self._scaling = same._scaling
            self._step_lock = same._step_lock
        else:
            self._fitters = {}
            self._step_lock = Lock()
            self._scaling = scaling and scaling.for_rows(data.partition.rows)
        # After an edit, the last fitter's work may be reused. Only that one is kept alive.
        self._earlier = None
        if earlier and not self._fitters:
            self._earlier = earlier._fitters.get(False, earlier._earlier)
        self._point_coverage: Coverage = Coverage(
            data.points.X, same._point_coverage if same else None
        )
        self._box_coverage = BoxCoverage(data.points.X)

    def suits(self, data: Prepared, method: Method) -> bool:
        """Tell whether this fitting is of these very points, by this method."""
        return (
            method == self.method
            and data.with_default_set_aside(method.default_set_aside) is self.data
        )

    def another(self) -> "Fitting":
        """Return a fitting that shares this one's work, and may run between its steps."""
        return Fitting(self.data, self.method, self, self._caveats)

    def result(self, recipe: Recipe) -> Work[FitResult]:
        """Fit at the recipe's k.

        Raises:
            UserError: If the solver or the learner fails.
        """
        work = self._result(recipe)
        # With more than two features, one region can take seconds.
        return work if self._X.shape[1] <= 2 else stepped_in_thread(work, self._step_lock)

    def _fitter(self, recipe: Recipe) -> Fitter:
        """Return the fitter for this recipe, making it on first use."""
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
        k = recipe.k_for(self.data.n)
        rests_on_support = True
        by_class = None
        with reporting_failure("The fit"):
            fitter = self._fitter(recipe)
            yield from fitter.grow(k)
            if recipe.training not in self.data.learned:
                self.data.learned[recipe.training] = fitter.learned()
            if recipe.goes_by_class:
                by_class = self._fit_by_class(fitter, recipe)
            fit = by_class.classifier if by_class else fitter.fit(k)
            if fit.tied:
                X = self._X[self.data.partition.rows]
                y = self.data.fitted_points.y
                rests_on_support = yield from self.method.rests_on_support(fit, X, y)
        if self._scaling:
            fit = self.method.in_original_units(fit, self._scaling)
        result = yield from self.described(fit, recipe, by_class)
        return replace(result, rests_on_support=rests_on_support)

    def _fit_by_class(self, fitter: Fitter, recipe: Recipe) -> ClassRiskFit:
        names = self.data.points.class_names
        label = self.data.points.label.name
        risks = {find_class(names, name, label): risk for name, risk in recipe.class_risks}
        try:
            return fitter.fit_by_class(risks, names, **recipe.level)
        except ValueError as error:
            raise TableError(f"There are too few rows: {error}.") from None

    def described(
        self, fit: Classifier, recipe: Recipe, by_class: ClassRiskFit | None = None
    ) -> Work[FitResult]:
        """Add the coverage, guarantee and caveats to any fit of these points."""
        data = self.data
        deciding = yield from self._point_coverage.follow(fit)
        deciding[data.declined] = UNKNOWN
        unknown_area = yield from self._box_coverage.follow(fit)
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
        return FitResult(
            data, recipe, fit, guarantee, caveats, deciding, unknown_area, by_class=by_class
        )


def fitted(data: Prepared, recipe: Recipe) -> FitResult:
    """Fit once, and wait for it.

    Raises:
        UserError: If there are too few rows, or the solver fails.
    """
    check_rows(data)
    return completed(Fitting(data, recipe.method).result(recipe))


def check_rows(data: Prepared) -> None:
    """Raise a `UserError` if there are too few usable rows for a fit."""
    n = len(data.file_order)
    if n < 2:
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
    """Return a region's A for the JSON. Unless `in_full`, a diagonal A is not written out."""
    if region.compact_A.ndim == 2:
        return {"A": region.A.tolist()}
    diagonal = region.compact_A.tolist()
    if not in_full:
        return {"A": None, "A_diagonal": diagonal}
    # These rows share one zero, where `tolist` would make millions.
    zeros = [0.0] * len(diagonal)
    return {"A": [[*zeros[:i], entry, *zeros[i + 1 :]] for i, entry in enumerate(diagonal)]}

"""What a fit and its certificate promise, in numbers and in plain statements."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gemviz.model.data.dataset import REST, Dataset
from gemviz.model.guarantee.certificate import MUCH_WORSE, Certificate
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.classifier import Classifier, ClassRiskFit
from gemviz.model.methods.recipe import Recipe
from gemviz.model.wording import (
    counted,
    exact_percent,
    listed,
    percent_rounded_down,
    percent_rounded_up,
    quoted,
    rough_percent,
)

ASSUMPTIONS = (
    "The rows and new points are independent draws from one distribution. The features, method, "
    "seed and k were fixed before seeing any result, unless the bound is said to cover that. "
    "No answer is not counted as an error."
)


@dataclass(frozen=True)
class Guarantee:
    """With `confidence`, the probability of a wrong answer is at most `bound`.

    Attributes:
        law: For k, unless ties pushed |Q| past k or the method has a tighter one. With a risk for
            each class, it is that of the named class with the largest bound.
        bound: None if it is `withheld`.
        looked_at: The settings that may have been picked by looking. The bound covers that.
        approximate: Whether ties pushed |Q| past k, or the features were standardised on the
            training points. Theorem 1 covers neither.
        tie_note: What ties did to this fit, in words; empty without ties.
        overshot: Whether ties pushed |Q| past k.
        withheld: The reasons why there is no guarantee, each in a few words.
        by_class: With a risk for each class, the bounds that meet those risks and hold together.
    """

    law: ErrorLaw
    confidence: float
    bound: float | None
    looked_at: tuple[str, ...] = ()
    approximate: bool = False
    tie_note: str = ""
    overshot: bool = False
    withheld: tuple[str, ...] = ()
    by_class: dict[str, float] = field(default_factory=dict)

    def withholding(self, reasons: tuple[str, ...]) -> "Guarantee":
        """Return the same or, if there are `reasons`, one that promises nothing."""
        return replace(self, bound=None, withheld=reasons, by_class={}) if reasons else self

    @property
    def bound_if_fixed(self) -> float | None:
        """Theorem 1's own figure, which is for settings that were fixed beforehand."""
        if self.bound is None or self.by_class or not self.looked_at:
            return self.bound
        return self.law.bound(self.confidence)

    @property
    def limit(self) -> str:
        """The bound as it reads before "wrong", if there is one."""
        if self.bound is None:
            return "any share"
        return f"at most {'about ' if self.approximate else ''}{percent_rounded_up(self.bound)}"

    @property
    def statement(self) -> str:
        if self.bound is None:
            return f"There is no guarantee: {listed(self.withheld)}."
        start = f"With {exact_percent(self.confidence)} confidence,"
        if self.by_class:
            limits = [
                f"at most {percent_rounded_up(bound)} of {quoted(name)} cases"
                for name, bound in self.by_class.items()
            ]
            return f"{start} {listed(limits)} get a wrong label."
        return f"{start} {self.limit} of new points get a wrong label."

    def headline(self, features: str) -> tuple[str, str]:
        """Return the statement as a few words to set large, and the rest with the `features`."""
        if self.bound is None:
            return "No guarantee", f"since {listed(self.withheld)} ({features})"
        rest = f"of all new points ({exact_percent(self.confidence)} confidence, {features})"
        return f"{self.limit.capitalize()} wrong", rest

    @property
    def looking_note(self) -> str:
        """Say what the bound covers besides Theorem 1, and give the theorem's figure beside it."""
        if self.bound_if_fixed is None or not self.looked_at:
            return ""
        covers = f"The bound also covers picking the {listed(self.looked_at)} by looking."
        if self.by_class:
            return covers
        fixed = percent_rounded_up(self.bound_if_fixed)
        return f"{covers} For settings fixed beforehand, Theorem 1 gives {fixed}."

    def risk_note(self, risk: float | None) -> str:
        """Say so if ties pushed the bound past the `risk` that k was chosen to meet."""
        if risk is None or self.bound is None or not self.overshot or self.bound <= risk:
            return ""
        return (
            f"The risk of {exact_percent(risk)} is not met: ties gave {self.law.k:,} support "
            f"points, whose bound is {percent_rounded_up(self.bound)}."
        )


def guarantee_of(fit: Classifier, recipe: Recipe, *, standardised: bool = False) -> Guarantee:
    """State the guarantee of a fit with k ≤ N − 1."""
    law = ErrorLaw(fit.n, recipe.method.law_k(fit.k, len(fit.support)))
    overshot = law.k > fit.k
    if overshot:
        note = (
            f"Tied points gave {law.k} support points instead of k = {fit.k}. "
            f"The bound is the one for {law.k}, and is approximate."
        )
    elif fit.tied:
        note = (
            "Some points coincide or share a boundary, as rounded values do. "
            "The theorem assumes that this never happens."
        )
    else:
        note = ""
    return Guarantee(
        law,
        recipe.confidence,
        law.bound(**recipe.level),
        recipe.looked_at,
        approximate=overshot or standardised,
        tie_note=note,
        overshot=overshot,
    )


def guarantee_by_class(fit: ClassRiskFit, certificate: Certificate, recipe: Recipe) -> Guarantee:
    """State the bound of each named class. The overall one is that of the worst of all classes."""
    by_class = {str(fit.class_names[label]): own.bound for label, own in fit.by_class.items()}
    worst = max(fit.by_class.values(), key=lambda own: own.bound)
    return Guarantee(
        worst.law, recipe.confidence, certificate.wrong, recipe.looked_at, by_class=by_class
    )


def unknown_statement(share: float) -> str:
    """Say how many points get no answer."""
    if share == 0:
        return "Every point gets an answer."
    return f"{_roughly(share)} get no answer, which is not an error."


def answered_statement(share: float) -> str:
    """Say how many of the fitted rows get an answer."""
    if share == 1:
        return "Every row gets an answer."
    if share == 0:
        return "No row gets an answer."
    return (
        f"{_roughly(share)} of the rows get an answer. The others get none, which is not an error."
    )


def _roughly(share: float) -> str:
    amount = rough_percent(share)
    return f"About {amount}" if amount[0].isdigit() else amount.capitalize()


ABOUT_CERTIFICATE = (
    "These bounds are our certificate, from Campi and Garatti's theory of compression. It allows "
    "for ties. Quote it or the main bound, but not whichever is smaller."
)


class ClassLine(NamedTuple):
    promise: str
    basis: str

    @property
    def text(self) -> str:
        return f"{self.promise} ({self.basis})"


def class_lines(certificate: Certificate, points: Dataset) -> list[ClassLine]:
    """State each class's bound, with the counts that it rests on."""
    lines = []
    for name, title in zip(points.class_names, points.class_titles, strict=True):
        bound = certificate.wrong_by_class[name]
        cases = _cases(title)
        promise = f"Nothing is promised of {cases}."
        if bound < 1:
            promise = f"At most {limit(certificate, bound)} of {cases} get a wrong label."
        rows = certificate.rows_by_class[name]
        support = certificate.support_by_class[name]
        basis = f"{counted(rows, 'row')}, {counted(support, 'support point')}"
        lines.append(ClassLine(promise, basis))
    return lines


def overall_lines(certificate: Certificate) -> list[str]:
    """State the certificate's bounds for all classes together."""
    right = percent_rounded_down(certificate.right)
    if certificate.approximate:
        right = f"about {right}"
    among = limit(certificate, certificate.wrong_among_answers)
    return [
        f"Of all new points, at most {limit(certificate, certificate.wrong)} get a wrong label, "
        f"and at least {right} the right one.",
        f"At most {among} of the answers are wrong.",
        f"All this holds together with {exact_percent(certificate.confidence)} confidence.",
    ]


def class_warning(certificate: Certificate, points: Dataset, quoted_bound: float) -> str:
    """Say so if the overall bound that is quoted hides a class that may fare much worse."""
    title, bound = _worst(certificate, points)
    if bound >= 1:
        return f"But nothing is promised of {_cases(title)}."
    if bound <= max(MUCH_WORSE * certificate.wrong, quoted_bound):
        return ""
    return f"But up to {limit(certificate, bound)} of {_cases(title)} may get a wrong label."


def worst_class(certificate: Certificate, points: Dataset) -> str:
    title, bound = _worst(certificate, points)
    if bound >= 1:
        return f"In the worst class, nothing is promised of {_cases(title)}."
    return (
        f"In the worst class, at most {limit(certificate, bound)} of {_cases(title)} get a wrong "
        "label."
    )


def every_class(certificate: Certificate, points: Dataset) -> str:
    return f"In each class, at most {limit(certificate, _worst(certificate, points)[1])} wrong."


def despite_ties(certificate: Certificate) -> str:
    return f"Allowing for ties, at most {limit(certificate, certificate.wrong)} wrong."


def _worst(certificate: Certificate, points: Dataset) -> tuple[str, float]:
    """Return the title and bound of the class with the largest bound."""
    bounds = (certificate.wrong_by_class[name] for name in points.class_names)
    pairs = zip(points.class_titles, bounds, strict=True)
    return max(pairs, key=lambda pair: pair[1])


def limit(certificate: Certificate, bound: float) -> str:
    """Write a bound as a percentage, after "about" if the certificate is approximate."""
    percent = percent_rounded_up(bound)
    return f"about {percent}" if certificate.approximate else percent


def _cases(title: str) -> str:
    return "the other cases" if title == REST else f"{title} cases"

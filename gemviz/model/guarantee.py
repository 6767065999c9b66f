"""What a fit promises, in numbers and in one plain statement."""

from dataclasses import dataclass

from gemviz.model.law import ErrorLaw
from gemviz.model.method import Classifier, Method
from gemviz.model.wording import exact_percent, percent_rounded_up, rough_percent

ASSUMPTIONS = (
    "The rows and new points are independent draws from one distribution. The features, method, "
    "seed and k were fixed before seeing any result. No answer is not counted as an error."
)


@dataclass(frozen=True)
class Guarantee:
    """With `confidence`, the probability of a wrong answer is at most `bound`.

    Attributes:
        law: For k, unless ties pushed |Q| past k or the method has a tighter one.
        any_k: Whether the bound also covers a k picked by looking.
        approximate: Whether ties pushed |Q| past k, or the features were standardised on the
            training points. Theorem 1 covers neither.
        tie_note: What ties did to this fit, in words; empty without ties.
        overshot: Whether ties pushed |Q| past k.
    """

    law: ErrorLaw
    confidence: float
    any_k: bool
    bound: float
    approximate: bool
    tie_note: str
    overshot: bool = False

    @property
    def limit(self) -> str:
        return f"at most {'about ' * self.approximate}{percent_rounded_up(self.bound)}"

    @property
    def statement(self) -> str:
        confidence = exact_percent(self.confidence)
        return f"With {confidence} confidence, {self.limit} of new points get a wrong label."

    def headline(self, features: str) -> tuple[str, str]:
        """Return the statement as a few words to set large, and the rest with the `features`."""
        rest = f"of all new points ({exact_percent(self.confidence)} confidence, {features})"
        return f"{self.limit.capitalize()} wrong", rest

    def risk_note(self, risk: float | None) -> str:
        """Say so if ties pushed the bound past the `risk` that k was chosen to meet."""
        if risk is None or not self.overshot or self.bound <= risk:
            return ""
        return (
            f"The risk of {exact_percent(risk)} is not met: ties gave {self.law.k:,} support "
            f"points, whose bound is {percent_rounded_up(self.bound)}."
        )


def guarantee_of(
    fit: Classifier,
    method: Method,
    confidence: float,
    *,
    any_k: bool = False,
    standardised: bool = False,
) -> Guarantee:
    """State the guarantee of a fit with k ≤ N − 1."""
    law = ErrorLaw(fit.n, method.law_k(fit.k, len(fit.support)))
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
    bound = law.bound(confidence, any_k=any_k)
    return Guarantee(law, confidence, any_k, bound, overshot or standardised, note, overshot)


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

"""What a fit promises, in numbers and in one plain statement."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal

from gemviz.model.gem.classifier import GemFit
from gemviz.model.law import ErrorLaw


@dataclass(frozen=True)
class Guarantee:
    """With `confidence`, the probability of a wrong answer is at most `bound`.

    Attributes:
        law: For k or, if ties pushed |Q| past k, for |Q|.
        any_k: Whether the bound also covers a k picked by looking.
        approximate: Whether ties pushed |Q| past k, or the features were standardised on the
            training points. Theorem 1 covers neither.
        tie_note: What ties did to this fit, in words; empty without ties.
    """

    law: ErrorLaw
    confidence: float
    any_k: bool
    bound: float
    approximate: bool
    tie_note: str

    @property
    def statement(self) -> str:
        about = "about " if self.approximate else ""
        return (
            f"With {exact_percent(self.confidence)} confidence, at most "
            f"{about}{percent_rounded_up(self.bound)} of new points get a wrong label."
        )


def guarantee_of(
    fit: GemFit, confidence: float, *, any_k: bool = False, standardised: bool = False
) -> Guarantee:
    """State the guarantee of a fit with k ≤ N − 1."""
    law = ErrorLaw(fit.n, max(fit.k, len(fit.support)))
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
    return Guarantee(law, confidence, any_k, bound, overshot or standardised, note)


def unknown_statement(share: float) -> str:
    """Say how many points get no answer."""
    if share == 0:
        return "Every point gets an answer."
    amount = rough_percent(share)
    amount = f"About {amount}" if amount[0].isdigit() else amount.capitalize()
    return f"{amount} get no answer, which is not an error."


def percent_rounded_up(share: float) -> str:
    """Write a bound with one decimal, or two significant digits, never understating it.

    >>> [percent_rounded_up(share) for share in (0.07761, 0.1198, 0.0000301)]
    ['7.8%', '12.0%', '0.0031%']
    """
    percent = Decimal(repr(share)) * 100
    if percent < 1:
        return f"{Context(prec=2, rounding=ROUND_CEILING).plus(percent):f}%"
    return f"{math.ceil(percent * 10) / 10:.1f}%"


def exact_percent(share: float) -> str:
    """Write a share that the user chose, such as 95% or 99.99%."""
    return f"{100 * share:.12g}%"


def rough_percent(share: float) -> str:
    """Write an estimate in whole percent, without rounding it to all or nothing."""
    if 0 < share < 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"

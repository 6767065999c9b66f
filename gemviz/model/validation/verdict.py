"""Whether the trials agree with the law, in numbers and in words."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from gemviz.model.arrays import Floats
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw
from gemviz.model.validation.cheats import Cheat
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.sources import IntervalSource
from gemviz.model.validation.trials import Trials
from gemviz.model.wording import percent_rounded_up, rough_percent, three_digit_percent

# The most often that a correct run is called a failure.
FALSE_ALARM = 1e-4
THRESHOLD = f"A run fails only if its test of fit gives p < {FALSE_ALARM:g}"
# With fewer trials even a wrong law is seldom caught, so a pass says little.
FEW_TRIALS = 30
TOO_FEW_TO_TELL = "Too few trials to tell"


@dataclass(frozen=True)
class Verdict:
    """How the errors compare with the law: ideal GEM's or, after a tie or a cheat, real GEM's.

    Attributes:
        mean: The mean of those errors.
        expected_mean: k/N.
        bound: The error that the law keeps to with the chosen confidence.
        share_over_bound: The share of the trials whose error is above the bound.
        expected_share: That share by the law: 1 − confidence, or less for discrete errors.
        p_value: Of the Kolmogorov–Smirnov test. None after a tie, when the law is only a bound.
        passed: Whether the errors fit the law or, after a tie, are no larger than it allows.
            After a cheat: whether no more of them are over the bound than chance explains.
    """

    mean: float
    expected_mean: float
    bound: float
    share_over_bound: float
    expected_share: float
    p_value: float | None
    passed: bool
    headline: str
    text: str


def verdict_of(
    experiment: Experiment, trials: Trials, confidence: float, any_k: bool = False, tries: float = 1
) -> Verdict:
    """Judge one trial or more."""
    if not len(trials):
        raise ValueError("a verdict needs at least one trial, got none")
    law = experiment.law
    bound = law.bound(confidence, any_k=any_k, tries=tries)
    exact = not trials.tied.any()
    errors = trials.ideal_errors if exact else trials.real_errors
    too_large, too_small = _largest_gaps(experiment, errors)
    if exact:
        p_value = _two_sided_p_value(max(too_large, too_small), len(errors))
    else:
        # Massart's inequality, which holds for discrete laws too.
        p_value = math.exp(-2 * len(errors) * too_large**2)
    passed = p_value > FALSE_ALARM
    shown_p_value = p_value if exact else None
    if experiment.cheat:
        return _verdict_on_cheat(law, experiment.cheat, trials.real_errors, bound, shown_p_value)

    mean = float(errors.mean())
    over = float((errors > bound).mean())
    expected = float(law.tail(bound))
    percent = three_digit_percent
    limit = percent_rounded_up(bound)
    if isinstance(experiment.source, IntervalSource):
        text = (
            f"The interval holds {percent(1 - mean)} on average, against {percent(1 - law.mean)}."
            f" It misses more than {limit} in {percent(over)} of the trials,"
        )
    else:
        text = (
            f"The mean error is {percent(mean)}, against k/N = {percent(law.mean)}. "
            f"The bound of {limit} is broken in {percent(over)} of the trials,"
        )
    text += f" against {'' if exact else 'at most '}{percent(expected)}."
    text += f" {THRESHOLD}; {_outcome(passed, shown_p_value)}."
    headline = _headline(passed, shown_p_value, len(errors))
    return Verdict(mean, law.mean, bound, over, expected, shown_p_value, passed, headline, text)


def _verdict_on_cheat(
    law: ErrorLaw | SplitLaw, cheat: Cheat, errors: Floats, bound: float, p_value: float | None
) -> Verdict:
    """Ask only whether the bound is broken too often, by an exact binomial test."""
    count = int(np.count_nonzero(errors > bound))
    over = count / len(errors)
    expected = float(law.tail(bound))
    passed = bool(special.bdtrc(count - 1, len(errors), expected) > FALSE_ALARM)
    headline = f"{rough_percent(over).capitalize()} of trials break the bound"
    text = (
        f"{cheat.premise} At most {rough_percent(expected)} of the trials should err more than "
        f"{percent_rounded_up(bound)}."
    )
    if passed and len(errors) < FEW_TRIALS:
        headline = TOO_FEW_TO_TELL
    elif passed:
        headline = f"Not broken here: {rough_percent(over)} over the bound"
        text = f"On these data, at this k, the cheat happens to do no clear harm. {text}"
    mean = float(errors.mean())
    return Verdict(mean, law.mean, bound, over, expected, p_value, passed, headline, text)


def _largest_gaps(experiment: Experiment, errors: Floats) -> tuple[float, float]:
    """Return how far the errors' distribution function falls below the law's, and rises above."""
    ordered = np.sort(errors)
    at = experiment.law.cdf(ordered)
    just_before = experiment.law.cdf(ordered - experiment.step) if experiment.step else at
    shares = np.arange(len(ordered) + 1) / len(ordered)
    return float((just_before - shares[:-1]).max()), float((shares[1:] - at).max())


def _two_sided_p_value(gap: float, count: int) -> float:
    """Use Kolmogorov's limit, corrected for a finite `count`. A discrete law makes it cautious."""
    root = math.sqrt(count)
    return float(special.kolmogorov(root * gap + 1 / (6 * root) + (root * gap - 1) / (4 * count)))


def _headline(passed: bool, p_value: float | None, count: int) -> str:
    if passed and count < FEW_TRIALS:
        return TOO_FEW_TO_TELL
    if p_value is None:
        return "Within the bound" if passed else "Over the bound"
    return "Consistent with the law" if passed else "Not consistent with the law"


def _outcome(passed: bool, p_value: float | None) -> str:
    if not passed:
        return "this one does"
    return "this one does not" if p_value is None else f"here p = {p_value:.2g}"

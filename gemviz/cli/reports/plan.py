"""The choice of k for a goal, as lines of text."""

from gemviz.cli.errors import CommandError
from gemviz.files.tables.wording import counted
from gemviz.model import ErrorLaw, chernoff_k, largest_k, littlestone_warmuth_bound, smallest_n
from gemviz.model.guarantee import exact_percent, percent_rounded_up


def plan_for_risk(n: int, risk: float, confidence: float) -> list[str]:
    k = largest_k(n, risk=risk, confidence=confidence)
    goal = f"an error of at most {exact_percent(risk)} with {exact_percent(confidence)} confidence"
    if not k:
        raise _out_of_reach(n, goal, smallest_n(1, risk=risk, confidence=confidence))
    quick = chernoff_k(n, risk=risk, confidence=confidence)
    return [
        f"Largest k: {k}",
        f"By the Chernoff rule: {quick or 'none'}",
        f"With N = {n}, k = {k} gives {goal}.",
        f"The chance of a larger error is {ErrorLaw(n, k).tail(risk):.3g}.",
        *_bounds(n, k, confidence),
    ]


def plan_for_mean(n: int, mean_error: float, confidence: float) -> list[str]:
    k = largest_k(n, mean_error=mean_error)
    goal = f"a mean error of at most {exact_percent(mean_error)}"
    if not k:
        raise _out_of_reach(n, goal, smallest_n(1, mean_error=mean_error))
    return [f"Largest k: {k}", f"With N = {n}, k = {k} gives {goal}.", *_bounds(n, k, confidence)]


def _bounds(n: int, k: int, confidence: float) -> list[str]:
    svm = littlestone_warmuth_bound(n, k, confidence=confidence)
    gem = ErrorLaw(n, k).bound(confidence)
    return [
        "",
        f"Bounds on the error, with {exact_percent(confidence)} confidence:",
        f"GEM with k = {k}: {percent_rounded_up(gem)}",
        f"Littlestone-Warmuth, for an SVM with {counted(k, 'support vector')}: "
        + (percent_rounded_up(svm) if svm < 1 else "100% or more, which says nothing"),
    ]


def _out_of_reach(n: int, goal: str, needed: int) -> CommandError:
    return CommandError(f"With N = {n}, no k gives {goal}. Even k = 1 needs N = {needed}.")

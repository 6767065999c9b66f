"""`gemviz plan -n N --risk R`: choose k before looking at the data."""

import argparse

from gemviz.cli.options import USUAL, add_confidence_option, probability, whole_number
from gemviz.errors import UsageError, UserError
from gemviz.model.guarantee.law import (
    ErrorLaw,
    chernoff_k,
    largest_k,
    littlestone_warmuth_bound,
    smallest_n,
)
from gemviz.model.wording import counted, exact_percent, percent_rounded_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", type=whole_number, required=True, help="the number of points")
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument(
        "--risk", type=probability(0.05), metavar="R", help="the error that must not be exceeded"
    )
    goal.add_argument(
        "--mean-error", type=probability(0.05), metavar="E", help="the most that k/N may be"
    )
    add_confidence_option(parser)


def run(arguments: argparse.Namespace) -> int:

    if arguments.risk is None and arguments.confidence is not None:
        raise UsageError("--confidence goes with --risk, not with --mean-error.")
    try:
        if arguments.risk is None:
            lines = _plan_for_mean(arguments.n, arguments.mean_error, USUAL.confidence)
        else:
            confidence = arguments.confidence or USUAL.confidence
            lines = _plan_for_risk(arguments.n, arguments.risk, confidence)
    except ValueError as error:
        raise UsageError(f"Cannot plan: {error}.") from None
    print("\n".join(lines))
    return 0


def _plan_for_risk(n: int, risk: float, confidence: float) -> list[str]:
    k = largest_k(n, risk=risk, confidence=confidence)
    goal = f"an error of at most {exact_percent(risk)} with {exact_percent(confidence)} confidence"
    if not k:
        raise _out_of_reach(n, goal, smallest_n(1, risk=risk, confidence=confidence))
    by_chernoff = chernoff_k(n, risk=risk, confidence=confidence)
    return [
        f"Largest k: {k}",
        f"By the Chernoff rule: {by_chernoff or 'none'}",
        f"With N = {n}, k = {k} gives {goal}.",
        f"The chance of a larger error is {ErrorLaw(n, k).tail(risk):.3g}.",
        *_bounds(n, k, confidence),
    ]


def _plan_for_mean(n: int, mean_error: float, confidence: float) -> list[str]:
    k = largest_k(n, mean_error=mean_error)
    goal = f"a mean error of at most {exact_percent(mean_error)}"
    if not k:
        raise _out_of_reach(n, goal, smallest_n(1, mean_error=mean_error))
    return [f"Largest k: {k}", f"With N = {n}, k = {k} gives {goal}.", *_bounds(n, k, confidence)]


def _bounds(n: int, k: int, confidence: float) -> list[str]:
    """Compare GEM's bound with that of an SVM with k support vectors."""
    svm = littlestone_warmuth_bound(n, k, confidence=confidence)
    gem = ErrorLaw(n, k).bound(confidence)
    return [
        "",
        f"Bounds on the error, with {exact_percent(confidence)} confidence:",
        f"GEM with k = {k}: {percent_rounded_up(gem)}",
        f"Littlestone-Warmuth, for an SVM with {counted(k, 'support vector')}: "
        + (percent_rounded_up(svm) if svm < 1 else "100% or more, which says nothing"),
    ]


def _out_of_reach(n: int, goal: str, needed: int) -> UserError:
    return UserError(f"With N = {n}, no k gives {goal}. Even k = 1 needs N = {needed}.")

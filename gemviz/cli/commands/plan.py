"""`gemviz plan -n N --risk R`: choose k before looking at the data."""

import argparse

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.options.common import USUAL_CONFIDENCE, add_confidence_option
from gemviz.cli.options.types import probability, whole_number

SUMMARY = "Print the largest k that meets a goal for the error."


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
    # A confidence beside --mean-error is refused, so it has to be told from none.
    parser.set_defaults(confidence=None)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.reports.plan import plan_for_mean, plan_for_risk

    if arguments.risk is None and arguments.confidence is not None:
        raise CommandError("--confidence goes with --risk, not with --mean-error.", MISUSED)
    try:
        if arguments.risk is None:
            lines = plan_for_mean(arguments.n, arguments.mean_error, USUAL_CONFIDENCE)
        else:
            confidence = arguments.confidence or USUAL_CONFIDENCE
            lines = plan_for_risk(arguments.n, arguments.risk, confidence)
    except ValueError as error:
        raise CommandError(f"Cannot plan: {error}.", MISUSED) from None
    print("\n".join(lines))
    return 0

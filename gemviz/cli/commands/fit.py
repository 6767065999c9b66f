"""`gemviz fit FILE -k K`: print a fit and its guarantee."""

import argparse

from gemviz.cli.argument_types import probability, whole_number
from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.table_options import add_table_options

SUMMARY = "Fit GEM to a table, and print its regions, support and guarantee."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-k",
        type=whole_number,
        required=True,
        help="the number of support points, from 1 to N - 1; a larger k answers and errs more",
    )
    parser.add_argument(
        "--confidence",
        type=probability(0.95),
        default=0.95,
        metavar="C",
        help="of the error bound, between 0 and 1 (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.fit_report import FitReport
    from gemviz.cli.table_input import load_points
    from gemviz.model import SolverError, fit_gem

    points = load_points(arguments)
    _check_k(arguments.k, len(points.y))
    try:
        fit = fit_gem(points.X, points.y, arguments.k)
    except SolverError as error:
        raise CommandError(f"The fit failed: {error}") from None
    report = FitReport.of(points, fit, arguments.confidence)
    print(report.as_json() if arguments.json else report.as_text())
    return 0


def _check_k(k: int, n: int) -> None:
    if n < 2:
        raise CommandError("A fit needs at least 2 usable rows, but the table has 1.")
    if not 1 <= k < n:
        raise CommandError(f"k must be from 1 to {n - 1} for {n} usable rows, got {k}.", MISUSED)

"""`gemviz fit FILE -k K`: print a fit and its guarantee."""

import argparse

from gemviz.cli.fit_options import add_fit_options
from gemviz.cli.table_options import add_table_options

SUMMARY = "Fit GEM to a table, and print its regions, support and guarantee."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_fit_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.fit_report import FitReport
    from gemviz.cli.table_input import load_points
    from gemviz.cli.training import train

    report = FitReport(train(load_points(arguments), arguments))
    print(report.as_json() if arguments.json else report.as_text())
    return 0

"""`gemviz fit FILE -k K`: print a fit and its guarantee."""

import argparse

from gemviz.cli.options.common import add_json_option
from gemviz.cli.options.fit import add_fit_options
from gemviz.cli.options.table import add_table_options

SUMMARY = "Fit GEM to a table, and print its regions, support and guarantee."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_fit_options(parser)
    add_json_option(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.inputs.table import load_points
    from gemviz.cli.reports.fit import FitReport
    from gemviz.cli.runs.training import train

    report = FitReport(train(load_points(arguments), arguments))
    print(report.as_json() if arguments.json else report.as_text())
    return 0

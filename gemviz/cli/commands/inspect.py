"""`gemviz inspect FILE`: tell how a table was read."""

import argparse

from gemviz.cli.options.common import add_json_option
from gemviz.cli.options.table import add_table_options

SUMMARY = "Tell how a table is read: its rows, features, label and classes."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.inputs.table import load_points
    from gemviz.cli.reports.inspection import inspection_json, inspection_text

    points = load_points(arguments, all_classes=True)
    print(inspection_json(points) if arguments.json else inspection_text(points))
    return 0

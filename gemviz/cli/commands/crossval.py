"""`gemviz crossval FILE -k K [K ...]`: the paper's ten-fold cross-validation."""

import argparse
from pathlib import Path

from gemviz.cli.errors import CommandError
from gemviz.cli.options.common import (
    add_json_option,
    add_ladder_option,
    add_seed_option,
    add_standardise_option,
)
from gemviz.cli.options.output import figure_format
from gemviz.cli.options.table import add_table_options
from gemviz.cli.options.types import whole_number
from gemviz.state.figures.options import CANVAS

SUMMARY = "Cross-validate GEM on all of a table's features, in ten folds."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-k",
        type=whole_number,
        nargs="+",
        action="extend",
        required=True,
        help="the numbers of support points to try, each less than a fold's training rows",
    )
    add_seed_option(parser, of="the shuffle")
    parser.add_argument(
        "--compare",
        action="store_true",
        help="also test the nearest neighbour and two SVMs, as in the paper's Table 10",
    )
    add_standardise_option(parser, "that of a fold's training rows")
    add_ladder_option(parser)
    add_json_option(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="also plot to a .png, .svg or .pdf file"
    )
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.reports.crossval import as_json, as_text
    from gemviz.cli.runs.crossval import report_of, write_plot

    plot_format = arguments.output and _plot_format(arguments.output)
    report = report_of(arguments)
    print(as_json(report) if arguments.json else as_text(report))
    if plot_format and report.result.scores:
        write_plot(report, arguments.output, plot_format)
    if report.failure_note:
        raise CommandError(report.failure_note)
    return 0


def _plot_format(path: Path) -> str:
    """Find out before a long run whether its plot can be drawn."""
    from gemviz.cli.display import check_offscreen

    suffix = figure_format(path, CANVAS.formats)
    check_offscreen()
    return suffix

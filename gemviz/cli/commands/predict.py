"""`gemviz predict TRAIN NEW -k K`: label the rows of one table with a fit of another."""

import argparse
from pathlib import Path

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.options.common import add_json_option
from gemviz.cli.options.fit import add_fit_options
from gemviz.cli.options.table import add_table_options
from gemviz.files.errors import TableError

SUMMARY = "Fit GEM to one table, and give each row of another a class, or unknown."
# Other programs would refuse a CSV file under these names.
NOT_CSV = (".xlsx", ".xls", ".ods", ".json", ".gz")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser, metavar="TRAIN")
    parser.add_argument(
        "new", type=Path, metavar="NEW", help="a table with the same features; needs no label"
    )
    add_fit_options(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT.csv", help="save the CSV instead of printing it"
    )
    add_json_option(parser, instead_of="CSV")


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.inputs.table import load_points
    from gemviz.cli.reports.prediction import deliver
    from gemviz.cli.runs.training import train
    from gemviz.files.classifying import classify_table
    from gemviz.files.tables.matching import TrainingColumns
    from gemviz.files.tables.reader import read_table

    _check_output(arguments.output, inputs=(arguments.file, arguments.new))
    points = load_points(arguments)
    columns = (
        TrainingColumns(points.column_names, points.label_name) if points.column_names else None
    )
    try:
        table = read_table(arguments.new, single_column=len(points.feature_names) == 1)
        training = train(points, arguments)
        classified = classify_table(
            table, points.feature_names, training.fit, points.class_names, columns
        )
    except TableError as error:
        raise CommandError(f"Cannot classify {arguments.new}. {error}") from None
    deliver(classified, training, arguments.output, as_json=arguments.json)
    return 0


def _check_output(output: Path | None, inputs: tuple[Path, ...]) -> None:
    if output and output.suffix.lower() in NOT_CSV:
        raise CommandError(f"The output is CSV, so it cannot end in {output.suffix}.", MISUSED)
    for path in inputs:
        if output and output.is_file() and path.is_file() and output.samefile(path):
            raise CommandError(f"The output would replace {path}. Choose another name.", MISUSED)

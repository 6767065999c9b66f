"""`gemviz predict TRAIN NEW`: label a table with a model, or a fit of another."""

import argparse
from pathlib import Path

from gemviz.analysis.classify import classify_table, table_to_classify
from gemviz.analysis.fit import fitted
from gemviz.cli.inputs import load_for_a_fit
from gemviz.cli.options import (
    READING_OPTIONS,
    add_fit_options,
    add_json_option,
    add_table_options,
    reading_of,
    refuse,
)
from gemviz.cli.output import NO_GUARANTEE, aligned, check_csv_name, give_answers, tell
from gemviz.errors import TableError
from gemviz.files.models import is_model, load_model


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
    output = arguments.output
    check_csv_name(output)
    if is_model(arguments.file):
        allowed = {"file", "new", "output", "json", *READING_OPTIONS}
        fit_options = [name for name in vars(arguments) if name not in allowed]
        refuse(arguments, fit_options, "does not go with a model, which is fitted already")
        model = load_model(arguments.file)
        training = None
    else:
        data, recipe, notes, *_ = load_for_a_fit(arguments)
        tell(*notes)
        result = fitted(data, recipe)
        model = result.model
        training = result.data
    try:
        table = table_to_classify(arguments.new, model.schema, reading_of(arguments))
        classified = classify_table(model, table, training)
    except TableError as error:
        raise TableError(f"Cannot classify {arguments.new}. {error}") from None
    give_answers(classified, output, as_json=arguments.json)
    if classified.score:
        tell("", *aligned(classified.score.cells(), left=[0]))
    return 0 if classified.is_covered else NO_GUARANTEE

"""`gemviz tcm FILE --significance D`: predict each row from those before it, and keep count."""

import argparse
from dataclasses import replace
from pathlib import Path

from gemviz.analysis.choices import find_column
from gemviz.analysis.classify import table_to_classify
from gemviz.analysis.numbers import ValueResult, replayed_values
from gemviz.analysis.replay import TcmResult, TcmSettings, replayed
from gemviz.analysis.sets import predict_sets
from gemviz.cli.display import check_offscreen
from gemviz.cli.inputs import choices_of, load
from gemviz.cli.options import (
    LEARNING_OPTIONS,
    TABLE_OPTIONS,
    add_json_option,
    add_learning_options,
    add_seed_option,
    add_table_options,
    figure_format,
    probability,
    reading_of,
    refuse,
)
from gemviz.cli.output import (
    NO_GUARANTEE,
    aligned,
    check_csv_name,
    classes_with_counts,
    give_answers,
    paragraphs,
    tell,
    wrapped,
)
from gemviz.drawing.figures import BAND
from gemviz.errors import TableError, UsageError
from gemviz.files.exports import json_text
from gemviz.files.tables.reader import read_table
from gemviz.files.writing import write_atomically
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.values import MODELS
from gemviz.model.wording import joined, listed, listed_names, quoted

USABLE_MEASURES = [name for name, info in MEASURES.items() if not info.needs_population]
MEANINGS = {
    "errors": "missed the true class",
    "uncertain": "gave several classes",
    "empty": "gave none, which is also an error",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:

    parser.description = f"{parser.description} All classes take part, unless you choose two."
    parser.add_argument(
        "--significance",
        type=probability(0.05),
        default=0.05,
        metavar="D",
        help="the share of predictions that may miss, between 0 and 1 (default: %(default)s)",
    )
    parser.add_argument(
        "--measure",
        metavar="NAME",
        help=f"of strangeness: {', '.join(USABLE_MEASURES)} (default: {USABLE_MEASURES[0]})",
    )
    parser.add_argument("--shuffle", action="store_true", help="take the rows in a random order")
    add_seed_option(parser, of="the shuffle and of the randomised p-values")
    parser.add_argument(
        "--deterministic",
        action="store_true",
        help="count ties in full, so that the error rate is at most D instead of exactly D",
    )
    parser.add_argument(
        "--by-class",
        action="store_true",
        help="miss each class at the rate D, and not just all of them on average",
    )
    parser.add_argument(
        "--predict",
        type=Path,
        metavar="NEW",
        help="give a set of classes for each row of this table, as CSV, instead of replaying",
    )
    add_learning_options(parser, "over all rows, unless some are set aside anyway")
    add_json_option(parser)
    add_table_options(parser)
    numbers = parser.add_argument_group("predicting numbers instead of classes")
    numbers.add_argument("--model", choices=list(MODELS), help="the model of the numbers")
    numbers.add_argument("--column", help="the column of numbers, if there are several")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="with --predict, save the CSV; with --model, draw the values in their prediction "
        "band, as .png, .svg or .pdf",
    )


def run(arguments: argparse.Namespace) -> int:
    settings = TcmSettings(
        _measure(arguments),
        not arguments.deterministic,
        arguments.shuffle,
        arguments.seed,
        arguments.by_class,
    )
    delta = arguments.significance
    if arguments.model:
        refuse(
            arguments,
            (*TABLE_OPTIONS, *LEARNING_OPTIONS, "by_class", "predict"),
            "does not go with --model",
        )
        values = _predict_values(arguments, settings)
        print(json_text(values.fields(delta)) if arguments.json else _values_text(values, delta))
    else:
        refuse(arguments, ("column",), "needs --model")
        if arguments.predict:
            return _predict_sets(arguments, settings)
        refuse(arguments, ("output",), "needs --model or --predict")
        # Like GEM, TCM needs no rows set aside. It tests the rows' order, so that is kept.
        choices = replace(choices_of(arguments), keep_order=True)
        data, _, notes, *_ = load(arguments, choices, PAPERS_METHOD)
        tell(*notes)
        result = replayed(data, settings)
        print(json_text(result.fields(delta)) if arguments.json else _classes_text(result, delta))
    return 0


def _predict_sets(arguments: argparse.Namespace, settings: TcmSettings) -> int:
    output = arguments.output
    check_csv_name(output)
    data, _, notes, *_ = load(arguments, choices_of(arguments), PAPERS_METHOD)
    tell(*notes)
    try:
        table = table_to_classify(arguments.predict, data.schema, reading_of(arguments))
        result = predict_sets(data, settings, arguments.significance, table)
    except TableError as error:
        raise TableError(f"Cannot classify {arguments.predict}. {error}") from None
    give_answers(result, output, as_json=arguments.json)
    return 0 if result.is_covered else NO_GUARANTEE


def _measure(arguments: argparse.Namespace) -> str:
    if arguments.model:
        refuse(arguments, ("measure",), "does not go with --model")
    name: str = USABLE_MEASURES[0] if arguments.measure is None else arguments.measure
    if name not in USABLE_MEASURES:
        problem = (
            f"The measure {name!r} needs the mechanism that drew the data, which a table lacks"
            if name in MEASURES
            else f"There is no measure {name!r}"
        )
        raise UsageError(f"{problem}. Choose one of {', '.join(USABLE_MEASURES)}.")
    return name


def _classes_text(result: TcmResult, delta: float) -> str:
    points = result.points
    n = len(result.run)
    scaled = ", standardised" if result.data.preparation.standardised else ""
    view = ", in the learned view" if result.data.preparation.view else ""
    left_out = len(result.data.points) - len(points)
    aside = f", and {left_out:,} set aside" if left_out else ""
    data = wrapped(
        result.setting("row") + aside,
        f"Measure: {result.info.title}",
        f"Features: {listed(result.data.rows.feature_names)}{scaled}{view}",
        f"Classes: {classes_with_counts(points, 'point')}",
    )
    width = len(f"{n:,}")
    about_average = "The error rate is an average over the classes: try --by-class."
    warning = result.class_warning(delta, about_average)
    counts = [
        f"Predictions at significance {delta}:",
        *(
            f"{kind.title():<9}  {count:>{width},}  {count / n:>6.1%}  {MEANINGS[kind]}"
            for kind, count in result.totals(delta).items()
        ),
        f"In a random order, expect {result.expected_errors(delta)}.",
        *wrapped(*filter(None, [warning]), *result.remarks(delta)),
    ]
    advice = "The error rate is promised only for a random order: try --shuffle."
    order = wrapped(
        f"The martingale ended at 10^{result.log10_martingale:.1f}.",
        joined(result.order_verdict, advice if result.order_caveats else ""),
        *caveat_texts(c for c in result.caveats if c not in result.order_caveats),
    )
    return paragraphs(data, counts, _errors_by_class(result, delta), order)


def _errors_by_class(result: TcmResult, delta: float) -> list[str]:
    table = [["True class", "Rows", "Errors", "Rate"]]
    for name, counts in result.errors_by_class(delta).items():
        rows = counts["rows"]
        errors = counts["errors"]
        table.append([name, f"{rows:,}", f"{errors:,}", f"{errors / rows:.1%}" if rows else "-"])
    return aligned(table, left=[0])


def _predict_values(arguments: argparse.Namespace, settings: TcmSettings) -> ValueResult:
    plot_format = None
    if arguments.output:
        plot_format = figure_format(arguments.output, BAND.formats)
        check_offscreen()
    table = read_table(arguments.file, reading_of(arguments), single_column=True)
    if arguments.column is not None:
        index = table.names.index(find_column(table.names, arguments.column))
    elif len(table.numeric_columns) == 1:
        index = table.numeric_columns[0]
    else:
        raise UsageError(
            f"Choose a column of numbers with --column: the table has {listed_names(table.names)}."
        )
    result = replayed_values(table, index, arguments.model, settings)
    tell(*result.notes)
    if plot_format:
        from gemviz.ui.export.headless import render_band

        write_atomically(arguments.output, render_band(result, arguments.significance, plot_format))
    return result


def _values_text(result: ValueResult, delta: float) -> str:
    return paragraphs(
        [
            result.setting("value"),
            f"Model: {result.model_title}",
            f"Column: {quoted(result.column)}",
        ],
        wrapped(*result.outcome(delta)),
        wrapped(f"The martingale ended at 10^{result.log10_martingale:.1f}.", result.verdict),
    )

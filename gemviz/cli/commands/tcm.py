"""`gemviz tcm FILE --significance D`: predict each row from those before it, and keep count."""

import argparse
from pathlib import Path

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.options.common import add_json_option, add_seed_option
from gemviz.cli.options.table import TABLE_OPTIONS, add_table_options
from gemviz.cli.options.types import probability

SUMMARY = "Predict each row of a table from the rows before it, at a chosen error rate."

USUAL_MEASURE = "nearest"
FOR_CLASSES = ("measure", *TABLE_OPTIONS)
FOR_NUMBERS = ("column", "output")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from gemviz.model.tcm.measures import MEASURES
    from gemviz.model.tcm.values import MODELS

    names = [name for name, info in MEASURES.items() if not info.needs_population]
    parser.description = f"{SUMMARY} All classes take part, unless you choose two."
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
        help=f"of strangeness: {', '.join(names)} (default: {USUAL_MEASURE})",
    )
    parser.add_argument("--shuffle", action="store_true", help="take the rows in a random order")
    add_seed_option(parser, of="the shuffle and of the randomised p-values")
    parser.add_argument(
        "--deterministic",
        action="store_true",
        help="count ties in full, so that the error rate is at most D instead of exactly D",
    )
    add_json_option(parser)
    add_table_options(parser)
    numbers = parser.add_argument_group("predicting numbers instead of classes")
    numbers.add_argument("--model", choices=list(MODELS), help="the model of the numbers")
    numbers.add_argument("--column", help="the column of numbers, if there are several")
    numbers.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="draw the values in their prediction band, as .png, .svg or .pdf",
    )


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.runs.classes import predict_classes
    from gemviz.cli.runs.values import predict_values

    for option in FOR_CLASSES if arguments.model else FOR_NUMBERS:
        if getattr(arguments, option) is not None:
            rule = "does not go with" if arguments.model else "needs"
            raise CommandError(f"--{option} {rule} --model.", MISUSED)
    measure = USUAL_MEASURE if arguments.measure is None else arguments.measure
    report = predict_values(arguments) if arguments.model else predict_classes(arguments, measure)
    print(report.as_json() if arguments.json else report.as_text())
    return 0

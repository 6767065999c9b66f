"""`gemviz tcm FILE --significance D`: predict each row from those before it, and keep count."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.options.table import add_table_options
from gemviz.cli.options.types import probability, seed

if TYPE_CHECKING:
    from gemviz.cli.reports.tcm import TcmReport

SUMMARY = "Predict each row of a table from the rows before it, at a chosen error rate."

# A run compares every pair of rows, under every class. These limits keep it to minutes.
MOST_ROWS = 200_000
MOST_P_VALUES = 2_000_000

USUAL_MEASURE = "nearest"
FOR_CLASSES = ("measure", "x", "y", "features", "label", "positive", "negative")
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
    parser.add_argument(
        "--seed",
        type=seed,
        default=0,
        metavar="S",
        help="of the shuffle and of the randomised p-values (default: %(default)s)",
    )
    parser.add_argument(
        "--deterministic",
        action="store_true",
        help="count ties in full, so that the error rate is at most D instead of exactly D",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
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
    from gemviz.cli.runs.values import predict_values

    for option in FOR_CLASSES if arguments.model else FOR_NUMBERS:
        if getattr(arguments, option) is not None:
            rule = "does not go with" if arguments.model else "needs"
            raise CommandError(f"--{option} {rule} --model.", MISUSED)
    report = predict_values(arguments) if arguments.model else _predict_classes(arguments)
    print(report.as_json() if arguments.json else report.as_text())
    return 0


def _predict_classes(arguments: argparse.Namespace) -> "TcmReport":
    from gemviz.cli.inputs.all_classes import load_examples
    from gemviz.cli.reports.tcm import TcmReport
    from gemviz.model import run_tcm
    from gemviz.model.tcm.measures import MEASURES
    from gemviz.model.tcm.order import shuffled_order

    measure = USUAL_MEASURE if arguments.measure is None else arguments.measure
    _check_measure(measure)
    examples = load_examples(arguments)
    _check_size(len(examples.y), len(examples.class_names))
    if arguments.shuffle:
        examples = examples.in_order(shuffled_order(len(examples.y), arguments.seed))
    try:
        result = run_tcm(
            examples.X,
            examples.y,
            measure=MEASURES[measure].make(None),
            randomised=not arguments.deterministic,
            seed=arguments.seed,
        )
    except ValueError as error:
        raise CommandError(f"The TCM cannot run: {error}.") from None
    return TcmReport(
        examples,
        result,
        significance=arguments.significance,
        measure=measure,
        randomised=not arguments.deterministic,
        shuffled=arguments.shuffle,
        seed=arguments.seed,
    )


def _check_measure(name: str) -> None:
    from gemviz.model.tcm.measures import MEASURES

    usable = [key for key, info in MEASURES.items() if not info.needs_population]
    if name not in usable:
        problem = (
            f"The measure {name!r} needs the mechanism that drew the data, which a table lacks"
            if name in MEASURES
            else f"There is no measure {name!r}"
        )
        raise CommandError(f"{problem}. Choose one of {', '.join(usable)}.", MISUSED)


def _check_size(rows: int, classes: int) -> None:
    if rows > MOST_ROWS:
        raise CommandError(f"The table has {rows:,} usable rows, but the limit is {MOST_ROWS:,}.")
    if rows * classes > MOST_P_VALUES:
        raise CommandError(
            f"{rows:,} rows of {classes:,} classes need more than the limit of {MOST_P_VALUES:,} "
            "p-values. Check --label, or choose a class with --positive."
        )

"""The work of `gemviz tcm` on classes: from the arguments to a report."""

import argparse

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.inputs.all_classes import load_examples
from gemviz.cli.reports.tcm import TcmReport
from gemviz.model import run_tcm
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.order import shuffled_order

# A run compares every pair of rows, under every class. These limits keep it to minutes.
MOST_ROWS = 200_000
MOST_P_VALUES = 2_000_000


def predict_classes(arguments: argparse.Namespace, measure: str) -> TcmReport:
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
        result,
        examples=examples,
        significance=arguments.significance,
        measure=measure,
        randomised=not arguments.deterministic,
        shuffled=arguments.shuffle,
        seed=arguments.seed,
    )


def _check_measure(name: str) -> None:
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

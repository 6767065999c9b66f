"""Reading the one column of numbers that a model of values is to predict."""

import argparse
import sys
from typing import NamedTuple

import numpy as np

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.inputs.table import find_column
from gemviz.files.tables.reader import read_table
from gemviz.files.tables.table import Table
from gemviz.files.tables.usable import check_numbers, missing_value_note
from gemviz.files.tables.wording import listed_names, quoted
from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.values.base import ValueModel


class Series(NamedTuple):
    """The numbers of a column, and where each is in the file."""

    name: str
    values: Floats
    lines: Ints

    def in_order(self, rows: Ints) -> "Series":
        return self._replace(values=self.values[rows], lines=self.lines[rows])


def load_series(arguments: argparse.Namespace, model: ValueModel) -> Series:
    """Skip missing values, refuse those that `model` rules out, and print the notes."""
    table = read_table(arguments.file, single_column=True)
    index = (
        _only_column(table) if arguments.column is None else find_column(table, arguments.column)
    )
    check_numbers(table, (index,))
    name, column = table.names[index], table.columns[index]
    missing = np.isnan(column.numbers)
    ruled_out = np.flatnonzero(~missing & ~model.allows(column.numbers))
    if len(ruled_out):
        row, more = ruled_out[0], len(ruled_out) - 1
        raise CommandError(
            f"The {model.title} model takes only {model.rule}, but column {quoted(name)} has "
            f"{quoted(column.texts[row])} on line {table.lines[row]}"
            + (f", and {more:,} more that it rules out." if more else ".")
        )
    for note in (
        *table.notes,
        column.note,
        missing_value_note("Skipped", table, (index,), missing),
    ):
        if note:
            print(note, file=sys.stderr)
    return Series(name, column.numbers[~missing], table.lines[~missing])


def _only_column(table: Table) -> int:
    if len(table.numeric_columns) != 1:
        raise CommandError(
            f"Choose a column of numbers with --column: the table has {listed_names(table.names)}.",
            MISUSED,
        )
    return table.numeric_columns[0]

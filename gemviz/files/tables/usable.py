"""Whether chosen columns can be computed with, and what to say of rows that cannot."""

import numpy as np

from gemviz.files.errors import TableError
from gemviz.files.tables.cells import is_word
from gemviz.files.tables.table import Table
from gemviz.files.tables.wording import counted, listed_lines, quoted
from gemviz.model.arrays import LARGEST_COORDINATE, Floats, Mask


def check_numbers(table: Table, features: tuple[int, ...]) -> None:
    """Refuse a column of words, or of numbers that can be read in two ways."""
    for index in features:
        if not table.columns[index].numeric:
            raise TableError(f"Column {quoted(table.names[index])} does not hold numbers.")
        if doubt := table.columns[index].doubt:
            raise TableError(doubt)


def check_sizes(table: Table, features: tuple[int, ...], X: Floats, rows: Mask) -> None:
    """Refuse a value that is too large to compute with, in these `rows` of `X`."""
    too_large = rows[:, None] & (np.abs(X) > LARGEST_COORDINATE)
    if too_large.any():
        row, axis = np.argwhere(too_large)[0]
        index = features[axis]
        raise TableError(
            f"The value {quoted(table.columns[index].texts[row])} in column "
            f"{quoted(table.names[index])} (line {table.lines[row]}) is too large: "
            f"the limit is {LARGEST_COORDINATE:g} in size."
        )


def missing_value_note(verb: str, table: Table, features: tuple[int, ...], skipped: Mask) -> str:
    """Say what became of the `skipped` rows, and where they are."""
    lines = table.lines[skipped].tolist()
    if not lines:
        return ""
    note = f"{verb} {counted(len(lines), 'row')} with a missing value: {listed_lines(lines)}."
    for index in features:
        for text, line in zip(table.columns[index].texts[skipped].tolist(), lines, strict=True):
            if is_word(text):
                return f"{note} {quoted(text)} on line {line} is not a number."
    return note

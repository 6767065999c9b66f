"""From a grid of cells, whatever format it came in, to a `Table`."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.files.tables.cells import (
    NO_NUMBER,
    decimal_mark,
    is_number,
    read_numbers,
    reads_two_ways,
    unmarked,
)
from gemviz.files.tables.table import Column, Table, Texts
from gemviz.model.arrays import frozen_copy
from gemviz.model.wording import number_name, quoted

# Rows are packed into arrays this many at a time, since Python strings take far more room.
BATCH_ROWS = 2_000
CELLS_TO_TELL_WORDS = 10
# A cell can prove a decimal mark only by holding it, or the other mark twice.
_SIGN_OF_MARK = {".": re.compile(r"\.|,\d+,"), ",": re.compile(r",|\.\d\d\d\.")}


def assemble_table(
    headings: Sequence[str],
    grid: Texts,
    lines: Sequence[int],
    notes: Sequence[str] = (),
    usual_marks: str = ".",
) -> Table:
    """Read the numbers in a grid, and name its columns.

    Args:
        headings: One for each column; empty where the file has none.
        grid: The cells, shape (rows, columns).
        lines: Where each row is in the file.
        notes: What the format's reader has to tell.
        usual_marks: The decimal marks to assume if no cell of the table proves one.
    """
    headings = list(map(unmarked, headings))
    names = _distinct_names(headings)
    proven = [_proven_marks(cells.tolist()) for cells in grid.T]
    table_marks = "".join(proven)
    columns = tuple(
        _read_column(heading, name, cells, lines, marks or table_marks, usual_marks)
        for heading, name, cells, marks in zip(headings, names, grid.T, proven, strict=True)
    )
    return Table(names, columns, frozen_copy(np.array(lines, dtype=np.intp)), tuple(notes))


def packed(rows: Iterator[list[str]]) -> Texts:
    """Turn at least one row, all of one length, into a grid."""
    batches = iter(lambda: list(islice(rows, BATCH_ROWS)), [])
    return np.concatenate([np.array(batch, dtype=np.dtypes.StringDType()) for batch in batches])


def number_column(heading: str, values: NDArray[Any]) -> Column:
    """Make a column of a format that stores numbers. NaN and infinity count as missing."""
    with np.errstate(invalid="ignore"):  # The file may hold a signalling NaN.
        values = values.astype(np.float64) + 0.0
    distinct, index = np.unique(values, return_inverse=True)
    names = [number_name(value) for value in distinct.tolist()]
    texts = np.array(names, dtype=np.dtypes.StringDType())[index]
    numbers = np.where(np.isfinite(values), values, np.nan)
    return Column(heading, frozen_copy(texts), frozen_copy(numbers), numeric=True)


def assemble_columns(
    columns: Sequence[Column], lines: Sequence[int], declared_label: int | None
) -> Table:
    """Name columns that are already read."""
    names = _distinct_names([column.heading for column in columns])
    line_array = frozen_copy(np.array(lines, dtype=np.intp))
    return Table(names, tuple(columns), line_array, declared_label=declared_label)


def _distinct_names(headings: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, start=1):
        name = " ".join(heading.split()) or f"column {position}"
        while name in names:
            name += f" (column {position})"
        names[name] = None
    return tuple(names)


def _proven_marks(texts: list[str]) -> str:
    """Return the decimal marks that some cell of a column of numbers proves to be in use."""
    filled = (text for text in texts if text.casefold() not in NO_NUMBER)
    if not any(map(is_number, islice(filled, CELLS_TO_TELL_WORDS))):
        return ""
    joined = "\n".join(texts)
    return "".join(
        mark
        for mark, sign in _SIGN_OF_MARK.items()
        if sign.search(joined) and any(decimal_mark(text) == mark for text in texts)
    )


def _read_column(
    heading: str, name: str, cells: Texts, lines: Sequence[int], proven: str, usual: str
) -> Column:
    texts: list[str] = cells.tolist()
    thousands = next((mark for mark in ".," if mark not in (proven or usual)), None)
    numbers = np.array(read_numbers(texts, thousands))
    others = [texts[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()]
    words = [text for text in others if text.casefold() not in NO_NUMBER]
    number_count = len(texts) - len(others)
    numeric = number_count > len(words)

    def place(row: int) -> str:
        return f"{quoted(texts[row])} in column {quoted(name)} (line {lines[row]})"

    note = doubt = ""
    # A decimal point needs no comment, and nor does a decimal comma that the table proves.
    unsure = _rows_read_two_ways(texts, thousands or ",") if thousands or not proven else []
    percentages = [row for row, text in enumerate(texts) if "%" in text and is_number(text)]
    if not numeric:
        if number_count:
            note = (
                f"Column {quoted(name)} is not a feature: it holds {quoted(words[0])} and the like."
            )
    elif 0 < len(percentages) < number_count:
        doubt = (
            f"Plain numbers are mixed with percentages such as {place(percentages[0])}. "
            "Write them all one way."
        )
    elif unsure and thousands and not proven:
        doubt = (
            f"The comma of {place(unsure[0])} could mark decimals or thousands. "
            "Save the file with decimal points and no thousands separators."
        )
    elif unsure:
        note = f"Read {place(unsure[0])} as {numbers[unsure[0]]:.15g}, and others likewise."
    return Column(heading, frozen_copy(cells), frozen_copy(numbers), numeric, note, doubt)


def _rows_read_two_ways(texts: list[str], mark: str) -> list[int]:
    return [row for row, text in enumerate(texts) if mark in text and reads_two_ways(text)]

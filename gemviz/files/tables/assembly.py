"""From a grid of cells, whatever format it came in, to a `Table`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.files.tables import limits
from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.files.tables.table import Column, Table, Texts
from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.data.cells import (
    NO_NUMBER,
    decimal_mark,
    is_number,
    is_word,
    read_numbers,
    reads_two_ways,
    unmarked,
)
from gemviz.model.wording import quoted

# Rows are packed into arrays this many at a time, since Python strings take far more room.
BATCH_ROWS = 500
CELLS_TO_TELL_WORDS = 10
TEXT = np.dtypes.StringDType()
# A cell can prove a decimal mark only by holding it, or the other mark twice.
_OTHER_TWICE = {".": re.compile(r",\d+,"), ",": re.compile(r"\.\d\d\d\.")}

Lines = Sequence[int] | Ints


def assemble_table(
    headings: Sequence[str],
    grid: Sequence[Texts] | Texts,
    lines: Lines,
    reading: Reading,
    stored: Floats | None = None,
) -> Table:
    """Read the numbers in columns of text, and name the columns.

    Args:
        headings: One for each column; empty where the file has none.
        grid: The cells, by column. A column of floats is taken as it is.
        lines: Where each row is in the file.
        stored: By column, the cells that the file holds as numbers, and NaN for the others.
    """
    headings, lines = list(map(unmarked, headings)), np.asarray(lines, np.intp)
    # The rows of each column whose text has to be read.
    written: list[Any] = [slice(None)] * len(grid) if stored is None else list(np.isnan(stored))
    proven = [
        reading.decimal or _proven_marks(cells[rows].tolist())
        for cells, rows in zip(grid, written, strict=True)
    ]
    table_marks, columns = "".join(sorted({*"".join(proven)})), []
    # Programs separate with semicolons because the comma is their decimal mark.
    usual = ".," if reading.separator == ";" else "."
    for at, (heading, name) in enumerate(zip(headings, _distinct_names(headings), strict=True)):
        if grid[at].dtype == float:
            columns.append(number_column(heading, grid[at], reading))
            continue
        marks, rows = proven[at] or table_marks, written[at]
        thousands = next((mark for mark in ".," if mark not in (marks or usual)), None)
        texts = grid[at][rows].tolist()
        numbers = np.empty(len(lines)) if stored is None else stored[at].copy()
        numbers[rows] = read_numbers(texts, thousands)
        column = _column(heading, grid[at], numbers, reading)
        # A decimal point needs no comment, and nor does a decimal comma that the table proves.
        open_mark = "" if reading.decimal else thousands or "," * (not marks)
        columns.append(
            _checked(column, name, texts, lines[rows], open_mark, bool(thousands and not marks))
        )
    decimal = table_marks if len(table_marks) == 1 else None
    return replace(assemble_columns(columns, lines), reading=replace(reading, decimal=decimal))


def packed(rows: Iterator[list[str]], width: int) -> Texts:
    """Turn rows into a grid, within the limits. Raise ValueError if one has another width."""
    batches, count = list[Texts]([np.empty(0, TEXT)]), 0
    while batch := list(islice(rows, BATCH_ROWS)):
        if set(map(len, batch)) != {width}:
            raise ValueError("the rows differ in length")
        limits.check_size((count := count + len(batch)) - limits.SPARE_LINES, width)
        batches.append(np.array(list(chain.from_iterable(batch)), TEXT))
    return np.concatenate(batches).reshape(-1, width)


def number_column(heading: str, values: NDArray[Any], reading: Reading = GUESSED) -> Column:
    """Make a column of a format that stores numbers. NaN and infinity count as missing."""
    with np.errstate(invalid="ignore"):  # The file may hold a signalling NaN.
        values = values.astype(np.float64) + 0.0
    codes = read_numbers([*(reading.missing or ())])
    values[~np.isfinite(values) | np.isin(values, codes)] = np.nan
    return Column(heading, None, frozen_copy(values), numeric=True)


def assemble_columns(
    columns: Sequence[Column], lines: Lines, declared_label: int | None = None
) -> Table:
    """Name columns that are already read."""
    limits.check_size(len(lines), len(columns))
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
        for mark, twice in _OTHER_TWICE.items()
        if (mark in joined or twice.search(joined))
        and any(decimal_mark(text) == mark for text in texts)
    )


def _column(heading: str, cells: Texts, numbers: Floats, reading: Reading) -> Column:
    missing = None
    if reading.missing is not None:
        # A code such as -999 is missing however it is written.
        coded = np.isin(numbers, read_numbers(list(reading.missing)))
        missing = frozenset(map(str.casefold, ("", *reading.missing, *cells[coded].tolist())))
        numbers = np.where(coded, np.nan, numbers)
    count, gaps = np.count_nonzero(~np.isnan(numbers)), NO_NUMBER.union(missing or ())
    others = cells[np.isnan(numbers)].tolist() if count else []
    numeric = bool(count > sum(text.casefold() not in gaps for text in others))
    texts, numbers = cells.astype(TEXT), frozen_copy(numbers)
    texts.flags.writeable = False
    return Column(heading, texts, numbers, numeric, missing=missing, keep_case=reading.keep_case)


def _checked(
    column: Column, name: str, texts: list[str], lines: Lines, mark: str, unproven: bool
) -> Column:
    """Say what is doubtful about a column. `mark` is the one whose meaning was guessed, if any."""
    if not (count := np.count_nonzero(~np.isnan(column.numbers))):
        return column
    joined = "".join(texts)

    def place(row: int) -> str:
        return f"{quoted(texts[row])} in column {quoted(name)} (line {lines[row]})"

    def rows_with(sign: str) -> list[int]:
        present = sign and sign in joined
        return [row for row, text in enumerate(texts) if sign in text] if present else []

    if not column.numeric:
        word = next(filter(is_word, texts), "")
        note = f"Column {quoted(name)} is not a feature: it holds {quoted(word)} and the like."
        return replace(column, note=note * bool(word))
    percentages = [row for row in rows_with("%") if is_number(texts[row])]
    if 0 < len(percentages) < count:
        doubt = f"Plain numbers are mixed with percentages such as {place(percentages[0])}."
        return replace(column, doubt=f"{doubt} Write them all one way.")
    row = next((row for row in rows_with(mark) if reads_two_ways(texts[row])), None)
    if row is None:
        return column
    advice = "the decimal mark with --decimal, or in the window's Columns dialog."
    if unproven:
        doubt = f"The comma of {place(row)} could mark decimals or thousands. Name {advice}"
        return replace(column, doubt=doubt)
    note = f"Read {place(row)} as {column.numbers[row]:.15g}, and others likewise."
    return replace(column, note=f"{note} If that is wrong, name {advice}")

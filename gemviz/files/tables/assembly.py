"""From a grid of cells, whatever format it came in, to a `Table`."""

from collections.abc import Sequence

import numpy as np

from gemviz.files.tables.cells import (
    NO_NUMBER,
    decimal_mark,
    is_number,
    is_word,
    read_number,
    reads_two_ways,
)
from gemviz.files.tables.table import Column, Table, Texts
from gemviz.files.tables.wording import quoted
from gemviz.model.arrays import frozen_copy

MARK_NAMES = {".": "point", ",": "comma"}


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
    names = _distinct_names(headings)
    proven = [_proven_marks(cells.tolist()) for cells in grid.T]
    table_marks = "".join(proven)
    columns = tuple(
        _read_column(heading, name, cells, lines, marks or table_marks, usual_marks)
        for heading, name, cells, marks in zip(headings, names, grid.T, proven, strict=True)
    )
    return Table(names, columns, frozen_copy(np.array(lines, dtype=np.intp)), tuple(notes))


def _distinct_names(headings: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, start=1):
        name = " ".join(heading.split()) or f"column {position}"
        while name in names:
            name += f" (column {position})"
        names[name] = None
    return tuple(names)


def _proven_marks(texts: list[str]) -> str:
    filled = (text for text in texts if text.casefold() not in NO_NUMBER)
    if not any(is_number(text) for text, _ in zip(filled, range(10), strict=False)):
        return ""
    return "".join(
        mark
        for mark in MARK_NAMES
        if any(
            decimal_mark(text) == mark
            for text in texts
            if mark in text or text.count(_other(mark)) > 1
        )
    )


def _other(mark: str) -> str:
    return "." if mark == "," else ","


def _read_column(
    heading: str, name: str, cells: Texts, lines: Sequence[int], proven: str, usual: str
) -> Column:
    texts: list[str] = cells.tolist()
    thousands = next((mark for mark in MARK_NAMES if mark not in (proven or usual)), None)
    numbers = np.fromiter((read_number(text, thousands) for text in texts), np.float64, len(texts))
    others = [texts[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()]
    number_count = len(texts) - len(others)
    numeric = number_count > sum(text.casefold() not in NO_NUMBER for text in others)

    note = doubt = ""
    # A decimal point needs no comment, and nor does a decimal comma that the table proves.
    mark = thousands or (None if proven else ",")
    row = _first_read_two_ways(texts, mark) if numeric and mark else None
    if row is not None:
        cell = f"{quoted(texts[row])} in column {quoted(name)} (line {lines[row]})"
        if proven or not thousands:
            note = f"Read {cell} as {numbers[row]:.15g}, and others like it in the same way."
        else:
            doubt = (
                f"The comma of {cell} could mark decimals or thousands. "
                "Save the file with decimal points and no thousands separators."
            )
    if number_count and not numeric and (word := next(filter(is_word, others), None)):
        note = f"Column {quoted(name)} is not a feature: it is mostly text, such as {quoted(word)}."
    if numeric and 0 < sum(text.endswith("%") for text in texts) < number_count:
        row = next(row for row, text in enumerate(texts) if text.endswith("%"))
        doubt = (
            f"Column {quoted(name)} mixes plain numbers with percentages such as "
            f"{quoted(texts[row])} (line {lines[row]}). Write them all one way."
        )
    cells = cells.copy()
    cells.flags.writeable = False
    return Column(heading, cells, frozen_copy(numbers), numeric, note, doubt)


def _first_read_two_ways(texts: list[str], mark: str) -> int | None:
    rows = (row for row, text in enumerate(texts) if mark in text and reads_two_ways(text))
    return next(rows, None)

"""A table from a file of any format, before its columns have roles, and how to assemble one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.files.tables import limits
from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.data.cells import (
    TEXT,
    CodedTexts,
    DecimalMarks,
    Texts,
    decimal_marks,
    marks_among,
    unmarked,
)
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.frames import column_of_values
from gemviz.model.data.roles import dataset_of_columns
from gemviz.model.data.schema import distinct_names

# Rows are packed into arrays this many at a time, since Python strings take far more room.
BATCH_ROWS = 500

Lines = Sequence[int] | Ints


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length.

    Attributes:
        names: One for each column, all different and none empty.
        lines: The line of the file on which each row starts, counted from 1.
        notes: Short sentences on the parts of the file that were left out.
        declared_label: The column that the file's format gives as the label, if any.
        reading: The choices that were made, by the user or by guessing.
        sheets: The names of a workbook's sheets.
        file_hash, read_with: As in `Dataset`.
    """

    names: tuple[str, ...]
    columns: tuple[Column, ...] = field(repr=False)
    lines: Ints = field(repr=False)
    notes: tuple[str, ...] = ()
    declared_label: int | None = None
    reading: Reading = GUESSED
    sheets: tuple[str, ...] = ()
    file_hash: str = ""
    read_with: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Table":
        """Return a copy with these notes before its own. Empty notes are dropped."""
        return replace(self, notes=(*filter(None, notes), *self.notes))

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def numeric_columns(self) -> tuple[int, ...]:
        return tuple(index for index, column in enumerate(self.columns) if column.numeric)

    def preview(self, rows: int) -> list[list[str]]:
        """Return the first rows as they are written."""
        heads = (column.texts_at(slice(rows)) for column in self.columns)
        return [list(row) for row in zip(*heads, strict=True)]


def dataset_of(table: Table, label: int, title: str = "Untitled") -> Dataset:
    """Return all the rows and columns of a table, with the column at `label` as the label."""
    return replace(
        dataset_of_columns(table.columns, label, table.lines),
        title=title,
        notes=table.notes,
        file_hash=table.file_hash,
        read_with=table.read_with,
    )


def assemble_table(
    headings: Sequence[str],
    grid: Sequence[CodedTexts | Texts | Floats] | Texts,
    lines: Lines,
    reading: Reading,
    stored: Floats | None = None,
) -> Table:
    """Find the decimal mark of each column of text, and name the columns.

    Args:
        headings: One for each column; empty where the file has none.
        grid: The cells, by column. A column of floats is taken as it is.
        lines: Where each row is in the file.
        stored: By column, the cells that the file holds as numbers, and NaN for the others.
    """
    spelling = reading.spelling
    coded = list(map(_coded, grid))

    def own_marks(index: int) -> DecimalMarks:
        cells = coded[index]
        if spelling.decimal or not isinstance(cells, CodedTexts):
            return spelling.decimal
        if stored is None:
            return cells.decimal_marks()
        return decimal_marks(cells.at(np.isnan(stored[index])))

    column_marks = [own_marks(index) for index in range(len(grid))]
    table_marks = marks_among(column_marks)
    columns = []
    for index, heading in enumerate(map(unmarked, headings)):
        cells = coded[index]
        if not isinstance(cells, CodedTexts):
            columns.append(number_column(heading, cells, reading))
            continue
        columns.append(
            Column(
                heading,
                cells,
                None if stored is None else stored[index].copy(),
                replace(spelling, decimal=column_marks[index] or table_marks),
                mark_is_named=bool(reading.decimal),
                # Programs separate with semicolons because the comma is their decimal mark.
                comma_is_usual=reading.separator == ";",
            )
        )
    decimal = table_marks if len(table_marks) == 1 else None
    return replace(assemble_columns(columns, lines), reading=replace(reading, decimal=decimal))


def _coded(cells: CodedTexts | Texts | Floats) -> CodedTexts | Floats:
    if isinstance(cells, CodedTexts) or cells.dtype == float:
        return cells
    return CodedTexts.of(cells.tolist())


def packed(rows: Iterator[list[str]], width: int) -> Texts:
    """Turn rows into a grid, within the limits. Raise ValueError if one has another width."""
    batches: list[Texts] = [np.empty(0, TEXT)]
    count = 0
    while batch := list(islice(rows, BATCH_ROWS)):
        if set(map(len, batch)) != {width}:
            raise ValueError("the rows differ in length")
        count += len(batch)
        limits.check_size(count - limits.SPARE_LINES, width)
        batches.append(np.array(list(chain.from_iterable(batch)), TEXT))
    return np.concatenate(batches).reshape(-1, width)


def number_column(heading: str, values: NDArray[Any], reading: Reading = GUESSED) -> Column:
    """Make a column of a format that stores all numbers as floats, whole ones too."""
    with np.errstate(invalid="ignore"):  # The file may hold a signalling NaN.
        column = column_of_values(heading, values.astype(np.float64), reading.spelling)
    return replace(column, value_type=None)


def assemble_columns(
    columns: Sequence[Column], lines: Lines, declared_label: int | None = None
) -> Table:
    """Make a table of columns that are already read, giving each a distinct name."""
    limits.check_size(len(lines), len(columns))
    names = distinct_names([column.heading for column in columns])
    line_array = frozen_copy(np.array(lines, dtype=np.intp))
    return Table(names, tuple(columns), line_array, declared_label=declared_label)

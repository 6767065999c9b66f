"""A table as read from a file of any format, before its columns are given roles."""

from dataclasses import dataclass, field, replace

from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.model.arrays import Ints
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.roles import dataset_of_columns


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
        """Put those of these notes that are not empty before the table's own."""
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

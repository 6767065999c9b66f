"""Parquet, whose columns have types. What pandas noted of its data frame counts too."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.assembly import assemble_columns
from gemviz.files.tables.parquet_sizes import MAGIC, checked_sizes
from gemviz.files.tables.parquet_unpacking import unpacked, written_out
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table
from gemviz.model.data.columns import Column, Kind
from gemviz.model.data.frames import column_of_values

if TYPE_CHECKING:
    from arro3.core import ChunkedArray
    from arro3.core import Table as ArrowTable

KIND = "Parquet file"
MOST_BATCH_ROWS = 50_000


class _PandasColumn(msgspec.Struct):
    field_name: str | None = None
    pandas_type: str | None = None
    numpy_type: str | None = None


class _PandasNotes(msgspec.Struct):
    """An index that merely counts the rows is described by an object, and has no column."""

    index_columns: list[Any] = []
    columns: list[_PandasColumn] = []


def is_parquet(data: bytes) -> bool:
    """A text may start with these four letters too, but no page or footer follows them there."""
    return data.startswith(MAGIC) and (data[4:5] == b"\x15" or data.endswith(b"\0" + MAGIC))


def read_parquet(data: bytes, reading: Reading) -> Table:
    """Read all columns. Rows count as lines."""
    with limits.reporting_damage(KIND):
        table = _checked_table(data)
        schema = table.schema
        notes = msgspec.json.decode(schema.metadata.get(b"pandas", b"{}"), type=_PandasNotes)
        kinds = {column.field_name: _pandas_kind(column) for column in notes.columns}
        columns = []
        for name, array in zip(schema.names, table.columns, strict=True):
            column = _column(name, array, kinds.get(name), reading)
            columns.append(replace(column, ignored=name in notes.index_columns))
    return assemble_columns(columns, range(1, table.num_rows + 1))


def _checked_table(data: bytes) -> "ArrowTable":
    sizes = checked_sizes(data)
    if not sizes.rows:
        raise TableError("The Parquet file has no rows.")
    batch_rows = min(limits.MOST_BYTES // max(sizes.row_bytes, 1), MOST_BATCH_ROWS)
    table = unpacked(data, batch_rows, limits.MOST_BYTES)
    if table is None:
        raise limits.unpacks_too_large()
    if table.num_rows != sizes.rows:
        raise limits.damaged(KIND)
    return table


def _pandas_kind(column: _PandasColumn) -> Kind | None:
    """Return a kind that Parquet's own types may not show: both can be stored as integers."""
    if column.pandas_type == "categorical":
        return "category"
    return "date" if (column.numpy_type or "").startswith(("period", "timedelta")) else None


def _column(name: str, array: "ChunkedArray", kind: Kind | None, reading: Reading) -> Column:
    from arro3.core import DataType

    if DataType.is_dictionary(array.type):
        kind = "category"
    array = written_out(array)
    if DataType.is_temporal(array.type) and not DataType.is_interval(array.type):
        # As text, since Python's dates end with the year 9999 and may lack the time zone.
        kind = kind or "date"
        array = array.cast(DataType.string())
    is_whole = DataType.is_integer(array.type) and not array.null_count
    if kind is None and DataType.is_floating(array.type):
        values = _floats(array)
    elif kind is None and is_whole:
        values = array.to_numpy()
    else:
        values = array.to_pylist()
    column = column_of_values(name, values, reading.spelling, kind)
    return replace(column, exact=kind == "category")


def _floats(array: "ChunkedArray") -> Any:
    """The library makes no numpy array of a column with gaps."""
    return np.array(array.to_pylist(), np.float64) if array.null_count else array.to_numpy()

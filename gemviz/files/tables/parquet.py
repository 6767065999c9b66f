"""Parquet, whose columns have types. What pandas noted of its data frame counts too.

The library tells no sizes and unpacks without limit, so we first read them from the footer and the
page headers. They are in Thrift's compact protocol, in structs whose fields have the numbers that
parquet.thrift gives.
"""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.parquet_unpacking import unpacked, written_out
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table, assemble_columns
from gemviz.model.data.columns import Column, Kind
from gemviz.model.data.frames import column_of_values

if TYPE_CHECKING:
    from arro3.core import ChunkedArray
    from arro3.core import Table as ArrowTable

KIND = "Parquet file"
MAX_BATCH_ROWS = 50_000

MAGIC = b"PAR1"

# Fields of FileMetaData, RowGroup, ColumnChunk, ColumnMetaData and PageHeader.
FILE_ROWS = 3
FILE_GROUPS = 4
GROUP_CHUNKS = 1
CHUNK_METADATA = 3
COLUMN_TYPE = 1
COLUMN_PACKED_BYTES = 7
COLUMN_DATA_START = 9
COLUMN_DICTIONARY_START = 11
PAGE_UNPACKED_BYTES = 2
PAGE_PACKED_BYTES = 3
PAGE_DATA = 5
PAGE_DICTIONARY = 7
PAGE_DATA_V2 = 8
# The first field of each kind of page.
VALUE_COUNT = 1
# The types of columns whose values may have any length.
BYTE_ARRAYS = (6, 7)

# Thrift's types.
TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET = range(1, 11)
STRUCT = 12

Struct = dict[int, Any]


class _PandasColumn(msgspec.Struct):
    field_name: str | None = None
    pandas_type: str | None = None
    numpy_type: str | None = None


class _PandasNotes(msgspec.Struct):
    """What pandas stores about its data frame.

    An index that merely counts the rows is described by an object, and has no column.
    """

    index_columns: list[Any] = []
    columns: list[_PandasColumn] = []


def is_parquet(data: bytes) -> bool:
    """Look for Parquet's four letters with a page or a footer, since text may start so too."""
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
    batch_rows = min(limits.MAX_BYTES // max(sizes.row_bytes, 1), MAX_BATCH_ROWS)
    table = unpacked(data, batch_rows, limits.MAX_BYTES)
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
    """Return a numpy array with NaN for gaps, which the library cannot make itself."""
    return np.array(array.to_pylist(), np.float64) if array.null_count else array.to_numpy()


class Sizes(NamedTuple):
    """The number of rows, and a generous estimate of the bytes of text in one of them."""

    rows: int
    row_bytes: int


def checked_sizes(data: bytes) -> Sizes:
    """Measure the file without unpacking it.

    Raise TableError if it is beyond the limits, and any other error if it is damaged.
    """
    footer_start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    if not data.endswith(MAGIC) or footer_start < len(MAGIC):
        raise ValueError("there is no footer")
    file = BytesIO(data)
    file.seek(footer_start)
    footer = _read_struct(file)
    unpacked_bytes = cells = row_bytes = 0
    for group in footer[FILE_GROUPS]:
        limits.check_size(footer[FILE_ROWS], len(group[GROUP_CHUNKS]))
        usual_row_bytes = 0
        for chunk in group[GROUP_CHUNKS]:
            column = chunk[CHUNK_METADATA]
            usual_value_bytes = 0
            for page in _pages(file, column):
                size = page[PAGE_UNPACKED_BYTES]
                header = page.get(PAGE_DICTIONARY) or page.get(PAGE_DATA) or page[PAGE_DATA_V2]
                count = header[VALUE_COUNT]
                if count < 0 or (PAGE_DICTIONARY in page and count > 8 * size):
                    raise ValueError("a page cannot hold its values")
                unpacked_bytes += size
                if PAGE_DICTIONARY not in page:
                    cells += count
                limits.check_unpacked_bytes(unpacked_bytes)
                limits.check_cells(cells)
                if column[COLUMN_TYPE] in BYTE_ARRAYS:
                    # Every row may repeat one text, which is as long as its page at worst.
                    row_bytes = max(row_bytes, size)
                    usual_value_bytes = max(usual_value_bytes, size // max(count, 1))
            usual_row_bytes += usual_value_bytes
        row_bytes = max(row_bytes, usual_row_bytes)
    return Sizes(footer[FILE_ROWS], row_bytes)


def _pages(file: BytesIO, column: Struct) -> Iterator[Struct]:
    """Yield the header of each page of a column."""
    start = column.get(COLUMN_DICTIONARY_START) or column[COLUMN_DATA_START]
    end = start + column[COLUMN_PACKED_BYTES]
    file.seek(start)
    while file.tell() < end:
        page = _read_struct(file)
        if min(page[PAGE_PACKED_BYTES], page[PAGE_UNPACKED_BYTES]) < 0:
            raise ValueError("a page has a negative size")
        file.seek(file.tell() + page[PAGE_PACKED_BYTES])
        yield page
    if file.tell() != end:
        raise ValueError("the pages do not fill their column")


def _read_struct(file: BytesIO) -> Struct:
    fields = {}
    number = 0
    while head := file.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _read_signed(file)
        if kind in (TRUE, FALSE):
            fields[number] = kind == TRUE
        else:
            fields[number] = _read_value(file, kind)
    return fields


def _read_value(file: BytesIO, kind: int) -> Any:
    if kind in (I16, I32, I64):
        return _read_signed(file)
    if kind == STRUCT:
        return _read_struct(file)
    if kind == BINARY:
        return file.read(_read_unsigned(file))
    if kind in (LIST, SET):
        count, item_kind = divmod(file.read(1)[0], 16)
        if count == 15:
            count = _read_unsigned(file)
        return [_read_value(file, item_kind) for _ in range(count)]
    # We need none of the others. Taking a byte of them fails at the end of the file.
    return file.read({TRUE: 1, FALSE: 1, BYTE: 1, DOUBLE: 8}[kind])[0]


def _read_signed(file: BytesIO) -> int:
    """Read an integer whose lowest bit is its sign."""
    size, negative = divmod(_read_unsigned(file), 2)
    return -size - 1 if negative else size


def _read_unsigned(file: BytesIO) -> int:
    """Read an integer of seven bits a byte. The eighth tells whether more bytes follow."""
    number = 0
    for shift in range(0, 64, 7):
        more, bits = divmod(file.read(1)[0], 128)
        number |= bits << shift
        if not more:
            return number
    raise ValueError("a number is too long")

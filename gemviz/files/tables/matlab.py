"""MAT-files of level 5, as MATLAB 5 to 7 and `save -v7` write them: points and their labels.

scipy trusts the file: it unpacks without limit, and a wrong tag crashes the process. So the tags
are checked first, against MathWorks' "MAT-File Format", and scipy gets only what passed.
"""

import math
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.arrays import Array, Variables, table_of_variables
from gemviz.files.tables.limits import damaged, reporting_damage
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table, assemble_table, number_column
from gemviz.model.data.cells import TEXT
from gemviz.model.data.columns import Column
from gemviz.model.wording import joined, listed, quoted

KIND = "MATLAB file"
HEADER_BYTES = 128
LONGEST_NAME = 63

# The types of data elements.
MATRIX = 14
COMPRESSED = 15
PLAIN_TYPES = frozenset((1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18))
# The classes of arrays, and a flag stored beside them.
CELL = 1
STRUCT = 2
CHAR = 4
SPARSE = 5
OBJECT = 3
FUNCTION = 16
OPAQUE = 17
NUMERIC = range(6, 16)
COMPLEX = 0x800


def is_mat(data: bytes) -> bool:
    return data.startswith(b"MATLAB 5.0 MAT-file") or data[124:128] in (b"\0\1IM", b"\1\0MI")


def read_mat(data: bytes, reading: Reading, single_column: bool) -> Table:
    """Read the plain arrays, and name the variables that are objects, such as tables."""
    variables, objects = _load(data)
    advice = "Save a table or a categorical as a matrix, or write it as CSV."
    unread = f"gemviz cannot read MATLAB's objects, here {listed(objects)}." if objects else ""
    if not variables:
        raise TableError(joined("The MATLAB file holds no plain array.", unread, advice))
    table = table_of_variables(variables, partial(_column, reading=reading), single_column)
    return table.noting(f"{unread} {advice}") if objects else table


def _column(heading: str, values: Array, reading: Reading) -> Column:
    if values.dtype.kind in "biuf":
        return number_column(heading, values, reading)
    # The rows of a character array are padded with spaces.
    texts = np.strings.strip(values.astype(TEXT))
    return assemble_table([heading], [texts], range(1, len(texts) + 1), reading).columns[0]


def _load(data: bytes) -> tuple[Variables, list[str]]:
    """Return the arrays of numbers or text, squeezed, and describe the objects.

    A struct's field is named like "data.X".
    """
    from scipy.io import loadmat

    with reporting_damage(KIND):
        order = {b"IM": "<", b"MI": ">"}[data[HEADER_BYTES - 2 : HEADER_BYTES]]
        checked = BytesIO()
        objects = []
        checked.write(data[:HEADER_BYTES])
        for body in _top_matrices(memoryview(data)[HEADER_BYTES:], order):
            if object_class := _object_class(body, order):
                objects.append(f"{quoted(_name(body, order))} ({object_class})")
            else:
                checked.writelines((struct.pack(f"{order}II", MATRIX, len(body)), body))
        # scipy takes an open file, which its stubs do not know.
        return dict(_arrays(loadmat(cast(Any, checked), simplify_cells=True))), objects


def _top_matrices(data: memoryview, order: str) -> Iterator[memoryview]:
    """Yield the content of each variable, unpacked within the limit."""
    unpacked_bytes = 0
    for kind, body in _elements(data, order):
        if kind == COMPRESSED:
            stream = zlib.decompressobj()
            unpacked = stream.decompress(body, limits.MAX_BYTES + 1 - unpacked_bytes)
            unpacked_bytes += len(unpacked)
            limits.check_unpacked_bytes(unpacked_bytes)
            kind, body = next(_elements(memoryview(unpacked), order))
        if kind != MATRIX:
            raise damaged(KIND)
        yield body


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Yield the type and the content of each data element."""
    while data:
        kind, size = struct.unpack_from(f"{order}II", data)
        if kind >> 16:
            # Up to four bytes are stored within the tag.
            size = kind >> 16
            kind &= 0xFFFF
            body = data[4:8]
            end = 8
        else:
            body = data[8:]
            end = 8 + size + (0 if kind == COMPRESSED else -size % 8)
        if size > len(body):
            raise damaged(KIND)
        yield kind, body[:size]
        data = data[end:]


def _name(matrix: memoryview, order: str) -> str:
    (_, flag_bytes), *parts = _elements(matrix, order)
    flags, _ = struct.unpack(f"{order}II", flag_bytes)
    # An opaque object has no shape before its name.
    return _text(parts[0 if flags & 0xFF == OPAQUE else 1][1])


def _text(element: memoryview) -> str:
    return re.sub(r"[^\w.]", "", bytes(element[:LONGEST_NAME]).decode("ascii", "ignore"))


def _object_class(matrix: memoryview, order: str) -> str:
    """Name the object, such as a table, that a variable is or holds. Raise if tags are wrong."""
    if not matrix:
        return ""
    (_, flag_bytes), *parts = _elements(matrix, order)
    flags, _ = struct.unpack(f"{order}II", flag_bytes)
    array_class = flags & 0xFF
    if array_class in (OBJECT, OPAQUE):
        return _text(parts[2][1]) or "object"
    if array_class not in (CELL, STRUCT, CHAR, SPARSE, *NUMERIC):
        return "function" if array_class == FUNCTION else "object"
    size = math.prod(np.frombuffer(parts[0][1], f"{order}u4").tolist())
    limits.check_cells(size)
    # The shape and the name come first.
    if array_class == CELL:
        plain_count = 2
        matrix_count = size
    elif array_class == STRUCT:
        (name_length,) = struct.unpack(f"{order}I", parts[2][1])
        plain_count = 4
        matrix_count = size * (len(parts[3][1]) // name_length)
    else:
        plain_count = 5 if array_class == SPARSE else 3
        if flags & COMPLEX:
            plain_count += 1
        matrix_count = 0
    kinds = [kind for kind, _ in parts]
    if (
        len(kinds) != plain_count + matrix_count
        or set(kinds[:plain_count]) - PLAIN_TYPES
        or set(kinds[plain_count:]) - {MATRIX}
    ):
        raise damaged(KIND)
    held = next(filter(None, (_object_class(body, order) for _, body in parts[plain_count:])), "")
    if not held:
        return ""
    container = "cell" if array_class == CELL else "struct"
    return f"{container} with {held}"


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield each vector and matrix with its name, including those inside structs."""
    for name, value in variables.items():
        if name.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
            continue
        array = _as_array(value)
        if array is not None and array.size > 1 and array.ndim <= 2:
            yield prefix + name, array


def _as_array(value: Any) -> NDArray[Any] | None:
    """Return a dense array of numbers or text, or None for any other value."""
    if hasattr(value, "toarray"):
        value.check_format(full_check=True)
        value = value.toarray().squeeze()
    if not isinstance(value, np.ndarray):
        return None
    if value.dtype == object:
        cells = ["" if np.size(cell) == 0 else cell for cell in value.flat]
        if all(isinstance(cell, str | int | float) for cell in cells):
            return np.array(list(map(str, cells)), np.dtypes.StringDType()).reshape(value.shape)
    return value if value.dtype.kind in "biufU" else None

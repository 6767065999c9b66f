"""numpy's npy and npz. Pickled objects can run any code, and so are never loaded."""

import math
import sys
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.limits import damaged, reporting_damage
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table
from gemviz.files.tables.variables import Array, Variables, table_of_variables
from gemviz.model.data.frames import column_of_values
from gemviz.model.wording import joined, listed, quoted

KIND = "NumPy file"
NPY, ZIP = b"\x93NUMPY", b"PK\x03\x04"
# Where a zip archive has the length of its first member's name, and that name.
NAME_LENGTH, NAME_START = slice(26, 28), 30
# True and false, numbers, text and times.
PLAIN_KINDS = "biufUSMm"


def is_numpy(data: bytes) -> bool:
    """Tell an array, or a zip archive that starts with one."""
    if data.startswith(ZIP):
        end = NAME_START + int.from_bytes(data[NAME_LENGTH], "little")
        return data[NAME_START:end].endswith(b".npy")
    return data.startswith(NPY)


def read_numpy(data: bytes, reading: Reading, single_column: bool) -> Table:
    """Read the vectors and matrices, and name the arrays that are something else."""
    variables: Variables = {}
    unread = []
    with reporting_damage(KIND):
        for name, content in _members(data):
            if obstacle := _obstacle(content):
                unread.append(f"{quoted(name) if name else 'the array'} ({obstacle})")
            else:
                variables.update(_parts(name, np.load(BytesIO(content), allow_pickle=False)))
        note = ""
        if unread:
            advice = "Save vectors or matrices of numbers or text, such as y.astype(str)."
            note = f"gemviz cannot read {listed(unread)}. {advice}"
        if not variables:
            raise TableError(joined("The NumPy file holds no plain vector or matrix.", note))
        column_of = partial(column_of_values, spelling=reading.spelling)
        return table_of_variables(variables, column_of, single_column).noting(note)


def _members(data: bytes) -> Iterator[tuple[str, bytes]]:
    if data.startswith(NPY):
        yield "", data
        return
    with ZipFile(BytesIO(data)) as archive:
        limits.check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.filename.endswith(".npy"):
                with archive.open(member) as file:
                    # Given a size, `zipfile` unpacks no more, even if the member declares too few.
                    yield member.filename.removesuffix(".npy"), file.read(member.file_size)


def _obstacle(content: bytes) -> str:
    """Say why an array is no part of a table, from its header. numpy allocates what that claims."""
    file = BytesIO(content)
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        return "pickled objects"
    if math.prod(shape) * dtype.itemsize > len(content):
        raise damaged(KIND)
    for field in [dtype[name] for name in dtype.names] if dtype.names else [dtype]:
        if field.base.kind not in PLAIN_KINDS:
            return f"of type {field.base.name}"
        dimensions = sum(length > 1 for length in shape + field.shape)
        if dimensions > 2:
            return f"{dimensions} dimensions"
    limits.check_cells(math.prod(shape) * len(dtype.names or [dtype]))
    return ""


def _parts(name: str, array: Array) -> Variables:
    """Return the array, or each field of a structured one. A lone number is no data."""
    if array.ndim == 0 or array.size == 0:
        return {}
    parts = {field: array[field] for field in array.dtype.names or ()} or {name: array}
    if any(map(_has_faulty_character, parts.values())):
        raise damaged(KIND)
    return {name: np.atleast_1d(part.squeeze()) for name, part in parts.items() if part.size}


def _has_faulty_character(array: Array) -> bool:
    """numpy takes any four bytes for a character, and fails only when the text is used."""
    if array.dtype.kind != "U":
        return False
    codes = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
    return bool((codes > sys.maxunicode).any())

"""Finding points and their labels among named arrays, and reading numpy's npy and npz files.

MATLAB's arrays are searched in the same way. Pickled objects can run any code, so are never loaded.
"""

import math
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.labels import label_strength
from gemviz.files.tables.limits import damaged, reporting_damage
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table, assemble_columns
from gemviz.model.data.columns import Column
from gemviz.model.data.frames import column_of_values
from gemviz.model.data.order import MAX_TESTED_CLASSES
from gemviz.model.wording import joined, listed, listed_names, quoted

Array = NDArray[Any]
Variables = dict[str, Array]

_LABEL_NAME = re.compile(r"(?:^|[._])(?:y|t$|gnd)|y$|label|class|target", re.IGNORECASE)
_HELD_OUT_NAME = re.compile(r"test|tst|val(?!ue)", re.IGNORECASE)
# As scikit-learn's data sets have them, beside "data" and "target".
_HEADINGS = "feature_names"
_CLASS_NAMES = "target_names"

KIND = "NumPy file"
NPY = b"\x93NUMPY"
ZIP = b"PK\x03\x04"
# Where a zip archive has the length of its first member's name, and that name.
NAME_LENGTH = slice(26, 28)
NAME_START = 30
# True and false, numbers, text and times.
PLAIN_KINDS = "biufUSMm"


def table_of_variables(
    variables: Variables, column_of: Callable[[str, Array], Column], single_column: bool
) -> Table:
    """Read a matrix and its labels, or else vectors of one length, or a matrix. Rows are lines.

    Args:
        variables: At least one vector or matrix. An array that was saved alone has no name.
        column_of: Makes a column of a heading and a vector.
        single_column: Whether a lone vector is a column. If not, it is a row.
    """
    data = {name: each for name, each in variables.items() if name not in (_HEADINGS, _CLASS_NAMES)}
    # Training data come before test data, and otherwise the file's order decides.
    data = dict(
        sorted((data or variables).items(), key=lambda v: bool(_HELD_OUT_NAME.search(v[0])))
    )
    labelled = _matrix_and_labels(data)
    chosen = labelled or _without_separate_labels(data, single_column)
    rows = len(next(iter(chosen.values())))
    limits.check_size(rows, sum(array.size for array in chosen.values()) // rows)

    columns: list[Column] = []
    used = list(chosen)
    for name, array in chosen.items():
        if array.ndim == 1:
            columns.append(column_of(name, array))
            continue
        headings = [f"{name}(:,{at + 1})" if name else "" for at in range(array.shape[1])]
        if _HEADINGS in variables and variables[_HEADINGS].shape == array.shape[1:]:
            headings = column_of(_HEADINGS, variables[_HEADINGS]).texts
            used.append(_HEADINGS)
        columns += map(column_of, headings, array.T)
    table = assemble_columns(columns, range(1, rows + 1), len(columns) - 1 if labelled else None)
    if others := [name for name in variables if name not in used]:
        return table.noting(f"Read {listed_names(used)}, and not {listed_names(others)}.")
    return table


def _matrix_and_labels(variables: Variables) -> Variables:
    """Find labels, and a matrix with a row or a column for each of them."""
    labels = {name: _as_labels(name, array) for name, array in variables.items()}
    candidates = {name: y for name, y in labels.items() if y is not None}
    for label in sorted(candidates, key=lambda name: not _is_label_name(name)):
        y = candidates[label]
        matrices = [
            name
            for name, X in variables.items()
            if name != label and X.ndim == 2 and X.dtype.kind in "biuf" and len(y) in X.shape
        ]
        if matrices:
            # "y2" belongs to "X2".
            name = max(matrices, key=lambda name: name[1:] == label[1:])
            X = variables[name]
            return {name: X if len(X) == len(y) else X.T, label: y}
    return {}


def _as_labels(name: str, array: Array) -> Array | None:
    """Return the array as a vector of labels, or None if it does not look like labels."""
    if array.ndim == 1:
        named = _is_label_name(name) and (array.dtype.kind != "f" or _has_few_values(array))
        return array if named or _repeats_few_values(array) else None
    if array.dtype.kind in "biuf" and _is_label_name(name):
        # One column for each class, as the neural network toolbox has its targets.
        marks = array if len(array) >= array.shape[1] else array.T
        if np.isin(marks, (0, 1)).all() and (marks.sum(axis=1) == 1).all():
            return np.asarray(marks.argmax(axis=1) + 1)
    return None


def _without_separate_labels(variables: Variables, single_column: bool) -> Variables:
    """Choose the largest array, and the vectors that are as long as it."""
    name = max(variables, key=lambda name: variables[name].size)
    largest = variables[name]
    alike = {other: array for other, array in variables.items() if array.shape == (len(largest),)}
    if largest.ndim == 1:
        return alike if len(alike) > 1 or single_column else {name: largest[None, :]}
    for label, array in variables.items():
        if array.ndim == 1 and label not in alike and label.lower() in ("y", "label", "labels"):
            raise TableError(
                f"The {len(array):,} values of {quoted(label)} are no labels for {quoted(name)}, "
                f"which is {largest.shape[0]:,} by {largest.shape[1]:,}."
            )
    rows, columns = largest.shape
    if rows < columns and _has_labels_at_edge(largest.T) and not _has_labels_at_edge(largest):
        return {name: largest.T}
    return {name: largest} | alike


def _is_label_name(name: str) -> bool:
    return bool(label_strength(name) or _LABEL_NAME.search(name))


def _has_few_values(vector: Array) -> bool:
    return len(np.unique(vector)) <= MAX_TESTED_CLASSES


def _repeats_few_values(vector: Array) -> bool:
    return 1 < len(np.unique(vector)) <= min(MAX_TESTED_CLASSES, len(vector) // 2)


def _has_labels_at_edge(matrix: Array) -> bool:
    return _repeats_few_values(matrix[:, 0]) or _repeats_few_values(matrix[:, -1])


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
            if obstacle := _why_unreadable(content):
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
    """Yield the name and the bytes of each array in an npy or npz file."""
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


def _why_unreadable(content: bytes) -> str:
    """Say why an array is no part of a table, or return "" if it can be.

    Only its header is read, since numpy would allocate whatever that claims.
    """
    file = BytesIO(content)
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        return "pickled objects"
    if math.prod(shape) * dtype.itemsize > len(content):
        raise damaged(KIND)
    fields = [dtype[name] for name in dtype.names] if dtype.names else [dtype]
    for field in fields:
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
    """Look for invalid characters, which numpy loads and fails on only when they are used."""
    if array.dtype.kind != "U":
        return False
    codes = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
    return bool((codes > sys.maxunicode).any())

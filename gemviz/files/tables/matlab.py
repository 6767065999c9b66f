"""MAT-files of level 5, as MATLAB 5 to 7 and `save -v7` write them: points and their labels.

scipy trusts the file: it unpacks without limit, and a wrong tag crashes the process. So the tags
are checked first, against MathWorks' "MAT-File Format", and scipy gets only what passed.
"""

import math
import re
import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.assembly import assemble_columns, assemble_table, number_column
from gemviz.files.tables.labels import label_strength
from gemviz.files.tables.limits import damaged, reporting_damage
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table
from gemviz.model.data.columns import Column
from gemviz.model.data.premises import MOST_CLASSES
from gemviz.model.wording import listed_names, quoted

KIND = "MATLAB file"
HEADER_BYTES = 128

# The types of data elements.
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = frozenset((1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18))
# The classes of arrays, and a flag stored beside them.
CELL, STRUCT, CHAR, SPARSE = 1, 2, 4, 5
NUMERIC = range(6, 16)
COMPLEX = 0x800


def load_variables(data: bytes) -> dict[str, NDArray[Any]]:
    """Return the arrays of numbers or text, squeezed. A struct's field is named like "data.X"."""
    from scipy.io import loadmat

    with reporting_damage(KIND):
        order = {b"IM": "<", b"MI": ">"}[data[HEADER_BYTES - 2 : HEADER_BYTES]]
        checked = BytesIO()
        checked.write(data[:HEADER_BYTES])
        for body in _top_matrices(memoryview(data)[HEADER_BYTES:], order):
            if _is_readable(body, order):
                checked.writelines((struct.pack(f"{order}II", MATRIX, len(body)), body))
        # scipy takes an open file, which its stubs do not know.
        return dict(_arrays(loadmat(cast(Any, checked), simplify_cells=True)))


def _top_matrices(data: memoryview, order: str) -> Iterator[memoryview]:
    unpacked_bytes = 0
    for kind, body in _elements(data, order):
        if kind == COMPRESSED:
            stream = zlib.decompressobj()
            unpacked = stream.decompress(body, limits.MOST_BYTES + 1 - unpacked_bytes)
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
            kind, size, body, end = kind & 0xFFFF, kind >> 16, data[4:8], 8
        else:
            body, end = data[8:], 8 + size + (0 if kind == COMPRESSED else -size % 8)
        if size > len(body):
            raise damaged(KIND)
        yield kind, body[:size]
        data = data[end:]


def _is_readable(matrix: memoryview, order: str) -> bool:
    """Tell arrays, cells and structs from objects such as tables. Raise if the tags are wrong."""
    if not matrix:
        return True
    (_, flag_bytes), *parts = _elements(matrix, order)
    flags, _ = struct.unpack(f"{order}II", flag_bytes)
    array_class = flags & 0xFF
    if array_class not in (CELL, STRUCT, CHAR, SPARSE, *NUMERIC):
        return False
    size = math.prod(np.frombuffer(parts[0][1], f"{order}u4").tolist())
    limits.check_cells(size)
    # The shape and the name come first.
    if array_class == CELL:
        plain, inner = 2, size
    elif array_class == STRUCT:
        (name_length,) = struct.unpack(f"{order}I", parts[2][1])
        plain, inner = 4, size * (len(parts[3][1]) // name_length)
    else:
        plain, inner = (5 if array_class == SPARSE else 3) + bool(flags & COMPLEX), 0
    kinds = [kind for kind, _ in parts]
    if len(kinds) != plain + inner or {*kinds[:plain]} - PLAIN_TYPES or {*kinds[plain:]} - {MATRIX}:
        raise damaged(KIND)
    return all(_is_readable(body, order) for _, body in parts[plain:])


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in variables.items():
        if name.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif (array := _as_array(value)) is not None and array.size > 1 and array.ndim <= 2:
            yield prefix + name, array


def _as_array(value: Any) -> NDArray[Any] | None:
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


Array = NDArray[Any]
Variables = dict[str, Array]

_LABEL_NAME = re.compile(r"(?:^|[._])(?:y|t$|gnd)|y$|label|class|target", re.IGNORECASE)
_HELD_OUT_NAME = re.compile(r"test|tst|val(?!ue)", re.IGNORECASE)


def is_mat(data: bytes) -> bool:
    return data.startswith(b"MATLAB 5.0 MAT-file") or data[124:128] in (b"\0\1IM", b"\1\0MI")


def read_mat(data: bytes, reading: Reading) -> Table:
    """Read a matrix and its labels, or else vectors of one length, or a matrix. Rows are lines."""
    variables = load_variables(data)
    if not variables:
        raise TableError(
            "The MATLAB file holds no plain array. Save a table or a categorical as a matrix, "
            "or write it as CSV."
        )
    # Training data come before test data, and otherwise the file's order decides.
    variables = dict(sorted(variables.items(), key=lambda v: bool(_HELD_OUT_NAME.search(v[0]))))
    labelled = _matrix_and_labels(variables)
    chosen = labelled or _without_separate_labels(variables)
    rows = len(next(iter(chosen.values())))
    limits.check_size(rows, sum(array.size for array in chosen.values()) // rows)
    columns = [each for name, array in chosen.items() for each in _columns(name, array, reading)]
    table = assemble_columns(columns, range(1, rows + 1), len(columns) - 1 if labelled else None)
    if others := [name for name in variables if name not in chosen]:
        return table.noting(f"Read {listed_names(list(chosen))}, and not {listed_names(others)}.")
    return table


def _matrix_and_labels(variables: Variables) -> Variables:
    """Find labels, and a matrix with a row or a column for each of them."""
    labels = {name: _as_labels(name, array) for name, array in variables.items()}
    candidates = {name: y for name, y in labels.items() if y is not None}
    for label in sorted(candidates, key=lambda name: not _names_labels(name)):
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
    if array.ndim == 1:
        named = _names_labels(name) and (array.dtype.kind != "f" or _has_few_values(array))
        return array if named or _repeats_few_values(array) else None
    if array.dtype.kind in "biuf" and _names_labels(name):
        # One column for each class, as the neural network toolbox has its targets.
        marks = array if len(array) >= array.shape[1] else array.T
        if np.isin(marks, (0, 1)).all() and (marks.sum(axis=1) == 1).all():
            return np.asarray(marks.argmax(axis=1) + 1)
    return None


def _without_separate_labels(variables: Variables) -> Variables:
    name = max(variables, key=lambda name: variables[name].size)
    largest = variables[name]
    alike = {other: array for other, array in variables.items() if array.shape == (len(largest),)}
    if largest.ndim == 1:
        return alike if len(alike) > 1 else {name: largest[None, :]}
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


def _names_labels(name: str) -> bool:
    return bool(label_strength(name) or _LABEL_NAME.search(name))


def _has_few_values(vector: Array) -> bool:
    return len(np.unique(vector)) <= MOST_CLASSES


def _repeats_few_values(vector: Array) -> bool:
    return 1 < len(np.unique(vector)) <= min(MOST_CLASSES, len(vector) // 2)


def _has_labels_at_edge(matrix: Array) -> bool:
    return _repeats_few_values(matrix[:, 0]) or _repeats_few_values(matrix[:, -1])


def _columns(name: str, array: Array, reading: Reading) -> list[Column]:
    matrix = array.reshape(len(array), -1)
    names = [name] if array.ndim == 1 else [f"{name}(:,{i + 1})" for i in range(matrix.shape[1])]
    if matrix.dtype.kind in "biuf":
        return [number_column(*pair, reading) for pair in zip(names, matrix.T, strict=True)]
    # The rows of a character array are padded with spaces.
    texts = np.strings.strip(matrix.astype(np.dtypes.StringDType()))
    return list(assemble_table(names, texts.T, range(1, len(texts) + 1), reading).columns)

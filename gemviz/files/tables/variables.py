"""Finding a table among named arrays, as MATLAB and numpy save them: points and their labels."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.assembly import assemble_columns
from gemviz.files.tables.labels import label_strength
from gemviz.files.tables.table import Table
from gemviz.model.data.columns import Column
from gemviz.model.data.order import MOST_CLASSES
from gemviz.model.wording import listed_names, quoted

Array = NDArray[Any]
Variables = dict[str, Array]

_LABEL_NAME = re.compile(r"(?:^|[._])(?:y|t$|gnd)|y$|label|class|target", re.IGNORECASE)
_HELD_OUT_NAME = re.compile(r"test|tst|val(?!ue)", re.IGNORECASE)
# As scikit-learn's data sets have them, beside "data" and "target".
_HEADINGS, _CLASS_NAMES = "feature_names", "target_names"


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

    columns, used = list[Column](), list(chosen)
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


def _without_separate_labels(variables: Variables, single_column: bool) -> Variables:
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


def _names_labels(name: str) -> bool:
    return bool(label_strength(name) or _LABEL_NAME.search(name))


def _has_few_values(vector: Array) -> bool:
    return len(np.unique(vector)) <= MOST_CLASSES


def _repeats_few_values(vector: Array) -> bool:
    return 1 < len(np.unique(vector)) <= min(MOST_CLASSES, len(vector) // 2)


def _has_labels_at_edge(matrix: Array) -> bool:
    return _repeats_few_values(matrix[:, 0]) or _repeats_few_values(matrix[:, -1])

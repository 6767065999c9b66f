"""A table from arrays, lists or data frames that are already in memory."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.files.tables import limits
from gemviz.files.tables.assembly import TEXT, assemble_columns, number_column
from gemviz.files.tables.table import Column, Table
from gemviz.model.arrays import Floats, as_points
from gemviz.model.data.dataset import NO_CLASS


def table_from_arrays(X: ArrayLike, y: ArrayLike) -> Table:
    """Return the columns of `X` (n, d), and then `y` (n,). Lines are rows counted from 1."""
    points = _features(X)
    rows, count = points.shape
    limits.check_size(rows, count + 1)
    labels = _label_column(y, rows)
    if not (np.isfinite(points).sum(axis=1) >= 2)[labels.classes.of_row != NO_CLASS].any():
        raise ValueError(f"X and y must have a row with 2 features and a label, got none of {rows}")
    names = getattr(X, "columns", [f"x{number}" for number in range(1, count + 1)])
    columns = [number_column(str(n), values) for n, values in zip(names, points.T, strict=True)]
    return assemble_columns([*columns, labels], range(1, rows + 1), declared_label=count)


def _features(X: ArrayLike) -> Floats:
    """Like `as_points`, but a missing value becomes NaN."""
    try:
        masked: np.ma.MaskedArray[Any, Any] = np.ma.array(X)
    except ValueError as error:
        raise ValueError(f"X must be a table of real numbers: {error}") from None
    cells = np.asarray(masked)
    missing = np.vectorize(_is_missing, [bool])(cells) if cells.dtype == object else cells != cells
    missing = missing | np.ma.getmask(masked)
    points = np.where(missing, np.nan, as_points(np.where(missing, np.zeros_like(cells), cells)))
    if points.shape[1] < 2:
        raise ValueError(f"X must have at least 2 features, got {points.shape[1]}")
    return points


def _label_column(y: ArrayLike, rows: int) -> Column:
    labels: np.ma.MaskedArray[Any, Any] = np.ma.array(y, dtype=object)
    if labels.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"y must have shape ({rows},), one label per row, got {labels.shape}")
    values = [None if _is_missing(value) else value for value in labels.ravel().tolist()]
    texts = np.array(["" if v is None else _class_name(v) for v in values], TEXT)
    numbers = np.array([v if isinstance(v, Real) else np.nan for v in values], np.float64)
    name = next(iter(getattr(y, "columns", ())), getattr(y, "name", None))
    heading = "label" if name is None else str(name)
    # Unlike the cells of a file, these are meant exactly: "a" is not "A", and "NA" is a class.
    return Column(heading, texts, numbers, numeric=False, missing=frozenset([""]), exact=True)


def _class_name(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, Real) else str(value)


def _is_missing(value: object) -> bool:
    """None, NaN, a masked cell, or pandas' NA, which refuses to say whether it equals itself."""
    try:
        return value is None or value is np.ma.masked or bool(value != value)
    except TypeError:
        return True

"""Columns from values that have types: data frames, arrays, lists and formats such as Parquet."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import MISSING_TYPES, Floats
from gemviz.model.data.cells import TEXT, CodedTexts, Codes, factorize
from gemviz.model.data.columns import Column, Kind, Spelling, ValueType
from gemviz.model.wording import number_name, printable

USUAL_SPELLING = Spelling()
_VALUE_TYPES: dict[str, ValueType] = {"b": "boolean", "i": "integer", "u": "integer", "f": "float"}


def columns_of(X: Any, spelling: Spelling = USUAL_SPELLING) -> list[Column]:
    """Return the columns of a data frame, or of an array or nested lists of shape (rows, d).

    Without names of their own, they are headed x1, x2 and so on.

    Raises:
        ValueError: If `X` is no such table.
    """
    if hasattr(X, "columns"):
        return [
            _of_series(str(name), _series(X, at), spelling) for at, name in enumerate(X.columns)
        ]
    cells = _cells(X)
    if cells.ndim != 2 or cells.shape[1] == 0:
        raise ValueError(f"X must have shape (rows, features), got {cells.shape}")
    return [column_of_values(f"x{at + 1}", values, spelling) for at, values in enumerate(cells.T)]


def label_column(y: Any, rows: int) -> Column:
    """Return labels that are given apart from their table. They are exact: "a" is not "A"."""
    cells = _cells(y)
    if cells.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"y must have shape ({rows},), one label per row, got {cells.shape}")
    name = next(iter(getattr(y, "columns", ())), getattr(y, "name", None))
    column = column_of_values("label" if name is None else str(name), cells.ravel())
    return replace(column, exact=True)


def group_column(groups: Any, rows: int) -> Column:
    """Return a column that numbers the groups, so that their own names go no further."""
    if np.shape(groups) != (rows,):
        raise ValueError(f"groups must have shape ({rows},), got {np.shape(groups)}")
    codes = label_column(groups, rows).classes.of_row
    return replace(column_of_values("groups", np.where(codes < 0, np.nan, codes)), ignored=True)


def column_of_values(
    heading: str,
    values: NDArray[Any] | Sequence[object],
    spelling: Spelling = USUAL_SPELLING,
    declared: Kind | None = None,
) -> Column:
    """Make a column of numbers, text, dates or a mixture. None, NaN and the like are gaps.

    Text is typed as the cells of a file are, but NA is a word, since these sources mark gaps.

    Raises:
        ValueError: If the numbers are complex.
    """
    heading = printable(heading)
    if isinstance(values, np.ndarray) and values.dtype.kind in _VALUE_TYPES:
        value_type = _VALUE_TYPES[values.dtype.kind]
        if value_type != "boolean" and _fits_in_floats(values):
            stored = _finite(values)
            return Column(heading, None, stored, spelling, declared or "number", value_type)
    if isinstance(values, np.ndarray) and values.dtype.kind in "Mm":
        texts = np.where(np.isnat(values), "", values.astype(str)).astype(TEXT)
        return Column(heading, texts, None, spelling, declared or "date", "text", marks_gaps=True)
    cells = values.tolist() if isinstance(values, np.ndarray) else values
    return _of_objects(heading, cells, spelling, declared)


def _of_objects(
    heading: str, cells: Sequence[Any], spelling: Spelling, declared: Kind | None
) -> Column:
    types = set(map(type, cells))
    if any(issubclass(kind, np.generic | np.ndarray) for kind in types):
        cells = list(map(_unwrapped, cells))
        types = set(map(type, cells))
    types = {kind for kind in types if kind.__name__ not in MISSING_TYPES}
    if any(issubclass(kind, complex) for kind in types):
        raise ValueError(f"X must be a table of real numbers, but {heading!r} holds complex ones")
    # A NaN is a gap, and says nothing of the column's type.
    if float in types and not any(type(cell) is float and cell == cell for cell in cells):
        types.remove(float)

    values, codes = _without_repeats(cells, types)
    texts = [value.strip() if type(value) is str else _text(value) for value in values]
    try:
        written = CodedTexts.of(texts, codes)
    except UnicodeError:
        written = CodedTexts.of(map(printable, texts), codes)
    stored = None
    number_types = set(filter(_is_number_type, types))
    if number_types:
        numbers = [_number(value) if type(value) in number_types else math.nan for value in values]
        stored = _finite(numbers).take(codes)
    if not spelling.decimal and any(issubclass(kind, str) for kind in types):
        spelling = replace(spelling, decimal=written.decimal_marks())
    kind, value_type = _types_of(types)
    return Column(heading, written, stored, spelling, declared or kind, value_type, marks_gaps=True)


def _without_repeats(cells: Sequence[Any], types: set[type]) -> tuple[Sequence[Any], Codes]:
    """Return the values that need reading, and each cell's index among them."""
    # Among other types, equal values may be written differently, as 1 and True are.
    if types in ({str}, {int}, {bool}):
        return factorize(cells)
    return cells, np.arange(len(cells), dtype=np.int32)


def _types_of(types: set[type]) -> tuple[Kind | None, ValueType]:
    """Return what the cells' types declare of a column. Text leaves its kind open."""

    def all_are(*kinds: type) -> bool:
        return bool(types) and all(issubclass(kind, kinds) for kind in types)

    if all_are(bool):
        return "number", "boolean"
    if all_are(Integral):
        return "number", "integer"
    if all_are(Real, Decimal):
        return "number", "float"
    if all_are(date, time, timedelta):
        return "date", "text"
    if any(issubclass(kind, list | tuple | dict | set) for kind in types):
        return "text", "text"
    return None, "text"


def _series(frame: Any, position: int) -> Any:
    """Take a column by its position, since pandas allows one name for several."""
    return frame.iloc[:, position] if hasattr(frame, "iloc") else frame[frame.columns[position]]


def _of_series(heading: str, series: Any, spelling: Spelling) -> Column:
    dtype = getattr(series, "dtype", None)
    if isinstance(dtype, np.dtype) or not hasattr(series, "to_list"):
        return column_of_values(heading, np.asarray(series), spelling)
    # Through numpy, whole numbers with a gap among them would become floats.
    values = series.to_list()
    # pandas says "category", and Polars "Categorical" or "Enum".
    if str(dtype).casefold().startswith(("categor", "enum")):
        return replace(column_of_values(heading, values, spelling, "category"), exact=True)
    is_period = str(dtype).startswith("period")
    return column_of_values(heading, values, spelling, "date" if is_period else None)


def _cells(table: Any) -> NDArray[Any]:
    """Return an array in which each cell keeps its type, and a masked one is None."""
    if hasattr(table, "toarray"):
        raise ValueError("X must be a dense table, got a sparse one")
    if np.ma.isMaskedArray(table):
        return np.where(np.ma.getmaskarray(table), np.array(None), np.asarray(table, object))
    if hasattr(table, "to_list"):
        return np.fromiter(table.to_list(), object)
    if hasattr(table, "__array__"):
        return np.asarray(table)
    if isinstance(table, list | tuple):
        table = [row.tolist() if np.ma.isMaskedArray(row) else row for row in table]
    return np.array(table, object)


def _unwrapped(cell: Any) -> object:
    """Turn one of numpy's scalars into Python's."""
    if cell is np.ma.masked:
        return None
    if isinstance(cell, np.datetime64 | np.timedelta64):
        unit = "datetime64[us]" if isinstance(cell, np.datetime64) else "timedelta64[us]"
        return cell.astype(unit).item()
    return cell.tolist() if isinstance(cell, np.generic | np.ndarray) else cell


def _fits_in_floats(values: NDArray[Any]) -> bool:
    """Tell whether floats can tell all these numbers apart, as they cannot very long ids."""
    if values.dtype.kind == "f" or not len(values):
        return True
    return bool(max(int(values.max()), -int(values.min())) <= 2**53)


def _is_number_type(kind: type) -> bool:
    return issubclass(kind, Real | Decimal) and not issubclass(kind, bool)


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (OverflowError, ValueError):
        return math.nan


def _finite(values: NDArray[Any] | list[float]) -> Floats:
    """Return floats in which infinity is a gap, as it is in a file."""
    with np.errstate(invalid="ignore"):  # A file may hold a signalling NaN.
        numbers: Floats = np.asarray(values).astype(np.float64) + 0.0
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def _text(cell: object) -> str:
    if type(cell).__name__ in MISSING_TYPES:
        return ""
    if isinstance(cell, float):
        return number_name(cell) if math.isfinite(cell) else ""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    return str(cell).strip()

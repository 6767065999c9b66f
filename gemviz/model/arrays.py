"""Array types, and the checks that turn a caller's arguments into them."""

from collections.abc import Collection
from datetime import date, timedelta
from itertools import chain
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

# Regions divide one squared length by another, which must not overflow.
LARGEST_COORDINATE = 1e50
# Most work takes a pass over the rows for each label.
MAX_LABELS = 1000
_LABELS = frozenset(range(MAX_LABELS))
# By name, since importing pandas is slow.
MISSING_TYPES = {"NoneType", "NAType", "NaTType"}


def check_present(name: str, values: object, *, times_allowed: bool = False) -> None:
    """Refuse masked cells, None, NA and NaT, and also dates and durations unless they are allowed.

    Call it before converting `values`, which would drop a mask and count a time in some unit.
    """
    if isinstance(values, list | tuple):
        _check_cells(name, values, times_allowed)
    elif np.ma.is_masked(values):
        raise ValueError(f"{name} must have no missing values, got a masked one")
    elif hasattr(values, "__array__"):
        array = np.asarray(values)
        if array.dtype.kind in "OT":
            _check_cells(name, array.ravel().tolist(), times_allowed)
        elif array.dtype.kind in "Mm":
            if np.isnat(array).any():
                raise ValueError(f"{name} must have no missing values, got NaT")
            if not times_allowed:
                raise ValueError(f"{name} must hold numbers, not times, got {array.dtype}")


def _check_cells(name: str, cells: Collection[Any], times_allowed: bool) -> None:
    """Go by the cells' types, so that a long list of plain numbers takes one quick pass."""
    for kind in dict.fromkeys(map(type, cells)):
        if issubclass(kind, int | float | str):
            continue
        alike: list[Any] = [cell for cell in cells if type(cell) is kind]
        if kind.__name__ in MISSING_TYPES:
            raise ValueError(f"{name} must have no missing values, got {alike[0]}")
        if issubclass(kind, list | tuple):
            _check_cells(name, list(chain.from_iterable(alike)), times_allowed)
        elif issubclass(kind, np.generic):
            check_present(name, np.array(alike), times_allowed=times_allowed)
        elif issubclass(kind, date | timedelta) and not times_allowed:
            raise ValueError(f"{name} must hold numbers, not times, got {alike[0]!r}")
        else:
            for cell in alike:
                check_present(name, cell, times_allowed=times_allowed)


def as_points(X: ArrayLike, dimension: int | None = None) -> Floats:
    """Return `X` as finite floats of shape (rows, features)."""
    check_present("X", X)
    try:
        if np.iscomplexobj(X):
            raise TypeError("it holds complex numbers")
        points = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must be a table of real numbers: {error}") from None
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"X must have shape (rows, features), got {points.shape}")
    if dimension is not None and points.shape[1] != dimension:
        raise ValueError(f"X must have {dimension} features, got {points.shape[1]}")
    # Unlike `abs`, the extremes need no copy of a large table. A NaN makes both NaN.
    largest = max(points.max(initial=0), -points.min(initial=0))
    if not largest <= LARGEST_COORDINATE:
        usable = np.abs(points) <= LARGEST_COORDINATE
        row, column = np.argwhere(~usable)[0]
        raise ValueError(
            f"X must be finite and at most {LARGEST_COORDINATE:g} in size, "
            f"got {points[row, column]} in row {row}"
        )
    return points


def as_labels(y: ArrayLike, rows: int) -> Ints:
    """Return `y` as `rows` whole numbers, from 0 to below MAX_LABELS."""
    check_present("y", y)
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(f"y must have shape ({rows},), one label per row, got {labels.shape}")
    if labels.dtype.kind in "biu":
        usable = (labels >= 0) & (labels < MAX_LABELS)
    else:
        usable = np.array([label in _LABELS for label in labels.tolist()], np.bool_)
    if not usable.all():
        row = int(np.argmin(usable))
        raise ValueError(
            f"y must hold whole numbers from 0 to {MAX_LABELS - 1}, "
            f"got {labels.tolist()[row]!r} in row {row}"
        )
    return labels.astype(np.intp)


def as_numbers(name: str, values: object, shape: tuple[int, ...], positive: bool = False) -> Floats:
    """Return numbers that were read from a file as a finite array of this shape."""
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    # No fit gives numbers so large, and their products could overflow.
    usable = (np.abs(array) < 1e150).all() and not (positive and (array < 1e-150).any())
    if array.shape != shape or not usable:
        size = " × ".join(map(str, shape))
        kind = "positive numbers" if positive else "numbers"
        raise ValueError(f"{name} must be {size} {kind} of a usual size")
    return array


def as_count(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return `value` as a whole number from `least` to `most`."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        count = int(value)
        if count >= least and (most is None or count <= most):
            return count
    rule = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise ValueError(f"{name} must be a whole number {rule}, got {value!r}")


def as_probability(name: str, value: object) -> float:
    """Return `value` as a number strictly between 0 and 1."""
    if isinstance(value, Real) and 0 < float(value) < 1:
        return float(value)
    raise ValueError(f"{name} must lie strictly between 0 and 1, got {value!r}")


def frozen_copy(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """Return a read-only copy, so that results cannot change under their holder."""
    copy = array.copy()
    copy.flags.writeable = False
    return copy


UNKNOWN = -1

# Points nearer than this coincide: a region between them would overflow.
TWIN_DISTANCE = 1e-50

"""Array types, and the checks that turn a caller's arguments into them."""

from numbers import Integral, Real
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

# Regions divide one squared length by another, which must not overflow.
LARGEST_COORDINATE = 1e50


def as_points(X: ArrayLike, dimension: int | None = None) -> Floats:
    """Return `X` as finite floats of shape (rows, features)."""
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
    usable = np.abs(points) <= LARGEST_COORDINATE
    if not usable.all():
        row, column = np.argwhere(~usable)[0]
        raise ValueError(
            f"X must be finite and at most {LARGEST_COORDINATE:g} in size, "
            f"got {points[row, column]} in row {row}"
        )
    return points


def as_binary_labels(y: ArrayLike, rows: int) -> Ints:
    """Return `y` as `rows` zeros and ones."""
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(f"y must have shape ({rows},), one label per row, got {labels.shape}")
    usable = (labels == 0) | (labels == 1)
    if not usable.all():
        row = int(np.argmin(usable))
        raise ValueError(f"y must hold only 0 and 1, got {labels.tolist()[row]!r} in row {row}")
    return labels.astype(np.intp)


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

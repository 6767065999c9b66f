"""Labelled examples that arrive one at a time: checking, storing and measuring them."""

import math
from collections.abc import Iterator
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.model.arrays import (
    LARGEST_COORDINATE,
    Floats,
    Ints,
    Scalar,
    as_count,
    as_points,
    check_present,
)


def as_object(x: ArrayLike, dimension: int | None = None) -> Floats:
    """Return a copy of `x` as finite floats of shape (features,)."""
    check_present("x", x)
    given = np.array(x)
    if given.ndim != 1:
        raise ValueError(f"x must have shape (features,), got {given.shape}")
    # The usual case, without the overhead of the full check. A NaN fails the comparison.
    plain = given.dtype == np.float64 and len(given) == dimension
    if plain and math.hypot(*given.tolist()) <= LARGEST_COORDINATE:
        return given
    point: Floats = as_points(given[None], dimension)[0]
    return point


def as_examples(X: ArrayLike, y: ArrayLike, label_count: int) -> tuple[Floats, Ints]:
    """Return copies of `X` (n, d) and `y` (n,). If `X` is a bare `[]`, d is 0."""
    as_count("label_count", label_count, least=1)
    points = np.empty((0, 0)) if np.shape(X) == (0,) else as_points(X).copy()
    check_present("y", y)
    labels = np.asarray(y)
    if labels.shape != (len(points),):
        raise ValueError(
            f"y must have shape ({len(points)},), one label per row, got {labels.shape}"
        )
    if not np.isin(labels, np.arange(label_count)).all():
        raise ValueError(f"y must hold only indices from 0 to {label_count - 1}")
    return points, labels.astype(np.intp)


class Growing(Generic[Scalar]):
    """Rows of one shape, which the first row settles. Adding one takes constant time on average.

    Attributes:
        rows: A writable view of the rows so far, good until the next `append`.
    """

    def __init__(self, dtype: type[Scalar]) -> None:
        self._store: NDArray[Scalar] = np.empty(0, dtype)
        self.rows = self._store

    def __len__(self) -> int:
        return len(self.rows)

    def append(self, row: ArrayLike) -> None:
        count = len(self.rows)
        if count == len(self._store):
            self._store = np.empty((2 * count + 16, *np.shape(row)), self._store.dtype)
            if count:
                self._store[:count] = self.rows
        self._store[count] = row
        self.rows = self._store[: count + 1]


# Up to here a numpy call for each feature is quick, and spares importing scipy.spatial.
FEW_FEATURES = 3


def squared_distances(places: Floats, X: Floats) -> Floats:
    """Return the squared distance from each place (m, d) to each row of `X` (n, d), as (m, n).

    Differences come first: the quicker |a|² + |b|² − 2ab does not give 0 for duplicates.
    """
    if not len(X):
        return np.empty((len(places), 0))
    if X.shape[1] > FEW_FEATURES:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(places, X, "sqeuclidean"), dtype=np.float64)
    return _sum_of_squares(X[:, axis] - places[:, axis, None] for axis in range(X.shape[1]))


def squared_distances_from(x: Floats, X: Floats) -> Floats:
    """Return what `squared_distances` does for the one place `x`, with less overhead: (n,)."""
    if len(X) and len(x) <= FEW_FEATURES:
        return _sum_of_squares(X[:, axis] - value for axis, value in enumerate(x.tolist()))
    return squared_distances(x[None], X).ravel()


def _sum_of_squares(gaps: Iterator[Floats]) -> Floats:
    total = next(gaps)
    total *= total
    for gap in gaps:
        gap *= gap
        total += gap
    return total


def paired_squared_distances(A: Floats, B: Floats) -> Floats:
    """Return the squared distances between matching rows, rounded as `squared_distances` does."""
    return squared_distances_from(np.zeros(A.shape[1]), A - B)


def nearest_of_each_label(X: Floats, y: Ints, x: Floats) -> Ints:
    """Return the row of `X` that is nearest to `x`, for each label in `y`. The first wins a tie.

    >>> nearest_of_each_label(np.array([[0.0], [3], [5]]), np.array([0, 0, 2]), np.array([2.0]))
    array([1, 2])
    """
    distances = squared_distances_from(x, X)
    groups = [np.flatnonzero(y == label) for label in np.flatnonzero(np.bincount(y))]
    return np.array([rows[distances[rows].argmin()] for rows in groups], np.intp)

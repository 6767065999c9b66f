"""Squared Euclidean distances. Square roots would round distinct values into ties."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.examples import as_examples, as_object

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


def nearest_of_each_label(
    X: ArrayLike, y: ArrayLike, x: ArrayLike, label_count: int
) -> list[int | None]:
    """Return each label's row of `X` that is nearest to `x`: the first of equals, or None.

    >>> nearest_of_each_label([[0], [3], [5]], [0, 0, 2], [2], label_count=3)
    [1, None, 2]
    """
    X, y = as_examples(X, y, label_count)
    distances = squared_distances_from(as_object(x, X.shape[1] or None), X)

    def nearest(rows: Ints) -> int | None:
        return int(rows[distances[rows].argmin()]) if len(rows) else None

    return [nearest(np.flatnonzero(y == label)) for label in range(label_count)]

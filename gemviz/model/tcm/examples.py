"""Checks on examples whose labels are indices, of which there may be none yet."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import LARGEST_COORDINATE, Floats, Ints, as_count, as_points


def as_object(x: ArrayLike, dimension: int | None = None) -> Floats:
    """Return a copy of `x` as finite floats of shape (features,)."""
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
    labels = np.asarray(y)
    if labels.shape != (len(points),):
        raise ValueError(
            f"y must have shape ({len(points)},), one label per row, got {labels.shape}"
        )
    if not np.isin(labels, np.arange(label_count)).all():
        raise ValueError(f"y must hold only indices from 0 to {label_count - 1}")
    return points, labels.astype(np.intp)

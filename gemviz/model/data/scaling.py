"""Standardising the features, for a method to which their units matter."""

from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import (
    TWIN_DISTANCE,
    Floats,
    Ints,
    as_points,
    frozen_copy,
)


class Scaling:
    """Divides each feature by its standard deviation. GEM ignores shifts, so none is made.

    Attributes:
        points: The rows that are fitted, in the original units.
        unscaled: A cache for the method, of the parts of its fits in the original units.

    >>> Scaling.of([(0, 0), (2, 0), (0, 200), (2, 200)]).scales.tolist()
    [1.0, 100.0]
    """

    def __init__(self, scales: Floats, points: Floats) -> None:
        self.scales = frozen_copy(scales)
        self.points = frozen_copy(points)
        self.unscaled = WeakKeyDictionary[Any, Any]()

    def __reduce__(self) -> tuple[type["Scaling"], tuple[Floats, Floats]]:
        """Leave the cache out of a pickle, which cannot hold weak references."""
        return Scaling, (self.scales, self.points)

    @classmethod
    def of(cls, X: ArrayLike, aside: Ints | None = None) -> Self:
        """Measure `X` (n, d), or its rows set `aside`. A constant column is left alone."""
        rows = as_points(X)
        points = rows if aside is None or not len(aside) else rows[aside]
        # From the first row, a constant column's deviation is 0 and not a rounding error.
        spread = (points - points[0]).std(axis=0) if len(points) else np.zeros(points.shape[1])
        return cls(np.where(spread < TWIN_DISTANCE, 1.0, spread), rows)

    def apply(self, X: ArrayLike) -> Floats:
        """Return `X` (m, d) in standard deviations."""
        return as_points(X, len(self.scales)) / self.scales

    def for_rows(self, rows: Ints) -> "Scaling":
        """Return the same scaling, for restoring fits of only these rows."""
        return Scaling(self.scales, self.points[rows])

"""Standardising the features for a fit, and stating that fit in the original units."""

from copy import copy
from dataclasses import dataclass, field, fields
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import LARGEST_COORDINATE, Floats, Ints, Mask, as_points, frozen_copy
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.region import Region
from gemviz.model.gem.step import TWIN_DISTANCE


class Scaling:
    """Divides each feature by its standard deviation. GEM ignores shifts, so none is made.

    >>> from gemviz.model import fit_gem
    >>> X = [(0, 0), (2, 0), (0, 200), (2, 200)]
    >>> scaling = Scaling.of(X)
    >>> fit = fit_gem(scaling.apply(X), [0, 1, 1, 0], k=3)
    >>> scaling.scales.tolist(), scaling.restore(fit).predict([(0.5, 50)]).tolist()
    ([1.0, 100.0], [0])
    """

    def __init__(self, scales: Floats, points: Floats) -> None:
        self.scales = frozen_copy(scales)
        self._points = frozen_copy(points)
        self._restored = WeakKeyDictionary[Region, Region]()

    def __reduce__(self) -> tuple[type["Scaling"], tuple[Floats, Floats]]:
        """Leave the cache out of a pickle, which cannot hold weak references."""
        return Scaling, (self.scales, self._points)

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
        return Scaling(self.scales, self._points[rows])

    def restore(self, fit: GemFit) -> GemFit:
        """Turn a fit of scaled points into the same classifier in the original units.

        A region that two fits share is also one object in the two results.
        """
        values = {part.name: getattr(fit, part.name) for part in fields(GemFit)}
        values["regions"] = tuple(
            self._restored.get(region) or self._restore_region(region) for region in fit.regions
        )
        values["_contested"] = fit._contested * self.scales
        return RestoredFit(**values, scaled=fit, scales=self.scales)

    def _restore_region(self, region: Region) -> Region:
        A = region.compact_A
        squares = self.scales**2 if A.ndim == 1 else np.outer(self.scales, self.scales)
        self._restored[region] = restored = _RestoredRegion(
            A=frozen_copy(A / squares),
            b=frozen_copy(region.b / self.scales),
            base=region.base,
            origin=self._origin(region),
            label=region.label,
            active=region.active,
            step=region.step,
            # A copy, or the cache's value would keep its own key alive.
            scaled=copy(region),
            scales=self.scales,
        )
        return restored

    def _origin(self, region: Region) -> Floats:
        """Prefer the row itself, since multiplying back may miss its last digit."""
        if region.base < len(self._points):
            row: Floats = self._points[region.base]
            if (row / self.scales == region.origin).all():
                return row
        return frozen_copy(region.origin * self.scales)


# Far from zero, dividing moves a point by more than the boundary's tolerance. So these two decide
# in the scaled units, with the very arithmetic of the fit, and no training row changes sides.


@dataclass(frozen=True, eq=False)
class _RestoredRegion(Region):
    scaled: Region = field(repr=False)
    scales: Floats = field(repr=False)

    def contains(self, columns: Floats) -> Mask:
        return self.scaled.contains(columns / self.scales[:, None])

    def reaches(self, columns: Floats) -> Mask:
        return self.scaled.reaches(columns / self.scales[:, None])


@dataclass(frozen=True, eq=False)
class RestoredFit(GemFit):
    scaled: GemFit = field(repr=False)
    scales: Floats = field(repr=False)

    def deciding_region(self, X: ArrayLike) -> Ints:
        points = as_points(X, len(self.scales)) / self.scales
        return self.scaled.deciding_region(points.clip(-LARGEST_COORDINATE, LARGEST_COORDINATE))

    def _without_contested(self, first: Ints, columns: Floats) -> Ints:
        return self.scaled._without_contested(first, columns / self.scales[:, None])

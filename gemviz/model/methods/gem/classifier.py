"""A fitted Guaranteed Error Machine, and the same in the original units after standardising."""

from copy import copy
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import (
    LARGEST_COORDINATE,
    TWIN_DISTANCE,
    UNKNOWN,
    Floats,
    Ints,
    Mask,
    as_points,
    frozen_copy,
)
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.classifier import RegionClassifier
from gemviz.model.methods.region import (
    MAX_DENSE_FEATURES,
    Region,
    first_containing,
    squared_lengths,
)
from gemviz.model.wording import display_in_words


@dataclass(frozen=True, eq=False)
class GemFit(RegionClassifier):
    """The classifier of point 4 of the paper's algorithm: the first region around x answers.

    Attributes:
        n: The number of training rows, N.
        k: The k that was asked for.
        ladder: The name of the constructions that were asked for.
        regions: In the order in which they were built.
        support: The paper's Q, as sorted row numbers. It has k rows, or fewer if `complete`,
            or possibly more if `tied`.
        complete: Whether P became empty, so that the last region is the whole space.
        tied: Whether the fit met a coincidence that data with a density rule out.
    """

    n: int
    k: int
    ladder: str
    regions: tuple[Region, ...] = field(repr=False)
    support: tuple[int, ...]
    complete: bool
    tied: bool
    # Bases that occur with several labels, shape (count, d). They answer unknown.
    _contested: Floats = field(repr=False)

    _repr_pretty_ = display_in_words

    def deciding_region(self, X: ArrayLike) -> Ints:
        """Return, for each row of `X` (m, d), the index into `regions` that answers, or UNKNOWN."""
        columns = np.ascontiguousarray(as_points(X, self._contested.shape[1]).T)
        if columns.shape[1] != 1 or len(columns) > MAX_DENSE_FEATURES:
            return self.without_contested(first_containing(self.regions, columns), columns)
        # One point, as under the mouse: a loop over thousands of regions would be felt.
        z = columns.T - self._origins
        A, b = self._coefficients
        near = np.flatnonzero(np.einsum("ri,rij,rj->r", z, A, z) + (b * z).sum(axis=1) < 1)
        first = next((index for index in near if self.regions[index].contains(columns)), UNKNOWN)
        return self.without_contested(np.array([first], dtype=np.intp), columns)

    @property
    def contested(self) -> int:
        """The number of bases that occur with several labels. Those exact places answer unknown."""
        return len(self._contested)

    def without_contested(self, first: Ints, columns: Floats) -> Ints:
        """Turn the answers at contested bases into UNKNOWN."""
        if not (len(self._contested) and self.regions):
            return first
        # No earlier region covers a base, so a point there belongs to the base's own region.
        locations = set(map(tuple, self._contested.tolist()))
        contested = np.array([tuple(origin) in locations for origin in self._origins.tolist()])
        at_base = squared_lengths(columns - self._origins[first].T) < TWIN_DISTANCE**2
        return np.where(contested[first] & at_base, UNKNOWN, first)

    @cached_property
    def _origins(self) -> Floats:
        return np.reshape([r.origin for r in self.regions], (-1, self._contested.shape[1]))

    @cached_property
    def _coefficients(self) -> tuple[Floats, Floats]:
        """All the regions' A (r, d, d) and b (r, d), stacked."""
        d = self._contested.shape[1]
        A = np.reshape([region.A for region in self.regions], (-1, d, d))
        return A, np.reshape([region.b for region in self.regions], (-1, d))


# Far from zero, dividing moves a point by more than the boundary's tolerance. So these two decide
# in the scaled units, with the very arithmetic of the fit, and no training row changes sides.


@dataclass(frozen=True, eq=False)
class _RestoredRegion(Region):
    """A region in the original units, which tests points with its `scaled` original."""

    scaled: Region = field(repr=False)
    scales: Floats = field(repr=False)

    def contains(self, columns: Floats) -> Mask:
        return self.scaled.contains(columns / self.scales[:, None])

    def reaches(self, columns: Floats) -> Mask:
        return self.scaled.reaches(columns / self.scales[:, None])


@dataclass(frozen=True, eq=False)
class RestoredFit(GemFit):
    """A fit in the original units, which predicts with its `scaled` original."""

    scaled: GemFit = field(repr=False)
    scales: Floats = field(repr=False)

    def deciding_region(self, X: ArrayLike) -> Ints:
        points = as_points(X, len(self.scales)) / self.scales
        return self.scaled.deciding_region(points.clip(-LARGEST_COORDINATE, LARGEST_COORDINATE))

    def without_contested(self, first: Ints, columns: Floats) -> Ints:
        return self.scaled.without_contested(first, columns / self.scales[:, None])


def in_original_units(fit: GemFit, scaling: Scaling) -> GemFit:
    """Turn a fit of scaled points into the same classifier in the original units.

    A region that two fits share is also one object in the two results.
    """
    values = {part.name: getattr(fit, part.name) for part in fields(GemFit)}
    values["regions"] = tuple(_unscaled(region, scaling) for region in fit.regions)
    values["_contested"] = fit._contested * scaling.scales
    return RestoredFit(**values, scaled=fit, scales=scaling.scales)


def _unscaled(region: Region, scaling: Scaling) -> Region:
    """Return the region in the original units. The result is cached in `scaling`."""
    if region not in scaling.unscaled:
        A = region.compact_A
        scales = scaling.scales
        squares = scales**2 if A.ndim == 1 else np.outer(scales, scales)
        scaling.unscaled[region] = _RestoredRegion(
            A=frozen_copy(A / squares),
            b=frozen_copy(region.b / scales),
            base=region.base,
            origin=_origin(region, scaling),
            label=region.label,
            active=region.active,
            step=region.step,
            # A copy, or the cache's value would keep its own key alive.
            scaled=copy(region),
            scales=scales,
        )
    unscaled: Region = scaling.unscaled[region]
    return unscaled


def _origin(region: Region, scaling: Scaling) -> Floats:
    """Return the base in original units: the row itself, as scaling back may miss a digit."""
    if region.base < len(scaling.points):
        row: Floats = scaling.points[region.base]
        if (row / scaling.scales == region.origin).all():
            return row
    return frozen_copy(region.origin * scaling.scales)

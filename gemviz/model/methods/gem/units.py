"""A GEM fit of standardised features, stated in the original units."""

from copy import copy
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import (
    LARGEST_COORDINATE,
    Floats,
    Ints,
    Mask,
    as_points,
    frozen_copy,
)
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.gem.classifier import GemFit
from gemviz.model.methods.region import Region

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

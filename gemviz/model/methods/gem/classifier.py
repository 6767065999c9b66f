"""A fitted Guaranteed Error Machine."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import TWIN_DISTANCE, UNKNOWN, Floats, Ints, as_points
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

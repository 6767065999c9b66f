"""A fitted Guaranteed Error Machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import TWIN_DISTANCE, UNKNOWN, Floats, Ints, Mask, as_points
from gemviz.model.methods.gem.program import squared_lengths
from gemviz.model.methods.region import BOUNDARY_TOLERANCE, MOST_DENSE_FEATURES, Region
from gemviz.model.wording import display_in_words

# Points with many features are handled in blocks of this many numbers, which is 8 MB.
BLOCK_CELLS = 2**20


def first_containing(regions: Sequence[Region], columns: Floats) -> Ints:
    """Return the index of the first region around each of `columns` (d, n), or UNKNOWN."""
    if regions and all(region.compact_A.ndim == 1 for region in regions):
        return _first_of_diagonal(regions, columns)
    first = np.full(columns.shape[1], UNKNOWN, dtype=np.intp)
    undecided = np.arange(columns.shape[1])
    for index, region in enumerate(regions):
        if not undecided.size:
            break
        inside = region.contains(columns)
        if inside.any():
            first[undecided[inside]] = index
            undecided, columns = undecided[~inside], columns.compress(~inside, axis=1)
    return first


def _first_of_diagonal(regions: Sequence[Region], columns: Floats) -> Ints:
    """Test each point against only the regions that may contain it, a block of points at a time."""
    first = np.full(columns.shape[1], UNKNOWN, dtype=np.intp)
    parts = zip(*((region.compact_A, region.b, region.origin) for region in regions), strict=True)
    diagonals, b, origins = map(np.array, parts)
    size = max(BLOCK_CELLS // max(diagonals.shape), 1)
    for start in range(0, len(first), size):
        block, found = columns[:, start : start + size], first[start : start + size]
        possible = _may_contain(diagonals, b, origins - origins[0], block - origins[0, :, None])
        for index in np.flatnonzero(possible.any(axis=1)).tolist():
            tested = np.flatnonzero(possible[index] & (found == UNKNOWN))
            if tested.size:
                found[tested[regions[index].contains(block[:, tested])]] = index
    return first


def _may_contain(diagonals: Floats, b: Floats, origins: Floats, columns: Floats) -> Mask:
    """Tell which of r regions, given as three arrays (r, d), may contain each of `columns` (d, n).

    Multiplied out, the levels are two matrix products. Their terms cancel, so this allows for
    rounding in proportion to the terms' sizes.
    """
    squares = diagonals @ columns**2 + (diagonals * origins**2).sum(axis=1)[:, None]
    levels = squares + (b - 2 * diagonals * origins) @ columns - (b * origins).sum(axis=1)[:, None]
    lengths = np.sqrt(squared_lengths(columns)) + np.linalg.norm(origins, axis=1)[:, None]
    sizes = 2 * squares + np.linalg.norm(b, axis=1)[:, None] * lengths
    possible: Mask = levels - BOUNDARY_TOLERANCE * sizes < 1
    return possible


@dataclass(frozen=True, eq=False)
class GemFit:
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
        if columns.shape[1] != 1 or len(columns) > MOST_DENSE_FEATURES:
            return self._without_contested(first_containing(self.regions, columns), columns)
        # One point, as under the mouse: a loop over thousands of regions would be felt.
        z = columns.T - self._origins
        A, b = self._coefficients
        near = np.flatnonzero(np.einsum("ri,rij,rj->r", z, A, z) + (b * z).sum(axis=1) < 1)
        first = next((index for index in near if self.regions[index].contains(columns)), UNKNOWN)
        return self._without_contested(np.array([first], dtype=np.intp), columns)

    def predict(self, X: ArrayLike) -> Ints:
        """Return a label, or UNKNOWN, for each row of `X` (m, d)."""
        answers = np.array([*(region.label for region in self.regions), UNKNOWN], dtype=np.intp)
        return answers[self.deciding_region(X)]

    @property
    def contested(self) -> int:
        """The number of bases that occur with several labels. Those exact places answer unknown."""
        return len(self._contested)

    def _without_contested(self, first: Ints, columns: Floats) -> Ints:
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
        d = self._contested.shape[1]
        A = np.reshape([region.A for region in self.regions], (-1, d, d))
        return A, np.reshape([region.b for region in self.regions], (-1, d))

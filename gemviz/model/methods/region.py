"""Convex regions that answer one class each, and the rule for which of them a point is in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gemviz.model.arrays import UNKNOWN, Floats, Ints, Mask

# A point is on a boundary when its level differs from 1 by less than this share of the terms
# that were summed. That is far above rounding error, so ties in decimal data are seen, and far
# below the gaps in data that have a density. Activity, removal from P and `predict` all use it.
BOUNDARY_TOLERANCE = 1e-10

# With more features than this, a ball or a half-space holds only the diagonal of its A.
# Up to here a full matrix takes 8 kB at most, and the regions of a fit can be stacked.
MAX_DENSE_FEATURES = 32


def multiple_of_identity(factor: float, dimension: int) -> Floats:
    """Return the A of a ball or a half-space: shape (d, d), or its diagonal (d,) for a large d."""
    if dimension > MAX_DENSE_FEATURES:
        return np.full(dimension, factor)
    A = np.zeros((dimension, dimension))
    A.ravel()[:: dimension + 1] = factor
    return A


def column_products(first: Floats, second: Floats) -> Floats:
    """Return the dot product of each column of `first` with the same column of `second`."""
    if len(first) == 2:
        # In the plane, einsum's overhead would be most of the work.
        products = first * second
        sums: Floats = products[0] + products[1]
        return sums
    contracted: Floats = np.einsum("in,in->n", first, second)
    return contracted


def level_of(A: Floats, b: Floats, offsets: Floats) -> Floats:
    """Return zᵀAz + bᵀz for each column z of `offsets` (d, n).

    `A` has shape (d, d), or is the diagonal (d,) of such a matrix.
    """
    if not np.count_nonzero(A):
        return b @ offsets
    slopes = A[:, None] * offsets if A.ndim == 1 else A @ offsets
    if np.count_nonzero(b):
        slopes += b[:, None]
    return column_products(slopes, offsets)


def level_and_margin(A: Floats, b: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    """Return `level_of`, and how near 1 counts as 1."""
    sizes = level_of(np.abs(A), np.abs(b), np.abs(offsets))
    return level_of(A, b, offsets), BOUNDARY_TOLERANCE * sizes


@dataclass(frozen=True, eq=False)
class Region:
    """The open convex set of all x with zᵀAz + bᵀz < 1, where z = x − origin.

    Attributes:
        A: Positive semidefinite, shape (d, d). A diagonal one may be given as shape (d,). It is
            then held so, and each reading of `A` builds the matrix anew.
        b: Shape (d,).
        base: The row that the region grew from.
        origin: That row's coordinates, shape (d,).
        label: That row's label, which the region answers.
        active: Sorted rows of other labels that lie on the boundary.
        step: The paper's name for the construction: "2a", "2b" or "2c". It is "axis" for an
            axis-aligned ellipsoid, which the paper does not name.
    """

    A: Floats
    b: Floats
    base: int
    origin: Floats
    label: int
    active: tuple[int, ...]
    step: str

    @property
    def compact_A(self) -> Floats:
        """A as it is held: shape (d, d), or only its diagonal (d,)."""
        held: Floats = self.__dict__["A"]
        return held

    def contains(self, columns: Floats) -> Mask:
        """Tell which of the points `columns` (d, n) lie inside, not on the boundary."""
        offsets = columns - self.origin[:, None]
        inside = level_of(self.compact_A, self.b, offsets) < 1
        # The margin takes most of the time, and only matters to the points inside.
        if inside.any():
            level, margin = level_and_margin(
                self.compact_A, self.b, offsets.compress(inside, axis=1)
            )
            inside[inside] = level + margin < 1
        return inside

    def reaches(self, columns: Floats) -> Mask:
        """Tell which of the points `columns` (d, n) lie inside or on the boundary."""
        level, margin = level_and_margin(self.compact_A, self.b, columns - self.origin[:, None])
        return level - margin <= 1

    @property
    def shape(self) -> str:
        """The everyday name of the region's shape, such as "ellipse"."""
        A = self.compact_A
        planar = len(self.b) == 2
        if not A.any():
            if self.b.any():
                return "half-plane" if planar else "half-space"
            return "whole plane" if planar else "whole space"
        roundness = np.abs(A / A.max() - (1 if A.ndim == 1 else np.eye(len(A)))).max()
        if roundness <= BOUNDARY_TOLERANCE:
            return "disc" if planar else "ball"
        if not planar:
            return "quadric"
        (xx, xy), (_, yy) = self.A.tolist()
        if xx * yy - xy * xy > BOUNDARY_TOLERANCE * xx * yy:
            return "ellipse"
        across_x, across_y = (xx, xy) if xx >= yy else (xy, yy)
        first, second = self.b[0] * across_y, self.b[1] * across_x
        parallel = abs(first - second) <= BOUNDARY_TOLERANCE * (abs(first) + abs(second))
        unequal_sides = np.abs(self.b).max() > BOUNDARY_TOLERANCE * np.sqrt(xx + yy)
        return "parabola" if unequal_sides and not parallel else "strip"

    @property
    def shape_with_article(self) -> str:
        article = {"whole plane": "the", "ellipse": "an"}.get(self.shape, "a")
        return f"{article} {self.shape}"


def _full_matrix(region: Region) -> Floats:
    """Return A with shape (d, d), even if only its diagonal is stored."""
    A = region.compact_A
    if A.ndim == 1:
        A = np.diag(A)
        A.setflags(write=False)
    return A


def _store_matrix(region: Region, A: Floats) -> None:
    region.__dict__["A"] = A


# Within the class, a property would be taken for the field's default.
Region.A = property(_full_matrix, _store_matrix)  # type: ignore[assignment]


def squared_lengths(offsets: Floats) -> Floats:
    """Return ‖z‖² for each column z."""
    return column_products(offsets, offsets)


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
            undecided = undecided[~inside]
            columns = columns.compress(~inside, axis=1)
    return first


def _first_of_diagonal(regions: Sequence[Region], columns: Floats) -> Ints:
    """Test each point against only the regions that may contain it, a block of points at a time."""
    first = np.full(columns.shape[1], UNKNOWN, dtype=np.intp)
    parts = zip(*((region.compact_A, region.b, region.origin) for region in regions), strict=True)
    diagonals, b, origins = map(np.array, parts)
    size = max(BLOCK_CELLS // max(diagonals.shape), 1)
    for start in range(0, len(first), size):
        block = columns[:, start : start + size]
        found = first[start : start + size]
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

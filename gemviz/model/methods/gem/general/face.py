"""The regions that could still be the optimum, as a convex set with coordinates t."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.gem.program import Curvature
from gemviz.model.methods.region import BOUNDARY_TOLERANCE, squared_lengths

# Coordinates, slacks and multipliers are scaled to about 1. Anything below this is rounding error.
NEGLIGIBLE = 1e-11


@dataclass(frozen=True)
class Affine:
    """The array `value + slopes @ t`."""

    value: Floats
    slopes: Floats

    @staticmethod
    def linear(slopes: Floats) -> "Affine":
        return Affine(np.zeros(slopes.shape[:-1]), slopes)

    def __call__(self, t: Floats) -> Floats:
        return self.value + self.slopes @ t

    def __getitem__(self, index: Any) -> "Affine":
        return Affine(self.value[index], self.slopes[index])

    def __truediv__(self, divisor: float) -> "Affine":
        return Affine(self.value / divisor, self.slopes / divisor)

    @property
    def rows(self) -> Floats:
        """The slopes, with one row for each entry of the array."""
        return self.slopes.reshape(self.value.size, self.slopes.shape[-1])

    @property
    def steepness(self) -> float:
        """The norm of the slopes, which is 0 if the array does not depend on t."""
        return float(np.linalg.norm(self.slopes))

    def along(self, t: Floats, directions: Floats) -> "Affine":
        """Take new coordinates that start at `t` and run along the columns of `directions`."""
        return Affine(self(t), self.slopes @ directions)

    def between(self, left: Floats, right: Floats) -> "Affine":
        """Return leftᵀ·M·right, where M is this matrix."""
        slopes = left.T @ np.moveaxis(self.slopes, -1, 0) @ right
        return Affine(left.T @ self.value @ right, np.moveaxis(slopes, 0, -1))


@dataclass(frozen=True)
class Face:
    """All t for which `slack(t)` is nonnegative and `core(t)` is positive semidefinite.

    Attributes:
        A: The region's matrix. That of a ball has one entry, which stands for the whole diagonal.
        b: The region's vector.
        core: A, without the directions in which it is known to be straight.
        slack: How far outside the region each offset lies.
    """

    A: Affine
    b: Affine
    core: Affine
    slack: Affine

    @property
    def dimension(self) -> int:
        return int(self.b.slopes.shape[-1])

    @property
    def movable(self) -> Ints:
        """The offsets whose slack varies over the face. The others constrain nothing."""
        return np.flatnonzero(np.linalg.norm(self.slack.slopes, axis=1) > NEGLIGIBLE)

    def along(self, t: Floats, directions: Floats) -> "Face":
        """Take new coordinates that start at `t` and run along the columns of `directions`."""
        parts = (self.A, self.b, self.core, self.slack)
        return Face(*(part.along(t, directions) for part in parts))

    def keeping(self, t: Floats, fixed: Floats) -> "Face":
        """Return the part of the face that agrees with `t` in the linear functions `fixed`."""
        _, strengths, directions = np.linalg.svd(fixed)
        return self.along(t, directions[np.count_nonzero(strengths > NEGLIGIBLE) :].T)


def feasible_set(curvature: Curvature, offsets: Floats, units: Floats) -> Face:
    """Return all regions that leave out `offsets` (d, n), with features measured in `units`."""
    dimension = len(offsets)
    if curvature is Curvature.ROUND:
        core = np.ones((1, 1, 1))
        A = core / units.max() ** 2
        quadratic = squared_lengths(offsets)[:, None] * A.item()
    else:
        core = _symmetric_matrices(dimension)
        if curvature is Curvature.DIAGONAL:
            core = core[:, :, np.trace(core) > 0]
        A = core / np.outer(units, units)[:, :, None]
        quadratic = np.tensordot(offsets[:, None] * offsets, A, ((0, 1), (0, 1)))
    b = _spanning_vectors(offsets, units)
    levels = np.hstack((quadratic, offsets.T @ b))
    sizes = np.linalg.norm(levels, axis=1)

    for_A, for_b = np.split(np.eye(levels.shape[1]), [A.shape[-1]])
    return Face(
        Affine.linear(A @ for_A),
        Affine.linear(b @ for_b),
        Affine.linear(core @ for_A),
        Affine(-1 / sizes, levels / sizes[:, None]),
    )


def _symmetric_matrices(dimension: int) -> Floats:
    """Return an orthonormal basis of the symmetric matrices, shape (d, d, d(d + 1)/2)."""
    rows, columns = np.triu_indices(dimension)
    basis = np.zeros((dimension, dimension, len(rows)))
    each = np.arange(len(rows))
    basis[rows, columns, each] = basis[columns, rows, each] = np.where(rows == columns, 1, 0.5**0.5)
    return basis


def _spanning_vectors(offsets: Floats, units: Floats) -> Floats:
    """Return axes for b, as columns: long where the data are thin, and none where they are flat."""
    directions = offsets / np.sqrt(squared_lengths(offsets))
    # A feature with small values does not make the data flat.
    extents = np.abs(directions).max(axis=1, keepdims=True)
    rank = np.linalg.matrix_rank(
        directions / np.where(extents, extents, 1), rtol=BOUNDARY_TOLERANCE
    )
    axes, spreads, _ = np.linalg.svd(offsets / units[:, None], full_matrices=False)
    thickness = np.minimum(spreads[:rank] / np.sqrt(offsets.shape[1]), 1)
    vectors: Floats = axes[:, :rank] / thickness / units[:, None]
    if rank < len(offsets):
        # A part of b across flat data would only make it longer.
        span, _ = np.linalg.qr(axes[:, :rank] * units[:, None])
        vectors = span @ (span.T @ vectors)
    return vectors

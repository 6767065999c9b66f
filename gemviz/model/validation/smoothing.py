"""A distribution made from labelled points, by putting a small Gaussian around each."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.validation.probes import CHUNK, MOST_PER_ROW, Probes, normal_lattices

# Each Gaussian's standard deviation, as a share of the feature's.
BLUR = 0.05
# The grid on which labels are mapped reaches this many standard deviations past the points.
REACH = 5
CELLS_PER_WIDTH = 4
MOST_CELLS = 1024


class SmoothedPoints:
    """Picks one of the rows of `X` (n, d) at random, blurs it, and keeps its label."""

    def __init__(self, X: Floats, y: Ints) -> None:
        self.rows, self.dimension = X.shape
        order = _neighbours_together(X)
        self._centres, self._labels = X[order], y[order]
        spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 0)
        # A constant feature is blurred too, or the distribution would have no density.
        self._widths: Floats = BLUR * np.where(spread > 0, spread, spread.max() or 1)

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """Return `n` independent points and their labels."""
        rows = rng.integers(self.rows, size=n)
        blur = self._widths * rng.standard_normal((n, self.dimension))
        return self._centres[rows] + blur, self._labels[rows]

    def probes(self, count: int, rng: np.random.Generator) -> Iterator[Probes]:
        """Yield at least `count` test points, equally many from each Gaussian."""
        rounds = math.ceil(count / self.rows / CHUNK)
        size = math.ceil(count / self.rows / rounds)
        stride = CHUNK // size
        for start, _ in product(range(0, self.rows, stride), range(rounds)):
            centres, labels = (a[start : start + stride] for a in (self._centres, self._labels))
            if self.dimension == 2:
                points = normal_lattices(len(labels), size, rng)
            else:
                points = rng.standard_normal((self.dimension, len(labels), size))
            points *= self._widths[:, None, None]
            points += centres.T[:, :, None]
            columns = points.reshape(self.dimension, -1)
            yield Probes(columns, labels.astype(np.float64).repeat(size))

    def label_chances(self, places: Floats) -> Floats:
        """Return P(label 0 | x) and P(label 1 | x) for `places` (m, 2), as (2, m).

        They are read from a grid, which is good enough to draw. Both are 0 where no point falls.
        """
        from scipy import ndimage

        corner, cell, grids = self._density_grids
        position = ((places - corner) / cell).T
        densities = np.array([ndimage.map_coordinates(grid, position, order=1) for grid in grids])
        total = densities.sum(axis=0)
        chances: Floats = densities / np.where(total > 0, total, 1)
        return chances

    @cached_property
    def _density_grids(self) -> tuple[Floats, Floats, Floats]:
        """The lowest node, the size of a cell, and each label's density at the nodes."""
        from scipy import ndimage

        corner = self._centres.min(axis=0) - REACH * self._widths
        extent = np.ptp(self._centres, axis=0) + 2 * REACH * self._widths
        cell = np.maximum(self._widths / CELLS_PER_WIDTH, extent / MOST_CELLS)
        grids = np.zeros((2, *(np.ceil(extent / cell).astype(np.intp) + 2)))
        share, node = np.modf((self._centres - corner) / cell)
        for step in np.ndindex(2, 2):
            weights = np.where(step, share, 1 - share).prod(axis=1)
            np.add.at(grids, (self._labels, *(node.astype(np.intp) + step).T), weights)
        sigma = (0, *(self._widths / cell))
        return corner, cell, ndimage.gaussian_filter(grids, sigma, mode="constant", truncate=REACH)


def _neighbours_together(X: Floats) -> Ints:
    """Order the rows strip by strip, so that a chunk of probes meets few regions."""
    strips = math.ceil(math.sqrt(len(X) * MOST_PER_ROW / CHUNK))
    strip = X[:, 0].argsort(kind="stable").argsort() * strips // len(X)
    return np.lexsort((X[:, -1], strip))

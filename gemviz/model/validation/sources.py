"""Where the trials' samples come from.

Each source has `n`, the rows that it gives to train on; `class_count`; `title`, for a legend; and
`caveat`, a sentence or "".
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, Ints, as_count, as_labels, as_points, frozen_copy
from gemviz.model.data.population import Population
from gemviz.model.validation.scoring import (
    CHUNK,
    MAX_PER_ROW,
    Probes,
    for_several_k,
    normal_lattices,
    probe_count,
    square_lattice,
)

# Measuring one trial's error then takes up to 50 million test points, and seconds.
MAX_SAMPLE_SIZE = 100_000

# The constants of `probe_count`. Check them with `python -m tests.model.validation.noise`.
ROUGHNESS = {"square": 12, "gaussians": 12, "moons": 13, "spirals": 14, "checkerboard": 16}
# On dust a lattice does no better than independent points.
ROUGHNESS["hard"] = MAX_PER_ROW
USUAL_ROUGHNESS = 18
ROUGHNESS_OF_SMOOTHED = 7


@dataclass(frozen=True)
class MechanismSource:
    """Samples of `n` points from a built-in mechanism."""

    population: Population
    n: int
    caveat: ClassVar[str] = ""
    dimension: ClassVar[int] = 2

    def __post_init__(self) -> None:
        as_count("N", self.n, least=2, most=MAX_SAMPLE_SIZE)

    @property
    def class_count(self) -> int:
        return self.population.class_count

    @property
    def title(self) -> str:
        population = self.population
        noise = f", {100 * population.noise:g}% noise" if population.noise else ""
        skew = ", non-uniform" if population.skewed else ""
        return population.mechanism.title + noise + skew

    def draw(self, rng: np.random.Generator) -> tuple[Floats, Ints]:
        return self.population.draw(self.n, rng)

    def draw_many(self, rngs: Sequence[np.random.Generator]) -> tuple[Floats, Ints]:
        """Return what `draw` does for each generator, as (samples, n, 2) and (samples, n)."""
        X, y = self.population.made_of(np.vstack([rng.random((self.n, 3)) for rng in rngs]))
        return X.reshape(-1, self.n, 2), y.reshape(-1, self.n)

    def probe_count(self, k: int) -> int:
        """Return how many test points measure the error of a fit with this `k`."""
        roughness = ROUGHNESS.get(self.population.mechanism.name, USUAL_ROUGHNESS)
        return for_several_k(probe_count(self.n, k, roughness))

    def probes(self, count: int, rng: np.random.Generator) -> Iterator[Probes]:
        """Yield at least `count` test points."""
        for uniform in square_lattice(count, rng):
            X = self.population.place(uniform)
            yield Probes(np.ascontiguousarray(X.T), self.population.chances(X))

    def label_chances(self, places: Floats) -> Floats:
        """Return P(label | x) for `places` (m, 2), as (classes, m).

        All are 0 where no point falls.
        """
        return self.population.chances(places) * self.population.mechanism.covers(places)


class _OfRows:
    """A source made from rows. A worker gets a new copy each time, and must know it again."""

    class_count: int
    _digest: bytes

    def _note_rows(self, X: Floats, y: Ints, n: int) -> None:
        sizes = np.array((*X.shape, n, self.class_count))
        self._digest = hashlib.sha256(sizes.tobytes() + X.tobytes() + y.tobytes()).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


class SmoothedSource(_OfRows):
    """Samples of `n` points, by default one per row of `X`, from a small Gaussian around each."""

    title = "Your points, smoothed"
    caveat = "This tests a smoothed distribution made from your points, not your one classifier."

    def __init__(
        self, X: ArrayLike, y: ArrayLike, n: int | None = None, class_count: int = 2
    ) -> None:
        points = as_points(X)
        rows = as_count("the number of points", len(points), least=2, most=MAX_SAMPLE_SIZE)
        self._n = rows if n is None else as_count("N", n, least=2, most=MAX_SAMPLE_SIZE)
        labels = as_labels(y, len(points))
        self.class_count = max(class_count, int(labels.max()) + 1)
        self._smoothed = SmoothedPoints(points, labels, self.class_count)
        self.dimension = self._smoothed.dimension
        self._note_rows(points, labels, self._n)

    @property
    def n(self) -> int:
        return self._n

    def draw(self, rng: np.random.Generator) -> tuple[Floats, Ints]:
        return self._smoothed.draw(self.n, rng)

    def draw_many(self, rngs: Sequence[np.random.Generator]) -> tuple[Floats, Ints]:
        """Return what `draw` does for each generator, as (samples, n, d) and (samples, n)."""
        X, y = zip(*map(self.draw, rngs), strict=True)
        return np.array(X), np.array(y)

    def probe_count(self, k: int) -> int:
        """Return how many test points measure the error of a fit with this `k`."""
        # Lattices help only in the plane, and only if each Gaussian gets a good many points.
        if self.dimension != 2 or self._smoothed.rows > self.n:
            return probe_count(self.n, k, math.inf)
        # Each row has its own lattice, so the gaps in one are not filled by the others.
        return for_several_k(probe_count(self.n, k, ROUGHNESS_OF_SMOOTHED * self.n ** (1 / 3)))

    def probes(self, count: int, rng: np.random.Generator) -> Iterator[Probes]:
        """Yield at least `count` test points."""
        return self._smoothed.probes(count, rng)

    def label_chances(self, places: Floats) -> Floats:
        """Return P(label | x) for `places` (m, 2), as (classes, m)."""
        return self._smoothed.label_chances(places)


class SplitSource(_OfRows):
    """Random splits of the rows of `X` (rows, d): two thirds to train on, the rest to test."""

    title = "Splits of your points"
    caveat = (
        "Each split trains on two thirds of your points and counts errors on the rest, "
        "which widens the law to a Beta-binomial."
    )

    def __init__(self, X: ArrayLike, y: ArrayLike, class_count: int = 2) -> None:
        self._X = frozen_copy(as_points(X))
        as_count("the number of points", len(self._X), least=3)
        self._y = as_labels(y, len(self._X))
        self.class_count = max(class_count, int(self._y.max()) + 1)
        self._note_rows(self._X, self._y, self.n)

    @property
    def n(self) -> int:
        return 2 * len(self._y) // 3

    @property
    def test_rows(self) -> int:
        return len(self._y) - self.n

    def split(self, rng: np.random.Generator) -> tuple[Floats, Ints, Probes]:
        """Return the training points, their labels and the test rows."""
        train, test = np.split(rng.permutation(len(self._y)), [self.n])
        held_out = Probes(np.ascontiguousarray(self._X[test].T), self._y[test])
        return self._X[train], self._y[train], held_out


@dataclass(frozen=True)
class IntervalSource:
    """Theorem 2's simplest case: the interval from the least to the greatest of M normal `draws`.

    The error is the mass outside it, Beta(2, M − 1): the law for N = M + 1 and k = 2.
    """

    draws: int
    class_count: ClassVar[int] = 0
    caveat: ClassVar[str] = ""

    def __post_init__(self) -> None:
        as_count("draws", self.draws, least=2, most=MAX_SAMPLE_SIZE)

    @property
    def n(self) -> int:
        return self.draws + 1

    @property
    def title(self) -> str:
        return f"Interval of {self.draws:,} draws"


Source = MechanismSource | SmoothedSource | SplitSource | IntervalSource


# Each Gaussian's standard deviation, as a share of the feature's.
BLUR = 0.05
# The grid on which labels are mapped reaches this many standard deviations past the points.
REACH = 5
CELLS_PER_WIDTH = 4
MAX_GRID_CELLS_PER_AXIS = 1024
# This keeps a chunk of test points to 32 MB, however many features there are.
MAX_NUMBERS_IN_CHUNK = 2**22


class SmoothedPoints:
    """Picks one of the rows of `X` (n, d) at random, blurs it, and keeps its label."""

    def __init__(self, X: Floats, y: Ints, class_count: int) -> None:
        self.rows, self.dimension = X.shape
        self._class_count = class_count
        order = _neighbours_together(X)
        self._centres = X[order]
        self._labels = y[order]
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
        chunk = max(min(CHUNK, MAX_NUMBERS_IN_CHUNK // self.dimension), 1)
        rounds = math.ceil(count / self.rows / chunk)
        size = math.ceil(count / self.rows / rounds)
        stride = chunk // size
        for start, _ in product(range(0, self.rows, stride), range(rounds)):
            centres, labels = (a[start : start + stride] for a in (self._centres, self._labels))
            if self.dimension == 2:
                points = normal_lattices(len(labels), size, rng)
            else:
                points = rng.standard_normal((self.dimension, len(labels), size))
            points *= self._widths[:, None, None]
            points += centres.T[:, :, None]
            columns = points.reshape(self.dimension, -1)
            yield Probes(columns, labels.repeat(size))

    def label_chances(self, places: Floats) -> Floats:
        """Return P(label | x) for `places` (m, 2), as (classes, m).

        They are read from a grid, which is good enough to draw. All are 0 where no point falls.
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
        cell = np.maximum(self._widths / CELLS_PER_WIDTH, extent / MAX_GRID_CELLS_PER_AXIS)
        grids = np.zeros((self._class_count, *(np.ceil(extent / cell).astype(np.intp) + 2)))
        share, node = np.modf((self._centres - corner) / cell)
        for step in np.ndindex(2, 2):
            weights = np.where(step, share, 1 - share).prod(axis=1)
            np.add.at(grids, (self._labels, *(node.astype(np.intp) + step).T), weights)
        sigma = (0, *(self._widths / cell))
        return corner, cell, ndimage.gaussian_filter(grids, sigma, mode="constant", truncate=REACH)


def _neighbours_together(X: Floats) -> Ints:
    """Order the rows strip by strip, so that a chunk of probes meets few regions."""
    strips = math.ceil(math.sqrt(len(X) * MAX_PER_ROW / CHUNK))
    strip = X[:, 0].argsort(kind="stable").argsort() * strips // len(X)
    return np.lexsort((X[:, -1], strip))

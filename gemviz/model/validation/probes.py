"""Evenly spread test points, over which a trial's error is averaged.

Each lattice is shifted at random, so that every average is unbiased.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.gem.classifier import UNKNOWN

GOLDEN_TURN = (math.sqrt(5) - 1) / 2
# Small enough to stay in the processor's cache.
CHUNK = 16_384
# Fewer would save little time.
FEWEST = 4096
# Past this k, noisy labels make so many slivers that the edges grow faster than √k.
RAGGED_FROM = 50
# With m independent points, the noise is √(N/m) of the Beta's standard deviation: here 4.5%.
MOST_PER_ROW = 500

# glibc gives free memory back to the system once it passes twice the largest block ever freed (see
# mallopt). Each trial would then fetch its test points' pages anew, which can double its time.
np.empty(32 * CHUNK)


class Probes(NamedTuple):
    """Equally likely test points `columns` (d, m), with their `labels`.

    Those are each point's label, shape (m,), or the chance of each label, shape (classes, m).
    """

    columns: Floats
    labels: Ints | Floats

    def masses(self, class_count: int) -> Floats:
        """Return how many of the points each class has."""
        if self.labels.ndim == 2:
            return np.asarray(self.labels.sum(axis=1), np.float64)
        return np.bincount(cast(Ints, self.labels), minlength=class_count).astype(np.float64)

    def wrong_masses(self, answers: NDArray[np.signedinteger], class_count: int) -> Floats:
        """Return how many of them these `answers` get wrong. Unknown is not an error."""
        answered = answers != UNKNOWN
        if self.labels.ndim == 2:
            by_label = enumerate(self.labels)
            return np.array(
                [chance @ (answered & (answers != label)) for label, chance in by_label]
            )
        wrong = self.labels[answered & (answers != self.labels)]
        return Probes(self.columns, wrong).masses(class_count)


def probe_count(n: int, k: int, roughness: float) -> int:
    """Return how many lattice points keep the noise under 5% of the Beta's standard deviation.

    A lattice errs only along the edges of the wrong area, so its variance is about
    (length of the edges) / m^1.5, against k(N − k)/N³ for the Beta. The length grows like √k,
    and `roughness` is the measured constant.
    """
    # At either end of k the law peaks at 0 or 1, onto which a coarse lattice rounds many errors.
    per_row = roughness * (n * n / (k * (n - k))) ** (1 / 3) if 1 < k < n - 1 else MOST_PER_ROW
    per_row *= max(1, k / RAGGED_FROM) ** (1 / 6)
    return max(FEWEST, math.ceil(n * min(per_row, MOST_PER_ROW)))


def square_lattice(count: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Yield at least `count` points of the unit square, one small tile (m, 2) at a time."""
    side = math.ceil(math.sqrt(count / CHUNK))
    size = math.ceil(count / side**2)
    for corner in product(range(side), repeat=2):
        tile = _golden_lattice(size) + rng.random((2, 1)) * [[1 / size], [1]]
        tile[1] -= np.floor(tile[1])
        if side > 1:
            tile += np.reshape(corner, (2, 1))
            tile /= side
        yield tile.T


def normal_lattices(count: int, size: int, rng: np.random.Generator) -> Floats:
    """Return `count` independent spirals of `size` standard normal points, as (2, count, size)."""
    rank, turn = _golden_lattice(size)
    radius = np.sqrt(-2 * np.log(rank + (1 - rng.random((count, 1))) / size))
    directions = np.stack((np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)))
    angle = 2 * np.pi * rng.random(count)
    rotations = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    spirals: Floats = rotations.transpose(0, 2, 1) @ directions
    spirals *= radius
    return spirals


@lru_cache(maxsize=4)
def _golden_lattice(size: int) -> Floats:
    index = np.arange(size)
    return frozen_copy(np.stack((index / size, index * GOLDEN_TURN % 1)))


# The share of the way that each point moves.
SHIFT = 0.25


def shifted(probes: Probes, start: Floats) -> Probes:
    """Make the control's probes: moved towards the point `start` (d,), with their labels.

    A shift in one fixed direction can go unnoticed, as when the classes are far apart or the labels
    are pure noise. This one always carries points into the first region.
    """
    return probes._replace(columns=probes.columns + SHIFT * (start[:, None] - probes.columns))


def before_shift(places: Floats, start: Floats) -> Floats:
    """Return where the test points at `places` (m, d) came from."""
    return start + (places - start) / (1 - SHIFT)

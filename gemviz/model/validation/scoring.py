"""Evenly spread test points, and the errors of any classifier's answers on them.

Each lattice of test points is shifted at random, so that every average is unbiased.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import product
from operator import add
from typing import NamedTuple, cast

import numpy as np

from gemviz.model.arrays import UNKNOWN, Floats, Ints, frozen_copy
from gemviz.model.methods.base import Fitter, IdealFit

GOLDEN_TURN = (math.sqrt(5) - 1) / 2
# Small enough to stay in the processor's cache.
CHUNK = 16_384
# Fewer would save little time.
MIN_PROBES = 4096
# Past this k, noisy labels make so many slivers that the edges grow faster than √k.
RAGGED_FROM = 50
# With m independent points, the noise is √(N/m) of the Beta's standard deviation: here 4.5%.
MAX_PER_ROW = 500
# Larger lattices are not kept, so they need not serve another k.
MAX_ROUNDED = 2**22

# glibc gives free memory back to the system once it passes twice the largest block ever freed (see
# mallopt). Each step would then fetch its arrays' pages anew, which can double its time.
np.empty(128 * CHUNK)


class Probes(NamedTuple):
    """Equally likely test points `columns` (d, m), with their `labels`.

    Those are each point's label, shape (m,), or the chance of each label, shape (classes, m).
    """

    columns: Floats
    labels: Ints | Floats

    def chances(self, class_count: int) -> Floats:
        """Return the chance of each label at each point, shape (classes, m)."""
        if self.labels.ndim == 2:
            return cast(Floats, self.labels)
        return np.array(self.labels == np.arange(class_count)[:, None], np.float64)

    def masses(self, groups: Ints, group_count: int, class_count: int) -> Floats:
        """Return how many of the points in each group each class has: (groups, classes)."""
        if self.labels.ndim == 2:
            return np.column_stack([np.bincount(groups, each, group_count) for each in self.labels])
        cells = groups * class_count + cast(Ints, self.labels)
        counts = np.bincount(cells, minlength=group_count * class_count)
        return counts.reshape(group_count, class_count).astype(np.float64)

    def wrong_masses(self, answers: Ints, groups: Ints, group_count: int, classes: int) -> Floats:
        """Return the same of those that these `answers` get wrong. Unknown is not an error."""
        if self.labels.ndim == 2:
            is_wrong = (answers != UNKNOWN) & (answers != np.arange(classes)[:, None])
            return Probes(self.columns, self.labels * is_wrong).masses(groups, group_count, classes)
        is_wrong = (answers != UNKNOWN) & (answers != self.labels)
        wrong = Probes(self.columns, self.labels[is_wrong])
        return wrong.masses(groups[is_wrong], group_count, classes)


def probe_count(n: int, k: int, roughness: float) -> int:
    """Return how many lattice points keep the noise under 5% of the Beta's standard deviation.

    A lattice errs only along the edges of the wrong area, so its variance is about
    (length of the edges) / m^1.5, against k(N − k)/N³ for the Beta. The length grows like √k,
    and `roughness` is the measured constant.
    """
    # At either end of k the law peaks at 0 or 1, onto which a coarse lattice rounds many errors.
    per_row = roughness * (n * n / (k * (n - k))) ** (1 / 3) if 1 < k < n - 1 else MAX_PER_ROW
    per_row *= max(1, k / RAGGED_FROM) ** (1 / 6)
    return max(MIN_PROBES, math.ceil(n * min(per_row, MAX_PER_ROW)))


def for_several_k(count: int) -> int:
    """Round a count of test points up to a power of two, so that one lattice serves many k."""
    return count if count > MAX_ROUNDED else 1 << (count - 1).bit_length()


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
    """Move the probes towards the point `start` (d,), with their labels.

    A shift in one fixed direction can go unnoticed, as when the classes are far apart or the labels
    are pure noise. This one always carries points into the first region.
    """
    return probes._replace(columns=probes.columns + SHIFT * (start[:, None] - probes.columns))


def before_shift(places: Floats, start: Floats) -> Floats:
    """Return where the test points at `places` (m, d) came from."""
    return start + (places - start) / (1 - SHIFT)


class Tally(NamedTuple):
    """What became of `size` test points, of which each class has `masses`, under some fits.

    Attributes:
        wrong: How many of each class each fit gets wrong, shape (fits, classes).
        added_by_ball: How many more the ideal algorithm gets wrong.
    """

    size: int
    masses: Floats
    wrong: Floats
    unanswered: Floats
    added_by_ball: Floats

    def plus(self, other: "Tally") -> "Tally":
        """Add the tally of more test points."""
        return Tally(*map(add, self, other))

    def errors(self) -> Floats:
        """Return a row for each fit: the ideal error, the real one, no answer, and each class's.

        A class without test points has NaN.
        """
        real = np.minimum(self.wrong.sum(axis=1), self.size)
        ideal = np.minimum(real + self.added_by_ball, self.size)
        by_class = np.minimum(self.wrong / np.where(self.masses > 0, self.masses, np.nan), 1)
        overall = np.column_stack((ideal, real, self.unanswered)) / self.size
        return np.hstack((overall, by_class))


def tally_of_answers(fit: IdealFit, chunks: Iterable[Probes], class_count: int) -> Tally:
    """Count one fit's errors, exactly as `predict` answers."""

    def tally(probes: Probes) -> Tally:
        answers = fit.real.predict(probes.columns.T)
        # The points outside the ball are group 0, and those inside it group 1.
        groups = np.zeros(len(answers), np.intp)
        if fit.ball:
            groups[fit.ball.contains(probes.columns)] = 1
        masses = probes.masses(groups, 2, class_count)
        wrong = probes.wrong_masses(answers, groups, 2, class_count)
        unanswered = np.array([np.count_nonzero(answers == UNKNOWN)], np.float64)
        added = np.array([max(masses[1].sum() - wrong[1].sum(), 0.0)])
        return Tally(len(answers), masses.sum(axis=0), wrong.sum(axis=0)[None], unanswered, added)

    return reduce(Tally.plus, map(tally, chunks))


def tally_by_k(fitter: Fitter, last_k: int, chunks: Iterable[Probes], class_count: int) -> Tally:
    """Count the errors of a nested method's fits for k = 1 to `last_k`, all at once."""

    def tally(probes: Probes) -> Tally:
        answers, least_k = fitter.first_answers(probes.columns.T)
        # The last group has the points that no k up to `last_k` answers.
        groups = np.minimum(least_k - 1, last_k)
        masses = probes.masses(np.zeros_like(groups), 1, class_count)[0]
        wrong = probes.wrong_masses(answers, groups, last_k + 1, class_count)[:-1].cumsum(axis=0)
        answered = np.bincount(groups, minlength=last_k + 1)[:-1].cumsum(dtype=np.float64)
        return Tally(len(answers), masses, wrong, len(answers) - answered, np.zeros(last_k))

    return reduce(Tally.plus, map(tally, chunks))


def touches_boundary(fit: IdealFit, rows: Probes) -> bool:
    """Tell whether a test row lies on a boundary, a tie that the fit itself cannot see."""
    columns = rows.columns
    if fit.ball and (fit.ball.reaches(columns) != fit.ball.contains(columns)).any():
        return True
    for region in fit.real.regions:
        outside = ~region.contains(columns)
        if (outside & region.reaches(columns)).any():
            return True
        columns = columns[:, outside]
    return False

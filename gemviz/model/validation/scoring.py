"""A fit's errors, averaged over evenly spread test points.

Each lattice of test points is shifted at random, so that every average is unbiased.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import product
from operator import iadd
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import UNKNOWN, Floats, Ints, Mask, frozen_copy
from gemviz.model.methods.base import IdealFit
from gemviz.model.methods.gem.program import CENTRED_BALL
from gemviz.model.methods.region import MAX_DENSE_FEATURES, Region, column_products

GOLDEN_TURN = (math.sqrt(5) - 1) / 2
# Small enough to stay in the processor's cache.
CHUNK = 16_384
# Fewer would save little time.
MIN_PROBES = 4096
# Past this k, noisy labels make so many slivers that the edges grow faster than √k.
RAGGED_FROM = 50
# With m independent points, the noise is √(N/m) of the Beta's standard deviation: here 4.5%.
MAX_PER_ROW = 500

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
    per_row = roughness * (n * n / (k * (n - k))) ** (1 / 3) if 1 < k < n - 1 else MAX_PER_ROW
    per_row *= max(1, k / RAGGED_FROM) ** (1 / 6)
    return max(MIN_PROBES, math.ceil(n * min(per_row, MAX_PER_ROW)))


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


# With fewer regions than this, testing all of them is quicker than choosing among them.
FEW_REGIONS = 8
Answers = NDArray[np.signedinteger]


class TrialError(NamedTuple):
    """The probabilities that the ideal algorithm errs, that the real one errs, and of no answer.

    `class_errors` has the real one's error among each class's points, or NaN if it has none.
    """

    ideal_error: float
    real_error: float
    unknown: float
    class_errors: Floats


class _Tally:
    """Adds up the answers on one chunk of test points after another."""

    def __init__(self, class_count: int) -> None:
        self._count = self._unknown = 0
        self._added_by_ball = 0.0
        self._masses, self._wrong = np.zeros((2, class_count))

    def add(self, probes: Probes, answers: Answers, in_ball: Mask | None) -> None:
        classes = len(self._masses)
        self._count += len(answers)
        self._unknown += int(np.count_nonzero(answers == UNKNOWN))
        self._masses += probes.masses(classes)
        self._wrong += probes.wrong_masses(answers, classes)
        if in_ball is not None and in_ball.any():
            rows = np.flatnonzero(in_ball)
            inside = probes._replace(labels=probes.labels.take(rows, axis=-1))
            counted = inside.wrong_masses(answers[rows], classes).sum()
            self._added_by_ball += max(len(rows) - counted, 0.0)

    def score(self) -> TrialError:
        wrong = self._wrong.tolist()
        count = self._count
        real = sum(wrong)
        ideal = min(real + float(self._added_by_ball), count)
        pairs = zip(wrong, self._masses.tolist(), strict=True)
        by_class = np.array([min(part / whole, 1.0) if whole else np.nan for part, whole in pairs])
        return TrialError(ideal / count, min(real, ideal) / count, self._unknown / count, by_class)


def score_on_rows(fit: IdealFit, rows: Probes, class_count: int) -> TrialError:
    """Score a fit on test rows, which may lie on boundaries, exactly as `predict` answers."""
    tally = _Tally(class_count)
    tally.add(
        rows,
        fit.real.predict(rows.columns.T),
        fit.ball.contains(rows.columns) if fit.ball else None,
    )
    return tally.score()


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


def score_on_density(fit: IdealFit, chunks: Iterable[Probes], class_count: int) -> TrialError:
    """Score a fit on probes of a distribution with a density, where boundaries have no mass."""
    regions = _RegionFinder(fit.real.regions)
    tally = _Tally(class_count)
    for chunk in chunks:
        columns = chunk.columns
        if fit.real.regions and len(columns) <= MAX_DENSE_FEATURES:
            answers = _answers_of(regions.near(columns), columns)
        else:
            answers = fit.real.predict(columns.T)
        tally.add(chunk, answers, _inside(fit.ball, columns) if fit.ball else None)
    return tally.score()


def _answers_of(regions: Sequence[Region], columns: Floats) -> Answers:
    """Return the label of the first region around each point, or UNKNOWN."""
    unanswered = np.ones(columns.shape[1], dtype=np.bool_)
    # Adding to small integers is several times faster than assigning through a mask.
    answers = np.full(columns.shape[1], UNKNOWN, dtype=np.int16)
    for region in regions:
        answered = _inside(region, columns) & unanswered
        unanswered ^= answered
        answers += answered * np.int16(region.label - UNKNOWN)
    return answers


def _inside(region: Region, columns: Floats) -> Mask:
    """Do what `Region.contains` does without its tolerance, which would take most of the time."""
    A = region.compact_A
    if not np.count_nonzero(A):
        return region.b @ columns < 1 + region.b @ region.origin
    offsets = columns - region.origin[:, None]
    if region.step == CENTRED_BALL.step:
        offsets *= offsets
        lengths: Floats = reduce(iadd, offsets)
        return lengths < 1 / A.item(0)
    slopes = region.A @ offsets
    slopes += region.b[:, None]
    return column_products(slopes, offsets) < 1


class _RegionFinder:
    """Rules out the regions that cannot reach a chunk of probes."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._regions = regions

    def near(self, columns: Floats) -> Sequence[Region]:
        """Return, in order, the regions that may meet the bounding box of `columns` (d, m)."""
        if len(self._regions) < FEW_REGIONS:
            return self._regions
        low, high = columns.min(axis=1), columns.max(axis=1)
        A, b, origins = self._stacked
        z = (low + high) / 2 - origins
        Az = np.einsum("rij,rj->ri", A, z)
        # A convex level is nowhere below its tangent plane at the box's centre.
        least = ((Az + b) * z).sum(axis=1) - np.abs(2 * Az + b) @ (high - low) / 2
        return [self._regions[index] for index in np.flatnonzero(least < 1).tolist()]

    @cached_property
    def _stacked(self) -> tuple[Floats, ...]:
        """All the regions' A, b and origins, as three arrays."""
        return tuple(
            map(np.array, zip(*((r.A, r.b, r.origin) for r in self._regions), strict=True))
        )

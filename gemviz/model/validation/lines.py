"""Scores convex regions without test points, from a mechanism's mass along parallel lines.

A convex region meets a line in an interval, whose mass is the difference of two running sums.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from gemviz.model.arrays import UNKNOWN, Floats
from gemviz.model.data.population import Population
from gemviz.model.methods.base import IdealFit
from gemviz.model.methods.region import Region
from gemviz.model.validation.scoring import TrialError, square_lattice

# The lines are tilted, so that none runs along an edge of the square or the checkerboard.
TILT = 0.55
# Its columns point along the lines and across them.
AXES = np.array(((math.cos(TILT), -math.sin(TILT)), (math.sin(TILT), math.cos(TILT))))
# A float holds this many bits exactly, one for each region.
BITS = 52
# With N = 10,000 the other mechanisms were off by 4% to 17% of the law's standard deviation.
FINE_WHEN_LARGE = {"rings", "moons", "gaussians"}

# Given weights for the regions from some number on, adds up those of the regions around each place.
RunningSum = Callable[[int, Floats], Floats]


def line_count(population: Population, n: int, k: int) -> int:
    """Return how many lines are fine enough for these fits, or 0 if test points must serve.

    Without noise the wrong area is slivers, which get thinner than the lines' spacing as N grows.
    `python -m tests.model.validation.noise` checks these limits.
    """
    # Many small regions average out what a few would get wrong by a part of one strip.
    ragged = population.noise >= 0.1 and k >= 100 and n <= 10_000
    ragged &= population.mechanism.name in FINE_WHEN_LARGE
    if not (1 < k <= n / 2 and (n <= 500 or ragged)):
        return 0
    return 512 if n <= 200 else 1024


class MassLines:
    """Each line stands for a strip of equal mass, and has as many cells as there are lines."""

    def __init__(self, population: Population, count: int) -> None:
        tiles = [
            population.place(tile) for tile in square_lattice(count**2, np.random.default_rng(0))
        ]
        chances = np.hstack([population.chances(tile) for tile in tiles])
        along, across = (np.vstack(tiles) @ AXES).T
        edges = np.sort(across[::7])
        line = edges[len(edges) * np.arange(1, count) // count].searchsorted(across)
        self._levels = np.bincount(line, across) / np.bincount(line)
        self._count = count
        self._start = along.min()
        self._cell = (along.max() - self._start) / (count - 1)
        self._first_cells = np.arange(0.0, count**2, count)
        cells = line * count + ((along - self._start) / self._cell).astype(np.intp)
        # The lines lie end to end, so that one running sum serves all.
        masses = [np.bincount(cells + 1, chance, count**2 + 2) for chance in chances]
        self._sums = np.ascontiguousarray(np.cumsum(masses, axis=1).T / len(cells))

    def score(self, fit: IdealFit) -> TrialError:
        """Measure the fit's errors from the mass between its boundaries on each line."""
        regions = fit.real.regions
        places, running_sum = self._crossings((*regions, fit.ball) if fit.ball else regions)
        # From each crossing to the next.
        answers = np.full(len(places), UNKNOWN, np.int16)
        for start in reversed(range(0, len(regions), BITS)):
            labels = [region.label for region in regions[start : start + BITS]][::-1]
            # The first region has the highest bit, so the exponent names the one that answers.
            highest = np.frexp(running_sum(start, np.ldexp(1.0, np.arange(len(labels))[::-1])))[1]
            np.copyto(answers, np.array([0, *labels], np.int16).take(highest), where=highest > 0)
        in_ball = np.zeros(len(places), np.bool_)
        if fit.ball:
            in_ball = running_sum(len(regions), np.ones(1)) > 0

        # A crossing within an earlier region changes nothing, and looking up its mass is slow.
        changes = np.ones(len(places), np.bool_)
        changes[1:] = (answers[1:] != answers[:-1]) | (in_ball[1:] != in_ball[:-1])
        kept = changes.nonzero()[0]
        masses = self._masses_between(places[kept])
        answers = answers[kept[:-1]]

        answered = answers != UNKNOWN
        totals = self._sums[-1]
        wrong = answered & (answers != np.arange(len(totals))[:, None])
        by_class = (masses * wrong).sum(axis=1).clip(0)
        real = ideal = min(float(by_class.sum()), 1.0)
        if fit.ball:
            added = float((masses * (in_ball[kept[:-1]] & ~wrong)).sum())
            ideal = min(real + max(added, 0.0), 1.0)
        unknown = 0.0 if fit.real.complete else 1 - float((masses @ answered).sum())
        return TrialError(ideal, real, min(max(unknown, 0.0), 1.0), (by_class / totals).clip(max=1))

    def _masses_between(self, places: Floats) -> Floats:
        """Return each class's mass from one of the sorted `places` to the next."""
        cells = places.astype(np.intp)
        before, after = (self._sums.take(at, axis=0).T.copy() for at in (cells, cells + 1))
        return np.diff(before + (places - cells) * (after - before))

    def _crossings(self, regions: Sequence[Region]) -> tuple[Floats, RunningSum]:
        """Return in order where the lines meet a boundary, and sums for just past each."""
        # A cell is the unit of length along the lines.
        axes = AXES * (self._cell, 1)
        A = axes.T @ np.array([region.A for region in regions]) @ axes
        b = np.array([region.b for region in regions]) @ axes / 2
        origins = np.array([region.origin for region in regions]) @ AXES
        # On a line, a region is a·t² + 2·slope·t + rest < 0. A tiny a stands in for none.
        a = np.maximum(A[:, 0, 0], 1e-200)
        up = self._levels - origins[:, 1:]
        slope = A[:, 0, 1:] * up + b[:, :1]
        rest = (A[:, 1, 1:] * up + 2 * b[:, 1:]) * up - 1
        discriminant = slope * slope - a[:, None] * rest
        met = discriminant > 0
        slope = slope[met]
        counts = met.sum(axis=1)
        far = -slope - np.copysign(np.sqrt(discriminant[met]), slope)
        one = far / a.repeat(counts)
        other = rest[met] / far
        ends = np.array((np.minimum(one, other), np.maximum(one, other)))
        ends += ((origins[:, 0] - self._start) / self._cell).repeat(counts)
        # A region leaves one line before it enters the next.
        ends.clip(0, self._count - 1e-6, out=ends)
        ends += np.broadcast_to(self._first_cells, met.shape)[met]
        order = ends.argsort(axis=None, kind="stable")

        def running_sum(first: int, weights: Floats) -> Floats:
            steps = np.zeros((2, len(regions)))
            steps[:, first : first + len(weights)] = weights, -weights
            return steps.repeat(counts, axis=1).take(order).cumsum()

        return ends.take(order), running_sum


# A table takes up to 8 MB for each class, and 0.3 s to make.
mass_lines = lru_cache(maxsize=4)(MassLines)

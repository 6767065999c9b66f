"""Scores convex regions without test points, from a mechanism's mass along parallel lines.

A convex region meets a line in an interval, whose mass is the difference of two running sums.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.region import Region
from gemviz.model.mechanisms import Population
from gemviz.model.method import IdealFit
from gemviz.model.validation.probes import square_lattice
from gemviz.model.validation.scoring import Score

# The lines are tilted, so that none runs along an edge of the square or the checkerboard.
TILT = 0.55
# Its columns point along the lines and across them.
AXES = np.array(((math.cos(TILT), -math.sin(TILT)), (math.sin(TILT), math.cos(TILT))))
# A float holds this many bits exactly, one for each region.
BITS = 52
# With N = 10,000 the other mechanisms were off by 4% to 17% of the law's standard deviation.
FINE_WHEN_LARGE = {"rings", "moons", "gaussians"}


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
        tiles = [*map(population.place, square_lattice(count**2, np.random.default_rng(0)))]
        chances = np.hstack([*map(population.chances, tiles)])
        along, across = (np.vstack(tiles) @ AXES).T
        edges = np.sort(across[::7])
        line = edges[len(edges) * np.arange(1, count) // count].searchsorted(across)
        self._levels = np.bincount(line, across) / np.bincount(line)
        self._count, self._start = count, along.min()
        self._cell = (along.max() - self._start) / (count - 1)
        cells = line * count + ((along - self._start) / self._cell).astype(np.intp)
        # The lines lie end to end, so that one running sum serves all.
        masses = [np.bincount(cells + 1, chance, count**2 + 2) for chance in chances]
        self._sums = np.ascontiguousarray(np.cumsum(masses, axis=1).T / len(cells))

    def score(self, fit: IdealFit) -> Score:
        regions = fit.real.regions
        places, owners, steps = self._crossings((*regions, fit.ball) if fit.ball else regions)
        cells = places.astype(np.intp)
        before, after = (self._sums.take(at, axis=0).T.copy() for at in (cells, cells + 1))
        # Of each class, between one crossing and the next.
        masses = np.diff(before + (places - cells) * (after - before))
        owners, steps = owners[:-1], steps[:-1]
        answers = np.full(len(owners), UNKNOWN)
        for start in reversed(range(0, len(regions), BITS)):
            labels = [region.label for region in regions[start : start + BITS]][::-1]
            # The first region has the highest bit, so the exponent names the one that answers.
            bits = np.zeros(len(regions) + 1)
            bits[start : start + len(labels)] = 2.0 ** np.arange(len(labels))[::-1]
            highest = np.frexp((steps * bits[owners]).cumsum())[1]
            answers = np.where(highest > 0, np.array([UNKNOWN, *labels])[highest], answers)

        answered, totals = answers != UNKNOWN, self._sums[-1]
        wrong = answered & (answers != np.arange(len(totals))[:, None])
        by_class = (masses * wrong).sum(axis=1).clip(0)
        real = ideal = min(float(by_class.sum()), 1.0)
        if fit.ball:
            in_ball = (steps * (owners == len(regions))).cumsum() > 0
            ideal = min(real + max(float((masses * (in_ball & ~wrong)).sum()), 0.0), 1.0)
        unknown = 0.0 if fit.real.complete else 1 - float((masses @ answered).sum())
        return Score(ideal, real, min(max(unknown, 0.0), 1.0), (by_class / totals).clip(max=1))

    def _crossings(self, regions: Sequence[Region]) -> tuple[Floats, Ints, Ints]:
        """Return in order where the lines meet a boundary, whose it is, and 1 to enter or −1."""
        A = AXES.T @ np.array([region.A for region in regions]) @ AXES
        b = np.array([region.b for region in regions]) @ AXES
        origins = np.array([region.origin for region in regions]) @ AXES
        # On a line, a region is a·t² + slope·t + rest < 0. A tiny a stands in for none.
        a, up = np.maximum(A[:, 0, :1], 1e-200), self._levels - origins[:, 1:]
        slope, rest = 2 * A[:, 0, 1:] * up + b[:, :1], (A[:, 1, 1:] * up + b[:, 1:]) * up - 1
        discriminant = slope * slope - 4 * a * rest
        met = discriminant > 0
        owners, lines = met.nonzero()
        slope = slope[met]
        far = -(slope + np.copysign(np.sqrt(discriminant[met]), slope)) / 2
        roots = np.array((far / a[owners, 0], rest[met] / far)) + (origins[owners, 0] - self._start)
        # A region leaves one line before it enters the next.
        ends = (roots / self._cell).clip(0, self._count - 1e-6) + lines * self._count
        places = np.concatenate((np.minimum(*ends), np.maximum(*ends)))
        order = places.argsort(kind="stable")
        return places[order], np.tile(owners, 2)[order], 2 * (order < len(owners)) - 1


# A table takes up to 8 MB for each class, and 0.3 s to make.
mass_lines = lru_cache(maxsize=4)(MassLines)

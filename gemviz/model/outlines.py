"""Histograms, laws and contours, as outlines ready to draw."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw

BINS = 36


class Bins(NamedTuple):
    """Equal bins between `edges`."""

    edges: Floats

    @staticmethod
    def across(low: float, high: float, count: int, step: float = 0.0) -> "Bins":
        """Make about `count` bins. Values on a lattice of `step` fill each bin equally often."""
        if not step:
            return Bins(np.linspace(low, high, count + 1))
        first, last = math.floor(low / step), math.ceil(high / step)
        stride = math.ceil((last - first + 1) / count)
        return Bins((np.arange(first, last + stride + 1, stride) - 0.5) * step)

    def index_of(self, values: Floats | float) -> Ints:
        """Return each value's bin. The top edge belongs to the last one."""
        return np.searchsorted(self.edges[:-1], np.atleast_1d(values), side="right") - 1

    def outline(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the corners of the histogram, scaled as a density."""
        counts, _ = np.histogram(values, self.edges)
        density = counts / max(len(values), 1) / np.diff(self.edges)
        return self.edges.repeat(2), np.concatenate(([0], density.repeat(2), [0]))


def staircase(values: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Return the share of `values` at or below each of a few hundred places."""
    places = np.linspace(low, high, 400)
    return places, np.searchsorted(np.sort(values), places, side="right") / max(len(values), 1)


def round_up(value: float) -> float:
    """Return the next round number, so that an axis that ends there moves only rarely."""
    power = 10.0 ** math.floor(math.log10(value))
    return power * next(
        step for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if step * power >= value
    )


def error_range(
    laws: Sequence[ErrorLaw | SplitLaw], errors: Sequence[Floats], bound: float
) -> tuple[float, float]:
    """Return a range that holds the laws, the errors and the bound, and stays put for nearby k."""
    ends = [law.mean + side * 5 * law.standard_deviation for law in laws for side in (-1, 1)]
    ends += [end for values in errors if len(values) for end in (values.min(), values.max())]
    low, high = max(min(ends), 0.0), max(*ends, 1.05 * bound)
    if low < 0.6 * high:
        return 0.0, min(round_up(high), 1.0)
    step = round_up((high - low) / 2)
    return float(low // step * step), min(float(high // step * step + step), 1.0)


def in_percent(errors: Floats, mirrored: bool) -> Floats:
    """Place errors on a law's axis. A `mirrored` one shows what is not an error."""
    return 100 * (1 - errors if mirrored else errors)


def law_places(law: ErrorLaw | SplitLaw, low: float, high: float) -> Floats:
    """Return where to sample a law's curve. A narrow one on a wide axis needs places of its own."""
    near = law.mean + law.standard_deviation * np.linspace(-4, 6, 60)
    return np.union1d(np.linspace(low, high, 100), near.clip(low, high))


def rings_above_zero(values: Floats) -> list[Floats]:
    """Outline where a grid (rows, columns) is positive, in the unit square. Holes are rings too."""
    from contourpy import contour_generator

    if min(values.shape) < 2:
        return []
    y, x = ((np.arange(count) + 0.5) / count for count in values.shape)
    # The outer samples move past the square, so that no edge is drawn along it.
    x[[0, -1]] = y[[0, -1]] = -0.01, 1.01
    contours = contour_generator(x, y, values, fill_type="ChunkCombinedOffset")
    (corners,), (ends,) = contours.filled(0, np.inf)[:2]
    return [] if corners is None or ends is None else np.split(corners, ends[1:-1])

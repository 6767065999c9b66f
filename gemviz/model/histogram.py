"""Histograms and empirical distribution functions, as outlines ready to draw."""

import math
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints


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

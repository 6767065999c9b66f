"""The scales of charts: bins, round ends for axes, and the slider's scale of k."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw

# The slider's scale is linear well below this k and logarithmic well above it: one more support
# point changes much when k is small and little when it is large.
KNEE = 6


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


def position_of(k: int, largest: int) -> float:
    """Place k on a slider that runs from 0 (k = 1) to 1 (k = `largest`)."""
    return math.log1p((k - 1) / KNEE) / math.log1p((largest - 1) / KNEE) if largest > 1 else 0.0


def k_at(position: float, largest: int) -> int:
    """Return the k at a position of the slider. It is the inverse of `position_of`."""
    return 1 + round(KNEE * math.expm1(position * math.log1p((largest - 1) / KNEE)))


def next_k(k: int, largest: int) -> int:
    """Step through every k up to 50, and in steps of 4% from there."""
    return min(k + max(1, k // 25), largest)

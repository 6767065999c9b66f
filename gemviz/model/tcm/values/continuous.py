"""The Gaussian and uniform models."""

import numpy as np
from scipy import special

from gemviz.model.arrays import LARGEST_COORDINATE, Floats, Mask
from gemviz.model.tcm.values.base import Band, Past, ValueModel


class Gaussian(ValueModel):
    """Given their mean and spread, the values are uniform on a sphere. Far ones are strange.

    Until two earlier values differ there is no scale to judge by, and all values tie.
    """

    title = "Gaussian"
    rule = f"numbers of size at most {LARGEST_COORDINATE:g}"

    def allows(self, values: Floats) -> Mask:
        return np.abs(values) <= LARGEST_COORDINATE

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        scaled, freedom, scale = _student(past)
        with np.errstate(over="ignore"):
            tail = 2 * special.stdtr(freedom, -np.abs(values - past.mean) / scale)
        return np.where(scaled, tail, 0.0), np.where(scaled, tail, 1.0)

    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        scaled, freedom, scale = _student(past)
        reach = np.where(scaled, scale * np.abs(special.stdtrit(freedom, delta / 2)), np.inf)
        return Band(past.mean - reach, past.mean + reach).only_where(scaled | (taus > delta))


def _student(past: Past) -> tuple[Mask, Floats, Floats]:
    """Return where the next value follows Student's law, and its degrees of freedom and scale."""
    scaled, freedom = past.spread > 0, np.maximum(past.size - 1, 1)
    scale = past.spread * np.sqrt((1 + 1 / (freedom + 1)) / freedom)
    return scaled, freedom, np.where(scale > 0, scale, 1.0)


class Uniform(ValueModel):
    """On [0, θ]. The last of n values is their maximum with chance 1/n, or else uniform below it.

    Large values are strange.
    """

    title = "uniform"
    rule = f"numbers from 0 to {LARGEST_COORDINATE:g}"

    def allows(self, values: Floats) -> Mask:
        return (values >= 0) & (values <= LARGEST_COORDINATE)

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        n, below = past.size + 1, values < past.largest
        share = np.divide(values, past.largest, out=np.zeros(len(n)), where=below)
        tail = 1 - share * past.size / n
        # If the maximum is 0, so is every value.
        at_maximum = np.where(values > 0, 1 / n, 1.0)
        return np.where(below, tail, 0.0), np.where(below, tail, at_maximum)

    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        n = past.size + 1
        share = np.minimum((1 - delta) * n / np.maximum(past.size, 1), 1)
        high = np.where(taus / n > delta, np.inf, share * past.largest)
        return Band(np.zeros(len(n)), high).only_where((past.largest > 0) | (taus > delta))

"""Significance levels δ, and the number of errors to expect at one."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints

BAND_TAIL = 0.025
# `special.bdtr` counts in C integers.
MOST_STEPS = 2**31 - 1


def as_levels(deltas: ArrayLike) -> Floats:
    """Return `deltas` as floats from 0 to 1. The ends are allowed, for curves to reach them."""
    levels = np.asarray(deltas)
    if levels.dtype.kind not in "iuf" or not ((levels >= 0) & (levels <= 1)).all():
        raise ValueError(f"delta must lie from 0 to 1, got {deltas!r}")
    return levels.astype(np.float64)


def as_level(delta: float) -> float:
    if np.ndim(delta):
        raise ValueError(f"delta must be one number, got {delta!r}")
    return float(as_levels(delta))


def error_band(steps: ArrayLike, delta: float) -> tuple[Ints, Ints]:
    """Return the 2.5% and 97.5% quantiles of the error count after each number of `steps`.

    At any one step, a randomised TCM's count lies in the band, ends included, with probability at
    least 95%. A whole run may well stray outside now and then.

    >>> error_band([100, 1000], 0.05)
    (array([ 1, 37]), array([10, 64]))
    """
    delta, n = as_level(delta), np.asarray(steps)
    if n.dtype.kind not in "iuf" or not ((n >= 0) & (n <= MOST_STEPS) & (n == np.floor(n))).all():
        raise ValueError(f"steps must be whole numbers from 0 to {MOST_STEPS}, got {steps!r}")
    n = n.astype(np.intp)
    return _binomial_quantile(BAND_TAIL, n, delta), _binomial_quantile(1 - BAND_TAIL, n, delta)


def _binomial_quantile(probability: float, n: Ints, delta: float) -> Ints:
    """Find the least count whose distribution function reaches `probability`, by bisection."""
    # By Cantelli's inequality, neither tail holds 2.5% beyond √39 standard deviations.
    margin = 7 * np.sqrt(n * delta * (1 - delta)) + 1
    low: Ints = np.maximum(n * delta - margin, 0).astype(np.intp)
    high = np.minimum(n * delta + margin, n).astype(np.intp)
    while (low < high).any():
        middle = (low + high) // 2
        reached = special.bdtr(middle, n, delta) >= probability
        low, high = np.where(reached, low, middle + 1), np.where(reached, middle, high)
    return low

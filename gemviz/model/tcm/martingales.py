"""Martingales that bet against exchangeability, as natural logs so that they cannot overflow."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, as_probability


def log_power_martingale(p_values: ArrayLike, epsilon: float) -> Floats:
    """Return ln ∏ ε·pᵢ^(ε − 1) after each of the randomised `p_values`."""
    epsilon = as_probability("epsilon", epsilon)
    n, surprise = _running_surprise(p_values)
    log: Floats = n * np.log(epsilon) + (1 - epsilon) * surprise
    return log


def log_simple_mixture(p_values: ArrayLike) -> Floats:
    """Return the log of the power martingales' mean over ε, after each of `p_values`.

    >>> log_simple_mixture([0.9] * 1000)[-1].round(2).item()
    -6.8
    """
    return log_mixture_at(*_running_surprise(p_values))


def log_mixture_at(n: Ints, surprise: Floats) -> Floats:
    """Return ln ∫₀¹ εⁿ·exp((1 − ε)·a) dε, where the `surprise` a is −Σ ln pᵢ over `n` steps."""
    log = np.empty(len(n))
    # Each closed form underflows or overflows far on the other's side.
    high = surprise >= n + 1
    m, a = n[high] + 1.0, surprise[high]
    log[high] = a - m * np.log(a) + special.gammaln(m) + np.log(special.gammainc(m, a))
    m, a = n[~high] + 1.0, surprise[~high]
    log[~high] = np.log(special.hyp1f1(1.0, m + 1, a) / m)
    return log


def _running_surprise(p_values: ArrayLike) -> tuple[Ints, Floats]:
    p = np.asarray(p_values, dtype=np.float64)
    if p.ndim != 1 or not ((p > 0) & (p <= 1)).all():
        raise ValueError("p_values must be a sequence of numbers above 0 and at most 1")
    return np.arange(1, len(p) + 1), -np.cumsum(np.log(p))

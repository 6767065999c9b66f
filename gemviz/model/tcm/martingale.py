"""TCM's random tie-breaks, and the martingale that tests whether the order is random."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.order import Purpose, stream


def draw_taus(steps: int, seed: int) -> Floats:
    """Return the τ of a run's first steps. They lie in (0, 1], so that no p-value is 0."""
    return 1 - stream(Purpose.TAU, seed).random(steps)


# In a random order, the martingale ever gets this high with probability at most 1/ALARM.
ALARM = 100


def alarm_step(log_martingale: Floats) -> int | None:
    """Return the first step, from 0, after which the martingale is at `ALARM` or above."""
    steps = np.flatnonzero(log_martingale >= np.log(ALARM))
    return int(steps[0]) if len(steps) else None


def log_simple_mixture(p_values: ArrayLike) -> Floats:
    """Return the log of the mean over ε of ∏ ε·pᵢ^(ε − 1), after each of `p_values`.

    >>> log_simple_mixture([0.9] * 1000)[-1].round(2).item()
    -6.8
    """
    p = np.asarray(p_values, dtype=np.float64)
    if p.ndim != 1 or not ((p > 0) & (p <= 1)).all():
        raise ValueError("p_values must be a sequence of numbers above 0 and at most 1")
    return log_mixture_at(np.arange(1, len(p) + 1), -np.cumsum(np.log(p)))


def log_mixture_at(n: Ints, surprise: Floats) -> Floats:
    """Return ln ∫₀¹ εⁿ·exp((1 − ε)·a) dε, where the `surprise` a is −Σ ln pᵢ over `n` steps."""
    log = np.empty(len(n))
    # Each closed form underflows or overflows far on the other's side.
    high = surprise >= n + 1
    m = n[high] + 1.0
    a = surprise[high]
    log[high] = a - m * np.log(a) + special.gammaln(m) + np.log(special.gammainc(m, a))
    m = n[~high] + 1.0
    a = surprise[~high]
    log[~high] = np.log(special.hyp1f1(1.0, m + 1, a) / m)
    return log

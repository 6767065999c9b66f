"""The order of the examples: shuffling it, and testing whether it is random."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, Mask, as_count


class Purpose(IntEnum):
    # Far from 0, 1, 2, …, which `SeedSequence.spawn` hands out to those who draw data.
    TAU = 2**31
    SIGMA = 2**31 + 1
    ORDER = 2**31 + 2


def stream(purpose: Purpose, seed: int) -> np.random.Generator:
    """Return a generator that shares nothing with `default_rng(seed)` or another purpose's."""
    seed = as_count("seed", seed, least=0)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(int(purpose),)))


def draw_taus(steps: int, seed: int) -> Floats:
    """Return the τ of a run's first steps. They lie in (0, 1], so that no p-value is 0."""
    return 1 - stream(Purpose.TAU, seed).random(steps)


# In a random order, the martingale ever gets this high with probability at most 1/ALARM.
ALARM = 100
# The most often that labels in a random order are said to come in blocks.
FALSE_BLOCKS_RATE = 1e-4


def shuffled_order(n: int, seed: int) -> Ints:
    """Return the rows 0 to n − 1 in a random order."""
    return stream(Purpose.ORDER, seed).permutation(as_count("n", n, least=0)).astype(np.intp)


def alarm_step(log_martingale: Floats) -> int | None:
    """Return the first step, from 0, after which the martingale is at `ALARM` or above."""
    steps = np.flatnonzero(log_martingale >= np.log(ALARM))
    return int(steps[0]) if len(steps) else None


def labels_come_in_blocks(y: ArrayLike) -> bool:
    """Tell whether some label forms too few runs against the rest for the order to be random.

    >>> labels_come_in_blocks([0] * 20 + [1] * 20), labels_come_in_blocks([0, 0, 1, 1] * 10)
    (True, False)
    """
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(f"y must have shape (rows,), got {labels.shape}")
    distinct = np.unique(labels)
    # Two labels make the same runs, so they are one test.
    tested = distinct if len(distinct) > 2 else distinct[1:]
    return any(
        chance_of_so_few_runs(labels == one) <= FALSE_BLOCKS_RATE / len(tested) for one in tested
    )


def chance_of_so_few_runs(marks: Mask) -> float:
    """Return the exact chance that a shuffle of `marks` has no more runs (Wald and Wolfowitz)."""
    marked, n = int(marks.sum()), len(marks)
    if marked in (0, n):
        return 1.0
    runs = np.arange(2, np.count_nonzero(marks[1:] != marks[:-1]) + 2)
    # The kind that comes first has the odd run, if there is one.
    leading, following = (runs + 1) // 2, runs // 2
    log_orders = np.logaddexp(
        _log_splits(marked, leading) + _log_splits(n - marked, following),
        _log_splits(n - marked, leading) + _log_splits(marked, following),
    )
    return float(np.exp(log_orders - _log_choose(n, np.array(marked))).sum())


def _log_splits(items: int, runs: Ints) -> Floats:
    """Count the ways to cut a row of `items` into so many `runs`."""
    return _log_choose(items - 1, runs - 1)


def _log_choose(n: int, k: Ints) -> Floats:
    """For k > n this is −∞, since the gamma function has poles there."""
    log: Floats = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    return log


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
    m, a = n[high] + 1.0, surprise[high]
    log[high] = a - m * np.log(a) + special.gammaln(m) + np.log(special.gammainc(m, a))
    m, a = n[~high] + 1.0, surprise[~high]
    log[~high] = np.log(special.hyp1f1(1.0, m + 1, a) / m)
    return log

"""The order of the examples: shuffling it, and noticing when it is plainly not random."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, Mask, as_count
from gemviz.model.tcm.streams import Purpose, stream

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

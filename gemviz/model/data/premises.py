"""Our tests of what the theorems assume: that the rows are independent, and in a random order."""

import math

import numpy as np
from scipy import special

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.online import run_tcm
from gemviz.model.tcm.order import FALSE_BLOCKS_RATE, alarm_step, labels_come_in_blocks

# A column with more values than this is no usual label, and the tests take the rest for one class.
MOST_CLASSES = 30
# The martingale compares every pair of rows, so it is given at most this many, evenly spaced.
MOST_ROWS_TESTED_FOR_DRIFT = 1000


def sorting_column(label: str, y: Ints, columns: dict[str, Floats]) -> str:
    """Name the `label` if it groups the rows, or else a column that sorts them, if any does."""
    # The test for blocks takes a pass for each class.
    if labels_come_in_blocks(np.minimum(y, MOST_CLASSES)):
        return label
    rate = FALSE_BLOCKS_RATE / len(columns)
    return next((name for name, values in columns.items() if _is_sorted(values, rate)), "")


def drifts(X: Floats, y: Ints, rows: Ints) -> bool:
    """Tell whether TCM's martingale sounds its alarm, as it does in 1% of random orders at most."""
    tested = rows[:: math.ceil(len(rows) / MOST_ROWS_TESTED_FOR_DRIFT)]
    run = run_tcm(X[tested], np.minimum(y[tested], MOST_CLASSES))
    return alarm_step(run.log_martingale) is not None


def _is_sorted(numbers: Floats, false_alarm_rate: float) -> bool:
    values = numbers[np.isfinite(numbers)]
    if (values[1:] < values[:-1]).any() and (values[1:] > values[:-1]).any():
        return False
    # Of the n! orders, those that only exchange equal values are sorted too, either way up.
    repeats = np.unique(values, return_counts=True)[1]
    log_chance = math.log(2) + special.gammaln(repeats + 1).sum() - math.lgamma(len(values) + 1)
    return bool(log_chance <= math.log(false_alarm_rate))

"""The order of the rows: shuffling it, and our tests for sorting, drift and runs."""

import math
from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, Mask, as_count
from gemviz.model.data.dependence import FALSE_ALARM_RATE


class Purpose(IntEnum):
    """What a random stream is used for. Each purpose gets its own stream from one seed."""

    # Far from 0, 1, 2, …, which `SeedSequence.spawn` hands out to those who draw data.
    TAU = 2**31
    SIGMA = 2**31 + 1
    ORDER = 2**31 + 2


def stream(purpose: Purpose, seed: int) -> np.random.Generator:
    """Return a generator that shares nothing with `default_rng(seed)` or another purpose's."""
    seed = as_count("seed", seed, least=0)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(int(purpose),)))


# The highest probability that labels in a random order are said to come in blocks.
FALSE_BLOCKS_RATE = 1e-4


def shuffled_order(n: int, seed: int) -> Ints:
    """Return the rows 0 to n − 1 in a random order."""
    return stream(Purpose.ORDER, seed).permutation(as_count("n", n, least=0)).astype(np.intp)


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
    marked = int(marks.sum())
    n = len(marks)
    if marked in (0, n):
        return 1.0
    runs = np.arange(2, np.count_nonzero(marks[1:] != marks[:-1]) + 2)
    # The kind that comes first has the odd run, if there is one.
    leading = (runs + 1) // 2
    following = runs // 2
    log_orders = np.logaddexp(
        _log_splits(marked, leading) + _log_splits(n - marked, following),
        _log_splits(n - marked, leading) + _log_splits(marked, following),
    )
    return float(np.exp(log_orders - _log_choose(n, np.array(marked))).sum())


def _log_splits(items: int, runs: Ints) -> Floats:
    """Return the log of the number of ways to cut a row of `items` into `runs` parts."""
    return _log_choose(items - 1, runs - 1)


def _log_choose(n: int, k: Ints) -> Floats:
    """Return log C(n, k). For k > n it is −∞, since the gamma function has poles there."""
    log: Floats = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    return log


# A column with more values than this is no usual label, and the tests take the rest for one class.
MAX_TESTED_CLASSES = 30

# The highest probability that rows in a random order are said to drift.
FALSE_DRIFT_RATE = 0.001
NEIGHBOURS = 5
EARLY_SHARE = 0.25
# The test takes evenly spaced rows, so many that it multiplies at most this many pairs of numbers.
MAX_EARLY_ROWS = 1500
MAX_PRODUCTS = 10**9

# The paper's tables are in no random order, and yet pass this in half their columns at most.
RUN_CORRELATION = 0.5
# The test for runs uses at most this many rows, from the top of the table.
MAX_RUN_ROWS = 3000


def sorting_column(label: str, y: Ints, columns: dict[str, Floats]) -> str:
    """Name the `label` if it groups the rows, or else a column that sorts them, if any does."""
    # The test for blocks takes a pass for each class.
    if labels_come_in_blocks(np.minimum(y, MAX_TESTED_CLASSES)):
        return label
    rate = FALSE_BLOCKS_RATE / len(columns)
    return next((name for name, values in columns.items() if is_sorted([values], rate)), "")


def sorting_within_classes(y: Ints, columns: dict[str, Floats]) -> str:
    """Name a column that plainly sorts the rows of every class, as it does if it sorts all."""
    classes = np.split(np.argsort(y, kind="stable"), np.cumsum(np.bincount(y))[:-1])
    rate = FALSE_BLOCKS_RATE / len(columns)
    for name, values in columns.items():
        if is_sorted((values[rows] for rows in classes), rate):
            return name
    return ""


def is_sorted(parts: Iterable[Floats], false_alarm_rate: float) -> bool:
    """Tell whether each part rises or falls throughout, in a way that chance hardly gives."""
    log_chance = 0.0
    for part in parts:
        values = part[np.isfinite(part)]
        if (values[1:] < values[:-1]).any() and (values[1:] > values[:-1]).any():
            return False
        # Of the n! orders, those that only exchange equal values are sorted too, either way up.
        repeats = np.unique(values, return_counts=True)[1]
        log_orders = math.log(2) + special.gammaln(repeats + 1).sum()
        log_chance += min(log_orders - math.lgamma(len(values) + 1), 0)
    return log_chance <= math.log(false_alarm_rate)


def drift_p_value(X: Floats, y: Ints, rows: Ints) -> float:
    """Test whether what holds of the first `rows` holds less and less of the later ones.

    A classifier learns from the first quarter of each class. In a random order, its mistakes on the
    other rows come no later than its right answers. "Later" is measured within a row's class, so
    that a table which is grouped by class does not seem to drift.
    """
    places = _places_within_classes(y[rows])
    size = min(MAX_EARLY_ROWS, math.isqrt(MAX_PRODUCTS // (3 * X.shape[1])))
    early = _evenly_spaced(np.flatnonzero(places < EARLY_SHARE), size)
    later = _evenly_spaced(np.flatnonzero(places >= EARLY_SHARE), 3 * size)
    if len(early) <= NEIGHBOURS:
        return 1.0
    votes = neighbours_vote(X[rows[early]], y[rows[early]], X[rows[later]])
    return mann_whitney_p_value(places[later], votes != y[rows[later]])


def come_in_runs(X: Floats, y: Ints) -> bool:
    """Tell whether each row is much like the next of its class, as in a recording.

    That is so if the rank correlation between the two is high in most of the columns that vary.
    """
    order = np.argsort(y, kind="stable")
    labels = y[order]
    counts = np.bincount(labels).clip(min=1)
    correlations = []
    for column in X.T:
        ranks = _ranks(column[order])
        ranks -= (np.bincount(labels, ranks) / counts)[labels]
        if ranks.any():
            correlations.append(ranks[1:] @ ranks[:-1] / (ranks @ ranks))
    # In a random order, a correlation's standard deviation is 1/√n.
    least = max(RUN_CORRELATION, -special.ndtri(FALSE_ALARM_RATE) / math.sqrt(len(y)))
    high = sum(correlation > least for correlation in correlations)
    return bool(high > max(len(correlations) / 2, 1))


def neighbours_vote(X: Floats, y: Ints, new: Floats) -> Ints:
    """Give each `new` row the commonest label of its nearest rows, in standard deviations."""
    centre, spread = X.mean(axis=0), X.std(axis=0)
    spread[np.ptp(X, axis=0) == 0] = 1
    known = (X - centre) / spread
    # A new row's own length is left out, since it is the same for all its distances.
    distances = (known**2).sum(axis=1) - 2 * ((new - centre) / spread) @ known.T
    nearest = np.argpartition(distances, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
    labels = np.sort(y[nearest], axis=1)
    counts = (labels[:, :, None] == labels[:, None, :]).sum(axis=2)
    votes: Ints = labels[np.arange(len(new)), counts.argmax(axis=1)]
    return votes


def mann_whitney_p_value(values: Floats, marked: Mask) -> float:
    """Return the one-sided chance that the `marked` values rank so high, by the normal law."""
    count = np.count_nonzero(marked)
    n = len(values)
    ranks = _ranks(values)
    variance = count * (n - count) * ranks.var() / max(n - 1, 1)
    if variance == 0:
        return 1.0
    excess = ranks[marked].sum() - count * (n + 1) / 2
    return float(special.ndtr(-(excess - 0.5) / math.sqrt(variance)))


def _ranks(values: Floats) -> Floats:
    """Rank from 1. Equal values share their mean rank, and gaps come last."""
    _, index, repeats = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(repeats) - (repeats - 1) / 2)[index]
    return ranks


def _places_within_classes(y: Ints) -> Floats:
    """Return how far through its class each row comes, between 0 and 1."""
    counts = np.bincount(y)
    ranks = np.empty(len(y))
    ranks[np.argsort(y, kind="stable")] = np.arange(len(y))
    places: Floats = (ranks - (np.cumsum(counts) - counts)[y] + 0.5) / counts[y]
    return places


def _evenly_spaced(rows: Ints, most: int) -> Ints:
    if len(rows) <= most:
        return rows
    return rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]

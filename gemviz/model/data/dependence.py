"""Our tests for columns and rows that would make a bound false. None can see every dependence.

Each takes a column's values, with NaN for a gap, or a table of such columns.
"""

import math

import numpy as np
from scipy import special

from gemviz.model.arrays import Floats, Ints, Mask

# The highest probability of a false alarm, for each test.
FALSE_ALARM_RATE = 1e-5
# With fewer rows, a pattern may well be chance, or a small example made by hand.
MIN_ROWS = 30
# A column in which this share of the values are distinct could hardly repeat a row by chance.
FINE_SHARE = 0.8
MIN_FINE_VALUES = 10
# A column with more values than this, each of one class, may name the things that were measured.
MAX_PLAIN_CATEGORIES = 20


def is_serial(column: Floats) -> bool:
    """Detect whole numbers that only rise or fall, or that repeat far less than by chance."""
    values = column[np.isfinite(column)]
    if len(values) < MIN_ROWS or (values != np.floor(values)).any():
        return False
    distinct = np.unique(values)
    if len(distinct) < FINE_SHARE * len(values):
        return False
    if (values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all():
        return True
    if np.ptp(distinct) > 2**53:
        return False
    # By chance, two values are equal half as often as they are one step apart.
    steps = np.diff(distinct).astype(np.int64)
    neighbours = np.count_nonzero(steps == np.gcd.reduce(steps))
    repeats = len(values) - len(distinct)
    rare_repeats = repeats <= len(values) / 100
    chance = special.bdtr(repeats, repeats + neighbours, 1 / 3)
    return bool(rare_repeats and chance < FALSE_ALARM_RATE)


def never_repeats(column: Floats) -> bool:
    """Tell whether a column holds many whole numbers that are all different."""
    values = column[np.isfinite(column)]
    is_whole = bool((values == np.floor(values)).all())
    return is_whole and len(np.unique(values)) == len(values) >= MIN_ROWS


def is_numeric_date(column: Floats) -> bool:
    """Detect dates that are written as yyyymmdd, or as yyyymmddhhmmss."""
    values = column[np.isfinite(column)]
    if not len(values) or (values != np.floor(values)).any():
        return False
    days = values // 10**6 if values.min() >= 10**13 else values
    if not (19000101 <= days.min() <= days.max() <= 21001231):
        return False
    month = days // 100 % 100
    day = days % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())


def is_copy_of_label(column: Floats, y: Ints) -> bool:
    """Detect a column that has one value for each class, and another for every other class."""
    known = np.isfinite(column) & (y >= 0)
    values, labels = column[known], y[known]
    if len(values) < MIN_ROWS:
        return False
    value_of_class = np.zeros(labels.max() + 1)
    value_of_class[labels] = values
    if (value_of_class[labels] != values).any():
        return False
    counts = np.bincount(labels)
    if len(np.unique(value_of_class[counts > 0])) < np.count_nonzero(counts):
        return False
    # Of the n! orders of the column, these match the label: its own, and exchanges of like classes.
    alike = np.unique(counts[counts > 0], return_counts=True)[1]
    log_matches = special.gammaln(counts + 1).sum() + special.gammaln(alike + 1).sum()
    return bool(log_matches - math.lgamma(len(values) + 1) < math.log(FALSE_ALARM_RATE))


def copied_rows(X: Floats, y: Ints) -> Mask:
    """Mark each row that repeats an earlier one, if the table is too fine for chance to do that.

    A row stays if its features also occur with another label, or if all its fine columns are 0 or
    gaps. Many different cases look like that, and their number is part of the distribution.
    """
    copies = np.zeros(len(y), np.bool_)
    # Rows are equal only if their sums are, which is much quicker to rule out.
    is_suspect = _occurs_twice(_row_sums(X))
    suspects = np.flatnonzero(is_suspect)
    if not (len(suspects) and X.shape[1]):
        return copies

    features = _row_codes(X[suspects])
    _, first = np.unique(_row_codes(np.column_stack((features, y[suspects]))), return_index=True)
    copies[np.delete(suspects, first)] = True
    if not copies.any():
        return copies
    distinct = X[~copies]
    repeated = len(np.unique(features[copies[suspects]]))
    fine = _fine_columns(distinct)
    # Chance repeats fewer rows than it puts one step apart. The factor allows for small counts.
    if fine and repeated <= 2 * _count_one_step_apart(distinct, fine[0]):
        fine = []
    elif _repeats_stand_alone(distinct, is_suspect[~copies]):
        fine = list(range(X.shape[1]))
    has_one_label = np.bincount(features[first])[features] == 1
    has_fine_value = (np.nan_to_num(X[suspects][:, fine]) != 0).any(axis=1)
    copies[suspects] &= has_one_label & has_fine_value
    return copies


def _fine_columns(X: Floats) -> list[int]:
    """Return the columns in which most of these distinct rows have a value of their own."""
    enough = max(FINE_SHARE * len(X), MIN_FINE_VALUES)
    counts = (len(np.unique(column[~np.isnan(column)])) for column in X.T)
    return [index for index, count in enumerate(counts) if count >= enough]


def _count_one_step_apart(X: Floats, fine_column: int) -> int:
    """Count the rows that differ from the next in a fine column by at most a step in every column.

    A table of one rounded measurement has many such rows, and as many repeats by chance.
    """
    order = np.argsort(X[:, fine_column])
    is_near = np.ones(len(X) - 1, np.bool_)
    for column in X.T:
        values = np.nan_to_num(column[order]).clip(-1e100, 1e100)
        step = np.diff(np.unique(values)).min(initial=1e100)
        is_near &= np.abs(np.diff(values)) < 1.5 * step
        # The two values that set a column's step are always one step apart.
        if np.count_nonzero(is_near) <= 1:
            return 0
    return int(np.count_nonzero(is_near))


def _repeats_stand_alone(X: Floats, is_repeated: Mask) -> bool:
    """Tell whether many of these distinct rows are repeated, though no other row is much like them.

    Where chance repeats a whole row, it far more often repeats three quarters of one.
    """
    if np.count_nonzero(is_repeated) < MIN_ROWS or X.shape[1] < 2:
        return False
    quarters = np.array_split(np.arange(X.shape[1]), min(X.shape[1], 4))
    sums = [_row_sums(X[:, quarter], seed) for seed, quarter in enumerate(quarters)]
    is_alone = np.ones(len(X), np.bool_)
    for left_out in range(len(sums)):
        is_alone &= ~_occurs_twice(np.delete(sums, left_out, axis=0).sum(axis=0))
    return bool(is_alone[is_repeated].mean() >= FINE_SHARE)


def _row_sums(X: Floats, seed: int = 0) -> Floats:
    """Return a weighted sum of each row. Rows that differ have the same one only by accident."""
    weights = np.random.default_rng(seed).uniform(1, 2, size=(X.shape[1],))
    sums = np.zeros(len(X))
    for weight, column in zip(weights, X.T, strict=True):
        sums += weight * np.nan_to_num(column, nan=0.5).clip(-1e100, 1e100)
    return sums


def _occurs_twice(values: Floats) -> Mask:
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    occurs_twice: Mask = counts[index] > 1
    return occurs_twice


def _row_codes(X: Floats) -> Ints:
    """Number the distinct rows. Gaps are equal, and so are 0 and −0."""
    plain = np.ascontiguousarray(np.where(np.isnan(X), np.nan, X + 0.0))
    codes: Ints = np.unique(plain.view(f"V{8 * X.shape[1]}").ravel(), return_inverse=True)[1]
    return codes


def group_codes(column: Floats) -> Ints:
    """Number the groups of rows that share a value. A row with a gap is a group of its own."""
    codes: Ints = np.unique(column, return_inverse=True, equal_nan=False)[1]
    return codes


def is_nested(inner: Ints, outer: Ints) -> bool:
    """Tell whether each of the `inner` groups lies within one of the `outer`."""
    outer_of = np.zeros(inner.max() + 1, np.intp)
    outer_of[inner] = outer
    return bool((outer_of[inner] == outer).all())


def may_name_groups(column: Floats, y: Ints, is_number: bool) -> bool:
    """Detect a column with many repeated values, each of which has a single label.

    It may number the things that were each measured several times, or it may be a good feature.
    """
    known = np.isfinite(column)
    values, labels = column[known], y[known]
    if is_number and (values != np.floor(values)).any():
        return False
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if np.count_nonzero(sizes > 1) <= MAX_PLAIN_CATEGORIES or not is_nested(codes, labels):
        return False
    shares = np.bincount(labels) / len(labels)
    log_shares = np.log(shares[shares > 0])
    size_values, size_counts = np.unique(sizes, return_counts=True)
    log_chances = special.logsumexp(np.outer(size_values, log_shares), axis=1)
    if log_chances @ size_counts >= math.log(FALSE_ALARM_RATE):
        return False
    # A measurement that decides the label does so by a few thresholds, and not value by value.
    label_of = np.zeros(len(sizes), np.intp)
    label_of[codes] = labels
    changes = int(np.count_nonzero(label_of[1:] != label_of[:-1]))
    return not is_number or changes > 2 * len(log_shares)

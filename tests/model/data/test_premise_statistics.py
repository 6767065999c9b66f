"""Our own statistics against scipy's and scikit-learn's, and the properties of the checks."""

from datetime import datetime

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gemviz.model.data import dependence
from gemviz.model.data.order import come_in_runs, mann_whitney_p_value, neighbours_vote
from gemviz.model.deployment.batch import (
    FALSE_REFUTATION_RATE,
    fisher_p_value,
    refutation_by_labels,
)

generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(60, 400)


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), min_size=2, max_size=80))
def test_mann_whitney_agrees_with_scipy(pairs):
    values, marked = map(np.array, zip(*pairs, strict=True))
    assume(0 < marked.sum() < len(marked) and np.ptp(values))
    expected = stats.mannwhitneyu(
        values[marked], values[~marked], alternative="greater", method="asymptotic"
    )
    assert mann_whitney_p_value(values, marked) == pytest.approx(expected.pvalue)


@given(st.tuples(*[st.integers(0, 3000)] * 4))
def test_fisher_agrees_with_scipy(counts):
    odd, plain, old_odd, old_plain = counts
    expected = stats.fisher_exact([[odd, plain], [old_odd, old_plain]], alternative="greater")
    found = fisher_p_value(odd, odd + plain, old_odd, old_odd + old_plain)
    assert found == pytest.approx(expected.pvalue, rel=1e-6, abs=1e-300)


@pytest.mark.parametrize(("rows", "bound"), [(10, 0.3), (200, 0.05), (900, 0.01)])
def test_labels_refute_a_bound_from_the_count_that_scipy_gives(rows, bound):
    refuting = [wrong for wrong in range(rows + 1) if refutation_by_labels(wrong, rows, bound)]
    most = int(stats.binom.isf(FALSE_REFUTATION_RATE, rows, bound))
    assert refuting == [*range(most + 1, rows + 1)]


@given(generators, st.integers(1, 6), st.integers(2, 5))
def test_the_vote_agrees_with_scikit_learn(rng, features, classes):
    X = rng.normal(size=(120, features + 1)) * [0, *10.0 ** rng.integers(-3, 4, features)]
    y = rng.integers(classes, size=60)
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier(5)).fit(X[:60], y)
    assert neighbours_vote(X[:60], y, X[60:]).tolist() == theirs.predict(X[60:]).tolist()


@given(generators, sizes, st.integers(1, 6))
def test_a_random_walk_has_runs_until_it_is_shuffled(rng, rows, features):
    X, y = rng.normal(size=(3 * rows, features)).cumsum(axis=0), rng.integers(2, size=3 * rows)
    # A single such column is what sorting gives.
    assert come_in_runs(X, y) == (features > 1)
    assert not come_in_runs(rng.permutation(X), y)


@given(generators, sizes, st.integers(-(10**9), 10**9), st.integers(1, 100))
def test_a_count_is_serial_in_any_order_and_with_any_step(rng, rows, start, step):
    values = start + step * rng.permutation(rows).astype(float)
    assert dependence.is_serial(np.append(values, np.nan))
    assert not dependence.is_serial(values + 0.5)


@given(generators, sizes, st.integers(2, 10**7))
def test_independent_whole_numbers_are_not_serial(rng, rows, span):
    assert not dependence.is_serial(rng.integers(span, size=rows).astype(float))


@given(st.lists(st.datetimes(datetime(1900, 1, 1), datetime(2100, 12, 31)), min_size=1))
def test_any_dates_are_told_and_one_wrong_month_spoils_them(times):
    for style, wrong in (("%Y%m%d", 20201301), ("%Y%m%d%H%M%S", 20201301000000)):
        values = np.array([float(time.strftime(style)) for time in times])
        assert dependence.is_numeric_date(values)
        assert not dependence.is_numeric_date(np.append(values, wrong))


@given(generators, sizes, st.integers(2, 6))
def test_a_renamed_label_is_a_copy_until_one_cell_differs(rng, rows, classes):
    y = rng.permutation(np.arange(rows) % classes)
    column = rng.normal(size=classes)[y]
    assert dependence.is_copy_of_label(column, y)
    assert not dependence.is_copy_of_label(np.zeros(rows), y)
    column[0] += 1
    assert not dependence.is_copy_of_label(column, y)


@given(generators, sizes, st.integers(1, 12), st.integers(0, 8))
def test_only_later_repeats_of_a_row_are_copies(rng, rows, features, decimals):
    X = rng.normal(size=(rows, features)).round(decimals)
    X[rng.random(X.shape) < 0.02] = np.nan
    picks = rng.integers(rows, size=2 * rows)
    X, y = X[picks], rng.integers(2, size=rows)[picks]
    keys = [(row + 0.0).tobytes() + bytes([label]) for row, label in zip(X, y, strict=True)]
    is_repeat = np.array([keys.index(key) < place for place, key in enumerate(keys)])
    copies = dependence.copied_rows(X, y)
    assert not (copies & ~is_repeat).any()
    if features >= 10 and decimals:
        assert copies.tolist() == is_repeat.tolist()


@given(st.lists(st.sampled_from([np.nan, -1.5, 0.0, 2.0, 7.0]), min_size=1, max_size=30))
def test_rows_share_a_group_if_they_share_a_value(values):
    column = np.array(values)
    codes = dependence.group_codes(column)
    alike = (column[:, None] == column) | np.eye(len(column), dtype=bool)
    assert ((codes[:, None] == codes) == alike).all()


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=8))
def test_groups_are_nested_if_each_has_one_outer_group(pairs):
    inner, outer = np.array(pairs).T
    assert dependence.is_nested(inner, outer) == (len({*pairs}) == len({*inner}))


@given(generators, st.integers(40, 100), st.integers(2, 6))
def test_a_column_may_name_groups_unless_a_threshold_or_chance_explains_it(rng, groups, size):
    codes = np.repeat(np.arange(groups), size)
    column, by_group = codes.astype(float), rng.permutation(np.arange(groups) % 2)[codes]
    assert dependence.may_name_groups(column, by_group, is_number=True)
    assert not dependence.may_name_groups(column, (codes < groups / 2) * 1, is_number=True)
    assert not dependence.may_name_groups(column, rng.permutation(by_group), is_number=False)

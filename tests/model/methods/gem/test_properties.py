"""What holds for every fit."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gemviz.model import UNKNOWN, fit_gem
from tests.model.methods.gem.comparing import assert_same_fit, assert_same_regions, outline
from tests.model.methods.gem.samples import grid, random_labels, rotation, shells

quick = settings(derandomize=True, deadline=None, max_examples=60)

generators = st.integers(0, 2**32).map(np.random.default_rng)
dimensions = st.sampled_from([2, 2, 2, 1, 3])
sizes = st.integers(2, 60)
ks = st.integers(1, 30)

in_general_position = st.builds(shells, generators, sizes, dimensions)
on_a_grid = st.builds(
    lambda rng, n, dimension: (grid(rng, n, dimension), random_labels(rng, n)),
    generators,
    sizes,
    dimensions,
)
any_data = in_general_position | on_a_grid


@quick
@given(any_data, ks)
def test_no_training_row_is_misclassified(data, k):
    X, y = data
    assert not (fit_gem(X, y, k).predict(X) == 1 - y).any()


@quick
@given(in_general_position, ks)
def test_without_ties_the_support_has_k_rows_unless_all_are_classified(data, k):
    X, y = data
    fit = fit_gem(X, y, k)
    assert not fit.tied
    assert 0 not in fit.support
    if fit.complete:
        assert len(fit.support) < k
        assert (fit.predict(X) == y).all()
    else:
        assert len(fit.support) == k
        assert UNKNOWN in fit.predict(X)


@quick
@given(on_a_grid, ks)
def test_only_ties_push_the_support_past_k(data, k):
    fit = fit_gem(*data, k)
    assert fit.complete or len(fit.support) >= k
    assert fit.tied or len(fit.support) <= k


@quick
@given(any_data, ks)
def test_row_0_and_the_support_give_the_same_classifier(data, k):
    X, y = data
    fit = fit_gem(X, y, k)
    rows = np.array([0, *fit.support])
    refit = fit_gem(X[rows], y[rows], k)
    assert refit.support == tuple(range(1, len(rows)))
    assert_same_regions(refit, fit, tolerance=1e-9)
    assert (refit.predict(X) == fit.predict(X)).all()


@quick
@given(any_data, ks, generators)
def test_the_order_of_the_later_rows_does_not_matter(data, k, rng):
    X, y = data
    order = np.append(0, 1 + rng.permutation(len(X) - 1))
    fit, shuffled = fit_gem(X, y, k), fit_gem(X[order], y[order], k)
    assert_same_regions(shuffled, fit, tolerance=1e-9)
    # Of repeated rows the first stands for all, so compare places rather than row numbers.
    places = [sorted(X[rows].tolist()) for rows in ([*fit.support], order[[*shuffled.support]])]
    assert places[0] == places[1]
    assert (shuffled.predict(X) == fit.predict(X)).all()


@quick
@given(in_general_position, ks, generators)
def test_swapping_the_labels_swaps_the_answers(data, k, rng):
    X, y = data
    fit, swapped = fit_gem(X, y, k), fit_gem(X, 1 - y, k)
    assert_same_fit(swapped, fit)
    probes = rng.normal(size=(200, X.shape[1]))
    answers = fit.predict(probes)
    assert (swapped.predict(probes) == np.where(answers == UNKNOWN, UNKNOWN, 1 - answers)).all()


def assert_unchanged_by(move, data, k, rng):
    X, y = data
    fit, moved = fit_gem(X, y, k), fit_gem(move(X), y, k)
    assert outline(moved) == outline(fit)
    probes = np.vstack((X, rng.normal(size=(200, X.shape[1]))))
    assert (moved.predict(move(probes)) == fit.predict(probes)).all()


@quick
@given(in_general_position, ks, generators, st.integers(0, 6))
def test_shifting_changes_nothing(data, k, rng, exponent):
    shift = 10.0**exponent * rng.uniform(-1, 1, data[0].shape[1])
    assert_unchanged_by(lambda X: X + shift, data, k, rng)


@quick
@given(in_general_position, ks, generators)
def test_rotating_changes_nothing(data, k, rng):
    turn = rotation(rng, data[0].shape[1])
    assert_unchanged_by(lambda X: X @ turn, data, k, rng)


@quick
@given(in_general_position, ks, generators, st.floats(-6, 6))
def test_scaling_changes_nothing(data, k, rng, exponent):
    assert_unchanged_by(lambda X: X * 10**exponent, data, k, rng)

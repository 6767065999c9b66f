"""The universal measure on a line, against brute force in exact arithmetic."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemviz.model import OnlineTcm, UniversalMeasure, UniversalOnLine, run_tcm
from tests.model.tcm import by_definition


def assert_equals_brute_force(x, y, k):
    X, measure = np.array(x, dtype=float)[:, None], UniversalOnLine(k, seed=2)
    distances, sigmas = by_definition.distance_table(X), UniversalMeasure(seed=2).sigmas(len(y))

    def scores(labels):
        return by_definition.universal_scores(distances, labels, sigmas, k)

    run = run_tcm(X, y, measure=measure, labels=range(3))
    assert run.p_values.tolist() == by_definition.all_p_values(scores, y, 3, run.taus)
    votes = min(k, len(y) - 1)
    assert measure.scores(X, np.array(y)).tolist() == [votes * score for score in scores(y)]


@settings(max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2)), min_size=1, max_size=20),
    st.integers(1, 6),
)
def test_small_cases(rows, k):
    assert_equals_brute_force(*map(list, zip(*rows, strict=True)), k)


@pytest.mark.parametrize("k", [1, 3, 4])
def test_lone_points_beside_large_groups_of_equal_x(k):
    rng = np.random.default_rng(k)
    x = rng.choice(7, 60, p=[0.02, 0.45, 0.02, 0.02, 0.02, 0.45, 0.02])
    assert_equals_brute_force(x, rng.integers(3, size=60).tolist(), k)


@pytest.mark.parametrize("scale", [1, 1e-20], ids=["distinct", "distances that round alike"])
def test_fractions(scale):
    rng = np.random.default_rng(0)
    x = [1, -1, *(scale * rng.normal(size=20))]
    assert_equals_brute_force(x, rng.integers(3, size=22).tolist(), 3)


def test_an_object_that_is_tried_and_replaced_leaves_no_trace():
    rng = np.random.default_rng(0)
    X, y = rng.random((50, 1)), rng.integers(2, size=50).tolist()
    tcm = OnlineTcm([0, 1], measure=UniversalOnLine(3))
    for x, label in zip(X, y, strict=True):
        tcm.predict(1 - x)
        tcm.predict(x)
        tcm.learn(label)
    expected = run_tcm(X, y, measure=UniversalOnLine(3))
    np.testing.assert_array_equal(tcm.result().p_values, expected.p_values)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="needs 1 feature, got 2"):
        run_tcm([[0, 0]], [0], measure=UniversalOnLine())
    with pytest.raises(ValueError, match="k must be a whole number from 1"):
        UniversalOnLine(0)

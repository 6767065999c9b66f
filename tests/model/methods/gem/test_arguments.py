"""A bad argument gets a message that names it, the rule and the value."""

import numpy as np
import pytest

from gemviz.model import fit_gem

X = [(0, 0), (1, 0), (0, 1)]
Y = [0, 1, 1]


@pytest.mark.parametrize("k", [0, -1, 1.5, 2.0, True, "3", None])
def test_bad_k(k):
    with pytest.raises(ValueError, match=f"k must be a whole number of at least 1, got {k!r}"):
        fit_gem(X, Y, k)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([0, 1, 2], r"shape \(rows, features\), got \(3,\)"),
        (np.empty((3, 0)), r"shape \(rows, features\), got \(3, 0\)"),
        (np.empty((0, 2)), "at least one row"),
        ([(0, 0), (1,), (0, 1)], "real numbers"),
        ([(0, 0), (1, "a"), (0, 1)], "real numbers"),
        ([(0, 0), (1, 1j), (0, 1)], "complex"),
        ([(0, 0), (1, np.nan), (0, 1)], "finite .* got nan in row 1"),
        ([(0, 0), (1, 0), (-np.inf, 1)], "finite .* got -inf in row 2"),
        ([(1e60, 0), (1, 0), (0, 1)], r"got 1e\+60 in row 0"),
    ],
)
def test_bad_points(points, message):
    with pytest.raises(ValueError, match=f"^X must .*{message}"):
        fit_gem(points, Y, 1)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], r"shape \(3,\), one label per row, got \(2,\)"),
        ([[0], [1], [1]], r"got \(3, 1\)"),
        ([0, 1, -1], "whole numbers from 0 to 999, got -1 in row 2"),
        ([0, np.nan, 1], "got nan in row 1"),
        (["a", "b", "a"], "got 'a' in row 0"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(ValueError, match=f"^y must .*{message}"):
        fit_gem(X, labels, 1)


def test_predict_needs_the_same_features():
    with pytest.raises(ValueError, match="X must have 2 features, got 3"):
        fit_gem(X, Y, 1).predict([(0, 0, 0)])


def test_numpy_types_and_a_k_beyond_the_rows_are_fine():
    fit = fit_gem(np.array(X, dtype=np.uint8), np.array(Y, dtype=bool), np.int64(99))
    assert fit.predict(X).tolist() == Y


def test_regions_cannot_be_written_to():
    region = fit_gem(X, Y, 1).regions[0]
    for array in (region.A, region.b, region.origin):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1

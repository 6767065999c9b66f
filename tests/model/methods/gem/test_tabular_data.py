"""Yes/no, 1-to-5, one-hot and dependent columns, whose constraints depend on each other."""

from itertools import combinations
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import UNKNOWN, fit_gem
from gemviz.model.methods.gem.general.solver import solve_general
from gemviz.model.methods.gem.program import ELLIPSOID, LADDERS, SPHERE
from tests.model.methods.gem.comparing import outline
from tests.model.methods.gem.samples import TABULAR, one_to_five, random_labels, yes_no
from tests.stress.awkward_fits import like_tables


def shortest_b(offsets):
    """By brute force: the shortest b through some of `offsets` (n, d) that leaves all out."""
    subsets = (
        np.array(some)
        for size in range(1, offsets.shape[1] + 1)
        for some in combinations(offsets, size)
    )
    through = (np.linalg.lstsq(some, np.ones(len(some)))[0] for some in subsets)
    return min((b for b in through if (offsets @ b > 1 - 1e-9).all()), key=np.linalg.norm)


def test_a_table_on_which_nnls_stops_short():
    rows = np.loadtxt(Path(__file__).with_name("yes_no.csv"), delimiter=",", skiprows=1)
    X, y = rows[:, :-1], rows[:, -1]
    fit = fit_gem(X, y, 6)
    assert_allclose(fit.regions[0].b, shortest_b(X[y != y[0]] - X[0]), atol=1e-12)
    assert fit.predict(X).tolist() == y.tolist()


def test_false_weights_are_found_again(monkeypatch):
    monkeypatch.setattr("scipy.optimize.nnls", lambda A, b, maxiter: (np.eye(len(A.T))[0], 0.5))
    rng = np.random.default_rng(0)
    for _ in range(20):
        offsets = np.unique(yes_no(rng, 12, 4), axis=0)
        offsets = offsets[offsets.any(axis=1)]
        assert_allclose(solve_general(SPHERE, offsets.T).b, shortest_b(offsets), atol=1e-12)


@pytest.mark.parametrize("ladder", LADDERS)
@pytest.mark.parametrize("place", TABULAR)
def test_no_training_row_is_misclassified(place, ladder):
    rng = np.random.default_rng(0)
    for dimension in (3, 5, 8, 12):
        X, y = place(rng, 40, dimension), random_labels(rng, 40)
        answers = fit_gem(X, y, LADDERS[ladder].top.freedom(dimension) + 5, ladder=ladder).predict(
            X
        )
        assert ((answers == y) | (answers == UNKNOWN)).all()


def test_a_weight_left_as_rounding_error_is_not_active():
    """In this sample of the stress run, nnls fails and BVLS leaves a weight of 10⁻¹⁷."""
    _, ladder, X, y, k = like_tables(11040)
    answers = fit_gem(X, y, k, ladder=ladder).predict(X)
    assert ((answers == y) | (answers == UNKNOWN)).all()


def test_a_gap_of_rounding_error_admits_no_half_space():
    """In this sample of the stress run, dependent columns leave one of 10⁻¹⁵."""
    _, ladder, X, y, k = like_tables(18845)
    fit = fit_gem(X, y, k, ladder=ladder)
    # Moving all points changes only the rounding.
    assert outline(fit) == outline(fit_gem(X + 1, y, k, ladder=ladder))
    answers = fit.predict(X)
    assert ((answers == y) | (answers == UNKNOWN)).all()


def test_a_very_slight_curvature():
    """This sample of the stress run has one of 10⁻⁵, past which full Newton steps leap."""
    place, _, X, y, _ = like_tables(1300)
    assert place is one_to_five
    offsets = X[y != y[0]] - X[0]
    found = solve_general(ELLIPSOID, offsets.T)
    curvatures = np.linalg.eigvalsh(found.A)
    assert 1e-7 < curvatures[2] / curvatures[-1] < 1e-4

    A, b = cp.Variable(found.A.shape, PSD=True), cp.Variable(len(found.b))
    levels = cp.sum(cp.multiply(offsets @ A, offsets), axis=1) + offsets @ b
    least = cp.Problem(cp.Minimize(cp.trace(A)), [levels >= 1]).solve(cp.CLARABEL)
    # Clarabel stops at a gap of 10⁻⁸.
    assert np.trace(found.A) == pytest.approx(least, rel=1e-6)

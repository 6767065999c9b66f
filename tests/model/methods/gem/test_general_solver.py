"""What only the solver for any dimension has to cope with."""

import subprocess
import sys

import cvxpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import SolverError, fit_gem
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.general.solver import least_distance, solve_general
from gemviz.model.methods.gem.planar.solver import solve_planar
from gemviz.model.methods.gem.program import ELLIPSOID, SPHERE
from tests.model.methods.gem.comparing import assert_same_fit, outline
from tests.model.methods.gem.samples import rotation, shells


@pytest.fixture
def data():
    return shells(np.random.default_rng(0), 80, 3)


@pytest.mark.parametrize("construction", [ELLIPSOID, SPHERE])
@pytest.mark.parametrize("turned", [False, True])
def test_flat_data_give_the_region_of_their_plane(construction, turned):
    rng = np.random.default_rng(0)
    for _ in range(10):
        plane = (rotation(rng, 4) if turned else np.eye(4))[:, :2]
        offsets = rng.normal(size=(2, 12))
        flat, planar = (
            solve_general(construction, plane @ offsets),
            solve_planar(construction, offsets),
        )
        A = planar.A[0, 0] * np.eye(4) if construction is SPHERE else plane @ planar.A @ plane.T
        assert_allclose(flat.A, A, atol=1e-9)
        assert_allclose(flat.b, plane @ planar.b, atol=1e-9)
        assert sorted(flat.basis) == sorted(planar.basis)


@pytest.mark.slow
@pytest.mark.parametrize("stretch", [1e2, 1e4])
def test_features_in_very_different_units(stretch):
    rng = np.random.default_rng(0)
    for _ in range(15):
        X, y = shells(rng, 60, 2)
        X *= (1, stretch)
        assert outline(GemChain(X, y, solve_general).fit(12)) == outline(fit_gem(X, y, 12))


@pytest.mark.parametrize("gap", [1, 1e-4, 1e-8])
def test_least_distance_stays_exact_for_a_narrow_gap(gap):
    rows = np.array([(-1, gap), (3, 5 * gap), (2, gap), (0, 1.5 * gap)])
    x, holding = least_distance(rows, np.ones(4))
    assert_allclose(rows[[0, 2]] @ x, 1, rtol=1e-12)
    assert holding.tolist() == [0, 2]


def test_least_distance_does_not_squeeze_through_rounding_error():
    rows = np.array([(0.1, 0.2), (0.4, 0.8)]) - (0.3, 0.6)
    assert least_distance(rows, np.ones(2)) is None


def break_cvxpy(monkeypatch, times):
    solve, failures = cvxpy.Problem.solve, iter(range(times))

    def failing(problem, *arguments, **options):
        if next(failures, None) is not None:
            raise cvxpy.SolverError("out of order")
        return solve(problem, *arguments, **options)

    monkeypatch.setattr(cvxpy.Problem, "solve", failing)


def test_a_failure_is_retried(data, monkeypatch):
    expected = fit_gem(*data, 12)
    break_cvxpy(monkeypatch, times=2)
    assert_same_fit(fit_gem(*data, 12), expected)


def test_a_lasting_failure_is_an_error_that_leaves_the_chain_usable(data, monkeypatch):
    chain = GemChain(*data)
    with monkeypatch.context() as patch:
        break_cvxpy(patch, times=1000)
        with pytest.raises(SolverError, match="step 2a could not be solved"):
            chain.fit(12)
    assert_same_fit(chain.fit(12), fit_gem(*data, 12))


def test_a_coarse_answer_from_cvxpy_is_refined_to_the_same_fit(data, monkeypatch):
    expected = fit_gem(*data, 25)
    monkeypatch.setattr("gemviz.model.methods.gem.general.refine.ACCURACY", 1e-4)
    assert_same_fit(fit_gem(*data, 25), expected)


def test_the_plane_needs_neither_cvxpy_nor_scipy_optimize():
    script = (
        "import sys; from gemviz.model import fit_gem;"
        "fit_gem([(0, 0), (1, 0), (-1, 1), (-1, -1)], [0, 1, 1, 1], 5);"
        "print(sorted({'cvxpy', 'scipy.optimize'} & sys.modules.keys()))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stdout.strip() == b"[]"

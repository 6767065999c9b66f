"""Axis-aligned ellipsoids where the optimum is tied, and the tie-breaks must settle it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import fit_gem
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.general.solver import solve_general
from gemviz.model.methods.gem.planar.solver import solve_planar
from gemviz.model.methods.gem.program import AXIS_ALIGNED
from tests.model.methods.gem import samples
from tests.model.methods.gem.comparing import assert_same_fit, outline
from tests.model.methods.gem.exact_axis_aligned import exact_optimum


def coefficients(solution):
    assert solution.optimal
    assert solution.A[0, 1] == solution.A[1, 0] == 0
    return np.append(np.diag(solution.A), solution.b)


@pytest.mark.parametrize("solve", [solve_planar, solve_general])
@pytest.mark.parametrize(
    ("points", "expected"),
    [
        pytest.param([(2, 0), (-2, 0), (0, 1), (0, -1)], (1 / 4, 1, 0, 0), id="ellipse"),
        pytest.param([(2, 1), (-2, -1)], (1 / 4, 0, 0, 0), id="the cheaper axis bends"),
        pytest.param([(1, 0), (-1, 0), (0, 2)], (1, 0, 0, 1 / 2), id="least b"),
        pytest.param([(1, 1), (-1, -1), (1, -1), (-1, 1)], (0, 1, 0, 0), id="least A11"),
        pytest.param([(1, 1), (-1, -1), (2, 0)], (1 / 4, 3 / 4, 0, 0), id="b, then A11"),
    ],
)
def test_programs_solved_by_hand(solve, points, expected):
    assert_allclose(exact_optimum(points), expected, atol=1e-12)
    solution = solve(AXIS_ALIGNED, np.array(points, dtype=float).T)
    assert_allclose(coefficients(solution), expected, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("place", [samples.grid, samples.stretched_grid])
def test_the_planar_solver_equals_exact_arithmetic(place):
    rng = np.random.default_rng(0)
    for _ in range(40):
        points = place(rng, int(rng.integers(4, 12)))
        points = points[points.any(axis=1)]
        reach = np.abs(points).max(axis=0).clip(min=1)
        units = np.append(reach**2, reach)
        found = coefficients(solve_planar(AXIS_ALIGNED, points.T))
        assert_allclose(found * units, exact_optimum(points) * units, atol=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    "place", [samples.grid, samples.decimal_grid, samples.line, samples.circles]
)
def test_the_two_solvers_agree(place):
    rng = np.random.default_rng(0)
    for k in [4, 7, 12, 50] * 10:
        n = int(rng.integers(3, 40))
        X, y = place(rng, n), samples.random_labels(rng, n)
        general = GemChain(X, y, solve_general, ladder="axis-aligned").fit(k)
        assert_same_fit(general, fit_gem(X, y, k, ladder="axis-aligned"))


@pytest.mark.slow
@pytest.mark.parametrize("dimension", [3, 4])
def test_ties_in_space_depend_on_neither_rounding_nor_order(dimension):
    rng = np.random.default_rng(0)
    for _ in range(20):
        X = np.unique(samples.grid(rng, 40, dimension), axis=0)
        X = X[np.abs(X).sum(axis=1).argsort()]
        y = samples.random_labels(rng, len(X))
        fit = fit_gem(X, y, 14, ladder="axis-aligned")
        in_decimals = fit_gem(np.round(X / 10 + 2.7, 1), y, 14, ladder="axis-aligned")
        assert outline(in_decimals) == outline(fit)
        order = np.append(0, 1 + rng.permutation(len(X) - 1))
        reordered = fit_gem(X[order], y[order], 14, ladder="axis-aligned")
        assert sorted(order[list(reordered.support)]) == list(fit.support)

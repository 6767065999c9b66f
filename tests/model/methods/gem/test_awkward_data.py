"""Data far from general position: both solvers must fit them, and agree."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import fit_gem
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.general.solver import solve_general
from gemviz.model.methods.gem.planar.solver import solve_planar
from gemviz.model.methods.gem.program import ELLIPSOID
from tests.model.methods.gem import samples
from tests.model.methods.gem.comparing import assert_same_fit, outline


def draws(place, count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        n = int(rng.integers(3, 40))
        yield place(rng, n), samples.random_labels(rng, n), int(rng.choice([3, 4, 7, 12, 50]))


@pytest.mark.slow
@pytest.mark.parametrize("place", samples.AWKWARD)
def test_no_training_row_is_misclassified(place):
    for X, y, k in draws(place, 200):
        fit = fit_gem(X, y, k)
        assert not (fit.predict(X) == 1 - y).any()
        assert fit.complete or fit.tied or len(fit.support) == k


@pytest.mark.slow
@pytest.mark.parametrize(
    "place",
    [samples.grid, samples.decimal_grid, samples.turned_grid, samples.line, samples.circles],
)
def test_the_two_solvers_agree(place):
    for X, y, k in draws(place, 60):
        assert_same_fit(GemChain(X, y, solve_general).fit(k), fit_gem(X, y, k))


@pytest.mark.parametrize("dimension", [3, 4])
def test_a_grid_in_decimals_fits_like_one_in_whole_numbers(dimension):
    for X, y, k in draws(lambda rng, n: samples.grid(rng, n, dimension), 40):
        fit = fit_gem(X, y, k)
        assert outline(fit_gem(np.round(X / 10 + 2.7, 1), y, k)) == outline(fit)
        assert not (fit.predict(X) == 1 - y).any()


def test_the_exchange_does_not_cycle_on_ties():
    points = np.array([(-1, 0), (0, 2), (1, -2), (1, 1), (1, 0), (0, -2), (1, 2)]) * (1e6, 1)
    solution = solve_planar(ELLIPSOID, points.T)
    # The points on the axes fix b and the diagonal of A. The fourth bounds A₁₂ from below.
    assert solution.optimal
    assert_allclose(solution.A, [(1e-12, -1.25e-7), (-1.25e-7, 0.25)], rtol=1e-9)


def test_the_shortest_b_is_found_along_a_long_axis():
    points = np.array([(0, -1), (0, 4), (2, 3), (-1, 3)]) * (1e6, 1)
    # The first two fix b₂. Any b₁ would give the same trace.
    assert_allclose(solve_planar(ELLIPSOID, points.T).b * (1e6, 1), (0, -0.75), atol=1e-12)

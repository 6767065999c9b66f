"""Both solvers against the literal cvxpy statement of the algorithm, on data with a density."""

from collections import Counter

import numpy as np
import pytest

from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.general.refine import BATCH
from gemviz.model.validation.mechanisms import MECHANISMS
from tests.model.methods.gem.comparing import assert_same_fit
from tests.model.methods.gem.samples import shells
from tests.reference_gem import reference_gem

# An objective that is right to 1e-11 leaves the reference's A and b right to about its square root.
REFERENCE_ACCURACY = 1e-4


def checked_fit(X, y, k):
    fit = fit_gem(X, y, k)
    assert_same_fit(fit, reference_gem(X, y, k), REFERENCE_ACCURACY)
    assert not fit.tied
    return fit


@pytest.mark.slow
@pytest.mark.parametrize("name", MECHANISMS)
def test_planar_solver_in_ninety_fits(name):
    rng = np.random.default_rng(list(MECHANISMS).index(name))
    seen = Counter()
    for _ in range(90):
        population = Population(MECHANISMS[name], noise=rng.choice([0, 0.05, 0.2, 0.4]))
        X, y = population.draw(int(rng.integers(10, 300)), rng)
        fit = checked_fit(X, y, int(rng.integers(1, 21)))
        seen.update((region.step, region.shape, len(region.active)) for region in fit.regions)
    assert seen.keys() >= {
        ("2a", "half-plane", 1),
        ("2a", "half-plane", 2),
        ("2a", "parabola", 3),
        ("2a", "parabola", 4),
        ("2a", "ellipse", 5),
        ("2b", "half-plane", 2),
        ("2b", "disc", 3),
        ("2c", "disc", 1),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dimension", "curved"),
    [
        (1, {("2a", "ball")}),
        (3, {("2a", "quadric"), ("2b", "ball")}),
        (4, {("2a", "quadric"), ("2b", "ball")}),
    ],
)
def test_general_solver(dimension, curved):
    rng = np.random.default_rng(dimension)
    seen = set()
    for _ in range(25):
        X, y = shells(rng, int(rng.integers(20, 150)), dimension, noise=rng.choice([0, 0.2]))
        # Either from the centre outwards, or from any point.
        first = rng.integers(2)
        fit = checked_fit(X[first:], y[first:], int(rng.integers(1, 8 * dimension)))
        seen.update((region.step, region.shape) for region in fit.regions)
    assert seen >= {("2a", "half-space"), ("2c", "ball"), *curved}


def test_general_solver_with_more_points_than_it_gives_cvxpy_at_once():
    X, y = shells(np.random.default_rng(0), 10 * BATCH, 3, noise=0)
    # The nearest points then all lie along the short axis, and say little about the others.
    fit = checked_fit(X * (1, 5, 25), y, 18)
    assert fit.regions[0].shape == "quadric"

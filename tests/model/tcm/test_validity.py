"""Vovk's theorem: randomised p-values are independent and uniform; others are conservative."""

from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from gemviz.model import Measure, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.validation.mechanisms import MECHANISMS

POPULATION = Population(MECHANISMS["gaussians"], noise=0.05)
STEPS = 3000
DELTA = 0.2
# A right implementation fails any one check for one seed in a thousand.
FALSE_ALARM = 0.001


def sample(decimals=12):
    X, y = POPULATION.draw(STEPS, np.random.default_rng(0))
    return X.round(decimals), y


def looks_uniform(p_values):
    return stats.kstest(p_values, "uniform").pvalue > FALSE_ALARM


def looks_bernoulli(errors):
    """Compare the eight patterns of three steps in a row with those of independent errors."""
    patterns = np.bincount(errors.reshape(-1, 3) @ [1, 2, 4], minlength=8)
    ones = np.array([pattern.bit_count() for pattern in range(8)])
    expected = patterns.sum() * DELTA**ones * (1 - DELTA) ** (3 - ones)
    return stats.chisquare(patterns, expected).pvalue > FALSE_ALARM


def errors_of(run):
    return np.diff(run.counts(DELTA).errors, prepend=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, info in MEASURES.items() if not info.slow_steps])
@pytest.mark.parametrize("decimals", [0, 12], ids=["tied", "untied"])
def test_randomised_errors_are_independent_with_chance_delta(name, decimals):
    run = run_tcm(*sample(decimals), measure=MEASURES[name].make(POPULATION))
    assert looks_uniform(run.true_p_values)
    assert looks_bernoulli(errors_of(run))
    # The control has the right number of errors, but in bursts.
    assert not looks_bernoulli(np.sort(errors_of(run).reshape(-1, 10)).ravel())


def test_deterministic_p_values_are_conservative_and_not_uniform():
    run = run_tcm(*sample(decimals=0), randomised=False)
    assert not looks_uniform(run.true_p_values)
    assert stats.kstest(run.true_p_values, "uniform", alternative="greater").pvalue > FALSE_ALARM


def test_an_order_that_is_not_random_breaks_the_theorem():
    X, y = sample()
    order = np.argsort(np.abs(X[:, 0]))[::-1]
    run = run_tcm(X[order], y[order])
    assert not looks_uniform(run.true_p_values)
    assert not looks_bernoulli(errors_of(run))


class LaterIsStranger(Measure):
    def scores(self, X, y):
        return np.arange(len(y)) // 2


def exact_error_laws(measure):
    """Return the mean, over all orders of one bag and over τ, of each product of errors."""
    X, y = np.array([[0.0], [1], [1], [2], [5]]), np.array([0, 0, 1, 1, 0])
    chances = []
    for order in map(list, permutations(range(len(y)))):
        high = run_tcm(X[order], y[order], measure=measure, randomised=False).true_p_values
        run = run_tcm(X[order], y[order], measure=measure)
        # The p-value is linear in τ, so two values give the interval that it is uniform on.
        width = (high - run.true_p_values) / (1 - run.taus)
        chances.append(np.clip((0.3 - (high - width)) / width, 0, 1))
    subsets = np.array(list(np.ndindex(*[2] * len(y))))
    return np.prod(np.array(chances)[:, None] ** subsets, axis=2).mean(axis=0), subsets.sum(axis=1)


def test_over_all_orders_of_a_bag_the_errors_are_exactly_independent():
    joint, sizes = exact_error_laws(None)
    np.testing.assert_allclose(joint, 0.3**sizes, rtol=1e-9)
    joint, sizes = exact_error_laws(LaterIsStranger())
    assert not np.allclose(joint, 0.3**sizes, rtol=0.1)

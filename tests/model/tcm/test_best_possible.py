import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from gemviz.model import UniversalMeasure, run_tcm
from gemviz.model.data.order import Purpose, stream
from gemviz.model.data.population import Mechanism, Population
from gemviz.model.tcm.best_possible import best_guess, best_rates, predictabilities
from gemviz.model.tcm.measures import KnownDistribution
from gemviz.model.validation.mechanisms import GAUSSIAN_CENTRE, MECHANISMS

NOISY = Population(MECHANISMS["square"], noise=0.1)
RAMP = Population(
    Mechanism("ramp", "P(1 | x) = x₁", np.copy, lambda X: np.array([1 - X[:, 0], X[:, 0]]))
)
DELTAS = np.linspace(0, 1, 101)
# A fifth of a pixel on a plot 200 high.
CURVE_TOLERANCE = 1e-3


def assert_curves(population, uncertain, empty):
    expected = np.maximum((uncertain, empty), 0)
    np.testing.assert_allclose(best_rates(population, DELTAS), expected, atol=CURVE_TOLERANCE)


@pytest.mark.parametrize("name", ["square", "rings", "checkerboard", "spirals", "flower"])
def test_label_noise_has_straight_curves(name):
    assert_curves(Population(MECHANISMS[name], noise=0.1), 1 - 10 * DELTAS, (DELTAS - 0.1) / 0.9)
    assert_curves(Population(MECHANISMS[name]), 0 * DELTAS, DELTAS)


def test_the_ramp_has_its_closed_form():
    assert_curves(RAMP, 1 - 2 * np.sqrt(DELTAS), 2 * np.sqrt(DELTAS) - 1)


@pytest.mark.parametrize("delta", [0.005, 0.03, 0.2, 0.6])
def test_two_gaussians_against_the_integrals_that_define_the_curves(delta):
    gap = np.linalg.norm(GAUSSIAN_CENTRE)

    def distribution(beta):
        edge = special.logit(beta) / (2 * gap)
        return special.ndtr(edge - gap) - special.ndtr(-edge - gap)

    def area(B):
        return integrate.quad(lambda beta: max(distribution(beta) - B, 0), 0.5, 1)[0]

    if area(0) > delta:
        expected = optimize.brentq(lambda B: area(B) - delta, 0, 1), 0
    else:
        expected = 0, optimize.brentq(lambda B: B + area(B) - delta, 0, 1)
    found = best_rates(Population(MECHANISMS["gaussians"]), delta)
    assert found == pytest.approx(expected, abs=CURVE_TOLERANCE)


def bayesian_regions(population, X, delta):
    """All labels on the least predictable share S(δ), none on the share C(δ), or else the best."""
    uncertain, empty = best_rates(population, delta)
    likeliest, predictability = best_guess(population, X)
    ordered = predictabilities(population)
    below = ordered.searchsorted(predictability, "left")
    equal = ordered.searchsorted(predictability, "right") - below
    quantile = (below + stream(Purpose.TAU, 0).random(len(X)) * equal) / len(ordered)
    regions = likeliest[:, None] == np.arange(population.class_count)
    regions[quantile < uncertain] = True
    regions[quantile < empty] = False
    return regions


@pytest.mark.slow
@pytest.mark.parametrize("name", MECHANISMS)
@pytest.mark.parametrize("skewed", [False, True])
@pytest.mark.parametrize("delta", [0.04, 0.3])
def test_the_bayesian_predictor_errs_at_delta_and_attains_the_curves(name, skewed, delta):
    population, n = Population(MECHANISMS[name], 0.1, skewed), 40_000
    X, y = population.draw(n, np.random.default_rng(0))
    regions = bayesian_regions(population, X, delta)
    counts = (
        (~regions[np.arange(n), y]).sum(),
        regions.all(axis=1).sum(),
        (~regions.any(axis=1)).sum(),
    )

    def fits(rates):
        # Four standard deviations, since there are 48 such comparisons.
        return (np.abs(np.subtract(counts, n * rates)) <= 4 * stats.binom.std(n, rates)).all()

    assert fits(np.array([delta, *best_rates(population, delta)]))
    assert not fits(np.array([delta, *best_rates(population, 1.2 * delta)]))


def excess(population, measure, n, **options):
    """How far the rate of uncertain predictions lies above S at δ = 5%."""
    run = run_tcm(*population.draw(n, np.random.default_rng(0)), measure=measure, **options)
    return run.rates(0.05).uncertain - best_rates(population, 0.05).uncertain


@pytest.mark.slow
@pytest.mark.parametrize("population", [NOISY, RAMP], ids=["noise", "ramp"])
def test_the_p_tcm_reaches_the_success_curve(population):
    # With noise the rate is about 1 − δ/(share of flips so far), which is the less steady of the
    # two. Averaged over 20,000 steps, its standard deviation is 0.5·√(2·9/20,000) = 0.015.
    assert abs(excess(population, KnownDistribution(population), 20_000)) < 3 * 0.015


def test_the_p_tcm_needs_randomising_to_reach_it():
    assert excess(NOISY, KnownDistribution(NOISY), 2000, randomised=False) > 0.4


@pytest.mark.slow
def test_the_universal_tcm_approaches_it_and_the_ratio_does_not():
    assert abs(excess(RAMP, UniversalMeasure(), 5000)) < 0.05 < excess(RAMP, None, 5000)

"""The TCMs for numbers, against their conditional laws and on their own models."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats

from gemviz.model import run_value_tcm
from gemviz.model.tcm.values import MODELS, Past

DRAW = {
    "gaussian": lambda rng, n: rng.normal(1e9, 3, n),
    "poisson": lambda rng, n: rng.poisson(3.5, n),
    "geometric": lambda rng, n: rng.geometric(0.2, n) - 1,
    "uniform": lambda rng, n: rng.uniform(0, 7, n),
}
WRONG = {
    "gaussian": "uniform",
    "poisson": "geometric",
    "geometric": "poisson",
    "uniform": "poisson",
}
STEPS = 50_000
# A right implementation fails any one check for one seed in a thousand.
FALSE_ALARM = 0.001


def errs_at_rate(run, delta):
    return stats.binomtest(int(run.errors(delta).sum()), len(run), delta).pvalue > FALSE_ALARM


@pytest.mark.parametrize("model", MODELS)
def test_each_errs_at_rate_delta_on_its_own_model_only(model):
    rng = np.random.default_rng(0)
    run = run_value_tcm(DRAW[model](rng, STEPS), model)
    assert errs_at_rate(run, 0.05)
    assert stats.kstest(run.p_values, "uniform").pvalue > FALSE_ALARM
    assert stats.pearsonr(run.p_values[:-1], run.p_values[1:]).pvalue > FALSE_ALARM
    assert not errs_at_rate(run_value_tcm(DRAW[WRONG[model]](rng, STEPS), model), 0.05)


@pytest.mark.parametrize("model", MODELS)
def test_the_first_steps_are_exact_too(model):
    rng = np.random.default_rng(0)
    runs = [run_value_tcm(DRAW[model](rng, 4), model, seed=seed) for seed in range(800)]
    for p_values in np.transpose([run.p_values for run in runs]):
        assert stats.kstest(p_values, "uniform").pvalue > FALSE_ALARM


def by_enumeration(values, weight, strangeness):
    """Return the two tails of the last value, over all sequences with the same sum."""
    n, total = len(values), sum(values)
    others = [z for z in product(range(total + 1), repeat=n) if sum(z) == total]
    gaps = [(strangeness(z[-1], n, total) - strangeness(values[-1], n, total), z) for z in others]
    whole = sum(map(weight, others))
    stranger = sum(weight(z) for gap, z in gaps if gap > 0)
    return stranger / whole, sum(weight(z) for gap, z in gaps if gap >= 0) / whole


@pytest.mark.parametrize(
    ("model", "weight", "strangeness"),
    [
        (
            "poisson",
            lambda z: Fraction(1, math.prod(map(math.factorial, z))),
            lambda z, n, t: abs(n * z - t),
        ),
        ("geometric", lambda z: 1, lambda z, n, t: z),
    ],
)
@pytest.mark.parametrize("values", [[0, 0, 0, 3], [2, 2, 2, 0], [1, 5, 0, 2], [3, 0, 4, 1]])
def test_counts_follow_their_conditional_law(model, weight, strangeness, values):
    run, full = run_value_tcm(values, model), run_value_tcm(values, model, randomised=False)
    for step, tau in enumerate(run.taus):
        stranger, as_strange = by_enumeration(values[: step + 1], weight, strangeness)
        assert run.p_values[step] == pytest.approx(stranger + tau * (as_strange - stranger))
        assert full.p_values[step] == pytest.approx(as_strange)
    np.testing.assert_array_equal(run.log_martingale, full.log_martingale)


def test_large_geometric_counts_keep_their_precision():
    values = [10**6] * 3001
    exact = Fraction(math.comb(3000 * 10**6 + 3000, 3000), math.comb(3001 * 10**6 + 3000, 3000))
    run = run_value_tcm(values, "geometric", randomised=False)
    assert run.p_values[-1] == pytest.approx(float(exact), rel=1e-9)


@pytest.mark.parametrize("scale", [1, 1e-170, 1e45])
def test_the_gaussian_p_value_is_a_cap_of_the_sphere(scale):
    values = np.random.default_rng(0).normal(size=12)
    run = run_value_tcm(scale * values, "gaussian")
    for n in range(3, 13):
        gaps = values[:n] - values[:n].mean()
        cosine_squared = gaps[-1] ** 2 / (gaps @ gaps) * n / (n - 1)
        assert run.p_values[n - 1] == pytest.approx(stats.beta.sf(cosine_squared, 0.5, n / 2 - 1))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("delta", [0.01, 0.3, 0.9])
@pytest.mark.parametrize("randomised", [True, False])
@pytest.mark.parametrize("start", [[0, 0, 0], [5]])
def test_the_band_holds_just_the_values_with_p_above_delta(model, delta, randomised, start):
    values = np.array([*start, *np.random.default_rng(0).poisson(4, 20)], dtype=float)
    run = run_value_tcm(values, model, randomised=randomised)
    low, high = run.band(delta)
    candidates = np.arange(700.0) if MODELS[model].whole_numbers else np.arange(700) / 10 + 0.0137
    for step, tau in enumerate(run.taus):
        past = Past.before_each(values).at(np.full(700, step))
        np.testing.assert_array_equal(
            MODELS[model].p_values(past, candidates, np.full(700, tau)) > delta,
            (low[step] <= candidates) & (candidates <= high[step]),
        )
    np.testing.assert_array_equal(run.band(delta, every=4), (low[::4], high[::4]))


@pytest.mark.parametrize("model", MODELS)
def test_a_wild_value_after_equal_ones_leaves_the_martingale_finite(model):
    run = run_value_tcm([0] * 500 + [1, 10**6], model)
    assert run.errors(0.01)[-1]
    assert np.isfinite(run.log_martingale).all()


@pytest.mark.parametrize(
    ("values", "model", "message"),
    [
        ([1], "normal", "one of gaussian, poisson"),
        ([], "gaussian", "n from 1 to"),
        ([[1]], "gaussian", r"shape \(n,\)"),
        (["a"], "gaussian", "real numbers"),
        ([1, np.nan], "gaussian", "got nan in row 1"),
        ([1, 2.5], "poisson", "whole numbers .* got 2.5 in row 1"),
        ([1e7], "poisson", "to 1,000,000"),
        ([-1], "geometric", "whole numbers from 0"),
        ([-0.1], "uniform", "numbers from 0"),
    ],
)
def test_bad_arguments_are_named(values, model, message):
    with pytest.raises(ValueError, match=message):
        run_value_tcm(values, model)

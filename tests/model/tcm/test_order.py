"""The martingales and the runs test, which look for an order that is not random."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import integrate, stats

from gemviz.files.resources import SAMPLES
from gemviz.model import run_tcm
from gemviz.model.data.order import chance_of_so_few_runs, labels_come_in_blocks, shuffled_order
from gemviz.model.data.population import Population
from gemviz.model.tcm.martingale import alarm_step, log_mixture_at, log_simple_mixture
from gemviz.model.validation.mechanisms import MECHANISMS


def log_mixture_by_quadrature(n, a):
    peak = min(1, n / a) if a else 1
    reach = 40 * peak / math.sqrt(n)

    def relative(epsilon):
        return math.exp(n * math.log(epsilon / peak) - (epsilon - peak) * a)

    low, high = max(0, peak - reach), min(1, peak + reach)
    near = [peak * (1 - 10.0**-power) for power in range(8) if peak * 10.0**-power < peak - low]
    area = integrate.quad(relative, low, high, points=near, epsabs=0, limit=200)[0]
    return n * math.log(peak) + (1 - peak) * a + math.log(area)


@pytest.mark.parametrize("n", [1, 2, 30, 1000, 100_000])
def test_the_mixture_is_the_integral_on_both_sides_of_its_switch(n):
    surprises = np.array([0, 0.1 * n, 0.9 * n, n, n + 0.999, n + 1, 1.1 * n, 3 * n, 40 * n])
    expected = [log_mixture_by_quadrature(n, a) for a in surprises]
    found = log_mixture_at(np.full(len(surprises), n), surprises)
    # Quadrature is good to 1.5e-8 of the integral.
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=2e-8)


def test_a_long_calm_run():
    found = log_mixture_at(np.array([10**6]), np.array([1e6]))
    assert found == pytest.approx(-6.682495907498, abs=1e-9)


def test_the_mixture_is_a_fair_bet():
    past = [0.3, 0.01, 0.8]
    # Over p = e⁻ᵗ. The mixture's tail is too heavy to integrate to the end, but known: beyond t
    # lies ∫ S(ε)·e^(−εt) dε.
    near = integrate.quad(
        lambda t: math.exp(log_simple_mixture([*past, math.exp(-t)])[-1] - t), 0, 20
    )
    far = integrate.quad(
        lambda e: math.prod(e * p ** (e - 1) for p in past) * math.exp(-20 * e), 0, 1
    )
    assert near[0] + far[0] == pytest.approx(math.exp(log_simple_mixture(past)[-1]))


@pytest.mark.parametrize("p_values", [[0], [1.1], [np.nan], [[0.5]]])
def test_impossible_p_values_are_refused(p_values):
    with pytest.raises(ValueError, match="p_values must be"):
        log_simple_mixture(p_values)


def test_false_alarms_are_rare_and_small_p_values_raise_one():
    uniform = 1 - np.random.default_rng(0).random((1000, 200))

    def alarms(runs):
        return sum(alarm_step(log_simple_mixture(run)) is not None for run in runs)

    assert alarms(uniform) <= stats.binom.ppf(0.999, 1000, 0.01) < alarms(uniform[:100] ** 1.5)


def test_the_drifting_sample_raises_the_alarm_after_its_change():
    path = next(sample.path for sample in SAMPLES if sample.name == "drift")
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    X, unchanged = Population(MECHANISMS["moons"]).draw(400, np.random.default_rng(0))
    y = rows[:, 2]
    np.testing.assert_allclose(rows[:, :2], X, rtol=0, atol=1e-14)
    np.testing.assert_array_equal(y != unchanged, np.arange(400) >= 200)
    for seed in range(5):
        log_martingale = run_tcm(X, y, seed=seed).log_martingale
        assert 200 < alarm_step(log_martingale) < 300
        assert log_martingale[-1] > math.log(1e4)
    order = shuffled_order(400, seed=0)
    assert alarm_step(run_tcm(X[order], y[order]).log_martingale) is None
    assert alarm_step(run_tcm(X, unchanged).log_martingale) is None


def test_every_order_is_as_likely_as_another():
    seen = Counter(tuple(shuffled_order(3, seed).tolist()) for seed in range(600))
    assert {tuple(sorted(order)) for order in seen} == {(0, 1, 2)}
    assert len(seen) == 6
    assert stats.chisquare(list(seen.values())).pvalue > 0.001
    assert shuffled_order(50, 4).tolist() == shuffled_order(50, 4).tolist()


@pytest.mark.parametrize("marked", range(11))
def test_the_chance_of_few_runs_is_that_among_all_arrangements(marked):
    rows = np.array([np.isin(range(10), chosen) for chosen in combinations(range(10), marked)])
    changes = np.diff(rows).sum(axis=1)
    for row, count in zip(rows, changes, strict=True):
        assert chance_of_so_few_runs(row) == pytest.approx((changes <= count).mean())


@pytest.mark.parametrize("sizes", [(20, 20), (36, 4), (10, 10, 10, 10), (5000, 5000)])
def test_blocks_are_caught(sizes):
    assert labels_come_in_blocks(np.repeat(np.arange(len(sizes)) % 2, sizes))
    assert labels_come_in_blocks(np.repeat(list("abcd")[: len(sizes)], sizes))


@pytest.mark.parametrize("y", [[], [1], [0] * 50, [0, 0, 0, 1, 1, 1], [0, 1] * 50])
def test_too_little_evidence_is_not_blocks(y):
    assert not labels_come_in_blocks(y)


@pytest.mark.slow
@pytest.mark.parametrize("label_count", [2, 5])
def test_random_labels_are_hardly_ever_taken_for_blocks(label_count):
    rows = np.random.default_rng(0).integers(label_count, size=(2000, 40))
    assert sum(map(labels_come_in_blocks, rows)) <= stats.binom.ppf(0.999, 2000, 1e-4)
    assert all(map(labels_come_in_blocks, np.sort(rows[:50])))

"""Verdicts on errors that scipy draws from known laws."""

import numpy as np
import pytest
from scipy import stats

from gemviz.model.data.population import Population
from gemviz.model.guarantee.law import SplitLaw
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource, SplitSource
from gemviz.model.validation.trials import Trials
from gemviz.model.validation.verdict import verdict_of

SQUARE = Population(MECHANISMS["square"])
DRAWN = Experiment(MechanismSource(SQUARE, 200), 5)
SPLIT = Experiment(SplitSource(*SQUARE.draw(147, np.random.default_rng(0))), 5)


def judge(experiment, errors, tied=False):
    flags = np.full(len(errors), tied)
    return verdict_of(
        experiment,
        Trials(errors, errors, 0 * errors, flags, flags, *np.empty((3, len(errors), 0))),
        0.95,
    )


@pytest.mark.parametrize("count", [20, 200, 5000])
@pytest.mark.parametrize("stretch", [1, 1.03, 0.9])
def test_the_numbers_match_scipys(count, stretch):
    law = stats.beta(5, 195)
    errors = stretch * law.rvs(count, random_state=count)
    verdict = judge(DRAWN, errors)
    assert verdict.p_value == pytest.approx(stats.kstest(errors, law.cdf).pvalue, abs=0.003)
    assert verdict.share_over_bound == (errors > law.ppf(0.95)).mean()
    assert (verdict.expected_mean, verdict.expected_share) == pytest.approx((0.025, 0.05))


@pytest.mark.parametrize(
    ("k", "tied", "passed"),
    [
        (5, False, True),
        (4, False, False),
        (6, False, False),
        (5, True, True),
        (4, True, True),
        (6, True, False),
    ],
)
def test_small_errors_fail_only_without_ties(k, tied, passed):
    errors = stats.beta(k, 200 - k).rvs(1000, random_state=0)
    counts = stats.betabinom(49, k, 98 - k).rvs(1000, random_state=0)
    for verdict in (judge(DRAWN, errors, tied), judge(SPLIT, counts / 49, tied)):
        assert verdict.passed == passed
        assert (verdict.p_value is None) == tied


def test_the_p_value_is_valid_for_counts():
    runs = stats.betabinom(49, 5, 93).rvs((400, 300), random_state=0) / 49
    assert np.mean([judge(SPLIT, errors).p_value < 0.05 for errors in runs]) <= 0.05


def test_one_trial_gets_a_cautious_verdict_and_none_gets_an_error():
    assert judge(DRAWN, np.array([0.02])).headline == "Too few trials to tell"
    with pytest.raises(ValueError, match="at least one trial"):
        verdict_of(DRAWN, Trials.joined([]), 0.95)


@pytest.mark.parametrize(("n", "k", "m"), [(98, 5, 49), (2, 1, 1), (2000, 1999, 1000)])
def test_the_split_law_is_scipys_beta_binomial(n, k, m):
    law, expected, counts = SplitLaw(n, k, m), stats.betabinom(m, k, n - k), np.arange(-2, m + 3)
    masses = expected.pmf(counts)
    assert (law.mean, law.standard_deviation) == pytest.approx(
        (expected.mean() / m, expected.std() / m)
    )
    for offset in (0, 0.4):
        shares = (counts + offset) / m
        np.testing.assert_allclose(law.density(shares), m * masses, atol=1e-300)
        np.testing.assert_allclose(law.cdf(shares), masses.cumsum(), atol=1e-300)
        np.testing.assert_allclose(law.tail(shares)[:-1], masses[::-1].cumsum()[-2::-1])
    assert law.bound(0.9) == expected.ppf(0.9) / m
    assert law.bound(0.9, any_k=True) == expected.ppf(1 - 0.1 / (n - 1)) / m

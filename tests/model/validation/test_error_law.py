"""The errors follow the law, as judged by scipy, and the controls do not."""

import numpy as np
import pytest
from scipy import stats

from gemviz.model.data.population import Population
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    SplitSource,
)
from gemviz.model.validation.verdict import verdict_of
from tests.model.validation.survey import LEVEL, p_value
from tests.running import run_trials

X, Y = Population(MECHANISMS["moons"], 0.05).draw(90, np.random.default_rng(0))
FAR_APART = X + 100 * Y[:, None]
SOURCES = {
    **{
        f"{name}, {kind}": MechanismSource(Population(mechanism, *variant), 50)
        for name, mechanism in MECHANISMS.items()
        for kind, variant in (("plain", ()), ("noisy and skewed", (0.1, True)))
    },
    "pure noise": MechanismSource(Population(MECHANISMS["square"], 0.5), 50),
    "smoothed": SmoothedSource(X, Y),
    "smoothed with repeats": SmoothedSource(X.round(), Y, n=40),
    "smoothed with a constant feature": SmoothedSource(X * [1, 0], Y),
    "smoothed far apart": SmoothedSource(FAR_APART, Y),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SOURCES)
def test_ideal_errors_follow_the_beta_for_k_alone(name):
    source, k = SOURCES[name], 3
    trials = run_trials(Experiment(source, k), 400)
    assert p_value(trials.ideal_errors, source.n, k) > LEVEL
    assert p_value(trials.ideal_errors, source.n, k + 1) < LEVEL
    assert (trials.real_errors <= trials.ideal_errors).all()
    assert (trials.real_errors == trials.ideal_errors)[~trials.complete].all()
    assert not trials.unknown[trials.complete].any()
    assert not trials.tied.any()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "k"), [("square", 1), ("square", 29), ("rings", 12)])
def test_the_law_holds_for_long_chains_and_extreme_k(name, k):
    trials = run_trials(Experiment(MechanismSource(Population(MECHANISMS[name]), 30), k), 700)
    assert p_value(trials.ideal_errors, 30, k) > LEVEL
    assert p_value(trials.ideal_errors, 31, k + 1 if k < 29 else k) < LEVEL


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [*SOURCES.values(), SplitSource(X, Y), SplitSource(X.round(1), Y), SplitSource(FAR_APART, Y)],
    ids=[*SOURCES, "splits", "splits with ties", "splits far apart"],
)
def test_the_shifted_control_errs_too_much(source):
    experiment = Experiment(source, 3, cheat=SHIFTED)
    verdict = verdict_of(experiment, run_trials(experiment, 150), 0.95)
    assert not verdict.passed
    assert verdict.mean > verdict.expected_mean


@pytest.mark.slow
def test_counts_on_splits_are_beta_binomial_and_not_beta():
    trials = run_trials(Experiment(SplitSource(X, Y), 6), 1500)
    observed = np.bincount(np.rint(30 * trials.ideal_errors).astype(int).clip(max=8))

    def chi_square(law):
        return stats.chisquare(observed, 1500 * np.append(law.pmf(range(8)), law.sf(7))).pvalue

    assert not trials.tied.any()
    assert chi_square(stats.betabinom(30, 6, 54)) > LEVEL > chi_square(stats.betabinom(30, 7, 53))
    assert p_value(trials.ideal_errors, 60, 6) < LEVEL


def test_splits_with_ties_are_judged_on_one_side():
    experiment = Experiment(SplitSource(X.round(), Y), 6)
    verdict = verdict_of(experiment, run_trials(experiment, 200), 0.95)
    assert verdict.passed
    assert verdict.p_value is None


def test_the_mass_inside_the_interval_is_beta():
    trials = run_trials(Experiment(IntervalSource(10), 2), 3000)
    inside = 1 - trials.ideal_errors
    assert p_value(inside, n=11, k=9) > LEVEL > p_value(inside, n=10, k=8)
    assert (trials.real_errors == trials.ideal_errors).all()

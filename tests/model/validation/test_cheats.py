"""Each cheat breaks the bound, which the honest run on the same samples keeps."""

import numpy as np
import pytest
from scipy import stats

from gemviz.model.arrays import UNKNOWN
from gemviz.model.data.population import Population
from gemviz.model.methods.registry import METHODS
from gemviz.model.validation.cheats import ANSWER_ALL, BEST_START, COPIES, SHIFTED
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.mechanisms import HARD, MECHANISMS
from gemviz.model.validation.sources import MechanismSource, SplitSource
from gemviz.model.validation.verdict import FALSE_ALARM, verdict_of
from tests.running import run_trials

GAUSSIANS = MechanismSource(Population(MECHANISMS["gaussians"]), 200)


@pytest.mark.parametrize("cheat", [None, ANSWER_ALL, COPIES, SHIFTED])
def test_only_a_cheat_breaks_the_bound_too_often(cheat):
    experiment = Experiment(GAUSSIANS, 10, cheat=cheat)
    trials = run_trials(experiment, 30)
    over = np.count_nonzero(trials.real_errors > stats.beta.ppf(0.95, 10, 190))
    too_often = stats.binomtest(over, 30, 0.05, "greater").pvalue < FALSE_ALARM
    assert too_often == (cheat is not None)
    assert verdict_of(experiment, trials, 0.95).passed == (cheat is None)


def test_cheats_start_from_the_honest_sample_and_leave_it_alone():
    honest = inspect_trial(Experiment(GAUSSIANS, 10), 0)
    copies = inspect_trial(Experiment(GAUSSIANS, 10, cheat=COPIES), 0)
    assert np.array_equal(copies.X, np.vstack([honest.X[:100]] * 2))
    best = inspect_trial(Experiment(GAUSSIANS, 10, cheat=BEST_START), 0)
    assert sorted(best.X.tolist()) == sorted(honest.X.tolist())
    unknown = [np.count_nonzero(view.fit.predict(view.X) == UNKNOWN) for view in (best, honest)]
    assert unknown[0] < unknown[1]
    assert inspect_trial(Experiment(GAUSSIANS, 10), 0).real_error == honest.real_error


def test_guesses_fill_only_the_places_without_an_answer():
    source = SplitSource(*GAUSSIANS.draw(np.random.default_rng(0)))
    view = inspect_trial(Experiment(source, 5, cheat=ANSWER_ALL), 0)
    places = np.random.default_rng(1).normal(size=(300, 2))
    own = view.fit.predict(places)
    nearest = np.linalg.norm(places[:, None] - view.X, axis=2).argmin(axis=1)
    assert 0 < np.count_nonzero(own == UNKNOWN) < len(places)
    assert np.array_equal(
        view.tested.predict(places), np.where(own == UNKNOWN, view.y[nearest], own)
    )
    assert view.unknown == 0


@pytest.mark.parametrize("n", [50, 500])
def test_no_n_helps_a_guess_on_the_hard_mechanism(n):
    source = MechanismSource(Population(HARD), n)
    guessing = inspect_trial(Experiment(source, 3, cheat=ANSWER_ALL), 0)
    # Five standard deviations of the mean of 25,000 coin tosses, the fewest test points here.
    assert guessing.real_error == pytest.approx(0.5, abs=0.016)
    assert inspect_trial(Experiment(source, 3), 0).real_error < stats.beta.ppf(0.9999, 3, n - 3)


def test_the_best_start_needs_a_start_to_choose():
    with pytest.raises(ValueError, match="no best start"):
        Experiment(GAUSSIANS, 10, cheat=BEST_START, method=METHODS["hold-out"]())
    with pytest.raises(ValueError, match="rows set aside fix the starting point"):
        Experiment(GAUSSIANS, 10, cheat=BEST_START, set_aside=0.3)

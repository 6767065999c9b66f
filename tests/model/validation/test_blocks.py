"""Trials in a batch, or with kept work, have the numbers that they have one at a time."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from gemviz.analysis.workers import NumberedWorkers
from gemviz.model import UNKNOWN
from gemviz.model.data.population import Population
from gemviz.model.methods.base import Rows
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.validation import blocks
from gemviz.model.validation.cheats import COPIES, SHIFTED
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource, SmoothedSource, SplitSource
from gemviz.model.validation.trials import TrialRun, Trials

X, Y = Population(MECHANISMS["trio"]).draw(90, np.random.default_rng(0))
SOLID = np.column_stack((X, np.random.default_rng(1).random(90)))


def source(name, n=80, noise=0.0):
    return MechanismSource(Population(MECHANISMS[name], noise), n)


def one_at_a_time(experiment, indices):
    views = [inspect_trial(experiment, index) for index in indices]
    overall = [(v.complete, v.tied, v.ideal_error, v.real_error, v.unknown) for v in views]
    by_class = [(*v.class_errors, *chain(*v.class_counts)) for v in views]
    return np.hstack((overall, by_class))


@pytest.fixture(autouse=True)
def kept(monkeypatch):
    monkeypatch.setattr(blocks, "_kept", blocks._Kept())
    return blocks._kept


@pytest.mark.slow
@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(source("rings"), 1),
        Experiment(source("square"), 1, seed=3, cheat=SHIFTED),
        Experiment(source("flower", noise=0.1), 1, method=Gem("axis-aligned")),
        Experiment(source("gaussians"), 1, method=Gem("spheres"), set_aside=0.25),
        Experiment(SmoothedSource(X * (1e4, 1e-3) + (0, 50), Y), 1, method=Gem("balls")),
        Experiment(source("gaussians", 120), 1, method=HoldOut()),
        Experiment(
            SplitSource(SOLID.repeat(2, axis=0), Y.repeat(2)), 1, cheat=COPIES, method=HoldOut()
        ),
    ],
)
def test_any_order_of_k_gives_the_numbers_of_single_trials(experiment, kept):
    indices = range(1000, 1014)
    for k in (12, 13, 3, 50, 11, 1, 30):
        at_k = replace(experiment, k=k)
        rows = blocks.block_rows(at_k, indices, keep=True)
        np.testing.assert_array_equal(rows, one_at_a_time(at_k, indices))
    assert kept.nbytes


def test_a_doubtful_trial_is_run_by_itself(monkeypatch):
    experiment = Experiment(source("rings"), 15)
    monkeypatch.setattr("gemviz.model.methods.gem.batch.chains.NEAR_A_TIE", 0.02)
    alone = []
    monkeypatch.setattr(
        blocks, "inspect_trial", lambda *given: alone.append(given) or inspect_trial(*given)
    )
    rows = blocks.block_rows(experiment, range(30), keep=False)
    assert 0 < len(alone) < 30
    np.testing.assert_array_equal(rows, one_at_a_time(experiment, range(30)))


@pytest.mark.parametrize("learner", ["logistic", pytest.param("trees", marks=pytest.mark.slow)])
def test_the_least_k_is_that_from_which_the_hold_out_answers(learner):
    points, labels = Population(MECHANISMS["trio"], 0.1).draw(400, np.random.default_rng(0))
    fitter = HoldOut(learner).fitter(
        points[:100], labels[:100], aside=Rows(points[100:200], labels[100:200])
    )
    answers, least_k = fitter.first_answers(points)
    for k in range(1, 60):
        assert (np.where(least_k <= k, answers, UNKNOWN) == fitter.fit(k).predict(points)).all()
    assert len(set(least_k)) > 10


def test_another_k_trains_no_learner_and_solves_no_shared_step(monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("this was done before")

    gem = Experiment(source("rings"), 30, method=Gem("spheres"))
    hold_out = Experiment(source("gaussians", 120), 20, method=HoldOut())
    for experiment in (gem, hold_out):
        blocks.block_rows(experiment, range(20), keep=True)
    monkeypatch.setattr("gemviz.model.methods.gem.batch.solver._Search", refuse)
    monkeypatch.setattr("gemviz.model.methods.rating.Scorer.rate", refuse)
    for experiment in (gem, hold_out):
        blocks.block_rows(replace(experiment, k=19), range(20), keep=True)
        with pytest.raises(AssertionError, match="done before"):
            blocks.block_rows(replace(experiment, k=19), range(20), keep=False)


def test_a_run_keeps_its_first_blocks_and_gives_way_to_a_later_run(monkeypatch, kept):
    first, later = (Experiment(source("rings"), 10, seed) for seed in (0, 1))
    blocks.block_rows(first, range(20), keep=True)
    room = 2.5 * kept.nbytes
    monkeypatch.setattr(blocks, "MAX_BYTES_KEPT", room * blocks.worker_count())
    for experiment in (first, later):
        for start in range(0, 100, 20):
            blocks.block_rows(experiment, range(start, start + 20), keep=True)
            assert kept.nbytes <= room
        held = [(run.seed, indices.start) for run, indices in kept._blocks]
        assert held == [(experiment.seed, 0), (experiment.seed, 20)]


def kept_starts():
    return sorted(indices.start for _, indices in blocks._kept._blocks)


@pytest.mark.slow
def test_each_block_goes_back_to_the_worker_that_has_it(monkeypatch):
    monkeypatch.setattr("gemviz.analysis.workers.worker_count", lambda: 2)
    with NumberedWorkers() as workers:
        for k in (5, 6, 7):
            run = TrialRun(Experiment(source("square"), k), 1000, workers, brief=True)
            parts = []
            while not run.done:
                parts.append(run.poll(1))
            assert len(Trials.joined(parts)) == 1000
        held = [workers.worker(number).submit(kept_starts).result() for number in (0, 1)]
    assert held == [[0, 500], [250, 750]]

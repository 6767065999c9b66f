import pickle
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import astuple
from itertools import chain

import numpy as np
import pytest

from gemviz.analysis.workers import Workers
from gemviz.model.data.population import Population
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    SplitSource,
)
from gemviz.model.validation.trials import TrialRun, Trials
from tests.running import run_trials

MOONS = Population(MECHANISMS["moons"], 0.1, skewed=True)
X, Y = MOONS.draw(60, np.random.default_rng(0))
SOURCES = [MechanismSource(MOONS, 40), SmoothedSource(X, Y), SplitSource(X, Y), IntervalSource(9)]
QUICK = Experiment(IntervalSource(9), 2)


class Manual(Executor):
    """Runs a batch only when told to."""

    def __init__(self):
        self.futures, self._calls = [], []

    def submit(self, function, *arguments):
        self.futures.append(Future())
        self._calls.append(lambda: function(*arguments))
        return self.futures[-1]

    def finish(self, index):
        self.futures[index].set_result(self._calls[index]())


def table(trials):
    return np.column_stack(astuple(trials)).tolist()


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as pool:
        yield pool


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.title)
def test_numbers_do_not_depend_on_how_trials_are_run(source, workers):
    experiment = Experiment(source, 4, seed=7)
    expected = table(run_trials(experiment, 30))
    assert table(run_trials(experiment, 30, workers)) == expected
    with ThreadPoolExecutor(3) as threads:
        assert table(run_trials(experiment, 12, threads)) == expected[:12]
    assert table(TrialRun(experiment, 30, start=29).poll(0)) == expected[29:]
    assert table(run_trials(Experiment(source, 4, seed=8), 30)) != expected

    view = pickle.loads(pickle.dumps(inspect_trial(experiment, 17)))
    numbers = [view.ideal_error, view.real_error, view.unknown, view.complete, view.tied]
    assert [*numbers, *view.class_errors, *chain(*view.class_counts)] == expected[17]


@pytest.mark.parametrize("source", SOURCES[:3], ids=lambda source: source.title)
def test_a_trial_keeps_its_sample_for_any_k_and_for_the_control(source):
    first = inspect_trial(Experiment(source, 2), 5)
    second = inspect_trial(Experiment(source, 9, cheat=SHIFTED), 5)
    assert (first.X == second.X).all()
    assert (first.y == second.y).all()


@pytest.mark.parametrize(("processors", "batches"), [(1, 2), (3, 6), (20, 16)])
def test_batches_are_bounded_and_come_back_in_order(monkeypatch, processors, batches):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(processors)), raising=False)
    executor = Manual()
    run = TrialRun(QUICK, 1000, executor)
    assert not run.poll(0)
    executor.finish(1)
    assert not run.poll(0)
    assert len(executor.futures) == batches
    executor.finish(0)
    assert table(run.poll(0)) == table(run_trials(QUICK, 2))
    assert not run.poll(0)
    assert not run.done
    run.cancel()
    assert run.done
    assert all(future.cancelled() for future in executor.futures[2:])


def test_finished_trials_come_before_an_executors_error():
    executor = Manual()
    run = TrialRun(QUICK, 1000, executor)
    run.poll(0)
    executor.finish(0)
    executor.futures[1].set_exception(BrokenExecutor())
    assert len(run.poll(0)) == 1
    with pytest.raises(BrokenExecutor):
        run.poll(0)


def test_no_parts_join_to_no_trials():
    assert len(Trials.joined([])) == len(run_trials(QUICK, 0)) == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: MechanismSource(MOONS, 100_001), "N must be a whole number from 2 to 100000"),
        (lambda: SmoothedSource(X[:1], Y[:1]), "number of points"),
        (lambda: SplitSource(X[:2], Y[:2]), "at least 3"),
        (lambda: SplitSource(X, Y - 1), "whole numbers from 0"),
        (lambda: IntervalSource(1), "draws"),
        (lambda: Experiment(SplitSource(X, Y), 40), "from 1 to 39"),
        (lambda: Experiment(SOURCES[0], 3, seed=-1), "seed"),
        (lambda: Experiment(IntervalSource(5), 2, cheat=SHIFTED), "no cheats"),
        (lambda: run_trials(QUICK, 100_001), "number of trials"),
        (lambda: inspect_trial(QUICK, -1), "index"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_brief_run_never_hands_out_more_than_at_first():
    for brief in (True, False):
        executor = Manual()
        run = TrialRun(QUICK, 100_000, executor, brief=brief)
        run.poll(0)
        at_first = len(executor.futures)
        executor.finish(0)
        run.poll(0)
        run.poll(0)
        assert (len(executor.futures) - 1 == at_first) == brief

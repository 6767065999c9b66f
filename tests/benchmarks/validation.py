"""Monte-Carlo trials against the same loop on the cvxpy reference, and the wait for first bars."""

from functools import partial
from math import inf

import numpy as np

from gemviz.analysis.workers import Workers
from gemviz.model.data.population import Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from gemviz.model.validation.trials import TrialRun
from tests.benchmarks.report import Result, seconds
from tests.reference_gem import reference_gem
from tests.running import run_trials

FIGURE_4 = Experiment(MechanismSource(Population(MECHANISMS["square"]), n=200), k=5)
TRIALS = 1000
REFERENCE_TRIALS = 100
TURNS = 6
FIRST_BARS = 20


def measure() -> list[Result]:
    return [figure_4(), first_bars()]


def figure_4():
    expected = run_trials(FIGURE_4, REFERENCE_TRIALS).ideal_errors
    if not np.allclose(reference_errors(), expected, rtol=0, atol=1e-3):
        raise RuntimeError("the two loops differ, so their times cannot be compared")
    # In turns, so that a busy spell on the machine cannot slow one side only.
    ours = reference = inf
    for _ in range(TURNS):
        ours = min(ours, seconds(partial(run_trials, FIGURE_4, TRIALS)))
        reference = min(reference, seconds(reference_errors) * TRIALS / REFERENCE_TRIALS)
    return Result(
        f"Figure 4 ({TRIALS:,} trials) on one core, speed-up over cvxpy",
        reference / ours,
        target=15,
        at_least=True,
        detail=f"{ours:.2f} s against {reference:.1f} s, scaled up from {REFERENCE_TRIALS} trials",
    )


def reference_errors():
    return [reference_error(index) for index in range(REFERENCE_TRIALS)]


def reference_error(index):
    """Measure ideal GEM's error on the same sample and probes."""
    source, k, rng = FIGURE_4.source, FIGURE_4.k, FIGURE_4.generator(index)
    X, y = source.draw(rng)
    fit = reference_gem(X, y, k)
    columns, (_, labels) = map(np.hstack, zip(*source.probes(k, rng), strict=True))
    wrong = np.zeros(len(labels), dtype=bool)
    for region in reversed(fit.regions):
        z = columns - X[region.base, :, None]
        inside = ((region.A @ z) * z).sum(axis=0) + region.b @ z < 1
        wrong = np.where(inside, labels != y[region.base], wrong)
    if missing := k - len(fit.support):
        spare = np.delete(X, [0, *fit.support], axis=0)
        squared_radius = np.sort(((spare - X[0]) ** 2).sum(axis=1))[missing - 1]
        wrong |= ((columns - X[0, :, None]) ** 2).sum(axis=0) < squared_radius
    return wrong.mean()


def first_bars():
    def wait_for_bars():
        run, finished = TrialRun(FIGURE_4, TRIALS, workers), 0
        while finished < FIRST_BARS:
            finished += len(run.poll(timeout=1))
        run.cancel()

    with Workers() as workers:
        cold = seconds(wait_for_bars)
        run_trials(FIGURE_4, TRIALS, workers)
        warm = seconds(wait_for_bars)
    return Result(
        f"The first {FIRST_BARS} trials of Figure 4 once the pool is up",
        warm,
        target=0.5,
        at_least=False,
        unit=" s",
        detail=f"{cold:.2f} s when the workers must first start and import numpy and scipy",
    )

"""Monte-Carlo trials against the cvxpy reference and the one-at-a-time path, and first bars."""

from dataclasses import replace
from functools import cache, partial
from math import inf

import numpy as np

from gemviz.analysis.workers import Workers
from gemviz.model.data.population import Population
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.lattices import LATTICE_STREAM
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from gemviz.model.validation.trials import TrialRun
from tests.benchmarks.report import Result, seconds
from tests.reference_gem import reference_gem
from tests.running import run_trials

FIGURE_4 = Experiment(MechanismSource(Population(MECHANISMS["square"]), n=200), k=5)
RINGS = Experiment(MechanismSource(Population(MECHANISMS["rings"]), n=400), k=18)
SPIRALS = Experiment(MechanismSource(Population(MECHANISMS["spirals"]), n=300), k=30)
TRIALS = 1000
REFERENCE_TRIALS = 100
TURNS = 6
FIRST_BARS = 20


def measure() -> list[Result]:
    return [figure_4(), *batches(RINGS), *batches(SPIRALS), first_bars()]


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
        target=50,
        at_least=True,
        detail=f"{ours:.2f} s against {reference:.1f} s, scaled up from {REFERENCE_TRIALS} trials",
    )


def reference_errors():
    return [reference_error(index) for index in range(REFERENCE_TRIALS)]


@cache
def shared_probes():
    seeds = np.random.SeedSequence(FIGURE_4.seed, spawn_key=(*LATTICE_STREAM, 0))
    chunks = FIGURE_4.source.probes(FIGURE_4.probe_count, np.random.default_rng(seeds))
    return [np.hstack(part) for part in zip(*chunks, strict=True)]


def reference_error(index):
    """Measure ideal GEM's error on the same sample and probes."""
    source, k, rng = FIGURE_4.source, FIGURE_4.k, FIGURE_4.generator(index)
    X, y = source.draw(rng)
    fit = reference_gem(X, y, k)
    columns, (_, labels) = shared_probes()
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


def brief_run(experiment, count, executor=None):
    """Run as the window does, keeping the work for another k."""
    run = TrialRun(experiment, count, executor, brief=True)
    while not run.done:
        run.poll(timeout=1)


def batches(experiment):
    """Time a run and then its two neighbours, each on new samples, against single trials."""
    singly = full = neighbour = inf
    for seed in range(TURNS):
        own = replace(experiment, seed=seed)
        trials = (partial(inspect_trial, own, index) for index in range(REFERENCE_TRIALS))
        singly = min(singly, sum(map(seconds, trials)) * TRIALS / REFERENCE_TRIALS)
        full = min(full, seconds(partial(brief_run, own, TRIALS)))
        beside = (partial(brief_run, replace(own, k=own.k + by), TRIALS) for by in (1, -1))
        neighbour = min(neighbour, sum(map(seconds, beside)) / 2)
    title = experiment.source.title
    for name, ours, target in (("A run", full, 5), ("A neighbouring k", neighbour, 15)):
        yield Result(
            f"{name} of {TRIALS:,} trials on one core ({title}), speed-up over one at a time",
            singly / ours,
            target,
            at_least=True,
            detail=f"{ours:.3f} s against {singly:.2f} s",
        )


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

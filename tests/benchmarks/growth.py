"""How time and memory grow at ten times the size."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

from gemviz.files.documents import SavedWork, write_document
from gemviz.files.exports import points_csv
from gemviz.files.tables.reader import read_table
from gemviz.model import fit_gem, run_tcm
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.population import Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from gemviz.state.workspace import Workspace
from tests.benchmarks.report import Result, best_time
from tests.running import run_trials

BOARD = Population(MECHANISMS["checkerboard"], noise=0.1)
# Linear growth is 10×. Larger arrays leave the processor's caches, which the targets allow for.
LINEAR, QUADRATIC = 15, 150


def sample(n):
    return BOARD.draw(n, np.random.default_rng(0))


def fitting(n, _folder):
    return partial(fit_gem, *sample(n), 100)


def online(n, _folder):
    return partial(run_tcm, *sample(n))


def trials(count, _folder):
    return partial(
        run_trials, Experiment(MechanismSource(Population(MECHANISMS["square"]), 50), 3), count
    )


def reading(n, folder):
    X, y = sample(n)
    (folder / "table.csv").write_text(points_csv(Dataset(X, y)))
    return partial(read_table, folder / "table.csv")


def saving_and_reopening(n, folder):
    workspace = Workspace()
    workspace.loader.generate(BOARD, n, seed=0)
    snapshot = workspace.store.snapshot()
    workspace.close()

    def round_trip():
        write_document(
            folder / "work.gemviz", SavedWork(snapshot.data.dataset, snapshot.recipe, {})
        )
        workspace.store.read(folder / "work.gemviz")

    return round_trip


def cost(prepare, size):
    """Return seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        work = prepare(size, Path(folder))
        seconds = best_time(work, repeats=3)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return seconds, peak / 2**20


def measure():
    results = []
    for name, prepare, size, most in (
        ("a fit with k = 100, rows", fitting, 10_000, LINEAR),
        ("a TCM run, which is O(n) a step, rows", online, 1000, QUADRATIC),
        ("Monte Carlo, trials", trials, 100, LINEAR),
        ("reading a table, rows", reading, 10_000, LINEAR),
        ("saving and reopening, points", saving_and_reopening, 10_000, LINEAR),
    ):
        small, large = cost(prepare, size), cost(prepare, 10 * size)
        sizes = f"{name} {size:,} → {10 * size:,}"
        for what, before, after, unit, target in zip(
            ("Time", "Memory"), small, large, ("s", "MB"), (most, LINEAR), strict=True
        ):
            detail = f"{before:.3g} → {after:.3g} {unit}"
            results.append(
                Result(f"{what} of {sizes}", after / before, target, False, detail=detail)
            )
    return results

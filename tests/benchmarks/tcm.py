"""The TCM's speed and memory. The peer comes with the extra: `pip install -e ".[benchmark]"`."""

import os
import sys
import time
import tracemalloc
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from gemviz.model import OnlineTcm, TCMClassifier, UniversalOnLine, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.online import p_value_field
from gemviz.model.validation.mechanisms import MECHANISMS
from tests.benchmarks.report import Result, best_time

POPULATION = Population(MECHANISMS["gaussians"])


def measure():
    results = [*_maps(), *_steps_on_a_line(), _memory("100,000 points", *_sample(100_000))]
    results += [*_by_class(), *_new_rows()]
    if folder := os.environ.get("GEMVIZ_SHARED_DATA"):
        parts = (Path(folder, "usps", f"zip.{part}.gz") for part in ("train", "test"))
        rows = np.vstack([np.loadtxt(path) for path in parts])
        results.append(_memory("USPS", rows[:, 1:], rows[:, 0]))
    else:
        print("Skipped USPS: GEMVIZ_SHARED_DATA is not set.", file=sys.stderr)
    if find_spec("online_cp"):
        results += _against_peer()
    else:
        print('Skipped online-cp: run pip install -e ".[benchmark]".', file=sys.stderr)
    return results


def _sample(n):
    return POPULATION.draw(n, np.random.default_rng(0))


def _processor_time(function):
    """Unlike the clock, this does not favour a short run over a long one on a busy machine."""
    start = time.process_time()
    function()
    return time.process_time() - start


def _by_class():
    for n in (1_000, 10_000):
        X, y = _sample(n)
        plain, by_class = (
            min(_processor_time(partial(run_tcm, X, y, by_class=wanted)) for _ in range(3))
            for wanted in (False, True)
        )
        detail = f"{1000 * by_class:.0f} ms against {1000 * plain:.0f} ms"
        title = f"TCM by class against the plain run, {n:,} points"
        yield Result(title, by_class / plain, 1.5, False, detail=detail)


def _new_rows():
    from sklearn.neighbors import NearestNeighbors

    X, y = _sample(20_000)
    training, new = np.split(X, 2)

    def sets():
        TCMClassifier().fit(training, y[: len(training)]).predict_set(new)

    def search():
        NearestNeighbors(n_neighbors=1, algorithm="brute").fit(training).kneighbors(new)

    ours, theirs = (min(_processor_time(work) for _ in range(3)) for work in (sets, search))
    title = "Sets for 10,000 new rows from 10,000"
    detail = f"{ours:.2f} s against {theirs:.2f} s"
    yield Result(f"{title}, against a brute-force search", ours / theirs, 3, False, detail=detail)
    tracemalloc.start()
    sets()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Result(f"{title}, memory", peak / 1e6, 300, False, unit=" MB")


def _against_peer():
    X, y = _sample(1000)
    run = run_tcm(X, y)
    ours = min(_processor_time(lambda: run_tcm(X, y)) for _ in range(5))
    theirs, p_values = _run_peer(X, y, run.taus)
    differing = np.count_nonzero(np.abs(p_values - run.p_values) > 1e-12)
    detail = f"{1000 * ours:.0f} ms against {theirs:.1f} s"
    return [
        Result("TCM on 1,000 points against online-cp", theirs / ours, 100, True, detail=detail),
        Result("p-values that differ from online-cp's", differing, 0, at_least=False, unit=""),
    ]


def _run_peer(X, y, taus):
    from online_cp import ConformalNearestNeighboursClassifier

    peer = ConformalNearestNeighboursClassifier(k=1, label_space=np.array([0, 1]))
    p_values = []
    start = time.process_time()
    for x, label, tau in zip(X, y, taus, strict=True):
        peer.rnd_gen = SimpleNamespace(uniform=lambda *_, tau=tau: tau)
        # Handing its distances back to it is the peer's quickest way.
        _, by_label, distances = peer.predict(x, return_p_values=True, return_update=True)
        peer.learn_one(x, label, precomputed=distances)
        p_values.append([by_label[0], by_label[1]])
    return time.process_time() - start, np.array(p_values)


def _memory(name, X, y):
    tracemalloc.start()
    elapsed = _processor_time(lambda: run_tcm(X, y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    detail = f"{elapsed:.0f} s while memory is traced"
    return Result(f"TCM's memory on {name}", peak / 1e6, 200, False, unit=" MB", detail=detail)


def _steps_on_a_line():
    for name, decimals in (("distinct x", 15), ("11 values of x", 1)):
        rng = np.random.default_rng(0)
        X = rng.random((100_250, 1)).round(decimals)
        y = (rng.random(len(X)) < X[:, 0]).astype(int).tolist()
        tcm = OnlineTcm([0, 1], measure=UniversalOnLine())

        def go_to(n, tcm=tcm, X=X, y=y):
            for step in range(len(tcm), n):
                tcm.predict(X[step])
                tcm.learn(y[step])

        microseconds = []
        for n in (1_000, 100_000):
            go_to(n - 250)
            microseconds.append(1e6 * _processor_time(partial(go_to, n + 250)) / 500)
        early, late = microseconds
        title = f"A step on a line at n = 100,000 against n = 1,000, {name}"
        yield Result(title, late / early, 3, False, detail=f"{late:.0f} µs against {early:.0f} µs")


def _maps():
    X, y = _sample(400)
    places = np.random.default_rng(1).uniform(-4, 4, (25_000, 2))
    for name, info in MEASURES.items():
        if info.most_rows_for_map == 0:
            continue
        measure = info.make(POPULATION)
        elapsed = best_time(lambda m=measure: p_value_field(m, X, y, 2, 0.5)(places), repeats=3)
        yield Result(
            f"Map of 25,000 places after 400 points, {name}", 1000 * elapsed, 1000, False, " ms"
        )

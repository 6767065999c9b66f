"""A trial against release 0.1.0, taken from git, and the histogram against the slider."""

import json
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

from tests.benchmarks.report import Result
from tests.benchmarks.window import frame_time, isolated, pauses_until, window_on

RELEASE, CHECKOUT = "dbac908", Path(__file__).parents[2]
# The mechanism, noise, N and k; how many trials make a turn; and the speed-up that is wanted.
CASES = {
    "Rings, N = 400, k = 18": ("rings", 0, 400, 18, 8, 3),
    "Moons with 10% noise, N = 10,000, k = 100": ("moons", 0.1, 10_000, 100, 1, 5),
    "Figure 4": ("square", 0, 200, 5, 40, 1),
}
TURNS = 40
TIMING = """
import json, sys, time
from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.sources import MechanismSource
from gemviz.model.validation.trials import TrialRun

name, noise, n, k, count = json.loads(sys.argv[1])
experiment = Experiment(MechanismSource(Population(MECHANISMS[name], noise), n), k)
for first in map(int, sys.stdin):
    run, start = TrialRun(experiment, first + count, start=first), time.perf_counter()
    run.poll(1000)
    print((time.perf_counter() - start) / count, flush=True)
"""


def trial_seconds(folders, case):
    """The folders' programs take short turns, so that a busy spell slows both alike."""
    command = [sys.executable, "-c", TIMING, json.dumps(case)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

    def turn(child, number):
        print(10 + number * case[-1], file=child.stdin, flush=True)
        return float(child.stdout.readline())

    with ExitStack() as stack:
        children = [stack.enter_context(subprocess.Popen(command, cwd=f, **pipes)) for f in folders]
        turns = [[turn(child, number) for child in children] for number in range(TURNS + 1)]
    return [statistics.mean(times[1:]) for times in zip(*turns, strict=True)]


def moving_k():
    app, window = window_on("rings", 400, noise=0.0)
    workspace, box = window.workspace, window.k_controls.box
    runs = workspace.monte_carlo
    box.setValue(18)
    runs.start()
    pauses_until(app, lambda: not (workspace.jobs.running or runs.moving))
    ready = []
    for k in (19, 18, 17, 18) * 10:
        ready.append(frame_time(app, lambda k=k: box.setValue(k)))
        assert len(runs.current.trials) == 1000
    waits = []
    for k in (25, 12, 22, 8, 15, 30, 5, 10, 20):
        start = time.perf_counter()
        box.setValue(k)
        pauses_until(app, lambda: len(runs.current.trials) >= 100)
        waits.append(time.perf_counter() - start)
    window.close()
    return statistics.median(ready), statistics.median(waits)


def measure():
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=CHECKOUT, check=True, stdout=subprocess.PIPE
    )
    with tempfile.TemporaryDirectory() as old, tarfile.open(fileobj=BytesIO(archive.stdout)) as tar:
        tar.extractall(old, filter="data")
        for name, (*case, target) in CASES.items():
            ours, theirs = trial_seconds((CHECKOUT, old), case)
            detail = f"{1e3 * ours:.2f} ms and {1e3 * theirs:.2f} ms"
            yield Result(f"{name}, speed-up over 0.1.0", theirs / ours, target, True, detail=detail)
    ready, wait = isolated(moving_k)
    yield Result("A k seen before, or next to one", 1e3 * ready, 16.7, False, unit=" ms")
    yield Result("100 trials of another k", wait, 0.2, False, unit=" s")

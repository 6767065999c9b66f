"""How the histogram of trials follows the slider, and what the workers keep for that."""

import multiprocessing
import statistics
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks.report import Result
from tests.benchmarks.window import bare_repaint, frame_time, isolated, pauses_until, window_on

KS = range(1, 61)


def sweeps():
    """Drag k up without a pause, let each k finish, and then sweep again."""
    app, window = window_on("rings", 400, noise=0.0)
    workspace, box = window.workspace, window.k_controls.box
    runs, bare = workspace.monte_carlo, bare_repaint(app, window)
    box.setValue(60)
    runs.start()
    pauses_until(app, lambda: not workspace.jobs.running)
    dragging = [
        (frame_time(app, partial(box.setValue, k)), len(runs.current.trials)) for k in KS[:-1]
    ]
    for k in KS:
        box.setValue(k)
        pauses_until(app, lambda: not workspace.jobs.running)
    warm = []
    for k in KS:
        warm.append((frame_time(app, partial(box.setValue, k)), bare()))
        assert len(runs.current.trials) == 1000
    window.close()
    medians = [
        statistics.median(column) for each in (warm, dragging) for column in zip(*each, strict=True)
    ]
    return *medians, sum(not count for _, count in dragging)


def workers_megabytes(count):
    """Return the workers' peaks together, after runs of so many trials at three values of k."""
    from dataclasses import replace

    from gemviz.analysis.workers import NumberedWorkers
    from tests.benchmarks.validation import RINGS, brief_run

    with NumberedWorkers() as workers:
        for k in (18, 19, 17):
            brief_run(replace(RINGS, k=k), count, workers)
        reports = [Path(f"/proc/{each.pid}/status") for each in multiprocessing.active_children()]
        return sum(int(each.read_text().split("VmHWM:")[1].split()[0]) for each in reports) / 2**10


def measure():
    step, bare, drag, ready, empty = isolated(sweeps)
    yield Result(
        "A step of a sweep over k with 1,000 known trials, against a bare repaint",
        step / bare,
        3,
        at_least=False,
        detail=f"{1e3 * step:.1f} ms and {1e3 * bare:.1f} ms. In a first drag a step takes "
        f"{1e3 * drag:.0f} ms and shows {ready:.0f} trials; {empty} of 59 steps showed none.",
    )
    if sys.platform == "linux":
        usual, tenfold = workers_megabytes(10_000), workers_megabytes(100_000)
        yield Result("The workers' memory for 10,000 trials", usual, 600, False, unit=" MB")
        yield Result("The same for 100,000 trials", tenfold, 600, False, unit=" MB")

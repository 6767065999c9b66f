"""How soon the histogram of trials follows the slider."""

import statistics
import time

from tests.benchmarks.report import Result
from tests.benchmarks.window import frame_time, isolated, pauses_until, window_on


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
    ready, wait = isolated(moving_k)
    yield Result("A k seen before, or next to one", 1e3 * ready, 16.7, False, unit=" ms")
    yield Result("100 trials of another k", wait, 0.2, False, unit=" s")

"""The window's speed, beside bare pyqtgraph. Each measurement runs in a process of its own."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.report import Result, seconds

SIZE = (1366, 768)

EMPTY_WINDOW = """
from PySide6 import QtWidgets
import pyqtgraph
app = QtWidgets.QApplication([])
window = pyqtgraph.PlotWidget()
window.resize(1366, 768)
window.show()
app.processEvents()
import os; os._exit(0)
"""
OUR_WINDOW = """
import gemviz.cli.main, gemviz.cli.window
gemviz.cli.window.start(None)
from PySide6.QtWidgets import QApplication
QApplication.processEvents()
import os; os._exit(0)
"""


def run_python(*arguments):
    with tempfile.TemporaryDirectory() as home:
        folders = {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", **folders}
        # An installed program starts from cached bytecode.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [sys.executable, *arguments]
        return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout


def isolated(function):
    """Call a function of a benchmark module in a fresh interpreter, and return its JSON result."""
    name = function.__name__
    code = f"import json; from {function.__module__} import {name}; print(json.dumps({name}()))"
    return json.loads(run_python("-c", code))


def window_on(mechanism, n, noise):
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from gemviz.model.data.population import Population
    from gemviz.model.validation.mechanisms import MECHANISMS
    from gemviz.state.workspace import Workspace
    from gemviz.ui.window import MainWindow

    app = QApplication([])
    settings = Path(os.environ["XDG_CONFIG_HOME"], "settings.ini")
    window = MainWindow(
        Workspace(), QSettings(str(settings), QSettings.Format.IniFormat), settings.parent
    )
    window.showNormal()
    window.resize(*SIZE)
    app.processEvents()
    window.workspace.loader.generate(Population(MECHANISMS[mechanism], noise), n, seed=0)
    return app, window


def frame_time(app, change):
    """Time a change together with the repaint that it causes."""

    def frame():
        change()
        # The first round delivers the scene's changes, and the second paints them.
        app.processEvents()
        app.processEvents()

    return seconds(frame)


def bare_repaint(app, window):
    """Return a function that times one repaint of the window's points by plain pyqtgraph."""
    import pyqtgraph as pg

    points = window.workspace.document.points
    plot = pg.PlotWidget()
    plot.resize(window.canvas.size())
    for label, symbol in enumerate(("o", "t1")):
        plot.addItem(pg.ScatterPlotItem(pos=points.X[points.y == label], symbol=symbol))
    plot.show()
    app.processEvents()
    return lambda: frame_time(app, plot.viewport().update)


def slider_steps():
    app, window = window_on("checkerboard", 10_000, noise=0.0)
    window.workspace.jobs.finish()
    return timed_slider(app, window)


def timed_slider(app, window):
    bare = bare_repaint(app, window)
    box = window.k_controls.box
    ks = [*range(1, 101), *range(99, 0, -1)]
    times = [(frame_time(app, lambda k=k: box.setValue(k)), bare()) for k in ks]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def sample_steps():
    """Move N around 1,000, and then the noise at N = 1,000."""
    app, window = window_on("checkerboard", 1000, noise=0.0)
    gallery, medians = window.gallery, []
    at = gallery.count.value()
    for slider, values in ((gallery.count, [at - 1, at] * 20), (gallery.noise, range(1, 41))):
        window.workspace.jobs.finish()
        times = [frame_time(app, partial(slider.setValue, value)) for value in values]
        medians.append(statistics.median(times))
    return medians


def ghost_moves():
    """Move the ghost to places where it is wrong, which costs most, and then the slider."""
    import numpy as np

    app, window = window_on("checkerboard", 1000, noise=0.0)
    workspace, box = window.workspace, window.k_controls.box
    moves, steps = [], []
    # In turns, so that a busy spell of the machine slows both alike.
    for k in range(10, 100, 10):
        workspace.jobs.finish()
        steps += [frame_time(app, partial(box.setValue, k + more)) for more in range(10)]
        workspace.jobs.finish()
        workspace.why.open("ghost")
        result = workspace.fitting.result
        for row in np.flatnonzero(result.answers >= 0)[1:11]:
            place, label = result.points.X[row] + 1e-3, 1 - result.points.y[row]

            def move(place=place, label=label):
                workspace.why.move_ghost(place, label)
                workspace.jobs.finish()

            moves.append(frame_time(app, move))
        workspace.why.close()
    return [statistics.median(moves), statistics.median(steps)]


def replay_steps():
    """Scrub the replay, move δ and ask about a place, with TCM's map on the canvas."""
    import numpy as np

    app, window = window_on("checkerboard", 10_000, noise=0.1)
    workspace = window.workspace
    workspace.jobs.finish()
    workspace.display.open_tab("online")
    bare, bar = bare_repaint(app, window), window.replay_controls
    # The map follows in slices of its own, which are not part of the redraw.
    window.canvas.backdrop.advance = lambda _seconds: None
    places = np.random.default_rng(0).uniform(size=(100, 2))
    times = []
    for at in range(1, 100):
        scrub = frame_time(app, partial(bar.scrub.setValue, 9_900 + at))
        # A point is ranked in the background, which is no part of the next gesture.
        frame_time(app, workspace.jobs.finish)
        delta = frame_time(app, partial(bar.delta_slider.setValue, at))
        # The map's first slice does this, once a step.
        workspace.display.scene.probe(places[0])
        ask = frame_time(app, partial(workspace.replay.asking.hover, places[at]))
        frame_time(app, workspace.jobs.finish)
        times.append((scrub, delta, ask, bare()))
    return [statistics.median(column) for column in zip(*times, strict=True)]


def slider_during_a_run():
    from gemviz.analysis.validate import TrialOptions

    app, window = window_on("checkerboard", 200, noise=0.0)
    workspace, box = window.workspace, window.k_controls.box
    workspace.jobs.finish()
    workspace.display.open_tab("monte_carlo")
    runs, idle, busy, first_bars = workspace.monte_carlo, [], [], []
    # In turns, so that a busy spell of the machine slows both alike.
    for seed in range(5):
        runs.clear()
        idle += [frame_time(app, partial(box.setValue, k)) for k in range(1, 41, 2)]
        runs.start(TrialOptions(trials=500))
        workspace.jobs.finish()
        started = seconds(partial(runs.start, TrialOptions(trials=100_000, seed=seed)))
        first_bars.append(started + sum(pauses_until(app, lambda: len(runs.current.trials))))
        for k in range(1, 41, 2):
            busy.append(frame_time(app, partial(box.setValue, k)))
            pauses_until(app, lambda: len(runs.current.trials))
    window.close()
    return [*map(statistics.median, (busy, idle, first_bars))]


def peak_megabytes():
    if sys.platform == "linux":
        # There, getrusage would count the peak of the process that started this one.
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**10
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def pauses_until(app, done):
    """Run the event loop, and return the gaps between the turns that it gave to a timer."""
    from PySide6.QtCore import QTimer

    ticks = [time.perf_counter()]
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    while not done() or len(ticks) < 2:
        app.processEvents()
    timer.stop()
    return [after - before for before, after in pairwise(ticks)]


def large_noisy_sample():
    """Build the whole chain in the background, then show all of its regions."""
    app, window = window_on("checkerboard", 100_000, noise=0.1)
    workspace = window.workspace
    bare = min(bare_repaint(app, window)() for _ in range(3))

    def settled():
        return not workspace.jobs.running and not window.canvas.busy

    pauses = pauses_until(app, settled)
    pauses.append(seconds(lambda: workspace.document.set_k(99_999)))
    pauses += pauses_until(app, settled)
    regions = len(workspace.fitting.result.fit.regions)
    return max(pauses), statistics.median(pauses), sum(pauses), bare, regions, peak_megabytes()


def start_ups():
    """Time both from launch to the first painted window, in turns."""
    starts = [
        [seconds(lambda code=code: run_python("-c", code)) for code in (OUR_WINDOW, EMPTY_WINDOW)]
        for _ in range(7)
    ]
    return map(min, zip(*starts, strict=True))


def measure():
    step, bare = isolated(slider_steps)
    ours, empty = start_ups()
    longest, usual, total, bare_large, regions, megabytes = isolated(large_noisy_sample)
    scrub, delta, ask, bare_replay = isolated(replay_steps)
    busy, idle, first_bars = isolated(slider_during_a_run)
    size, noise = isolated(sample_steps)
    ghost, beside_ghost = isolated(ghost_moves)
    return [
        Result(
            "Move of the ghost point at N = 1,000, against a slider step",
            ghost / beside_ghost,
            1.5,
            at_least=False,
            detail=f"{1e3 * ghost:.1f} ms and {1e3 * beside_ghost:.1f} ms",
        ),
        Result(
            "Step of the N or noise slider at N = 1,000, against a frame at 60 Hz",
            60 * max(size, noise),
            2,
            at_least=False,
            detail=f"{1e3 * size:.1f} ms and {1e3 * noise:.1f} ms",
        ),
        Result(
            "Scrubbing or moving δ at N = 10,000, against a bare repaint",
            max(scrub, delta) / bare_replay,
            3,
            at_least=False,
            detail=f"{1e3 * scrub:.1f} ms, {1e3 * delta:.1f} ms and {1e3 * bare_replay:.1f} ms",
        ),
        Result(
            "Asking TCM about a place at N = 10,000, against a scrub step",
            ask / scrub,
            1,
            at_least=False,
            detail=f"{1e3 * ask:.1f} ms and {1e3 * scrub:.1f} ms",
        ),
        Result(
            "Slider step during a Monte-Carlo run, against one without",
            busy / idle,
            2,
            at_least=False,
            detail=f"{1e3 * busy:.1f} ms and {1e3 * idle:.1f} ms",
        ),
        Result("First bars of a run in the window", first_bars, 0.5, at_least=False, unit=" s"),
        Result(
            "Slider step at N = 10,000, against a bare repaint",
            step / bare,
            1.7,
            at_least=False,
            detail=f"medians over k = 1…100: {1e3 * step:.1f} ms and {1e3 * bare:.1f} ms",
        ),
        Result(
            "Start-up, against an empty pyqtgraph window",
            ours / empty,
            1.5,
            at_least=False,
            detail=f"{ours:.2f} s and {empty:.2f} s",
        ),
        Result(
            "Longest pause at N = 100,000 with 10% noise, against a bare repaint",
            longest / bare_large,
            3,
            at_least=False,
            detail=f"{1e3 * longest:.0f} ms (median {1e3 * usual:.0f} ms) and "
            f"{1e3 * bare_large:.0f} ms; all {regions:,} regions built and drawn in {total:.0f} s",
        ),
        Result("Peak memory in that run", megabytes, 500, at_least=False, unit=" MB"),
    ]

"""Gives the Qt-free state its time: slices for background jobs, and ticks for animations."""

import time
from typing import Protocol

from PySide6.QtCore import QObject, QTimer

from gemviz.state.jobs import SECONDS_PER_SLICE, Jobs
from gemviz.state.signal import Signal

FRAME_MILLISECONDS = 16


def drive_jobs(jobs: Jobs, parent: QObject) -> None:
    """Advance the jobs whenever the event loop is idle."""
    timer = QTimer(parent, interval=0)
    timer.timeout.connect(lambda: jobs.advance(SECONDS_PER_SLICE))

    def follow() -> None:
        if not jobs.running:
            timer.stop()
        elif not timer.isActive():
            timer.start()

    jobs.changed.connect(follow)
    follow()


class Animation(Protocol):
    """Something that changes with time for as long as it is `moving`."""

    changed: Signal[[]]

    @property
    def moving(self) -> bool: ...

    def tick(self, seconds: float) -> None: ...


def animate(animation: Animation, parent: QObject) -> None:
    """Tick an animation once a frame for as long as it moves."""
    timer = QTimer(parent, interval=FRAME_MILLISECONDS)
    last = 0.0

    def tick() -> None:
        nonlocal last
        before = last
        last = time.perf_counter()
        animation.tick(last - before)

    def follow() -> None:
        nonlocal last
        if not animation.moving:
            timer.stop()
        elif not timer.isActive():
            last = time.perf_counter()
            timer.start()

    timer.timeout.connect(tick)
    animation.changed.connect(follow)

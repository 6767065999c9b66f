"""Background work, as generators that the window advances between events.

Fitting is many small numpy calls, which in a thread would starve the window of the interpreter
lock. Short slices on the window's own thread keep it smooth, and need no locks or copies.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gemviz.model.work import Work
from gemviz.state.signal import Signal

# A gesture waits for at most one slice before its repaint, and one after it.
SECONDS_PER_SLICE = 0.002


@dataclass(eq=False)
class Job:
    """One piece of background work, and how far it has come."""

    title: str
    work: Work[None]
    on_cancel: Callable[[], object] | None
    # Whether it makes a file that the user asked for, and so must not be dropped unasked.
    writes: bool
    started: float = field(default_factory=time.perf_counter)
    progress: float | None = None
    # A job's listeners may stop it, or run an event loop, in the middle of a step.
    executing: bool = False


class Jobs:
    """Runs at most one job for each owner, so that a stale result never arrives."""

    def __init__(self) -> None:
        self._running: dict[object, Job] = {}
        self.changed: Signal[[]] = Signal()

    @property
    def running(self) -> list[Job]:
        return list(self._running.values())

    @property
    def writing(self) -> list[Job]:
        """The running jobs that make a file."""
        return [job for job in self._running.values() if job.writes]

    def of(self, owner: object) -> Job | None:
        """Return the owner's running job, if it has one."""
        return self._running.get(owner)

    def start(
        self,
        owner: object,
        title: str,
        work: Work[None],
        *,
        head_start: float = 0.0,
        until: Callable[[], bool] | None = None,
        on_cancel: Callable[[], object] | None = None,
        writes: bool = False,
    ) -> None:
        """Replace the owner's job, and run the new one for up to `head_start` seconds at once.

        The head start ends early once `until` holds.
        """
        self.stop(owner)
        job = Job(title, work, on_cancel, writes)
        self._running[owner] = job
        if head_start:
            self._run(owner, job, head_start, until)
        self.changed.emit()

    def stop(self, owner: object) -> None:
        """Drop the owner's job, if any, because its result is no longer wanted."""
        job = self._running.pop(owner, None)
        if job and not job.executing:
            job.work.close()

    def cancel(self, job: Job) -> None:
        """Stop a job at the user's wish, and tell its owner."""
        for owner in [owner for owner, running in self._running.items() if running is job]:
            self.stop(owner)
            if job.on_cancel:
                job.on_cancel()
        self.changed.emit()

    def stop_all(self) -> None:
        for owner in list(self._running):
            self.stop(owner)
        self.changed.emit()

    def advance(self, seconds: float) -> None:
        """Share this much time among the jobs."""
        running = list(self._running.items())
        try:
            for owner, job in running:
                self._run(owner, job, seconds / len(running))
        finally:
            self.changed.emit()

    def finish(self) -> None:
        """Run all jobs to their end, for callers without an event loop."""
        while self._running:
            self.advance(0.05)

    def finishing(self, unwanted: Sequence[object] = ()) -> Work[None]:
        """Do as `finish` from within another job, but stop the jobs of `unwanted` owners."""
        while True:
            for owner in unwanted:
                self.stop(owner)
            yield None
            if not self._running:
                return
            self.advance(SECONDS_PER_SLICE)

    def _run(
        self, owner: object, job: Job, seconds: float, until: Callable[[], bool] | None = None
    ) -> None:
        """Step a job until it ends, is replaced, or has used up its time."""
        deadline = time.perf_counter() + seconds
        while self._running.get(owner) is job and not job.executing:
            job.executing = True
            ended = True
            try:
                job.progress = next(job.work)
                ended = False
            except StopIteration:
                return
            finally:
                job.executing = False
                if ended and self._running.get(owner) is job:
                    del self._running[owner]
            if time.perf_counter() >= deadline or (until and until()):
                return

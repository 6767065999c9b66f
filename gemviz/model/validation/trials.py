"""Running many trials, in this process or on an executor, with the same numbers either way."""

import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass

import numpy as np

from gemviz.model.arrays import Floats, Mask, as_count
from gemviz.model.validation.blocks import block_rows, block_size
from gemviz.model.validation.experiment import Experiment
from gemviz.model.work import NumberedExecutor
from gemviz.processors import worker_count

# Many more would start to detect the noise with which each error is measured.
MAX_TRIALS = 100_000
BATCH_SECONDS = 0.05
# A batch that has started cannot be dropped, so a run that follows the slider has shorter ones.
BRIEF_BATCH_SECONDS = 0.012
# Enough for each worker to have a batch waiting while it computes another.
BATCHES_PER_WORKER = 2
MAX_IN_FLIGHT = 2048


@dataclass(frozen=True, eq=False)
class Trials:
    """The numbers kept of each trial, in order and read-only. `TrialView` describes them.

    The last three have a column for each class. Trials saved by gemviz 0.1.0 have NaN there.
    """

    ideal_errors: Floats
    real_errors: Floats
    unknown: Floats
    complete: Mask
    tied: Mask
    class_errors: Floats
    class_rows: Floats
    class_support: Floats

    def __post_init__(self) -> None:
        for column in vars(self).values():
            column.setflags(write=False)

    def __len__(self) -> int:
        return len(self.ideal_errors)

    def first(self, count: int) -> "Trials":
        return Trials(*(column[:count] for column in vars(self).values()))

    @staticmethod
    def of(rows: Floats) -> "Trials":
        """Split rows of `complete`, `tied`, the three overall numbers and then those by class."""
        complete, tied, ideal, real, unknown = rows[:, :5].T
        return Trials(ideal, real, unknown, complete > 0, tied > 0, *np.hsplit(rows[:, 5:], 3))

    @staticmethod
    def joined(parts: Iterable["Trials"]) -> "Trials":
        """Put `parts` end to end."""
        every = [part for part in parts if len(part)] or [NO_TRIALS]
        if len(every) == 1:
            return every[0]
        columns = zip(*(vars(part).values() for part in every), strict=True)
        return Trials(*map(np.concatenate, columns))


class TrialRun:
    """Computes trials `start` to `count` − 1, a few short batches at a time, while it is polled.

    A `brief` run may be dropped for another k at any moment. So it hands out little work ahead,
    and the workers keep what will serve that k. Any other run hands out ever more, since the
    executor may be a cluster.

    >>> from gemviz.model.validation.sources import IntervalSource
    >>> trials = TrialRun(Experiment(IntervalSource(draws=19), k=2), 1000).poll(timeout=600)
    >>> len(trials), round(float(trials.ideal_errors.mean()), 2)
    (1000, 0.1)
    """

    def __init__(
        self,
        experiment: Experiment,
        count: int,
        executor: Executor | None = None,
        start: int = 0,
        brief: bool = False,
    ) -> None:
        self._experiment = experiment
        self._executor = executor
        count = as_count("the number of trials", count, least=0, most=MAX_TRIALS)
        self._waiting = range(as_count("start", start, least=0), count)
        self._in_flight: deque[Future[tuple[Trials, float]]] = deque()
        self._in_flight_wanted = BATCHES_PER_WORKER * worker_count()
        self._most_in_flight = self._in_flight_wanted if brief else MAX_IN_FLIGHT
        self._batch_seconds = BRIEF_BATCH_SECONDS if brief else BATCH_SECONDS
        self._batch_size = 1
        self._brief = brief
        # A block of trained learners is only worth waiting for if it is kept.
        self._block_size = block_size(experiment) if brief or not experiment.is_nested else 0

    @property
    def done(self) -> bool:
        """Whether `poll` has nothing more to return."""
        return not (self._waiting or self._in_flight)

    def poll(self, timeout: float) -> Trials:
        """Return the next finished trials, waiting up to `timeout` seconds for some.

        Without an executor it computes for that long, and at least one batch. An error from a
        trial or from the executor is raised once the trials before it have been returned.
        """
        if self._executor is None:
            return self._compute_for(timeout)
        self._submit(self._executor)
        if self._in_flight:
            wait([self._in_flight[0]], timeout)
        parts: list[Trials] = []
        while self._in_flight and self._in_flight[0].done():
            if parts and (self._in_flight[0].cancelled() or self._in_flight[0].exception()):
                break
            trials, seconds = self._in_flight[0].result()
            self._in_flight.popleft()
            self._batch_size = max(1, int(len(trials) * self._batch_seconds / max(seconds, 1e-4)))
            self._in_flight_wanted = min(self._in_flight_wanted + 1, self._most_in_flight)
            parts.append(trials)
        return Trials.joined(parts)

    def cancel(self) -> None:
        """Drop the batches that have not started, and ignore those that have."""
        self._waiting = range(0)
        while self._in_flight:
            self._in_flight.pop().cancel()

    def _submit(self, executor: Executor) -> None:
        """Hand batches to the executor until enough are in flight."""
        while self._waiting and len(self._in_flight) < self._in_flight_wanted:
            batch = self._next_batch()
            worker = executor
            if self._block_size and isinstance(executor, NumberedExecutor):
                worker = executor.worker(batch.start // self._block_size)
            try:
                future = worker.submit(_timed_batch, self._experiment, batch, self._brief)
            except RuntimeError:
                # A broken executor refuses work, but what it has finished is still good.
                if self._in_flight:
                    return
                raise
            self._in_flight.append(future)
            self._waiting = self._waiting[len(batch) :]

    def _next_batch(self) -> range:
        """Return the rest of a block, or else as many trials as take a batch's time."""
        size = self._batch_size
        if self._block_size:
            size = self._block_size - self._waiting.start % self._block_size
        return self._waiting[:size]

    def _compute_for(self, seconds: float) -> Trials:
        """Run trials in this process for about `seconds`, and at least one batch if any is left."""
        deadline = time.perf_counter() + seconds
        parts: list[Trials] = []
        while self._waiting and (not parts or time.perf_counter() < deadline):
            batch = self._next_batch()
            parts.append(_timed_batch(self._experiment, batch, self._brief)[0])
            self._waiting = self._waiting[len(batch) :]
        return Trials.joined(parts)


def _timed_batch(experiment: Experiment, indices: range, keep: bool) -> tuple[Trials, float]:
    start = time.perf_counter()
    trials = Trials.of(block_rows(experiment, indices, keep))
    return trials, time.perf_counter() - start


NO_TRIALS = Trials.of(np.empty((0, 5)))

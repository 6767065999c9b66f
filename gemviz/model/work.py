"""Long work as generators, which the window advances in slices and a command runs to the end."""

from abc import abstractmethod
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, wait
from contextlib import closing, nullcontext
from threading import Lock, Thread
from typing import Generic, TypeVar

Result = TypeVar("Result")

# Yields the share that is done, or None if that is unknown, every few milliseconds.
Work = Generator[float | None, None, Result]


# How long a job that waits for another thread or process may hold up the window.
PATIENCE = 0.002


class NumberedExecutor(Executor):
    """An executor on which a task can go back to the worker that has its earlier work."""

    @abstractmethod
    def worker(self, number: int) -> Executor:
        """Return one worker, which is the same for the same number."""


def completed(work: Work[Result], on_progress: Callable[[float], object] | None = None) -> Result:
    """Do all of the work, and return its result."""
    with closing(work):
        while True:
            try:
                share = next(work)
            except StopIteration as end:
                result: Result = end.value
                return result
            if on_progress and share is not None:
                on_progress(share)


def reporting(work: Work[Result], progress: float) -> Work[Result]:
    """Do a small part of a job, reporting the whole job's `progress` in place of the part's."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield progress


def outcome(future: Future[Result]) -> Work[Result]:
    """Wait for a future from within a job."""
    while not wait([future], timeout=PATIENCE).done:
        yield None
    return future.result()


def in_thread(function: Callable[[], Result], turn: "Lock | None" = None) -> Work[Result]:
    """Call a function that cannot be sliced. If the job stops, the result is thrown away.

    With a `turn`, it waits for that lock, and is not called at all if the job stops meanwhile.
    """
    future = _started(function, turn)
    try:
        return (yield from outcome(future))
    finally:
        if turn:
            future.cancel()


def stepped_in_thread(work: Work[Result], turn: "Lock") -> Work[Result]:
    """Do work whose steps are too long for the window's thread. It can stop between steps."""

    def step() -> float | StopIteration | None:
        try:
            return next(work)
        except StopIteration as end:
            return end

    while True:
        share = yield from in_thread(step, turn)
        if isinstance(share, StopIteration):
            result: Result = share.value
            return result
        yield share


class Once(Generic[Result]):
    """A slow call whose result is kept, so that a job that stops loses none of it."""

    def __init__(self, function: Callable[[], Result]) -> None:
        self._function = function
        self._future: Future[Result] | None = None

    def awaited(self) -> Work[Result]:
        """Wait for the result from within a job, starting the call in a thread if need be."""
        self._future = self._future or _started(self._function, None)
        return (yield from outcome(self._future))

    def result(self) -> Result:
        """Block until there is a result, making the call in this thread if it has not started."""
        if self._future is None:
            value = self._function()
            self._future = Future()
            self._future.set_result(value)
        return self._future.result()


def _started(function: Callable[[], Result], turn: "Lock | None") -> Future[Result]:
    future: Future[Result] = Future()

    def call() -> None:
        with turn or nullcontext():
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function())
                except Exception as error:
                    future.set_exception(error)

    # A daemon, unlike an executor's threads, does not hold up quitting.
    Thread(target=call, daemon=True).start()
    return future

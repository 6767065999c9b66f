"""A pool of worker processes that can be stopped at once and never outlives gemviz.

loky is no substitute: as of 3.7 it logs a traceback when it kills workers among cancelled futures.
"""

import multiprocessing
import os
import signal
import sys
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from threading import Thread
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

from gemviz.model.work import NumberedExecutor
from gemviz.processors import worker_count

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SECONDS_TO_WIND_DOWN = 2
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Workers(Executor):
    """Starts its processes on first use, and again after `shutdown`.

    If a worker dies, its futures raise `BrokenProcessPool`; shut the pool down to go on.
    """

    def __init__(self, count: int | None = None) -> None:
        self.count = count or worker_count()
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self.unfinished: set[Future[Any]] = set()

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self.count, context, initializer=_prepare_worker)
        if len(self._processes) == self.count:
            future = self._pool.submit(fn, *args, **kwargs)
        else:
            others = set(multiprocessing.active_children())
            with _spawning_environment():
                future = self._pool.submit(fn, *args, **kwargs)
            self._processes |= set(multiprocessing.active_children()) - others
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        return _safe_to_cancel(future)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the processes now, dropping whatever they were doing."""
        pool = self._pool
        processes = self._processes
        self._pool = None
        self._processes = set()
        self.unfinished = set()
        if pool is None:
            return
        for process in processes:
            process.kill()
        # The pool would wait for ever for the rest of a half-sent result while its own end is open.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        # A pool that is still winding down when Python exits prints a traceback. Before 3.11.5 the
        # wait can last for ever, so it has a limit.
        closing = Thread(target=pool.shutdown, kwargs={"cancel_futures": True}, daemon=True)
        closing.start()
        closing.join(SECONDS_TO_WIND_DOWN)
        for process in processes:
            # The pool's own thread may be collecting it at the same moment.
            while process.exitcode is None:
                process.join()


class NumberedWorkers(NumberedExecutor):
    """Workers with a queue each. A task for any of them goes to the one with the fewest."""

    def __init__(self) -> None:
        self._workers = [Workers(1) for _ in range(worker_count())]

    def worker(self, number: int) -> Workers:
        return self._workers[number % len(self._workers)]

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        return min(self._workers, key=lambda each: len(each.unfinished)).submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        for worker in self._workers:
            worker.shutdown()


def _safe_to_cancel(future: Future[Result]) -> Future[Result]:
    """Make a cancelled future ignore a later failure.

    When a worker dies, Python 3.11's pool fails even cancelled futures, and crashes on that.
    """
    fail = weakref.WeakMethod(future.set_exception)

    def fail_unless_cancelled(exception: BaseException | None) -> None:
        with suppress(InvalidStateError):
            if method := fail():
                method(exception)

    future.set_exception = fail_unless_cancelled  # type: ignore[method-assign]
    return future


@contextmanager
def _spawning_environment() -> Iterator[None]:
    """Keep a new worker from running the user's script again, and limit it to one thread."""
    main = sys.modules["__main__"]
    added = [name for name in THREAD_COUNTS if name not in os.environ]
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ.update(dict.fromkeys(added, "1"))
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        for name in added:
            del os.environ[name]


def _prepare_worker() -> None:
    # Ctrl-C reaches the whole process group, and the parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

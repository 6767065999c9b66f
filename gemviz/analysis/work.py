"""What long work needs around it: waiting for threads and processes, and reporting failures."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from threading import Thread

from gemviz.errors import UserError
from gemviz.model.gem.program import SolverError
from gemviz.model.work import Result, Work

# How long a job that waits for another thread or process may hold up the window.
PATIENCE = 0.002


def outcome(future: Future[Result]) -> Work[Result]:
    """Wait for a future from within a job."""
    while not wait([future], timeout=PATIENCE).done:
        yield None
    return future.result()


def in_thread(function: Callable[[], Result]) -> Work[Result]:
    """Call a function that cannot be sliced. If the job stops, the result is thrown away."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    # A daemon, unlike an executor's threads, does not hold up quitting.
    Thread(target=call, daemon=True).start()
    return (yield from outcome(future))


@contextmanager
def reporting_failure(what: str) -> Iterator[None]:
    """Turn what can go wrong in fitting into a `UserError`. `what` is as in "A trial"."""
    try:
        yield
    except UserError:
        raise
    except BrokenExecutor:
        raise UserError("A worker process ended unexpectedly.") from None
    except MemoryError:
        raise UserError("There is not enough memory.") from None
    except (SolverError, ValueError) as error:
        raise UserError(f"{what} failed: {str(error).removesuffix('.')}.") from None

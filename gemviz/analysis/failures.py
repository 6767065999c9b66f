"""Turning the failures of a long computation into errors for the user."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from gemviz.errors import UserError
from gemviz.model.methods.classifier import SolverError


@contextmanager
def reporting_failure(what: str) -> Iterator[None]:
    """Turn a failure in fitting into a `UserError`. `what` names the work, such as "A trial"."""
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

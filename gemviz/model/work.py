"""Long work as generators, which the window advances in slices and a command runs to the end."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

Result = TypeVar("Result")

# Yields the share that is done, or None if that is unknown, every few milliseconds.
Work = Generator[float | None, None, Result]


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

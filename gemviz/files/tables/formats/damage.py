"""Turning a library's failure on a faulty file into a sentence."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from gemviz.files.errors import TableError


def damaged(kind: str) -> TableError:
    return TableError(f"The {kind} is cut short or damaged.")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """The libraries raise whatever a faulty byte leads to, from KeyError to zlib.error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (TableError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise damaged(kind) from error

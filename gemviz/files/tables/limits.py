"""How large a table may be, and what to say of a damaged one. Up to the limits, cost is linear."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from gemviz.errors import TableError

MAX_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 20_000_000
# What a file may hold besides its rows, before it is refused without being parsed.
SPARE_LINES = 10_000


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise TableError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_unpacked_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise unpacks_too_large()


def unpacks_too_large() -> TableError:
    return TableError(f"The file unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")


def check_size(rows: int, columns: int) -> None:
    _check(rows, MAX_ROWS, "rows")
    _check(columns, MAX_COLUMNS, "columns")
    check_cells(rows * columns)


def check_cells(count: int) -> None:
    _check(count, MAX_CELLS, "cells")


def _check(count: int, most: int, unit: str) -> None:
    if count > most:
        raise TableError(f"The table has more than the limit of {most:,} {unit}.")


def damaged(kind: str) -> TableError:
    return TableError(f"The {kind} is cut short or damaged.")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Report a library's error as damage to the file.

    The libraries raise whatever a faulty byte leads to, from KeyError to zlib.error.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (TableError, ImportError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        raise damaged(kind) from error

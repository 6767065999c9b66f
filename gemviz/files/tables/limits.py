"""How large a table may be. Time and memory are linear up to here."""

from gemviz.files.errors import TableError

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 20_000_000
# What a file may hold besides its rows, before it is refused without being parsed.
SPARE_LINES = 10_000


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise TableError(f"The file is larger than the limit of {MOST_BYTES // 10**6} MB.")


def check_unpacked_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise TableError(f"The file unpacks to more than the limit of {MOST_BYTES // 10**6} MB.")


def check_size(rows: int, columns: int) -> None:
    _check(rows, MOST_ROWS, "rows")
    _check(columns, MOST_COLUMNS, "columns")
    check_cells(rows * columns)


def check_cells(count: int) -> None:
    _check(count, MOST_CELLS, "cells")


def _check(count: int, most: int, unit: str) -> None:
    if count > most:
        raise TableError(f"The table has more than the limit of {most:,} {unit}.")

"""How large a table may be. Time and memory are linear up to here."""

from gemviz.files.errors import TableError

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 20_000_000


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise TableError(f"The file is larger than the limit of {MOST_BYTES // 10**6} MB.")


def check_size(rows: int, columns: int) -> None:
    for count, most, unit in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise TableError(f"The table has more than the limit of {most:,} {unit}.")

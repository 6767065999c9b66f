"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

WIDTH = 30
ERASE_LINE = "\r\x1b[K"


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Give a function that shows how many of `total` are done. The bar is erased afterwards."""
    visible = sys.stderr.isatty()

    def write(text: str) -> None:
        if visible:
            print(text, end="", file=sys.stderr, flush=True)

    def show(done: int) -> None:
        write(f"\r[{'#' * (WIDTH * done // total):<{WIDTH}}] {done:,} of {total:,} {unit}")

    try:
        show(0)
        yield show
    finally:
        write(ERASE_LINE)

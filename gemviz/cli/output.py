"""How the commands lay out their text, and show notes and progress on standard error."""

import io
import sys
import textwrap
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from gemviz.errors import UsageError
from gemviz.files.exports import BYTE_ORDER_MARK, json_text
from gemviz.files.writing import write_atomically
from gemviz.model.data.dataset import Dataset
from gemviz.model.wording import counted, listed

# The exit code for work that is done, but without a guarantee.
NO_GUARANTEE = 3

# Other programs would refuse a CSV file under these names.
NOT_CSV = (".xlsx", ".xls", ".ods", ".json", ".gz")

TEXT_WIDTH = 100
BAR_WIDTH = 30
ERASE_LINE = "\r\x1b[K"


class Answers(Protocol):
    """What the rows of a new table got: labels, or sets of them."""

    @property
    def summary(self) -> list[str]: ...

    def fields(self) -> dict[str, Any]: ...

    def csv_text(self) -> str: ...


def check_csv_name(output: Path | None) -> None:
    if output and output.suffix.lower() in NOT_CSV:
        raise UsageError(f"The output is CSV, so it cannot end in {output.suffix}.")


def give_answers(answers: Answers, output: Path | None, *, as_json: bool) -> None:
    """Save the CSV to any `output`, print JSON or else the unsaved CSV, and tell the summary."""
    if output:
        write_atomically(output, answers.csv_text().encode())
    if as_json:
        print(json_text(answers.fields()))
    elif not output:
        print_csv(answers.csv_text())
    tell(*wrapped(*answers.summary))


def print_csv(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # It is a file's content, whatever the console can show.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    print(text.removeprefix(BYTE_ORDER_MARK), end="", flush=True)


def tell(*notes: str) -> None:
    """Print each note on standard error."""
    for note in notes:
        print(note, file=sys.stderr)


def wrapped(*texts: str) -> list[str]:
    """Start a line with each text that is not empty, and wrap those that are too long."""
    return [
        line for text in texts for line in textwrap.wrap(text, TEXT_WIDTH, break_on_hyphens=False)
    ]


def paragraphs(*parts: Iterable[str]) -> str:
    """Join groups of lines with a blank line between them, skipping empty groups."""
    return "\n\n".join(filter(None, map("\n".join, parts)))


def classes_with_counts(points: Dataset, unit: str) -> str:
    pairs = zip(points.class_names, points.counts, strict=True)
    return listed([f"{name} ({counted(count, unit)})" for name, count in pairs])


def aligned(rows: Sequence[Sequence[str]], left: Container[int]) -> list[str]:
    """Set cells in columns, flush right except for those in `left`."""
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        pad = str.ljust if index in left else str.rjust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


@contextmanager
def progress_bar(total: int = 100, unit: str = "percent") -> Iterator[Callable[[float], None]]:
    """Give a function that shows the share that is done, on a terminal. The bar is then erased."""
    visible = sys.stderr.isatty()
    shown = ""

    def write(text: str) -> None:
        nonlocal shown
        if visible and text != shown:
            shown = text
            print(text, end="", file=sys.stderr, flush=True)

    def show(share: float) -> None:
        bar = "#" * int(BAR_WIDTH * share)
        write(f"\r[{bar:<{BAR_WIDTH}}] {round(share * total):,} of {total:,} {unit}")

    try:
        show(0)
        yield show
    finally:
        write(ERASE_LINE)

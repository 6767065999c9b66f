"""Finding the separator and the look of a typical row, from lines all over the file."""

import re
from collections import Counter
from dataclasses import dataclass

from gemviz.files.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.cells import is_number, is_word
from gemviz.files.tables.delimited.records import GAPS, SPACES, holds_cells, split_line, trimmed

# The first wins a tie: commas and spaces are the likeliest to occur inside cells.
SEPARATORS = ("\t", ";", "|", ",", SPACES, GAPS)
SAMPLED_LINES = 200
# Enough of a wide row to judge a separator by.
SAMPLED_CELLS = 40

_ANY_SEPARATOR = re.compile(r"[\s;|]+")


@dataclass(frozen=True)
class Layout:
    """What the rows of a file have in common.

    Attributes:
        width: The usual number of cells, without empty ones at the end.
        padded_width: The same with them.
        numeric: The columns that hold mostly numbers.
        rows: The sampled rows that hold a number.
    """

    separator: str
    width: int
    padded_width: int
    numeric: tuple[int, ...]
    rows: list[list[str]]

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the cells, so that an empty cell leaves no trace."""
        return self.separator in (SPACES, GAPS)

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows if index < len(row)]

    def numeric_cells(self, cells: list[str]) -> list[str]:
        """Return those of a row's cells that should be numbers."""
        return [cells[index] for index in self.numeric if index < len(cells)]


def find_layout(lines: list[str], separators: tuple[str, ...]) -> Layout:
    filled = [line for line in lines if holds_cells(line)]
    if not filled:
        empty = not any(map(str.strip, lines))
        raise TableError("The file is empty." if empty else "The file holds only comments.")
    # An odd step cannot miss every row of a file that alternates rows with something else.
    sample = filled[:: len(filled) // SAMPLED_LINES | 1]
    separator = max(separators, key=lambda separator: _merit(sample, separator))
    rows = _rows_with_numbers([split_line(line, separator) for line in sample])
    if not rows:
        how = "separated by commas, semicolons, tabs, bars or spaces"
        raise TableError(
            f"The file has no rows of numbers {how}."
            if separators == SEPARATORS
            else "It has no rows of numbers."
        )
    width = _usual([len(trimmed(row)) for row in rows])
    limits.check_size(len(filled) // 2, width)
    balance = Counter[int]()
    for row in rows:
        for index, cell in enumerate(row[:width]):
            balance[index] += is_number(cell) - is_word(cell)
    numeric = tuple(index for index in range(width) if balance[index] > 0)
    return Layout(separator, width, _usual([len(row) for row in rows]), numeric, rows)


def _merit(sample: list[str], separator: str) -> tuple[bool, bool, int]:
    """Rank a separator: it should set numbers free, and then give rows of one length."""
    rows = [split_line(line, separator) for line in sample]
    heads = [row[:SAMPLED_CELLS] for row in rows if len(row) > 1]
    counts = [sum(map(is_number, head)) for head in heads]
    clean = sum(
        count > 1 and not any(map(_holds_several_numbers, head))
        for count, head in zip(counts, heads, strict=True)
    )
    with_digits = sum(any(map(str.isdigit, line)) for line in sample)
    if 2 * clean < with_digits or not clean:
        return False, 2 * sum(map(bool, counts)) >= with_digits, sum(counts)
    lengths = Counter(map(len, rows)) | Counter(len(trimmed(row)) for row in rows)
    return True, True, max(lengths.values())


def _holds_several_numbers(cell: str) -> bool:
    return not is_number(cell) and all(map(is_number, _ANY_SEPARATOR.split(cell)))


def _rows_with_numbers(rows: list[list[str]]) -> list[list[str]]:
    return [row for row in rows if len(row) > 1 and any(map(is_number, row))]


def _usual(lengths: list[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length))

"""What a typical row looks like, judged from a sample of a text's lines or a sheet's rows."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from gemviz.errors import TableError
from gemviz.files.tables.reading import GAPS, SPACES
from gemviz.model.data.cells import is_number, is_word

SAMPLED_ROWS = 200

Item = TypeVar("Item")


class Record(NamedTuple):
    """The cells of one row. For a `comment`, which is the whole line, those after its sign."""

    line: int
    cells: list[str]
    comment: str = ""


@dataclass(frozen=True)
class Layout:
    """What the rows of a table have in common.

    Attributes:
        separator: Empty for a sheet.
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

    @staticmethod
    def of(sample: list[list[str]], separator: str, single_column: bool) -> "Layout":
        rows = [row for row in sample if len(row) > 1 - single_column and any(map(is_number, row))]
        if not rows:
            raise TableError(f"There are no rows of numbers{_cause(sample, separator)}.")
        width = _usual([len(trimmed(row)) for row in rows])
        balance = Counter[int]()
        for row in rows:
            for index, cell in enumerate(row[:width]):
                balance[index] += is_number(cell) or -is_word(cell)
        numeric = tuple(index for index in range(width) if balance[index] > 0)
        return Layout(separator, width, _usual(list(map(len, rows))), numeric, rows)

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the cells, so that an empty cell leaves no trace."""
        return self.separator in (SPACES, GAPS)

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows if index < len(row)]

    def numeric_cells(self, cells: list[str]) -> list[str]:
        """Return those of a row's cells that should be numbers."""
        return [cells[index] for index in self.numeric if index < len(cells)]

    def fits(self, cells: list[str]) -> bool:
        """Tell whether these cells are a whole row, with no word where a number should be."""
        whole = self.width <= len(cells) <= max(self.width, self.padded_width)
        return whole and not any(map(is_word, self.numeric_cells(cells)))


def sampled(items: list[Item]) -> list[Item]:
    # An odd step cannot miss every row of a file that alternates rows with something else.
    return items[:: len(items) // SAMPLED_ROWS | 1]


def trimmed(cells: list[str]) -> list[str]:
    """Drop the empty cells that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _usual(lengths: list[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length))


def _cause(sample: list[list[str]], separator: str) -> str:
    if len(sample) == 1 and len(trimmed(sample[0])) > 1:
        return ": nothing follows the header"
    if (width := _usual([len(trimmed(row)) for row in sample])) > 1:
        return f": all {width} columns hold only words, and features must be numbers"
    if separator or not any(mark in sample[-1][0] for mark in ",;|\t "):
        return ": each row is a single cell"
    return ": whole rows stand in one column. Split it with Text to Columns, or open the CSV file"

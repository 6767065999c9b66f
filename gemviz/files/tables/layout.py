"""What a typical row looks like, judged from a sample of a text's lines or a sheet's rows."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from gemviz.errors import TableError
from gemviz.files.tables.reading import GAPS, SPACES
from gemviz.model.data.cells import DASHES, MISSING, is_number, is_word, without_limit

SAMPLED_ROWS = 200
# A column's words are a closed set if no more than this share of its cells occur only once.
SHARE_OF_LONE_WORDS = 0.1

Item = TypeVar("Item")


class Record(NamedTuple):
    """The cells of one row.

    For a comment line, `comment` is the whole line and `cells` are what follows its sign.
    """

    line: int
    cells: list[str]
    comment: str = ""


class Likeness(NamedTuple):
    """How many of a row's cells recur in their columns, and how many are out of place there."""

    familiar: int
    strange: int


@dataclass(frozen=True)
class Layout:
    """What the rows of a table have in common.

    Attributes:
        separator: Empty for a sheet.
        width: The usual number of cells, without empty ones at the end.
        padded_width: The same with them.
        numeric: The columns that hold mostly numbers, if any do.
        rows: The sampled rows that hold a number, or a word that recurs.
        recurring: For each column, the cells that occur in it more than once, in lower case.
        closed: The columns in which a cell that does not recur would be a surprise.
    """

    separator: str
    width: int
    padded_width: int
    numeric: tuple[int, ...]
    rows: list[list[str]]
    recurring: list[set[str]]
    closed: tuple[int, ...]

    @staticmethod
    def of(
        sample: list[list[str]], separator: str, single_column: bool, every_row: bool
    ) -> "Layout":
        """Judge a sample of rows. With `every_row`, they may be too few for any word to recur.

        Raises:
            TableError: If the sample is a lone header, prose, or an unwanted single column.
        """
        least_width = 1 if single_column else 2
        split = [row for row in sample if len(row) >= least_width]
        alike = _of_usual_length([row for row in split if len(trimmed(row)) >= least_width])
        recurring = _recurring(alike)
        rows = [row for row in split if _is_likely_row(row, recurring)]
        if not _are_rows_of_numbers(rows, sample, separator):
            is_regular = len(alike) > max(len(sample) / 2, 1)
            if not (is_regular and (every_row or single_column or _has_categories(alike))):
                raise TableError(f"There is no table: {_why_no_table(sample, separator)}.")
            rows = alike

        width = _commonest([len(trimmed(row)) for row in rows])
        balance = Counter[int]()
        for row in rows:
            for index, cell in enumerate(row[:width]):
                if is_quantity(cell):
                    balance[index] += 1
                elif is_word(cell):
                    balance[index] -= 1
        numeric = tuple(index for index in range(width) if balance[index] > 0)
        closed = tuple(
            index
            for index, words in enumerate(recurring)
            if index not in numeric and _is_closed([row[index] for row in alike], words)
        )
        padded_width = _commonest(list(map(len, rows)))
        return Layout(separator, width, padded_width, numeric, rows, recurring, closed)

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the cells, so that an empty cell leaves no trace."""
        return self.separator in (SPACES, GAPS)

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows if index < len(row)]

    def recurs(self, index: int, cell: str) -> bool:
        return index < len(self.recurring) and cell.casefold() in self.recurring[index]

    def numeric_cells(self, cells: list[str]) -> list[str]:
        """Return those of a row's cells that should be numbers, with 60 in place of ">60".

        A word that recurs among numbers, as in 2, 4 and "more", is at home there and is left out.
        """
        present = ((index, cells[index]) for index in self.numeric if index < len(cells))
        return [
            without_limit(cell)
            for index, cell in present
            if is_quantity(cell) or not self.recurs(index, cell)
        ]

    def likeness(self, cells: list[str]) -> Likeness:
        """Compare cells with their columns. It tells a row of words from a header or a footnote."""
        familiar = sum(self.recurs(index, cell) for index, cell in enumerate(cells))
        strange = sum(map(is_word, self.numeric_cells(cells)))
        for index in self.closed:
            if index < len(cells) and not _is_gap(cells[index]):
                strange += int(not self.recurs(index, cells[index]))
        return Likeness(familiar, strange)

    def fits(self, cells: list[str]) -> bool:
        """Tell whether these cells are a whole row, with no word where a number should be."""
        whole = self.width <= len(cells) <= max(self.width, self.padded_width)
        return whole and not any(map(is_word, self.numeric_cells(cells)))


def is_quantity(cell: str) -> bool:
    """Tell a number, or a limit such as ">60"."""
    if not any(map(str.isdigit, cell)):
        return False
    return is_number(cell) or is_number(without_limit(cell))


def sampled(items: list[Item]) -> list[Item]:
    """Return evenly spaced items, about SAMPLED_ROWS of them from a long list."""
    # An odd step cannot miss every row of a file that alternates rows with something else.
    step = (len(items) // SAMPLED_ROWS) | 1
    return items[::step]


def trimmed(cells: list[str]) -> list[str]:
    """Drop the empty cells that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _commonest(lengths: list[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length))


def _of_usual_length(rows: list[list[str]]) -> list[list[str]]:
    length = _commonest(list(map(len, rows))) if rows else 0
    return [row for row in rows if len(row) == length]


def _has_number(row: list[str]) -> bool:
    return any(map(is_quantity, row))


def _are_rows_of_numbers(rows: list[list[str]], sample: list[list[str]], separator: str) -> bool:
    """Tell whether enough rows hold a number. If spaces separate, one in several is too few."""
    is_prose_like = separator in (SPACES, GAPS) and len(sample) > 3
    return sum(map(_has_number, rows)) > (1 if is_prose_like else 0)


def _is_gap(cell: str) -> bool:
    """Tell a missing value. Among words, "none" and "unknown" are not missing."""
    return cell.casefold() in MISSING or cell in DASHES


def _is_likely_row(row: list[str], recurring: list[set[str]]) -> bool:
    if _has_number(row):
        return True
    return len(row) == len(recurring) and any(
        cell.casefold() in words for cell, words in zip(row, recurring, strict=True)
    )


def _recurring(rows: list[list[str]]) -> list[set[str]]:
    """Find what recurs in each column. Copies of a row count once, as a header may be repeated."""
    distinct = list(map(list, set(map(tuple, rows))))
    recurring = _repeated_cells(distinct)
    # In a single column, or where one column decides the others, only whole rows can recur.
    if not any(recurring) and (len(distinct) < len(rows) / 2 or not any(map(_has_number, rows))):
        return _repeated_cells(rows)
    return recurring


def _repeated_cells(rows: list[list[str]]) -> list[set[str]]:
    counts = (Counter(map(str.casefold, column)) for column in zip(*rows, strict=True))
    return [{cell for cell, n in each.items() if n > 1 and not _is_gap(cell)} for each in counts]


def _has_categories(rows: list[list[str]]) -> bool:
    """Tell a table of words from prose: in some column, at least half of the cells recur."""
    return any(
        sum(row[index].casefold() in words for row in rows) >= (len(rows) - 1) / 2
        for index, words in enumerate(_repeated_cells(rows))
    )


def _is_closed(cells: list[str], recurring: set[str]) -> bool:
    """Tell whether almost all of a column's cells recur."""
    lone = {cell for cell in cells if cell.casefold() not in recurring and not _is_gap(cell)}
    # One of them may be the heading.
    return bool(recurring) and len(lone) <= 1 + SHARE_OF_LONE_WORDS * len(cells)


def _why_no_table(sample: list[list[str]], separator: str) -> str:
    if len(sample) == 1 and len(trimmed(sample[0])) > 1:
        return "nothing follows the header"
    if _commonest([len(trimmed(row)) for row in sample]) > 1:
        return "the lines read as prose, with no column of numbers or of words that recur"
    if separator or not any(mark in sample[-1][0] for mark in ",;|\t "):
        return "each row is a single cell"
    return "whole rows stand in one column. Split it with Text to Columns, or open the CSV file"

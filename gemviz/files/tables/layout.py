"""Cutting text into lines and cells, and finding the separator and the look of a typical row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.cells import is_number, is_word

SPACES = " "
# Two or more spaces, for aligned columns whose cells hold single spaces.
GAPS = "  "

LONGEST_LINE = 100 * limits.MOST_COLUMNS

_SPACED_CELL = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)'),
    GAPS: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+(?: [^ \t]+)*)'),
}
# A spreadsheet's "#N/A" and a colour such as "#ff0000" are cells, and so is "%fat".
_COMMENT = re.compile(r"\s*(?:#(?!N/A|[A-Z/0]+[!?]|[\da-fA-F]{6}\b)|%+(?![a-zA-Z])|//)#*")
_REMARK = re.compile(r'(?<=\S)[ \t]+# [^"]*$')
_ONE_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_RULE = re.compile(r"[-=_+|:\s]*")
_INVISIBLE = ("\ufeff", "\u200b", "\x1a")
_QUOTE_PAIRS = {"'": "'", "“": "”", "‘": "’", '"': '"'}
_ANY_QUOTE = re.compile(f"[{''.join(_QUOTE_PAIRS)}]")


class Record(NamedTuple):
    """The cells of one row, or the words of a comment after its sign."""

    line: int
    cells: list[str]
    comment: bool = False


def split_lines(text: str) -> list[str]:
    """Split at the line ends of any system, refusing quickly what is far too long."""
    for character in _INVISIBLE:
        text = text.replace(character, "")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Some programs put an empty line after each row.
    limits.check_size(text.count("\n") // 2 - limits.SPARE_LINES, 1)
    lines = text.split("\n")
    limits.check_size(len(lines) - lines.count("") - limits.SPARE_LINES, 1)
    if max(map(len, lines)) > LONGEST_LINE:
        raise TableError(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
    # A spreadsheet that took each line for one cell saves it in quotes.
    if all(_ONE_QUOTED_CELL.fullmatch(line) for line in lines if line):
        return [line[1:-1].replace('""', '"') for line in lines]
    return lines


def holds_cells(line: str) -> bool:
    """Tell a line that may be a row from an empty line, a comment or a drawn rule."""
    return not (_RULE.fullmatch(line) or _COMMENT.match(line))


def split_line(line: str, separator: str) -> list[str]:
    """Split one line, even if it leaves a quote open."""
    if "# " in line and any(map(str.isdigit, line.partition("# ")[0])):
        line = _REMARK.sub("", line)
    if separator in _SPACED_CELL:
        found = _SPACED_CELL[separator].findall(line)
        return _cleaned([bare or inner.replace('""', '"') for inner, bare in found])
    if not _ANY_QUOTE.search(line):
        return [cell.strip() for cell in line.split(separator)]
    if '"' in line and len(line) <= csv.field_size_limit():
        return _cleaned(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    return _cleaned(line.split(separator))


def split_records(lines: list[str], separator: str, first_line: int = 1) -> Iterator[Record]:
    """Yield every row and comment that is not empty. A quoted cell may span lines."""
    numbered = enumerate(lines, start=first_line)
    for number, line in numbered:
        if sign := _COMMENT.match(line):
            yield Record(number, split_line(line[sign.end() :], separator), comment=True)
        elif not _RULE.fullmatch(line):
            if separator not in _SPACED_CELL and line.count('"') % 2:
                following = (later for _, later in numbered)
                cells = _split_across_lines(chain([line], following), separator, number)
            else:
                cells = split_line(line, separator)
            if any(cells):
                yield Record(number, cells)


def trimmed(cells: list[str]) -> list[str]:
    """Drop the empty cells that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _split_across_lines(lines: Iterator[str], separator: str, number: int) -> list[str]:
    ended = (line + "\n" for line in lines)
    try:
        cells = next(csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = None
    if cells is None or any(_swallows_rows(cell, separator) for cell in cells):
        raise TableError(
            f'A quote (") on line {number} is not closed. It is stray, or the file is cut short.'
        )
    return _cleaned(cells)


def _swallows_rows(cell: str, separator: str) -> bool:
    later_lines = cell.split("\n")[1:]
    return any(sum(map(is_number, split_line(line, separator))) > 1 for line in later_lines)


def _cleaned(cells: list[str]) -> list[str]:
    return [
        cell[1:-1].strip() if cell[1:] and _QUOTE_PAIRS.get(cell[0]) == cell[-1] else cell
        for cell in map(str.strip, cells)
    ]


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

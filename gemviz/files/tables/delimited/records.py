"""Cutting text into lines, and lines into cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from gemviz.files.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.cells import is_number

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

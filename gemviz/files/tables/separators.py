"""Splitting a line of text into cells, and guessing what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from gemviz.files.tables.layout import is_quantity, trimmed
from gemviz.files.tables.reading import GAPS, SPACES, Reading
from gemviz.model.data.cells import is_number, is_word, unmarked

# The first wins a tie: commas and spaces are the likeliest to occur inside cells.
PUNCTUATION = ("\t", ";", "|", ",")
GUESSED_SEPARATORS = (*PUNCTUATION, SPACES, GAPS)
# Enough of a wide row to judge a separator by.
SAMPLED_CELLS = 40

_SPACED_CELL = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)'),
    GAPS: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+(?: [^ \t]+)*)'),
}
_OTHER_QUOTES = re.compile(r"'[^']*'|“.*”|‘.*’")


def split_cells(line: str, separator: str) -> list[str]:
    """Split one line, even if it leaves a quote open."""
    if separator in _SPACED_CELL and (separator == GAPS or '"' in line or not line.isascii()):
        found = _SPACED_CELL[separator].findall(line)
        cells = [bare or inner.replace('""', '"') for inner, bare in found]
    elif '"' in line and len(line) <= csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == SPACES else separator)
    return list(map(str.strip, cells))


def are_wrapped(cells: tuple[str, ...]) -> bool:
    """Quotes other than " count as such only if a whole column has them."""
    return all(map(_OTHER_QUOTES.fullmatch, cells)) and any(unmarked(c) == c for c in cells)


def unwrapped(cells: list[str]) -> list[str]:
    return [cell[1:-1].strip() if _OTHER_QUOTES.fullmatch(cell) else cell for cell in cells]


def guess_separator(sample: list[str]) -> str:
    """Return the separator that suits these lines best."""
    of_words = _separator_of_words(sample)
    return of_words or max(GUESSED_SEPARATORS, key=lambda mark: _merit(sample, mark))


def _separator_of_words(sample: list[str]) -> str | None:
    """Return what splits most lines into rows of one length, if those hold only words."""
    for marks in (PUNCTUATION, (SPACES, GAPS)):
        regular = {mark: _regular_rows(sample, mark) for mark in marks}
        best = max(marks, key=lambda mark: len(regular[mark]))
        rows = regular[best]
        if len(rows) > len(sample) / 2:
            return best if sum(map(_holds_only_words, rows)) > len(rows) / 2 else None
    return None


def _regular_rows(sample: list[str], separator: str) -> list[list[str]]:
    """Return the rows of the commonest length, without any that were cut within quotes."""
    by_length: dict[int, list[list[str]]] = {}
    for line in sample:
        row = split_cells(line, separator)
        if len(trimmed(row)) > 1 and not any(cell.count('"') % 2 for cell in row[:SAMPLED_CELLS]):
            by_length.setdefault(len(row), []).append(row)
    return max(by_length.values(), key=len, default=[])


def _holds_only_words(row: list[str]) -> bool:
    """A cell such as "Type 1" is a word, but one with two numbers asks for another separator."""
    return not any(
        is_quantity(cell) or sum(map(is_number, re.split(r"[\s,;|]+", cell))) > 1
        for cell in unwrapped(row[:SAMPLED_CELLS])
    )


def _merit(sample: list[str], separator: str) -> tuple[bool, bool, int, int]:
    """Rank a separator: it should set numbers free, and then give rows of one length."""
    rows = [split_cells(line, separator) for line in sample]
    heads = [unwrapped(row[:SAMPLED_CELLS]) for row in rows if len(row) > 1]
    counts = [sum(map(is_quantity, head)) for head in heads]
    clean = sum(
        count > 1 and not any(map(_holds_several_numbers, head))
        for count, head in zip(counts, heads, strict=True)
    )
    with_digits = sum(any(map(str.isdigit, line)) for line in sample)
    if 2 * clean < with_digits or not clean:
        return False, 2 * sum(map(bool, counts)) >= with_digits, sum(counts), len(heads)
    lengths = Counter(map(len, rows)) | Counter(len(trimmed(row)) for row in rows)
    return True, True, max(lengths.values()), 0


def _holds_several_numbers(cell: str) -> bool:
    return not is_number(cell) and all(map(is_number, re.split(r"[\s;|]+", cell)))


def is_one_column(lines: Iterable[str], sample: list[str], reading: Reading) -> bool:
    """Only a lone heading, or the user, tells the number 1,5 from the two cells 1 and 5."""
    if _separator_of_words(sample) in PUNCTUATION:
        return False
    cells = filter(None, (line.strip("\t;|, ") for line in lines))
    first = next(cells, "")
    commas = reading.decimal == "," or (is_word(first) and "," not in first)
    return not any(
        any(map(is_number, cell.split(mark))) or mark == "\t"
        for cell in chain([] if commas and is_word(first) and "\t" not in first else [first], cells)
        for mark in "\t;|, "
        if mark in cell and not (commas and re.fullmatch(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?", cell))
    )

"""Delimited text, such as CSV: guessing the separator and splitting lines into cells.

A well-formed file is read all at once, and any other line by line.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.layout import SAMPLED_ROWS, Layout, Record, is_quantity, sampled, trimmed
from gemviz.files.tables.reading import GAPS, SPACES, Reading
from gemviz.files.tables.rectangle import load_numbers, load_texts
from gemviz.files.tables.search import FOOT_LINES, SUMMARY, cut_short, read_top, search_table
from gemviz.files.tables.table import Table, assemble_table
from gemviz.model.arrays import Floats
from gemviz.model.data.cells import CodedTexts, is_number, is_word, unmarked
from gemviz.model.wording import folded, listed_lines

LONGEST_LINE = 100 * limits.MAX_COLUMNS
# From this many rows on, the library reads the numbers too.
LONG = 1000

# A spreadsheet's "#N/A" and a colour such as "#ff0000" are cells, and so is "%fat".
_COMMENT = re.compile(r"\s*(?:#(?!N/A|[A-Z/0]+[!?]|[\da-fA-F]{6}\b)|%+(?![a-zA-Z])|//)#*")
_HASHED_ID = re.compile(r"\s*#\w")
_REMARK = re.compile(r'(?<=\S)[ \t]+# [^"]*$')
_RULE = re.compile(r"[-=_+|:\s]*")
_ONE_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')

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


def split_lines(text: str) -> list[str]:
    """Split at the line ends of any system, refusing quickly what is far too long."""
    for invisible in "\ufeff\u200b\x1a":
        text = text.replace(invisible, "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Some programs put an empty line after each row.
    most_lines = 2 * (limits.MAX_ROWS + limits.SPARE_LINES + 1)
    lines = text.split("\n", most_lines)
    limits.check_size(len(lines) // 2 - limits.SPARE_LINES, 1)
    if len(lines) > limits.MAX_ROWS:
        limits.check_size(len(lines) - lines.count("") - limits.SPARE_LINES, 1)
    if _has_overlong_line(text):
        raise TableError(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
    # A spreadsheet that took each line for one cell saves it in quotes.
    if all(_ONE_QUOTED_CELL.fullmatch(line) for line in lines if line):
        return [line[1:-1].replace('""', '"') for line in lines]
    return lines


def _has_overlong_line(text: str) -> bool:
    """Look for a line over the limit in long jumps, which is quicker than measuring each."""
    start = 0
    while len(text) - start > LONGEST_LINE:
        last_end = text.rfind("\n", start, start + LONGEST_LINE + 1)
        if last_end < 0:
            return True
        start = last_end + 1
    return False


def parse_delimited(text: str, reading: Reading, single_column: bool) -> Table:
    """Read a table whose cells are separated by commas, semicolons, tabs, bars or spaces."""
    lines = split_lines(text)
    notes: list[str] = []
    sample = _sample(lines)
    one_column = False
    if single_column and not reading.separator:
        one_column = is_one_column(filter(_holds_cells, lines), sample, reading)
    if one_column:
        lines = [line.rstrip("\t;|, ") for line in lines]
        sample = _sample(lines)
        commas = [n for n, line in enumerate(lines, 1) if "," in line and is_number(line)]
        if commas:
            notes.append(f"Took the commas on {listed_lines(commas)} for decimal marks.")
    separator = reading.separator or ("\t" if one_column else guess_separator(sample))
    rows = [split_cells(line, separator) for line in sample]
    columns = zip(*(row for row in rows if len(row) == len(rows[-1])), strict=True)
    wrapped = any(are_wrapped(cells[1:] or cells) for cells in columns)
    if wrapped:
        rows = list(map(unwrapped, rows))
    layout = Layout.of(rows, separator, one_column, reading.every_row)
    reading = replace(reading, separator=None if one_column else separator)

    table = None if wrapped or layout.spaced else _as_it_stands(text, lines, layout, reading)
    if table is None:
        records = _records(lines, layout, reading.every_row, notes)
        if wrapped:
            records = (record._replace(cells=unwrapped(record.cells)) for record in records)
        table = search_table(records, layout, reading, len(lines))
    if table.lines[-1] == len(lines) and _ends_in_half_a_word(table, layout):
        raise cut_short(len(lines))
    return table.noting(*notes)


def _as_it_stands(text: str, lines: list[str], layout: Layout, reading: Reading) -> Table | None:
    """Read a rectangle with one type in each column, or return None for anything else."""
    filled = list(filter(None, lines))
    limits.check_size(len(filled) - limits.SPARE_LINES, layout.width)
    # Line breaks in cells, spaces before quotes and comments are left to the slower way.
    if '"' in text and (' "' in text or any(line.count('"') % 2 for line in filled)):
        return None
    if any(sign in text for sign in "#%/") and any(map(_COMMENT.match, filled)):
        return None
    unbroken = not any(lines[len(filled) :])
    indices = np.arange(len(filled)) if unbroken else np.flatnonzero(list(map(len, lines)))
    line_numbers = indices + 1
    records = (Record(int(n), split_cells(lines[n - 1], layout.separator)) for n in line_numbers)
    top = read_top(records, layout, reading)
    start = 1 if top.headings else 0
    body = filled[start:]
    has_totals = any(SUMMARY.match(line.lstrip('" ')) for line in body[-FOOT_LINES:])
    if top.titles or has_totals or not body or len(top.headings) > layout.width:
        return None
    headings = top.headings + [""] * (layout.width - len(top.headings))
    # Only classifying writes cells out again, so a long table's numbers need not keep their text.
    plain = len(body) > LONG and layout.separator != ";" and reading.decimal != ","
    columns: Sequence[CodedTexts | Floats] | None = None
    if plain and not reading.every_row:
        columns = load_numbers(body, layout, headings)
    if columns:
        reading = replace(reading, decimal=".")
    else:
        header_repeats = top.headings and filled[0] in body
        if header_repeats:
            return None
        columns = load_texts(body, layout)
        if not columns:
            return None
    table = assemble_table(
        headings, columns, line_numbers[start:], replace(reading, header=top.line)
    )
    return None if _may_hold_text(table, columns, layout) else table.noting(top.note)


def _may_hold_text(table: Table, columns: Sequence[CodedTexts | Floats], layout: Layout) -> bool:
    """Look for a row such as a title or a line of units, with no number and no usual word."""
    suspects = np.arange(table.row_count)
    for index in layout.numeric:
        suspects = suspects[np.isnan(table.columns[index].numbers[suspects])]
    for index in layout.numeric:
        cells = set(table.columns[index].texts_at(suspects))
        if any(is_word(cell) and not layout.recurs(index, cell) for cell in cells):
            return True
    # The first cell proves nothing, since the title of a section may be a usual word.
    for index in range(1, layout.width):
        column = columns[index]
        if isinstance(column, CodedTexts):
            new = {text for text in column.counts(suspects) if not layout.recurs(index, text)}
            if not new:
                return False
            suspects = suspects[[text in new for text in column.at(suspects)]]
    return len(suspects) > 0


def _records(
    lines: list[str], layout: Layout, every_row: bool, notes: list[str]
) -> Iterator[Record]:
    """Yield the rows and comments. A line that is a row as it stands is never altered."""
    separator = layout.separator
    numbered = enumerate(lines, start=1)
    first_cells = layout.column(0)
    ids = []
    remarks = []
    all_hashed = all(map(_HASHED_ID.match, first_cells[1:] or first_cells))
    # A row that was commented out starts as the others do: with a number, or a word that recurs.
    named = 0 not in layout.numeric and len(set(first_cells)) == len(first_cells)
    for number, line in numbered:
        sign = _COMMENT.match(line)
        cells = split_cells(line, separator)
        if sign and _HASHED_ID.match(line) and len(trimmed(cells)) <= layout.width <= len(cells):
            is_id = every_row or all_hashed or (named and cells[0][1:] not in first_cells)
            if is_id and not any(map(is_word, layout.numeric_cells(["", *cells[1:]]))):
                sign = None
                if not all_hashed:
                    ids.append(number)
        if sign:
            yield Record(number, split_cells(line[sign.end() :], separator), comment=line.strip())
            continue
        if not layout.spaced and line.count('"') % 2:
            cells = _split_across_lines(line, (later for _, later in numbered), layout, number)
        elif "# " in line and not layout.fits(cells):
            without_remark = split_cells(_REMARK.sub("", line), separator)
            if layout.fits(without_remark):
                cells = without_remark
                remarks.append(number)
        elif layout.spaced and len(cells) > layout.width:
            aligned = split_cells(line, GAPS)
            if len(aligned) in (layout.width - 1, layout.width):
                cells = aligned
        blank_row = every_row and len(cells) == layout.width and bool(line.strip(" "))
        if (any(cells) and not _RULE.fullmatch(line)) or (blank_row and "--" not in line):
            yield Record(number, cells)
    if ids:
        notes.append(f"Took the # on {listed_lines(ids)} for part of an id, not for a comment.")
    if remarks:
        notes.append(f"Ignored the remarks after # on {listed_lines(remarks)}.")


def _split_across_lines(line: str, later: Iterator[str], layout: Layout, number: int) -> list[str]:
    """Split a row whose quoted cell continues on the `later` lines, and consume those."""
    separator = layout.separator
    ended = (each + "\n" for each in chain([line], later))
    try:
        cells = next(csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = []
    swallowed = (inner for cell in cells for inner in cell.split("\n")[1:])
    if not cells or any(_is_row(split_cells(row, separator), layout) for row in swallowed):
        raise TableError(
            f'A quote (") on line {number} is not closed. It is stray, or the file is cut short.'
        )
    return list(map(str.strip, cells))


def _is_row(cells: list[str], layout: Layout) -> bool:
    """Tell a row that a stray quote swallowed from the second line of a cell."""
    if layout.numeric:
        return sum(map(is_number, cells)) > 1
    return len(cells) == layout.width and layout.recurs(0, cells[0])


def _holds_cells(line: str) -> bool:
    return not (_RULE.fullmatch(line) or _COMMENT.match(line))


def _sample(lines: list[str]) -> list[str]:
    """Return lines that are likely to be rows, from all over the file."""
    for some in (sampled(lines), lines):
        plain = list(filter(_holds_cells, some))
        with_digits = sum(any(map(str.isdigit, line)) for line in sampled(plain))
        if with_digits > 1 or len(plain) > SAMPLED_ROWS / 2:
            return sampled(plain)
    # With hardly another row, those that start like "#12" are not commented out.
    hashed = list(filter(_HASHED_ID.match, lines))
    if len(hashed) > len(plain) and any(map(str.isdigit, hashed[-1])):
        plain += hashed
    if not plain:
        empty = not any(map(str.strip, lines))
        raise TableError("The file is empty." if empty else "The file holds only comments.")
    return sampled(plain)


def _ends_in_half_a_word(table: Table, layout: Layout) -> bool:
    """Tell whether the last cell is new to its column, and the start of a word that recurs."""
    if len(table.columns) - 1 in layout.numeric:
        return False
    texts = table.columns[-1].texts
    last = folded(texts[-1])
    if not is_word(last):
        return False
    earlier = Counter[str]()
    for text, count in Counter(texts[:-1]).items():
        earlier[folded(text)] += count
    longer = sum(count for word, count in earlier.items() if word.startswith(last))
    return last not in earlier and longer > 1 and len(earlier) < len(texts) / 2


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
    """Tell whether a whole column is in quotes other than ", which count only then."""
    return all(map(_OTHER_QUOTES.fullmatch, cells)) and any(unmarked(c) == c for c in cells)


def unwrapped(cells: list[str]) -> list[str]:
    """Remove single or curly quotes from around each cell."""
    return [cell[1:-1].strip() if _OTHER_QUOTES.fullmatch(cell) else cell for cell in cells]


def guess_separator(sample: list[str]) -> str:
    """Return the separator that suits these lines best."""
    of_words = _separator_of_words(sample)
    return of_words or max(GUESSED_SEPARATORS, key=lambda mark: _separator_rank(sample, mark))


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
    """Tell whether a row has no numbers.

    A cell such as "Type 1" is a word, but one with two numbers suggests another separator.
    """
    return not any(
        is_quantity(cell) or sum(map(is_number, re.split(r"[\s,;|]+", cell))) > 1
        for cell in unwrapped(row[:SAMPLED_CELLS])
    )


def _separator_rank(sample: list[str], separator: str) -> tuple[bool, bool, int, int]:
    """Rank a separator: first by the numbers it splits off, then by rows of equal length."""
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
    """Tell whether each line is a single cell.

    Only a lone heading, or the user, tells the number 1,5 from the two cells 1 and 5.
    """
    if _separator_of_words(sample) in PUNCTUATION:
        return False
    cells = filter(None, (line.strip("\t;|, ") for line in lines))
    first = next(cells, "")
    commas = reading.decimal == "," or (is_word(first) and "," not in first)
    is_heading = commas and is_word(first) and "\t" not in first
    values = cells if is_heading else chain([first], cells)
    return not any(
        any(map(is_number, cell.split(mark))) or mark == "\t"
        for cell in values
        for mark in "\t;|, "
        if mark in cell and not (commas and re.fullmatch(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?", cell))
    )

"""Finding a table's header and rows among titles, units, totals, comments and repeated headers."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.labels import label_strength
from gemviz.files.tables.layout import Layout, Record, trimmed
from gemviz.files.tables.reading import NO_HEADER, Reading
from gemviz.files.tables.table import Table, assemble_table, packed
from gemviz.model.arrays import Floats
from gemviz.model.data.cells import Texts, is_number, is_word, read_number, read_numbers
from gemviz.model.wording import folded, listed_lines, quoted

FOOT_LINES = 8
SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
# A total or a mean is often rounded for show.
TOTAL_TOLERANCE = 0.02


def search_table(
    records: Iterator[Record],
    layout: Layout,
    reading: Reading,
    line_count: int,
    stored: Floats | None = None,
) -> Table:
    """Take the header and the rows, and report the rest. `stored` has a sheet's numbers by row."""
    top = read_top(records, layout, reading)
    every_row = reading.every_row
    named_width = max(layout.width, len(top.headings))
    width = max(named_width, layout.padded_width)
    lines: list[int] = []
    ignored = list(top.titles)
    short: list[int] = []

    def rows(body: Iterable[Record]) -> Iterator[list[str]]:
        for line, cells, comment in body:
            if comment or _is_text(cells, top.headings, layout, every_row):
                ignored.append(line)
                continue
            if len(cells) > width:
                cells = trimmed(cells)
                if len(cells) > named_width:
                    raise TableError(
                        f"Line {line} has {len(cells)} cells where the other rows have "
                        f"{named_width}. Put quotes around any value that holds the separator."
                    )
            lines.append(line)
            yield cells + [""] * (width - len(cells))

    def noting_short(record: Record) -> Record:
        line, cells, comment = record
        if len(cells) >= layout.width or comment or _is_text(cells, [], layout, every_row):
            return record
        if line == line_count:
            raise cut_short(line)
        short.append(line)
        # Between spaces, any cell may be the absent one.
        return Record(line, [""] * width) if layout.spaced else record

    grid = packed(rows(map(noting_short, chain(top.rest, records))), width)
    if not every_row:
        for row in reversed(_totals(grid, layout)):
            ignored.append(lines.pop(row))
            grid = np.delete(grid, row, axis=0)
    if not lines:
        raise TableError("There are no rows below the header.")
    headings = top.headings + [""] * (width - len(top.headings))
    while len(headings) > 1 and not headings[-1] and (grid[:, len(headings) - 1] == "").all():
        headings.pop()
    if stored is not None:
        stored = stored[np.array(lines) - 1].T[: len(headings)]
    table = assemble_table(
        headings, grid.T[: len(headings)], lines, replace(reading, header=top.line), stored
    )
    if short:
        table = table.noting(f"There are too few cells on {listed_lines(short)}.")
    if ignored:
        places = listed_lines(sorted(ignored))
        table = table.noting(f"Ignored titles, comments or other text on {places}.")
    return table.noting(top.note)


def cut_short(line: int) -> TableError:
    return TableError(f"The file seems cut short: it stops in the middle of line {line}.")


def _is_text(cells: list[str], headings: list[str], layout: Layout, every_row: bool) -> bool:
    """Tell a repeated header, a line of units or a footnote from a row."""
    if cells[:1] == headings[:1] and trimmed(cells) == trimmed(headings):
        return any(map(is_word, cells)) and not any(map(is_number, headings))
    expected = layout.numeric_cells(cells)
    if layout.width == 1 or any(map(is_number, expected)):
        return False
    if every_row and len(cells) >= min(layout.width, 2):
        return _are_units(expected if layout.numeric else cells, layout)
    if sum(map(bool, cells)) == 1 and is_word(cells[0]):
        return True
    if layout.numeric:
        if not any(map(is_word, expected)):
            return False
        familiar, strange = layout.likeness(cells)
        return familiar < strange
    if any(layout.recurs(index, cell) for index, cell in enumerate(cells)):
        return False
    return _are_units(cells, layout) or (len(trimmed(cells)) < layout.width and is_word(cells[0]))


def _are_units(cells: list[str], layout: Layout) -> bool:
    """Tell "(cm)" and "[kg]" from categories that are written so, such as "(0, 5]"."""
    if not cells or not all(cell.startswith(("(", "[")) for cell in cells):
        return False
    return bool(layout.numeric) or not layout.likeness(cells).familiar


def _totals(grid: Texts, layout: Layout) -> list[int]:
    """Return the last rows that are named as totals, and either add up or do not fit the table."""
    foot = range(max(len(grid) - FOOT_LINES, 1), len(grid))
    named = [row for row in foot if SUMMARY.fullmatch(grid[row, 0])]
    named = [row for row in named if layout.column(0).count(grid[row, 0]) < 2]

    def adds_up(row: int, column: int) -> bool:
        cells = read_numbers(grid[: named[0], column].tolist())
        above = cells[np.isfinite(cells)].tolist()
        value = read_number(grid[row, column])
        total = sum(above)
        return any(
            math.isclose(value, total / (n or 1), rel_tol=TOTAL_TOLERANCE) for n in (1, len(above))
        )

    return [
        row
        for row in named
        if 0 in layout.numeric
        or "" in grid[row, : layout.width].tolist()
        or (not layout.numeric and any(map(is_number, grid[row].tolist())))
        or any(adds_up(row, column) for column in layout.numeric)
    ]


class Top(NamedTuple):
    """The start of a table: its header if any, the lines above, and what was read below."""

    line: int
    headings: list[str]
    titles: list[int]
    rest: list[Record]
    note: str = ""


def read_top(records: Iterator[Record], layout: Layout, reading: Reading) -> Top:
    """Take records until one is certainly a row, and find the header among those before it."""
    above: list[Record] = []
    row: list[Record] = []  # The first certain row, if there is one.
    for record in records:
        if record.line == reading.header:
            cells = trimmed(record.cells) or [""]
            if record.comment and len(cells) == layout.width:
                cells[0] = record.comment.partition(cells[0] or layout.separator)[0] + cells[0]
            if len(cells) == layout.width - 1 and _has_row_names(layout):
                cells = ["", *cells]
            return Top(record.line, cells, [each.line for each in above], [])
        if not (reading.header or record.comment) and _is_complete_row(record.cells, layout):
            row.append(record)
            break
        above.append(record)
    if reading.header:
        raise TableError(f"Line {reading.header} has no cells, so it cannot be the header.")
    if reading.header == NO_HEADER:
        return Top(NO_HEADER, [], [], above + row)

    candidates = {}
    for index, record in enumerate(above):
        headings = _as_headings(record, layout)
        if headings and (not record.comment or index == len(above) - 1):
            candidates[index] = headings
    if candidates:
        at = max(
            candidates, key=lambda index: _header_rank(above[index], candidates[index], layout)
        )
        titles = [record.line for record in above[:at]]
        note = _header_note(above[at], layout)
        return Top(above[at].line, candidates[at], titles, above[at + 1 :] + row, note)
    if above:
        _refuse_misfit_header(above[-1], layout)
    rows = (
        i
        for i, r in enumerate(above)
        if _may_be_row(r, layout) or _is_row_of_gaps(r, reading.every_row)
    )
    start = next(rows, len(above))
    doubtful = row and not above and _is_unlike_the_rest(row[0].cells, layout)
    note = f"Took line {row[0].line} for a row, but it may be a header." if doubtful else ""
    return Top(NO_HEADER, [], [record.line for record in above[:start]], above[start:] + row, note)


def _header_note(header: Record, layout: Layout) -> str:
    """Return a note if the choice of header is doubtful, or else an empty string."""
    line, cells, comment = header
    if comment and cells[0]:
        first = quoted(cells[0])
        return f"Took line {line} for the header, without the comment sign before {first}."
    familiar, strange = layout.likeness(cells)
    if not layout.numeric and (familiar or not strange):
        return f"Took line {line} for the header, but it may be a row."
    return ""


def _is_row_of_gaps(record: Record, every_row: bool) -> bool:
    return every_row and not record.comment and not any(map(is_word, record.cells))


def _is_unlike_the_rest(cells: list[str], layout: Layout) -> bool:
    """Tell a row of whole numbers above a column that has almost none, or of several new words."""
    if not layout.numeric:
        familiar, strange = layout.likeness(cells)
        return familiar <= 2 * strange
    columns = (layout.column(index)[1:] for index in layout.numeric)
    return all(map(str.isdigit, filter(is_number, cells))) and any(
        sum(read_number(cell) % 1 > 0 for cell in below) > max(0.9 * len(below), 3)
        for below in columns
    )


def _is_complete_row(cells: list[str], layout: Layout) -> bool:
    expected = layout.numeric_cells(cells)
    return (
        len(trimmed(cells)) >= layout.width
        and (any(map(is_number, expected)) or _is_row_of_words(cells, layout))
        and not any(map(is_word, expected))
        and not _has_numbers_as_headings(cells, layout)
    )


def _is_row_of_words(cells: list[str], layout: Layout) -> bool:
    """Tell a row, whose words recur in their columns, from a header, whose words do not."""
    familiar, strange = layout.likeness(cells)
    return familiar > strange


def _may_be_row(record: Record, layout: Layout) -> bool:
    """Tell whether a record may be a row with a gap or a slip in it."""
    cells = record.cells
    expected = layout.numeric_cells(cells)
    if record.comment or len(cells) < 2 or _has_numbers_as_headings(cells, layout):
        return False
    if not layout.numeric:
        return _is_row_of_words(cells, layout) or not any(map(is_word, cells))
    if not any(map(is_word, expected)):
        has_number = any(map(is_number, expected))
        return has_number or _repeats_a_word(cells, layout) or _is_row_of_words(cells, layout)
    numbers = [read_number(cell) for cell in expected if is_number(cell)]
    return bool(numbers) and (
        any(not number.is_integer() for number in numbers)
        or _repeats_a_word(cells, layout)
        or any(cell in layout.column(i)[1:] for i, cell in enumerate(cells) if is_number(cell))
    )


def _repeats_a_word(cells: list[str], layout: Layout) -> bool:
    return any(
        is_word(cell) and list(map(folded, layout.column(index))).count(folded(cell)) > 1
        for index, cell in enumerate(cells)
        if index not in layout.numeric
    )


def _has_numbers_as_headings(cells: list[str], layout: Layout) -> bool:
    """Recognise "2019,2020,class", and the "0,1,2" that pandas writes above unnamed columns."""
    numbers = [cell for cell in cells if is_number(cell)]
    if not all(map(str.isdigit, numbers)) or _repeats_a_word(cells, layout):
        return False
    if any(label_strength(cell) == 3 for cell in cells):
        return True
    if len(numbers) < 2 or numbers != [str(count) for count in range(len(numbers))]:
        return False
    if not layout.numeric:
        return True
    below = [cell for row in layout.rows[1:] for cell in row[:3] if is_number(cell)]
    return any(not read_number(cell).is_integer() for cell in below)


def _as_headings(record: Record, layout: Layout) -> list[str]:
    """Return a heading for each column if the record can be the header, or else nothing."""
    cells = trimmed(record.cells)
    if (record.comment or len(cells) > layout.padded_width) and any(map(is_number, cells)):
        return []
    if sum(map(bool, cells)) < min(layout.width, 2) or _may_be_row(record, layout):
        return []
    if layout.width == 1 and (record.comment or not is_word(cells[0])):
        return []
    if len(cells) == layout.width - 1 and _has_row_names(layout):
        return ["", *cells]
    if len(cells) == layout.width:
        return cells
    if layout.spaced or record.comment:
        return []
    return cells if len(record.cells) >= layout.width - 1 else []


def _has_row_names(layout: Layout) -> bool:
    """Tell whether each row starts with a name. R writes no heading above such names."""
    names = layout.column(0)
    return (
        layout.width > 3
        and len(set(names)) == len(names)
        and all(name.isdigit() or is_word(name) for name in names)
    )


def _header_rank(record: Record, headings: list[str], layout: Layout) -> tuple[int, ...]:
    """Rank a possible header above a title, a line of units such as "(cm)" and a rare row."""
    strengths = set(map(label_strength, headings))
    # Titles come before the header, and rows after it. Words alone may not prove a line no row.
    is_no_row = layout.numeric or (layout.width > 1 and layout.likeness(record.cells).strange)
    return (
        not record.comment,
        len({heading for heading in headings if heading and not is_number(heading)}),
        not any(heading.startswith(("(", "[")) for heading in headings),
        3 in strengths or (1 in strengths and bool(is_no_row)),
        record.line if is_no_row else -record.line,
    )


def _refuse_misfit_header(record: Record, layout: Layout) -> None:
    """Raise TableError if this looks like a header with the wrong number of names."""
    cells = trimmed(record.cells)
    if not (record.comment or layout.spaced) and len(cells) > 2 and all(map(is_word, cells)):
        advice = " If the numbers have decimal commas, separate the cells with semicolons."
        raise TableError(
            f"The header on line {record.line} has {len(cells)} names, but the rows have "
            f"{layout.width} cells.{advice if layout.separator == ',' else ''}"
        )

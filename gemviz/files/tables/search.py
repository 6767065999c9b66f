"""Finding the rows of a table among titles, units, totals, comments and repeated headers."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.assembly import assemble_table, packed
from gemviz.files.tables.header import read_top
from gemviz.files.tables.layout import Layout, Record, trimmed
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats
from gemviz.model.data.cells import Texts, is_number, is_word, read_number, read_numbers
from gemviz.model.wording import listed_lines

FOOT_LINES = 8
SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
# A total or a mean is often rounded for show.
ROUNDING = 0.02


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
    lines, ignored, short = list[int](), list(top.titles), list[int]()

    def rows(body: Iterable[Record]) -> Iterator[list[str]]:
        for line, cells, comment in body:
            if comment or _is_text(cells, top.headings, layout, every_row):
                ignored.append(line)
                continue
            if len(cells) > width and len(cells := trimmed(cells)) > named_width:
                raise TableError(
                    f"Line {line} has {len(cells)} cells where the other rows have "
                    f"{named_width}. Put quotes around any value that holds the separator."
                )
            lines.append(line)
            yield cells + [""] * (width - len(cells))

    def whole(record: Record) -> Record:
        line, cells, comment = record
        if len(cells) >= layout.width or comment or _is_text(cells, [], layout, every_row):
            return record
        if line == line_count:
            raise cut_short(line)
        short.append(line)
        # Between spaces, any cell may be the absent one.
        return Record(line, [""] * width) if layout.spaced else record

    grid = packed(rows(map(whole, chain(top.rest, records))), width)
    for row in [] if every_row else reversed(_totals(grid, layout)):
        ignored.append(lines.pop(row))
        grid = np.delete(grid, row, axis=0)
    if not lines:
        raise TableError("There are no rows below the header.")
    headings = top.headings + [""] * (width - len(top.headings))
    while len(headings) > 1 and not headings[-1] and (grid[:, len(headings) - 1] == "").all():
        headings.pop()
    stored = None if stored is None else stored[np.array(lines) - 1].T[: len(headings)]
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
    """Tell totals at the foot from rows named so: they do not fit the table, or they add up."""
    foot = range(max(len(grid) - FOOT_LINES, 1), len(grid))
    named = [row for row in foot if SUMMARY.fullmatch(grid[row, 0])]
    named = [row for row in named if layout.column(0).count(grid[row, 0]) < 2]

    def adds_up(row: int, column: int) -> bool:
        cells = read_numbers(grid[: named[0], column].tolist())
        above = cells[np.isfinite(cells)].tolist()
        value, total = read_number(grid[row, column]), sum(above)
        return any(math.isclose(value, total / (n or 1), rel_tol=ROUNDING) for n in (1, len(above)))

    return [
        row
        for row in named
        if 0 in layout.numeric
        or "" in grid[row, : layout.width].tolist()
        or (not layout.numeric and any(map(is_number, grid[row].tolist())))
        or any(adds_up(row, column) for column in layout.numeric)
    ]

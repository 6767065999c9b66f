"""From delimited text to a `Table`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from gemviz.files.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.assembly import BATCH_ROWS, assemble_table
from gemviz.files.tables.cells import folded, is_number, is_word
from gemviz.files.tables.delimited.blocks import split_block
from gemviz.files.tables.delimited.hashes import quote_hashed_ids
from gemviz.files.tables.delimited.header import read_top
from gemviz.files.tables.delimited.layout import SEPARATORS, Layout, find_layout
from gemviz.files.tables.delimited.records import Record, split_lines, split_records, trimmed
from gemviz.files.tables.table import Table, Texts
from gemviz.files.tables.wording import listed_lines

FOOT_LINES = 8

_SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


def parse_delimited(
    text: str, notes: tuple[str, ...] = (), separators: tuple[str, ...] = SEPARATORS
) -> Table:
    """Read a table whose cells are separated by commas, semicolons, tabs, bars or spaces."""
    lines = split_lines(text)
    if "#" in text and (guessed := quote_hashed_ids(lines)):
        notes += (f"Took the # on {listed_lines(guessed)} for part of an id, not for a comment.",)
    layout = find_layout(lines, separators)
    records = split_records(lines, layout.separator)
    top = read_top(records, lines, layout)
    body = _Body(layout, top.headings, line_count=len(lines))
    body.add_records(top.rest)
    if top.rest and not any(line.count('"') % 2 for line in lines):
        body.add_lines(lines, start=top.rest[-1].line)
    else:
        body.add_records(records)
    del lines, records  # They take more room than all that follows.
    grid = body.grid()

    headings = top.headings + [""] * (body.width - len(top.headings))
    while len(headings) > 1 and not headings[-1] and (grid[:, len(headings) - 1] == "").all():
        headings.pop()
    if ignored := top.titles + body.ignored:
        notes += (f"Ignored titles, comments or other text on {listed_lines(ignored)}.",)
    if body.short:
        notes += (f"There are too few cells on {listed_lines(body.short)}.",)
    # Programs separate with semicolons because the comma is their decimal mark.
    usual_marks = ".," if layout.separator == ";" else "."
    return assemble_table(headings, grid[:, : len(headings)], body.lines, notes, usual_marks)


class _Body:
    """Collects the rows below the header, and the line numbers of whatever else is there."""

    def __init__(self, layout: Layout, headings: list[str], line_count: int) -> None:
        self._layout = layout
        self._headings = trimmed(headings)
        self._line_count = line_count
        self._named_width = max(layout.width, len(headings))
        self.width = max(self._named_width, layout.padded_width)
        self.lines: list[int] = []
        self.ignored: list[int] = []
        self.short: list[int] = []
        self._batches: list[Texts] = []

    def add_lines(self, lines: list[str], start: int) -> None:
        """Add the lines from index `start` on, none of which may leave a quote open."""
        for at in range(start, len(lines), BATCH_ROWS):
            block = lines[at : at + BATCH_ROWS]
            above_foot = at + BATCH_ROWS <= len(lines) - FOOT_LINES
            if above_foot and (cells := split_block(block, self._layout, self.width)) is not None:
                self.lines += range(at + 1, at + 1 + len(block))
                self._add_batch(cells)
            else:
                self.add_records(split_records(block, self._layout.separator, first_line=at + 1))

    def add_records(self, records: Iterable[Record]) -> None:
        rows = self._rows(records)
        while batch := list(islice(rows, BATCH_ROWS)):
            self._add_batch(np.array(batch, dtype=np.dtypes.StringDType()))

    def grid(self) -> Texts:
        if not self._batches:
            raise TableError("The file has no rows of numbers below its header.")
        grid: Texts = np.concatenate(self._batches)
        self._batches.clear()
        if self.lines[-1] == self._line_count and _ends_in_half_a_word(grid[:, -1].tolist()):
            raise _cut_short(self._line_count)
        return grid

    def _add_batch(self, cells: Texts) -> None:
        limits.check_size(len(self.lines), self.width)
        self._batches.append(cells)

    def _rows(self, records: Iterable[Record]) -> Iterator[list[str]]:
        for record in records:
            if record.comment or self._is_text(record.cells) or self._is_total(record):
                self.ignored.append(record.line)
            else:
                self.lines.append(record.line)
                yield record.cells if len(record.cells) == self.width else self._fitted(record)

    def _is_text(self, cells: list[str]) -> bool:
        """Tell a repeated header, a line of units or a footnote from a row."""
        if cells[:1] == self._headings[:1] and trimmed(cells) == self._headings:
            return any(map(is_word, cells)) and not any(map(is_number, self._headings))
        expected = self._layout.numeric_cells(cells)
        if any(map(is_number, expected)):
            return False
        return any(map(is_word, expected)) or (sum(map(bool, cells)) == 1 and is_word(cells[0]))

    def _is_total(self, record: Record) -> bool:
        """Tell a total at the foot from a row of a class such as "average"."""
        first = record.cells[0]
        return (
            record.line > self._line_count - FOOT_LINES
            and _SUMMARY.fullmatch(first) is not None
            and self._layout.column(0).count(first) < 2
        )

    def _fitted(self, record: Record) -> list[str]:
        cells = trimmed(record.cells)
        if len(cells) > self._named_width and len(record.cells) > self.width:
            raise TableError(
                f"Line {record.line} has {len(cells)} cells where the other rows have "
                f"{self._named_width}. Put quotes around any value that holds the separator."
            )
        if len(record.cells) < self._layout.width:
            if record.line == self._line_count:
                raise _cut_short(record.line)
            self.short.append(record.line)
            # Between spaces, any cell may be the absent one.
            if self._layout.spaced:
                cells = []
        return cells + [""] * (self.width - len(cells))


def _ends_in_half_a_word(texts: list[str]) -> bool:
    """Tell whether the last cell is new to its column, and the start of a word that recurs."""
    last = folded(texts[-1])
    earlier = Counter(map(folded, texts[:-1])) if is_word(last) else Counter[str]()
    longer = sum(count for word, count in earlier.items() if word.startswith(last))
    return last not in earlier and longer > 1 and len(earlier) < len(texts) / 2


def _cut_short(line: int) -> TableError:
    return TableError(f"The file seems cut short: it stops in the middle of line {line}.")

"""From delimited text, such as CSV, to a `Table`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.assembly import BATCH_ROWS, assemble_table, packed
from gemviz.files.tables.cells import folded, is_number, is_word, plain_numbers
from gemviz.files.tables.header import read_top
from gemviz.files.tables.layout import (
    GAPS,
    SEPARATORS,
    Layout,
    Record,
    find_layout,
    holds_cells,
    split_line,
    split_lines,
    split_records,
    trimmed,
)
from gemviz.files.tables.table import Table, Texts
from gemviz.model.wording import listed_lines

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


# Signs of quotes and comments, and of spacing that `str.split` and `records` treat differently.
_SPECIAL = (*"\"'“‘#%", "//")
_ODD_SPACE = re.compile(r"[^\S \t\n]")


def split_block(lines: list[str], layout: Layout, width: int) -> Texts | None:
    """Return what `split_records` would, if each line is plainly a row of `width` cells."""
    text = "\n".join(lines)
    if layout.separator == GAPS or not layout.numeric or any(sign in text for sign in _SPECIAL):
        return None
    if layout.spaced:
        if _ODD_SPACE.search(text) or {len(line.split()) for line in lines} != {width}:
            return None
        cells = text.split()
    else:
        if {line.count(layout.separator) for line in lines} != {width - 1}:
            return None
        cells = list(map(str.strip, text.replace("\n", layout.separator).split(layout.separator)))
    # A number where one is expected tells a row from a title, a rule or a repeated header.
    if (
        plain_numbers([cell.replace(",", ".") for cell in cells[layout.numeric[0] :: width]])
        is None
    ):
        return None
    return np.array(cells, dtype=np.dtypes.StringDType()).reshape(-1, width)


SAMPLED_LINES = 200

_ID = re.compile(r"\s*#(?P<name>\w[\w./-]*+)(?= *(?P<separator>[,;|\t])| )")


def quote_hashed_ids(lines: list[str]) -> list[int]:
    """Put such ids in quotes, and return the lines for which that is a guess.

    A row that was commented out is told by the rows that were not: their first cells are
    numbers, or include its own.
    """
    ids = {i: match for i, line in enumerate(lines) if "#" in line and (match := _ID.match(line))}
    if not ids:
        return []
    separator = ids[max(ids)]["separator"]
    ids = {i: match for i, match in ids.items() if _is_row(lines[i].split(separator))}
    sample = range(0, len(lines), len(lines) // SAMPLED_LINES | 1)
    others = [lines[i].split(separator) for i in sample if not lines[i].lstrip().startswith("#")]
    others = list(filter(_is_row, others))
    firsts = {cells[0].strip() for cells in others}
    # A header such as "id,2019,2020" looks like one row.
    if len(others) > 1:
        if len(firsts) < len(others) or not all(map(is_word, firsts)):
            return []
        widths = set(map(len, others))
        ids = {i: match for i, match in ids.items() if len(lines[i].split(separator)) in widths}
    elif len(ids) <= len(others):
        return []
    # Once ids are known to start so, a row that misses a value is a row too.
    if ids:
        start, width = min(ids), len(lines[min(ids)].split(separator))
        for i in range(len(lines)):
            match = ids.get(i) or _ID.match(lines[i])
            alike = match and len(lines[i].split(separator)) == width
            if match and (i in ids or (alike and (i > start or match["name"].isdigit()))):
                lines[i] = f'"#{match["name"]}"{lines[i][match.end() :]}'
    return [i + 1 for i in ids] if len(others) > 1 else []


def _is_row(cells: list[str]) -> bool:
    return any(is_number(cell.strip()) for cell in cells[1:]) and len(cells) > 2


_TRAILING = "".join(SEPARATORS)
_COMMA_DECIMAL = re.compile(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?")


def parse_single_column(text: str, notes: tuple[str, ...] = ()) -> Table | None:
    """Read one number a line, below a heading or not. Return None if the text is anything else."""
    cells: dict[int, str] = {}
    heading = None
    for number, line in enumerate(split_lines(text), start=1):
        if not holds_cells(line) or not (line := line.rstrip(_TRAILING).lstrip(" ")):
            continue
        cell, *others = split_line(line, "\t")
        if heading is None and not cells and not others and is_word(cell):
            heading = cell
        elif others or (_holds_a_number_among_cells(cell) and not _is_decimal(cell, heading)):
            return None
        else:
            cells[number] = cell
    if not any(map(is_number, cells.values())):
        return None
    if lines := [number for number, cell in cells.items() if "," in cell and is_number(cell)]:
        notes += (f"Took the commas on {listed_lines(lines)} for decimal marks.",)
    grid = packed([cell] for cell in cells.values())
    return assemble_table([heading or ""], grid, list(cells), notes)


def _is_decimal(cell: str, heading: str | None) -> bool:
    """Only a lone heading tells the number 1,5 from the two cells 1 and 5."""
    return heading is not None and "," not in heading and bool(_COMMA_DECIMAL.fullmatch(cell))


def _holds_a_number_among_cells(line: str) -> bool:
    return any(
        any(map(is_number, line.split(separator))) for separator in SEPARATORS if separator in line
    )

"""A file of one column, which has no separator to find."""

import re

from gemviz.files.tables.assembly import assemble_table, packed
from gemviz.files.tables.cells import is_number, is_word
from gemviz.files.tables.delimited.layout import SEPARATORS
from gemviz.files.tables.delimited.records import holds_cells, split_line, split_lines
from gemviz.files.tables.table import Table
from gemviz.files.tables.wording import listed_lines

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

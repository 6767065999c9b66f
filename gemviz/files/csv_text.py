"""Writing CSV that spreadsheets, other programs and gemviz all read as it was meant."""

import re
from collections.abc import Iterable, Sequence

from gemviz.files.tables.cells import is_plain_number
from gemviz.files.tables.text_mark import MARK, marked

# Without it, Excel takes UTF-8 for the local code page.
BYTE_ORDER_MARK = "\ufeff"

_NEEDS_QUOTES = re.compile(r'[",;|#\t\r\n]')


def csv_text(headings: Sequence[str], columns: Iterable[Iterable[str]]) -> str:
    """Join columns of cells from `number_cells` or `name_cell`. Save the result as UTF-8."""
    header = ",".join(map(text_cell, headings))
    text = "\n".join([header, *map(",".join, zip(*columns, strict=True)), ""])
    return text if text.isascii() else BYTE_ORDER_MARK + text


def number_cells(values: Iterable[float]) -> Iterable[str]:
    """Write Python's numbers with the fewest digits that read back the same."""
    return map(repr, values)


def name_cell(name: str) -> str:
    """Write a class name, which stays a number if it is one, such as -1."""
    return name if is_plain_number(name) else text_cell(name)


def text_cell(text: str) -> str:
    text = marked(text)
    if text.startswith(MARK) and text.endswith(MARK):
        # The reader takes one pair of single quotes off a cell.
        text = MARK + text + MARK
    return quoted_cell(text)


def quoted_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text

"""Splitting many lines at once, where none of them needs a closer look."""

import re

import numpy as np

from gemviz.files.tables.cells import plain_numbers
from gemviz.files.tables.delimited.layout import Layout
from gemviz.files.tables.delimited.records import GAPS
from gemviz.files.tables.table import Texts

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

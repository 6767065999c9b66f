"""Loading whole rows of text at the speed of numpy's parser."""

import math
import re
from typing import Any

import numpy as np

from gemviz.files.tables.labels import label_strength
from gemviz.files.tables.layout import Layout
from gemviz.model.data.cells import NO_NUMBER, decimal_marks, is_plain_number, is_word
from gemviz.model.data.columns import Texts
from gemviz.model.data.order import MOST_CLASSES

_LEADING_ZERO = re.compile(r"0\d")
# Python's `float` takes "1_0" for a number. Starting with the rare sign makes the search quick.
_GROUPED_BY_UNDERSCORE = re.compile(r"_(?<=\d_)\d")


class _NumberOrGap(dict[str, float]):
    """Looks up a gap, and reads any other cell as a number, without running Python code."""

    __missing__ = staticmethod(float)


_CELL_VALUES = _NumberOrGap(
    {spelling: math.nan for gap in NO_NUMBER for spelling in (gap, gap.upper(), gap.title())}
)


def load_texts(lines: list[str], layout: Layout) -> list[Texts] | None:
    """Return the columns of cells, or None unless all rows are whole."""
    return _loaded(lines, layout, [], with_gaps=False)


def load_numbers(
    text: str, lines: list[str], layout: Layout, headings: list[str]
) -> list[Texts] | None:
    """Return columns of floats where no text is needed, or None if numbers may not be plain.

    `lines` are the rows of `text`. A plain number has a decimal point, and no other mark.
    """
    floats = [at for at in layout.numeric if not _needs_text(at, layout, headings[at])]
    if not floats:
        return None
    columns = None
    if all(is_plain_number(cell) for at in floats for cell in layout.column(at)[1:]):
        columns = _loaded(lines, layout, floats, with_gaps=False)
    if columns is None and not _GROUPED_BY_UNDERSCORE.search(text):
        columns = _loaded(lines, layout, floats, with_gaps=True)
    if columns is None:
        return None
    for at in {*layout.numeric} - {*floats}:
        cells = list(dict.fromkeys(columns[at].tolist()))
        if "," in "".join(cells) or "," in decimal_marks(cells):
            return None
    return columns


def _needs_text(index: int, layout: Layout, heading: str) -> bool:
    """Tell a column with words, or one that may hold codes: as labels, 1.10 is not 1.1."""
    # The first sampled row may be a header of numbers.
    cells = layout.column(index)[1:]
    if label_strength(heading) > 1 or any(map(_LEADING_ZERO.match, cells)):
        return True
    if any(map(is_word, cells)):
        return True
    is_outermost = index in (0, layout.width - 1)
    has_few_values = len(set(cells)) <= MOST_CLASSES
    return has_few_values and (is_outermost or not all(map(str.isdigit, cells)))


def _loaded(
    lines: list[str], layout: Layout, floats: list[int], with_gaps: bool
) -> list[Texts] | None:
    kinds: list[tuple[str, type]] = [(str(at), object) for at in range(layout.width)]
    for at in floats:
        kinds[at] = (str(at), float)
    converters: Any = dict.fromkeys(floats, _CELL_VALUES.__getitem__) if with_gaps else None
    try:
        rows = np.loadtxt(lines, kinds, None, layout.separator, converters, quotechar='"', ndmin=1)
    except ValueError:
        return None
    # A number that overflows is refused later, by its text.
    if len(rows) != len(lines) or any(np.isinf(rows[str(at)]).any() for at in floats):
        return None
    return [rows[name] for name, _ in kinds]

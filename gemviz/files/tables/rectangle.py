"""Loading whole rows of text at the speed of Arrow's parser, which makes no Python strings."""

import math
import re
from io import BytesIO
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gemviz.files.tables.labels import label_strength
from gemviz.files.tables.layout import Layout
from gemviz.model.arrays import Floats
from gemviz.model.data.cells import NO_NUMBER, CodedTexts, decimal_marks, is_word
from gemviz.model.data.order import MAX_TESTED_CLASSES

if TYPE_CHECKING:
    from arro3.core import ChunkedArray, DataType

# Rows are parsed this many at a time, which is quicker than all at once.
BATCH_ROWS = 10_000
# Arrow makes a null of an empty cell, and hands a column with nulls over slowly, cell by cell.
# So empty cells are filled with this: NaN among numbers, and taken out of text again.
FILLER = "+nAN"

_LEADING_ZERO = re.compile(r"0\d")


class _NumberOrGap(dict[str, float]):
    """Looks up a gap, and reads any other cell as a number, without running Python code."""

    __missing__ = staticmethod(float)


_CELL_VALUES = _NumberOrGap(
    {spelling: math.nan for gap in NO_NUMBER for spelling in (gap, gap.upper(), gap.title())}
)


def load_texts(lines: list[str], layout: Layout) -> list[CodedTexts] | None:
    """Return the columns of cells, or None unless all rows are whole."""
    from arro3.core import DataType

    arrays = _parsed(lines, layout, [], DataType.float64())
    return None if arrays is None else list(map(_texts, arrays))


def load_numbers(
    lines: list[str], layout: Layout, headings: list[str]
) -> list[CodedTexts | Floats] | None:
    """Return columns of floats where no text is needed, or None if numbers may not be plain.

    A plain number has a decimal point, and no other mark.
    """
    from arro3.core import DataType

    floats = [at for at in layout.numeric if not _needs_text(at, layout, headings[at])]
    if not floats:
        return None
    # Arrow knows no gap but an empty cell, and allows no space around a number.
    for number_type in (DataType.float64(), DataType.string()):
        arrays = _parsed(lines, layout, floats, number_type)
        if arrays is None:
            continue
        try:
            columns = [_numbers(a) if at in floats else _texts(a) for at, a in enumerate(arrays)]
        except ValueError:
            continue
        return None if any(_may_have_commas(columns[at]) for at in layout.numeric) else columns
    return None


def _may_have_commas(cells: CodedTexts | Floats) -> bool:
    if not isinstance(cells, CodedTexts):
        return False
    distinct = cells.distinct.tolist()
    return "," in "".join(distinct) or "," in decimal_marks(distinct)


def _needs_text(index: int, layout: Layout, heading: str) -> bool:
    """Tell a column with words, or one that may hold codes: as labels, 1.10 is not 1.1."""
    # The first sampled row may be a header of numbers.
    cells = layout.column(index)[1:]
    if label_strength(heading) > 1 or any(map(_LEADING_ZERO.match, cells)):
        return True
    if any(map(is_word, cells)):
        return True
    is_outermost = index in (0, layout.width - 1)
    has_few_values = len(set(cells)) <= MAX_TESTED_CLASSES
    return has_few_values and (is_outermost or not all(map(str.isdigit, cells)))


def _parsed(
    lines: list[str], layout: Layout, floats: list[int], number_type: "DataType"
) -> "list[ChunkedArray] | None":
    """Return Arrow's columns, or None unless each line is a whole row of the right types."""
    from arro3.core import DataType, Field, Schema
    from arro3.io import read_csv

    # Arrow takes a single byte for the separator, which must not split the filler.
    if not layout.separator.isascii() or layout.separator in FILLER:
        return None
    types = [DataType.dictionary(DataType.int32(), DataType.string())] * layout.width
    for at in floats:
        types[at] = number_type
    batches = (lines[at : at + BATCH_ROWS] for at in range(0, len(lines), BATCH_ROWS))
    try:
        table = read_csv(
            BytesIO(b"".join(_filled(batch, layout.separator) for batch in batches)),
            Schema([Field(str(at), kind) for at, kind in enumerate(types)]),
            has_header=False,
            batch_size=min(len(lines), BATCH_ROWS),
            delimiter=layout.separator,
        ).read_all()
    except MemoryError:
        raise
    except Exception:  # The library has no narrower class for a row that does not fit.
        return None
    return table.columns if table.num_rows == len(lines) else None


def _filled(lines: list[str], separator: str) -> bytes:
    """Return lines with FILLER in each empty cell. Raise ValueError if Arrow must not see them."""
    text = "\n".join(["", *lines, ""])
    if FILLER[0] in text and FILLER in text:
        raise ValueError("a cell holds the filler")
    # The library aborts the interpreter if one of its error messages quotes a NUL.
    if "\0" in text:
        raise ValueError("a cell holds a NUL")
    data = text.encode()
    characters = np.frombuffer(data, np.uint8)
    is_edge = (characters == ord(separator)) | (characters == ord("\n"))
    empty_cells = np.flatnonzero(is_edge[:-1] & is_edge[1:]) + 1
    cuts = [1, *empty_cells.tolist(), len(data)]
    return FILLER.encode().join([data[start:end] for start, end in pairwise(cuts)])


def _texts(array: "ChunkedArray") -> CodedTexts:
    """Join the batches of a column, each of which has its own dictionary of cells."""
    from arro3.core import dictionary_dictionary, dictionary_indices

    # An empty pair of quotes still makes a null.
    if array.null_count:
        return CodedTexts.of(map(_cell, array.to_pylist()))
    texts: list[str] = []
    codes = []
    for batch in array.chunks:
        codes.append(dictionary_indices(batch).to_numpy() + len(texts))
        texts += dictionary_dictionary(batch).to_numpy().tolist()
    return CodedTexts.of(map(_cell, texts), np.concatenate(codes))


def _cell(parsed: str | None) -> str:
    return (parsed or "").replace(FILLER, "").strip()


def _numbers(array: "ChunkedArray") -> Floats:
    """Return a column of floats or of their text. Raise ValueError if one is not plain."""
    from arro3.core import DataType

    numbers: Floats
    if DataType.is_string(array.type):
        cells = [cell or "" for cell in _values(array).tolist()]
        # Python's `float` takes "1_0" for a number.
        if "_" in "".join(cells):
            raise ValueError("a number holds an underscore")
        numbers = np.fromiter(map(_CELL_VALUES.__getitem__, cells), np.float64, len(cells))
    else:
        numbers = _values(array).astype(np.float64)
    # A number that overflows is refused later, by its text.
    if np.isinf(numbers).any():
        raise ValueError("a number overflows")
    return numbers


def _values(array: "ChunkedArray") -> NDArray[Any]:
    return np.array(array.to_pylist(), object) if array.null_count else array.to_numpy()

"""A table as read from a file of any format, before its columns are given roles."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.files.tables.cells import MARK, NO_NUMBER, folded, missing_labels, read_number, unmarked
from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.dataset import NO_CLASS
from gemviz.model.wording import number_name

# Of dtype StringDType, which numpy's annotations cannot express as a scalar type.
Texts = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Classes:
    """A column read as labels.

    Attributes:
        names: In sorted order: numbers by value, then words.
        of_row: For each row an index into `names`, or NO_CLASS if the label is missing.
    """

    names: tuple[str, ...]
    of_row: Ints


@dataclass(frozen=True, eq=False)
class Column:
    """One column, both as written and as numbers.

    Attributes:
        heading: As the file gives it; empty if it gives none.
        texts: The cells, shape (rows,).
        numbers: The cells' values, or NaN, shape (rows,).
        numeric: Whether the column holds more numbers than words.
        note: What was assumed about the numbers in it, if anything.
        doubt: Why the numbers cannot be trusted, if they cannot.
    """

    heading: str
    texts: Texts = field(repr=False)
    numbers: Floats = field(repr=False)
    numeric: bool
    note: str = ""
    doubt: str = ""

    @cached_property
    def classes(self) -> Classes:
        """The distinct values. Spacing, letter case and 1 against 1.0 make no difference."""
        texts = self.texts.tolist()
        values = dict(zip(texts, self.numbers.tolist(), strict=True))
        missing = NO_NUMBER if self.numeric else missing_labels(values)
        keys: dict[str, tuple[float, str]] = {}
        names: dict[tuple[float, str], str] = {}
        # A class is named by its most frequent spelling.
        for text, _ in Counter(texts).most_common():
            value = read_number(unmarked(text)) if text.startswith(MARK) else values[text]
            if not math.isnan(value):
                keys[text] = (value, "")
                names[keys[text]] = number_name(value)
            elif text.casefold() not in missing:
                keys[text] = (math.inf, folded(unmarked(text)))
                names.setdefault(keys[text], " ".join(unmarked(text).split()))
        order = {key: index for index, key in enumerate(sorted(names))}
        of_row = [order[keys[text]] if text in keys else NO_CLASS for text in texts]
        return Classes(tuple(names[key] for key in order), frozen_copy(np.array(of_row, np.intp)))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length.

    Attributes:
        names: One for each column, all different and none empty.
        lines: The line of the file on which each row starts, counted from 1.
        notes: Short sentences on the parts of the file that were left out.
        declared_label: The column that the file's format gives as the label, if any.
    """

    names: tuple[str, ...]
    columns: tuple[Column, ...] = field(repr=False)
    lines: Ints = field(repr=False)
    notes: tuple[str, ...] = ()
    declared_label: int | None = None

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def numeric_columns(self) -> tuple[int, ...]:
        return tuple(index for index, column in enumerate(self.columns) if column.numeric)

    def classes(self, column: int) -> dict[str, int]:
        """Count the rows of each class in a column, in sorted order, leaving out missing labels."""
        classes = self.columns[column].classes
        counts = np.bincount(classes.of_row[classes.of_row != NO_CLASS])
        return dict(zip(classes.names, counts.tolist(), strict=True))

    def preview(self, rows: int) -> list[list[str]]:
        """Return the first rows as they are written."""
        heads = (column.texts[:rows].tolist() for column in self.columns)
        return [list(row) for row in zip(*heads, strict=True)]

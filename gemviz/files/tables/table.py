"""A table as read from a file of any format, before its columns are given roles."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.model.arrays import Floats, Ints, Mask, frozen_copy
from gemviz.model.data.cells import MARK, NO_NUMBER, missing_labels, read_number, unmarked
from gemviz.model.data.dataset import NO_CLASS
from gemviz.model.wording import folded, listed_names, number_name

# Of dtype StringDType, which numpy's annotations cannot express as a scalar type.
Texts = NDArray[Any]
MOST_NOTES = 4


@dataclass(frozen=True, eq=False)
class Classes:
    """A column read as labels.

    Attributes:
        names: In sorted order: numbers by value, then words.
        of_row: For each row an index into `names`, or NO_CLASS if the label is missing.
        note: Which spellings were merged, and which words were taken for missing.
    """

    names: tuple[str, ...]
    of_row: Ints
    note: str = ""


@dataclass(frozen=True, eq=False)
class Column:
    """One column, both as written and as numbers.

    Attributes:
        heading: As the file gives it; empty if it gives none.
        written: The cells, shape (rows,), unless the numbers say all.
        numbers: The cells' values, or NaN, shape (rows,).
        numeric: Whether the column holds more numbers than words.
        note: What was assumed about the numbers in it, if anything.
        doubt: Why the numbers cannot be trusted, if they cannot.
        missing: What stands for a missing value, in lower case, if not the usual words.
        exact: Whether the file declares its values, so that no two spellings are one class.
        is_label: Whether the file flags it as the label, which outweighs any heading.
    """

    heading: str
    written: Texts | None = field(repr=False)
    numbers: Floats = field(repr=False)
    numeric: bool
    note: str = ""
    doubt: str = ""
    missing: frozenset[str] | None = None
    keep_case: bool = False
    exact: bool = False
    is_label: bool = False

    def texts_at(self, rows: slice | Mask) -> list[str]:
        if self.written is not None:
            return list(self.written[rows].tolist())
        return ["" if math.isnan(x) else number_name(x) for x in self.numbers[rows].tolist()]

    @property
    def texts(self) -> list[str]:
        return self.texts_at(slice(None))

    @cached_property
    def classes(self) -> Classes:
        """The distinct values. As a rule, spacing, case and 1 against 1.0 make no difference."""
        texts = self.texts
        values = dict(zip(texts, self.numbers.tolist(), strict=True))
        missing = self.missing or (NO_NUMBER if self.numeric else missing_labels(values))
        spellings: dict[tuple[float, str], list[str]] = {}
        for text, _ in Counter(texts).most_common():
            if text.casefold() not in missing:
                spellings.setdefault(self._key(text, values[text]), []).append(text)
        keys = sorted(spellings)
        index = {text: at for at, key in enumerate(keys) for text in spellings[key]}
        of_row = np.array([index.get(text, NO_CLASS) for text in texts], np.intp)
        # A class of words is named by its most frequent spelling.
        names = [
            key[1] if self.exact else _tidy(spellings[key][0]) if key[1] else number_name(key[0])
            for key in keys
        ]
        merged = [sorted({*map(_tidy, spellings[key])}) for key in keys if key[1]]
        notes = [
            f"Took {listed_names(words)} for one class; keeping letter case tells them apart."
            for words in merged
            if len(words) > 1
        ]
        if gaps := [text for text in values if text not in index and text not in ("", "?")]:
            notes.insert(0, f"Took {listed_names(gaps)} for a missing label, not for a class.")
        return Classes(tuple(names), frozen_copy(of_row), " ".join(notes[:MOST_NOTES]))

    def _key(self, text: str, value: float) -> tuple[float, str]:
        """Return what all spellings of a class share. Numbers sort first, by value."""
        if self.exact:
            return math.inf if math.isnan(value) else value, text
        value = read_number(unmarked(text)) if text.startswith(MARK) else value
        if not math.isnan(value):
            return value, ""
        return math.inf, _tidy(text) if self.keep_case else folded(unmarked(text))


def _tidy(text: str) -> str:
    return " ".join(unmarked(text).split())


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length.

    Attributes:
        names: One for each column, all different and none empty.
        lines: The line of the file on which each row starts, counted from 1.
        notes: Short sentences on the parts of the file that were left out.
        declared_label: The column that the file's format gives as the label, if any.
        reading: The choices that were made, by the user or by guessing.
        sheets: The names of a workbook's sheets.
        file_hash, read_with: As in `Dataset`.
    """

    names: tuple[str, ...]
    columns: tuple[Column, ...] = field(repr=False)
    lines: Ints = field(repr=False)
    notes: tuple[str, ...] = ()
    declared_label: int | None = None
    reading: Reading = GUESSED
    sheets: tuple[str, ...] = ()
    file_hash: str = ""
    read_with: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Table":
        """Put those of these notes that are not empty before the table's own."""
        return replace(self, notes=(*filter(None, notes), *self.notes))

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def numeric_columns(self) -> tuple[int, ...]:
        return tuple(index for index, column in enumerate(self.columns) if column.numeric)

    def preview(self, rows: int) -> list[list[str]]:
        """Return the first rows as they are written."""
        heads = (column.texts_at(slice(rows)) for column in self.columns)
        return [list(row) for row in zip(*heads, strict=True)]

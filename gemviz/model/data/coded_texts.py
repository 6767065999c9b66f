"""A column of text that holds each distinct cell once, so that it is also read only once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Ints, Mask
from gemviz.model.data.cells import DecimalMarks, decimal_marks, starts_with_numbers

TEXT = np.dtypes.StringDType()
# Of dtype TEXT, which numpy's annotations cannot express as a scalar type.
Texts = NDArray[Any]
Codes = NDArray[np.int32]

Value = TypeVar("Value", bound=Hashable)


def factorize(values: Iterable[Value]) -> tuple[list[Value], Codes]:
    """Return the distinct values in order of appearance, and each value's index among them.

    >>> factorize("abba")
    (['a', 'b'], array([0, 1, 1, 0], dtype=int32))
    """
    index: dict[Value, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, values), np.int32)
    return list(index), codes


@dataclass(frozen=True, eq=False)
class CodedTexts:
    """The cells of a column: row i holds `distinct[codes[i]]`.

    Attributes:
        distinct: In order of appearance. Python's strings would take several times the room.
    """

    distinct: Texts
    codes: Codes

    @staticmethod
    def of(texts: Iterable[str], codes: Codes | None = None) -> "CodedTexts":
        """Code these cells. With `codes`, row i holds `texts[codes[i]]`, and texts may repeat."""
        distinct, own_codes = factorize(texts)
        return CodedTexts(
            np.array(distinct, TEXT), own_codes if codes is None else own_codes.take(codes)
        )

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.distinct.item, self.codes)

    def at(self, rows: slice | Mask | Ints) -> list[str]:
        codes = self.codes[rows]
        if len(codes) <= len(self.distinct):
            return list(self.distinct[codes].tolist())
        # Equal cells then share one string.
        return list(self.distinct.astype(object)[codes].tolist())

    def counts(self, rows: slice | Mask | Ints = slice(None)) -> dict[str, int]:
        """Return how often each cell occurs in these rows, leaving out those that do not."""
        counts = np.bincount(self.codes[rows], minlength=len(self.distinct))
        present = counts > 0
        return dict(zip(self.distinct[present].tolist(), counts[present].tolist(), strict=True))

    def decimal_marks(self) -> DecimalMarks:
        """Return the decimal marks that some cell proves to be in use, in a column of numbers."""
        return decimal_marks(self.distinct.tolist()) if starts_with_numbers(self) else ""

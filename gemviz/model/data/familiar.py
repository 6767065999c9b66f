"""What the training rows look like, so that a model can decline rows unlike them. This is ours.

Giving no answer does not count as an error, so declining leaves the bound as it is.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.encoding import Encoding


class Oddity(IntEnum):
    """What is unfamiliar about a cell."""

    NONE = 0
    FAR_NUMBER = 1
    GAP = 2
    NEW_CATEGORY = 3


@dataclass(frozen=True, eq=False)
class Familiar:
    """The cells that a model has learned from.

    Attributes:
        lowest, highest: For each feature, its range widened by its own width on either side.
            They are infinite for categories, and for a number that never varied.
        had_gaps: For each feature, whether it had any.
        declines: Whether an unfamiliar row gets no answer. If not, it is only counted.
        rows: How many rows the guarantee rests on.
        odd_rows: How many of those are unfamiliar.
    """

    lowest: Floats
    highest: Floats
    had_gaps: Mask
    declines: bool = True
    rows: int = 0
    odd_rows: int = 0

    @staticmethod
    def learned(rows: Dataset) -> "Familiar":
        gaps = np.isnan(rows.X)
        low = np.where(gaps, np.inf, rows.X).min(axis=0)
        high = np.where(gaps, -np.inf, rows.X).max(axis=0)
        varies = high > low
        varies[list(rows.word_columns)] = False
        low, high = np.where(varies, low, 0), np.where(varies, high, 0)
        width = np.where(varies, high - low, np.inf)
        return Familiar(low - width, high + width, np.asarray(gaps.any(axis=0)))

    def oddities(self, X: Floats, encoding: Encoding | None) -> NDArray[np.int8]:
        """Return an `Oddity` for each cell of rows (m, d) that a schema has read."""
        found = np.zeros(X.shape, np.int8)
        found[(self.lowest > X) | (self.highest < X)] = Oddity.FAR_NUMBER
        found[np.isnan(X) & ~self.had_gaps] = Oddity.GAP
        if encoding:
            found[encoding.unseen(X)] = Oddity.NEW_CATEGORY
        return found

    def is_odd(self, X: Floats, encoding: Encoding | None) -> Mask:
        """Mark the rows that have an unfamiliar cell."""
        return np.asarray(self.oddities(X, encoding).any(axis=1))


def extreme_rows(X: Floats) -> Ints:
    """Return rows that between them hold each column's least and greatest value."""
    return np.union1d(X.argmin(axis=0), X.argmax(axis=0))


def count_outliers(X: Floats) -> int:
    """Count the rows of complete numbers that would be unfamiliar, given only the other rows."""
    if len(X) < 3:
        return 0
    least, second, last_but_one, greatest = np.partition(X, (0, 1, -2, -1), axis=0)[[0, 1, -2, -1]]
    too_low = (second - least > greatest - second) & (greatest > second)
    too_high = (greatest - last_but_one > last_but_one - least) & (last_but_one > least)
    return len(np.union1d(X.argmin(axis=0)[too_low], X.argmax(axis=0)[too_high]))

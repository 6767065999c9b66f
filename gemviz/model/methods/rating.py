"""How a learner's scores for each class become a top class and a sureness.

A class's sureness is the log of its odds against all the others. Unlike a probability, it is never
rounded to 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask

# Rows are scored in blocks, whose features or scores come to at most this many numbers: 8 MB.
CELLS_AT_ONCE = 2**20
# A learner may need more for a row: an SVM scores every pair of classes.
ROWS_AT_ONCE = 2048
# Keeps the top class's lead positive when two classes score the same.
SMALLEST_LEAD = 1e-300
# Used in place of a probability of 0, which has no log.
SMALLEST_PROBABILITY = 1e-300
# Where ties are broken, a sureness keeps about nine digits. The others may be rounding errors.
SURENESS_BITS = 30


class Rating(NamedTuple):
    """Each row's top class, and the sureness of that class. An answer needs nothing else.

    Of equally sure rows, the one with the larger of the `tiebreaks`, if any, counts as surer.
    """

    top: Ints
    sureness: Floats
    tiebreaks: Floats | None = None

    @staticmethod
    def of(logits: Floats, top: Ints | None = None) -> "Rating":
        """Rate scores (m, C). Unless `top` is given, the top class is the first of the best."""
        rows, class_count = logits.shape
        if top is None:
            top = logits.argmax(axis=1)
        is_top = np.arange(class_count) == top[:, None]
        others = logits[~is_top].reshape(rows, class_count - 1)
        rival = others.max(axis=1)
        lead = logits[np.arange(rows), top] - rival
        return Rating(top, lead - np.log(np.exp(others - rival[:, None]).sum(axis=1)))

    @staticmethod
    def joined(parts: Sequence["Rating"]) -> "Rating":
        """Put the ratings of one or more blocks of rows end to end."""
        top = np.concatenate([part.top for part in parts])
        sureness = np.concatenate([part.sureness for part in parts])
        tiebreaks = [part.tiebreaks for part in parts if part.tiebreaks is not None]
        return Rating(top, sureness, np.concatenate(tiebreaks) if tiebreaks else None)

    def with_tiebreaks(self, tiebreaks: Floats | None) -> "Rating":
        """Add any tiebreaks, and round the sureness so that they decide, not its last digits."""
        if tiebreaks is None:
            return self
        _, exponents = np.frexp(1 + np.abs(self.sureness))
        steps = np.ldexp(1.0, exponents - SURENESS_BITS)
        return Rating(self.top, np.round(self.sureness / steps) * steps, tiebreaks)

    def taken(self, rows: Ints | Mask) -> "Rating":
        """Return the rating of only these rows."""
        tiebreaks = None if self.tiebreaks is None else self.tiebreaks[rows]
        return Rating(self.top[rows], self.sureness[rows], tiebreaks)


class Scorer(ABC):
    """A trained learner, which scores each of two or more classes."""

    @property
    @abstractmethod
    def class_count(self) -> int: ...

    @abstractmethod
    def logits(self, X: Floats) -> Floats:
        """Return the scores (m, C) of one or more rows (m, d)."""

    def tiebreaks(self, X: Floats) -> Floats | None:
        """Return a second score (m,), if the learner is equally sure of whole areas."""
        return None

    def rate(self, X: Floats) -> Rating:
        """Rate any number of rows, without copying `X` or holding all their scores."""
        if not len(X):
            return Rating.of(np.empty((0, self.class_count)))
        width = max(X.shape[1], self.class_count)
        size = min(max(CELLS_AT_ONCE // width, 1), ROWS_AT_ONCE)
        blocks = (X[start : start + size] for start in range(0, len(X), size))
        ratings = [
            Rating.of(self.logits(block)).with_tiebreaks(self.tiebreaks(block)) for block in blocks
        ]
        return Rating.joined(ratings)

    def class_scores(self, X: Floats) -> Floats:
        """Return every class's sureness and then its lead over its best rival, as (m, 2C).

        The lead is positive for the top class alone. A picture needs both on either side of an
        edge, to place the edge between its samples. For answers, `rate` is much lighter.
        Any tiebreaks are one more column.
        """
        logits = self.logits(X)
        top, top_sureness, tiebreaks = Rating.of(logits).with_tiebreaks(self.tiebreaks(X))
        is_top = np.arange(self.class_count) == top[:, None]

        # The best rival of any other class is the top one.
        leads = logits - logits.max(axis=1, keepdims=True)
        odds = np.exp(leads)
        odds_of_others = np.where(is_top, 1, odds.sum(axis=1, keepdims=True) - odds)
        sureness = leads - np.log(odds_of_others)

        top_lead = -np.where(is_top, -np.inf, leads).max(axis=1)
        leads[is_top] = np.maximum(top_lead, SMALLEST_LEAD)
        sureness[is_top] = top_sureness
        if tiebreaks is None:
            return np.hstack((sureness, leads))
        return np.column_stack((sureness, leads, tiebreaks))

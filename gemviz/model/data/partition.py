"""Rows set aside. What is learned from them is fixed beforehand for the others, and so costs the
guarantee on those others nothing. This is our extension of the paper."""

import math
from bisect import bisect_left
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.method import Fitter, Method, Rows

USUAL_SHARE = 1 / 3
# Keeps the choice apart from a sample or a shuffle with the same seed.
STREAM = (3, 1)


def aside_count(rows: int, share: float) -> int:
    """Return how many rows a share is. Each part gets at least one."""
    return min(max(round(share * rows), 1), rows - 1) if share and rows > 1 else 0


def n_of_law(rows: int, share: float) -> int:
    """Return the paper's N: the rows that are not set aside, and a starting point."""
    return rows - max(aside_count(rows, share) - 1, 0)


def rows_for_n(n: int, share: float) -> int:
    """Return the fewest rows that leave an N of `n` when a share of them is set aside."""
    return bisect_left(
        range(math.ceil((n + 1) / (1 - share))), n, key=partial(n_of_law, share=share)
    )


def aside_rows(rows: int, share: float, seed: int) -> Ints:
    """Pick a share of the rows at random. One more row at the end changes little."""
    if not (count := aside_count(rows, share)):
        return np.arange(0)
    lots = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=STREAM)).random(rows)
    return np.sort(np.argpartition(lots, count - 1)[:count])


class Partition(NamedTuple):
    """The rows set `aside`, and the N `rows` that a method fits, the starting point first."""

    aside: Ints
    rows: Ints

    @staticmethod
    def of(X: Floats, y: Ints, aside: Ints) -> "Partition":
        """Start from the row set aside that is nearest to the median of their largest class."""
        if not len(aside):
            return Partition(aside, np.arange(len(y)))
        largest = aside[y[aside] == np.bincount(y[aside]).argmax()]
        offsets = X[largest] - np.median(X[largest], axis=0)
        start = largest[(offsets**2).sum(axis=1).argmin()]
        return Partition(aside, np.append(start, np.delete(np.arange(len(y)), aside)))

    def fitter(
        self, method: Method, X: Floats, y: Ints, earlier: Fitter | None = None, **how: Any
    ) -> Fitter:
        """Start a method on these rows. `how` are the keywords of `Method.fitter`."""
        if not len(self.aside):
            return method.fitter(X, y, earlier, **how)
        aside = Rows(X[self.aside], y[self.aside])
        return method.fitter(X[self.rows], y[self.rows], earlier, aside, **how)

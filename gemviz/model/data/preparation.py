"""The choices that decide which rows a method sees, and in what form."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, as_count

NO_GROUPS = ""


@dataclass(frozen=True)
class Preparation:
    """The first part of a recipe. Its defaults suit any table.

    Attributes:
        features: Their names, in the order of the axes. None means all that can be learned from.
        positive: The class that becomes 1 of two. None means the rest, if there is a `negative`.
        negative: The class that becomes 0 of two. None means the rest, if there is a `positive`.
        all_classes: Without those two, whether all classes stay apart, or the first is set against
            the rest. With one of them, whether online prediction still tells "the rest" apart.
        shuffle_seed: The seed of a random order of the rows, or None to keep the dataset's order.
        standardised: Whether each feature is divided by its standard deviation.
        set_aside: The share of the rows that the scaling, fillings, codes, view and start are
            learned from. None means a third if there is something to learn, and else none.
            With 0, only a view or a method that cannot do without them gets any.
        aside_seed: The seed that picks those rows, each group's row, and the shuffle that
            mends a sorted table.
        view: "learned" maps all the features to a plane. None leaves them as they are.
        keep_order: Whether rows that are plainly sorted or grouped stay so.
        exclude: Columns that are no features, and make no groups.
        group: The column whose equal values make a group of rows, or NO_GROUPS. None means a
            column of ids that repeat, if there is one.
    """

    features: tuple[str, ...] | None = None
    positive: str | None = None
    negative: str | None = None
    all_classes: bool = True
    shuffle_seed: int | None = None
    standardised: bool = False
    set_aside: float | None = None
    aside_seed: int = 0
    view: Literal["learned"] | None = None
    keep_order: bool = False
    exclude: tuple[str, ...] = ()
    group: str | None = None

    def __post_init__(self) -> None:
        if self.view not in (None, "learned"):
            raise ValueError(f"view must be None or 'learned', got {self.view!r}")
        as_count("aside_seed", self.aside_seed, least=0)
        if self.set_aside is not None:
            as_share(self.set_aside)
        if self.shuffle_seed is not None:
            as_count("shuffle_seed", self.shuffle_seed, least=0)

    def standardising(self) -> "Preparation":
        """Turn standardising on. It sets rows aside, whatever was said of that before."""
        if self.standardised:
            return self
        return replace(self, standardised=True, set_aside=self.set_aside or None)


def as_share(value: object) -> float:
    """Return `value` as a share of the rows to set aside."""
    if isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < 1:
        return float(value)
    raise ValueError(f"set_aside must lie from 0 to below 1, got {value!r}")


DEFAULT_SET_ASIDE = 1 / 3
# Keeps the choice apart from a sample or a shuffle with the same seed.
STREAM = (3, 1)


def aside_count(rows: int, share: float) -> int:
    """Return how many rows to set aside. Any share above 0 takes at least one and leaves one."""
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
    count = aside_count(rows, share)
    if not count:
        return np.arange(0)
    draws = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=STREAM)).random(rows)
    return np.sort(np.argpartition(draws, count - 1)[:count])


class Partition(NamedTuple):
    """The rows set `aside`, and the N `rows` that a method fits, the starting point first.

    What is learned from the rows set aside is fixed beforehand for the others, and so costs the
    guarantee on those others nothing. This is our extension of the paper.
    """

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

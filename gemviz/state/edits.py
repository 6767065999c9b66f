"""Edits of the points. Each is a small value that yields its own inverse."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.order import shuffled_order
from gemviz.state.points import Caveat, Labelling, Points


class Edit(Protocol):
    def apply(self, points: Points) -> tuple[Points, "Edit"]:
        """Return the edited points, and the edit that restores `points`."""


@dataclass(frozen=True)
class _Undo:
    """Applies an edit, then puts back what else the undone edit had changed."""

    edit: Edit
    caveats: frozenset[Caveat]
    all_classes: Labelling | None

    def apply(self, points: Points) -> tuple[Points, Edit]:
        restored, redo = self.edit.apply(points)
        return replace(restored, caveats=self.caveats, all_classes=self.all_classes), redo


def _changed(
    before: Points, after: Points, inverse: Edit, caveat: Caveat = Caveat.EDITED
) -> tuple[Points, Edit]:
    undo = _Undo(inverse, before.caveats, before.all_classes)
    return replace(after, caveats=before.caveats | {caveat}), undo


@dataclass(frozen=True, eq=False)
class Add:
    """Adds points at the end or, given sorted `rows`, so that they get those row numbers."""

    X: Floats
    y: Ints
    rows: Ints | None = None

    def apply(self, points: Points) -> tuple[Points, Edit]:
        order = np.arange(len(self.y))
        rows = len(points) + order if self.rows is None else self.rows
        X = np.insert(points.X, rows - order, self.X, axis=0)
        y = np.insert(points.y, rows - order, self.y)
        # A new or flipped point has no class finer than the two on the canvas.
        return _changed(points, replace(points, X=X, y=y, all_classes=None), Remove(rows))


@dataclass(frozen=True, eq=False)
class Remove:
    """Removes the sorted `rows`."""

    rows: Ints

    def apply(self, points: Points) -> tuple[Points, Edit]:
        left = points.taken(np.delete(np.arange(len(points)), self.rows))
        return _changed(points, left, Add(points.X[self.rows], points.y[self.rows], self.rows))


@dataclass(frozen=True, eq=False)
class Move:
    row: int
    to: Floats

    def apply(self, points: Points) -> tuple[Points, Edit]:
        X = points.X.copy()
        X[self.row] = self.to
        return _changed(points, replace(points, X=X), Move(self.row, points.X[self.row].copy()))


@dataclass(frozen=True)
class Flip:
    row: int

    def apply(self, points: Points) -> tuple[Points, Edit]:
        y = points.y.copy()
        y[self.row] = 1 - y[self.row]
        return _changed(points, replace(points, y=y, all_classes=None), self)


@dataclass(frozen=True)
class StartFrom:
    """Swaps a row with row 0."""

    row: int

    def apply(self, points: Points) -> tuple[Points, Edit]:
        order = np.arange(len(points))
        order[[0, self.row]] = self.row, 0
        return _changed(points, points.taken(order), self, Caveat.START_CHOSEN)


@dataclass(frozen=True)
class Standardise:
    wanted: bool

    def apply(self, points: Points) -> tuple[Points, Edit]:
        return replace(points, standardised=self.wanted), Standardise(points.standardised)


@dataclass(frozen=True)
class Shuffle:
    """Puts the rows in a random order, which also makes the starting point a random one again."""

    seed: int

    def apply(self, points: Points) -> tuple[Points, Edit]:
        shuffled = points.taken(shuffled_order(len(points), self.seed))
        caveats = points.caveats - {Caveat.START_CHOSEN}
        return replace(shuffled, caveats=caveats, shuffle_seed=self.seed), _Restore(points)


@dataclass(frozen=True)
class _Restore:
    """Like `Replace`, for points that are still the same data."""

    points: Points

    def apply(self, points: Points) -> tuple[Points, Edit]:
        return self.points, _Restore(points)


@dataclass(frozen=True)
class Replace:
    """Puts other points in place of all the open ones."""

    points: Points

    def apply(self, points: Points) -> tuple[Points, Edit]:
        return self.points, Replace(points)

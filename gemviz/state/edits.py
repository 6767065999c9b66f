"""Edits of the points. Each is a small value that yields its own inverse."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.state.points import Caveat, Points


class Edit(Protocol):
    def apply(self, points: Points) -> tuple[Points, "Edit"]:
        """Return the edited points, and the edit that restores `points`."""


@dataclass(frozen=True)
class _Undo:
    """Applies an edit, then puts back the caveats that the undone edit had added to."""

    edit: Edit
    caveats: frozenset[Caveat]

    def apply(self, points: Points) -> tuple[Points, Edit]:
        restored, redo = self.edit.apply(points)
        return replace(restored, caveats=self.caveats), redo


def _changed(
    points: Points, X: Floats, y: Ints, inverse: Edit, caveat: Caveat = Caveat.EDITED
) -> tuple[Points, Edit]:
    edited = replace(points, X=X, y=y, caveats=points.caveats | {caveat})
    return edited, _Undo(inverse, points.caveats)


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
        return _changed(points, X, np.insert(points.y, rows - order, self.y), Remove(rows))


@dataclass(frozen=True, eq=False)
class Remove:
    """Removes the sorted `rows`."""

    rows: Ints

    def apply(self, points: Points) -> tuple[Points, Edit]:
        X, y = np.delete(points.X, self.rows, axis=0), np.delete(points.y, self.rows)
        return _changed(points, X, y, Add(points.X[self.rows], points.y[self.rows], self.rows))


@dataclass(frozen=True, eq=False)
class Move:
    row: int
    to: Floats

    def apply(self, points: Points) -> tuple[Points, Edit]:
        X = points.X.copy()
        X[self.row] = self.to
        return _changed(points, X, points.y, Move(self.row, points.X[self.row].copy()))


@dataclass(frozen=True)
class Flip:
    row: int

    def apply(self, points: Points) -> tuple[Points, Edit]:
        y = points.y.copy()
        y[self.row] = 1 - y[self.row]
        return _changed(points, points.X, y, self)


@dataclass(frozen=True)
class StartFrom:
    """Swaps a row with row 0."""

    row: int

    def apply(self, points: Points) -> tuple[Points, Edit]:
        order = np.arange(len(points))
        order[[0, self.row]] = self.row, 0
        return _changed(points, points.X[order], points.y[order], self, Caveat.START_CHOSEN)


@dataclass(frozen=True)
class Replace:
    """Puts other points in place of all the open ones."""

    points: Points

    def apply(self, points: Points) -> tuple[Points, Edit]:
        return self.points, Replace(points)

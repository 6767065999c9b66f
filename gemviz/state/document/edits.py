"""Edits of the open data. Each is a small value that yields its own inverse."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

import numpy as np

from gemviz.model.arrays import Floats, Ints, as_points
from gemviz.model.data.dataset import Dataset, HandEdit
from gemviz.model.data.prepared import Prepared


class Edit(Protocol):
    """A change of the open data that can be undone."""

    def apply(self, data: Prepared) -> tuple[Prepared, "Edit"]:
        """Return the edited data, and the edit that restores `data`."""


@dataclass(frozen=True)
class Revise:
    """Puts another form of the same points in their place, such as a shuffled one."""

    data: Prepared

    def apply(self, data: Prepared) -> tuple[Prepared, Edit]:
        return self.data, type(self)(data)


class Replace(Revise):
    """Puts other points in place of the open ones."""


@dataclass(frozen=True, eq=False)
class OtherEdit:
    """Changes something besides the data, such as a lesson, and shares their history."""

    do: Callable[[], None]
    undo: Callable[[], None]

    def apply(self, data: Prepared) -> tuple[Prepared, Edit]:
        self.do()
        return data, OtherEdit(self.undo, self.do)


@dataclass(frozen=True, eq=False)
class Restore:
    """Puts all the work back as it was: the data, and the recipe, runs and lesson with them.

    Attributes:
        put_back: Does that, and announces it.
        way_back: Returns the edit that leads back to the work as it is at that moment.
    """

    put_back: Callable[[], None]
    way_back: Callable[[], Edit]

    def apply(self, data: Prepared) -> tuple[Prepared, Edit]:
        inverse = self.way_back()
        self.put_back()
        return data, inverse


class RowEdit(ABC):
    """An edit by hand, of the rows as the canvas has them.

    The first one makes those rows the dataset, and keeps any table behind them as its source.
    """

    mark: ClassVar[HandEdit] = "edited"
    # A new or flipped point has no class finer than those on the canvas.
    sets_labels: ClassVar[bool] = False

    @abstractmethod
    def on_rows(self, rows: Dataset) -> tuple[Dataset, "RowEdit"]:
        """Return the edited rows, and the edit that restores `rows`."""

    def apply(self, data: Prepared) -> tuple[Prepared, Edit]:
        dataset = data.dataset
        rows = data.labelled if self.sets_labels else data.rows
        if data.points is not data.labelled:
            rows = replace(rows, X=data.points.X)  # Its gaps stay filled.
        edited, inverse = self.on_rows(rows)
        # Only a table has other columns or classes to go back to.
        is_table = dataset.label_position is not None or bool(data.single_class)
        source = dataset if is_table and dataset.source is None else dataset.source
        edited = replace(edited, hand_edits=rows.hand_edits | {self.mark}, source=source)
        after = Prepared(edited, data.remaining)
        is_in_place = rows is dataset and after.preparation == data.preparation
        return after, _Undo(inverse, rows.hand_edits) if is_in_place else Revise(data)


@dataclass(frozen=True)
class _Undo:
    """Edits the dataset itself, and puts back the marks that it had."""

    edit: RowEdit
    hand_edits: frozenset[HandEdit]

    def apply(self, data: Prepared) -> tuple[Prepared, Edit]:
        rows, inverse = self.edit.on_rows(data.dataset)
        restored = Prepared(replace(rows, hand_edits=self.hand_edits), data.preparation)
        return restored, _Undo(inverse, data.dataset.hand_edits)


@dataclass(frozen=True, eq=False)
class Add(RowEdit):
    """Adds points at the end or, given sorted `rows` and their `lines`, puts them back there."""

    sets_labels = True

    X: Floats
    y: Ints
    rows: Ints | None = None
    lines: Ints | None = None

    def on_rows(self, rows: Dataset) -> tuple[Dataset, RowEdit]:
        order = np.arange(len(self.y))
        at = len(rows) + order if self.rows is None else self.rows
        lines = rows.lines.max(initial=0) + 1 + order if self.lines is None else self.lines
        return replace(
            rows,
            X=np.insert(rows.X, at - order, as_points(self.X), axis=0),
            y=np.insert(rows.y, at - order, self.y),
            lines=np.insert(rows.lines, at - order, lines),
        ), Remove(at)


@dataclass(frozen=True, eq=False)
class Remove(RowEdit):
    """Removes the sorted `rows`."""

    rows: Ints

    def on_rows(self, rows: Dataset) -> tuple[Dataset, RowEdit]:
        gone = rows.taken(self.rows)
        left = rows.taken(np.delete(np.arange(len(rows)), self.rows))
        return left, Add(gone.X, gone.y, self.rows, gone.lines)


@dataclass(frozen=True, eq=False)
class Move(RowEdit):
    """Moves one point to another place."""

    row: int
    to: Floats

    def on_rows(self, rows: Dataset) -> tuple[Dataset, RowEdit]:
        X = rows.X.copy()
        X[self.row] = as_points([self.to])
        return replace(rows, X=X), Move(self.row, rows.X[self.row].copy())


@dataclass(frozen=True)
class Flip(RowEdit):
    """Gives a row another label."""

    sets_labels = True

    row: int
    label: int

    def on_rows(self, rows: Dataset) -> tuple[Dataset, RowEdit]:
        y = rows.y.copy()
        y[self.row] = self.label
        return replace(rows, y=y), Flip(self.row, int(rows.y[self.row]))


@dataclass(frozen=True)
class StartFrom(RowEdit):
    """Swaps a row with row 0."""

    mark = "start_chosen"

    row: int

    def on_rows(self, rows: Dataset) -> tuple[Dataset, RowEdit]:
        order = np.arange(len(rows))
        order[[0, self.row]] = self.row, 0
        return rows.taken(order), self

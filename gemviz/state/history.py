"""Undo and redo."""

from collections import deque
from typing import NamedTuple

from gemviz.state.edits import Edit
from gemviz.state.points import Points

MOST_UNDO_STEPS = 200


class Entry(NamedTuple):
    """One gesture: its name in the menu, and the edits that reverse it, last first."""

    name: str
    inverses: list[Edit]


class History:
    def __init__(self) -> None:
        self.done: deque[Entry] = deque(maxlen=MOST_UNDO_STEPS)
        self.undone: deque[Entry] = deque()
        self._gesture: object = None

    @property
    def undo_name(self) -> str:
        return self.done[-1].name if self.done else ""

    @property
    def redo_name(self) -> str:
        return self.undone[-1].name if self.undone else ""

    def record(self, name: str, inverse: Edit, gesture: object = None) -> None:
        """Remember an edit. Edits in a row with the same `gesture` object make one step."""
        if gesture is None or gesture is not self._gesture:
            self.done.append(Entry(name, []))
        self.done[-1].inverses.append(inverse)
        self.undone.clear()
        self._gesture = gesture

    def travel(self, points: Points, *, forward: bool) -> tuple[Points, list[Edit]]:
        """Undo or redo one step. Return the points, and the edits that would lead back."""
        source, target = (self.undone, self.done) if forward else (self.done, self.undone)
        name, edits = source.pop()
        inverses = []
        for edit in reversed(edits):
            points, inverse = edit.apply(points)
            inverses.append(inverse)
        target.append(Entry(name, inverses))
        self._gesture = None
        return points, inverses

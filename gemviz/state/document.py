"""The open dataset, its recipe, and the history of their edits."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from gemviz.model.arrays import as_count
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.recipe import Recipe
from gemviz.state.edits import Edit, OtherEdit, Replace, Restore, Revise
from gemviz.state.signal import Signal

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
        self._recording = True

    @property
    def undo_name(self) -> str:
        return self.done[-1].name if self.done else ""

    @property
    def redo_name(self) -> str:
        return self.undone[-1].name if self.undone else ""

    def record(self, name: str, inverse: Edit, gesture: object = None) -> None:
        """Remember an edit. Edits in a row with the same `gesture` object make one step."""
        if not self._recording:
            return
        if gesture is None or gesture is not self._gesture:
            self.done.append(Entry(name, []))
        inverses = self.done[-1].inverses
        # One that restores everything makes the later ones needless.
        if not (inverses and isinstance(inverses[0], Revise | Restore)):
            inverses.append(inverse)
        self.undone.clear()
        self._gesture = gesture

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Record nothing meanwhile, since the edits are part of a larger step."""
        was_recording = self._recording
        self._recording = False
        try:
            yield
        finally:
            self._recording = was_recording

    def travel(self, data: Prepared, *, forward: bool) -> tuple[Prepared, list[Edit]]:
        """Undo or redo one step. Return the data, and the edits that would lead back."""
        source, target = (self.undone, self.done) if forward else (self.done, self.undone)
        name, edits = source.pop()
        inverses = []
        with self.paused():
            for edit in reversed(edits):
                data, inverse = edit.apply(data)
                inverses.append(inverse)
        target.append(Entry(name, inverses))
        self._gesture = None
        return data, inverses


class Document:
    """Holds the user's work. It changes only through these methods, which announce each change.

    The dataset and its preparation change by edits, which can be undone. The rest of the recipe
    changes as a slider does, with no trace. A step that brings other data is undone as a whole.
    """

    def __init__(self) -> None:
        self.data = Prepared(Dataset())
        self.recipe = Recipe()
        self.history = History()
        # Returns the edit that leads back to the present work. A workspace has more than data.
        self.way_back: Callable[[], Edit] = lambda: Replace(self.data)
        # Says whether other data took the place of the points, as opposed to an edit.
        self.points_changed: Signal[[bool]] = Signal()
        self.recipe_changed: Signal[[]] = Signal()

    @property
    def points(self) -> Dataset:
        """As the canvas has them."""
        return self.data.shown

    @property
    def largest_k(self) -> int:
        return max(self.data.n - 1, 1)

    @property
    def k(self) -> int:
        return self.recipe.k_for(self.data.n)

    def set_k(self, k: int) -> None:
        """Take k from the user, in place of any stated risk."""
        self.use(self.recipe.with_k(as_count("k", k, least=1, most=self.largest_k)))

    def change(self, **changes: Any) -> None:
        """Change fields of the `Recipe`, other than its preparation."""
        self.use(replace(self.recipe, **changes))

    def use(self, recipe: Recipe) -> None:
        """Take all of a recipe but its preparation."""
        recipe = replace(recipe, preparation=self.data.preparation)
        if recipe != self.recipe:
            before, self.data, self.recipe = self.data, self.data.under(recipe.method), recipe
            if self.data is not before:
                self.points_changed.emit(False)
            self.recipe_changed.emit()

    def prepare(self, name: str, **changes: Any) -> None:
        """Change fields of the `Preparation`, as an edit called `name`."""
        self.edit(name, Revise(self.data.changed(**changes)))

    def open(self, data: Prepared, recipe: Recipe, name: str = "Open") -> None:
        """Take other data, and all of a recipe but its preparation, which is the data's."""
        # The recipe is announced last, so that nothing tries it on the old points.
        with self.replacing(name):
            self.recipe = recipe
            self.edit(name, Replace(data))
            self.recipe_changed.emit()

    @contextmanager
    def replacing(self, name: str, gesture: object = None) -> Iterator[None]:
        """Make one step of all that changes meanwhile. Undo then brings back the whole work."""
        self.history.record(name, self.way_back(), gesture)
        with self.history.paused():
            yield

    def edit(self, name: str, edit: Edit, gesture: object = None) -> None:
        """Apply an edit. `name` and `gesture` are for `History.record`."""
        data, inverse = edit.apply(self.data)
        if data.dataset.lineage is not self.data.dataset.lineage:
            inverse = self.way_back()
        self.history.record(name, inverse, gesture)
        self._take(data, edit)

    def clear(self) -> None:
        if len(self.points):
            self.edit("Clear", Replace(Prepared(Dataset(lineage=self.points.lineage))))

    def undo(self) -> None:
        if self.history.done:
            self._travel(forward=False)

    def redo(self) -> None:
        if self.history.undone:
            self._travel(forward=True)

    def _travel(self, forward: bool) -> None:
        data, edits = self.history.travel(self.data, forward=forward)
        self._take(data, edits[0])

    def _take(self, data: Prepared, edit: Edit) -> None:
        if isinstance(edit, OtherEdit | Restore):
            return
        self.data = data.under(self.recipe.method)
        self.recipe = replace(self.recipe, preparation=data.preparation)
        self.points_changed.emit(isinstance(edit, Replace))

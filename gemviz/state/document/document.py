"""The open dataset, its recipe, and the history of their edits."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gemviz.model.arrays import as_count
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.looking import after_comparing, after_looking
from gemviz.model.methods.recipe import Looking, Recipe
from gemviz.model.methods.registry import GIVEN_SCORES
from gemviz.state.document.edits import Edit, OtherEdit, Replace, Restore, Revise
from gemviz.state.signal import Signal

MAX_UNDO_STEPS = 200


class HistoryEntry(NamedTuple):
    """One gesture: its name in the menu, and the edits that reverse it, last first."""

    name: str
    inverses: list[Edit]


class Seen(NamedTuple):
    """The last recipe whose result was shown of a table, with all that was looked at before it."""

    recipe: Recipe
    label: str


class History:
    """The steps that can be undone, and those that can be redone."""

    def __init__(self) -> None:
        self.done: deque[HistoryEntry] = deque(maxlen=MAX_UNDO_STEPS)
        self.undone: deque[HistoryEntry] = deque()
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
            self.done.append(HistoryEntry(name, []))
        inverses = self.done[-1].inverses
        # If the gesture's first inverse restores everything, the later ones are not needed.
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
        target.append(HistoryEntry(name, inverses))
        self._gesture = None
        return data, inverses


class Document:
    """Holds the user's work. It changes only through these methods, which announce each change.

    The dataset and its preparation change by edits, which can be undone. The rest of the recipe
    changes as a slider does, with no trace. A step that brings other data is undone as a whole.

    Every recipe passes through `_covered`, so that on a table its bound covers all that was seen.
    """

    def __init__(self) -> None:
        self.data = Prepared(Dataset())
        self.recipe = Recipe()
        self.history = History()
        # What the user has seen of each table. Undo leaves it, since a result cannot be unseen.
        self._seen: dict[object, Seen] = {}
        self._is_comparing = False
        self._is_as_saved = False
        # Returns the edit that leads back to the present work. A workspace has more than data.
        self.way_back: Callable[[], Edit] = lambda: Replace(self.data)
        # Says whether other data took the place of the points, as opposed to an edit.
        self.points_changed: Signal[[bool]] = Signal()
        self.recipe_changed: Signal[[]] = Signal()

    @property
    def points(self) -> Dataset:
        """The points as the canvas shows them."""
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
        """Adopt a recipe, but keep the data's own preparation."""
        recipe = replace(recipe, preparation=self.data.preparation)
        if recipe.class_risks and not recipe.method.takes_class_risks:
            recipe = _with_one_risk(recipe)
        if recipe != self.recipe:
            self._take_recipe(self._covered(recipe, self.data))

    def note_shown(self) -> None:
        """Remember that the user has seen the result of the present recipe."""
        if self.data.is_table:
            recipe = self._after_seen(self.recipe, self.data)
            if self._is_comparing:
                recipe = after_comparing(recipe)
            self._seen[_table_key(self.data)] = Seen(recipe, self.data.whole.label.name)

    def compare(self, wanted: bool) -> None:
        """Note whether every method's result is on show."""
        self._is_comparing = wanted
        if wanted:
            covered = self._covered(self.recipe, self.data)
            if covered != self.recipe:
                self._take_recipe(covered)

    @contextmanager
    def as_saved(self) -> Iterator[None]:
        """Within this block, take recipes as they are. The next change covers what was seen."""
        was_as_saved = self._is_as_saved
        self._is_as_saved = True
        try:
            yield
        finally:
            self._is_as_saved = was_as_saved

    def prepare(self, name: str, **changes: Any) -> None:
        """Change fields of the `Preparation`, as an edit called `name`."""
        self.edit(name, Revise(self.data.changed(**changes)))

    def open(self, data: Prepared, recipe: Recipe, name: str = "Open") -> None:
        """Take other data, and all of a recipe but its preparation, which is the data's."""
        # The recipe is announced last, so that nothing tries it on the old points.
        with self.replacing(name):
            self._take_data(data, recipe, replaced=True)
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
        """Adopt the data that an edit produced, and adjust the recipe to them."""
        if isinstance(edit, OtherEdit | Restore):
            return
        recipe = self.recipe
        if isinstance(edit, Replace):
            recipe = for_other_data(recipe)
        elif self.data.is_table and not data.is_table:
            recipe = _without_looking(recipe)
        recipe = _with_classes_of(data, self.data, recipe)
        before = replace(self.recipe, preparation=data.preparation)
        self._take_data(data, recipe, replaced=isinstance(edit, Replace))
        if self.recipe != before:
            self.recipe_changed.emit()

    def _take_data(self, data: Prepared, recipe: Recipe, replaced: bool) -> None:
        # A document's own record counts even if its fit was not finished here.
        if self.recipe.looked_at:
            self.note_shown()
        self.data = data.with_default_set_aside(recipe.method.default_set_aside)
        self.recipe = self._covered(replace(recipe, preparation=data.preparation), data)
        self.points_changed.emit(replaced)

    def _take_recipe(self, recipe: Recipe) -> None:
        before = self.data
        self.data = before.with_default_set_aside(recipe.method.default_set_aside)
        self.recipe = recipe
        if self.data is not before:
            self.points_changed.emit(False)
        self.recipe_changed.emit()

    def _covered(self, recipe: Recipe, data: Prepared) -> Recipe:
        """Return the recipe with a bound that covers all the results that were shown of a table."""
        if self._is_as_saved or not data.is_table:
            return recipe
        recipe = self._after_seen(recipe, data)
        return after_comparing(recipe) if self._is_comparing else recipe

    def _after_seen(self, recipe: Recipe, data: Prepared) -> Recipe:
        """Return the recipe, adjusted for the results already shown of this table."""
        seen = self._seen.get(_table_key(data))
        if seen is None:
            return recipe
        return after_looking(seen.recipe, recipe, data.whole, seen.label != data.whole.label.name)


def _table_key(data: Prepared) -> object:
    """Return what stays the same when a table is opened again, or in another way."""
    return data.whole.file_hash or data.whole.lineage


def _without_looking(recipe: Recipe) -> Recipe:
    """Drop the recipe's allowance for results that the user has looked at."""
    return replace(recipe, any_k=False, looking=Looking())


def _with_one_risk(recipe: Recipe) -> Recipe:
    """Replace any risks for single classes by one overall risk, the smallest of them."""
    if not recipe.class_risks:
        return recipe
    return replace(recipe, risk=min(risk for _, risk in recipe.class_risks), class_risks=())


def for_other_data(recipe: Recipe) -> Recipe:
    """Keep k or the risk, the confidence and the method, but nothing that is about one table."""
    if recipe.method == GIVEN_SCORES:
        recipe = replace(recipe, method=type(GIVEN_SCORES)())
    return _without_looking(_with_one_risk(recipe))


def _with_classes_of(data: Prepared, before: Prepared, recipe: Recipe) -> Recipe:
    """Keep a class's risk when the class is renamed, and drop it when the class is removed."""
    old = before.points.class_names
    new = data.points.class_names
    risks = recipe.class_risks
    if not risks or old == new:
        return recipe
    if len(old) == len(new) and np.array_equal(data.points.y, before.points.y):
        new_names = dict(zip(old, new, strict=True))
        risks = tuple((new_names.get(name, name), risk) for name, risk in risks)
    kept = tuple((name, risk) for name, risk in risks if name in new)
    return replace(recipe, class_risks=kept) if kept else _with_one_risk(recipe)

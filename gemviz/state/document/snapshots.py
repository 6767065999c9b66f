"""The state of the window at one moment: what a document saves, and a lesson's step shows."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar, cast

import msgspec
from msgspec import Raw

from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.reduction import reduced
from gemviz.model.methods.recipe import Recipe
from gemviz.state.document.display import Display
from gemviz.state.document.document import Document, for_other_data
from gemviz.state.document.edits import Restore
from gemviz.state.signal import Signal

Saved = TypeVar("Saved")


class SavedColumns:
    """Decides which of a table's columns are saved: by default, only those in use.

    A document is passed on, and a table's other columns may hold names or addresses.
    """

    def __init__(self) -> None:
        self._kept_whole: set[object] = set()

    def keeps_all(self, dataset: Dataset) -> bool:
        return dataset.lineage in self._kept_whole

    def keep_all(self, datasets: Iterable[Dataset], wanted: bool = True) -> None:
        lineages = {dataset.lineage for dataset in datasets}
        self._kept_whole = self._kept_whole | lineages if wanted else self._kept_whole - lineages

    def to_save(self, dataset: Dataset, everything: Iterable[Prepared]) -> Dataset:
        """Cut a dataset down to what is needed by those of `everything` that are made of it."""
        if self.keeps_all(dataset):
            return dataset
        uses = [data for data in everything if data.dataset.same_as(dataset)]
        if dataset.source is not None:
            source = reduced(dataset.source, map(as_before_editing, uses))
            dataset = replace(dataset, source=source)
        return reduced(dataset, uses)


def as_before_editing(data: Prepared) -> Prepared:
    """Prepare the whole table with the same features, as Data > Columns does."""
    return Prepared(data.whole, replace(data.preparation, features=data.rows.feature_names))


class SavedPart(ABC, Generic[Saved]):
    """A feature whose state goes into the document, under `key`.

    Attributes:
        is_work: Whether a change of it is worth asking about before it is lost.
    """

    key: ClassVar[str]
    is_work: ClassVar[bool] = True
    changed: Signal[[]]

    @abstractmethod
    def snapshot(self) -> Saved:
        """Return the state as an immutable value."""

    @abstractmethod
    def restore(self, saved: Saved) -> None:
        """Take this state. The document's data and recipe are already in place."""

    def restore_settings(self, saved: Saved, data: Prepared) -> None:
        """Take the part of a state that suits any data, such as these. Most parts have none."""

    def encoded(self, saved: Saved, data: Prepared) -> object:
        """Return what to write as JSON. It is called on another thread, as `decoded` is."""
        return saved

    @abstractmethod
    def decoded(self, raw: Raw | None, data: Prepared) -> Saved:
        """Read the part's JSON, which a document may lack. Raise ValueError if it is damaged."""


class SavedOptions(SavedPart[Saved]):
    """A part that is one frozen dataclass of plain values, its `kind`, each with a default."""

    kind: type[Saved]

    def __init__(self) -> None:
        self.options = self.kind()
        self.changed = Signal()

    def change(self, **changes: Any) -> None:
        self.restore(replace(cast(Any, self.options), **changes))

    def snapshot(self) -> Saved:
        return self.options

    def restore(self, saved: Saved) -> None:
        if saved != self.options:
            self.options = saved
            self.changed.emit()

    def restore_settings(self, saved: Saved, data: Prepared) -> None:
        self.restore(saved)

    def decoded(self, raw: Raw | None, data: Prepared) -> Saved:
        return self.kind() if raw is None else msgspec.json.decode(raw, type=self.kind)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The data, the recipe and the state of every saved part, at one moment.

    Immutable throughout, so another thread can save it. `parts` are by their keys.
    """

    data: Prepared
    recipe: Recipe
    parts: Mapping[str, Any]

    @property
    def uses(self) -> list[Prepared]:
        """The data as they are shown, and with each column that a part names in its `columns`."""
        dataset = self.data.dataset
        named = {name for part in self.parts.values() for name in getattr(part, "columns", ())}
        preparation = replace(self.data.preparation, view=None)
        others = (
            Prepared(dataset, replace(preparation, features=(name,)))
            for name in dataset.measured
            if name in named
        )
        return [self.data, *others]

    @property
    def learned(self) -> dict[str, Any] | None:
        """The recipe's trained learner, if it is ready and has a plain form."""
        return self.data.learned.get(self.recipe.training)


class WindowState:
    """Takes snapshots of a document and some `parts`, and puts them back."""

    def __init__(
        self, document: Document, display: Display, parts: Sequence[SavedPart[Any]]
    ) -> None:
        self._document = document
        self._display = display
        self.parts = parts

    def snapshot(self) -> Snapshot:
        parts = {part.key: part.snapshot() for part in self.parts}
        return Snapshot(self._document.data, self._document.recipe, parts)

    def restore(self, snapshot: Snapshot) -> None:
        """Put a snapshot in place of the work, just as it is, as one step that can be undone."""
        with self._document.as_saved():
            self._put_back(snapshot)

    def _put_back(self, snapshot: Snapshot) -> None:
        with self._document.replacing("Open"):
            self._display.dismiss()
            if snapshot.data.same_as(self._document.data):
                self._document.use(snapshot.recipe)
            else:
                self._document.open(snapshot.data, snapshot.recipe)
            for part in self.parts:
                part.restore(snapshot.parts[part.key])

    def restore_settings(self, snapshot: Snapshot, with_recipe: bool) -> None:
        """Take a snapshot's options and perhaps its recipe, but keep the data and the results."""
        data = self._document.data
        if with_recipe:
            is_same = snapshot.data.same_as(data)
            self._document.use(snapshot.recipe if is_same else for_other_data(snapshot.recipe))
        for part in self.parts:
            part.restore_settings(snapshot.parts[part.key], data)

    def way_back(self) -> Restore:
        """Return the edit that leads back to the present state."""
        return Restore(partial(self._put_back, self.snapshot()), self.way_back)

    def same_work(self, one: Snapshot, other: Snapshot) -> bool:
        """Tell whether two snapshots agree in all that is worth saving."""
        keys = (part.key for part in self.parts if part.is_work)
        same_parts = all(one.parts[key] == other.parts[key] for key in keys)
        return one.recipe == other.recipe and same_parts and one.data.same_as(other.data)

    def saves_the_same(self, one: Snapshot, other: Snapshot) -> bool:
        """Like `same_work`, also for runs that were read twice and so are different objects."""
        if one.recipe != other.recipe or not one.data.same_as(other.data):
            return False
        first = self.encoded(one)
        second = self.encoded(other)
        return all(first[part.key] == second[part.key] for part in self.parts if part.is_work)

    def encoded(self, snapshot: Snapshot) -> dict[str, Raw]:
        values = {p.key: p.encoded(snapshot.parts[p.key], snapshot.data) for p in self.parts}
        return {key: Raw(msgspec.json.encode(value)) for key, value in values.items()}

    def decoded(
        self,
        data: Prepared,
        recipe: Recipe,
        window: Mapping[str, Raw],
        learned: dict[str, Any] | None,
    ) -> Snapshot:
        if learned is not None:
            data.learned[recipe.training] = learned
        parts = {part.key: part.decoded(window.get(part.key), data) for part in self.parts}
        return Snapshot(data, recipe, parts)

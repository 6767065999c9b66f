"""Saves and reopens the work, and knows whether it is saved. Each feature adds its own part."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast

import msgspec
from msgspec import Raw

from gemviz.analysis.prepare import Prepared
from gemviz.errors import DocumentError, WriteError
from gemviz.files.documents import DOCUMENT, SavedWork, read_document, write_document
from gemviz.model.recipe import Recipe
from gemviz.model.work import Work, in_thread, outcome
from gemviz.state.display import Display
from gemviz.state.document import Document
from gemviz.state.jobs import Jobs
from gemviz.state.loading import for_the_canvas
from gemviz.state.signal import Signal

Action = Callable[[], object]
# Changes whenever a file does. None stands for no file.
Stamp = tuple[int, int, int] | None


Saved = TypeVar("Saved")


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

    def decoded(self, raw: Raw | None, data: Prepared) -> Saved:
        return self.kind() if raw is None else msgspec.json.decode(raw, type=self.kind)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The work at one moment. Immutable throughout, so another thread can save it."""

    data: Prepared
    recipe: Recipe
    parts: dict[SavedPart[Any], Any]

    def same_work(self, other: "Snapshot") -> bool:
        work = (part for part in self.parts if part.is_work)
        same_parts = all(self.parts[part] == other.parts[part] for part in work)
        return self.recipe == other.recipe and same_parts and self.data.same_as(other.data)


class DocumentStore:
    def __init__(
        self, document: Document, display: Display, jobs: Jobs, parts: Sequence[SavedPart[Any]]
    ) -> None:
        self._document, self._display, self._jobs, self._parts = document, display, jobs, parts
        # One thread, so that writes land in order. Python waits for it on quitting.
        self._writer = ThreadPoolExecutor(1)
        self._saved: tuple[Path, Snapshot] | None = None
        self._recovered: object = None
        # What each file was like when it was last read or written here.
        self._stamps: dict[Path, Stamp] = {}
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[str]] = Signal()
        self.used: Signal[[Path]] = Signal()
        # Asks whether to overwrite a file that something else changed, and then to run the action.
        self.conflict: Signal[[Path, Action | None]] = Signal()
        # Asks whether to save first. The listener runs the action unless the user cancels.
        self.needs_decision: Signal[[Action]] = Signal()
        document.points_changed.connect(lambda _replaced: self.changed.emit())
        for signal in (document.recipe_changed, *(part.changed for part in parts if part.is_work)):
            signal.connect(self.changed.emit)

    @property
    def path(self) -> Path | None:
        """Where the open points were saved. Other data that replace them have no path."""
        if self._saved and self._saved[1].data.dataset.lineage is self._document.points.lineage:
            return self._saved[0]
        return None

    @property
    def modified(self) -> bool:
        """Without a file of its own, only hand edits are work: the rest can be had again."""
        if self._saved and self.path:
            return not self.snapshot().same_work(self._saved[1])
        points = self._document.points
        return len(points) > 0 and (bool(points.hand_edits) or points.lineage is self._recovered)

    @property
    def file_is_gone(self) -> bool:
        """Whether the work's file was deleted or changed by something else. It asks the disk."""
        return (path := self.path) is not None and _stamp(path) != self._stamps.get(path)

    def guard(self, action: Action) -> None:
        """Run an action that replaces the work, asking first if that would lose something."""
        if self.modified or self.file_is_gone:
            self.needs_decision.emit(action)
        else:
            action()

    def guard_from_now(self) -> Callable[[Action], None]:
        """Return a `guard` for slow work, which asks only about what the user does meanwhile."""
        data, recipe = self._document.data, self._document.recipe

        def guard(action: Action) -> None:
            if data is self._document.data and recipe == self._document.recipe:
                action()
            else:
                self.guard(action)

        return guard

    def snapshot(self) -> Snapshot:
        parts = {part: part.snapshot() for part in self._parts}
        return Snapshot(self._document.data, self._document.recipe, parts)

    def read(self, path: Path) -> Snapshot:
        """Make sense of a whole document, changing nothing. Raises DocumentError with the cause."""
        saved = read_document(path)
        with DOCUMENT.reporting_damage_to(path):
            data = for_the_canvas(saved.dataset, saved.recipe.preparation, saved.recipe.method)
            if (source := saved.dataset.source) is not None:
                # Data > Columns will start from this.
                Prepared(source, replace(data.preparation, features=data.rows.feature_names))
            parts = {part: part.decoded(saved.window.get(part.key), data) for part in self._parts}
        return Snapshot(data, saved.recipe, parts)

    def restore(self, snapshot: Snapshot) -> None:
        self._display.dismiss()
        self._document.open(snapshot.data, snapshot.recipe)
        for part, saved in snapshot.parts.items():
            part.restore(saved)

    def open(self, path: Path) -> None:
        self._jobs.start(
            self._document, f"Opening {path.name}", self._open(path, self.guard_from_now())
        )

    def recover(self, path: Path, then: Action) -> None:
        """Open a copy left by a crash, as unsaved work."""
        self._jobs.start(
            self._document, "Recovering", self._open(path, self.guard_from_now(), then)
        )

    def save(self, path: Path, then: Action | None = None, *, overwrite: bool = False) -> None:
        """Save in the background, and run `then` if that succeeds.

        Without `overwrite`, a file that something else has changed is a `conflict`.
        """
        snapshot = self.snapshot()

        def write() -> bool:
            found = _stamp(path)
            if found and not overwrite and found != self._stamps.get(path, found):
                return False
            _write(path, snapshot)
            self._stamps[path] = _stamp(path)
            return True

        saving = self._saving(self._writer.submit(write), path, snapshot, then)
        self._jobs.start(object(), f"Saving {path.name}", saving, writes=True)

    def save_copy(self, path: Path) -> Future[None]:
        """Write the work somewhere without counting it as saved."""
        return self._writer.submit(_write, path, self.snapshot())

    def close(self) -> None:
        self._writer.shutdown()

    def _saving(
        self, writing: Future[bool], path: Path, snapshot: Snapshot, then: Action | None
    ) -> Work[None]:
        try:
            written = yield from outcome(writing)
        except WriteError as error:
            self.failed.emit(str(error))
            return
        if not written:
            self.conflict.emit(path, then)
            return
        self._note_saved(path, snapshot)
        # Only an edit made while saving is worth asking again; a growing histogram is not.
        if then and snapshot.data is self._document.data:
            then()
        elif then:
            self.guard(then)

    def _open(
        self, path: Path, guard: Callable[[Action], None], recovered: Action | None = None
    ) -> Work[None]:
        try:
            stamp, snapshot = yield from in_thread(lambda: (_stamp(path), self.read(path)))
        except DocumentError as error:
            self.failed.emit(str(error))
            return

        def take() -> None:
            self.restore(snapshot)
            if recovered:
                self._recovered = snapshot.data.dataset.lineage
                self.changed.emit()
                recovered()
            else:
                self._stamps[path] = stamp
                self._note_saved(path, self.snapshot())

        guard(take)

    def _note_saved(self, path: Path, snapshot: Snapshot) -> None:
        self._saved = path, snapshot
        self.used.emit(path)
        self.changed.emit()


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _write(path: Path, snapshot: Snapshot) -> None:
    """Raises WriteError, whatever the cause."""
    try:
        window = {
            part.key: Raw(msgspec.json.encode(part.encoded(saved, snapshot.data)))
            for part, saved in snapshot.parts.items()
        }
        write_document(path, SavedWork(snapshot.data.dataset, snapshot.recipe, window))
    except (MemoryError, UnicodeError) as error:
        cause = (
            "there is not enough memory" if isinstance(error, MemoryError) else "a name is not text"
        )
        raise WriteError(f"The file {path} cannot be saved: {cause}.") from None

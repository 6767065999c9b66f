"""Saves and reopens the work, and knows whether it is saved."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from gemviz.errors import DocumentError, WriteError
from gemviz.files.documents import DOCUMENT, SavedWork, read_document, write_document
from gemviz.files.resources import BuiltInLesson
from gemviz.model.data.prepared import Prepared
from gemviz.model.wording import listed_names
from gemviz.model.work import PATIENCE, Work, in_thread, outcome
from gemviz.state.document.document import MAX_UNDO_STEPS, Document
from gemviz.state.document.lessons import LessonPlayer
from gemviz.state.document.loading import for_the_canvas
from gemviz.state.document.snapshots import Snapshot, WindowState, as_before_editing
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

Action = Callable[[], object]
# Changes whenever a file does. None stands for no file.
Stamp = tuple[int, int, int] | None


class _SavedFile(NamedTuple):
    """A file, and the work that it holds."""

    path: Path
    work: Snapshot


class DocumentStore:
    """Opens and saves documents, and asks before unsaved work is lost."""

    def __init__(
        self, document: Document, jobs: Jobs, state: WindowState, lesson: LessonPlayer
    ) -> None:
        """`lesson` is one of the parts of `state`."""
        self._document = document
        self._jobs = jobs
        self._state = state
        self._lesson = lesson
        self._columns = lesson.columns
        # One thread, so that writes land in order. Python waits for it on quitting.
        self._writer = ThreadPoolExecutor(1)
        # The files opened or saved, the latest first. Undo may bring back the work of any.
        self._files: list[_SavedFile] = []
        self._last_save: Future[bool] | None = None
        # The lineages of points that came from a recovery copy.
        self._recovered: set[object] = set()
        # What each file was like when it was last read or written here.
        self._stamps: dict[Path, Stamp] = {}
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[str]] = Signal()
        self.noted: Signal[[str]] = Signal()
        self.used: Signal[[Path]] = Signal()
        # Asks whether to overwrite a file that something else changed, and then to run the action.
        self.conflict: Signal[[Path, Action | None]] = Signal()
        # Asks whether to save first. The listener runs the action unless the user cancels.
        self.needs_decision: Signal[[Action]] = Signal()
        # The same for points that a lesson would go on without: asks whether to make them a step.
        self.needs_step: Signal[[Action]] = Signal()
        document.points_changed.connect(lambda _replaced: self.changed.emit())
        for signal in (document.recipe_changed, *(p.changed for p in state.parts if p.is_work)):
            signal.connect(self.changed.emit)

    @property
    def path(self) -> Path | None:
        """Where the open points, or the open lesson, were saved. Other data have no path."""
        file = self._file
        return file.path if file else None

    @property
    def _file(self) -> _SavedFile | None:
        for file in self._files:
            same_points = file.work.data.dataset.lineage is self._document.points.lineage
            if same_points or self._lesson.lesson.continues(file.work.parts[LessonPlayer.key]):
                return file
        return None

    @property
    def modified(self) -> bool:
        """Whether there is unsaved work.

        Without a file, only hand edits and steps are work: the rest can be had again.
        """
        lesson = self._lesson.lesson
        file = self._file
        if file is None:
            return self._points_at_stake or self._lesson.is_own
        saved = file.work
        if not self._lesson.is_in_charge:
            return not self._state.same_work(self.snapshot(), saved)
        # To go through a lesson, and to play with its steps, is no change of it.
        unsaved_points = self._points_at_stake and not self._document.data.same_as(saved.data)
        return lesson != saved.parts[LessonPlayer.key] or unsaved_points

    @property
    def _points_at_stake(self) -> bool:
        """Whether the points cannot be had again, and no step holds them."""
        points = self._document.points
        unique = bool(points.hand_edits) or points.lineage in self._recovered
        return len(points) > 0 and unique and not self._lesson.lesson.holds(self._document.data)

    @property
    def file_is_gone(self) -> bool:
        """Whether the work's file was deleted or changed by something else. It asks the disk."""
        path = self.path
        return path is not None and _stamp(path) != self._stamps.get(path)

    @property
    def saves_all_columns(self) -> bool:
        """Whether the open table is saved with the columns that are not in use."""
        return self._columns.keeps_all(self._document.data.dataset)

    def save_all_columns(self, wanted: bool) -> None:
        self._columns.keep_all([self._document.data.dataset], wanted)
        self.changed.emit()

    def guard(self, action: Action) -> None:
        """Run an action that replaces the work, asking first if that would lose something."""
        if self.modified or self.file_is_gone:
            self.needs_decision.emit(action)
        else:
            action()

    def guard_points(self, action: Action) -> None:
        """Like `guard`, for an action that replaces the points but keeps any lesson."""
        if not self._lesson.lesson.steps:
            self.guard(action)
        elif self._points_at_stake:
            # Saving would not keep them: the file goes with the lesson, and is saved over again.
            self.needs_step.emit(action)
        else:
            action()

    def guard_from_now(self, whole: bool = False) -> Callable[[Action], None]:
        """Return a guard for slow work, which asks only about what the user does meanwhile."""

        def work() -> object:
            return self._document.data, self._document.recipe, self._lesson.lesson.steps

        def guard(action: Action) -> None:
            if work() == before:
                action()
            elif whole:
                self.guard(action)
            else:
                self.guard_points(action)

        before = work()
        return guard

    def snapshot(self) -> Snapshot:
        return self._state.snapshot()

    def read(self, path: Path) -> Snapshot:
        """Make sense of a whole document, changing nothing. Raises DocumentError with the cause."""
        saved = read_document(path)
        with DOCUMENT.reporting_damage_to(path):
            data = for_the_canvas(saved.dataset, saved.recipe.preparation, saved.recipe.method)
            if saved.dataset.source is not None:
                as_before_editing(data)  # Data > Columns will start from this.
            return self._state.decoded(data, saved.recipe, saved.window, saved.learned)

    def restore(self, snapshot: Snapshot) -> None:
        """Take what `read` gave. The document may be the only copy of its columns, so all stay."""
        self._columns.keep_all(data.dataset for data in _all_data(snapshot))
        self._state.restore(snapshot)

    def open(self, path: Path) -> None:
        def opened(stamp: Stamp) -> None:
            if stamp != self._stamps.get(path):
                self._forget(path)
            self._stamps[path] = stamp
            self._note_saved(path, self.snapshot())
            if note := self._lesson.rewind():
                self.noted.emit(note)

        self._start_opening(f"Opening {path.name}", path, opened)

    def open_built_in(self, lesson: BuiltInLesson) -> None:
        """Open one of our lessons, which saving must not write over."""
        self._start_opening("Opening the lesson", lesson.path, lambda _: None, lesson.title)

    def recover(self, path: Path, then: Action) -> None:
        """Open a copy left by a crash, as unsaved work."""

        def opened(_stamp: Stamp) -> None:
            self._recovered.add(self._document.points.lineage)
            self.changed.emit()
            then()

        self._start_opening("Recovering", path, opened)

    def save(self, path: Path, then: Action | None = None, *, overwrite: bool = False) -> None:
        """Save in the background, and run `then` if that succeeds.

        Without `overwrite`, a file that something else has changed is a `conflict`.
        """
        self._lesson.mark_as_own()
        snapshot = self.snapshot()

        def write() -> bool:
            found = _stamp(path)
            if found and not overwrite and found != self._stamps.get(path, found):
                return False
            self._write(path, snapshot)
            self._stamps[path] = _stamp(path)
            return True

        self._last_save = self._writer.submit(write)
        saving = self._saving(self._last_save, path, snapshot, then)
        self._jobs.start(object(), f"Saving {path.name}", saving, writes=True)

    def save_copy(self, path: Path) -> Future[None]:
        """Write the work somewhere without counting it as saved."""
        return self._writer.submit(self._write, path, self.snapshot())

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
        self._forget(path)
        self._note_saved(path, snapshot)
        self._name_columns_left_out(snapshot)
        # Only an edit made while saving is worth asking again; a growing histogram is not.
        if then and snapshot.data is self._document.data:
            then()
        elif then:
            self.guard(then)

    def _name_columns_left_out(self, snapshot: Snapshot) -> None:
        table = snapshot.data.whole
        used = {name for data in _all_data(snapshot) for name in data.rows.feature_names}
        unused = [name for name in table.feature_names if name not in used]
        if unused and not self._columns.keeps_all(table):
            self.noted.emit(
                f"Saved without the values of {listed_names(unused)}, which are not in use. "
                "To keep them, tick File > Save All Columns and save again."
            )

    def _start_opening(
        self,
        title: str,
        path: Path,
        opened: Callable[[Stamp], None],
        built_in_title: str = "",
    ) -> None:
        guard = self.guard_from_now(whole=True)

        def work() -> Work[None]:
            try:
                stamp, snapshot = yield from self._reading(path)
            except DocumentError as error:
                self.failed.emit(str(error))
                return

            def take() -> None:
                with self._lesson.opening(built_in_title):
                    self.restore(snapshot)
                opened(stamp)

            guard(take)

        self._jobs.start(self._document, title, work())

    def _reading(self, path: Path) -> Work[tuple[Stamp, Snapshot]]:
        """Read the file as the user's saves leave it, even those that come meanwhile."""
        while True:
            save = self._last_save
            while save and not wait([save], PATIENCE).done:
                yield None
            found = yield from in_thread(lambda: (_stamp(path), self.read(path)))
            if save is self._last_save:
                return found

    def _write(self, path: Path, snapshot: Snapshot) -> None:
        """Write a snapshot to a file. Any failure is raised as WriteError."""
        try:
            window = self._state.encoded(snapshot)
            dataset = self._columns.to_save(snapshot.data.dataset, _all_data(snapshot))
            write_document(path, SavedWork(dataset, snapshot.recipe, window, snapshot.learned))
        except MemoryError:
            cause = "there is not enough memory"
        except UnicodeError:
            cause = "a name is not text"
        else:
            return
        raise WriteError(f"The file {path} cannot be saved: {cause}.")

    def _forget(self, path: Path) -> None:
        """Drop the record of a file that no longer holds what it did."""
        self._files = [file for file in self._files if file.path != path]

    def _note_saved(self, path: Path, snapshot: Snapshot) -> None:
        self._files = [_SavedFile(path, snapshot), *self._files[:MAX_UNDO_STEPS]]
        self.used.emit(path)
        self.changed.emit()


def _all_data(snapshot: Snapshot) -> list[Prepared]:
    """Return what the window shows, and what its lesson's steps do."""
    return [*snapshot.uses, *snapshot.parts[LessonPlayer.key].data]


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino

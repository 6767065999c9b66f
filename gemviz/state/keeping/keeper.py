"""Knows whether the work is saved, and saves and reopens it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from gemviz.files.documents.storage import damaged, read_document, write_document
from gemviz.files.errors import DocumentError, WriteError
from gemviz.state.background.jobs import Jobs, Work, in_thread, outcome
from gemviz.state.canvas.stage import Stage
from gemviz.state.canvas.view import View
from gemviz.state.document import Document
from gemviz.state.edits import Replace
from gemviz.state.keeping.snapshot import Snapshot, from_saved, to_saved
from gemviz.state.signal import Signal
from gemviz.state.validation.law_view import LawView
from gemviz.state.validation.monte_carlo import MonteCarlo

Action = Callable[[], object]


def read_snapshot(path: Path) -> Snapshot:
    """Raises DocumentError with the cause."""
    saved = read_document(path)
    try:
        return from_saved(saved)
    except ValueError as error:
        raise damaged(path.name, error) from None


class Keeper:
    def __init__(
        self,
        document: Document,
        stage: Stage,
        view: View,
        monte_carlo: MonteCarlo,
        law_view: LawView,
        jobs: Jobs,
    ) -> None:
        self._document, self._stage, self._view = document, stage, view
        self._monte_carlo, self._law_view, self._jobs = monte_carlo, law_view, jobs
        # One thread, so that writes land in order. Python waits for it on quitting.
        self._writer = ThreadPoolExecutor(1)
        self._saved: tuple[Path, Snapshot] | None = None
        self._recovered: object = None
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[str]] = Signal()
        self.used: Signal[[Path]] = Signal()
        # Asks whether to save first. The listener runs the action unless the user cancels.
        self.needs_decision: Signal[[Action]] = Signal()
        document.points_changed.connect(lambda _replaced: self.changed.emit())
        for signal in (document.settings_changed, document.tcm_changed, law_view.changed):
            signal.connect(self.changed.emit)
        monte_carlo.changed.connect(self.changed.emit)

    @property
    def path(self) -> Path | None:
        """Where the open points were saved. Other data that replace them have no path."""
        if self._saved and self._saved[1].points.lineage is self._document.points.lineage:
            return self._saved[0]
        return None

    @property
    def modified(self) -> bool:
        """Without a file of its own, only hand edits are work: the rest can be had again."""
        if self._saved and self.path:
            return not self.snapshot().same_work(self._saved[1])
        points = self._document.points
        return len(points) > 0 and (bool(points.caveats) or points.lineage is self._recovered)

    def guard(self, action: Action) -> None:
        """Run an action that replaces the work, asking first if that would lose something."""
        if self.modified:
            self.needs_decision.emit(action)
        else:
            action()

    def snapshot(self) -> Snapshot:
        document, monte_carlo = self._document, self._monte_carlo
        return Snapshot(
            document.points,
            document.settings,
            document.tcm,
            self._view.home,
            monte_carlo.options,
            tuple(run.record for run in monte_carlo.kept),
            monte_carlo.current.record if monte_carlo.current else None,
            monte_carlo.outdated,
            self._law_view.style,
        )

    def restore(self, snapshot: Snapshot) -> None:
        self._stage.dismiss()
        self._monte_carlo.clear()
        self._document.change_settings(**vars(snapshot.gem))
        self._document.change_tcm(**vars(snapshot.tcm))
        self._document.edit("Open", Replace(snapshot.points))
        self._view.look(snapshot.sight)
        self._law_view.change(**vars(snapshot.style))
        self._monte_carlo.options = snapshot.options
        self._monte_carlo.restore(snapshot.kept, snapshot.current, snapshot.outdated)

    def open(self, path: Path) -> None:
        self._jobs.start((self, "open"), f"Opening {path.name}", self._open(path, None))

    def recover(self, path: Path, then: Action) -> None:
        """Open a copy left by a crash, as unsaved work."""
        self._jobs.start((self, "open"), "Recovering", self._open(path, then))

    def save(self, path: Path, then: Action | None = None) -> None:
        """Save in the background, and run `then` if that succeeds."""
        snapshot = self.snapshot()
        writing = self._write(path, snapshot)
        self._jobs.start(
            object(), f"Saving {path.name}", self._saving(writing, path, snapshot, then)
        )

    def save_copy(self, path: Path) -> Future[None]:
        """Write the work somewhere without counting it as saved."""
        return self._write(path, self.snapshot())

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, path: Path, snapshot: Snapshot) -> Future[None]:
        return self._writer.submit(lambda: write_document(path, to_saved(snapshot)))

    def _saving(
        self, writing: Future[None], path: Path, snapshot: Snapshot, then: Action | None
    ) -> Work[None]:
        try:
            yield from outcome(writing)
        except WriteError as error:
            self.failed.emit(str(error))
            return
        self._note_saved(path, snapshot)
        # Only an edit made while saving is worth asking again; a growing histogram is not.
        if then and snapshot.points is self._document.points:
            then()
        elif then:
            self.guard(then)

    def _open(self, path: Path, recovered: Action | None) -> Work[None]:
        try:
            snapshot = yield from in_thread(lambda: read_snapshot(path))
        except DocumentError as error:
            self.failed.emit(str(error))
            return
        self.restore(snapshot)
        if recovered:
            self._recovered = snapshot.points.lineage
            self.changed.emit()
            recovered()
        else:
            self._note_saved(path, self.snapshot())

    def _note_saved(self, path: Path, snapshot: Snapshot) -> None:
        self._saved = path, snapshot
        self.used.emit(path)
        self.changed.emit()

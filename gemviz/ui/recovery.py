"""Keeps a copy of unsaved work, offers it back after a crash, and reports errors of our own."""

import contextlib
import sys
import traceback
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QLockFile, QSysInfo, QThread, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from gemviz.files.documents import SUFFIX
from gemviz.state.document.store import DocumentStore
from gemviz.ui.dialogs.basic import ask, show_problem

MILLISECONDS_BETWEEN_COPIES = 2000
MILLISECONDS_BETWEEN_CHECKS = 100
Role = QMessageBox.ButtonRole


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    # Only the death of its process frees a lock, however old it is.
    lock.setStaleLockTime(0)
    return lock


def _take_over(lock: QLockFile) -> bool:
    """Take a lock unless a running window holds it.

    Qt judges only a readable lock that names this computer. Any other can be removed, which the
    system refuses for as long as its process has the file open.
    """
    return lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))


class Recovery:
    """Keeps a locked copy of unsaved work. A copy whose lock is free was left by a crash."""

    def __init__(self, window: QWidget, store: DocumentStore, folder: Path) -> None:
        self._window = window
        self._store = store
        self._folder = folder
        self._copy = folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self._copy)
        self._writing: Future[None] | None = None
        self._timer = QTimer(window, singleShot=True, interval=MILLISECONDS_BETWEEN_COPIES)
        self._timer.timeout.connect(self.update_copy)
        self._watch = QTimer(window, interval=MILLISECONDS_BETWEEN_CHECKS)
        self._watch.timeout.connect(self._check_writing)
        self._failing = False
        store.changed.connect(self._schedule)

    def offer_lost_work(self) -> None:
        copies = [path for path in self._folder.glob(f"*{SUFFIX}") if path != self._copy]
        for copy in copies:
            lock = _lock_for(copy)
            _process, computer, _program = lock.getLockInfo()
            if _take_over(lock):
                self._offer(copy, lock, computer)
                return

    def update_copy(self) -> None:
        if self._writing and not self._writing.done():
            self._schedule()
        elif not self._store.modified:
            with contextlib.suppress(OSError):
                self._copy.unlink(missing_ok=True)
        elif problem := self._take_lock():
            self._report(problem)
        else:
            self._writing = self._store.save_copy(self._copy)
            self._watch.start()

    def close(self) -> None:
        """Remove the copy. Call this once the store has finished writing."""
        self._timer.stop()
        self._watch.stop()
        with contextlib.suppress(OSError):
            self._copy.unlink(missing_ok=True)
        self._lock.unlock()

    def _take_lock(self) -> str:
        """Lock this window's copy. Return what went wrong, or "" if nothing did."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            return f"The folder {self._folder} cannot be made: {error.strerror}."
        locked = self._lock.isLocked() or self._lock.tryLock(0)
        return "" if locked else f"The folder {self._folder} cannot be written to."

    def _check_writing(self) -> None:
        if self._writing and self._writing.done():
            self._watch.stop()
            self._report(str(self._writing.exception() or ""))

    def _report(self, problem: str) -> None:
        """Report only the first failure in a row, so as not to interrupt every few seconds."""
        first = problem and not self._failing
        self._failing = bool(problem)
        if first:
            text = f"A crash would lose your unsaved work, so save it soon. {problem}"
            show_problem(self._window, "No Recovery Copy", text)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _offer(self, copy: Path, lock: QLockFile, computer: str) -> None:
        def adopt() -> None:
            """Go on in the crashed window's copy, so that there is never a moment without one."""
            self.close()
            self._copy = copy
            self._lock = lock

        def discard() -> None:
            copy.unlink(missing_ok=True)
            lock.unlock()
            self.offer_lost_work()

        when = datetime.fromtimestamp(copy.stat().st_mtime).strftime("%Y-%m-%d at %H:%M")
        answers = [
            ("Restore", Role.AcceptRole, lambda: self._store.recover(copy, adopt)),
            ("Discard", Role.DestructiveRole, discard),
            ("Later", Role.RejectRole, lock.unlock),
        ]
        text = f"gemviz ended unexpectedly, with unsaved work from {when}. Restore it?"
        if computer and computer != QSysInfo.machineHostName():
            text = (
                f"gemviz on {computer} left unsaved work from {when}, "
                "and may still have it open there. Restore it here?"
            )
        ask(self._window, "Unsaved Work", text, answers)


TEXT = (
    "gemviz ran into an error of its own. Your work is still open, and saving it now is wise.\n\n"
    "The details below will help whoever fixes this."
)


class CrashGuard:
    """An instance is a `sys.excepthook`, which is where PySide sends errors in callbacks."""

    def __init__(self, window: QWidget, protect_work: Callable[[], object]) -> None:
        self._window = window
        self._protect_work = protect_work
        self._showing = False

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, end="", file=sys.stderr)
        # An error in painting comes back with every frame.
        if self._showing or QThread.currentThread() != self._window.thread():
            return
        self._showing = True
        answers = [("OK", QMessageBox.ButtonRole.RejectRole, self._dismissed)]
        box = ask(self._window, "Unexpected Error", TEXT, answers, QMessageBox.Icon.Critical)
        box.setDetailedText(details)
        self._protect_work()

    def _dismissed(self) -> None:
        self._showing = False

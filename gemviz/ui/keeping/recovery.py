"""Keeps a copy of unsaved work, and offers it back after a crash."""

import contextlib
import uuid
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from gemviz.files.documents.storage import SUFFIX
from gemviz.state.keeping.keeper import Keeper
from gemviz.ui.dialogs.questions import ask

MILLISECONDS_BETWEEN_COPIES = 2000
Role = QMessageBox.ButtonRole


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    # Only the death of its process frees a lock, however old it is.
    lock.setStaleLockTime(0)
    return lock


class Recovery:
    """Each window locks a copy of its own, so a copy whose lock is free was left by a crash."""

    def __init__(self, window: QWidget, keeper: Keeper, folder: Path) -> None:
        self._window, self._keeper, self._folder = window, keeper, folder
        self._copy = folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self._copy)
        self._writing: Future[None] | None = None
        self._timer = QTimer(window, singleShot=True, interval=MILLISECONDS_BETWEEN_COPIES)
        self._timer.timeout.connect(self.update_copy)
        keeper.changed.connect(self._schedule)

    def offer_lost_work(self) -> None:
        copies = [path for path in self._folder.glob(f"*{SUFFIX}") if path != self._copy]
        for copy in copies:
            if (lock := _lock_for(copy)).tryLock(0):
                self._offer(copy, lock)
                return

    def update_copy(self) -> None:
        if self._writing and not self._writing.done():
            self._schedule()
            return
        # A folder that cannot be written must not interrupt the work that it was to protect.
        with contextlib.suppress(OSError):
            if self._keeper.modified:
                self._folder.mkdir(parents=True, exist_ok=True)
                if self._lock.isLocked() or self._lock.tryLock(0):
                    self._writing = self._keeper.save_copy(self._copy)
            else:
                self._copy.unlink(missing_ok=True)

    def close(self) -> None:
        """Remove the copy. Call this once the keeper has finished writing."""
        self._timer.stop()
        with contextlib.suppress(OSError):
            self._copy.unlink(missing_ok=True)
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _offer(self, copy: Path, lock: QLockFile) -> None:
        def adopt() -> None:
            """Go on in the crashed window's copy, so that there is never a moment without one."""
            self.close()
            self._copy, self._lock = copy, lock

        def discard() -> None:
            copy.unlink(missing_ok=True)
            lock.unlock()
            self.offer_lost_work()

        when = datetime.fromtimestamp(copy.stat().st_mtime).strftime("%Y-%m-%d at %H:%M")
        answers = [
            ("Restore", Role.AcceptRole, lambda: self._keeper.recover(copy, adopt)),
            ("Discard", Role.DestructiveRole, discard),
            ("Later", Role.RejectRole, lock.unlock),
        ]
        text = f"gemviz ended unexpectedly, with unsaved work from {when}. Restore it?"
        ask(self._window, "Unsaved Work", text, answers)

"""Turns an unexpected exception into a dialog, and lets the work go on."""

import sys
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QThread
from PySide6.QtWidgets import QMessageBox, QWidget

from gemviz.ui.dialogs.questions import ask

TEXT = (
    "gemviz ran into an error of its own. Your work is still open, and saving it now is wise.\n\n"
    "The details below will help whoever fixes this."
)


class CrashGuard:
    """An instance is a `sys.excepthook`, which is where PySide sends errors in callbacks."""

    def __init__(self, window: QWidget, protect_work: Callable[[], object]) -> None:
        self._window, self._protect_work = window, protect_work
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

"""Starts the application."""

import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gemviz.state.workspace import Workspace
from gemviz.ui.recovery import CrashGuard
from gemviz.ui.window import MainWindow

DIALOG_POLL_MILLISECONDS = 200


class Application(QApplication):
    """Hears of a double-clicked file on macOS, where it comes as an event and not an argument."""

    file_requested = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def open_after_dialogs(window: MainWindow, path: Path) -> None:
    """Open a file as File > Open does. Like that command, it cannot act behind a dialog."""
    if QApplication.activeModalWidget():
        again = partial(open_after_dialogs, window, path)
        QTimer.singleShot(DIALOG_POLL_MILLISECONDS, window, again)
    else:
        window.files.open_path(path)


def new_window(workspace: Workspace) -> MainWindow:
    """Show a window with the user's own settings and folder for recovery."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    window = MainWindow(workspace, QSettings("gemviz", "gemviz"), Path(data, "gemviz", "recovery"))
    window.show()
    return window


def open_window(path: Path | None) -> MainWindow:
    """Show a window on the file at `path`, or on the first sample."""
    workspace = Workspace()
    if path is None:
        workspace.loader.open_first_sample()
    window = new_window(workspace)
    if path is not None:
        window.files.open_path(path)
    else:
        window.offer_tour()
    window.recovery.offer_lost_work()
    return window


def start(path: Path | None) -> Callable[[], int]:
    """Show the window, and return the event loop."""
    application = Application(sys.argv[:1])
    application.setApplicationName("gemviz")
    # Python's own handler would never get a turn while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = open_window(path)
    application.file_requested.connect(partial(open_after_dialogs, window))
    sys.excepthook = CrashGuard(window, window.recovery.update_copy)
    return application.exec

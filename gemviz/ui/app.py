"""Starts the application."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication

from gemviz.state.workspace import Workspace
from gemviz.ui.recovery import CrashGuard
from gemviz.ui.window import MainWindow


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
    application = QApplication(sys.argv[:1])
    application.setApplicationName("gemviz")
    # Python's own handler would never get a turn while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = open_window(path)
    sys.excepthook = CrashGuard(window, window.recovery.update_copy)
    return application.exec

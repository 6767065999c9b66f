"""Starts the application."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from gemviz.state.workspace import Workspace
from gemviz.ui.window import MainWindow


def open_window(path: Path | None) -> MainWindow:
    """Show a window on the file at `path`, or on the first sample."""
    workspace = Workspace()
    if path is None:
        workspace.loader.open_first_sample()
    window = MainWindow(workspace, QSettings("gemviz", "gemviz"))
    window.show()
    if path is not None:
        workspace.loader.open_file(path)
    return window


def run(path: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("gemviz")
    # Python's own handler would never get a turn while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _window = open_window(path)
    return application.exec()

"""A window inside someone else's Python process, which it leaves as it found it."""

import signal
import sys

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication

from gemviz.model.methods.recipe import Recipe
from gemviz.state.document.loading import ColumnChoice
from gemviz.state.workspace import Workspace
from gemviz.ui.app import new_window
from gemviz.ui.recovery import CrashGuard
from gemviz.ui.window import MainWindow

# Marks an application that was made here, and whose events nobody else will run.
MADE_HERE = "made by gemviz"
MILLISECONDS_BETWEEN_SIGNAL_CHECKS = 100

# Qt deletes a window as soon as Python lets go of it.
_open_windows: dict[int, MainWindow] = {}


def show_table(choice: ColumnChoice, recipe: Recipe, *, ask: bool) -> None:
    """Open a window on a table. Wait for it to close, unless the host runs Qt's events."""
    application = _application()
    window = new_window(Workspace())
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    key = id(window)
    _open_windows[key] = window
    window.destroyed.connect(lambda: _open_windows.pop(key))
    window.workspace.loader.open_dataset(choice._replace(recipe=recipe), ask=ask)
    if application.property(MADE_HERE) and not _host_runs_events():
        _run_until_closed(window)


def has_application() -> bool:
    return QCoreApplication.instance() is not None


def _application() -> QCoreApplication:
    application = QCoreApplication.instance()
    if application is None:
        application = QApplication(["gemviz"])
        application.setProperty(MADE_HERE, True)
    elif not isinstance(application, QApplication):
        raise RuntimeError(f"a window needs a QApplication, got a {type(application).__name__}")
    return application


def _host_runs_events() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_ipython = str(getattr(shell, "active_eventloop", None)).startswith("qt")
    return in_ipython or QThread.currentThread().loopLevel() > 0


def _run_until_closed(window: MainWindow) -> None:
    """Run Qt's events until the window closes. Ctrl-C closes it, then reaches the caller."""
    loop = QEventLoop()
    interrupted = False

    def interrupt(*_arguments: object) -> None:
        nonlocal interrupted
        interrupted = True

    def close_if_interrupted() -> None:
        if interrupted:
            window.close_without_asking()

    # Python sees signals only in a callback, where KeyboardInterrupt would go no further than Qt.
    timer = QTimer(window, interval=MILLISECONDS_BETWEEN_SIGNAL_CHECKS)
    timer.timeout.connect(close_if_interrupted)
    timer.start()
    window.destroyed.connect(loop.quit)
    usual_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    previous_hook = sys.excepthook
    sys.excepthook = CrashGuard(window, window.recovery.update_copy)
    if usual_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        loop.exec()
    finally:
        sys.excepthook = previous_hook
        if usual_handler:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if interrupted:
        raise KeyboardInterrupt

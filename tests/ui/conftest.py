from functools import partial

import pytest
from PySide6.QtCore import QSettings

from gemviz.state.workspace import Workspace
from gemviz.ui.window import MainWindow
from tests.driving import open_rings
from tests.ui.user import User


@pytest.fixture
def qtbot(qtbot):
    """Waits are for what must happen, not for how soon: a busy machine can outlast Qt's 5 s."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=60_000)
    qtbot.waitActive = partial(qtbot.waitActive, timeout=60_000)
    return qtbot


@pytest.fixture
def settings(tmp_path):
    return QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)


@pytest.fixture
def user(qtbot, settings, tmp_path):
    """Someone at a window of 1366 × 768 that shows rings of points."""
    workspace = Workspace()
    open_rings(workspace)
    window = MainWindow(workspace, settings, tmp_path / "recovery")
    qtbot.addWidget(window, before_close_func=MainWindow.close_without_asking)
    window.showNormal()
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.activateWindow()
    user = User(qtbot, window)
    user.settle()
    yield user
    workspace.close()
    assert not workspace.jobs.running

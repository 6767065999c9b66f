"""A file that is double-clicked on macOS, which reaches the running application as an event."""

import json
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.files.resources import TOUR
from gemviz.ui.app import open_after_dialogs

# The tests' own application is a plain QApplication, so this needs a process of its own.
SCRIPT = """
import json, sys
from pathlib import Path
from PySide6.QtCore import QSettings, QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from gemviz.ui import app

document = Path(sys.argv[1])
windows = []

def new_window(workspace):
    settings = QSettings(str(document.with_name("settings.ini")), QSettings.Format.IniFormat)
    windows.append(app.MainWindow(workspace, settings, document.with_name("recovery")))
    windows[0].show()
    return windows[0]

def double_click():
    event = QFileOpenEvent(QUrl.fromLocalFile(str(document)))
    QApplication.sendEvent(QApplication.instance(), event)
    workspace.jobs.finish()

app.new_window = new_window
app.start(None)
sys.excepthook = sys.__excepthook__
workspace = windows[0].workspace
workspace.jobs.finish()
double_click()
seen = {"opened": str(workspace.store.path)}
workspace.lessons.add("Not saved")
double_click()
seen["question"] = QApplication.activeModalWidget().text()
seen["kept"] = workspace.store.modified
windows[0].close_without_asking()
print(json.dumps(seen))
"""


@pytest.fixture
def document(tmp_path):
    path = tmp_path / "my lesson.gemviz"
    path.write_bytes(TOUR.path.read_bytes())
    return path


@pytest.mark.slow
def test_the_event_opens_the_file_and_asks_about_unsaved_work(document):
    command = [sys.executable, "-c", SCRIPT, document]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300)
    assert json.loads(done.stdout) == {
        "opened": str(document),
        "question": "Save your changes first?",
        "kept": True,
    }


def test_a_second_file_waits_until_the_question_is_answered(user, qtbot, document):
    second = document.with_name("second.gemviz")
    second.write_bytes(document.read_bytes())
    user.click((0, 0))
    open_after_dialogs(user.window, document)
    open_after_dialogs(user.window, second)
    assert sum(box.isVisible() for box in user.window.findChildren(QMessageBox)) == 1
    user.answer("Cancel")
    user.answer("Don't Save")
    qtbot.waitUntil(lambda: user.window.workspace.store.path == second)

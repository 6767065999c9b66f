import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.files.tables.reader import read_table
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.columns import ColumnsDialog
from gemviz.ui.recovery import CrashGuard
from gemviz.ui.window import MainWindow
from tests.ui.user import pixels_of

CRASHING = """
import os, sys
from pathlib import Path
import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from gemviz.state.document.edits import Add
from gemviz.state.workspace import Workspace
from gemviz.ui.window import MainWindow

app, folder = QApplication([]), Path(sys.argv[1])
window = MainWindow(Workspace(), QSettings(str(folder / "s.ini"), QSettings.IniFormat), folder)
window.workspace.document.edit("Add", Add(np.array([[0.1, 0.2], [3, 4]]), np.array([0, 1])))
while not list(folder.glob("*.gemviz")):
    app.processEvents()
os._exit(1)
"""


def save_as(user, path):
    user.choose("Save As")
    user.pick_file(path)
    user.settle()


def test_a_saved_lecture_reopens_to_the_same_picture(user, tmp_path):
    user.click((0.3, 2.5))
    user.document.set_k(11)
    user.workspace.online.change(delta=0.2, shuffled=True, seed=7, by_class=True)
    user.scroll((1, 1), notches=2)
    user.workspace.monte_carlo.start(TrialOptions(SourceKind.SPLITS, trials=20))
    user.settle()
    assert user.window.isWindowModified()
    save_as(user, tmp_path / "lecture")
    assert not user.window.isWindowModified()
    assert user.window.windowTitle().startswith("lecture.gemviz")
    assert json.loads((tmp_path / "lecture.gemviz").read_text())["dataset"]["hand_edits"]

    def pictures():
        user.tab("guarantee")
        user.canvas.leaveEvent(None)
        canvas = pixels_of(user.canvas)
        return [
            canvas,
            pixels_of(user.monte_carlo.law_chart),
            pixels_of(user.online.charts["counts"]),
        ]

    before = pictures()

    user.choose("Paper's Figure 4")
    user.workspace.online.change(delta=0.01)
    recent = user.window.commands.menus["Open Recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    user.settle()
    assert [*map(np.array_equal, pictures(), before)] == [True] * 3
    assert not user.window.isWindowModified()
    user.document.set_k(12)
    assert user.window.isWindowModified()


def test_unsaved_changes_are_asked_about(user, tmp_path):
    user.click((0, 0))
    user.choose("Moons")
    user.answer("Cancel")
    assert len(user.points) == 401
    user.window.close()
    user.answer("Cancel")
    assert user.window.isVisible()
    user.choose("Moons")
    user.answer("Save")
    user.pick_file(tmp_path / "kept.gemviz")
    user.settle()
    assert user.points.title == "Moons"
    assert len(json.loads((tmp_path / "kept.gemviz").read_text())["dataset"]["labels"]) == 401
    user.click((0, 0))
    user.window.close()
    user.answer("Don't Save")
    assert not user.window.isVisible()


def test_a_failed_save_keeps_the_old_file_and_the_work(user, tmp_path, monkeypatch):
    save_as(user, tmp_path / "work.gemviz")
    old = (tmp_path / "work.gemviz").read_bytes()
    user.click((0, 0))

    def full_disk(_descriptor):
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(os, "fsync", full_disk)
    user.window.close()
    user.answer("Save")
    assert "work.gemviz" in user.dialog(QMessageBox).text()
    assert user.window.isVisible()
    assert user.window.isWindowModified()
    assert (tmp_path / "work.gemviz").read_bytes() == old


def test_work_is_offered_back_after_a_crash(user, tmp_path):
    folder = tmp_path / "recovery"
    folder.mkdir()
    subprocess.run([sys.executable, "-c", CRASHING, folder], timeout=120, check=False)
    user.window.recovery.offer_lost_work()
    user.answer("Restore")
    user.settle()
    assert user.points.X.tolist() == [[0.1, 0.2], [3, 4]]
    assert user.window.isWindowModified()
    user.window.close_without_asking()
    assert not list(folder.glob("*.gemviz"))


def test_a_living_windows_copy_is_not_offered(user, qtbot, settings, tmp_path):
    user.click((0, 0))
    user.window.recovery.update_copy()
    qtbot.waitUntil(lambda: bool(list((tmp_path / "recovery").glob("*.gemviz"))))
    other = MainWindow(Workspace(), settings, tmp_path / "recovery")
    qtbot.addWidget(other)
    other.recovery.offer_lost_work()
    assert not other.findChildren(QMessageBox)


def test_an_unexpected_error_shows_one_dialog_and_copies_the_work(user, qtbot, tmp_path):
    # The regular copy must not stand in for the guard's.
    user.window.recovery._timer.setInterval(3_600_000)
    user.click((0, 0))
    guard = CrashGuard(user.window, user.window.recovery.update_copy)
    for _ in range(2):
        guard(KeyError, KeyError("lost key"), None)
    (box,) = user.window.findChildren(QMessageBox)
    assert "lost key" in box.detailedText()
    qtbot.waitUntil(lambda: bool(list((tmp_path / "recovery").glob("*.gemviz"))))


@pytest.mark.parametrize(
    ("command", "name", "rows"),
    [("Points", "p.csv", 400), ("TCM Trace", "t.csv", 400), ("Trials", "m.csv", 8)],
)
def test_data_exports(user, tmp_path, command, name, rows):
    if command == "Trials":
        user.workspace.monte_carlo.start(TrialOptions(trials=rows))
        user.settle()
    user.choose(command)
    user.pick_file(tmp_path / name)
    user.settle()
    assert read_table(tmp_path / name).row_count == rows


def test_exported_regions_say_that_they_are_illustrative(user, tmp_path):
    user.click((0, 0))
    user.settle()
    user.choose("Regions")
    user.pick_file(tmp_path / "r.json")
    user.settle()
    written = json.loads((tmp_path / "r.json").read_text())
    assert written["guarantee"]["illustrative"]
    assert written["support"] == list(user.fit.support)


def test_classifying_a_file(user, tmp_path):
    (tmp_path / "new.csv").write_text("Y;X\n0;0\n0;2,5\n4;9\n")
    assert "unknown (1)" in user.classify(tmp_path / "new.csv").summary.toPlainText()
    user.save_answers(tmp_path / "answers.csv")
    assert [row[-1] for row in read_table(tmp_path / "answers.csv").preview(3)] == [
        "0",
        "1",
        "unknown",
    ]


def test_a_document_keeps_the_whole_table(user, tmp_path):
    user.choose("Palmer penguins: three species")
    user.choose("Save All Columns")
    user.choose("Add")
    user.click((45, 17))
    save_as(user, tmp_path / "penguins.gemviz")
    user.choose("Rings")
    user.window.files.open_path(tmp_path / "penguins.gemviz")
    user.settle()
    assert len(user.points) == 345
    user.choose("Columns")
    dialog = user.dialog(ColumnsDialog)
    dialog.y_column.setCurrentText("body_mass_g")
    dialog.label.setCurrentText("sex")
    user.settle()
    user.push(dialog.ok)
    user.settle()
    assert dict(zip(user.points.class_names, user.points.counts, strict=True)) == {
        "female": 165,
        "male": 168,
    }
    assert user.points.X[user.points.lines == 2].tolist() == [[39.1, 3750]]
    # Five columns of numbers, and two of words.
    assert len(user.workspace.cross_validator.feature_names) == 7

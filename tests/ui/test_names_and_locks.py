"""A file gets its suffix whatever its name, and only a running window keeps its copy to itself."""

import os

import pytest
from PySide6.QtCore import QLockFile, QSysInfo
from PySide6.QtWidgets import QFileDialog, QMessageBox

from gemviz.ui.export.dialog import ExportDialog

SUFFIXES = {
    "Save As": ".gemviz",
    "Points": ".csv",
    "Regions": ".json",
    "Export Report": ".pdf",
    "Export Figure": ".png",
}


def write_as(user, command, path):
    user.choose(command)
    if command == "Export Figure":
        user.dialog(ExportDialog).accept()
    user.pick_file(path)
    user.settle()


@pytest.mark.parametrize("command", SUFFIXES)
def test_a_name_with_a_dot_gets_the_suffix(user, tmp_path, command):
    write_as(user, command, tmp_path / "Fig. 2")
    assert [path.name for path in tmp_path.glob("Fig*")] == ["Fig. 2" + SUFFIXES[command]]


@pytest.mark.parametrize(("typed", "name"), [("Fig.", "Fig.csv"), ("Fig.CSV", "Fig.CSV")])
def test_nothing_is_doubled(user, tmp_path, typed, name):
    write_as(user, "Points", tmp_path / typed)
    assert [path.name for path in tmp_path.glob("Fig*")] == [name]


@pytest.mark.parametrize("typed", ["Fig. 2", "Figure"])
@pytest.mark.parametrize("command", ["Save As", "Points"])
def test_the_suffix_replaces_no_file_unasked(user, tmp_path, command, typed):
    path = tmp_path / (typed + SUFFIXES[command])
    path.write_text("earlier")
    write_as(user, command, tmp_path / typed)
    user.answer("Cancel")
    user.settle()
    assert path.read_text() == "earlier"
    write_as(user, command, tmp_path / typed)
    user.answer("Replace")
    user.settle()
    assert path.read_text() != "earlier"


def test_a_document_without_the_suffix_is_offered_one(user, tmp_path):
    user.workspace.store.save(tmp_path / "Fig. 2")
    user.settle()
    user.choose("Save As")
    assert user.dialog(QFileDialog).selectedFiles()[0].endswith("Fig. 2.gemviz")


@pytest.fixture
def copy(user, tmp_path):
    """A recovery copy of other work than the window's."""
    (tmp_path / "recovery").mkdir()
    path = tmp_path / "recovery" / "lost.gemviz"
    user.choose("Moons")
    user.workspace.store.save_copy(path).result()
    user.choose("Rings")
    return path


# A lock's lines are its process, program, computer, and the ids of the computer and of its boot.
FOREIGN_LOCK = "4242\npython\nlecture-hall\n0123456789abcdef\nfedcba9876543210\n"
DEAD_LOCKS = {
    "another computer": FOREIGN_LOCK,
    "cut short": "",
    "its number used again": f"{os.getpid()}\n\n{QSysInfo.machineHostName()}\n",
}


@pytest.mark.parametrize("kind", DEAD_LOCKS)
def test_a_lock_that_nothing_holds_does_not_block_recovery(user, copy, kind):
    copy.with_suffix(".lock").write_text(DEAD_LOCKS[kind])
    user.window.recovery.offer_lost_work()
    (box,) = user.window.findChildren(QMessageBox)
    assert ("lecture-hall" in box.text()) == (kind == "another computer")
    user.answer("Restore")
    user.settle()
    assert user.points.title == "Moons"


@pytest.mark.skipif(os.name == "nt", reason="a held lock cannot be rewritten there")
def test_a_running_window_keeps_its_copy_though_the_computer_was_renamed(user, copy):
    path = copy.with_suffix(".lock")
    held = QLockFile(str(path))
    assert held.tryLock(0)
    path.write_text(FOREIGN_LOCK)
    os.utime(path, (0, 0))
    user.window.recovery.offer_lost_work()
    assert not user.window.findChildren(QMessageBox)
    assert path.read_text() == FOREIGN_LOCK
    held.unlock()

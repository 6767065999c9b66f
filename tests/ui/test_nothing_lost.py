"""Slow work and other programs must never cost the user any work."""

import json
import os
import sys
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.drawing.figures import CANVAS, CONSTRUCTION, FigureOptions
from gemviz.files.resources import SAMPLES
from gemviz.state.document import loading
from gemviz.ui.dialogs.columns import ColumnsDialog
from gemviz.ui.export.dialog import ExportDialog
from tests.ui.test_keeping import save_as

PETS = "w,h,kind\n1.5,2,cat\n3,4.5,dog\n5,1,cat\n"


@pytest.fixture
def slow_table(user, tmp_path, monkeypatch):
    """Start to open a table, and give a function that lets the reading end."""
    gate, read = threading.Event(), loading.table_at
    (path := tmp_path / "pets.csv").write_text(PETS)

    def slowly(wanted, *arguments):
        assert wanted != path or gate.wait(60)
        return read(wanted, *arguments)

    def finish():
        gate.set()
        user.settle()

    monkeypatch.setattr(loading, "table_at", slowly)
    user.window.files.open_path(path)
    yield finish
    gate.set()


def test_a_late_table_asks_before_it_replaces_an_edit(user, slow_table):
    user.click((0, 0))
    slow_table()
    assert len(user.points) == 401
    user.answer("Don't Save")
    user.confirm_columns()
    assert len(user.points) == 3


@pytest.mark.parametrize("how", ["open", "recover", "sample"])
def test_a_late_table_yields_to_what_was_opened_since(user, slow_table, tmp_path, qtbot, how):
    store, path = user.workspace.store, tmp_path / "rings.gemviz"
    store.save_copy(path).result()
    before = user.points
    if how == "sample":
        user.choose("Rings")
    else:
        store.open(path) if how == "open" else store.recover(path, lambda: None)
    qtbot.waitUntil(lambda: user.points is not before)
    slow_table()
    assert len(user.points) == 400
    assert store.modified == (how == "recover")


def test_an_open_columns_dialog_asks_before_it_replaces_restored_work(user, tmp_path):
    user.workspace.store.save_copy(copy := tmp_path / "lost.gemviz").result()
    user.window.files.open_path(next(s for s in SAMPLES if s.name == "penguins").path)
    dialog = user.dialog(ColumnsDialog)
    user.workspace.store.recover(copy, lambda: None)
    user.settle()
    dialog.accept()
    user.answer("Cancel")
    user.settle()
    assert len(user.points) == 400


def test_saving_over_anothers_change_is_asked_about(user, tmp_path):
    save_as(user, path := tmp_path / "work.gemviz")
    for k in (5, 6):
        user.document.set_k(k)
        user.choose("Save")
    user.settle()
    assert json.loads(path.read_text())["recipe"]["k"] == 6
    path.write_text(theirs := path.read_text().replace('"k":6', '"k":77'))
    user.choose("Save")
    user.answer("Cancel")
    assert path.read_text() == theirs
    user.choose("Save")
    user.answer("Overwrite")
    user.settle()
    assert json.loads(path.read_text())["recipe"]["k"] == 6


def test_a_deleted_document_is_not_closed_unasked(user, tmp_path):
    save_as(user, path := tmp_path / "work.gemviz")
    path.unlink()
    user.window.close()
    assert "was deleted or changed" in user.dialog(QMessageBox).text()
    user.answer("Save")
    user.qtbot.waitUntil(lambda: not user.window.isVisible(), timeout=30_000)
    assert path.exists()


def test_quitting_waits_for_an_export_if_asked_to(user, tmp_path):
    user.document.set_k(2)
    user.window.figures.export(FigureOptions(CONSTRUCTION, "gif", 480, 320), tmp_path / "a.gif")
    user.window.close()
    assert "Exporting a.gif" in user.dialog(QMessageBox).text()
    user.answer("Finish, Then Quit")
    user.qtbot.waitUntil(lambda: not user.window.isVisible(), timeout=120_000)
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF")


def test_an_export_never_shows_the_data_that_came_next(user, tmp_path, monkeypatch):
    monkeypatch.setattr("gemviz.state.document.fitting.AT_ONCE", 0)
    user.document.set_k(19)
    user.window.figures.export(FigureOptions(CANVAS, "svg", 600, 400), tmp_path / "rings.svg")
    user.choose("Moons")
    assert "changed before the figure was ready" in user.dialog(QMessageBox).text()
    assert not (tmp_path / "rings.svg").exists()


@pytest.mark.parametrize(
    ("name", "written", "start"),
    [("fig.SVG", "fig.SVG", b"<?xml"), ("fig.v2", "fig.v2.png", b"\x89PNG")],
)
def test_a_typed_ending_chooses_the_format(user, tmp_path, name, written, start):
    user.choose("Export Figure")
    user.dialog(ExportDialog).accept()
    user.pick_file(tmp_path / name)
    user.settle()
    assert (tmp_path / written).read_bytes().startswith(start)


@pytest.mark.parametrize(("command", "name"), [("Save As", "table.csv"), ("Points", "p.xlsx")])
def test_the_ending_of_another_format_is_refused(user, tmp_path, command, name):
    user.choose(command)
    user.pick_file(tmp_path / name)
    assert "Nothing was written" in user.dialog(QMessageBox).text()
    user.settle()
    assert not (tmp_path / name).exists()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every name is text")
def test_a_name_that_is_not_text_is_opened_copied_and_saved(user, tmp_path):
    (path := tmp_path / os.fsdecode(b"caf\xe9.csv")).write_text(PETS)
    user.window.files.open_path(path)
    user.confirm_columns()
    user.choose("Add")
    user.click((3, 3))
    user.window.recovery.update_copy()
    user.qtbot.waitUntil(lambda: bool(list((tmp_path / "recovery").glob("*.gemviz"))))
    user.workspace.store.save(saved := path.with_suffix(".gemviz"))
    user.settle()
    assert len(user.workspace.store.read(saved).data.points) == 4
    assert user.window.windowTitle().startswith("caf?.gemviz")


@pytest.mark.parametrize("cause", ["no folder", "full disk"])
def test_a_recovery_copy_that_fails_is_told_once(user, tmp_path, monkeypatch, cause):
    def full_disk(_descriptor):
        raise OSError(28, os.strerror(28))

    if cause == "no folder":
        (tmp_path / "recovery").write_text("a file in the way")
    else:
        monkeypatch.setattr(os, "fsync", full_disk)
    user.click((0, 0))
    user.window.recovery.update_copy()
    assert "A crash would lose" in user.dialog(QMessageBox).text()
    user.window.recovery.update_copy()
    user.qtbot.wait(300)
    assert len(user.window.findChildren(QMessageBox)) == 1

"""A table opens in the window as a careful person would have set it up."""

import csv
import json

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.cli.main import main
from gemviz.files.exports import json_text
from gemviz.state.document.edits import Move
from gemviz.ui.dialogs.columns import LEARNED_VIEW, TWO_COLUMNS, ColumnsDialog
from tests.ui.tables import passengers, shop, sorted_plane, written
from tests.ui.user import RIGHT

CODES = ("007", "1.1", "1.10")


@pytest.fixture
def open_table(user, tmp_path):
    def open_table(frame, **options):
        user.window.files.open_path(path := written(frame, tmp_path / "table.csv", **options))
        user.settle()
        return path

    return open_table


def confirm(user):
    user.settle()
    user.push(user.dialog(ColumnsDialog).ok)
    user.settle()


def printed(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def replayed(user):
    user.tab("online")
    user.settle()
    return user.workspace.tcm.result


def test_the_dialog_proposes_all_classes_and_the_learned_view(user, open_table):
    open_table(shop())
    dialog = user.dialog(ColumnsDialog)
    assert (dialog.label.currentText(), dialog.positive.currentText()) == ("class", "all 3 classes")
    assert dialog.use.currentIndex() == LEARNED_VIEW
    assert dialog.options.set_aside.isChecked()
    assert dialog.summary.text().startswith("150 points, a view of 3 features.")
    assert not dialog.question.isVisible()


def test_two_features_are_proposed_as_they_are(user, open_table):
    open_table(shop().drop(columns="plan").dropna())
    dialog = user.dialog(ColumnsDialog)
    assert dialog.use.currentIndex() == TWO_COLUMNS
    assert (dialog.positive.currentText(), dialog.options.set_aside.isChecked()) == (
        "all 3 classes",
        False,
    )


@pytest.mark.parametrize("by_button", [True, False])
def test_a_label_in_doubt_is_asked_for(user, open_table, by_button):
    before = user.points
    open_table(passengers())
    dialog = user.dialog(ColumnsDialog)
    offered = [button for button in dialog.question.buttons if button.isVisible()]
    assert [button.text() for button in offered] == ["Survived", "Port"]
    assert (dialog.label.currentText(), dialog.ok.isEnabled()) == ("", False)
    user.push(dialog.more)
    user.push(dialog.reading.every_row)
    user.press("Return")
    user.settle()
    assert (dialog.question.isVisible(), dialog.ok.isEnabled()) == (True, False)
    assert user.points is before

    if by_button:
        user.push(offered[0])
    else:
        dialog.label.setCurrentText("Survived")
    user.settle()
    assert (dialog.scatter.isVisible(), dialog.ok.isEnabled()) == (True, True)
    confirm(user)
    assert user.document.data.rows.feature_names == ("Age", "Fare", "Port")
    user.choose("Columns")
    user.settle()
    dialog = user.dialog(ColumnsDialog)
    assert (dialog.label.currentText(), dialog.ok.isEnabled()) == ("Survived", True)


def test_the_features_that_are_proposed_follow_the_answer(user, open_table):
    open_table(passengers().drop(columns="Fare"))
    dialog = user.dialog(ColumnsDialog)
    dialog.label.setCurrentText("Survived")
    confirm(user)
    assert user.document.data.rows.feature_names == ("Age", "Port")


def test_a_click_on_a_loaded_table_adds_no_row(user, open_table):
    open_table(sorted_plane())
    confirm(user)
    before = user.points
    user.click((1.5, 1.5))
    user.click((1.5, 1.5), RIGHT)
    user.drag(before.X[0], (1.5, 1.5))
    assert user.window.commands["Point"].isChecked()
    assert user.points is before
    user.choose("Add")
    user.click(before.X[1] + 0.1)
    assert len(user.points) == len(before) + 1


def test_generated_points_can_be_added_to_at_once(user, open_table):
    open_table(sorted_plane())
    confirm(user)
    user.choose("Moons")
    user.settle()
    before = user.points
    user.click(before.X.mean(axis=0))
    assert len(user.points) == len(before) + 1


def test_the_fit_is_that_of_the_command(user, open_table, capsys):
    path = open_table(shop(300).sort_values("class"))
    confirm(user)
    fields = json.loads(json_text(user.workspace.fitting.result.fields()))
    assert len(user.points) == 300
    assert fields == printed(capsys, "fit", path, "--view", "learned")


def test_the_notice_shows_one_note_and_offers_the_others(user, open_table):
    open_table(shop().sort_values("class"))
    confirm(user)
    notice = user.window.notice
    assert notice.text.text() == 'Shuffled the rows, which are sorted or grouped by "class".'
    user.push(notice.more)
    assert "Filled in 11 rows" in user.dialog(QMessageBox).text()


def test_words_cannot_do_without_rows_set_aside(user, open_table):
    open_table(shop().drop(columns=["visits", "spend"]))
    dialog = user.dialog(ColumnsDialog)
    dialog.use.setCurrentText("All features")
    user.settle()
    dialog.goal.method.methods.setCurrentText("GEM")
    dialog.goal.method.methods.activated.emit(0)
    confirm(user)
    before = user.document.data
    user.choose("Set a Third Aside")
    user.settle()
    assert user.document.data is before
    assert "need rows set aside" in user.dialog(QMessageBox).text()


@pytest.mark.parametrize("when", ["guessed", "in the dialog", "later", "in a saved document"])
def test_labels_that_look_like_numbers_keep_their_spelling(user, open_table, tmp_path, when):
    frame = sorted_plane().assign(code=np.resize(CODES, 90))
    if when == "guessed":
        frame = frame.drop(columns="class").rename(columns={"code": "label"})
    open_table(frame)
    if when in ("later", "in a saved document"):
        confirm(user)
        assert user.points.class_names == ("early", "late")
        if when == "in a saved document":
            user.workspace.store.save(path := tmp_path / "codes.gemviz")
            user.settle()
            user.choose("New")
            user.window.files.open_path(path)
            user.settle()
        user.choose("Columns")
        user.settle()
    if when != "guessed":
        user.dialog(ColumnsDialog).label.setCurrentText("code")
    confirm(user)
    assert (sorted(user.points.class_names), user.points.counts) == ([*CODES], (30, 30, 30))


def test_tcm_keeps_the_order_of_a_sorted_table(user, open_table, capsys):
    frame = sorted_plane()
    path = open_table(frame)
    confirm(user)
    assert np.count_nonzero(np.diff(user.points.y)) > 20
    assert not user.workspace.fitting.result.caveats
    result = replayed(user)
    assert result.points.X.tolist() == frame[["u", "v"]].to_numpy().tolist()
    assert "the classes come in blocks" in user.online.notice.text.text()
    assert json.loads(json_text(result.fields(0.05))) == printed(capsys, "tcm", path)


@pytest.mark.parametrize("share", [None, 0.4])
def test_editing_a_sorted_table_changes_only_that_point(user, open_table, share):
    open_table(sorted_plane())
    confirm(user)
    user.document.prepare("Set Aside", set_aside=share)
    before, steps = user.document.data, replayed(user).points.lines
    user.tab("guarantee")
    user.choose("Move")
    place = before.points.X[7]
    user.drag(place, place + 0.2, place + 0.4)
    after = user.document.data
    assert np.flatnonzero((after.points.X != before.points.X).any(axis=1)).tolist() == [7]
    assert after.points.y.tolist() == before.points.y.tolist()
    assert after.aside.tolist() == before.aside.tolist()
    assert replayed(user).points.lines.tolist() == steps.tolist()
    user.choose("Undo")
    assert user.document.data is before


def test_an_edited_sorted_table_is_saved_as_it_is(user, open_table, tmp_path):
    frame = sorted_plane()
    frame.loc[4, "u"] = np.nan
    open_table(frame)
    confirm(user)
    user.document.edit("Move Point", Move(7, np.zeros(2)))
    user.workspace.store.save(path := tmp_path / "edited.gemviz")
    user.settle()
    data, back = user.document.data, user.workspace.store.read(path).data
    assert back.points.same_rows(data.points)
    assert (back.aside.tolist(), back.fresh.tolist()) == (data.aside.tolist(), data.fresh.tolist())


def test_new_rows_are_read_as_the_table_was(user, open_table, tmp_path):
    rng = np.random.default_rng(0)
    member, price = rng.random(200) < 0.5, rng.integers(1000, 9000, 200)
    frame = shop(200)[["visits"]].assign(member=member, price=price + 0.5)
    frame["class"] = np.where(member & (price > 4000), "buy", "skip")
    marked = frame.assign(price=[f"{each // 1000}.{each % 1000:03},50" for each in price])
    open_table(marked, sep=";", decimal=",")
    confirm(user)

    # Alone, these prices would be read as 1.234, and these flags as other values than True.
    new = frame.assign(price=[f"{each // 1000}.{each % 1000:03}" for each in price])
    new = new.assign(member=member.astype(int), visits=0).drop(columns="class")
    user.classify(written(new, tmp_path / "new.csv"))
    answers = user.save_answers(tmp_path / "answers.csv")
    with answers.open(encoding="utf-8-sig") as file:
        given = [row[-1] for row in csv.reader(file)][1:]
    meant = frame.assign(price=price, visits=0)
    assert given == user.workspace.fitting.result.model.predict(meant).tolist()
    assert np.mean(given == frame["class"]) > 0.7

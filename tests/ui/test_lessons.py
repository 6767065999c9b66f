"""Writing, keeping and playing lessons in the window."""

import json
import shutil
import subprocess

import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.drawing.figures import CANVAS, FigureOptions
from gemviz.files.resources import LESSONS, TOUR
from gemviz.model.work import completed
from gemviz.state.document.exercises import Exercise
from gemviz.ui.export.renderer import FigureRenderer
from gemviz.ui.lessons.dialog import StepDialog
from tests.driving import generate
from tests.web.conftest import content_of


def add_step(user, caption, answer=""):
    user.choose("Add Step")
    dialog = user.dialog(StepDialog)
    assert (dialog.ok.isEnabled(), dialog.focusWidget()) == (False, dialog.caption)
    dialog.caption.setPlainText(caption)
    dialog.answer.setPlainText(answer)
    user.push(dialog.ok)
    user.settle()


def captions(user):
    return [step.caption for step in user.workspace.lessons.lesson.steps]


def reopen(user, path):
    user.choose("New")
    assert not captions(user)
    user.window.files.open_path(path)
    user.settle()


def test_a_lesson_is_written_saved_reopened_played_and_exported(user, tmp_path):
    workspace, bar = user.workspace, user.window.lesson_bar
    user.document.set_k(12)
    workspace.construction.seek(2)
    add_step(user, "Two **regions**")
    user.replay_bar.scrub.setValue(179)
    add_step(user, "How many errors?", "About nine")
    generate(workspace, "moons", 60, k=4)
    user.choose("Try New Points")
    add_step(user, "<b>Other</b> data")
    assert user.window.isWindowModified()
    user.choose("Save")
    user.pick_file(path := tmp_path / "mine.gemviz")
    user.settle()
    saved = json.loads(path.read_text("utf-8"))["window"]["lesson"]
    assert [step["dataset"] for step in saved["steps"]] == [0, 0, None]

    reopen(user, path)
    assert bar.caption.toPlainText() == "Two regions"
    workspace.lessons.go_to(2)
    user.settle()
    assert bar.caption.toPlainText() == "<b>Other</b> data"
    assert sum(workspace.try_out.outcomes.counts) == 1000
    for _ in range(2):
        user.push(bar.back)
    user.settle()
    assert (len(user.points), user.fit.k, workspace.construction.count) == (400, 12, 2)
    user.document.set_k(3)
    user.push(bar.reset)
    assert (user.fit.k, workspace.construction.count) == (12, 2)
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.press("PgDown")
    user.settle()
    assert (workspace.display.tab, workspace.replay.playhead.step) == ("online", 179)
    assert "nine" not in bar.caption.toPlainText()
    user.press("PgDown")
    assert "nine" in bar.caption.toPlainText()
    assert (workspace.store.path, workspace.store.modified) == (path, False)

    user.choose("Export Web Page")
    assert "contains your points" in user.dialog(QMessageBox).text()
    user.answer("Export…")
    user.pick_file(page := tmp_path / "mine.html")
    user.settle()
    text = str(content_of(page.read_text("utf-8")))
    assert all(words in text for words in ("regions", "About nine", "'label': '180'"))


def test_steps_are_edited_moved_and_removed_with_undo(user):
    for caption in "abc":
        add_step(user, caption)
    user.choose("Move Step Earlier")
    user.document.set_k(5)
    user.choose("Edit Step")
    dialog = user.dialog(StepDialog)
    dialog.caption.setPlainText("C")
    user.push(dialog.with_state)
    user.push(dialog.ok)
    assert [step.state.recipe.k for step in user.workspace.lessons.lesson.steps] == [18, 5, 18]
    user.choose("Remove Step")
    for expected in ("ab", "aCb", "acb", "abc"):
        assert "".join(captions(user)) == expected
        user.choose("Undo")
    user.choose("Redo")
    assert captions(user) == [*"abc"]


def test_unsaved_steps_outlast_other_data_and_are_asked_about(user):
    add_step(user, "mine")
    user.choose("Moons")
    assert (user.points.title, captions(user)) == ("Moons", ["mine"])
    for command in ("New", TOUR.title):
        user.choose(command)
        user.answer("Cancel")
    user.choose("Leave the Lesson")
    assert captions(user) == ["mine"]
    assert user.workspace.store.modified
    assert not user.window.lesson_bar.isVisible()


def test_a_document_reopens_at_its_step_of_the_replay(user, tmp_path):
    user.replay_bar.scrub.setValue(179)
    user.push(user.online.buttons["drift"])
    user.workspace.store.save(path := tmp_path / "replay.gemviz")
    user.settle()
    user.push(user.online.buttons["errors"])
    user.tab("guarantee")
    reopen(user, path)
    assert (user.workspace.display.tab, user.workspace.replay.playhead.step) == ("online", 179)
    assert user.online.charts["martingale"].isVisible()


def test_the_tour_is_offered_once(user):
    user.window.offer_tour()
    user.push(user.window.notice.tour)
    user.settle()
    assert user.window.lesson_bar.count.text().startswith("Step 1 of")
    user.push(user.window.lesson_bar.leave)
    user.window.offer_tour()
    assert (user.window.notice.isVisible(), captions(user)) == (False, [])


def test_an_exercise_is_written_checked_and_kept_by_an_edit(user):
    bar = user.window.lesson_bar
    user.choose("Add Step")
    dialog = user.dialog(StepDialog)
    dialog.caption.setPlainText(r"What is $\frac{5}{200}$?")
    dialog.reply.setCurrentText("A number")
    assert not dialog.ok.isEnabled()
    dialog.number.setText("2.5%")
    user.push(dialog.ok)
    user.choose("Edit Step")
    user.push(user.dialog(StepDialog).ok)
    assert "formula:0" in bar.caption.toHtml()
    for typed, words in (("3", "Not yet"), ("2,5", "Right. 2.5%.")):
        bar.reply.number.setText(typed)
        user.push(bar.reply.check)
        assert words in bar.caption.toPlainText()

    user.workspace.lessons.add("Which?", "", Exercise(1, ("<i>a</i> $N^2$", "b")))
    assert "formula:0" in bar.caption.toHtml()
    assert "<i>a</i>" in bar.caption.toPlainText()
    assert [button.isVisible() for button in bar.reply.choices] == [True, True, False, False]
    user.push(bar.reply.choices[1])
    assert "Right. B: b." in bar.caption.toPlainText()


def test_an_exercise_is_answered_with_the_keyboard_alone(user):
    lessons, bar = user.workspace.lessons, user.window.lesson_bar
    for exercise in (None, Exercise(7), Exercise(0, ("a", "b"))):
        lessons.add("A step", "", exercise)
    lessons.go_to(0)
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    bar.next.setFocus()
    for keys in ("Return", "7", "Return", "Return", "Tab", "Return"):
        user.press(keys)
    assert (lessons.lesson.at, lessons.verdict) == (2, "Right.")


def is_whole(caption):
    size = caption.document().size()
    return size.height() <= caption.viewport().height() and size.width() <= caption.width()


def test_the_longest_caption_is_neither_scrolled_nor_cut(user):
    lessons = user.workspace.lessons
    lessons.add("word " * 380 + "$$" + "x+" * 40 + "y$$", "more " * 60)
    lessons.forward()
    user.settle()
    assert is_whole(user.window.lesson_bar.caption)
    assert user.window.lesson_bar.height() < 0.4 * user.window.height()


def test_a_figure_of_a_step_has_its_caption_with_the_formula(user):
    user.workspace.lessons.add(r"The mean is $\frac{k}{N}$.")
    renderer = FigureRenderer(user.workspace)
    for with_caption in (True, False):
        options = FigureOptions(CANVAS, "svg", 600, 400, caption=with_caption)
        svg = completed(renderer.file(options)).decode()
        assert ("The mean is" in svg) == with_caption
        assert r"\frac" not in svg


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("with_answers", [False, True])
def test_a_worksheet_has_the_answers_only_if_asked(user, tmp_path, with_answers):
    user.workspace.lessons.add("How many <b>errors</b>?", "Since it is so.", Exercise(417))
    user.workspace.lessons.add("The end")
    user.choose("Export Worksheet")
    user.answer("With Answers…" if with_answers else "Without Answers…")
    user.pick_file(path := tmp_path / "sheet.pdf")
    user.settle()
    text = subprocess.check_output(["pdftotext", path, "-"], text=True)
    assert all(words in text for words in ("<b>errors</b>", "Step 2", "support point", "Beta("))
    assert ("417" in text, "Since it is so." in text) == (with_answers, with_answers)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
@pytest.mark.thorough
def test_each_built_in_lesson_plays_to_its_end_and_nothing_moves(user, lesson):
    user.choose(lesson.title)
    user.settle()
    player, bar, size = user.workspace.lessons, user.window.lesson_bar, user.window.size()
    place = bar.next.geometry()
    for index in range(len(player.lesson.steps)):
        user.settle()
        assert player.lesson.at == index
        assert (user.window.size(), bar.next.geometry()) == (size, place)
        assert is_whole(bar.caption)
        if player.holds_back:
            user.push(bar.next)
            assert is_whole(bar.caption)
        user.push(bar.next)
    assert not bar.next.isEnabled()
    assert (user.workspace.store.path, user.workspace.store.modified) == (None, False)

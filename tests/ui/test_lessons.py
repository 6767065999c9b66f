"""Writing, keeping and playing lessons in the window."""

import json

import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.drawing.layers import Interval
from gemviz.drawing.rich_text import caption_html
from gemviz.files.resources import LESSONS, TOUR
from gemviz.ui.lessons.dialog import StepDialog
from tests.driving import generate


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
    text = page.read_text("utf-8")
    assert all(words in text for words in ("regions", "About nine", '"label":"180"'))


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


def test_captions_have_no_markup_of_their_own_and_no_remote_content():
    html = caption_html("*a* <img src=x> ![b](http://b.test/c.png) [d](javascript:e) &lt;")
    assert html == (
        "<p><em>a</em> &lt;img src=x&gt; ![b](http://b.test/c.png) [d](javascript:e) &amp;lt;</p>\n"
    )


def unanswered(user):
    return user.workspace.fitting.result.unknown_points


def verdict(user):
    return user.workspace.monte_carlo.current.result(user.document.recipe).verdict


def errors(user):
    return user.workspace.tcm.result.errors(0.05)


# What the captions claim, by the step's number.
CLAIMS = {
    "tour": {
        2: lambda user: user.workspace.construction.count == 1,
        4: lambda user: 0 < user.workspace.try_out.outcomes.error < 0.1,
        5: lambda user: verdict(user).passed,
    },
    "law": {
        1: lambda user: user.canvas.shown.layer(Interval),
        2: lambda user: verdict(user).passed,
        3: lambda user: len(user.fit.support) == 5 and unanswered(user) < 0.2,
        5: lambda user: (
            verdict(user).passed and len(user.workspace.monte_carlo.current.trials) > 999
        ),
        6: lambda user: user.workspace.monte_carlo.comparing,
        7: lambda user: not verdict(user).passed,
    },
    "risk": {
        1: lambda user: unanswered(user) > 0.15,
        2: lambda user: 0 < unanswered(user) < 0.15,
        3: lambda user: unanswered(user) > 0.15 and user.fit.k > 100,
        4: lambda user: unanswered(user) > 0.9,
    },
    "online": {
        1: lambda user: user.online.readout.prediction.text().startswith("Uncertain"),
        2: lambda user: user.online.readout.prediction.text().startswith("One label"),
        3: lambda user: not user.online.shuffle.isVisible(),
        4: lambda user: (
            user.online.shuffle.isVisible() and user.online.charts["martingale"].isVisible()
        ),
        5: lambda user: errors(user) > 40,
        6: lambda user: errors(user) < 30,
    },
    "hold-out": {
        1: lambda user: unanswered(user) > 0.4,
        2: lambda user: 0.1 < unanswered(user) < 0.4,
        3: lambda user: unanswered(user) < 0.05,
        4: lambda user: user.window.second_canvas.isVisible(),
    },
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
@pytest.mark.thorough
def test_each_built_in_lesson_plays_to_its_end_and_shows_what_it_says(user, lesson):
    user.choose(lesson.title)
    user.settle()
    player, bar, size = user.workspace.lessons, user.window.lesson_bar, user.window.size()
    for index in range(len(player.lesson.steps)):
        user.settle()
        assert player.lesson.at == index
        assert CLAIMS[lesson.name].get(index + 1, bool)(user), index + 1
        assert user.window.size() == size
        if player.holds_back:
            user.push(bar.next)
        user.push(bar.next)
    assert not bar.next.isEnabled()
    assert (user.workspace.store.path, user.workspace.store.modified) == (None, False)

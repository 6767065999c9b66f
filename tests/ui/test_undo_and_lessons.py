"""Undo brings back all of the work, and no way through a lesson drops any of it unasked."""

import pytest
from PySide6.QtWidgets import QMessageBox

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.files.resources import LESSONS, TOUR
from gemviz.state.document.document import MAX_UNDO_STEPS
from tests.ui.test_lessons import captions


def save(user, path):
    user.workspace.store.save(path)
    user.settle()


def questions(user):
    return [box for box in user.window.findChildren(QMessageBox) if box.isVisible()]


def open_a_lecture(user, path, with_lesson=True):
    """Save and reopen a document that has some of every kind of work."""
    workspace = user.workspace
    user.document.set_k(7)
    workspace.online.change(delta=0.2)
    workspace.monte_carlo.start(TrialOptions(SourceKind.SPLITS, trials=2))
    user.settle()
    if with_lesson:
        workspace.lessons.add("mine")
        workspace.lessons.leave()
    save(user, path)
    user.window.files.open_path(path)
    user.settle()


@pytest.mark.parametrize("with_lesson", [True, False])
@pytest.mark.parametrize(
    "command", ["New", TOUR.title, "Palmer penguins: three species", "Paper's Figure 4", "Open"]
)
def test_undo_brings_back_the_whole_document(user, tmp_path, command, with_lesson):
    store, path = user.workspace.store, tmp_path / "lecture.gemviz"
    store.save_copy(tmp_path / "other.gemviz").result()
    open_a_lecture(user, path, with_lesson)
    written = path.read_text()
    user.choose(command)
    if command == "Open":
        user.pick_file(tmp_path / "other.gemviz")
    if command != "Paper's Figure 4":
        user.settle()
    other = store.path, user.document.recipe, captions(user), user.points.title

    user.choose("Undo")
    user.settle()
    assert (store.path, store.modified) == (path, False)
    user.choose("Save")
    user.settle()
    assert path.read_text() == written
    user.choose("Redo")
    assert (store.path, user.document.recipe, captions(user), user.points.title) == other


def test_undo_goes_on_into_the_edits_of_the_earlier_lesson(user):
    user.workspace.lessons.add("first")
    user.workspace.lessons.add("second")
    user.choose("New")
    user.answer("Don't Save")
    for expected in (["first", "second"], ["first"], []):
        user.choose("Undo")
        assert captions(user) == expected


def test_undo_knows_that_the_file_has_been_saved_since(user, tmp_path):
    open_a_lecture(user, path := tmp_path / "lecture.gemviz")
    user.choose("Moons")
    save(user, path)
    user.choose("Undo")
    assert (user.workspace.store.path, user.workspace.store.modified) == (path, True)


def test_work_keeps_its_file_when_opening_that_again_is_undone(user, tmp_path):
    open_a_lecture(user, path := tmp_path / "lecture.gemviz")
    user.choose("Undo")
    assert (user.workspace.store.path, user.workspace.store.modified) == (path, False)


def test_a_built_in_lesson_is_still_one_after_undo(user):
    for lesson in LESSONS[:2]:
        user.choose(lesson.title)
        user.settle()
    user.choose("Undo")
    assert captions(user)
    assert not user.workspace.store.modified


def test_leaving_a_saved_copy_of_a_built_in_lesson_keeps_it(user, tmp_path):
    user.choose(TOUR.title)
    user.settle()
    steps = captions(user)
    save(user, tmp_path / "tour.gemviz")
    user.choose("Leave the Lesson")
    assert captions(user) == steps


def go_to_first_step(user):
    menu = user.window.commands.menus["Go to Step"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()


WAYS_AWAY = {
    "menu": go_to_first_step,
    "next": lambda user: user.push(user.window.lesson_bar.next),
    "back": lambda user: user.choose("Previous Step"),
    "reset": lambda user: user.push(user.window.lesson_bar.reset),
    "clicker": lambda user: user.workspace.step(forward=True),
    "sample": lambda user: user.choose("Moons"),
}


def draw_on_the_second_step(user):
    for caption in "abc":
        user.workspace.lessons.add(caption)
    user.choose("Previous Step")
    user.click((0, 0))


@pytest.mark.parametrize("way", WAYS_AWAY)
def test_drawn_points_are_asked_about(user, way):
    draw_on_the_second_step(user)
    WAYS_AWAY[way](user)
    user.answer("Cancel")
    assert (len(user.points), user.workspace.lessons.lesson.at) == (401, 1)
    WAYS_AWAY[way](user)
    user.answer("Discard")
    assert not user.points.hand_edits
    user.choose("Undo")
    assert (len(user.points), user.workspace.lessons.lesson.at) == (401, 1)


def test_drawn_points_can_be_kept_as_a_step(user):
    draw_on_the_second_step(user)
    user.choose("Next Step")
    user.answer("Keep as a Step")
    lesson = user.workspace.lessons.lesson
    assert lesson.step.caption == "c"
    assert [len(step.state.data.points) for step in lesson.steps] == [400, 400, 401, 400]


def test_a_full_lesson_offers_no_further_step(user, monkeypatch):
    monkeypatch.setattr("gemviz.state.document.lessons.MAX_LESSON_STEPS", 3)
    draw_on_the_second_step(user)
    user.choose("Next Step")
    assert {button.text() for button in user.dialog(QMessageBox).buttons()} == {"Discard", "Cancel"}


def test_saved_points_are_asked_about_since_the_next_save_would_drop_them(user, tmp_path):
    draw_on_the_second_step(user)
    user.choose("Leave the Lesson")
    save(user, tmp_path / "lecture.gemviz")
    go_to_first_step(user)
    user.answer("Cancel")
    assert len(user.points) == 401


def test_settings_come_back_by_one_undo_after_a_long_walk(user):
    lessons = user.workspace.lessons
    for n in (3, 4):
        user.workspace.loader.generate(user.points.population, n, seed=0)
        lessons.add(f"{n} points")
    lessons.leave()
    user.document.set_k(2)
    for move in range(1, MAX_UNDO_STEPS + 3):
        lessons.go_to(move % 2)
    assert not questions(user)
    user.choose("Undo")
    assert (len(user.points), user.document.k, lessons.lesson.at) == (4, 2, None)

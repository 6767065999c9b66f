"""Exercises, and what opening and leaving a lesson do to the user's work."""

import json
from pathlib import Path

import pytest

from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.rich_text import caption_html
from gemviz.files.resources import LESSONS, SAMPLES, TOUR
from gemviz.state.document.exercises import (
    NO_NUMBER,
    RIGHT,
    WRONG,
    Exercise,
    choice_exercise,
    number_exercise,
)
from gemviz.state.document.lessons import UNDO_FOR_THE_REST
from tests.driving import generate

ONLINE = next(lesson for lesson in LESSONS if lesson.name == "online")


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *((text, RIGHT) for text in ("2.5", " 2,6 % ", "2.4%")),
        *((text, WRONG) for text in ("2.61", "0.025", "−2.5")),
        *((text, NO_NUMBER) for text in ("", "nan", "1/40", "2.5.1")),
    ],
)
def test_a_typed_number_is_checked(workspace, typed, verdict):
    lessons = workspace.lessons
    lessons.add("How likely?", "", number_exercise("2.5%", "0.1"))
    lessons.reply_in_digits(typed)
    assert (lessons.verdict, lessons.holds_back) == (verdict, verdict != RIGHT)


def test_what_an_author_types_is_read_or_refused():
    assert number_exercise("12 points", "") == Exercise(12, unit="points")
    exercise = choice_exercise("No\n\n * Yes\n")
    assert exercise == Exercise(1, ("No", "Yes")) == choice_exercise(exercise.typed_choices)
    for right in ("", "many", "2/11", "1e-3"):
        with pytest.raises(ValueError, match="right number"):
            number_exercise(right, "0")
    for choices in ("*a", "a\nb", "*a\n*b", "*\nb", "*a\nb\nc\nd\ne"):
        with pytest.raises(ValueError, match="choices"):
            choice_exercise(choices)


def reopened(workspace, path):
    workspace.store.save(path)
    workspace.jobs.finish()
    workspace.start_empty()
    workspace.store.open(path)
    workspace.jobs.finish()
    return workspace.lessons.lesson


def test_a_saved_lesson_reopens_at_its_first_step(workspace, tmp_path):
    generate(workspace, "moons", 60, k=4)
    workspace.lessons.add("First", "", exercise := Exercise(1, ("a", "b")))
    generate(workspace, "rings", 50, k=7)
    workspace.lessons.add("Second")
    lesson = reopened(workspace, tmp_path / "a.gemviz")
    assert (lesson.at, lesson.step.exercise, workspace.document.k) == (0, exercise, 4)
    workspace.lessons.leave()
    assert not workspace.store.modified
    workspace.start_empty()
    workspace.document.undo()
    assert not workspace.store.modified
    workspace.document.set_k(9)
    assert workspace.store.modified


def test_work_that_was_saved_beside_the_steps_is_one_undo_away(workspace, tmp_path):
    generate(workspace, "moons", 60, k=4)
    workspace.monte_carlo.start(TrialOptions(trials=3))
    workspace.jobs.finish()
    workspace.lessons.add("First")
    notes = []
    workspace.store.noted.connect(notes.append)
    reopened(workspace, tmp_path / "a.gemviz")
    assert not notes
    workspace.document.set_k(9)
    reopened(workspace, tmp_path / "a.gemviz")
    assert (workspace.document.k, notes) == (4, [UNDO_FOR_THE_REST])
    workspace.document.undo()
    assert workspace.document.k == 9


def test_points_that_no_step_has_reopen_as_they_were_saved(workspace, tmp_path):
    generate(workspace, "moons", 60, k=4)
    workspace.lessons.add("First")
    generate(workspace, "rings", 50, k=7)
    reopened(workspace, tmp_path / "a.gemviz")
    assert (len(workspace.document.points), workspace.document.k) == (50, 7)


def at_the_shuffled_step(workspace):
    generate(workspace, "rings", 50, k=7)
    workspace.online.change(delta=0.2)
    for lesson in (TOUR, ONLINE):
        workspace.store.open_built_in(lesson)
        workspace.jobs.finish()
    workspace.lessons.go_to(5)
    assert workspace.online.options.shuffled


def test_leaving_one_of_our_lessons_brings_back_the_work_before_it(workspace):
    at_the_shuffled_step(workspace)
    workspace.lessons.leave()
    options = workspace.online.options
    assert (options.shuffled, options.delta, workspace.document.k) == (False, 0.2, 7)
    assert (len(workspace.document.points), workspace.lessons.lesson.steps) == (50, ())
    workspace.document.undo()
    assert workspace.lessons.lesson.at == 5


def test_leaving_keeps_other_points_and_brings_back_the_settings(workspace):
    at_the_shuffled_step(workspace)
    generate(workspace, "moons", 80, k=3)
    workspace.lessons.leave()
    options = workspace.online.options
    assert (options.shuffled, options.delta, workspace.document.k) == (False, 0.2, 7)
    assert len(workspace.document.points) == 80


def test_leaving_keeps_the_recipe_of_a_table_that_was_opened_meanwhile(workspace):
    at_the_shuffled_step(workspace)
    workspace.loader.open_sample(next(sample for sample in SAMPLES if sample.name == "iris"))
    workspace.jobs.finish()
    recipe = workspace.document.recipe
    workspace.lessons.leave()
    assert (workspace.document.recipe, workspace.online.options.shuffled) == (recipe, False)


def test_the_dollar_signs_of_an_old_lesson_stay_text(workspace, tmp_path):
    words = r"Pay $a$ or $5 and $6, `$x$`, \$y$"
    old = json.loads(Path(__file__).with_name("version_2.gemviz").read_text("utf-8"))
    old["window"]["lesson"] = {"steps": [{"caption": words, "recipe": old["recipe"]}], "at": 0}
    (path := tmp_path / "old.gemviz").write_text(json.dumps(old), "utf-8")
    (step,) = workspace.store.read(path).parts["lesson"].steps
    assert caption_html(step.caption) == "<p>Pay $a$ or $5 and $6, <code>$x$</code>, $y$</p>\n"

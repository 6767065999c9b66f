"""Lessons: captions, each with the whole state of the window, and the way through them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from gemviz.drawing.rich_text import set_ahead
from gemviz.files.documents import SavedDataset, decoded_method, saved_recipe
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.state.document.document import Document
from gemviz.state.document.edits import Edit, OtherEdit
from gemviz.state.document.exercises import NO_NUMBER, RIGHT, WRONG, Exercise, number_in
from gemviz.state.document.loading import Guard, drawable, for_the_canvas
from gemviz.state.document.snapshots import SavedColumns, SavedPart, Snapshot, WindowState
from gemviz.state.signal import Signal

MAX_LESSON_STEPS = 100
LONGEST_CAPTION = 2000
WHERE_TO_START = "This document has a lesson. To play it, choose Lesson > Go to Step."
UNDO_FOR_THE_REST = "This is the lesson's first step. Undo shows the window as it was saved."


@dataclass(frozen=True, eq=False)
class LessonStep:
    """One step of a lesson: a caption, and the state of the window that goes with it.

    Both texts are for `caption_html`. An `answer` is held back until it is asked for, or the
    `exercise` is solved.
    """

    caption: str
    answer: str
    state: Snapshot
    exercise: Exercise | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        return self.exercise.choices if self.exercise else ()

    @property
    def has_answer(self) -> bool:
        return bool(self.answer or self.exercise)


@dataclass(frozen=True)
class Lesson:
    """A sequence of steps.

    `at` is the step on show, if any. `lineage` is shared by all edits of one lesson.
    `left_as` is the window just after the lesson was left.
    """

    steps: tuple[LessonStep, ...] = ()
    at: int | None = field(default=None, compare=False)
    lineage: object = field(default_factory=object, compare=False)
    left_as: Snapshot | None = field(default=None, compare=False)

    @property
    def step(self) -> LessonStep | None:
        return None if self.at is None else self.steps[self.at]

    @property
    def data(self) -> list[Prepared]:
        """What each step shows."""
        return [data for step in self.steps for data in step.state.uses]

    def holds(self, data: Prepared) -> bool:
        """Tell whether some step has these points."""
        return any(data.dataset.same_as(step.state.data.dataset) for step in self.steps)

    def continues(self, earlier: "Lesson") -> bool:
        """Tell whether this is `earlier`, or an edited form of it."""
        return bool(self.steps and earlier.steps) and self.lineage is earlier.lineage


# The migration from version 2 puts a backslash before each dollar sign.
_Words = Annotated[str, Meta(max_length=2 * LONGEST_CAPTION)]
_Index = Annotated[int, Meta(ge=0)]


class _Step(Struct):
    """`dataset` is an index into the lesson's, or null for the document's own."""

    caption: _Words
    recipe: Recipe
    answer: _Words = ""
    exercise: Exercise | None = None
    dataset: _Index | None = None
    window: dict[str, Raw] = {}
    learned: dict[str, Any] | None = None


class _Lesson(Struct):
    steps: Annotated[list[_Step], Meta(max_length=MAX_LESSON_STEPS)] = []
    datasets: Annotated[list[SavedDataset], Meta(max_length=MAX_LESSON_STEPS)] = []
    at: _Index | None = None


class _BuiltIn(NamedTuple):
    """One of our lessons as it was opened, and the edit that brings back the work before it."""

    title: str
    steps: tuple[LessonStep, ...]
    way_back: Edit


class LessonPlayer(SavedPart[Lesson]):
    """Steps through the open lesson, and edits it.

    A lesson stays while other data are opened, so that its steps can differ in theirs.

    Attributes:
        answered: Whether the step's answer is on show.
        verdict: What is said of the reader's last reply to the step's exercise, if any.
    """

    key = "lesson"

    def __init__(self, document: Document, state: WindowState, guard: Guard) -> None:
        """Every move goes through `guard`, since showing a step replaces the points."""
        self._document = document
        self._state = state
        self._guard = guard
        # Our own lessons, by their lineage.
        self._built_in: dict[object, _BuiltIn] = {}
        # The window before the lesson took it over.
        self._own_settings: Snapshot | None = None
        # The gesture that moves share, so that a long walk does not use up the history.
        self._walk = object()
        self.lesson = Lesson()
        self.columns = SavedColumns()
        self.answered = False
        self.verdict = ""
        self.changed: Signal[[]] = Signal()
        # Follows a move to a step, once the window has that step's state.
        self.turned: Signal[[]] = Signal()

    @property
    def is_own(self) -> bool:
        """Whether there are steps that the user wrote or changed."""
        return bool(self.lesson.steps) and self._untouched is None

    @property
    def built_in_title(self) -> str:
        """The title of our lesson that this one is, or was made from, or else ""."""
        built_in = self._built_in.get(self.lesson.lineage)
        return built_in.title if built_in else ""

    @property
    def _untouched(self) -> _BuiltIn | None:
        built_in = self._built_in.get(self.lesson.lineage)
        return built_in if built_in and built_in.steps == self.lesson.steps else None

    @property
    def is_in_charge(self) -> bool:
        """Whether the window is the lesson's doing: a step is on show, or was just left."""
        if self.lesson.step:
            return True
        left_as = self.lesson.left_as
        return left_as is not None and self._state.same_work(self._state.snapshot(), left_as)

    @property
    def has_room(self) -> bool:
        return len(self.lesson.steps) < MAX_LESSON_STEPS

    @property
    def holds_back(self) -> bool:
        """Whether the step on show has an answer that is still hidden."""
        return bool(self.lesson.step and self.lesson.step.has_answer) and not self.answered

    def can_move(self, by: int) -> bool:
        return self.lesson.at is not None and 0 <= self.lesson.at + by < len(self.lesson.steps)

    def go_to(self, index: int) -> None:
        step = self.lesson.steps[index]

        def show() -> None:
            self._show(step)
            self.turned.emit()

        self._guard(show)

    def reset(self) -> None:
        self._turn(0)

    def forward(self) -> None:
        """Give the answer that is held back, or else go on."""
        if self.holds_back:
            self._respond("", answered=True)
        else:
            self._turn(1)

    def back(self) -> None:
        self._turn(-1)

    def reply(self, value: float) -> None:
        """Check a number, or the position of a choice. A right one brings the answer."""
        step = self.lesson.step
        if step and step.exercise and not self.answered:
            is_right = step.exercise.accepts(value)
            self._respond(RIGHT if is_right else WRONG, answered=is_right)

    def reply_in_digits(self, text: str) -> None:
        step = self.lesson.step
        if step and step.exercise and not self.answered:
            value = number_in(text, step.exercise.unit)
            if value is None:
                self._respond(NO_NUMBER, answered=False)
            else:
                self.reply(value)

    def leave(self) -> None:
        """Hide the user's own lesson, or drop one of ours, and bring back the user's settings.

        After one of ours the user's work comes back too, unless they have other points by now.
        """
        built_in = self._untouched
        data = self._document.data
        is_of_a_step = self.lesson.holds(data)
        with self._document.replacing("Leave the Lesson"):
            if built_in and is_of_a_step:
                built_in.way_back.apply(data)
                return
            self._take(Lesson() if built_in else replace(self.lesson, at=None))
            if self._own_settings:
                # A table that the user opened meanwhile has the recipe that they chose for it.
                with_recipe = is_of_a_step or not data.is_table
                self._state.restore_settings(self._own_settings, with_recipe)
            self._take(replace(self.lesson, left_as=self._state.snapshot()))

    @contextmanager
    def opening(self, built_in_title: str = "") -> Iterator[None]:
        """Within this block a document is opened, which may be one of our lessons."""
        self._note_own_settings()
        earlier = self._untouched
        way_back = earlier.way_back if earlier else self._document.way_back()
        yield
        if built_in_title:
            lesson = self.lesson
            self._built_in[lesson.lineage] = _BuiltIn(built_in_title, lesson.steps, way_back)
            self.changed.emit()

    def rewind(self) -> str:
        """Go to the first step of a lesson that was just opened. Return anything to be said.

        Work that was saved beside the steps stays on show, or one Undo away.
        """
        lesson = self.lesson
        if lesson.step is None or not lesson.holds(self._document.data):
            return WHERE_TO_START if lesson.steps else ""
        if self._state.saves_the_same(self._state.snapshot(), lesson.step.state):
            if lesson.at:
                with self._document.history.paused():
                    self._show(lesson.steps[0])
            return ""
        if self._document.recipe.looked_at:
            self._document.note_shown()
        self._show(lesson.steps[0])
        return UNDO_FOR_THE_REST

    def mark_as_own(self) -> None:
        self._built_in.pop(self.lesson.lineage, None)

    def add(self, caption: str, answer: str = "", exercise: Exercise | None = None) -> None:
        """Put the present state after the step on show, or else at the end."""
        steps = list(self.lesson.steps)
        at = self.lesson.at
        at = len(steps) if at is None else at + 1
        self._own_settings = self._state.snapshot()
        steps.insert(at, LessonStep(caption, answer, self._own_settings, exercise))
        self._edit("Add Step", steps, at)

    def rewrite(
        self, caption: str, answer: str, with_state: bool = False, exercise: Exercise | None = None
    ) -> None:
        at = self.lesson.at
        if at is not None:
            steps = list(self.lesson.steps)
            state = self._state.snapshot() if with_state else steps[at].state
            steps[at] = LessonStep(caption, answer, state, exercise)
            self._edit("Edit Step", steps, at)

    def move(self, by: int) -> None:
        at = self.lesson.at
        if at is not None and self.can_move(by):
            steps = list(self.lesson.steps)
            steps.insert(at + by, steps.pop(at))
            self._edit("Move Step", steps, at + by)

    def remove(self) -> None:
        at = self.lesson.at
        if at is not None:
            steps = [step for step in self.lesson.steps if step is not self.lesson.step]
            self._edit("Remove Step", steps, min(at, len(steps) - 1) if steps else None)

    def snapshot(self) -> Lesson:
        return self.lesson

    def restore(self, saved: Lesson) -> None:
        self._take(saved)

    def encoded(self, saved: Lesson, data: Prepared) -> object:
        datasets = [data.dataset]
        steps = []
        for step in saved.steps:
            own = step.state.data.dataset
            index = next((i for i, each in enumerate(datasets) if own.same_as(each)), len(datasets))
            if index == len(datasets):
                datasets.append(own)
            steps.append(
                {
                    "caption": step.caption,
                    "answer": step.answer,
                    "exercise": step.exercise,
                    "dataset": index - 1 if index else None,
                    "recipe": saved_recipe(step.state.recipe),
                    "window": self._state.encoded(step.state),
                    "learned": step.state.learned,
                }
            )
        others = [SavedDataset.of(self.columns.to_save(each, saved.data)) for each in datasets[1:]]
        return {"steps": steps, "datasets": others, "at": saved.at}

    def decoded(self, raw: Raw | None, data: Prepared) -> Lesson:
        saved = msgspec.json.decode(raw or b"{}", type=_Lesson, dec_hook=decoded_method)
        datasets: dict[int | None, Dataset] = {None: data.dataset}
        datasets |= {index: each.restored() for index, each in enumerate(saved.datasets)}
        if saved.at is not None and saved.at >= len(saved.steps):
            raise ValueError("its lesson stands past the last step")
        prepared: dict[object, Prepared] = {(None, data.preparation): data}
        steps = []
        for step in saved.steps:
            if step.dataset not in datasets:
                raise ValueError("a step's dataset is missing")
            preparation = step.recipe.preparation
            method = step.recipe.method
            key = step.dataset, preparation
            if key not in prepared:
                prepared[key] = for_the_canvas(datasets[step.dataset], preparation)
            own = drawable(prepared[key], method)
            state = self._state.decoded(own, step.recipe, step.window, step.learned)
            steps.append(LessonStep(step.caption, step.answer, state, step.exercise))
            set_ahead("\n\n".join((step.caption, step.answer, *steps[-1].choices)))
        return Lesson(tuple(steps), saved.at)

    def _show(self, step: LessonStep) -> None:
        # Another document may have finished opening while the guard was asking.
        if step not in self.lesson.steps:
            return
        self._note_own_settings()
        shown = self.lesson.step
        if shown is None or not self._state.same_work(self._state.snapshot(), shown.state):
            self._walk = object()
        with self._document.replacing("Go to Step", self._walk):
            self._take(replace(self.lesson, at=self.lesson.steps.index(step)))
            self._state.restore(step.state)

    def _note_own_settings(self) -> None:
        if self.lesson.step is None:
            self._own_settings = self._state.snapshot()

    def _respond(self, verdict: str, answered: bool) -> None:
        self.verdict = verdict
        self.answered = answered
        self.changed.emit()

    def _turn(self, by: int) -> None:
        at = self.lesson.at
        if at is not None and self.can_move(by):
            self.go_to(at + by)

    def _edit(self, name: str, steps: list[LessonStep], at: int | None) -> None:
        after = replace(self.lesson, steps=tuple(steps), at=at)
        edit = OtherEdit(partial(self._take, after), partial(self._take, self.lesson))
        self._document.edit(name, edit)
        self.changed.emit()

    def _take(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._respond("", answered=False)

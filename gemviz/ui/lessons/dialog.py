"""The dialog in which a lesson's step is written."""

from threading import Thread

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from gemviz.drawing.rich_text import set_ahead
from gemviz.state.document.exercises import Exercise, choice_exercise, number_exercise
from gemviz.state.document.lessons import LONGEST_CAPTION, LessonPlayer, LessonStep
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.widgets import Text, check_box, combo_box, described

MARKDOWN = (
    r"Write **bold**, *italic*, `code`, lists and formulas such as $\frac{k}{N}$. "
    "Tags and links stay plain text."
)
TOO_LONG = f"Each text may have up to {LONGEST_CAPTION:,} letters."
NOTHING, NUMBER, CHOICE = REPLIES = "Nothing", "A number", "A choice"


class StepDialog(FormDialog):
    """Adds the window's present state as a step, or edits the `step` on show."""

    def __init__(
        self, window: QWidget, player: LessonPlayer, step: LessonStep | None = None
    ) -> None:
        verb = "Edit" if step else "Add"
        super().__init__(window, f"{verb} Step", "Save" if step else verb, once=True)
        self._player = player
        self._step = step
        self.caption = self._text_box("Caption", "What to look at, or a question", lines=6)
        self.answer = self._text_box("Answer", "It stays hidden until the reader asks", lines=4)
        self.answer.setPlaceholderText("If the caption asks a question")
        self.reply = combo_box("Ask for", "What the reader can enter and have checked")
        self.reply.addItems(REPLIES)
        self.number = described(QLineEdit(), "Right number", "The number, and perhaps its unit")
        self.number.setPlaceholderText("Such as 2.5%")
        self.within = described(QLineEdit(), "Give or take", "How far off a reply may be")
        self.within.setPlaceholderText("0")
        self.choices = self._text_box("Choices", "One on each line", lines=5)
        self.choices.setPlaceholderText("One on each line, with a * before the right one")
        self.with_state = check_box(
            "Take the window as it is now", "Else the step keeps the state that it was written with"
        )
        self.hint = Text(lines=2, muted=True)
        self.add(self.caption, self.answer, self.reply, self.number, self.within, self.choices)
        self.form.addRow("", self.hint)
        self.form.addRow("", self.with_state)
        self.form.setRowVisible(self.with_state, step is not None)
        self.setMinimumWidth(80 * self.fontMetrics().averageCharWidth())
        if step:
            self._fill(step)
        for box in (self.caption, self.answer, self.number, self.within, self.choices):
            box.textChanged.connect(self._check)
        self.reply.currentIndexChanged.connect(self._check)
        self.accepted.connect(self._write)
        # The first formula loads a font, which would hold the window up for half a second.
        Thread(target=set_ahead, args=("$k$",)).start()
        self._check()

    def _text_box(self, name: str, explanation: str, lines: int) -> QPlainTextEdit:
        box = described(QPlainTextEdit(), name, explanation)
        box.setTabChangesFocus(True)
        box.setFixedHeight(lines * self.fontMetrics().lineSpacing())
        return box

    def _fill(self, step: LessonStep) -> None:
        self.caption.setPlainText(step.caption)
        self.answer.setPlainText(step.answer)
        exercise = step.exercise
        if exercise and exercise.choices:
            self.reply.setCurrentText(CHOICE)
            self.choices.setPlainText(exercise.typed_choices)
        elif exercise:
            self.reply.setCurrentText(NUMBER)
            self.number.setText(exercise.solution)
            self.within.setText(f"{exercise.within:.12g}")

    @property
    def _texts(self) -> tuple[str, str]:
        return self.caption.toPlainText().strip(), self.answer.toPlainText().strip()

    def _exercise(self) -> Exercise | None:
        if self.reply.currentText() == NUMBER:
            return number_exercise(self.number.text(), self.within.text())
        if self.reply.currentText() == CHOICE:
            return choice_exercise(self.choices.toPlainText())
        return None

    def _check(self) -> None:
        reply = self.reply.currentText()
        for box, kind in ((self.number, NUMBER), (self.within, NUMBER), (self.choices, CHOICE)):
            self.form.setRowVisible(box, reply == kind)
        problem = TOO_LONG if max(map(len, self._texts)) > LONGEST_CAPTION else ""
        try:
            self._exercise()
        except ValueError as error:
            problem = str(error)
        self.hint.say(problem or MARKDOWN, alarming=bool(problem))
        self.ok.setEnabled(bool(self._texts[0]) and not problem)

    def _write(self) -> None:
        # Another document may have finished opening meanwhile. The words are kept even so.
        if self._step and self._step is self._player.lesson.step:
            self._player.rewrite(*self._texts, self.with_state.isChecked(), self._exercise())
        elif self._player.has_room:
            self._player.add(*self._texts, self._exercise())

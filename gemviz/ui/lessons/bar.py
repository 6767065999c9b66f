"""The bar across the window that shows a lesson's step, takes replies and moves on."""

from functools import partial
from itertools import pairwise
from string import ascii_uppercase

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QColor,
    QFontInfo,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gemviz.state.document.exercises import MAX_CHOICES, RIGHT, WRONG
from gemviz.state.document.lessons import LessonPlayer, LessonStep
from gemviz.ui.lessons.words import question_html, solved_html
from gemviz.ui.rich_text import RichText
from gemviz.ui.theme import Theme, translucent
from gemviz.ui.widgets import described, main_button, plain_label, row_of, text_button, tool_button

ABOUT_NEXT = "Show the hidden answer, or else the next step (Page Down)"
ABOUT_BACK = "Show the step before (Page Up)"
ABOUT_RESET = "Put the window back as this step was written"
ABOUT_LEAVING = "Close the lesson, and go back to your own settings"
# Shares of the window's height. The caption keeps the height of the lesson's longest up to the
# first, so that nothing moves from step to step. Past the second, its type gets smaller.
STEADY_SHARE = 0.15
LARGEST_SHARE = 0.25
# The caption's type is this much larger than the window's, and at least so many pixels.
TYPE_SIZE = 1.25
SMALLEST_TYPE = 8


class Caption(QTextBrowser):
    """Shows the whole of a step's words, with room kept for its answer."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__(openLinks=False)
        self._player = player
        self._text: RichText | None = None
        self._measured: tuple[object, int] = None, 0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("The lesson's caption")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setAutoFillBackground(False)

    def refresh(self) -> None:
        player = self._player
        step = player.lesson.step
        if step is None or not self.isVisible():
            return
        room = self.window().height()
        size = round(TYPE_SIZE * QFontInfo(self.font()).pixelSize())
        steady = min(self._longest(size), round(STEADY_SHARE * room))
        largest = round(LARGEST_SHARE * room)
        needed = self._needed(step, size)
        while needed > largest and size > SMALLEST_TYPE:
            size -= 1
            needed = self._needed(step, size)
        self.setFixedHeight(max(steady, min(needed, largest)))
        text = self._set(step, size, player.answered, player.verdict)
        self.setDocument(text)
        # The widget does not own its document.
        self._text = text
        self.setAccessibleDescription(f"{step.caption} {step.answer if player.answered else ''}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and self.width() != self._set_width:
            self.refresh()

    def event(self, event: QEvent) -> bool:
        kinds = QEvent.Type
        is_handled = super().event(event)
        if event.type() in (kinds.Show, kinds.FontChange, kinds.PaletteChange):
            self.refresh()
        return is_handled

    @property
    def _set_width(self) -> int:
        return round(self._text.width) if self._text else 0

    def _longest(self, size: int) -> int:
        steps = self._player.lesson.steps
        key = steps, size, self.width()
        if key != self._measured[0]:
            self._measured = key, max(self._needed(step, size) for step in steps)
        return self._measured[1]

    def _needed(self, step: LessonStep, size: int) -> int:
        asked = self._set(step, size, False, WRONG if step.exercise else "")
        return max(asked.height, self._set(step, size, True, RIGHT).height) + 2

    def _set(self, step: LessonStep, size: int, answered: bool, verdict: str) -> RichText:
        theme = Theme.of(self)
        font = self.font()
        font.setPixelSize(size)
        text = RichText(font, theme.ink, self.width(), self.devicePixelRatio())
        if answered:
            body = text.html_of(step.caption) + solved_html(step, text, verdict)
        else:
            remark = verdict and f"<span style='color: {theme.error}'>{verdict}</span>"
            body = question_html(step, text, remark)
        text.lay_out(body)
        return text


class Reply(QWidget):
    """A box for a number, or a button for each choice."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self._step: LessonStep | None = None
        self.number = described(QLineEdit(), "Your answer", "Type a number, and press Enter")
        self.number.setPlaceholderText("Number")
        self.number.returnPressed.connect(self._check)
        self.unit = plain_label()
        self.check = text_button("Check", "Check your answer", self._check)
        self.choices = [
            text_button(letter, f"Choose answer {letter}", partial(player.reply, index))
            for index, letter in enumerate(ascii_uppercase[:MAX_CHOICES])
        ]
        row = row_of(self.number, self.unit, self.check, *self.choices)
        for part in (self.number, *self.choices):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            row.setStretchFactor(part, 1)
        row.setContentsMargins(0, 0, 0, 0)
        self.setLayout(row)

    def refresh(self) -> None:
        player = self._player
        step = player.lesson.step
        if step is not self._step:
            self.number.clear()
        self._step = step
        exercise = step.exercise if step else None
        choices = exercise.choices if exercise else ()
        for part in (self.number, self.unit, self.check):
            part.setVisible(exercise is not None and not choices)
        for index, button in enumerate(self.choices):
            button.setVisible(index < len(choices))
        self.unit.setText(exercise.unit if exercise else "")
        self.setEnabled(not player.answered)
        # It has the same room at every step, so that the buttons stay in place.
        usual = self.check.sizeHint()
        self.setFixedSize(round(2.5 * usual.width()), usual.height())

    def _check(self) -> None:
        self._player.reply_in_digits(self.number.text())


class LessonBar(QWidget):
    """Shows the current step's caption, and the buttons that move through the lesson."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self.caption = Caption(player)
        self.reply = Reply(player)
        self.count = plain_label()
        self.back = text_button("Back", ABOUT_BACK, player.back)
        self.reset = text_button("Reset", ABOUT_RESET, player.reset)
        self.next = main_button("Next", ABOUT_NEXT, player.forward)
        self.leave = tool_button("close", "Leave the lesson", ABOUT_LEAVING, player.leave)
        controls = QVBoxLayout()
        controls.addLayout(row_of(self.back, self.reset, self.next, self.leave))
        controls.addLayout(row_of(self.count, self.reply))
        controls.addStretch()
        halves = QHBoxLayout(self)
        halves.setContentsMargins(16, 6, 8, 6)
        halves.setSpacing(16)
        halves.addWidget(self.caption, stretch=1, alignment=Qt.AlignmentFlag.AlignTop)
        halves.addLayout(controls)
        reply = self.reply
        buttons = [self.back, self.reset, self.next, reply.check, *reply.choices]
        for button in buttons:
            # Outside a dialog, Enter would not press the button that has the focus.
            enter = QShortcut(QKeySequence(Qt.Key.Key_Return), button)
            enter.setContext(Qt.ShortcutContext.WidgetShortcut)
            enter.activated.connect(button.click)
        for one, following in pairwise([*buttons[:3], reply.number, *buttons[3:], self.leave]):
            self.setTabOrder(one, following)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        player.changed.connect(self._show)
        self._show()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._show()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.fillRect(self.rect(), translucent(theme.accent, 0.12))
            painter.fillRect(0, 0, round(5 * theme.scale), self.height(), QColor(theme.accent))

    def _show(self) -> None:
        player = self._player
        lesson = player.lesson
        self.setVisible(lesson.at is not None)
        if lesson.at is None:
            return
        self.count.setText(f"Step {lesson.at + 1} of {len(lesson.steps)}")
        self.back.setEnabled(player.can_move(-1))
        self.next.setEnabled(player.holds_back or player.can_move(1))
        self.next.setText("Answer" if player.holds_back else "Next")
        self.next.setMinimumWidth(self.fontMetrics().horizontalAdvance("Answer") * 2)
        if player.answered and self.reply.isAncestorOf(self.window().focusWidget() or self):
            self.next.setFocus()
        self.reply.refresh()
        if self.next.hasFocus() and self.reply.number.isVisible() and not player.answered:
            self.reply.number.setFocus()
        self.caption.refresh()

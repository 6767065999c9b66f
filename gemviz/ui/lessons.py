"""A lesson in the window: the bar with its caption, the dialog that writes a step, the menu."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QPlainTextEdit,
    QSizePolicy,
    QTextBrowser,
    QWidget,
)

from gemviz.drawing.rich_text import caption_html
from gemviz.files.resources import LESSONS
from gemviz.state.document.lessons import (
    LONGEST_CAPTION,
    MAX_LESSON_STEPS,
    LessonPlayer,
    LessonStep,
)
from gemviz.ui.commands import ChangingMenu, Command, Menu
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.file_commands import FileCommands
from gemviz.ui.theme import Theme, translucent
from gemviz.ui.widgets import (
    Text,
    check_box,
    described,
    main_button,
    plain_label,
    row_of,
    text_button,
    tool_button,
)

ABOUT_NEXT = "Show the hidden answer, or else the next step (Page Down)"
ABOUT_BACK = "Show the step before (Page Up)"
ABOUT_RESET = "Put the window back as this step was written"
ABOUT_LEAVING = "Close the lesson, and keep the window as it is"
MARKDOWN = "Write **bold**, *italic*, `code` and lists. Tags and links stay plain text."
CAPTION_LINES = 4
LONGEST_TITLE = 48


class _Caption(QTextBrowser):
    """Keeps its height, so that nothing moves from step to step. A long text scrolls."""

    def sizeHint(self) -> QSize:
        return QSize(0, CAPTION_LINES * self.fontMetrics().lineSpacing() + 10)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class LessonBar(QWidget):
    """Shows the current step's caption, and the buttons that move through the lesson."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self.caption = _Caption(openLinks=False)
        self.caption.setFrameShape(QFrame.Shape.NoFrame)
        self.caption.setAccessibleName("The lesson's caption")
        self.caption.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.caption.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.caption.viewport().setAutoFillBackground(False)
        self.caption.document().setDefaultStyleSheet("p, ul, ol { margin: 0 }")
        self.count = plain_label()
        self.back = text_button("Back", ABOUT_BACK, player.back)
        self.reset = text_button("Reset", ABOUT_RESET, player.reset)
        self.next = main_button("Next", ABOUT_NEXT, player.forward)
        self.leave = tool_button("close", "Leave the lesson", ABOUT_LEAVING, player.leave)
        self._controls = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._controls.addLayout(row_of(self.count, None, self.leave), stretch=1)
        self._controls.addLayout(row_of(self.back, self.reset, self.next))
        self._halves = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._halves.setContentsMargins(14, 4, 8, 4)
        self._halves.addWidget(self.caption, stretch=1)
        self._halves.addLayout(self._controls)
        player.changed.connect(self._show)
        self._show()

    def present(self, wanted: bool) -> None:
        """Large text needs the whole width, so the buttons go under it."""
        across = QBoxLayout.Direction.LeftToRight
        down = QBoxLayout.Direction.TopToBottom
        self._halves.setDirection(down if wanted else across)
        self._controls.setDirection(across if wanted else down)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.fillRect(self.rect(), translucent(theme.accent, 0.12))
            painter.fillRect(0, 0, round(5 * theme.scale), self.height(), QColor(theme.accent))

    def _show(self) -> None:
        player = self._player
        lesson = self._player.lesson
        self.setVisible(lesson.at is not None)
        if lesson.at is None:
            return
        step = lesson.steps[lesson.at]
        texts = step.caption, step.answer if player.answered else ""
        self.caption.setHtml("".join(map(caption_html, texts)).strip())
        if player.answered:
            self.caption.moveCursor(QTextCursor.MoveOperation.End)
        self.count.setText(f"Step {lesson.at + 1} of {len(lesson.steps)}")
        self.back.setEnabled(player.can_move(-1))
        self.next.setEnabled(player.holds_back or player.can_move(1))
        self.next.setText("Answer" if player.holds_back else "Next")
        self.next.setMinimumWidth(self.fontMetrics().horizontalAdvance("Answer") * 2)


class StepDialog(FormDialog):
    """Adds the window's present state as a step, or edits the `step` on show."""

    def __init__(
        self, window: QWidget, player: LessonPlayer, step: LessonStep | None = None
    ) -> None:
        verb = "Edit" if step else "Add"
        super().__init__(window, f"{verb} Step", "Save" if step else verb, once=True)
        self._player = player
        self._step = step
        self.caption = described(QPlainTextEdit(), "Caption", "What to look at, or a question")
        self.answer = described(
            QPlainTextEdit(), "Answer", "The answer stays hidden until the reader asks for it"
        )
        self.answer.setPlaceholderText("If the caption asks a question")
        self.with_state = check_box(
            "Take the window as it is now", "Else the step keeps the state that it was written with"
        )
        self.hint = Text(lines=2, muted=True)
        for box, text in (
            (self.caption, step and step.caption),
            (self.answer, step and step.answer),
        ):
            box.setPlainText(text or "")
            box.setTabChangesFocus(True)
            box.setFixedHeight(7 * self.fontMetrics().lineSpacing())
            box.textChanged.connect(self._check)
        self.add(self.caption, self.answer)
        self.form.addRow("", self.hint)
        self.form.addRow("", self.with_state)
        self.form.setRowVisible(self.with_state, step is not None)
        self.setMinimumWidth(80 * self.fontMetrics().averageCharWidth())
        self.accepted.connect(self._write)
        self._check()

    @property
    def _texts(self) -> tuple[str, str]:
        return self.caption.toPlainText().strip(), self.answer.toPlainText().strip()

    def _check(self) -> None:
        too_long = max(map(len, self._texts)) > LONGEST_CAPTION
        limit = f"Each text may have up to {LONGEST_CAPTION:,} letters."
        self.hint.say(limit if too_long else MARKDOWN, alarming=too_long)
        self.ok.setEnabled(bool(self._texts[0]) and not too_long)

    def _write(self) -> None:
        # Another document may have finished opening meanwhile. The words are kept even so.
        if self._step and self._step is self._player.lesson.step:
            self._player.rewrite(*self._texts, self.with_state.isChecked())
        elif self._player.has_room:
            self._player.add(*self._texts)


def lesson_menu(window: QWidget, player: LessonPlayer, files: FileCommands) -> Menu:
    def steps() -> list[Command]:
        return [
            Command(f"{index + 1}. {_title(step)}", step.caption, partial(player.go_to, index))
            for index, step in enumerate(player.lesson.steps)
        ]

    def showing() -> LessonStep | None:
        return player.lesson.step

    def moving(text: str, by: int) -> Command:
        run = partial(player.move, by)
        enabled = partial(player.can_move, by)
        return Command(text, "Change this step's place in the lesson", run, enabled=enabled)

    return Menu(
        "&Lesson",
        [
            *(
                Command(each.title, each.about, partial(files.open_lesson, each))
                for each in LESSONS
            ),
            None,
            Command("&Next Step", ABOUT_NEXT, player.forward, enabled=showing),
            Command("&Previous Step", ABOUT_BACK, player.back, enabled=showing),
            Command("Re&set Step", ABOUT_RESET, player.reset, "Ctrl+Home", enabled=showing),
            ChangingMenu("&Go to Step", steps),
            Command("Lea&ve the Lesson", ABOUT_LEAVING, player.leave, enabled=showing),
            None,
            Command(
                "&Add Step…",
                f"Add the window as it is now, with a caption. Up to {MAX_LESSON_STEPS} steps.",
                lambda: StepDialog(window, player).open(),
                "Ctrl+T",
                enabled=lambda: player.has_room,
            ),
            Command(
                "&Edit Step…",
                "Change this step's words, or its state",
                lambda: StepDialog(window, player, showing()).open(),
                enabled=showing,
            ),
            moving("Move Step Earl&ier", -1),
            moving("Move Step &Later", 1),
            Command(
                "&Remove Step",
                "Remove this step. Undo brings it back.",
                player.remove,
                enabled=showing,
            ),
        ],
    )


def _title(step: LessonStep) -> str:
    words = " ".join(step.caption.replace("*", "").split())
    if len(words) > LONGEST_TITLE:
        words = words[:LONGEST_TITLE] + "…"
    return words.replace("&", "&&")

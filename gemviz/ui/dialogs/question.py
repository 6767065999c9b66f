"""A question about a table's columns, which stands in the place of its picture until answered."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gemviz.ui.widgets import Text, described

MOST_BUTTONS = 4
LONGEST_BUTTON = 18


class Reply(NamedTuple):
    text: str
    explanation: str
    run: Callable[[], object]


class Question(QWidget):
    """A heading, some advice, and a button for each of the first few replies."""

    def __init__(self) -> None:
        super().__init__()
        self._replies: Sequence[Reply] = ()
        self.heading = Text(size=1.5, bold=True)
        self.advice = Text(lines=3, muted=True)
        self.buttons = [QPushButton(autoDefault=False) for _ in range(MOST_BUTTONS)]
        row = QHBoxLayout()
        row.addStretch()
        for index, button in enumerate(self.buttons):
            button.clicked.connect(lambda _=False, index=index: self._replies[index].run())
            row.addWidget(button)
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        for text in (self.heading, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            layout.addWidget(text)
        layout.addLayout(row)
        layout.addStretch(3)

    def ask(self, heading: str, advice: str, replies: Sequence[Reply]) -> None:
        self._replies = replies
        self.heading.setText(heading)
        self.advice.setText(advice)
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(replies))
        for (text, explanation, _), button in zip(replies, self.buttons, strict=False):
            short = text if len(text) <= LONGEST_BUTTON else f"{text[: LONGEST_BUTTON - 1]}…"
            button.setText(short.replace("&", "&&"))
            described(button, text, explanation)

"""Asks which column is the label, where several could be."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gemviz.model.wording import quoted
from gemviz.ui.widgets import Text, described

# The others, and any column that is no candidate, are in the dialog's list of labels.
MOST_BUTTONS = 4
LONGEST_BUTTON = 18


class LabelQuestion(QWidget):
    """A button for each candidate. `chosen` gets the name of the one that is pressed."""

    def __init__(self, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self.heading = Text(size=1.5, bold=True)
        self.heading.setText("Which column is the label?")
        self.advice = Text(lines=2, muted=True)
        self.buttons = [QPushButton(autoDefault=False) for _ in range(MOST_BUTTONS)]
        row = QHBoxLayout()
        row.addStretch()
        for index, button in enumerate(self.buttons):
            button.clicked.connect(lambda _=False, index=index: chosen(self._names[index]))
            row.addWidget(button)
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        for text in (self.heading, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            layout.addWidget(text)
        layout.addLayout(row)
        layout.addStretch(3)

    def offer(self, candidates: Sequence[str]) -> None:
        self._names = candidates[:MOST_BUTTONS]
        self.advice.setText(
            f"It holds what you want to predict, and {len(candidates):,} columns could be it.\n"
            "Pick one here, or any column in the Label list."
        )
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(self._names))
        for name, button in zip(self._names, self.buttons, strict=False):
            short = name if len(name) <= LONGEST_BUTTON else f"{name[: LONGEST_BUTTON - 1]}…"
            button.setText(short.replace("&", "&&"))
            described(button, name, f"Predict {quoted(name)} from the other columns")

"""Asks a question without blocking the event loop."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

# A button's text, its role, and what it does.
Answer = tuple[str, QMessageBox.ButtonRole, Callable[[], object] | None]


def ask(
    parent: QWidget,
    title: str,
    text: str,
    answers: Sequence[Answer],
    icon: QMessageBox.Icon = QMessageBox.Icon.Question,
) -> QMessageBox:
    """The first answer is the default, and the one that rejects is what Esc gives."""
    box = QMessageBox(icon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [box.addButton(name, role) for name, role, _ in answers]
    box.setDefaultButton(buttons[0])

    def answered() -> None:
        for button, (_, _, action) in zip(buttons, answers, strict=True):
            if action and button is box.clickedButton():
                action()

    box.finished.connect(answered)
    box.open()
    return box

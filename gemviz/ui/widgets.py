"""Small building blocks, each with a tooltip and an accessible name."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QSpinBox,
    QToolButton,
    QWidget,
)

from gemviz.files.documents.schema import LARGEST_SEED
from gemviz.ui.icons import icon

Widget = TypeVar("Widget", bound=QWidget)


def as_tooltip(text: str) -> str:
    """Qt wraps only rich tooltips, and escaping keeps the user's text from being markup."""
    return f"<qt>{html.escape(text)}</qt>"


def described(widget: Widget, name: str, explanation: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tooltip(explanation))
    return widget


def plain_label(text: str = "", *, wrap: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=wrap)
    label.setTextFormat(Qt.TextFormat.PlainText)
    return label


def text_button(
    text: str, explanation: str, pressed: Callable[[], object] | None = None
) -> QToolButton:
    button = described(QToolButton(), text, explanation)
    button.setText(text)
    if pressed:
        button.clicked.connect(lambda: pressed())
    return button


def tool_button(
    icon_name: str, name: str, explanation: str, pressed: Callable[[], object], text: str = ""
) -> QToolButton:
    button = described(QToolButton(autoRaise=not text), name, explanation)
    button.setIcon(icon(icon_name))
    if text:
        button.setText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.clicked.connect(lambda: pressed())
    return button


def count_box(name: str, explanation: str, least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setKeyboardTracking(False)
    return described(box, name, explanation)


def seed_box(explanation: str, value: int = 0) -> QSpinBox:
    return count_box("Seed", explanation, 0, LARGEST_SEED, value)


def check_box(
    text: str, explanation: str, toggled: Callable[[bool], object] | None = None
) -> QCheckBox:
    """`toggled` hears only of the user's clicks, not of `setChecked`."""
    box = described(QCheckBox(text), text, explanation)
    if toggled:
        box.clicked.connect(lambda: toggled(box.isChecked()))
    return box


def emphasised(label: Widget) -> Widget:
    font = QFont()
    font.setBold(True)
    label.setFont(font)
    return label


class _TrimmedBox(QDoubleSpinBox):
    """Shows 95, not 95.000."""

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12)


def percent_box(
    name: str, explanation: str, least: float, most: float, value: float, decimals: int = 1
) -> QDoubleSpinBox:
    box = _TrimmedBox(decimals=decimals, suffix="%")
    box.setKeyboardTracking(False)
    box.setRange(least, most)
    box.setValue(value)
    return described(box, name, explanation)


def share_in(box: QDoubleSpinBox) -> float:
    """Read a `percent_box` as a share, without the noise of the division."""
    return round(box.value() / 100, box.decimals() + 2)


def row_of(*items: QWidget | None) -> QHBoxLayout:
    """Lay widgets out side by side. None stands for stretchable space."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is None:
            layout.addStretch()
        else:
            layout.addWidget(item)
    return layout


@contextmanager
def silently(*controls: QObject) -> Iterator[None]:
    """Set controls from the state without their reporting it as the user's wish."""
    blockers = [QSignalBlocker(control) for control in controls]
    try:
        yield
    finally:
        for blocker in blockers:
            blocker.unblock()


def show_problem(parent: QWidget, title: str, message: str) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, title, message, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()

"""The small widgets that panels and dialogs are made of, each with a name and a tooltip."""

import html
import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar, cast

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QValidator,
)
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from gemviz.drawing.marks import Pen
from gemviz.files.documents import LARGEST_SEED
from gemviz.ui.theme import Theme, icon

Widget = TypeVar("Widget", bound=QWidget)


def as_tooltip(text: str) -> str:
    """Make a rich tooltip, since Qt wraps no other. Escaping keeps the text from being markup."""
    return f"<qt>{html.escape(text)}</qt>"


def described(widget: Widget, name: str, explanation: str) -> Widget:
    """Give a widget its accessible name and its tooltip, and return it."""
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


class _CountBox(QSpinBox):
    """Accepts a point or comma only between thousands. Qt would read 2.5 or 2,5 as 25."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        digits = text.removeprefix(self.prefix()).strip()
        if re.fullmatch(r"\d{1,3}([.,]\d{3})+", digits):
            state = super().validate(re.sub("[.,]", "", text), 0)[0]
            return state, text, position
        if re.fullmatch(r"\d+[.,][\d.,]*", digits):
            return QValidator.State.Intermediate, text, position
        return super().validate(text, position)

    def valueFromText(self, text: str) -> int:
        return super().valueFromText(re.sub("[.,]", "", text))

    def fixup(self, text: str) -> str:
        return text


def count_box(name: str, explanation: str, least: int, most: int, value: int) -> QSpinBox:
    box = _CountBox(minimum=least, maximum=most, value=value)
    box.setKeyboardTracking(False)
    return described(box, name, explanation)


def seed_box(explanation: str, value: int = 0) -> QSpinBox:
    return count_box("Seed", explanation, 0, LARGEST_SEED, value)


def check_box(
    text: str, explanation: str, toggled: Callable[[bool], object] | None = None
) -> QCheckBox:
    """Make a check box. `toggled` is called for the user's clicks, not for `setChecked`."""
    box = described(QCheckBox(text), text, explanation)
    if toggled:
        box.clicked.connect(lambda: toggled(box.isChecked()))
    return box


def combo_box(name: str, explanation: str) -> QComboBox:
    box = described(QComboBox(), name, explanation)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(16)
    return box


def emphasised(label: Widget) -> Widget:
    font = QFont()
    font.setBold(True)
    label.setFont(font)
    return label


class _PercentBox(QDoubleSpinBox):
    """Shows 95, not 95.000, and takes either decimal mark. Qt would read 2.5 as 25 in German."""

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(re.sub("[.,]", self.locale().decimalPoint(), text), position)


def percent_box(
    name: str, explanation: str, least: float, most: float, value: float, decimals: int = 1
) -> QDoubleSpinBox:
    box = _PercentBox(decimals=decimals, suffix="%")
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
    """Block the controls' signals, so that setting them is not taken for the user's input."""
    blockers = [QSignalBlocker(control) for control in controls]
    try:
        yield
    finally:
        for blocker in blockers:
            blocker.unblock()


class Badge(QLabel):
    """A small warning on a coloured pill, hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setContentsMargins(9, 1, 9, 1)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.hide()

    def say(self, text: str, explanation: str = "") -> None:
        self.setText(text)
        described(self, text, explanation).setVisible(bool(text))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(Theme.of(self).badge))
            painter.drawRoundedRect(self.rect(), self.height() / 2, self.height() / 2)
        super().paintEvent(event)


class Strip(QWidget):
    """A message with buttons beside it, on a coloured ground while it is urgent."""

    def __init__(self, *buttons: QWidget, text: QLabel | None = None) -> None:
        super().__init__()
        self._urgent = True
        self.text = text or plain_label(wrap=True)
        layout = row_of(self.text, *buttons)
        layout.setContentsMargins(6, 1, 3, 1)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def say(self, text: str, *, urgent: bool = True) -> None:
        self._urgent = urgent
        self.text.setText(text)
        self.setVisible(bool(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._urgent:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(Theme.of(self).badge))


SMALLEST_TEXT = 0.86


class Text(QLabel):
    """Plain text in a fixed number of lines, so that a longer one moves nothing.

    What is too long is set a little smaller, and then cut. The tooltip has what is cut.
    """

    def __init__(
        self,
        lines: int = 1,
        size: float = 1.0,
        bold: bool = False,
        muted: bool = False,
        explanation: str = "",
    ) -> None:
        super().__init__()
        self._text = ""
        self._lines = lines
        self._size = size
        self._bold = bold
        self._muted = muted
        self.explanation = explanation
        self.alarming = False
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self._lines * QFontMetrics(self._font(1.0)).lineSpacing() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        """Keep the text from QLabel, which would have the whole window laid out again."""
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def clear(self) -> None:
        self.setText("")

    def say(self, text: str, *, alarming: bool) -> None:
        """Set the text, in the colour of errors if it is `alarming`."""
        if alarming != self.alarming:
            self.alarming = alarming
            self.update()
        self.setText(text)

    def set_lines(self, lines: int) -> None:
        self._lines = lines
        self.updateGeometry()

    def fitted(self) -> tuple[QFont, str]:
        """Return the font and the text as they are painted."""
        text = self.text()
        factor = 1.0
        font = self._font(1.0)
        while factor * self._size >= SMALLEST_TEXT:
            font = self._font(factor)
            if self._fits(font, text):
                return font, text
            factor *= 0.93
        length = bisect(range(len(text)), False, key=lambda n: not self._fits(font, text[:n] + "…"))
        return font, text[: max(length - 1, 0)] + "…"

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            full_text = self.text() if self.fitted()[1] != self.text() else ""
            words = f"{full_text} {self.explanation}".strip()
            self.setToolTip(as_tooltip(words) if words else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, text = self.fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            if self._muted or self.alarming:
                theme = Theme.of(self)
                painter.setPen(QColor(theme.error if self.alarming else theme.muted))
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextWordWrap, text)

    def _font(self, factor: float) -> QFont:
        font = self.font()
        font.setPointSizeF(QFontInfo(font).pointSizeF() * self._size * factor)
        font.setBold(self._bold)
        return font

    def _fits(self, font: QFont, text: str) -> bool:
        needed = QFontMetrics(font).boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, text)
        return needed.height() <= self.height() and needed.width() <= self.width()


class _MainButton(QPushButton):
    """A button filled with the accent colour."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        ground = QColor(theme.accent if self.isEnabled() else theme.hatch)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(Pen("ink", 1.5)) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(ground.darker(125) if self.isDown() else ground)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)
            painter.setPen(QColor(theme.paper if self.isEnabled() else theme.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(16, 4)


def main_button(text: str, explanation: str, pressed: Callable[[], object]) -> QPushButton:
    """The one button of a tab that a newcomer should press."""
    button = emphasised(described(_MainButton(text), text, explanation))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: pressed())
    return button


def disclosure(text: str, explanation: str, toggled: Callable[[bool], object]) -> QToolButton:
    """Make a button that expands and collapses a section."""
    button = described(QToolButton(autoRaise=True), text, explanation)
    button.setCheckable(True)
    button.setText(text)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setIcon(icon("folded"))
    button.toggled.connect(lambda out: button.setIcon(icon("unfolded" if out else "folded")))
    button.toggled.connect(lambda out: toggled(out))
    return button


class FocusRing(QWidget):
    """Outlines a window's focused control, if the keyboard put the focus there."""

    def __init__(self, window: QWidget, exempt: Sequence[QWidget]) -> None:
        """The `exempt` widgets show their focus by themselves."""
        super().__init__(window)
        self._window = window
        self._exempt = exempt
        self._focused: QWidget | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A control is painted again whenever it or one of its parents has moved.
        if event.type() == QEvent.Type.Paint and isinstance(watched, QWidget):
            self._surround(watched)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Theme.of(self).pen(Pen("ink", 2)))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 4, 4)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None and old is self._focused:
            old.removeEventFilter(self)
        self._focused = None
        self.hide()
        if new is None or new in self._exempt:
            return
        has_tabbed = self._window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        is_click = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if new.window() is self._window and has_tabbed and not is_click:
            self._focused = new
            new.installEventFilter(self)
            self._surround(new)
            self.show()
            self.raise_()

    def _surround(self, widget: QWidget) -> None:
        area = QRect(widget.mapTo(self._window, QPoint()), widget.size())
        self.setGeometry(area.adjusted(-2, -2, 2, 2))

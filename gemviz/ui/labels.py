"""Labels that keep the user's text plain and never widen the window."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QLabel,
    QSizePolicy,
    QWidget,
)

from gemviz.ui.theme import Theme
from gemviz.ui.widgets import as_tooltip, described, plain_label, row_of


class ElidedLabel(QLabel):
    """One line of plain text that never widens the window. Its tooltip has what is cut."""

    def __init__(self, explanation: str = "") -> None:
        super().__init__()
        self._explanation = explanation
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            cut = self.fontMetrics().horizontalAdvance(self.text()) > self.width()
            words = f"{self.text() if cut else ''} {self._explanation}".strip()
            self.setToolTip(as_tooltip(words) if words else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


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

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._urgent = True
        self.text = plain_label(wrap=True)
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

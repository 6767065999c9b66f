"""Each label's p-value as a bar, against the significance level."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gemviz.ui.theme import Theme, translucent
from gemviz.ui.widgets import described

ABOUT = (
    "A label's p-value is the share of all points so far that look at least as strange as the new "
    "one would with that label. The prediction keeps the labels whose p-value is above δ, the line."
)


class PValueBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "p-values", ABOUT)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.rows: list[tuple[str, float]] = []
        self._delta = 0.0

    def show_values(self, rows: list[tuple[str, float]], delta: float) -> None:
        if len(rows) != len(self.rows):
            self.updateGeometry()
        self.rows, self._delta = rows, delta
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, max(len(self.rows), 2) * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        theme, metrics = Theme.of(self), self.fontMetrics()
        line = metrics.height()
        names = min(
            max(metrics.horizontalAdvance(name) for name, _ in self.rows), self.width() // 3
        )
        left = names + line / 2
        length = self.width() - left - metrics.horizontalAdvance(" p = 0.000")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for label, (name, p) in enumerate(self.rows):
                row = QRectF(0, label * line, self.width(), line)
                track = QRectF(left, row.top() + 0.2 * line, length, 0.6 * line)
                painter.fillRect(track, QColor(theme.paper))
                track.setWidth(length * p)
                painter.fillRect(
                    track, translucent(theme.classes[label], 1 if p > self._delta else 0.5)
                )
                painter.drawText(
                    row, metrics.elidedText(name, Qt.TextElideMode.ElideRight, names + 1)
                )
                painter.drawText(row, Qt.AlignmentFlag.AlignRight, f"p = {p:.3f}")
            painter.setPen(theme.pen(theme.error, 2))
            x = left + length * self._delta
            painter.drawLine(QLineF(x, 0, x, line * len(self.rows)))

"""Words on the canvas: a caption above the plot, and a hint over it."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from gemviz.ui.plots.layer import Layer
from gemviz.ui.theme import LIGHT, Theme, translucent

WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def _larger(theme: Theme) -> QFont:
    font = QFont(theme.font)
    font.setPointSizeF(QFontInfo(font).pointSizeF() * 1.1)
    return font


class Caption(pg.GraphicsWidget):
    """Has a row of its own, so it hides no point. The row only grows until the caption ends."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._theme = LIGHT
        self._height = 0.0
        self.setFixedHeight(0)
        self.widthChanged.connect(self._fit)

    def show_text(self, text: str, theme: Theme) -> None:
        if text != self.text or theme is not self._theme:
            self._height *= theme is self._theme
            self.text, self._theme = text, theme
            self._make_room()
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(_larger(self._theme))
        painter.setPen(QColor(self._theme.ink))
        painter.drawText(self.rect().adjusted(0, 0, 0, -4), WRAPPED, self.text)

    def _fit(self) -> None:
        self._height = 0.0
        if self.text:
            self._make_room()

    def _make_room(self) -> None:
        room = QRectF(0, 0, max(self.width(), 100), 0)
        needed = QFontMetricsF(_larger(self._theme)).boundingRect(room, WRAPPED, self.text).height()
        self._height = max(self._height, needed + 4) if self.text else 0.0
        self.setFixedHeight(self._height)


class HintLayer(Layer):
    """Floats over the plot, so that the view holds still under the user's first clicks."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=20)
        self.text = ""

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self.text:
            return
        font, pad = _larger(self.theme), 5 * self.theme.scale
        room = self.boundingRect().adjusted(4 * pad, 0, -4 * pad, 0)
        size = QFontMetricsF(font).boundingRect(room, WRAPPED, self.text).size()
        area = QRectF(room.center().x() - size.width() / 2, 2 * pad, size.width(), size.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.theme.pen(self.theme.hatch))
        painter.setBrush(translucent(self.theme.paper, 0.92))
        painter.drawRoundedRect(area.adjusted(-2 * pad, -pad, 2 * pad, pad), pad, pad)
        painter.setFont(font)
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(area.adjusted(-1, 0, 1, 0), WRAPPED, self.text)

"""A line or two of explanation, along the top of the canvas."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from gemviz.ui.plots.layer import Layer
from gemviz.ui.theme import translucent

WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class CaptionLayer(Layer):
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
        font = QFont(self.theme.font)
        font.setPointSizeF(font.pointSizeF() * 1.1)
        pad = 5 * self.theme.scale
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

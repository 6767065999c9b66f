"""Single trials as bricks: stacked in a histogram, or on their way there from the canvas."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gemviz.model.arrays import Floats
from gemviz.model.methods.gem.outline import Frame
from gemviz.ui.theme import Theme


@dataclass(frozen=True, eq=False)
class Brick:
    """A rectangle between two opposite `corners`. It comes in from the left until `flown` is 1."""

    corners: Floats
    colour: QColor
    theme: Theme
    label: str = ""
    flown: float = 1.0

    def draw(self, painter: QPainter, frame: Frame) -> None:
        first, second = frame.to_pixels(self.corners).tolist()
        area = QRectF(QPointF(*first), QPointF(*second)).normalized()
        start = QPointF(area.width(), frame.height / 4)
        # It crosses first and drops last, so that it lands on its pile from above.
        way = np.array((1 - (1 - self.flown) ** 3, self.flown**3))
        across, down = way * (area.center() - start).toTuple()
        area.moveCenter(start + QPointF(across, down))
        painter.save()
        painter.setPen(self.theme.pen(self.theme.paper))
        painter.setBrush(self.colour)
        painter.drawRect(area)
        if self.label:
            self._write_above(area, painter, frame)
        painter.restore()

    def _write_above(self, area: QRectF, painter: QPainter, frame: Frame) -> None:
        words = QFontMetricsF(self.theme.font).boundingRect(self.label).adjusted(-4, -1, 4, 1)
        words.moveCenter(area.center())
        words.moveBottom(area.top() - 2)
        words.moveLeft(min(max(words.left(), 2), frame.width - words.width()))
        painter.fillRect(words, QColor(self.theme.paper))
        painter.setFont(self.theme.font)
        painter.setPen(self.colour)
        painter.drawText(words, Qt.AlignmentFlag.AlignCenter, self.label)

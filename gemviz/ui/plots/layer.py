"""The base of canvas items that draw in pixels, and so stay exact at any zoom."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPolygonF

from gemviz.model.arrays import Floats
from gemviz.model.gem.outline import Frame
from gemviz.ui.theme import LIGHT, Theme


def frame_of(box: pg.ViewBox) -> Frame:
    (left, right), (bottom, top) = box.viewRange()
    return Frame(left, right, bottom, top, max(box.width(), 1.0), max(box.height(), 1.0))


def polygon(corners: Floats) -> QPolygonF:
    result: QPolygonF = pg.functions.create_qpolygonf(len(corners))
    if len(corners):
        np.copyto(pg.functions.ndarray_from_qpolygonf(result), corners)
    return result


class Layer(pg.GraphicsObject):
    """Covers a view box. Setters only mark it dirty; it does its work once, in `paint`."""

    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__()
        self.frame = frame_of(box)
        self.theme = LIGHT
        self._box = box
        self.setParentItem(box)
        self.setZValue(depth)
        box.sigRangeChanged.connect(self._follow_view)
        box.sigResized.connect(self._follow_view)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.invalidate()

    def invalidate(self) -> None:
        """Forget whatever was worked out for the old view or theme."""
        self.update()

    def print_on(self, painter: QPainter) -> Iterator[None]:
        """Paint for an export: in full, without the screen's short cuts, and in short steps."""
        self.paint(painter)
        yield

    def _follow_view(self, *_: object) -> None:
        if (frame := frame_of(self._box)) != self.frame:
            self.prepareGeometryChange()
            self.frame = frame
            self.invalidate()

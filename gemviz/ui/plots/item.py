"""The base of a plot's items, which draw in pixels and so stay exact at any zoom."""

import time
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPolygonF

from gemviz.drawing.geometry import Frame
from gemviz.model.arrays import Floats
from gemviz.ui.theme import LIGHT, Theme


def keeps_shapes(painter: QPainter) -> bool:
    """Tell whether the painter writes a vector file."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def frame_of(box: pg.ViewBox) -> Frame:
    (left, right), (bottom, top) = box.viewRange()
    return Frame(left, right, bottom, top, max(box.width(), 1.0), max(box.height(), 1.0))


def polygon(corners: Floats) -> QPolygonF:
    result: QPolygonF = pg.functions.create_qpolygonf(len(corners))
    if len(corners):
        np.copyto(pg.functions.ndarray_from_qpolygonf(result), corners)
    return result


class PlotItem(pg.GraphicsObject):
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


SECONDS_PER_SLICE = 0.008


class SlicedItem(PlotItem):
    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__(box, depth)
        self._work: Iterator[None] | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self.advance(SECONDS_PER_SLICE))

    @property
    def busy(self) -> bool:
        return self._work is not None

    def work_on(self, work: Iterator[None] | None) -> None:
        """Replace the work that is done between events."""
        self._work = work
        if work is None:
            self._timer.stop()
        else:
            self._timer.start()
        self.update()

    def advance(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        for _ in self._work or ():
            if time.perf_counter() > deadline:
                return
        self.work_on(None)

    def draw_picture(self, painter: QPainter, image: QImage, made_for: Frame) -> None:
        """Draw a picture where it belongs, even if the view has moved on since it was made."""
        corners = np.array([(made_for.left, made_for.top), (made_for.right, made_for.bottom)])
        (left, top), (right, bottom) = self.frame.to_pixels(corners)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)

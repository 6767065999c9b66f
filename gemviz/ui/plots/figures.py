"""The things that a chart draws, given in the data's coordinates."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gemviz.model.arrays import Floats, Ints
from gemviz.model.gem.outline import Frame
from gemviz.ui.plots.layer import polygon

# Qt slows down and loses precision on coordinates far outside the picture.
FURTHEST_PIXEL = 1e4


class Figure(Protocol):
    def draw(self, painter: QPainter, frame: Frame) -> None: ...


def _pixels(x: ArrayLike, y: ArrayLike, frame: Frame) -> Floats:
    places = np.column_stack(np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)))
    return frame.to_pixels(places).clip(-FURTHEST_PIXEL, FURTHEST_PIXEL)


@dataclass(frozen=True, eq=False)
class Curve:
    x: ArrayLike
    y: ArrayLike
    pen: QPen

    def draw(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(self.pen)
        painter.drawPolyline(polygon(_pixels(self.x, self.y, frame)))


@dataclass(frozen=True, eq=False)
class Dots:
    """Marks the measured places of a curve that is drawn with `pen`."""

    x: ArrayLike
    y: ArrayLike
    pen: QPen

    def draw(self, painter: QPainter, frame: Frame) -> None:
        radius = 1.6 * self.pen.widthF()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.pen.color())
        for centre in _pixels(self.x, self.y, frame).tolist():
            painter.drawEllipse(QPointF(*centre), radius, radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)


@dataclass(frozen=True, eq=False)
class Area:
    """The band between `low` and `high` over `x`."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: QColor

    def draw(self, painter: QPainter, frame: Frame) -> None:
        edges = _pixels(self.x, self.high, frame), _pixels(self.x, self.low, frame)[::-1]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.colour)
        painter.drawPolygon(polygon(np.concatenate(edges)))


@dataclass(frozen=True, eq=False)
class Upright:
    """A line from the bottom of the chart to its top."""

    x: float
    pen: QPen

    def draw(self, painter: QPainter, frame: Frame) -> None:
        x = float(_pixels(self.x, 0, frame)[0, 0])
        painter.setPen(self.pen)
        painter.drawLine(QLineF(x, 0, x, frame.height))


@dataclass(frozen=True, eq=False)
class Trace:
    """A long series over the steps 1, 2, …, cut down to its extremes in each pixel column."""

    y: Floats | Ints
    pen: QPen

    def draw(self, painter: QPainter, frame: Frame) -> None:
        x, y = np.arange(1, len(self.y) + 1), self.y
        if len(y) > 2 * frame.width:
            starts = np.linspace(0, len(y), int(frame.width), endpoint=False).astype(np.intp)
            extremes = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
            x, y = x[starts].repeat(2), np.column_stack(extremes).ravel()
        # Qt strokes a jagged polyline in quadratic time, but separate segments in linear time.
        pen = QPen(self.pen)
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(pen)
        corners = _pixels(x, y, frame)
        painter.drawLines(
            [QLineF(*ends) for ends in np.hstack((corners[:-1], corners[1:])).tolist()]
        )

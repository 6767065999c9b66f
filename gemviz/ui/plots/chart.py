"""A chart: curves, dots and areas in the data's coordinates, under a legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QGraphicsItem

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.gem.outline import Frame
from gemviz.ui.plots.item import PlotItem, polygon
from gemviz.ui.plots.legend import Entry, Legend
from gemviz.ui.plots.plot import Plot
from gemviz.ui.theme import Theme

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
class Note:
    """Words in the middle of a chart."""

    text: str
    theme: Theme

    def draw(self, painter: QPainter, frame: Frame) -> None:
        margin = 0.06 * frame.width
        area = QRectF(margin, 0, frame.width - 2 * margin, frame.height)
        painter.setFont(self.theme.font)
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.text)


@dataclass(frozen=True, eq=False)
class Trace:
    """A long series over the steps 1, 2, …, cut down to its extremes in each pixel column."""

    y: Floats | Ints
    pen: QPen

    def draw(self, painter: QPainter, frame: Frame) -> None:
        x, y = np.arange(1, len(self.y) + 1), self.y
        if len(y) > 2 * frame.width and (y[1:] >= y[:-1]).all():
            # A running count has no extremes to miss.
            kept = np.linspace(0, len(y) - 1, int(frame.width / 2) + 2).astype(np.intp)
            x, y = x[kept], y[kept]
        elif len(y) > 2 * frame.width:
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


class FigureItem(PlotItem):
    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__(box, depth)
        self.figures: Sequence[Figure] = ()

    def show_figures(self, figures: Sequence[Figure]) -> None:
        self.figures = figures
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for figure in self.figures:
            figure.draw(painter, self.frame)


class Chart(Plot):
    """Subclasses override `draw`. What moves often goes in `markers`, over the kept `curves`."""

    def __init__(self, name: str, explanation: str, x_suffix: str = "", y_suffix: str = "") -> None:
        super().__init__(name, explanation, x_suffix, y_suffix)
        self._stale = True
        self.curves, self.markers = FigureItem(self.box, 1), FigureItem(self.box, 2)
        self.curves.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.legend = Legend(column=False)
        self.grid.addItem(self.legend, 0, 0, 1, 2)

    def sizeHint(self) -> QSize:
        """Ask for little: a chart takes whatever room is left over."""
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 7 * self.fontMetrics().height())

    def restyle(self) -> None:
        super().restyle()
        self.redraw()

    def redraw(self) -> None:
        """Draw now or, while hidden, when next shown."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self.redraw()

    def draw(self) -> None:
        """Show the current state in the current theme."""
        raise NotImplementedError

    def still(self, theme: Theme) -> "Chart":
        """Return a copy in another theme that shows the present state, and follows no changes."""
        copy = _Still(self.accessibleName(), "")
        copy.use_theme(theme)
        own, self.theme = self.theme, theme
        try:
            self.draw()
            copy.x_axis.imitate(self.x_axis)
            copy.y_axis.imitate(self.y_axis)
            copy.name_axes(*self.axis_names)
            copy.show_chart(self.curves.figures, self.legend.entries, *self.box.viewRange())
            copy.markers.show_figures(self.markers.figures)
        finally:
            self.theme = own
            self.draw()
        return copy

    def show_chart(
        self,
        figures: Sequence[Figure],
        key: Sequence[Entry],
        x_range: tuple[float, float],
        y_range: tuple[float, float],
    ) -> None:
        for axis in (self.x_axis, self.y_axis):
            axis.setVisible(not any(isinstance(figure, Note) for figure in figures))
        self.curves.show_figures(figures)
        self.legend.show_entries(key, self.theme)
        if [list(x_range), list(y_range)] != self.box.viewRange():
            self.box.setRange(xRange=x_range, yRange=y_range, padding=0)

    def show_note(self, text: str) -> None:
        """Say why there is nothing to draw, in place of the axes."""
        self.show_chart([Note(text, self.theme)], [], (0, 100), (0, 100))


class _Still(Chart):
    def draw(self) -> None:
        """Keep what was given."""

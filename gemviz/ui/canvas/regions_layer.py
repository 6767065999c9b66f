"""Paints GEM's regions over the hatching that means unknown."""

import time
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from gemviz.model.gem.outline import Frame, outline
from gemviz.model.gem.region import Region
from gemviz.ui.plots.layer import Layer, polygon
from gemviz.ui.theme import Theme

# More regions than this cannot be outlined within a frame, and are painted in slices.
MOST_AT_ONCE = 250
SECONDS_PER_SLICE = 0.008
# Past this many regions their edges are one pixel wide, which Qt draws five times faster.
MOST_BOLD = 12


def paint_unknown(painter: QPainter, area: QRectF, theme: Theme) -> None:
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, QColor(theme.unknown))
    painter.setPen(QPen(QColor(theme.hatch), 1))
    top, bottom, rise = area.top(), area.bottom(), area.height()
    starts = range(int(area.left() - rise), int(area.right()), round(7 * theme.scale))
    painter.drawLines([QLineF(x, bottom, x + rise, top) for x in starts])
    painter.restore()


class RegionsLayer(Layer):
    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=-20)
        self._regions: tuple[Region, ...] | None = None
        self._polygons: dict[Region, QPolygonF] = {}
        self._slices: Iterator[None] | None = None
        self._picture: tuple[QImage, Frame] | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._paint_a_slice)

    @property
    def busy(self) -> bool:
        return self._slices is not None

    def show_regions(self, regions: tuple[Region, ...] | None) -> None:
        """Show these regions; None leaves the canvas blank."""
        if regions != self._regions:
            self._regions = regions
            kept = self._polygons
            self._polygons = {region: kept[region] for region in regions or () if region in kept}
            self._restart()

    def invalidate(self) -> None:
        self._polygons = {}
        self._restart()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._regions is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        paint_unknown(painter, self.boundingRect(), self.theme)
        if self._picture:
            image, (left, right, bottom, top, _width, _height) = self._picture
            (x0, y0), (x1, y1) = self.frame.to_pixels(np.array([(left, top), (right, bottom)]))
            painter.drawImage(QRectF(x0, y0, x1 - x0, y1 - y0), image)
        elif not self.busy:
            # The first region wins, so it is painted last.
            for region in reversed(self._regions):
                self._fill(painter, region)
                self._stroke(painter, region)

    def _polygon(self, region: Region) -> QPolygonF:
        if region not in self._polygons:
            self._polygons[region] = polygon(outline(region, self.frame))
        return self._polygons[region]

    def _fill(self, painter: QPainter, region: Region) -> None:
        # The stroke hides the fill's jagged edge, at a fraction of the cost of smoothing it.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.theme.class_fills[region.label]))
        painter.drawPolygon(self._polygon(region))

    def _stroke(self, painter: QPainter, region: Region) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        pen = self.theme.pen(self.theme.classes[region.label], 1.3)
        if len(self._regions or ()) > MOST_BOLD:
            pen.setWidth(0)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(self._polygon(region))

    def _restart(self) -> None:
        if self._regions and len(self._regions) > MOST_AT_ONCE:
            self._slices = self._paint_in_slices(self._regions)
            self._timer.start()
        else:
            self._slices = self._picture = None
            self._timer.stop()
        self.update()

    def _paint_a_slice(self) -> None:
        if self._slices is None or next(self._slices, StopIteration) is StopIteration:
            self._slices = None
            self._timer.stop()

    def _paint_in_slices(self, regions: tuple[Region, ...]) -> Iterator[None]:
        """Paint a picture at the screen's resolution. The previous one stands in meanwhile."""
        ratio = self.getViewWidget().devicePixelRatioF()
        size = (self.boundingRect().size() * ratio).toSize()
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        waiting = list(regions)
        while waiting:
            deadline = time.perf_counter() + SECONDS_PER_SLICE
            with QPainter(image) as painter:
                while waiting and time.perf_counter() < deadline:
                    region = waiting.pop()
                    self._fill(painter, region)
                    self._stroke(painter, region)
            yield
        self._picture = image, self.frame
        self.update()

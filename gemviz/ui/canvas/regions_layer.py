"""Paints GEM's regions over the hatching that means unknown."""

from collections.abc import Iterator

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from gemviz.model.gem.outline import Frame, outline
from gemviz.model.gem.region import Region
from gemviz.ui.canvas.sliced_layer import SlicedLayer
from gemviz.ui.plots.layer import polygon
from gemviz.ui.theme import Theme

# More regions than this cannot be outlined within a frame, and are painted in slices.
MOST_AT_ONCE = 250
REGIONS_PER_STEP = 20
# Past this many regions their edges are one pixel wide, which Qt draws five times faster.
MOST_BOLD = 12
BOLD_EDGE, THIN_EDGE = 1.3, 0.9


def paint_unknown(painter: QPainter, area: QRectF, theme: Theme) -> None:
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, QColor(theme.unknown))
    painter.setPen(QPen(QColor(theme.hatch), 1))
    top, bottom, rise = area.top(), area.bottom(), area.height()
    starts = range(int(area.left() - rise), int(area.right()), round(7 * theme.scale))
    painter.drawLines([QLineF(x, bottom, x + rise, top) for x in starts])
    painter.restore()


class RegionsLayer(SlicedLayer):
    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=-20)
        self._regions: tuple[Region, ...] | None = None
        self._polygons: dict[Region, QPolygonF] = {}
        self._picture: tuple[QImage, Frame] | None = None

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
            self.draw_picture(painter, *self._picture)
        elif not self.busy:
            self._paint_regions(painter, self._regions)

    def print_on(self, painter: QPainter) -> Iterator[None]:
        if self._regions is None:
            return
        paint_unknown(painter, self.boundingRect(), self.theme)
        width = THIN_EDGE if len(self._regions) > MOST_BOLD else BOLD_EDGE
        for region in reversed(self._regions):
            if not (shape := self._polygon(region)).isEmpty():
                painter.setPen(self.theme.pen(self.theme.classes[region.label], width))
                painter.setBrush(self.theme.fill(region.label))
                painter.drawPolygon(shape)
            yield

    def _paint_regions(self, painter: QPainter, regions: tuple[Region, ...]) -> None:
        # The first region wins, so it is painted last.
        for region in reversed(regions):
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
        painter.setBrush(self.theme.fill(region.label))
        painter.drawPolygon(self._polygon(region))

    def _stroke(self, painter: QPainter, region: Region) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        pen = self.theme.pen(self.theme.classes[region.label], BOLD_EDGE)
        if len(self._regions or ()) > MOST_BOLD:
            pen.setWidth(0)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(self._polygon(region))

    def _restart(self) -> None:
        if self._regions and len(self._regions) > MOST_AT_ONCE:
            self.work_on(self._paint_in_slices(self._regions))
        else:
            self._picture = None
            self.work_on(None)

    def _paint_in_slices(self, regions: tuple[Region, ...]) -> Iterator[None]:
        """Paint a picture at the screen's resolution. The previous one stands in meanwhile."""
        ratio = self.getViewWidget().devicePixelRatioF()
        size = (self.boundingRect().size() * ratio).toSize()
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        for start in reversed(range(0, len(regions), REGIONS_PER_STEP)):
            with QPainter(image) as painter:
                self._paint_regions(painter, regions[start : start + REGIONS_PER_STEP])
            yield
        self._picture = image, self.frame
        self.update()

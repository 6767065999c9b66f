"""Paints the answers: convex regions over the hatching that means none, and fields of values."""

import operator
import time
from collections.abc import Callable, Iterator

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from gemviz.model.arrays import Floats
from gemviz.model.methods.gem.outline import Frame, outline
from gemviz.model.methods.region import Region
from gemviz.model.outlines import rings_above_zero
from gemviz.state.scene import Field
from gemviz.ui.plots.item import SlicedItem, keeps_shapes, polygon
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


class RegionsItem(SlicedItem):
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


# Gives 0xAARRGGBB for a field's values on a grid.
Colouring = Callable[[Floats], NDArray[np.uint32]]

SECONDS_PER_CALL = 0.005
FINEST_PRINTED_CELL = 0.7
MOST_BOLD_CORNERS = 300


class FieldItem(SlicedItem):
    def __init__(self, box: pg.ViewBox, depth: int, cell_sizes: tuple[int, ...]) -> None:
        super().__init__(box, depth)
        self._cell_sizes = cell_sizes
        self._field: Field | None = None
        self._colouring: Colouring | None = None
        self._sampled: tuple[Floats, Frame] | None = None

    def show_field(self, field: Field | None, colouring: Colouring | None) -> None:
        """A new colouring of the same field costs no new values."""
        self._colouring = colouring
        # An object's method is equal each time that it is looked up, but never identical.
        if field != self._field:
            self._field = field
            self.invalidate()
        elif field:
            self.update()

    def forget(self) -> None:
        """Drop the last picture, which otherwise stands in until the next one is ready."""
        self._sampled = None

    def invalidate(self) -> None:
        if self._field is None:
            self.forget()
        self.work_on(self._sample(self._field, self._cell_sizes) if self._field else None)

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._sampled and self._colouring:
            values, frame = self._sampled
            colours = np.ascontiguousarray(self._colouring(values))
            height, width = colours.shape
            image = QImage(colours.data, width, height, QImage.Format.Format_ARGB32)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self.draw_picture(painter, image, frame)

    def print_on(self, painter: QPainter) -> Iterator[None]:
        if self._field:
            # As fine as the export's pixels, within what can be sampled in a few seconds.
            cell = max(1 / painter.deviceTransform().m11(), FINEST_PRINTED_CELL)
            yield from self._sample(self._field, (cell,))
            self.paint(painter)

    def _sample(self, field: Field, cell_sizes: tuple[float, ...]) -> Iterator[None]:
        frame, chunk = self.frame, 256
        for size in cell_sizes:
            shape = max(round(frame.height / size), 1), max(round(frame.width / size), 1)
            rows, columns = np.indices(shape).reshape(2, -1) + 0.5
            cell = frame.width / shape[1], frame.height / shape[0]
            places = frame.to_data(np.column_stack((columns, rows)) * cell)
            parts = []
            while len(places):
                started = time.perf_counter()
                parts.append(field(places[:chunk]))
                places = places[chunk:]
                quick = time.perf_counter() - started < SECONDS_PER_CALL
                chunk = min(2 * chunk, 2**16) if quick else max(chunk // 2, 16)
                yield
            values = np.concatenate(parts)
            self._sampled = values.reshape(*shape, *values.shape[1:]), frame
            self.update()


class ContourItem(FieldItem):
    """Outlines where each class's lead is positive. New leads cost no new samples."""

    PRINTED_CELL = 2.0

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=-18, cell_sizes=(14, 4))
        self._leads: Field | None = None
        # An earlier scorer's samples keep their own leads, since it may have had other classes.
        self._stand_in: tuple[object, Field | None] = None, None
        self._traced: tuple[tuple[object, ...], list[QPainterPath]] = (), []

    def show_contours(self, scores: Field | None, leads: Field | None) -> None:
        if scores != self._field:
            self._stand_in = self._sampled, self._leads_of_samples()
        self._leads = leads
        self.show_field(scores, None)

    def _leads_of_samples(self) -> Field | None:
        samples, leads = self._stand_in
        return leads if samples is self._sampled else self._leads

    def paint(self, painter: QPainter, *_: object) -> None:
        leads = self._leads_of_samples()
        if not (self._sampled and leads):
            return
        scores, made_for = self._sampled
        traced, wanted = self._traced[0], (self._sampled, leads, self.frame)
        if len(traced) == 0 or any(map(operator.is_not, traced, wanted)):
            self._traced = wanted, self._trace(scores, made_for, leads)
        for label, path in enumerate(self._traced[1]):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.fillPath(path, self.theme.fill(label))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for label, path in enumerate(self._traced[1]):
            pen = self.theme.pen(self.theme.classes[label], BOLD_EDGE)
            # Qt strokes a wide path of many corners slowly.
            if path.elementCount() > MOST_BOLD_CORNERS and not keeps_shapes(painter):
                pen.setWidth(0)
            painter.strokePath(path, pen)

    def print_on(self, painter: QPainter) -> Iterator[None]:
        if self._field:
            yield from self._sample(self._field, (self.PRINTED_CELL,))
            self.paint(painter)

    def _trace(self, scores: Floats, made_for: Frame, leads_of: Field) -> list[QPainterPath]:
        height, width, _ = scores.shape
        size, paths = (made_for.width, made_for.height), []
        for lead in leads_of(scores.reshape(height * width, -1)).T.reshape(-1, height, width):
            paths.append(path := QPainterPath())
            for ring in rings_above_zero(lead):
                path.addPolygon(polygon(self.frame.to_pixels(made_for.to_data(ring * size))))
        return paths

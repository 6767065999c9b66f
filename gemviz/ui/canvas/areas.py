"""Paints the answers: convex regions over the hatching that means none, and fields of values."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from gemviz.drawing.geometry import Frame, outline, rings_above_zero
from gemviz.drawing.layers import FieldLayer, Patch, answer_edge, answer_fill
from gemviz.model.arrays import Floats
from gemviz.model.methods.region import Region
from gemviz.ui.plots.painter import paint_hatching
from gemviz.ui.plots.plot import PlotItem, SlicedItem, keeps_shapes, polygon
from gemviz.ui.theme import Theme

# More regions than this cannot be outlined within a frame, and are painted in slices.
MAX_AT_ONCE = 250
REGIONS_PER_STEP = 20
# Past this many regions their edges are one pixel wide, which Qt draws five times faster.
MAX_BOLD = 12
PRINTED_THIN_EDGE = 0.9
# A step of k seldom changes more than the last so many regions. The others are early, but only in
# whole batches, so that their picture lasts for several steps.
LATE_REGIONS = 4
EARLY_BATCH = 3


def _early_regions(regions: tuple[Region, ...]) -> tuple[Region, ...]:
    """Return the first regions, as many as are likely to be the same for the next k."""
    if not LATE_REGIONS < len(regions) <= MAX_AT_ONCE:
        return ()
    batches = (len(regions) - LATE_REGIONS) // EARLY_BATCH
    return regions[: batches * EARLY_BATCH]


class KeptLayer(PlotItem):
    """A part of another item, whose picture is kept until `update` or a change of the view."""

    def __init__(self, box: pg.ViewBox, depth: int, draw: Callable[[QPainter], None]) -> None:
        super().__init__(box, depth)
        self._draw = draw
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.hide()

    def paint(self, painter: QPainter, *_: object) -> None:
        self._draw(painter)

    def print_on(self, painter: QPainter) -> Iterator[None]:
        """Print nothing, since the other item prints the whole."""
        yield from ()


class RegionsItem(SlicedItem):
    """Paints the regions over the hatching that means no answer.

    A step of k changes only the last few regions. So the hatching under those, and the early
    regions over them, are layers whose pictures are kept.
    """

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=-20)
        self._regions: tuple[Region, ...] | None = None
        self._early: tuple[Region, ...] = ()
        self._is_bold = True
        self._polygons: dict[Region, QPolygonF] = {}
        self._picture: tuple[QImage, Frame] | None = None
        self._hatching = KeptLayer(box, depth=-21, draw=self._paint_hatching)
        self._early_layer = KeptLayer(box, depth=-19, draw=self._paint_early_regions)

    def show_regions(self, regions: tuple[Region, ...] | None) -> None:
        """Show these regions; None leaves the canvas blank."""
        if regions == self._regions:
            return
        self._regions = regions
        kept = self._polygons
        self._polygons = {region: kept[region] for region in regions or () if region in kept}
        early = _early_regions(regions or ())
        is_bold = len(regions or ()) <= MAX_BOLD
        if (early, is_bold) != (self._early, self._is_bold):
            self._early = early
            self._is_bold = is_bold
            self._early_layer.update()
        self._early_layer.setVisible(bool(early))
        self._hatching.setVisible(regions is not None)
        self._restart()

    def invalidate(self) -> None:
        self._polygons = {}
        self._hatching.update()
        self._early_layer.update()
        self._restart()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._picture:
            self.draw_picture(painter, *self._picture)
        elif self._regions and not self.busy:
            self._paint_regions(painter, self._regions[len(self._early) :])

    def print_on(self, painter: QPainter) -> Iterator[None]:
        if self._regions is None:
            return
        paint_hatching(painter, self.boundingRect(), self.theme)
        for region in reversed(self._regions):
            shape = self._polygon(region)
            edge = answer_edge(region.label)
            if not self._is_bold:
                edge = replace(edge, width=PRINTED_THIN_EDGE)
            if not shape.isEmpty():
                painter.setPen(self.theme.pen(edge))
                painter.setBrush(self.theme.fill(answer_fill(region.label)))
                painter.drawPolygon(shape)
            yield

    def _paint_hatching(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        paint_hatching(painter, self.boundingRect(), self.theme)

    def _paint_early_regions(self, painter: QPainter) -> None:
        self._paint_regions(painter, self._early)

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
        painter.setBrush(self.theme.fill(answer_fill(region.label)))
        painter.drawPolygon(self._polygon(region))

    def _stroke(self, painter: QPainter, region: Region) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        pen = self.theme.pen(answer_edge(region.label))
        if not self._is_bold:
            pen.setWidth(0)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(self._polygon(region))

    def _restart(self) -> None:
        if self._regions and len(self._regions) > MAX_AT_ONCE:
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


SECONDS_PER_CALL = 0.005
FINEST_PRINTED_CELL = 0.7
MAX_BOLD_CORNERS = 300


class Samples(NamedTuple):
    """The values of a layer's field on a grid over a frame."""

    values: Floats
    frame: Frame
    layer: FieldLayer
    class_titles: Sequence[str]

    def patches(self) -> list[Patch]:
        return self.layer.patches(self.values, self.class_titles)


class FieldItem(SlicedItem):
    """Paints a field as a picture of pixels, which it refines from one cell size to the next."""

    def __init__(self, box: pg.ViewBox, depth: int, cell_sizes: tuple[int, ...]) -> None:
        super().__init__(box, depth)
        self._cell_sizes = cell_sizes
        self._layer: FieldLayer | None = None
        self._class_titles: Sequence[str] = ()
        # An earlier field's samples are shown, with their own layer, until new ones are ready.
        self._samples: Samples | None = None

    def show_layer(self, layer: FieldLayer | None, class_titles: Sequence[str]) -> None:
        """Show a layer. If its field is the same as before, the samples are reused."""
        field = layer.values if layer else None
        # An object's method is equal each time that it is looked up, but never identical.
        is_new_field = field != (self._layer.values if self._layer else None)
        self._layer = layer
        self._class_titles = class_titles
        if is_new_field:
            self.invalidate()
        elif layer and self._samples and self._samples.layer.values == field:
            self._samples = self._samples._replace(layer=layer, class_titles=class_titles)
            self.update()

    def forget(self) -> None:
        """Drop the last picture, which otherwise stands in until the next one is ready."""
        self._samples = None

    def invalidate(self) -> None:
        if self._layer is None:
            self.forget()
        self.work_on(self._sample(self._cell_sizes) if self._layer else None)

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._samples:
            pixels = _pixels_of(self._samples.patches(), self.theme)
            height, width = pixels.shape
            image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self.draw_picture(painter, image, self._samples.frame)

    def print_on(self, painter: QPainter) -> Iterator[None]:
        yield from self._sample((self._printed_cell(painter),))
        self.paint(painter)

    def _printed_cell(self, painter: QPainter) -> float:
        """Go as fine as the export's pixels, within what can be sampled in a few seconds."""
        return max(1 / painter.deviceTransform().m11(), FINEST_PRINTED_CELL)

    def _sample(self, cell_sizes: tuple[float, ...]) -> Iterator[None]:
        frame = self.frame
        chunk = 256
        for size in cell_sizes:
            if self._layer is None:
                return
            shape, places = frame.grid(size)
            parts = []
            while len(places):
                started = time.perf_counter()
                parts.append(self._layer.values(places[:chunk]))
                places = places[chunk:]
                was_quick = time.perf_counter() - started < SECONDS_PER_CALL
                chunk = min(2 * chunk, 2**16) if was_quick else max(chunk // 2, 16)
                yield
            values = np.concatenate(parts)
            on_grid = values.reshape(*shape, *values.shape[1:])
            self._samples = Samples(on_grid, frame, self._layer, self._class_titles)
            self.update()


def _pixels_of(patches: Sequence[Patch], theme: Theme) -> NDArray[np.uint32]:
    """Colour each sample as 0xAARRGGBB. An edge is one sample wide."""
    pixels = np.zeros(patches[0].level.shape, np.uint32)
    for level, fill, edge, _, strength in patches:
        inside = level > 0
        if fill and strength is not None:
            opacity = (255 * fill.opacity * strength).astype(np.uint32)
            pixels[:] = opacity << np.uint32(24) | np.uint32(theme.fill(fill).rgb() & 0xFFFFFF)
        elif fill:
            np.copyto(pixels, np.uint32(theme.fill(fill).rgba()), where=inside)
        if edge:
            ink = QColor(theme.colour(edge.colour)).rgba()
            pixels[1:][inside[1:] != inside[:-1]] = ink
            pixels[:, 1:][inside[:, 1:] != inside[:, :-1]] = ink
    return pixels


class ContourItem(FieldItem):
    """Paints a smooth field as outlines, which stay sharp between its samples."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=-18, cell_sizes=(14, 4))
        self._traced_for: tuple[Samples | None, Frame | None] = None, None
        self._traced: list[tuple[Patch, QPainterPath]] = []

    def paint(self, painter: QPainter, *_: object) -> None:
        samples = self._samples
        if samples is None:
            return
        if self._traced_for[0] is not samples or self._traced_for[1] != self.frame:
            self._traced_for = samples, self.frame
            self._traced = [(each, self._trace(each, samples.frame)) for each in samples.patches()]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for patch, path in self._traced:
            if patch.fill:
                painter.fillPath(path, self.theme.fill(patch.fill))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for patch, path in self._traced:
            if patch.edge:
                pen = self.theme.pen(patch.edge)
                # Qt strokes a wide path of many corners slowly.
                if path.elementCount() > MAX_BOLD_CORNERS and not keeps_shapes(painter):
                    pen.setWidth(0)
                painter.strokePath(path, pen)

    def _printed_cell(self, painter: QPainter) -> float:
        return 2.0

    def _trace(self, patch: Patch, sampled: Frame) -> QPainterPath:
        path = QPainterPath()
        for ring in rings_above_zero(patch.level):
            places = sampled.to_data(ring * (sampled.width, sampled.height))
            path.addPolygon(polygon(self.frame.to_pixels(places)))
        return path

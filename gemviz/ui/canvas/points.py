"""Paints the data points: as symbols or, if those would hide each other, as dots."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from gemviz.drawing.layers import FADED_OPACITY, MAX_SYMBOLS, point_size
from gemviz.drawing.marks import class_symbol
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.ui.plots.painter import stamp_symbol
from gemviz.ui.plots.plot import PlotItem, keeps_shapes

MARKS_PER_STEP = 1000


def dot_size(count: int) -> float:
    return 2.0 if count <= 4 * MAX_SYMBOLS else 1.0


class PointsItem(PlotItem):
    """Paints the points that are in view, with the faded ones underneath."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=-10)
        self._points = Dataset()
        self._styles: tuple[int, ...] = (0, 1)
        self._faded: Mask | None = None
        # Regions change far more often than points do.
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def show_points(self, points: Dataset, styles: tuple[int, ...], faded: Mask | None) -> None:
        same_fading = np.array_equal(np.asarray(faded), np.asarray(self._faded))
        if points is not self._points or styles != self._styles or not same_fading:
            self._points = points
            self._styles = styles
            self._faded = faded
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        for _step in self.print_on(painter):
            pass

    def print_on(self, painter: QPainter) -> Iterator[None]:
        X = self._points.X
        y = np.take(self._styles, self._points.y)
        shown = self.frame.shows(X)
        count = int(np.count_nonzero(shown))
        faded = np.zeros(len(y), dtype=bool) if self._faded is None else self._faded
        for group, opacity in ((shown & faded, FADED_OPACITY), (shown & ~faded, 1.0)):
            if not group.any():
                continue
            painter.setOpacity(opacity)
            pixels = self.frame.to_pixels(X.compress(group, axis=0))
            labels = y[group]
            if count <= MAX_SYMBOLS:
                yield from self._paint_symbols(painter, pixels, labels, point_size(count))
            elif keeps_shapes(painter):
                yield from self._trace_dots(painter, pixels, labels)
            else:
                self._paint_dots(painter, pixels, labels)
                yield

    def _paint_symbols(
        self, painter: QPainter, pixels: Floats, labels: Ints, size: float
    ) -> Iterator[None]:
        for label in range(labels.max() + 1):
            symbol = class_symbol(label, size)
            places = pixels[labels == label]
            for start in range(0, len(places), MARKS_PER_STEP):
                stamp_symbol(painter, symbol, places[start : start + MARKS_PER_STEP], self.theme)
                yield

    def _trace_dots(self, painter: QPainter, pixels: Floats, labels: Ints) -> Iterator[None]:
        """Draw dots as shapes. Leaving out those that a later row hides bounds the file's size."""
        size = dot_size(len(labels))
        columns, rows = (pixels / size).astype(np.intp).T
        topmost = np.full((rows.max() + 1, columns.max() + 1), -1)
        topmost[rows, columns] = np.arange(len(labels))
        visible = np.sort(topmost[topmost >= 0])
        for start in range(0, len(visible), MARKS_PER_STEP):
            batch = visible[start : start + MARKS_PER_STEP]
            for label in np.unique(labels[batch]):
                # A round-capped stroke of almost no length is the shortest way to write a disc.
                ends = pixels[batch[labels[batch] == label]].repeat(2, axis=0)
                ends[1::2, 0] += 0.01
                pen = QPen(QColor(self.theme.classes[label]), 1.15 * size)
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.strokePath(pg.arrayToQPath(*ends.T, connect="pairs"), pen)
            yield

    def _paint_dots(self, painter: QPainter, pixels: Floats, labels: Ints) -> None:
        """Write dots straight into a picture, in row order so that neither class lies on top."""
        ratio = painter.deviceTransform().m11()
        side = max(1, round(ratio * dot_size(len(labels))))
        height, width = int(self.frame.height * ratio) + side, int(self.frame.width * ratio) + side
        picture = np.zeros((height + 1, width + 1), dtype=np.uint32)
        palette = np.array([QColor(colour).rgba() for colour in self.theme.classes], np.uint32)
        columns, rows = (pixels * ratio).astype(np.intp).T
        colours = palette[labels]
        for down, across in np.ndindex(side, side):
            picture[rows + down, columns + across] = colours
        image = QImage(
            picture.data, width + 1, height + 1, QImage.Format.Format_ARGB32_Premultiplied
        )
        image.setDevicePixelRatio(ratio)
        painter.drawImage(QPointF(-(side // 2), -(side // 2)) / ratio, image)

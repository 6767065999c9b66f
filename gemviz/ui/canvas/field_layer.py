"""Paints a function of the plane that has no outline: coarsely at once, then finer and finer."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QImage, QPainter

from gemviz.model.arrays import Floats
from gemviz.model.gem.outline import Frame
from gemviz.state.canvas.scene import Field
from gemviz.ui.canvas.sliced_layer import SlicedLayer

# Gives 0xAARRGGBB for a field's values on a grid.
Colouring = Callable[[Floats], NDArray[np.uint32]]

SECONDS_PER_CALL = 0.005
FINEST_PRINTED_CELL = 0.7


class FieldLayer(SlicedLayer):
    def __init__(self, box: pg.ViewBox, depth: int, cell_sizes: tuple[int, ...]) -> None:
        super().__init__(box, depth)
        self._cell_sizes = cell_sizes
        self._field: Field | None = None
        self._colouring: Colouring | None = None
        self._sampled: tuple[Floats, Frame] | None = None

    def show_field(self, field: Field | None, colouring: Colouring) -> None:
        """A new colouring of the same field costs no new values."""
        self._colouring = colouring
        if field is not self._field:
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

"""The base of layers whose picture may take longer than a frame to make."""

import time
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage, QPainter

from gemviz.model.gem.outline import Frame
from gemviz.ui.plots.layer import Layer

SECONDS_PER_SLICE = 0.008


class SlicedLayer(Layer):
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

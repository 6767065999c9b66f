"""Which part of the plane is in view: fitting, panning and zooming."""

import numpy as np
import pyqtgraph as pg

from gemviz.model.arrays import LARGEST_COORDINATE, Floats
from gemviz.state.points import Points
from gemviz.ui.plots.layer import frame_of

# With one range this many times the other, equal scales would squeeze the points into a line.
FAR_APART = 8.0
MARGIN = 0.06
# Zooming stops while a pixel is still many floats wide.
NARROWEST_SHARE = 1e-11
NARROWEST_SPAN = 1e-40


def suits_equal_scales(points: Points) -> bool:
    low, high = points.bounds()
    spans = high - low
    return bool(spans.min() == 0 or spans.max() <= FAR_APART * spans.min())


class View:
    """Keeps a rectangle in sight, widened to the box's shape while circles stay round."""

    def __init__(self, box: pg.ViewBox) -> None:
        self._box = box
        self._centre: Floats = np.full(2, 0.5)
        self._spans: Floats = np.ones(2)
        self._round = True
        box.sigResized.connect(lambda _box: self._apply())

    def keep_circles_round(self, wanted: bool) -> None:
        if wanted != self._round:
            self._round = wanted
            self._apply()

    def fit(self, points: Points) -> None:
        low, high = points.bounds()
        self._centre = (low + high) / 2
        spans = high - low
        spans[spans == 0] = spans.max() or max(np.abs(self._centre).max() * 1e-3, 1.0)
        self._spans = spans * (1 + 2 * MARGIN)
        self._apply()

    def pan(self, pixels: Floats) -> None:
        self._centre = self._centre - pixels * frame_of(self._box).pixel_size
        self._apply()

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """Magnify, keeping the place `about` (by default the centre) where it is."""
        spans = self._spans / factor
        if factor > 1 and (spans < self._narrowest()).any():
            return
        if spans.max() < LARGEST_COORDINATE / 100 or factor > 1:
            if about is not None:
                self._centre = about + (self._centre - about) / factor
            self._spans = spans
            self._apply()

    def _narrowest(self) -> Floats:
        return np.maximum(np.abs(self._centre) * NARROWEST_SHARE, NARROWEST_SPAN)

    def _apply(self) -> None:
        spans = np.maximum(self._spans, self._narrowest())
        if self._round:
            frame = frame_of(self._box)
            pixels = np.array((frame.width, frame.height))
            spans = pixels * (spans / pixels).max()
        (left, bottom), (right, top) = self._centre - spans / 2, self._centre + spans / 2
        self._box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

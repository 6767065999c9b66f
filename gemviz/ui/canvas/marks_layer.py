"""Paints what lies over the points: GEM's marks, and the feedback to the mouse."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from gemviz.model.arrays import Floats
from gemviz.model.gem.outline import outline
from gemviz.model.gem.region import Region
from gemviz.state.canvas.scene import Newcomer, Scene
from gemviz.state.points import Points
from gemviz.ui.canvas.symbols import (
    base_symbol,
    class_symbol,
    mistake_symbol,
    newcomer_symbol,
    spotlight_symbol,
    start_symbol,
    support_symbol,
)
from gemviz.ui.plots.figures import Curve
from gemviz.ui.plots.layer import Layer, polygon
from gemviz.ui.theme import Theme, translucent

# More marks than this in view would bury the picture. Zooming in brings them back.
MOST_MARKS = 300


def ball_pen(theme: Theme) -> QPen:
    return theme.pen(theme.error, 2, Qt.PenStyle.DotLine)


class MarksLayer(Layer):
    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=10)
        self._scene = Scene(Points())
        self._hovered: Region | None = None
        self._ring: tuple[QPointF, float] | None = None

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.update()

    def show_pointer(self, region: Region | None, ring: tuple[QPointF, float] | None) -> None:
        """Trace the region under the mouse, and ring a tool's reach (centre and radius)."""
        if (region, ring) != (self._hovered, self._ring):
            self._hovered, self._ring = region, ring
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        scene, theme = self._scene, self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._hovered:
            painter.setPen(theme.pen(theme.classes[self._hovered.label], 2, Qt.PenStyle.DashLine))
            painter.drawPolygon(polygon(outline(self._hovered, self.frame)))
        if scene.ball:
            painter.save()
            painter.setPen(ball_pen(theme))
            painter.setBrush(translucent(theme.error, 0.12))
            painter.drawPolygon(polygon(outline(scene.ball, self.frame)))
            painter.restore()
        if scene.mistakes is not None:
            mistake_symbol(theme).stamp(painter, self._in_view(scene.mistakes))
        support = self._in_view(scene.support)
        if len(support) <= MOST_MARKS:
            support_symbol(theme).stamp(painter, support)
            # The first base is the starting point, which has its star.
            base_symbol(theme).stamp(painter, self._in_view(scene.bases[1:]))
        if scene.has_start:
            start = start_symbol(theme, int(scene.points.y[0]))
            start.stamp(painter, self._in_view(scene.points.X[:1]))
        spotlight_symbol(theme).stamp(painter, self._in_view(scene.spotlight))
        if scene.newcomer:
            self._paint_newcomer(painter, scene.newcomer)
        if self._ring:
            centre, radius = self._ring
            painter.setPen(theme.pen(theme.ink, 1.2, Qt.PenStyle.DotLine))
            painter.drawEllipse(centre, radius, radius)

    def _paint_newcomer(self, painter: QPainter, newcomer: Newcomer) -> None:
        theme, here = self.theme, self._in_view(newcomer.place[None])
        for label, neighbour in newcomer.neighbours.items():
            x, y = np.transpose((newcomer.place, neighbour))
            Curve(x, y, theme.pen(theme.classes[label], 2.2)).draw(painter, self.frame)
            class_symbol(label, theme, size=11).stamp(painter, self._in_view(neighbour[None]))
        spotlight_symbol(theme).stamp(painter, here)
        newcomer_symbol(theme, newcomer.label).stamp(painter, here)

    def _in_view(self, places: Floats) -> Floats:
        return self.frame.to_pixels(places[self.frame.shows(places)])

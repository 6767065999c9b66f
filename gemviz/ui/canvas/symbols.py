"""The marks on the canvas, shared with its legend and the toolbar."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from gemviz.model.arrays import Floats
from gemviz.state.palette import CLASS_SHAPES, corners_of
from gemviz.ui.plots.item import keeps_shapes
from gemviz.ui.theme import Theme


@dataclass(frozen=True)
class Symbol:
    """`size` and `edge_width` are in pixels. An empty `fill` leaves it hollow."""

    shape: str
    size: float
    fill: str
    edge: str
    edge_width: float

    def draw(self, painter: QPainter, *centres: QPointF) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = QPen(QColor(self.edge), self.edge_width)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen if self.edge_width else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        path = QTransform.fromScale(self.size, self.size).map(_unit_path(self.shape))
        for centre in centres:
            painter.drawPath(path.translated(centre))
        painter.restore()

    def stamp(self, painter: QPainter, pixels: Floats) -> None:
        """Draw at each of `pixels` (n, 2): as shapes in a vector file, else from one picture."""
        if not len(pixels):
            return
        if keeps_shapes(painter):
            self.draw(painter, *(QPointF(x, y) for x, y in pixels.tolist()))
            return
        device = painter.deviceTransform()
        sprite = _sprite(self, device.m11())
        corners = (pixels * device.m11() + (device.dx(), device.dy()) - sprite.width() / 2).round()
        painter.save()
        painter.setWorldTransform(device.inverted()[0] * painter.worldTransform())
        draw = painter.drawImage
        for x, y in corners.astype(int).tolist():
            draw(x, y, sprite)
        painter.restore()

    def swatch(self, painter: QPainter, area: QRectF) -> None:
        self.draw(painter, area.center())


def class_symbol(label: int, theme: Theme, size: float = 8.0) -> Symbol:
    edge = 0.7 * theme.scale if size >= 6 else 0.0
    shape = CLASS_SHAPES[label]
    return Symbol(shape, size * theme.scale, theme.classes[label], theme.paper, edge)


def start_symbol(theme: Theme, label: int | None = None) -> Symbol:
    fill = theme.paper if label is None else theme.classes[label]
    return Symbol("star", 20 * theme.scale, fill, theme.ink, 1.3 * theme.scale)


def base_symbol(theme: Theme) -> Symbol:
    return Symbol("square", 15 * theme.scale, "", theme.ink, 1.1 * theme.scale)


def support_symbol(theme: Theme) -> Symbol:
    return Symbol("circle", 14 * theme.scale, "", theme.ink, 1.4 * theme.scale)


def spotlight_symbol(theme: Theme, size: float = 27.0) -> Symbol:
    return Symbol("circle", size * theme.scale, "", theme.accent, 3 * theme.scale)


def newcomer_symbol(theme: Theme, label: int | None) -> Symbol:
    """A blank disc until the label is revealed."""
    if label is None:
        return Symbol("circle", 12 * theme.scale, theme.paper, theme.ink, 1.5 * theme.scale)
    return class_symbol(label, theme, size=14)


def mistake_symbol(theme: Theme) -> Symbol:
    return Symbol("cross", 10 * theme.scale, "", theme.error, 2.5 * theme.scale)


@cache
def _unit_path(shape: str) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), 0.5, 0.5)
    elif shape == "cross":
        for slope in (0.5, -0.5):
            path.moveTo(-0.5, -slope)
            path.lineTo(0.5, slope)
    else:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners_of(shape)]))
        path.closeSubpath()
    return path


@lru_cache(maxsize=64)
def _sprite(symbol: Symbol, ratio: float) -> QImage:
    side = math.ceil((1.6 * symbol.size + symbol.edge_width) * ratio) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        symbol.draw(painter, QPointF())
    return image

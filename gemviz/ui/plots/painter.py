"""Paints the looks and marks of `drawing/marks.py` with Qt: on the screen, and into files."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple, assert_never

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from gemviz.drawing.geometry import Extent, Frame, outline
from gemviz.drawing.marks import (
    HATCHED,
    Area,
    Brick,
    Curve,
    Dots,
    Entry,
    Fill,
    Image,
    Label,
    Look,
    Mark,
    Note,
    Pen,
    Points,
    RowTitle,
    Shape,
    Symbol,
    Trace,
    Upright,
    class_symbol,
    places_of,
)
from gemviz.drawing.palette import corners_of
from gemviz.model.arrays import Floats
from gemviz.model.data.dataset import Dataset
from gemviz.ui.plots.plot import keeps_shapes, polygon
from gemviz.ui.theme import Theme

# Qt slows down and loses precision on coordinates far outside the picture.
FURTHEST_PIXEL = 1e4
SIDE_OF_A_SHARP_IMAGE = 256


def paint_marks(painter: QPainter, marks: Iterable[Mark], frame: Frame, theme: Theme) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in marks:
        painter.save()
        _paint_mark(painter, mark, frame, theme)
        painter.restore()


def _paint_mark(painter: QPainter, mark: Mark, frame: Frame, theme: Theme) -> None:
    match mark:
        case Curve():
            painter.setPen(theme.pen(mark.pen))
            painter.drawPolyline(polygon(_pixels(mark.x, mark.y, frame)))
        case Trace():
            _paint_trace(painter, mark, frame, theme)
        case Dots():
            radius = theme.scale * mark.diameter / 2
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colour(mark.pen.colour)))
            for x, y in _pixels(mark.x, mark.y, frame).tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
        case Upright():
            x = float(_pixels(mark.x, 0, frame)[0, 0])
            painter.setPen(theme.pen(mark.pen))
            painter.drawLine(QLineF(x, 0, x, frame.height))
        case Area():
            upper, lower = _pixels(mark.x, mark.high, frame), _pixels(mark.x, mark.low, frame)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.fill(mark.fill))
            painter.drawPolygon(polygon(np.concatenate((upper, lower[::-1]))))
        case Points():
            stamp_symbol(painter, mark.symbol, frame.to_pixels(mark.places), theme)
        case Shape():
            painter.setPen(theme.pen(mark.pen))
            painter.setBrush(theme.fill(mark.fill))
            painter.drawPolygon(polygon(outline(mark.region, frame)))
        case Brick():
            _paint_brick(painter, mark, frame, theme)
        case RowTitle():
            _paint_row_title(painter, mark, frame, theme)
        case Label():
            _paint_label(painter, mark, frame, theme)
        case Image():
            _paint_image(painter, mark, frame, theme)
        case Note():
            margin = 0.06 * frame.width
            area = QRectF(margin, 0, frame.width - 2 * margin, frame.height)
            wrapped = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.setFont(theme.font)
            painter.setPen(QColor(theme.ink))
            painter.drawText(area, wrapped, mark.text)
        case _:
            assert_never(mark)


def _pixels(x: ArrayLike, y: ArrayLike, frame: Frame) -> Floats:
    return frame.to_pixels(places_of(x, y)).clip(-FURTHEST_PIXEL, FURTHEST_PIXEL)


def _paint_trace(painter: QPainter, trace: Trace, frame: Frame, theme: Theme) -> None:
    # Qt strokes a jagged polyline in quadratic time, but separate segments in linear time.
    pen = theme.pen(trace.pen)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setPen(pen)
    corners = _pixels(*trace.thinned(int(frame.width)), frame)
    painter.drawLines([QLineF(*ends) for ends in np.hstack((corners[:-1], corners[1:])).tolist()])


def _paint_brick(painter: QPainter, brick: Brick, frame: Frame, theme: Theme) -> None:
    first, second = brick.in_pixels(frame).tolist()
    area = QRectF(QPointF(*first), QPointF(*second)).normalized()
    colour = QColor(theme.colour(brick.colour))
    painter.setPen(theme.pen(Pen("paper")))
    painter.setBrush(colour)
    painter.drawRect(area)
    if brick.label:
        words = QFontMetricsF(theme.font).boundingRect(brick.label).adjusted(-4, -1, 4, 1)
        words.moveCenter(area.center())
        words.moveBottom(area.top() - 2)
        words.moveLeft(min(max(words.left(), 2), frame.width - words.width()))
        painter.fillRect(words, QColor(theme.paper))
        painter.setFont(theme.font)
        painter.setPen(colour)
        painter.drawText(words, Qt.AlignmentFlag.AlignCenter, brick.label)


def _paint_row_title(painter: QPainter, title: RowTitle, frame: Frame, theme: Theme) -> None:
    top, bottom = _pixels(0, [title.top, title.top - 1], frame)[:, 1]
    bold = QFont(theme.font)
    bold.setBold(True)
    metrics = QFontMetricsF(bold)
    room = 0.9 * frame.width - metrics.horizontalAdvance(title.verdict)
    name = metrics.elidedText(title.name, Qt.TextElideMode.ElideRight, room)
    line = QRectF(0, top + 2, frame.width, metrics.height())
    painter.setFont(bold)
    painter.setPen(QColor(theme.ink))
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, name + title.verdict)
    if bottom - top > 2.4 * line.height():
        painter.setFont(theme.font)
        line.translate(0, line.height())
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, title.detail)


def _paint_label(painter: QPainter, label: Label, frame: Frame, theme: Theme) -> None:
    font = QFont(theme.font)
    font.setBold(label.bold)
    metrics = QFontMetricsF(font)
    area = QRectF(0, 0, label.room / frame.pixel_size[0], metrics.height())
    area.moveCenter(QPointF(*_pixels(label.x, label.y, frame)[0]))
    text = metrics.elidedText(label.text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(QColor(theme.colour(label.colour)))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


def _paint_image(painter: QPainter, image: Image, frame: Frame, theme: Theme) -> None:
    left, top, side = image.in_pixels(frame)
    area = QRectF(left, top, side, side)
    ink = np.uint32(QColor(theme.colour(image.colour)).rgb() & 0xFFFFFF)
    pixels = (255 * image.shades).astype(np.uint32) << np.uint32(24) | ink
    if keeps_shapes(painter):
        # A viewer blurs a small picture, but not one whose pixels are blocks already.
        block = math.ceil(SIDE_OF_A_SHARP_IMAGE / len(pixels))
        pixels = pixels.repeat(block, axis=0).repeat(block, axis=1)
    pixels = np.ascontiguousarray(pixels)
    picture = QImage(pixels.data, len(pixels), len(pixels), QImage.Format.Format_ARGB32)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(area, picture.copy())
    painter.setPen(theme.pen(image.edge))
    painter.drawRect(area)


def paint_swatch(painter: QPainter, entry: Entry, area: QRectF, theme: Theme) -> None:
    """Paint the sample that stands before an entry of a legend."""
    if entry.ground:
        _paint_look(painter, entry.ground, area, theme)
    _paint_look(painter, entry.look, area, theme)


def _paint_look(painter: QPainter, look: Look, area: QRectF, theme: Theme) -> None:
    middle = area.center()
    if look == HATCHED:
        paint_hatching(painter, area, theme)
    elif isinstance(look, Fill):
        painter.fillRect(area, theme.fill(look))
    elif isinstance(look, Pen):
        painter.setPen(theme.pen(look))
        painter.drawLine(QLineF(area.left(), middle.y(), area.right(), middle.y()))
    else:
        paint_symbol(painter, look, middle, theme)


def paint_hatching(painter: QPainter, area: QRectF, theme: Theme) -> None:
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, QColor(theme.unknown))
    painter.setPen(QPen(QColor(theme.hatch), 1))
    rise = area.height()
    starts = range(int(area.left() - rise), int(area.right()), round(7 * theme.scale))
    painter.drawLines([QLineF(x, area.bottom(), x + rise, area.top()) for x in starts])
    painter.restore()


def paint_thumbnail(painter: QPainter, area: QRectF, points: Dataset, theme: Theme) -> None:
    """Paint a data set as a small picture, without axes."""
    frame = Extent.of(points).frame(area.width(), area.height())
    pixels = frame.to_pixels(points.X) + np.array((area.left(), area.top()))
    size = min(max(area.height() / 30 / theme.scale, 2.0), 4.0)
    painter.fillRect(area, QColor(theme.paper))
    for label in range(len(points.class_names)):
        stamp_symbol(painter, class_symbol(label, size), pixels[points.y == label], theme)


def paint_symbol(painter: QPainter, symbol: Symbol, centre: QPointF, theme: Theme) -> None:
    _Stamp.of(symbol, theme).paint(painter, [centre])


def stamp_symbol(painter: QPainter, symbol: Symbol, pixels: Floats, theme: Theme) -> None:
    """Paint at each of `pixels` (n, 2): as shapes in a vector file, else from one picture."""
    if not len(pixels):
        return
    stamp = _Stamp.of(symbol, theme)
    if keeps_shapes(painter):
        stamp.paint(painter, [QPointF(x, y) for x, y in pixels.tolist()])
        return
    device = painter.deviceTransform()
    sprite = _sprite(stamp, device.m11())
    corners = (pixels * device.m11() + (device.dx(), device.dy()) - sprite.width() / 2).round()
    painter.save()
    painter.setWorldTransform(device.inverted()[0] * painter.worldTransform())
    draw = painter.drawImage
    for x, y in corners.astype(int).tolist():
        draw(x, y, sprite)
    painter.restore()


class _Stamp(NamedTuple):
    """A symbol in a theme's own colours and sizes."""

    shape: str
    size: float
    fill: str
    edge: str
    edge_width: float
    opacity: float

    @staticmethod
    def of(symbol: Symbol, theme: Theme) -> "_Stamp":
        return _Stamp(
            symbol.shape,
            theme.scale * symbol.size,
            theme.colour(symbol.fill) if symbol.fill else "",
            theme.colour(symbol.edge.colour) if symbol.edge else "",
            theme.scale * symbol.edge.width if symbol.edge else 0.0,
            symbol.opacity,
        )

    def paint(self, painter: QPainter, centres: Iterable[QPointF]) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(painter.opacity() * self.opacity)
        pen = QPen(QColor(self.edge), self.edge_width)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen if self.edge else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        path = QTransform.fromScale(self.size, self.size).map(_unit_path(self.shape))
        for centre in centres:
            painter.drawPath(path.translated(centre))
        painter.restore()


@cache
def _unit_path(shape: str) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), 0.5, 0.5)
    else:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners_of(shape)]))
        path.closeSubpath()
    return path


@lru_cache(maxsize=64)
def _sprite(stamp: _Stamp, ratio: float) -> QImage:
    side = math.ceil((1.6 * stamp.size + stamp.edge_width) * ratio) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        stamp.paint(painter, [QPointF()])
    return image

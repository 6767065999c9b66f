"""Lays out and paints a plot that is on no screen, part by part and past the screen's caches."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QGraphicsItem

from gemviz.ui.canvas.sliced_layer import SlicedLayer
from gemviz.ui.plots.chart import Chart
from gemviz.ui.plots.devices import keeps_shapes
from gemviz.ui.plots.layer import Layer
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.plot import PlainAxis, Plot
from gemviz.ui.theme import Theme

# The ticks' labels set the axes' widths, which set the view, which sets the labels.
LAYOUT_PASSES = 3
NAME_GAP = 6
LEGEND_GAP = 8
TICK_LENGTH = 4


def lay_out(plot: Plot, size: QSizeF) -> None:
    plot.resetTransform()
    plot.grid.layout.setRowSpacing(0, LEGEND_GAP if isinstance(plot, Chart) else 0)
    line = QFontMetricsF(plot.theme.font).height()
    plot.x_axis.setHeight(2 * line + 2 * NAME_GAP)
    scrap = QImage(1, 1, QImage.Format.Format_RGB32)
    for _ in range(LAYOUT_PASSES):
        plot.grid.setGeometry(QRectF(QPointF(), size))
        plot.grid.layout.activate()
        with QPainter(scrap) as painter:
            _, _, labels = plot.y_axis.generateDrawSpecs(painter)
        widest = max((area.width() for area, _, _ in labels), default=0)
        plot.y_axis.setWidth(round(widest + line + NAME_GAP * (3 if labels else 1)))
    plot.grid.layout.activate()


def print_plot(plot: Plot, painter: QPainter) -> Iterator[None]:
    items = plot.scene().items(Qt.SortOrder.AscendingOrder)
    layers = [item for item in items if isinstance(item, Layer)]
    for layer in layers:
        if isinstance(layer, SlicedLayer):
            layer.work_on(None)
    for layer in layers:
        with _within(layer, painter):
            painter.setClipRect(layer.boundingRect())
            yield from layer.print_on(painter)
    for axis, name in zip((plot.x_axis, plot.y_axis), plot.axis_names, strict=True):
        with _within(axis, painter):
            _print_ticks(axis, painter, plot.theme)
            _print_name(axis, name, painter, plot.theme)
    for legend in (item for item in items if isinstance(item, Legend)):
        with _within(legend, painter):
            legend.paint(painter)


@contextmanager
def _within(item: QGraphicsItem, painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        painter.translate(item.scenePos())
        yield
    finally:
        painter.restore()


def _print_ticks(axis: PlainAxis, painter: QPainter, theme: Theme) -> None:
    painter.setFont(theme.font)
    _, ticks, labels = axis.generateDrawSpecs(painter)
    painter.setPen(QColor(theme.muted))
    for area, alignment, text in labels:
        painter.drawText(area, int(alignment), text)
    pen = theme.pen(theme.muted)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    lines = _lines_of(axis, [start for _, start, end in ticks if start != end])
    painter.save()
    if not keeps_shapes(painter):
        # On whole pixels, all lines come out sharp and equally thick.
        device = painter.worldTransform()
        lines = [QLineF(device.map(line).toLine()) for line in lines]
        pen.setWidth(max(int(device.m11()), 1))
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(pen)
    painter.drawLines(lines)
    painter.restore()


def _lines_of(axis: PlainAxis, ticks: list[QPointF]) -> list[QLineF]:
    """Return the spine and the ticks. pyqtgraph's own lie a pixel off the view's edge."""
    width, height = axis.width(), axis.height()
    if axis.orientation == "left":
        marks = (QLineF(width - TICK_LENGTH, at.y(), width, at.y()) for at in ticks)
        return [QLineF(width, 0, width, height), *marks]
    return [QLineF(0, 0, width, 0), *(QLineF(at.x(), 0, at.x(), TICK_LENGTH) for at in ticks)]


def _print_name(axis: PlainAxis, name: str, painter: QPainter, theme: Theme) -> None:
    metrics = QFontMetricsF(theme.font)
    line = metrics.height()
    if axis.orientation == "left":
        painter.rotate(-90)
        area = QRectF(-axis.height(), 0, axis.height(), line)
    else:
        area = QRectF(0, axis.height() - line, axis.width(), line)
    text = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, area.width())
    painter.setPen(QColor(theme.ink))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

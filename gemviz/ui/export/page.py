"""A figure's page: a heading, any shared legend, plots side by side, and the statement under them.

It owes nothing to the screen that it was made on: plots are laid out off screen, and painted
part by part, past the screen's caches.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QLineF,
    QObject,
    QPointF,
    QRectF,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QGraphicsItem

from gemviz.drawing.captions import FigureText
from gemviz.drawing.marks import Entry, Pen
from gemviz.ui.canvas.areas import FieldItem
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.plots.chart import ChartView
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.plot import PlainAxis, Plot, PlotItem, SlicedItem, keeps_shapes
from gemviz.ui.rich_text import PRINT_FINENESS, RichText
from gemviz.ui.theme import DARK, LIGHT, Theme

TEXT_SIZE = 13


def export_theme(dark: bool) -> Theme:
    # Sized in pixels and unhinted, text takes the same room on every device and at every scale.
    font = QFont(QFontInfo(QFont()).family())
    font.setPixelSize(TEXT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return replace(DARK if dark else LIGHT, font=font)


def sized(font: QFont, size: int, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPixelSize(size)
    result.setBold(bold)
    return result


# A page is laid out at about this size and then scaled, so text and marks grow with the export.
CANVAS_PAGE = QSizeF(840, 560)
CHART_PAGE = QSizeF(600, 400)
# Small exports get a smaller page, to keep their text legible, down to this share of the usual.
TIGHTEST_PAGE = 0.68
LEAST_SCALE = 0.9
MARGIN = 12
GAP = 5
# The share of a page's height past which a lesson's caption gets smaller type.
LESSON_SHARE = 0.3
WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class FigurePage:
    """Lays out plots, which it owns. Room for the longest of `all_texts` keeps a film still."""

    def __init__(
        self,
        plots: Sequence[Plot],
        all_texts: Sequence[FigureText],
        size: QSize,
        theme: Theme,
        *,
        key: Sequence[Entry] = (),
        map_cell: float | None = None,
    ) -> None:
        """`key` is a legend for all the plots. A `map_cell` samples maps coarsely, to save time."""
        self._map_cell = map_cell
        self.plots = plots
        self.size = size
        self.theme = theme
        self.text = all_texts[-1]
        self._area = QRectF(0, 0, *_laid_out_size(plots, size))
        self._fonts = sized(theme.font, 15), sized(theme.font, 13, bold=True), sized(theme.font, 12)
        inner = self._area.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        self._lesson: RichText | None = None
        if self.text.lesson:
            self._lesson = _lesson_text(self.text.lesson, theme, inner.size())
            inner.setTop(inner.top() + self._lesson.height + GAP)
        above, statement, small = (
            max(_height_of(text, font, inner.width()) for text in set(texts))
            for font, *texts in zip(self._fonts, *(t.paragraphs for t in all_texts), strict=True)
        )
        body = inner.adjusted(0, above, 0, -statement - small - GAP)
        self._text_areas = (
            QRectF(inner.left(), inner.top(), inner.width(), above),
            QRectF(inner.left(), body.bottom() + GAP, inner.width(), statement),
            QRectF(inner.left(), inner.bottom() - small, inner.width(), small),
        )
        # It flows into as many rows as it needs, so no font can clip it.
        self._legend = Legend(column=False, large=True)
        self._legend_corner = body.topLeft()
        if key:
            self._legend.setFixedWidth(body.width())
            self._legend.show_entries(key, theme)
            body.setTop(body.top() + self._legend.minimumHeight())
        width = body.width() / len(plots)
        self.plot_areas = [
            QRectF(body.left() + column * width, body.top(), width, body.height())
            for column in range(len(plots))
        ]
        for plot, area in zip(plots, self.plot_areas, strict=True):
            lay_out(plot, area.size())

    @property
    def scale(self) -> float:
        """The export's pixels for each of the layout's."""
        return self.size.width() / self._area.width()

    def print_on(self, painter: QPainter, width: int = 0) -> Iterator[None]:
        """Fill a device of the page's proportions, or a part of this `width`."""
        scale = (width or painter.device().width()) / self._area.width()
        painter.scale(scale, scale)
        painter.fillRect(self._area.adjusted(0, 0, 1, 1), QColor(self.theme.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colours = self.theme.ink, self.theme.ink, self.theme.muted
        parts = zip(self.text.paragraphs, self._text_areas, self._fonts, colours, strict=True)
        for text, area, font, colour in parts:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            lines = _broken(text, font, area.width())
            painter.drawText(area, WRAPPED | Qt.TextFlag.TextDontClip, lines)
        yield
        unmoved = painter.worldTransform()
        if self._lesson is not None:
            painter.translate(MARGIN, MARGIN)
            self._lesson.drawContents(painter)
            painter.setWorldTransform(unmoved)
        painter.translate(self._legend_corner)
        self._legend.paint(painter)
        for plot, area in zip(self.plots, self.plot_areas, strict=True):
            painter.setWorldTransform(unmoved)
            painter.translate(area.topLeft())
            yield from print_plot(plot, painter, self._map_cell)

    def close(self) -> None:
        """Delete the plots now. Left to the garbage collector, they might die on another thread."""
        parts: list[QObject] = [*self.plots, self._legend]
        for part in parts:
            part.deleteLater()
            QCoreApplication.sendPostedEvents(part, QEvent.Type.DeferredDelete)


def _broken(text: str, font: QFont, width: float) -> str:
    """Break lines between sentences if each fits on one, which leaves no word stranded."""
    length = QFontMetricsF(font).horizontalAdvance
    first, *sentences = re.split(r"(?<=\.) ", text)
    if max(map(length, (first, *sentences))) > width:
        return text
    lines = [first]
    for sentence in sentences:
        longer = f"{lines[-1]} {sentence}"
        if length(longer) <= width:
            lines[-1] = longer
        else:
            lines.append(sentence)
    return "\n".join(lines)


def _height_of(text: str, font: QFont, width: float) -> float:
    lines = _broken(text, font, width)
    needed = QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 0), WRAPPED, lines).height()
    return math.ceil(needed) + GAP if text else 0.0


def _lesson_text(caption: str, theme: Theme, room: QSizeF) -> RichText:
    for size in range(TEXT_SIZE + 1, 2, -1):
        text = RichText(sized(theme.font, size), theme.ink, room.width(), PRINT_FINENESS)
        text.lay_out(text.html_of(caption))
        if text.height <= LESSON_SHARE * room.height():
            break
    return text


def _laid_out_size(plots: Sequence[Plot], size: QSize) -> tuple[float, float]:
    usual = CANVAS_PAGE if isinstance(plots[0], Picture) else CHART_PAGE
    across = size.width() / (usual.width() * (1 + 0.7 * (len(plots) - 1)))
    down = size.height() / usual.height()
    scale = min(max(math.sqrt(across * down), LEAST_SCALE), min(across, down) / TIGHTEST_PAGE)
    return size.width() / scale, size.height() / scale


# The ticks' labels set the axes' widths, which set the view, which sets the labels.
LAYOUT_PASSES = 3
NAME_GAP = 6
LEGEND_GAP = 8
TICK_LENGTH = 4


def lay_out(plot: Plot, size: QSizeF) -> None:
    plot.resetTransform()
    plot.grid.layout.setRowSpacing(0, LEGEND_GAP if isinstance(plot, ChartView) else 0)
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


def print_plot(plot: Plot, painter: QPainter, map_cell: float | None = None) -> Iterator[None]:
    items = plot.scene().items(Qt.SortOrder.AscendingOrder)
    layers = [item for item in items if isinstance(item, PlotItem) and item.isVisible()]
    for layer in layers:
        if isinstance(layer, SlicedItem):
            layer.work_on(None)
    for layer in layers:
        with _within(layer, painter):
            painter.setClipRect(layer.boundingRect())
            if map_cell and isinstance(layer, FieldItem):
                yield from _print_coarsely(layer, painter, map_cell)
            else:
                yield from layer.print_on(painter)
    for axis, name in zip((plot.x_axis, plot.y_axis), plot.axis_names, strict=True):
        if not axis.isVisible():
            continue
        with _within(axis, painter):
            _print_ticks(axis, painter, plot.theme)
            _print_name(axis, name, painter, plot.theme)
    for legend in (item for item in items if isinstance(item, Legend)):
        with _within(legend, painter):
            legend.paint(painter)


def _print_coarsely(field: FieldItem, painter: QPainter, cell: float) -> Iterator[None]:
    """A field is sampled as finely as the device that it is printed on, and keeps its samples."""
    scrap = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(scrap) as coarse:
        coarse.scale(1 / cell, 1 / cell)
        yield from field.print_on(coarse)
    field.paint(painter)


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
    pen = theme.pen(Pen("muted"))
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

"""The base of every plot: themed, and without pyqtgraph's own menus and buttons."""

import html
import math
import time
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QFontMetricsF, QImage, QPaintEngine, QPainter, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from gemviz.drawing.geometry import Frame
from gemviz.drawing.marks import Axis, Pen
from gemviz.model.arrays import Floats
from gemviz.ui.theme import LIGHT, Theme
from gemviz.ui.widgets import described


def keeps_shapes(painter: QPainter) -> bool:
    """Tell whether the painter writes a vector file."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def frame_of(box: pg.ViewBox) -> Frame:
    (left, right), (bottom, top) = box.viewRange()
    return Frame(left, right, bottom, top, max(box.width(), 1.0), max(box.height(), 1.0))


def polygon(corners: Floats) -> QPolygonF:
    result: QPolygonF = pg.functions.create_qpolygonf(len(corners))
    if len(corners):
        np.copyto(pg.functions.ndarray_from_qpolygonf(result), corners)
    return result


class PlotItem(pg.GraphicsObject):
    """Covers a view box. Setters only mark it dirty; it does its work once, in `paint`."""

    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__()
        self.frame = frame_of(box)
        self.theme = LIGHT
        self._box = box
        self.setParentItem(box)
        self.setZValue(depth)
        box.sigRangeChanged.connect(self._follow_view)
        box.sigResized.connect(self._follow_view)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.invalidate()

    def invalidate(self) -> None:
        """Forget whatever was worked out for the old view or theme."""
        self.update()

    def print_on(self, painter: QPainter) -> Iterator[None]:
        """Paint for an export: in full, without the screen's short cuts, and in short steps."""
        self.paint(painter)
        yield

    def _follow_view(self, *_: object) -> None:
        frame = frame_of(self._box)
        if frame != self.frame:
            self.prepareGeometryChange()
            self.frame = frame
            self.invalidate()


SECONDS_PER_SLICE = 0.008


class SlicedItem(PlotItem):
    """A plot item that does slow work in short slices between events."""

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


class PlainAxis(pg.AxisItem):
    """One level of ticks, all labelled, with a suffix such as a percent sign."""

    def __init__(self, orientation: str) -> None:
        self._name = ""
        self._least_room: int | None = None
        super().__init__(orientation, maxTickLength=4)
        self._axis = Axis("", 0, 1)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=255)

    def set_name(self, name: str, colour: str) -> None:
        self._name = " ".join(name.split())
        self.setLabel(html.escape(self._name), color=colour)
        self.resizeEvent()

    def resizeEvent(self, event: object = None) -> None:
        """Shorten the name to the axis, and centre it."""
        if self._name and self.label is not None:
            # A name may reach a little past both ends.
            room = max(self.width(), self.height()) * 1.1
            metrics = QFontMetricsF(self.label.font())
            text = html.escape(metrics.elidedText(self._name, Qt.TextElideMode.ElideRight, room))
            if text != self.labelText:
                self.setLabel(text, **self.labelStyle)
        super().resizeEvent(event)

    def label_like(self, axis: Axis) -> None:
        """Take the ticks and labels that this axis asks for."""
        before = self._axis
        self._axis = axis
        if axis.ticks != before.ticks:
            self.setTicks([axis.ticks] if axis.ticks else None)
        if axis.numbered != self.style["showValues"]:
            self.setStyle(showValues=axis.numbered, tickLength=4 if axis.numbered else 0)

    def setRange(self, low: float, high: float) -> None:
        """An axis without numbers looks the same for any range, so it is not drawn again."""
        if self.style["showValues"]:
            super().setRange(low, high)
        else:
            self.range = [low, high]

    def fit_then_only_grow(self) -> None:
        """Take the room that the next labels need, and give none back until called again."""
        self._least_room = 0

    def _updateMaxTextSize(self, size: float) -> None:
        """pyqtgraph ignores shrinking by up to 10 pixels, so a picture would depend on the last."""
        step = 11 if self.orientation == "left" else 1
        room = math.ceil(size / step) * step
        if self._least_room is not None:
            room = self._least_room = max(room, self._least_room)
        super()._updateMaxTextSize(room)

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        line = self.style["tickFont"].pointSizeF() if self.style["tickFont"] else 9
        room = max(line, 9) * (8 if self.orientation == "bottom" else 3.3)
        least = abs(high - low) * room / max(pixels, room)
        if not (least > 0 and self.style["showValues"]):
            return []
        power = 10.0 ** math.floor(math.log10(least))
        steps = [power * step for step in (0.2, 0.5, 1, 2, 5, 10)]
        roomy = next(step for step in steps if step >= least)
        # One label alone gives no scale, so crowd them a little if need be.
        usable = [s for s in steps if s <= roomy and math.floor(high / s) > math.ceil(low / s)]
        spacing = max(usable, default=roomy)
        return [(max(spacing, 1) if self._axis.whole_numbers else spacing, 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decimals = max(0, -math.floor(math.log10(spacing))) if spacing else 0
        return [self._axis.label_at(round(value, decimals)) for value in values]


class Plot(pg.GraphicsView):
    """A view box with two axes. Subclasses add items to `box` and colour them in `restyle`."""

    # Room for half of the last tick's label.
    right_margin = 18

    def __init__(self, name: str, explanation: str) -> None:
        self._styled = False
        super().__init__()
        described(self, name, explanation)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAntialiasing(True)
        # Filling with one colour is quicker than copying pyqtgraph's kept picture of it.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.x_axis = PlainAxis("bottom")
        self.y_axis = PlainAxis("left")
        # A bare layout: pyqtgraph's PlotItem builds a large control panel that is never shown.
        self.grid = pg.GraphicsLayout()
        self.grid.setSpacing(0)
        self.grid.addItem(self.y_axis, 1, 0)
        self.grid.addItem(self.box, 1, 1)
        self.grid.addItem(self.x_axis, 2, 1)
        self.grid.layout.setRowStretchFactor(1, 100)
        self.grid.layout.setColumnStretchFactor(1, 100)
        self.x_axis.linkToView(self.box)
        self.y_axis.linkToView(self.box)
        self.setCentralItem(self.grid)
        self.theme = Theme.of(self)
        self._own_theme: Theme | None = None
        self.axis_names = ("", "")

    def name_axes(self, x_name: str, y_name: str) -> None:
        if (x_name, y_name) != self.axis_names:
            self.axis_names = x_name, y_name
            self._label_axes()

    def place_of(self, position: QPointF) -> QPointF:
        """Turn a position in the widget into the data's coordinates."""
        place: QPointF = self.box.mapSceneToView(self.in_scene(position))
        return place

    def in_scene(self, position: QPointF) -> QPointF:
        point: QPointF = self.viewportTransform().inverted()[0].map(position)
        return point

    def use_theme(self, theme: Theme) -> None:
        """Keep to this theme, whatever the system's."""
        self._own_theme = theme
        self.restyle()

    def restyle(self) -> None:
        """Apply the theme. A subclass calls this at the end of its constructor."""
        self._styled = True
        theme = self.theme = self._own_theme or Theme.of(self)
        self.setBackground(theme.paper)
        self.grid.setContentsMargins(
            *(round(size * theme.scale) for size in (4, 6, self.right_margin, 3))
        )
        for axis in (self.x_axis, self.y_axis):
            # Axes are drawn without smoothing, where any fraction of a pixel becomes a whole one.
            axis.setPen(theme.pen(Pen("muted", round(theme.scale) / theme.scale)))
            axis.setTextPen(theme.pen(Pen("muted")))
            axis.setTickFont(theme.font)
            # How far the first and last label may reach past the axis.
            axis.setStyle(hideOverlappingLabels=round((self.right_margin + 4) * theme.scale))
            axis.label.setFont(theme.font)
        self._label_axes()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        style_changed = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
        # Each move to another parent announces a change, which is seldom a real one.
        if style_changed and self._styled and Theme.of(self) != self.theme:
            self.restyle()

    def _label_axes(self) -> None:
        for axis, name in zip((self.x_axis, self.y_axis), self.axis_names, strict=True):
            axis.set_name(name, self.theme.ink)

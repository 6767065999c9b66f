"""The widgets that show a chart: one that is given it, and one that follows a workspace."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QGraphicsItem

from gemviz.drawing.marks import Chart, Mark, note_chart
from gemviz.state.live_chart import LiveChart
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.painter import paint_marks
from gemviz.ui.plots.plot import Plot, PlotItem


class MarksItem(PlotItem):
    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__(box, depth)
        self.marks: Sequence[Mark] = ()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        paint_marks(painter, self.marks, self.frame, self.theme)


class ChartView(Plot):
    """The picture of the chart's own marks is kept, so that `markers` over it move cheaply."""

    def __init__(self, name: str, explanation: str = "", *, with_legend: bool = True) -> None:
        super().__init__(name, explanation)
        self.chart = note_chart("")
        self._kept = MarksItem(self.box, depth=1)
        self._kept.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.markers = MarksItem(self.box, depth=2)
        self.legend = Legend(column=False)
        if with_legend:
            self.grid.addItem(self.legend, 0, 0, 1, 2)
        self.restyle()

    def sizeHint(self) -> QSize:
        """Ask for little: a chart takes whatever room is left over."""
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 7 * self.fontMetrics().height())

    def restyle(self) -> None:
        super().restyle()
        self._kept.restyle(self.theme)
        self.markers.restyle(self.theme)
        self.legend.show_entries(self.chart.legend, self.theme)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        for item, axis in ((self.x_axis, chart.x), (self.y_axis, chart.y)):
            # Unlike `setVisible`, these two also give up an axis's room, and take it again.
            if chart.has_axes and not item.isVisible():
                item.show()
            elif item.isVisible() and not chart.has_axes:
                item.hide()
            item.label_like(axis)
        self.name_axes(chart.x.name, chart.y.name)
        self._kept.show_marks(chart.marks)
        self.legend.show_entries(chart.legend, self.theme)
        x_range, y_range = [chart.x.low, chart.x.high], [chart.y.low, chart.y.high]
        if [x_range, y_range] != self.box.viewRange():
            self.box.setRange(xRange=x_range, yRange=y_range, padding=0)


class LiveChartView(ChartView):
    """While it is hidden, it draws nothing."""

    def __init__(self, live: LiveChart, *, with_legend: bool = True) -> None:
        super().__init__(live.title, live.explanation, with_legend=with_legend)
        self.live = live
        self._drawn_for: object = None
        for signal in live.follows:
            signal.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.live.mouse and event.buttons() & Qt.MouseButton.LeftButton:
            place = self.place_of(event.position())
            self.live.pick(place.x(), place.y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.live.mouse == "drag":
            self.mousePressEvent(event)

    def _follow(self, *_: object) -> None:
        if not self.isVisible():
            return
        inputs = self.live.inputs()
        if inputs != self._drawn_for:
            self._drawn_for = inputs
            self.show_chart(self.live.draw())
            shapes = Qt.CursorShape
            hand = shapes.PointingHandCursor if self.live.mouse else shapes.ArrowCursor
            self.viewport().setCursor(hand)
        self.markers.show_marks(self.live.markers(self.chart))

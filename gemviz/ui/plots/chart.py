"""A plot of curves under a legend."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QGraphicsItem

from gemviz.ui.plots.figures import Figure
from gemviz.ui.plots.layer import Layer
from gemviz.ui.plots.legend import Entry, Legend
from gemviz.ui.plots.plot import Plot
from gemviz.ui.theme import Theme


class FigureLayer(Layer):
    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__(box, depth)
        self.figures: Sequence[Figure] = ()

    def show_figures(self, figures: Sequence[Figure]) -> None:
        self.figures = figures
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for figure in self.figures:
            figure.draw(painter, self.frame)


class Chart(Plot):
    """Subclasses override `draw`. What moves often goes in `markers`, over the kept `curves`."""

    def __init__(self, name: str, explanation: str, x_suffix: str = "", y_suffix: str = "") -> None:
        super().__init__(name, explanation, x_suffix, y_suffix)
        self._stale = True
        self.curves, self.markers = FigureLayer(self.box, 1), FigureLayer(self.box, 2)
        self.curves.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.legend = Legend(column=False)
        self.grid.addItem(self.legend, 0, 0, 1, 2)

    def sizeHint(self) -> QSize:
        """Ask for little: a chart takes whatever room is left over."""
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 7 * self.fontMetrics().height())

    def restyle(self) -> None:
        super().restyle()
        self.redraw()

    def redraw(self) -> None:
        """Draw now or, while hidden, when next shown."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self.redraw()

    def draw(self) -> None:
        """Show the current state in the current theme."""
        raise NotImplementedError

    def still(self, theme: Theme) -> "Chart":
        """Return a copy in another theme that shows the present state, and follows no changes."""
        copy = _Still(self.accessibleName(), "")
        copy.wear(theme)
        own, self.theme = self.theme, theme
        try:
            self.draw()
            copy.x_axis.imitate(self.x_axis)
            copy.y_axis.imitate(self.y_axis)
            copy.name_axes(*self.axis_names)
            copy.show_chart(self.curves.figures, self.legend.entries, *self.box.viewRange())
            copy.markers.show_figures(self.markers.figures)
        finally:
            self.theme = own
            self.draw()
        return copy

    def show_chart(
        self,
        figures: Sequence[Figure],
        key: Sequence[Entry],
        x_range: tuple[float, float],
        y_range: tuple[float, float],
    ) -> None:
        self.curves.show_figures(figures)
        self.legend.show_entries(key, self.theme)
        if [list(x_range), list(y_range)] != self.box.viewRange():
            self.box.setRange(xRange=x_range, yRange=y_range, padding=0)


class _Still(Chart):
    def draw(self) -> None:
        """Keep what was given."""

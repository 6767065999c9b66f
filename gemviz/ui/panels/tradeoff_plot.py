"""The error bound and the unknown share against k. Clicking it sets k."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gemviz.state.k_scale import k_at, position_of
from gemviz.state.workspace import Workspace
from gemviz.ui.legend import Entry, Legend, line_swatch
from gemviz.ui.plot import Plot, round_up

ABOUT = "A larger k buys fewer unknowns with a higher error bound. Click or drag to set k."

# Up to this k the axis is linear. Beyond it, it is stretched like the slider.
MOST_LINEAR = 300


class TradeoffPlot(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Error bound and unknown share against k", ABOUT, y_suffix="%")
        self._document, self._tradeoff = workspace.document, workspace.tradeoff
        self._last_k = 0
        self._drawn_for: object = None
        self.name_axes("k", "share")
        self.x_axis.whole_numbers = True
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.area, self.points, self.bound, self.marker = (pg.PlotCurveItem() for _ in range(4))
        for item in (self.area, self.points, self.bound, self.marker):
            item.opts["antialias"] = True
            self.box.addItem(item, ignoreBounds=True)
        self.legend = Legend(column=False)
        self.grid.addItem(self.legend, 0, 1)
        self._tradeoff.changed.connect(self._draw)
        self._document.settings_changed.connect(self._draw)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        theme = self.theme
        self.marker.setPen(theme.pen(theme.accent, 2))
        entries = []
        for curve, pen, name, explanation in (
            (
                self.bound,
                theme.pen(theme.error, 1.8),
                "error bound",
                "The most that GEM errs, at the chosen confidence.",
            ),
            (
                self.points,
                theme.pen(theme.ink, 1.8),
                "unknown points",
                "The share of these points that get no answer.",
            ),
            (
                self.area,
                theme.pen(theme.muted, 1.4, Qt.PenStyle.DotLine),
                "unknown area",
                "The share of the points' bounding box that gets no answer.",
            ),
        ):
            curve.setPen(pen)
            entries.append(Entry(name, line_swatch(pen), explanation))
        self.legend.show_entries(entries, theme)
        self._draw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._tradeoff.rows:
            x = min(max(self.place_of(event.position()).x(), 0), self._x_of(self._last_k))
            k = round(x) if self._last_k <= MOST_LINEAR else k_at(x, self._last_k)
            self._document.set_k(min(max(k, 1), self._document.largest_k))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.mousePressEvent(event)

    def _x_of(self, k: int) -> float:
        return k if self._last_k <= MOST_LINEAR else position_of(k, self._last_k)

    def _draw(self) -> None:
        rows, settings = self._tradeoff.rows, self._document.settings
        self.box.childGroup.setVisible(bool(rows))
        if not rows:
            return
        k = self._document.k
        self._last_k = min(round(round_up(max(rows[-1].k, k))), self._document.largest_k)
        drawn_for = rows, self._last_k, settings.confidence, settings.any_k
        if drawn_for != self._drawn_for:
            self._drawn_for = drawn_for
            self._draw_curves()
        self.marker.setData([self._x_of(k)] * 2, [0, 100])

    def _draw_curves(self) -> None:
        rows = self._tradeoff.rows_up_to(self._last_k)
        x = np.array([self._x_of(row.k) for row in rows])
        self.bound.setData(x, 100 * np.array(self._tradeoff.bounds(rows)))
        self.points.setData(x, [100 * row.unknown_points for row in rows])
        self.area.setData(x, [100 * row.unknown_area for row in rows])
        if self._last_k <= MOST_LINEAR:
            self.x_axis.setTicks(None)
        else:
            powers = [10**power for power in range(len(str(self._last_k)))]
            self.x_axis.setTicks([[(self._x_of(k), f"{k:,}") for k in powers]])
        self.box.setRange(xRange=(0, self._x_of(self._last_k)), yRange=(-1, 102), padding=0)

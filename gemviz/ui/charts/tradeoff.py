"""The error bound and the unknown share against k. Clicking it sets k."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gemviz.model.outlines import round_up
from gemviz.state.every_k import k_at, position_of
from gemviz.state.figures import TRADEOFF
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.chart import Chart, Curve, Upright
from gemviz.ui.plots.legend import Entry, line_swatch

ABOUT = "A larger k buys more answers with a higher error bound. Click or drag to set k."
ABOUT_BOUND = "The most that the classifier errs, at the chosen confidence."
ABOUT_POINTS = "The share of these points that get no answer."
ABOUT_AREA = "The share of the points' bounding box that gets no answer."

# Up to this k the axis is linear. Beyond it, it is stretched like the slider.
MOST_LINEAR = 300


class TradeoffChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(TRADEOFF.title, ABOUT, y_suffix="%")
        self._document, self._tradeoff = workspace.document, workspace.tradeoff
        self._live = workspace.fitting
        self._last_k = 0
        self._drawn_for: object = None
        self.name_axes("k", "share")
        self.x_axis.whole_numbers = True
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._tradeoff.changed.connect(self.redraw)
        self._document.recipe_changed.connect(self._follow_settings)
        self._live.changed.connect(self._follow_settings)
        self.restyle()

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

    def _needs(self) -> tuple[int, object, bool]:
        """Return the end of the k axis and what else the curves depend on."""
        rows, settings = self._tradeoff.rows, self._document.recipe
        last_k = round(round_up(max(rows[-1].k if rows else 1, self._document.k)))
        return min(last_k, self._document.largest_k), settings.level, self._is_withheld()

    def _is_withheld(self) -> bool:
        result = self._live.result
        return bool(result and result.guarantee.withheld)

    def _follow_settings(self) -> None:
        if self._needs() != self._drawn_for:
            self.redraw()
        else:
            self._mark_k()

    def _mark_k(self) -> None:
        marker = Upright(self._x_of(self._document.k), self.theme.pen(self.theme.accent, 2))
        has_one_k = self._tradeoff.rows and not self._document.recipe.goes_by_class
        self.markers.show_figures([marker] if has_one_k else [])

    def draw(self) -> None:
        self._drawn_for = self._last_k, _, is_withheld = self._needs()
        theme, rows = self.theme, self._tradeoff.rows_up_to(self._last_k)
        x = [self._x_of(row.k) for row in rows]
        bound = Curve(x, 100 * np.array(self._tradeoff.bounds(rows)), theme.pen(theme.error, 1.8))
        points = Curve(x, [100 * row.unknown_points for row in rows], theme.pen(theme.ink, 1.8))
        dotted = theme.pen(theme.muted, 1.4, Qt.PenStyle.DotLine)
        area = Curve(x, [100 * row.unknown_area for row in rows], dotted)
        key = [
            Entry("bound", line_swatch(bound.pen), ABOUT_BOUND),
            Entry("no answer: points", line_swatch(points.pen), ABOUT_POINTS),
            Entry("area", line_swatch(area.pen), ABOUT_AREA),
        ]
        curves = [area, points, bound]
        if is_withheld:
            curves.remove(bound)
            key[0] = Entry("no guarantee", line_swatch(theme.pen(theme.paper)), ABOUT_BOUND)
        powers = [10**power for power in range(len(str(self._last_k)))]
        stretched = [[(self._x_of(k), f"{k:,}") for k in powers]]
        self.x_axis.setTicks(stretched if self._last_k > MOST_LINEAR else None)
        self.show_chart(curves, key, (0, self._x_of(self._last_k)), (-2, 102))
        self._mark_k()

"""The charts over all δ: the three rates, and the true labels' p-values."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt

from gemviz.model.histogram import Bins
from gemviz.model.tcm.best_possible import best_rates
from gemviz.state.workspace import Workspace
from gemviz.ui.online.step_charts import ABOUT_KINDS, kind_colours
from gemviz.ui.plots.chart import Chart
from gemviz.ui.plots.figures import Area, Curve, Figure, Upright
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.plots.plot import round_up
from gemviz.ui.theme import translucent

DELTAS = np.linspace(0.001, 0.5, 100)
ABOUT_RATES = "The share of the steps so far with each outcome, had δ been another."
ABOUT_BEST = (
    "What a predictor that knows the mechanism can reach: the fewest uncertain predictions, and "
    "the most empty ones."
)
ABOUT_P_VALUES = (
    "In a random order, the true labels' randomised p-values are uniform. That is why a share δ of "
    "them falls below δ."
)


class OverDeltaChart(Chart):
    def __init__(self, workspace: Workspace, name: str, explanation: str, suffix: str) -> None:
        super().__init__(name, explanation, suffix, suffix)
        self._workspace, self._per_unit = workspace, 100 if suffix else 1
        workspace.replay.playhead.changed.connect(self.redraw)
        workspace.document.tcm_changed.connect(self._mark_delta)

    def _mark_delta(self) -> None:
        x = self._per_unit * self._workspace.document.tcm.delta
        self.markers.show_figures([Upright(x, self.theme.pen(self.theme.accent, 2))])


class RatesChart(OverDeltaChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Rates against δ", ABOUT_RATES, "%")
        self._best_rates = lru_cache(maxsize=1)(lambda population: best_rates(population, DELTAS))
        self.name_axes("error rate δ that was asked for", "share of steps")
        self.restyle()

    def draw(self) -> None:
        result, seen = self._workspace.tcm.result, self._workspace.replay.playhead.seen
        theme, colours = self.theme, kind_colours(self.theme)
        figures: list[Figure] = [Curve([0, 50], [0, 50], theme.pen(theme.hatch))]
        key = []
        if result and seen:
            rates = result.run.rates(DELTAS, seen)
            for kind, about in ABOUT_KINDS.items():
                pen = theme.pen(colours[kind], 1.8)
                figures.append(Curve(100 * DELTAS, 100 * getattr(rates, kind), pen))
                key.append(Entry(kind, line_swatch(pen), about))
            if population := result.points.known_population:
                best = self._best_rates(population)
                for kind, shares in zip(("uncertain", "empty"), best, strict=True):
                    pen = theme.pen(colours[kind], 1.4, Qt.PenStyle.DashLine)
                    figures.append(Curve(100 * DELTAS, 100 * shares, pen))
                dashes = theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine)
                key.append(Entry("best possible", line_swatch(dashes), ABOUT_BEST))
        self.show_chart(figures, key, (0, 50), (-1, 101))
        self._mark_delta()


class PValuesChart(OverDeltaChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The true labels' p-values", ABOUT_P_VALUES, "")
        self.name_axes("p-value of the true label", "density")
        self.restyle()

    def draw(self) -> None:
        result, seen = self._workspace.tcm.result, self._workspace.replay.playhead.seen
        theme = self.theme
        p_values = result.run.true_p_values[:seen] if result else np.empty(0)
        x, heights = Bins.across(0, 1, 10).outline(p_values)
        bars = Area(x, 0, heights, translucent(theme.series[2], 0.45))
        uniform = Curve([0, 1], 1, theme.pen(theme.ink, 1.4, Qt.PenStyle.DashLine))
        key = [
            Entry("p-values", fill_swatch(bars.colour), ABOUT_P_VALUES),
            Entry("uniform", line_swatch(uniform.pen), ABOUT_P_VALUES),
        ]
        self.show_chart([bars, uniform], key, (0, 1), (0, round_up(max(heights.max(), 2))))
        self._mark_delta()

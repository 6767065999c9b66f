"""TCM's charts: counts and the martingale along the steps, and rates and p-values over all δ."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gemviz.model.outlines import Bins, round_up
from gemviz.model.tcm.best_possible import best_rates
from gemviz.model.tcm.martingale import ALARM
from gemviz.model.tcm.run import TcmRun, error_band
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.chart import Area, Chart, Curve, Figure, Trace, Upright
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

ABOUT_KINDS = {
    "errors": "Steps whose true label was not in the predicted set.",
    "uncertain": "Steps at which more than one label was predicted.",
    "empty": "Steps at which no label was predicted. Each is also an error.",
}
ABOUT_BAND = "Errors keep to δ·n. At each step they lie in this band with 95% probability."
ABOUT_MARTINGALE = (
    "The evidence against a random order (a martingale) starts at 1. If the order is "
    f"random, the chance of ever reaching {ALARM:g} is at most {1 / ALARM:.0%}. "
    "Staying low proves nothing."
)


def kind_colours(theme: Theme) -> dict[str, str]:
    return {"errors": theme.error, "uncertain": theme.series[1], "empty": theme.series[0]}


class StepChart(Chart):
    """A chart of the whole run, veiled beyond a cursor. Clicking it moves the replay."""

    def __init__(self, workspace: Workspace, name: str, explanation: str) -> None:
        super().__init__(name, explanation)
        self._workspace, self._playhead = workspace, workspace.replay.playhead
        self.x_axis.whole_numbers = True
        workspace.tcm.changed.connect(self.redraw)
        self._playhead.changed.connect(self._mark_step)

    def draw(self) -> None:
        if result := self._workspace.tcm.result:
            figures, key, y_range = self._content(result.run)
            self.show_chart(figures, key, (0, len(result.points)), y_range)
        else:
            self.show_chart([], [], (0, 1), (0, 1))
        self._mark_step()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._playhead.seek(max(round(self.place_of(event.position()).x()) - 1, 0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.mousePressEvent(event)

    def _content(self, run: TcmRun) -> tuple[list[Figure], list[Entry], tuple[float, float]]:
        raise NotImplementedError

    def _mark_step(self) -> None:
        theme, seen = self.theme, self._playhead.seen
        (_, last), (low, high) = self.box.viewRange()
        veil = Area([seen, last], low, high, translucent(theme.paper, 0.72))
        cursor = Upright(seen, theme.pen(theme.accent, 2))
        self.markers.show_figures([veil, cursor] if self._playhead.replaying else [])


class CountsChart(StepChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Errors, uncertain and empty predictions", ABOUT_BAND)
        self.y_axis.whole_numbers = True
        workspace.online.changed.connect(self.redraw)
        self.restyle()

    def _content(self, run: TcmRun) -> tuple[list[Figure], list[Entry], tuple[float, float]]:
        theme, settings = self.theme, self._workspace.online.options
        delta, walk = settings.delta, settings.as_walk
        self.name_axes("step n", "excess errors" if walk else "count")
        counts = run.counts(delta)
        steps = np.unique(np.linspace(0, len(run), 40).round()).astype(np.intp)
        shift = delta * steps if walk else 0 * steps
        low, high = (edge - shift for edge in error_band(steps, delta))
        series = {kind: getattr(counts, kind) for kind in ABOUT_KINDS}
        if walk:
            series = {"errors": counts.errors - delta * np.arange(1, len(run) + 1)}

        band = Area(steps, low, high, translucent(theme.muted, 0.28))
        line = Curve(steps, delta * steps - shift, theme.pen(theme.muted, 1))
        pens = {kind: theme.pen(colour, 1.8) for kind, colour in kind_colours(theme).items()}
        traces = [Trace(values, pens[kind]) for kind, values in reversed(series.items())]
        key = [Entry(kind, line_swatch(pens[kind]), ABOUT_KINDS[kind]) for kind in series]
        key.append(Entry("95% band" if walk else "δ·n", fill_swatch(band.colour), ABOUT_BAND))
        everything = np.concatenate((low, high, *series.values()))
        # Round ends keep the axis still while δ moves a little.
        below, above = -float(everything.min()), max(float(everything.max()), 1)
        y_range = -1.07 * round_up(below) if below > 0 else 0.0, 1.07 * round_up(above)
        return [band, line, *traces], key, y_range


class MartingaleChart(StepChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Evidence against a random order", ABOUT_MARTINGALE)
        self.name_axes("step n", "evidence")
        self.y_axis.whole_numbers = self.y_axis.exponents = True
        self.restyle()

    def _content(self, run: TcmRun) -> tuple[list[Figure], list[Entry], tuple[float, float]]:
        theme, level = self.theme, math.log10(ALARM)
        exponents = run.log_martingale / math.log(10)
        evidence = Trace(exponents, theme.pen(theme.ink, 1.5))
        alarm = Curve([0, len(run)], level, theme.pen(theme.error, 1.4, Qt.PenStyle.DashLine))
        key = [
            Entry("evidence (martingale)", line_swatch(evidence.pen), ABOUT_MARTINGALE),
            Entry(f"alarm at {ALARM:g}", line_swatch(alarm.pen), ABOUT_MARTINGALE),
        ]
        low, high = min(float(exponents.min()), 0), max(float(exponents.max()), level)
        pad = 0.1 * (high - low)
        return [alarm, evidence], key, (low - pad, high + pad)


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
        workspace.online.changed.connect(self._mark_delta)

    def _mark_delta(self) -> None:
        x = self._per_unit * self._workspace.online.options.delta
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
        if result:
            rates = result.run.rates(DELTAS, seen)
            for kind, about in ABOUT_KINDS.items():
                pen = theme.pen(colours[kind], 1.8)
                if seen:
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

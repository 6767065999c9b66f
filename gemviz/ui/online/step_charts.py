"""The charts along the steps: the counts against δ·n, and the martingale."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gemviz.model.tcm.order import ALARM
from gemviz.model.tcm.run import TcmRun
from gemviz.model.tcm.significance import error_band
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.chart import Chart
from gemviz.ui.plots.figures import Area, Curve, Figure, Trace, Upright
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

ABOUT_KINDS = {
    "errors": "Steps whose true label was not in the predicted set.",
    "uncertain": "Steps at which more than one label was predicted.",
    "empty": "Steps at which no label was predicted. Each is also an error.",
}
ABOUT_BAND = "Errors keep to δ·n. At each step they lie in this band with 95% probability."
ABOUT_MARTINGALE = (
    "The wealth of a gambler who starts with 1 and bets that the order is not random. If it is "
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
        workspace.document.tcm_changed.connect(self.redraw)
        self.restyle()

    def _content(self, run: TcmRun) -> tuple[list[Figure], list[Entry], tuple[float, float]]:
        theme, settings = self.theme, self._workspace.document.tcm
        delta, walk = settings.delta, settings.as_walk
        self.name_axes("step n", "errors − δ·n" if walk else "count")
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
        y_range = 1.05 * float(everything.min()), 1.05 * max(float(everything.max()), 1)
        return [band, line, *traces], key, y_range


class MartingaleChart(StepChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The martingale", ABOUT_MARTINGALE)
        self.name_axes("step n", "wealth")
        self.y_axis.whole_numbers = self.y_axis.exponents = True
        self.restyle()

    def _content(self, run: TcmRun) -> tuple[list[Figure], list[Entry], tuple[float, float]]:
        theme, level = self.theme, math.log10(ALARM)
        exponents = run.log_martingale / math.log(10)
        wealth = Trace(exponents, theme.pen(theme.ink, 1.5))
        alarm = Curve([0, len(run)], level, theme.pen(theme.error, 1.4, Qt.PenStyle.DashLine))
        key = [
            Entry("martingale", line_swatch(wealth.pen), ABOUT_MARTINGALE),
            Entry(f"alarm at {ALARM:g}", line_swatch(alarm.pen), ABOUT_MARTINGALE),
        ]
        low, high = min(float(exponents.min()), 0), max(float(exponents.max()), level)
        pad = 0.1 * (high - low)
        return [alarm, wealth], key, (low - pad, high + pad)

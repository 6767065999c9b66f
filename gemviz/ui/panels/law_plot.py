"""The Beta(k, N − k) density, with its mean and the tail beyond the bound."""

import numpy as np
from PySide6.QtCore import Qt

from gemviz.model.guarantee import percent_rounded_up
from gemviz.model.law import ErrorLaw
from gemviz.state.analysis import Analysis
from gemviz.ui.plots.chart import Chart
from gemviz.ui.plots.figures import Area, Curve, Figure, Upright
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.plots.plot import round_up
from gemviz.ui.theme import translucent

ABOUT = (
    "Another sample of the same size would give another classifier, with another probability of "
    "a wrong label. This curve shows how that probability varies, whatever makes the data."
)
ABOUT_MEAN = "The error to expect: k divided by the number of points, N."
ABOUT_TAIL = "The unlucky samples, whose classifier errs more often than the bound says."


def error_range(law: ErrorLaw, bound: float) -> tuple[float, float]:
    """Return a range that holds the law and the bound, and stays put for nearby k."""
    high = max(law.mean + 5 * law.standard_deviation, 1.05 * bound)
    low = max(law.mean - 5 * law.standard_deviation, 0.0)
    if low < 0.6 * high:
        return 0.0, min(round_up(high), 1.0)
    step = round_up((high - low) / 2)
    return float(low // step * step), min(float(high // step * step + step), 1.0)


class LawPlot(Chart):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__("The law of the error", ABOUT, x_suffix="%")
        self._analysis = analysis
        self.name_axes("probability of a wrong label", "density")
        self.y_axis.setStyle(showValues=False, tickLength=0)
        analysis.changed.connect(self.draw)
        self.restyle()

    def draw(self) -> None:
        if self._analysis.result is None:
            self.show_chart([], [], (0, 100), (0, 1))
            return
        theme, guarantee = self.theme, self._analysis.result.guarantee
        law, bound = guarantee.law, guarantee.bound
        low, high = error_range(law, bound)
        errors, beyond = np.linspace(low, high, 120), np.linspace(bound, high, 40)
        density = law.density(errors)
        top = 1.06 * density.max()
        curve = Curve(100 * errors, density / top, theme.pen(theme.ink, 1.8))
        tail = Area(100 * beyond, 0, law.density(beyond) / top, translucent(theme.error, 0.45))
        mean = Upright(100 * law.mean, theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine))
        key = [
            Entry(f"Beta({law.k}, {law.n - law.k})", line_swatch(curve.pen), ABOUT),
            Entry(f"mean {100 * law.mean:.3g}%", line_swatch(mean.pen), ABOUT_MEAN),
            Entry(f"over {percent_rounded_up(bound)}", fill_swatch(tail.colour), ABOUT_TAIL),
        ]
        figures: list[Figure] = [
            tail,
            curve,
            mean,
            Upright(100 * bound, theme.pen(theme.error, 1.8)),
        ]
        self.show_chart(figures, key, (100 * low, 100 * high), (0, 1))

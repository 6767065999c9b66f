"""The Beta(k, N − k) density, with its mean and the tail beyond the bound."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from gemviz.model.guarantee import Guarantee, percent_rounded_up
from gemviz.model.law import ErrorLaw
from gemviz.state.analysis import Analysis
from gemviz.ui.legend import Entry, Legend, fill_swatch, line_swatch
from gemviz.ui.plot import Plot, round_up
from gemviz.ui.theme import translucent

ABOUT = (
    "Another sample of the same size would give another classifier, with another probability of "
    "a wrong label. This curve shows how that probability varies, whatever makes the data."
)


def error_range(law: ErrorLaw, bound: float) -> tuple[float, float]:
    """Return a range that holds the law and the bound, and stays put for nearby k."""
    high = max(law.mean + 5 * law.standard_deviation, 1.05 * bound)
    low = max(law.mean - 5 * law.standard_deviation, 0.0)
    if low < 0.6 * high:
        return 0.0, min(round_up(high), 1.0)
    step = round_up((high - low) / 2)
    return float(low // step * step), min(float(high // step * step + step), 1.0)


class LawPlot(Plot):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__("The law of the error", ABOUT, x_suffix="%")
        self._analysis = analysis
        self._guarantee: Guarantee | None = None
        self.name_axes("probability of a wrong label", "density")
        self.y_axis.setStyle(showValues=False, tickLength=0)
        self.tail, self.curve, self.mean, self.bound = (pg.PlotCurveItem() for _ in range(4))
        for item in (self.tail, self.curve, self.mean, self.bound):
            item.opts["antialias"] = True
            self.box.addItem(item, ignoreBounds=True)
        self.legend = Legend(column=False)
        self.grid.addItem(self.legend, 0, 1)
        analysis.changed.connect(self._follow)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        theme = self.theme
        self.curve.setPen(theme.pen(theme.ink, 1.8))
        self.mean.setPen(theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine))
        self.bound.setPen(theme.pen(theme.error, 1.8))
        self.tail.setPen(None)
        self.tail.setBrush(translucent(theme.error, 0.45))
        self.tail.setFillLevel(0)
        self._draw()

    def _follow(self) -> None:
        result = self._analysis.result
        guarantee = result.guarantee if result else None
        if guarantee != self._guarantee:
            self._guarantee = guarantee
            self._draw()

    def _draw(self) -> None:
        guarantee = self._guarantee
        self.box.childGroup.setVisible(guarantee is not None)
        self.legend.show_entries(self._key(guarantee) if guarantee else [], self.theme)
        if guarantee is None:
            return
        law, bound = guarantee.law, guarantee.bound
        low, high = error_range(law, bound)
        errors, beyond = np.linspace(low, high, 160), np.linspace(bound, high, 60)
        density = law.density(errors)
        top = 1.06 * density.max()
        self.curve.setData(100 * errors, density / top)
        self.tail.setData(100 * beyond, law.density(beyond) / top)
        self.mean.setData([100 * law.mean] * 2, [0, float(law.density(law.mean)) / top])
        self.bound.setData([100 * bound] * 2, [0, 1])
        self.box.setRange(xRange=(100 * low, 100 * high), yRange=(0, 1), padding=0)

    def _key(self, guarantee: Guarantee) -> list[Entry]:
        law = guarantee.law
        return [
            Entry(f"Beta({law.k}, {law.n - law.k})", line_swatch(self.curve.opts["pen"]), ABOUT),
            Entry(
                f"mean {100 * law.mean:.3g}%",
                line_swatch(self.mean.opts["pen"]),
                "The error to expect: k divided by the number of points, N.",
            ),
            Entry(
                f"over {percent_rounded_up(guarantee.bound)}",
                fill_swatch(translucent(self.theme.error, 0.45)),
                "The unlucky samples, whose classifier errs more often than the bound says.",
            ),
        ]

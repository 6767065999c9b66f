"""A sequence of numbers, each within or outside the band that was predicted for it."""

import math

import numpy as np
from PySide6.QtGui import QPen

from gemviz.model.arrays import Floats, Mask
from gemviz.model.tcm.value_models import MODELS
from gemviz.model.tcm.values import ValueRun
from gemviz.model.wording import exact_percent
from gemviz.ui.plots.chart import Area, Chart, Dots
from gemviz.ui.plots.legend import Entry, dot_swatch, fill_swatch
from gemviz.ui.theme import translucent

ABOUT_BAND = "The values that TCM allowed at each step, knowing only those before it."
# No figure has room for more, and each takes a search.
MOST_BAND_STEPS = 2_000
CELLS_A_SIDE = 500
MARGIN = 0.08


class BandChart(Chart):
    def __init__(self, run: ValueRun, delta: float, name: str) -> None:
        super().__init__("Values and their prediction band", ABOUT_BAND)
        self._run, self._delta = run, delta
        self._every = math.ceil(len(run) / MOST_BAND_STEPS)
        self._band = run.band(delta, self._every)
        self.x_axis.whole_numbers = True
        self.y_axis.whole_numbers = MODELS[run.model].whole_numbers
        self.name_axes("step n", name)
        self.restyle()

    def draw(self) -> None:
        theme, count, missed = self.theme, len(self._run), self._run.errors(self._delta)
        y_range, width = self._y_range(), float(np.clip(20 / math.sqrt(count), 0.5, 1.6))
        band = self._area(y_range)
        inside = self._dots(~missed, y_range, theme.pen(theme.ink, width))
        outside = self._dots(missed, y_range, theme.pen(theme.error, 1.5 * width))
        key = [
            Entry(f"{exact_percent(1 - self._delta)} band", fill_swatch(band.colour), ABOUT_BAND),
            Entry("inside", dot_swatch(theme.ink, 4), "Values that were predicted."),
            Entry("outside: an error", dot_swatch(theme.error, 6), "Values that were not."),
        ]
        margin = 0.5 + count / 100
        self.show_chart([band, inside, outside], key, (1 - margin, count + margin), y_range)

    def _dots(self, shown: Mask, y_range: tuple[float, float], pen: QPen) -> Dots:
        """Of values that would cover one another, one is drawn."""
        steps, values, (low, high) = np.flatnonzero(shown) + 1, self._run.values[shown], y_range
        places = np.column_stack((steps / len(self._run), (values - low) / (high - low)))
        _, apart = np.unique((CELLS_A_SIDE * places).round(), axis=0, return_index=True)
        return Dots(steps[apart], values[apart], pen)

    def _ends(self) -> tuple[Floats, Floats]:
        """A count in the band gets a whole cell, so that it lies inside and not on the edge."""
        half = 0.5 * self.y_axis.whole_numbers
        return self._band.low - half, self._band.high + half

    def _y_range(self) -> tuple[float, float]:
        """Show all values and the usual band. The first few bands can be vast."""
        finite = [end[np.isfinite(end)] for end in self._ends()]
        shown = np.append(self._run.values, [np.median(end) for end in finite if len(end)])
        low, high = float(shown.min()), float(shown.max())
        margin = MARGIN * (high - low or abs(high) or 1)
        return low - margin, high + margin

    def _area(self, y_range: tuple[float, float]) -> Area:
        """Each prediction stays level across its step. An empty one has no height."""
        low, high = (np.nan_to_num(end.clip(*y_range), nan=y_range[0]) for end in self._ends())
        edges = 0.5 + np.minimum(self._every * np.arange(len(low) + 1), len(self._run))
        colour = translucent(self.theme.classes[0], 0.2)
        return Area(edges.repeat(2)[1:-1], low.repeat(2), high.repeat(2), colour)

"""The curves and histograms of the law plot. Errors are shares here, and percent on the axis."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from gemviz.model.arrays import Floats
from gemviz.model.guarantee import percent_rounded_up
from gemviz.model.histogram import Bins, staircase
from gemviz.model.law import ErrorLaw
from gemviz.model.validation.split_law import SplitLaw
from gemviz.state.validation.run import Run
from gemviz.ui.plots.figures import Area, Curve, Figure, Upright
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.plots.plot import round_up
from gemviz.ui.theme import Theme, translucent

ABOUT_LAW = (
    "Another sample of the same size would give another classifier, with another probability of "
    "a wrong label. This curve shows how that probability varies, whatever makes the data."
)
ABOUT_MEAN = "The error to expect: k divided by the number of points, N."
ABOUT_TAIL = "The unlucky samples, whose classifier errs more often than the bound says."
BINS = 36

Law = ErrorLaw | SplitLaw


def law_name(law: Law, mirrored: bool) -> str:
    if isinstance(law, SplitLaw):
        return f"Beta-binomial({law.test_rows}, {law.k}, {law.n - law.k})"
    return f"Beta({law.n - law.k}, {law.k})" if mirrored else f"Beta({law.k}, {law.n - law.k})"


def error_range(laws: Sequence[Law], errors: Sequence[Floats], bound: float) -> tuple[float, float]:
    """Return a range that holds the laws, the errors and the bound, and stays put for nearby k."""
    ends = [law.mean + side * 5 * law.standard_deviation for law in laws for side in (-1, 1)]
    ends += [end for values in errors if len(values) for end in (values.min(), values.max())]
    low, high = max(min(ends), 0.0), max(*ends, 1.05 * bound)
    if low < 0.6 * high:
        return 0.0, min(round_up(high), 1.0)
    step = round_up((high - low) / 2)
    return float(low // step * step), min(float(high // step * step + step), 1.0)


class LawFigures:
    """Collects figures and their key over one range of errors.

    With `mirrored`, the axis shows one minus the error, as the interval example wants.
    """

    def __init__(
        self, theme: Theme, span: tuple[float, float], cumulative: bool, mirrored: bool
    ) -> None:
        self._theme, self._span = theme, span
        self._cumulative, self._mirrored = cumulative, mirrored
        self._law_top = self._bar_top = 0.0
        self.figures: list[Figure] = []
        self.key: list[Entry] = []

    @property
    def x_range(self) -> tuple[float, float]:
        low, high = sorted(self._x(np.array(self._span)).tolist())
        return low, high

    @property
    def y_range(self) -> tuple[float, float]:
        """Real GEM's errors can pile up near zero. That bar is cut to keep the law legible."""
        top = min(max(self._law_top, self._bar_top), 2 * self._law_top)
        return 0.0, 1.06 * top

    def bins(self, run: Run) -> Bins:
        return Bins.across(*self._span, BINS, run.experiment.step)

    def add_law(self, law: Law, pen: QPen, pinned: bool = False) -> None:
        errors = np.linspace(*self._span, 160)
        heights = self._share(law.cdf(errors)) if self._cumulative else law.density(errors)
        self._law_top = max(self._law_top, float(heights.max()), float(self._cumulative))
        self.figures.append(Curve(self._x(errors), heights, pen))
        name = law_name(law, self._mirrored) + (", pinned" if pinned else "")
        self.key.append(Entry(name, line_swatch(pen), ABOUT_LAW))

    def add_mean_and_bound(self, law: Law, bound: float, with_mean: bool) -> None:
        theme = self._theme
        tint = translucent(theme.error, 0.45)
        if with_mean:
            mean = Upright(100 * law.mean, theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine))
            self.figures.append(mean)
            self.key.append(Entry(f"mean {100 * law.mean:.3g}%", line_swatch(mean.pen), ABOUT_MEAN))
        if not self._cumulative:
            beyond = np.linspace(bound, self._span[1], 40)
            self.figures.append(Area(100 * beyond, 0, law.density(beyond), tint))
        self.figures.append(Upright(100 * bound, theme.pen(theme.error, 1.8)))
        self.key.append(Entry(f"over {percent_rounded_up(bound)}", fill_swatch(tint), ABOUT_TAIL))

    def add_trials(self, run: Run, errors: Floats, pen: QPen, name: str, filled: bool) -> None:
        if self._cumulative:
            places, shares = staircase(errors, *self._span)
            heights = self._share(shares)
        else:
            places, heights = self.bins(run).outline(errors)
        self._bar_top = max(self._bar_top, float(heights.max()))
        swatch = line_swatch(pen)
        if filled and not self._cumulative:
            tint = translucent(pen.color().name(), 0.35)
            self.figures.append(Area(self._x(places), 0, heights, tint))
            swatch = fill_swatch(tint)
        self.figures.append(Curve(self._x(places), heights, pen))
        about = f"{len(errors):,} trials: {run.title}, N = {run.experiment.source.n:,}."
        self.key.append(Entry(name, swatch, about))

    def marker(self, error: float) -> Upright:
        return Upright(float(self._x(np.array(error))), self._theme.pen(self._theme.classes[1], 2))

    def error_at(self, x: float) -> float:
        return 1 - x / 100 if self._mirrored else x / 100

    def _x(self, errors: Floats) -> Floats:
        return 100 * self._share(errors)

    def _share(self, shares: Floats) -> Floats:
        return 1 - shares if self._mirrored else shares

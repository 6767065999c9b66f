"""The Beta(k, N − k) law with its mean and its tail, and what is promised of one classifier.

Errors are shares in the code, and percent on the axis.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from gemviz.analysis.fit import FitResult
from gemviz.analysis.runs import Run
from gemviz.drawing.captions import bounded_laws, why_withheld
from gemviz.drawing.marks import (
    Area,
    Axis,
    Brick,
    Chart,
    Curve,
    Entry,
    Fill,
    Mark,
    Pen,
    Upright,
    note_chart,
)
from gemviz.drawing.palette import class_colour, series_colour
from gemviz.drawing.scales import Bins, error_range
from gemviz.model.arrays import Floats
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw, law_name
from gemviz.model.wording import percent_rounded_up, three_digit_percent

ABOUT_LAW = (
    "Another sample of the same size would give another classifier, with another probability of "
    "a wrong label. This curve shows how that probability varies, whatever makes the data."
)
ABOUT_MEAN = "The error to expect: k divided by the number of points, N."
ABOUT_TAIL = "The unlucky samples, whose classifier errs more often than the bound says."
ABOUT_MEASURED = "The share of the new points that this very classifier labelled wrongly."
PROMISE_AXIS = "error, had you drawn another data set"

LAW_PEN = Pen("ink", 1.8)
BINS = 36
# While there are few trials, this many bricks reach the top of the law.
BRICKS_TO_TOP = 12
# A bar may be this many times as high as the law. More would leave the law too flat to read.
MAX_BAR_HEIGHT = 2.5

Law = ErrorLaw | SplitLaw


class LawPlot:
    """Collects laws and histograms over one `span` of errors, to make a chart of them.

    Args:
        cumulative: Whether it shows distribution functions, in place of densities.
        mirrored: Whether the axis shows one minus the error, as the interval example wants.

    Attributes:
        room_for_bars: Whether to leave room for a histogram's usual scatter above the law, which
            keeps the axis still while the bars grow.
    """

    def __init__(
        self, span: tuple[float, float], cumulative: bool = False, mirrored: bool = False
    ) -> None:
        self._span = span
        self._cumulative = cumulative
        self._mirrored = mirrored
        self._highest_law = 0.0
        self._highest_bar = 0.0
        self.room_for_bars = False
        self.marks: list[Mark] = []
        self.legend: list[Entry] = []

    def chart(self, x_name: str, y_name: str) -> Chart:
        low, high = sorted(self.x_of(np.array(self._span)).tolist())
        y_axis = Axis(y_name, 0.0, self.top, numbered=self._cumulative)
        return Chart(Axis(x_name, low, high, "%"), y_axis, self.marks, self.legend)

    @property
    def top(self) -> float:
        """The end of the y axis, which is above every law and every bar."""
        room = self._highest_law
        if self.room_for_bars and not self._cumulative:
            room *= 1.2
        return 1.06 * max(room, self._highest_bar)

    def x_of(self, errors: Floats) -> Floats:
        """Place errors on the axis."""
        return 100 * self._as_shown(errors)

    def bins(self, run: Run) -> Bins:
        return Bins.across(*self._span, BINS, run.experiment.step)

    def add_law(self, law: Law, pen: Pen = LAW_PEN, name: str = "") -> None:
        # A narrow law on a wide axis needs places of its own.
        near_its_mean = law.mean + law.standard_deviation * np.linspace(-4, 6, 60)
        errors = np.union1d(np.linspace(*self._span, 100), near_its_mean.clip(*self._span))
        if self._cumulative:
            heights = self._as_shown(law.cdf(errors))
            self._highest_law = 1.0
        else:
            heights = law.density(errors)
            self._highest_law = max(self._highest_law, float(heights.max()))
        self.marks.append(Curve(self.x_of(errors), heights, pen))
        self.legend.append(Entry(name or law_name(law, self._mirrored), pen, ABOUT_LAW))

    def add_other_law(self, law: Law, colour: str, is_pinned: bool = False) -> None:
        """Add a dashed law, to compare with the main one."""
        name = law_name(law, self._mirrored)
        self.add_law(law, Pen(colour, 1.5, "dashed"), f"{name}, pinned" if is_pinned else name)

    def add_mean(self, law: Law) -> None:
        mean = Upright(100 * law.mean, Pen("muted", 1.4, "dashed"))
        self.marks.append(mean)
        self.legend.append(Entry(f"mean {mean.x:.3g}%", mean.pen, ABOUT_MEAN))

    def add_bound(self, law: Law, bound: float) -> None:
        """Mark the bound, and shade the law's tail beyond it."""
        fill = Fill("error", 0.45)
        if not self._cumulative:
            beyond = np.linspace(bound, self._span[1], 40)
            self.marks.append(Area(100 * beyond, 0, law.density(beyond), fill))
        self.marks.append(Upright(100 * bound, Pen("error", 1.8)))
        self.legend.append(Entry(f"over {percent_rounded_up(bound)}", fill, ABOUT_TAIL))

    def add_trials(
        self, run: Run, errors: Floats, pen: Pen, name: str, opacity: float, area: float = 1.0
    ) -> None:
        """Add a histogram, which has this share of the law's `area`. Opacity 0 leaves it hollow.

        Real GEM's errors can pile up near zero. Such a histogram is scaled down, and says so.
        """
        if self._cumulative:
            places = np.linspace(*self._span, 400)
            counts = np.searchsorted(np.sort(errors), places, side="right")
            heights = self._as_shown(counts / max(len(errors), 1))
        else:
            places, densities = self.bins(run).outline(errors)
            heights = area * densities
            divisor = math.ceil(heights.max() / self._bar_limit(run))
            if divisor > 1:
                heights /= divisor
                name = f"{name} (height ÷ {divisor})"
        self.make_room_for(run, heights)
        form = "The distribution function" if self._cumulative else "The histogram"
        about = f"{form} of {len(errors):,} trials: {run.title}, N = {run.experiment.n:,}."
        if opacity and not self._cumulative:
            fill = Fill(pen.colour, opacity)
            self.marks.append(Area(self.x_of(places), 0, heights, fill))
            self.legend.append(Entry(name, fill, about))
        else:
            self.legend.append(Entry(name, pen, about))
        self.marks.append(Curve(self.x_of(places), heights, pen))

    def make_room_for(self, run: Run, bars: Floats) -> None:
        self._highest_bar = max(self._highest_bar, min(float(bars.max()), self._bar_limit(run)))
        self.room_for_bars = True

    def area_of_bricks(self, run: Run, count: int) -> float:
        """Return the share of the law's area that so many bricks have, up to all of it."""
        width = float(np.diff(self.bins(run).edges)[0])
        return min(count * width * self._brick_height(run), 1.0)

    def brick(self, run: Run, errors: Floats, colour: str) -> Brick:
        """Return the last of these errors as a brick, on top of the others in its bin."""
        bins = self.bins(run)
        places = bins.index_of(errors).clip(0)
        pile = np.count_nonzero(places == places[-1])
        sides = self.x_of(bins.edges[places[-1] : places[-1] + 2])
        levels = np.array((pile - 1, pile)) * self._brick_height(run)
        return Brick(np.column_stack((sides, levels)), colour)

    def trials_at(self, x: float, run: Run, errors: Iterable[Floats]) -> list[int]:
        """Return the trials in the bar at this place of the axis."""
        bins = self.bins(run)
        (wanted,) = bins.index_of(self._as_shown(np.array(x / 100)))
        in_bar = np.any([bins.index_of(values) == wanted for values in errors], axis=0)
        return np.flatnonzero(in_bar).tolist()

    def _brick_height(self, run: Run) -> float:
        return self._peak(run) / BRICKS_TO_TOP

    def _bar_limit(self, run: Run) -> float:
        return MAX_BAR_HEIGHT * self._peak(run)

    def _peak(self, run: Run) -> float:
        law = run.experiment.law
        # On a wide axis, even steps can miss a narrow law.
        return float(law.density(np.append(np.linspace(*self._span, 160), law.mean)).max())

    def _as_shown(self, shares: Floats) -> Floats:
        return 1 - shares if self._mirrored else shares


def promise_span(
    results: Iterable[FitResult], pinned: Sequence[ErrorLaw] = (), measured: float | None = None
) -> tuple[float, float]:
    """Return a range of errors that holds what `promise_chart` shows of any of these fits."""
    laws = [each for result in results for each in bounded_laws(result)]
    if not laws:
        return 0.0, 1.0
    errors = [] if measured is None else [np.array([measured])]
    largest_bound = max(each.bound for each in laws)
    return error_range([*(each.law for each in laws), *pinned], errors, largest_bound)


def promise_chart(
    result: FitResult | None,
    span: tuple[float, float] = (0.0, 1.0),
    pinned: Sequence[ErrorLaw] = (),
    measured: float | None = None,
) -> Chart:
    """Chart the law behind a fit's bound, or that of each class with a risk of its own.

    Args:
        pinned: Other laws, to compare with.
        measured: The share of some new points that the fit labelled wrongly.
    """
    if result is None:
        return Chart(Axis(PROMISE_AXIS, 0, 100, "%"), Axis("how likely", 0, 1, numbered=False))
    if result.guarantee.withheld:
        return note_chart(why_withheld(result))
    plot = LawPlot(span)
    own = bounded_laws(result)
    others = [law for law in pinned if law not in [each.law for each in own]]
    for index, other in enumerate(others):
        plot.add_other_law(other, series_colour(index), is_pinned=True)
    for law, bound, label, name in own:
        if label is None:
            plot.add_law(law)
            if measured is None:
                plot.add_mean(law)
            plot.add_bound(law, bound)
        else:
            plot.add_law(law, Pen(class_colour(label), 1.8), name)
            plot.marks.append(Upright(100 * bound, Pen(class_colour(label), 1.4, "dashed")))
    if measured is not None:
        pen = Pen("ink", 3, "dotted")
        plot.marks.append(Upright(100 * measured, pen))
        plot.legend.append(Entry(f"measured {three_digit_percent(measured)}", pen, ABOUT_MEASURED))
    return plot.chart(PROMISE_AXIS, "how likely")

"""Charts over many values of k: the trade-off, two methods compared, and cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple

from gemviz.analysis import crossvalidate
from gemviz.analysis.fit import FitResult
from gemviz.drawing.marks import Axis, Chart, Curve, Dots, Entry, Mark, Pen, Upright, note_chart
from gemviz.drawing.palette import series_colour
from gemviz.drawing.scales import k_at, position_of, round_up
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.base import Method
from gemviz.model.methods.registry import METHODS
from gemviz.model.validation.folds import ScoreAtK

ABOUT_BOUND = "The most that the classifier errs, at the chosen confidence."
ABOUT_POINTS = "The share of these points that get no answer."
ABOUT_AREA = "The share of the points' bounding box that gets no answer."
MAX_LINEAR_K = 300
# In percent. The axis of bounds goes at least this far.
USUAL_BOUND = 20
# Keeps the dots at the ends of the axes whole.
PADDING = 0.03


class TradeoffRow(NamedTuple):
    """What a fit at one k promises, and leaves without an answer."""

    k: int
    law: ErrorLaw
    unknown_area: float
    unknown_points: float
    support_size: int


class KAxis(NamedTuple):
    """An axis of k up to `last`. A long one is stretched like the slider."""

    last: int

    @property
    def is_stretched(self) -> bool:
        return self.last > MAX_LINEAR_K

    def x_of(self, k: int) -> float:
        return position_of(k, self.last) if self.is_stretched else k

    def k_of(self, x: float) -> int:
        x = min(max(x, 0), self.x_of(self.last))
        return max(k_at(x, self.last) if self.is_stretched else round(x), 1)

    def axis(self) -> Axis:
        ticks = []
        if self.is_stretched:
            powers = [10**power for power in range(len(str(self.last)))]
            ticks = [(self.x_of(k), f"{k:,}") for k in powers]
        return Axis("k", 0, self.x_of(self.last), whole_numbers=True, ticks=tuple(ticks))

    def marker(self, k: int) -> Upright:
        return Upright(self.x_of(k), Pen("accent", 2))


def tradeoff_chart(
    rows: Sequence[TradeoffRow], bounds: Sequence[float] | None, k_axis: KAxis
) -> Chart:
    """Chart the bound and the share with no answer against k. Withheld `bounds` are None."""
    x = [k_axis.x_of(row.k) for row in rows]
    area = Curve(x, [100 * row.unknown_area for row in rows], Pen("muted", 1.4, "dotted"))
    points = Curve(x, [100 * row.unknown_points for row in rows], Pen("ink", 1.8))
    curves = [area, points]
    if bounds is None:
        legend = [Entry("no guarantee", Pen("paper"), ABOUT_BOUND)]
    else:
        curves.append(Curve(x, [100 * bound for bound in bounds], Pen("error", 1.8)))
        legend = [Entry("bound", curves[-1].pen, ABOUT_BOUND)]
    legend.append(Entry("no answer: points", points.pen, ABOUT_POINTS))
    legend.append(Entry("area", area.pen, ABOUT_AREA))
    return Chart(k_axis.axis(), Axis("share", -2, 102, "%"), curves, legend)


class MethodSweep(NamedTuple):
    """A method's fit on show, and its rows and bounds for every k so far."""

    result: FitResult
    rows: Sequence[TradeoffRow]
    bounds: Sequence[float]
    is_finished: bool


def comparison_chart(own: FitResult | None, sweeps: Sequence[MethodSweep]) -> Chart:
    """Chart each method's share with no answer against the bound, and mark the user's `own`."""
    if own and own.guarantee.withheld:
        return note_chart(own.guarantee.statement)
    own_bound = 100 * own.guarantee.bound if own and own.guarantee.bound else 0
    line = Upright(own_bound, Pen("error", 1.4, "dashed"))
    marks: list[Mark] = [line]
    legend = []
    for result, rows, bounds, is_finished in sweeps:
        if result.guarantee.bound is None:
            continue
        method = result.recipe.method
        pen = Pen(_colour_of(method), 2)
        x = [100 * bound for bound in bounds]
        y = [100 * row.unknown_points for row in rows]
        if is_finished:
            # Past its last k, a method's answers stay as they are.
            x.append(100)
            y.append(y[-1])
        here = Dots(100 * result.guarantee.bound, 100 * result.unknown_points, Pen(pen.colour, 3))
        marks += [Curve(x, y, pen), here]
        legend.append(Entry(method.title, pen, method.summary))
    legend.append(Entry("this bound", line.pen, "The slider sets it."))
    end = min(round_up(max(1.2 * own_bound, USUAL_BOUND)), 100)
    x_axis = Axis("error bound", 0, end, "%")
    return Chart(x_axis, Axis("points with no answer", -2, 104, "%"), marks, legend)


def _colour_of(method: Method) -> str:
    position = list(METHODS).index(method.name)
    return series_colour(position - 1) if position else "ink"


class _Series(NamedTuple):
    """A share for each k of a cross-validation, or None where there is none."""

    heading: crossvalidate.Heading
    shares: Sequence[float | None]
    pen: Pen


def cross_validated_errors_chart(scores: Sequence[ScoreAtK]) -> Chart:
    """Chart the error rate on the test rows, beside k/N."""
    expected = [score.expected_rate for score in scores]
    measured = [score.error_rate for score in scores]
    series = [
        _Series(crossvalidate.EXPECTED, expected, Pen("muted", 1.4, "dashed")),
        _Series(crossvalidate.ERROR_RATE, measured, Pen("error", 1.8)),
    ]
    top = round_up(100 * max(expected + measured, default=1.0))
    return _shares_against_k(scores, series, "share of test rows", top)


def cross_validated_answers_chart(scores: Sequence[ScoreAtK]) -> Chart:
    """Chart how many test rows get no answer, the right one and a wrong one."""
    unknown = [score.unknown / score.tested for score in scores]
    correct = [score.correct / score.tested for score in scores]
    wrong = [score.wrong_among_answers for score in scores]
    series = [
        _Series(crossvalidate.UNKNOWN, unknown, Pen("ink", 1.8)),
        _Series(crossvalidate.CORRECT, correct, Pen("accent", 1.8)),
        _Series(crossvalidate.WRONG_ANSWERS, wrong, Pen("error", 1.4, "dotted")),
    ]
    return _shares_against_k(scores, series, "share", top=100)


def _shares_against_k(
    scores: Sequence[ScoreAtK], series: Sequence[_Series], y_name: str, top: float
) -> Chart:
    marks: list[Mark] = []
    legend = []
    for heading, shares, pen in series:
        x = [score.k for score, share in zip(scores, shares, strict=True) if share is not None]
        y = [100 * share for share in shares if share is not None]
        if x:
            marks += [Curve(x, y, pen), Dots(x, y, pen)]
        legend.append(Entry(heading.text, pen, heading.explanation))
    last_k = scores[-1].k if scores else 10
    x_axis = Axis("k", 0, (1 + PADDING) * last_k, whole_numbers=True)
    return Chart(x_axis, Axis(y_name, -PADDING * top, (1 + PADDING) * top, "%"), marks, legend)

"""Charts of how well any predictor could do, and of what an SVM can promise."""

from functools import lru_cache

import numpy as np

from gemviz.analysis.replay import TcmResult
from gemviz.analysis.steps import RunSoFar, svm_limit
from gemviz.drawing.marks import (
    NO_AXIS,
    Area,
    Axis,
    Chart,
    Curve,
    Dots,
    Entry,
    Fill,
    Label,
    Mark,
    Pen,
    Upright,
    note_chart,
)
from gemviz.drawing.palette import series_colour
from gemviz.model.data.population import Population
from gemviz.model.tcm.best_possible import BestRates, best_rates, predictabilities
from gemviz.model.tcm.svm_bound import SvmBound
from gemviz.model.wording import counted, exact_percent

OUTCOME_COLOURS = {"errors": "error", "uncertain": series_colour(1), "empty": series_colour(0)}
ABOUT_OUTCOMES = {
    "errors": "Steps at which the truth was not among what was predicted.",
    "uncertain": "Steps at which more than one label was predicted.",
    "empty": "Steps at which no label was predicted. Each is also an error.",
}
ABOUT_RATES = "The share of the steps so far with each outcome, had δ been another."
ABOUT_SUCCESS = (
    "The success curve: in the long run, no predictor that errs at the rate δ is uncertain less "
    "often, even if it knows the mechanism."
)
ABOUT_MOST_EMPTY = (
    "In the long run, the most empty predictions that one can afford. This curve is ours."
)
ABOUT_PREDICTABILITY = (
    "A point's predictability is the chance of its likeliest label. F(β) is the share of the "
    "points where that is β or less."
)
ABOUT_AREA = (
    "Say “uncertain” for the least predictable share S of the points, and guess the likeliest "
    "label elsewhere. The shaded area is then the error rate. S(δ) is the level that makes it δ."
)
ABOUT_SVM = (
    "Littlestone and Warmuth bound an SVM's error by its number of support vectors, here with 95% "
    "confidence. It says “at best” if the SVM gets some of its own points wrong, which their "
    "theorem does not allow. A bound above 100% says nothing."
)
DELTAS = np.linspace(0.001, 0.5, 100)
CURSOR = Pen("accent", 2)
BEST_UNCERTAIN = Pen(OUTCOME_COLOURS["uncertain"], 1.4, "dashed")
CORNERS_OF_F = 400


def predictability_chart(so_far: RunSoFar) -> Chart:
    """Chart F(β), with the area above the level S(δ) that defines that level."""
    population = _population_of(so_far)
    if population is None:
        return note_chart(
            "F(β) and the best possible rates need generated points, whose mechanism is known."
        )
    rising = predictabilities(population)
    picked = np.linspace(0, len(rising) - 1, CORNERS_OF_F).round().astype(np.intp)
    betas = np.concatenate(([0, rising[0]], rising[picked], [1]))
    shares = 100 * np.concatenate(([0, 0], (picked + 1) / len(rising), [1]))
    level = 100 * float(best_rates(population, so_far.delta).uncertain)

    area = Area(betas, level, np.maximum(shares, level), Fill("error", 0.3))
    curve = Curve(betas, shares, Pen("ink", 1.8))
    marks: list[Mark] = [area, Curve([0, 1], level, BEST_UNCERTAIN), curve]
    size = f"δ = {exact_percent(so_far.delta)}"
    if level == 0:
        size = f"{1 - rising.mean():.1%}, below δ"
        marks.append(Label(0.45, 75, "Too easy: add label noise.", 0.9, "muted"))
    legend = [
        Entry("F(β)", curve.pen, ABOUT_PREDICTABILITY),
        Entry(f"area = {size}", area.fill, ABOUT_AREA),
        Entry(f"S(δ) = {level:.0f}%", BEST_UNCERTAIN, ABOUT_SUCCESS),
    ]
    x_axis = Axis("chance β of the likeliest label (predictability)", 0, 1.01)
    return Chart(x_axis, Axis("share", -2, 104, "%"), marks, legend)


def rates_chart(so_far: RunSoFar) -> Chart:
    """Chart the share of each outcome at every δ, and the best possible if that is known."""
    marks: list[Mark] = [Curve([0, 50], [0, 50], Pen("hatch")), Upright(100 * so_far.delta, CURSOR)]
    legend = []
    at_delta = so_far.result.rates(np.array([so_far.delta]))
    for outcome, shares in so_far.result.rates(DELTAS).items():
        pen = Pen(OUTCOME_COLOURS[outcome], 1.8)
        if so_far.seen:
            marks.append(Curve(100 * DELTAS, 100 * shares, pen))
            marks.append(Dots(100 * so_far.delta, 100 * at_delta[outcome], pen))
        name = f"{outcome} {at_delta[outcome][0]:.0%}"
        legend.append(Entry(name, pen, ABOUT_OUTCOMES[outcome]))
    if population := _population_of(so_far):
        best = _best_rates(population)
        most_empty = Pen(OUTCOME_COLOURS["empty"], 1.4, "dashed")
        marks.append(Curve(100 * DELTAS, 100 * best.empty, most_empty))
        marks.append(Curve(100 * DELTAS, 100 * best.uncertain, BEST_UNCERTAIN))
        legend.append(Entry("limit S(δ)", BEST_UNCERTAIN, ABOUT_SUCCESS))
        legend.append(Entry("limit of empty", most_empty, ABOUT_MOST_EMPTY))
    x_axis = Axis("error rate δ that was asked for", 0, 50, "%")
    return Chart(x_axis, Axis("steps", -2, 104, "%"), marks, legend)


@lru_cache(maxsize=1)
def _best_rates(population: Population) -> BestRates:
    return best_rates(population, DELTAS)


def _population_of(so_far: RunSoFar) -> Population | None:
    result = so_far.result
    return result.points.known_population if isinstance(result, TcmResult) else None


def svm_chart(svm: SvmBound, delta: float) -> Chart:
    """Set an SVM's bound against δ, as two bars. The full width is an error of 100%."""
    rows = (
        (delta, "TCM's promised error rate", exact_percent(delta)),
        (svm.bound, f"SVM's bound, on {counted(svm.rows, 'point')}", svm_limit(svm)),
    )
    marks: list[Mark] = []
    for top, (share, name, value) in zip((2, 1), rows, strict=True):
        marks.append(Area([0, 100], top - 0.9, top - 0.05, Fill("muted", 0.1)))
        marks.append(Area([0, 100 * min(share, 1)], top - 0.9, top - 0.05, Fill("error", 0.3)))
        marks.append(Label(50, top - 0.475, f"{name}: {value}", 100, bold=True))
    return Chart(NO_AXIS, Axis("", 0, 2), marks)

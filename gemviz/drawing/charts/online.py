"""Charts of a TCM's run up to a step. None draws a later step, or makes room for it."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gemviz.analysis.steps import RunSoFar
from gemviz.drawing.charts.limits import (
    ABOUT_AREA,
    ABOUT_OUTCOMES,
    ABOUT_RATES,
    OUTCOME_COLOURS,
    predictability_chart,
    rates_chart,
)
from gemviz.drawing.charts.strangeness import DELTA_LINE
from gemviz.drawing.marks import Area, Axis, Chart, Curve, Entry, Fill, Mark, Pen, Trace, Upright
from gemviz.drawing.palette import series_colour
from gemviz.drawing.scales import Bins, round_up
from gemviz.model.arrays import Ints
from gemviz.model.tcm.martingale import ALARM
from gemviz.model.tcm.run import error_band

ABOUT_COUNTS = "Errors keep to δ·n. At each step they lie in this band with 95% probability."
ABOUT_WALK = (
    "The errors less the δ·n that are expected. An error moves it up by 1 − δ and any other step "
    "down by δ, independently of the past: it is a random walk."
)
ABOUT_MARTINGALE = (
    "The evidence against a random order (a martingale) starts at 1, and bets on small p-values. "
    f"If the order is random, the chance of ever reaching {ALARM:g} is at most {1 / ALARM:.0%}. "
    "Staying low proves nothing."
)
ABOUT_P_VALUES = (
    "In a random order, the truth's randomised p-values are flat. That is why a share δ of "
    "them falls below δ. Under drift they pile up near 0."
)
BAND = Fill("muted", 0.22)
CORNERS_OF_THE_BAND = 400
MARGIN = 1.07


def walk_chart(so_far: RunSoFar) -> Chart:
    """Chart the errors less δ·n."""
    delta = so_far.delta
    excess = so_far.result.counts(delta)["errors"] - delta * np.arange(1, so_far.seen + 1)
    steps, low, high = _band(so_far.result.step_count, delta)
    expected = delta * steps
    band = Area(steps, low - expected, high - expected, BAND)
    walk = Trace(excess, Pen("error", 1.8))
    legend = [Entry("errors − δ·n", walk.pen, ABOUT_WALK), Entry("95% band", BAND, ABOUT_COUNTS)]

    # Round ends keep the axis still while δ or the step moves a little.
    reach = 1.2 * max(float((high - expected).max()), 1)
    bottom = -MARGIN * round_up(-float(excess.min(initial=-reach)))
    top = MARGIN * round_up(float(excess.max(initial=reach)))
    y_axis = Axis("errors more than expected", bottom, top, whole_numbers=True)
    marks: list[Mark] = [band, Curve(steps[[0, -1]], 0, Pen("muted")), walk]
    return Chart(_step_axis(so_far), y_axis, marks, legend)


def counts_chart(so_far: RunSoFar) -> Chart:
    """Chart the running counts of errors, and of uncertain and empty predictions."""
    counts = so_far.result.counts(so_far.delta)
    steps, low, high = _band(so_far.result.step_count, so_far.delta)
    expected = Curve(steps, so_far.delta * steps, Pen("muted"))
    pens = {outcome: Pen(OUTCOME_COLOURS[outcome], 1.8) for outcome in counts}
    traces = [Trace(counts[outcome], pens[outcome]) for outcome in reversed(counts)]
    legend = [Entry(outcome, pens[outcome], ABOUT_OUTCOMES[outcome]) for outcome in counts]
    legend.append(Entry("δ·n", BAND, ABOUT_COUNTS))
    highest = max(int(each.max(initial=1)) for each in (high, *counts.values()))
    y_axis = Axis("count", 0, MARGIN * round_up(highest), whole_numbers=True)
    marks: list[Mark] = [Area(steps, low, high, BAND), expected, *traces]
    return Chart(_step_axis(so_far), y_axis, marks, legend)


@lru_cache(maxsize=4)
def _band(step_count: int, delta: float) -> tuple[Ints, Ints, Ints]:
    """Return some steps, and the two ends of the band of the errors at each."""
    steps = np.unique(np.linspace(0, step_count, CORNERS_OF_THE_BAND).round()).astype(np.intp)
    return steps, *error_band(steps, delta)


def martingale_chart(so_far: RunSoFar) -> Chart:
    """Chart the evidence against a random order, in powers of ten."""
    exponents = so_far.result.run.log_martingale / math.log(10)
    level = math.log10(ALARM)
    evidence = Trace(exponents, Pen("ink", 1.5))
    alarm = Curve([0, so_far.result.step_count], level, Pen("error", 1.4, "dashed"))
    legend = [
        Entry("evidence (martingale)", evidence.pen, ABOUT_MARTINGALE),
        Entry(f"alarm at {ALARM:g}", alarm.pen, ABOUT_MARTINGALE),
    ]
    low = -round_up(-float(exponents.min(initial=-level - 1)))
    high = round_up(float(exponents.max(initial=level + 1)))
    y_axis = Axis("evidence", MARGIN * low, MARGIN * high, whole_numbers=True, exponents=True)
    return Chart(_step_axis(so_far), y_axis, [alarm, evidence], legend)


def _step_axis(so_far: RunSoFar) -> Axis:
    return Axis("step n", 0, so_far.result.step_count, whole_numbers=True)


def p_values_chart(so_far: RunSoFar) -> Chart:
    """Chart the histogram of the p-values that the truth got."""
    x, heights = Bins.across(0, 1, 10).outline(so_far.result.run.true_p_values)
    bars = Area(x, 0, heights, Fill(series_colour(2), 0.45))
    uniform = Curve([0, 1], 1, Pen("ink", 1.4, "dashed"))
    return Chart(
        Axis("p-value of the truth, at the steps so far", 0, 1),
        Axis("density", 0, 1.12 * round_up(max(heights.max(), 2))),
        [bars, uniform, Upright(so_far.delta, DELTA_LINE)],
        [
            Entry("p-values", bars.fill, ABOUT_P_VALUES),
            Entry("flat, as promised", uniform.pen, ABOUT_P_VALUES),
            Entry("δ", DELTA_LINE, "The p-values to the left of δ are the errors."),
        ],
    )


class RunChart(NamedTuple):
    """A chart of a run so far. The figures and `gemviz render` offer them all.

    Attributes:
        name: For `--plot`, for the names of files, and for its place in the Online tab.
        along_steps: Whether its x axis is the steps, so that a drag along it moves the replay.
    """

    name: str
    title: str
    explanation: str
    draw: Callable[[RunSoFar], Chart]
    along_steps: bool = False


RUN_CHARTS = (
    RunChart("walk", "Errors as a random walk", ABOUT_WALK, walk_chart, along_steps=True),
    RunChart("counts", "Outcomes, step by step", ABOUT_COUNTS, counts_chart, along_steps=True),
    RunChart(
        "martingale",
        "Evidence against a random order",
        ABOUT_MARTINGALE,
        martingale_chart,
        along_steps=True,
    ),
    RunChart("p-values", "The truth's p-values", ABOUT_P_VALUES, p_values_chart),
    RunChart("predictability", "The area that defines S(δ)", ABOUT_AREA, predictability_chart),
    RunChart("rates", "Outcomes at every δ", ABOUT_RATES, rates_chart),
)

"""TCM's charts: those of a whole run, that of one step, and the band around a run of numbers."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gemviz.analysis.replay import TcmResult
from gemviz.drawing.marks import (
    Area,
    Axis,
    Chart,
    Curve,
    Dots,
    Entry,
    Fill,
    Mark,
    Pen,
    RowTitle,
    Symbol,
    Trace,
    Upright,
)
from gemviz.drawing.palette import class_colour, series_colour
from gemviz.drawing.scales import Bins, round_up
from gemviz.drawing.scenes import class_styles
from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.population import Population
from gemviz.model.tcm.best_possible import best_rates
from gemviz.model.tcm.martingale import ALARM
from gemviz.model.tcm.measures.base import Ranking
from gemviz.model.tcm.run import error_band
from gemviz.model.tcm.values import MODELS, ValueRun
from gemviz.model.wording import counted, exact_percent

# A whole run

OUTCOME_COLOURS = {"errors": "error", "uncertain": series_colour(1), "empty": series_colour(0)}
ABOUT_OUTCOMES = {
    "errors": "Steps whose true label was not in the predicted set.",
    "uncertain": "Steps at which more than one label was predicted.",
    "empty": "Steps at which no label was predicted. Each is also an error.",
}
ABOUT_COUNTS = "Errors keep to δ·n. At each step they lie in this band with 95% probability."
ABOUT_MARTINGALE = (
    "The evidence against a random order (a martingale) starts at 1. If the order is "
    f"random, the chance of ever reaching {ALARM:g} is at most {1 / ALARM:.0%}. "
    "Staying low proves nothing."
)
ABOUT_RATES = "The share of the steps so far with each outcome, had δ been another."
ABOUT_BEST = (
    "What a predictor that knows the mechanism can reach: the fewest uncertain predictions, and "
    "the most empty ones."
)
ABOUT_P_VALUES = (
    "In a random order, the true labels' randomised p-values are uniform. That is why a share δ of "
    "them falls below δ."
)
DELTAS = np.linspace(0.001, 0.5, 100)
CURSOR = Pen("accent", 2)


class RunSoFar(NamedTuple):
    """A run of which `seen` labels are revealed. `as_walk` plots the errors less δ·n."""

    result: TcmResult
    delta: float
    seen: int
    as_walk: bool = False


def counts_chart(so_far: RunSoFar) -> Chart:
    """Chart the running counts of errors, and of uncertain and empty predictions."""
    run = so_far.result.run
    delta = so_far.delta
    counts = run.counts(delta)
    if so_far.as_walk:
        slope = delta
        series = {"errors": counts.errors - slope * np.arange(1, len(run) + 1)}
    else:
        slope = 0
        series = counts._asdict()
    steps = np.unique(np.linspace(0, len(run), 40).round()).astype(np.intp)
    low, high = (edge - slope * steps for edge in error_band(steps, delta))

    band = Area(steps, low, high, Fill("muted", 0.28))
    expected = Curve(steps, (delta - slope) * steps, Pen("muted"))
    pens = {outcome: Pen(OUTCOME_COLOURS[outcome], 1.8) for outcome in series}
    traces = [Trace(series[outcome], pens[outcome]) for outcome in reversed(series)]
    legend = [Entry(outcome, pens[outcome], ABOUT_OUTCOMES[outcome]) for outcome in series]
    legend.append(Entry("95% band" if so_far.as_walk else "δ·n", band.fill, ABOUT_COUNTS))

    # Round ends keep the axis still while δ moves a little.
    everything = np.concatenate((low, high, *series.values()))
    lowest = float(everything.min())
    bottom = -1.07 * round_up(-lowest) if lowest < 0 else 0.0
    top = 1.07 * round_up(max(float(everything.max()), 1))
    y_axis = Axis("excess errors" if so_far.as_walk else "count", bottom, top, whole_numbers=True)
    return Chart(_step_axis(so_far), y_axis, [band, expected, *traces], legend)


def martingale_chart(so_far: RunSoFar) -> Chart:
    """Chart the evidence against a random order, in powers of ten."""
    run = so_far.result.run
    exponents = run.log_martingale / math.log(10)
    level = math.log10(ALARM)
    evidence = Trace(exponents, Pen("ink", 1.5))
    alarm = Curve([0, len(run)], level, Pen("error", 1.4, "dashed"))
    legend = [
        Entry("evidence (martingale)", evidence.pen, ABOUT_MARTINGALE),
        Entry(f"alarm at {ALARM:g}", alarm.pen, ABOUT_MARTINGALE),
    ]
    low = min(float(exponents.min()), 0)
    high = max(float(exponents.max()), level)
    margin = 0.1 * (high - low)
    y_axis = Axis("evidence", low - margin, high + margin, whole_numbers=True, exponents=True)
    return Chart(_step_axis(so_far), y_axis, [alarm, evidence], legend)


def _step_axis(so_far: RunSoFar) -> Axis:
    return Axis("step n", 0, len(so_far.result.points), whole_numbers=True)


def step_cursor(chart: Chart, seen: int) -> list[Mark]:
    """Veil the steps that are still to come."""
    veil = Area([seen, chart.x.high], chart.y.low, chart.y.high, Fill("paper", 0.72))
    return [veil, Upright(seen, CURSOR)]


def rates_chart(so_far: RunSoFar) -> Chart:
    """Chart the share of each outcome at every δ, and the best possible if that is known."""
    marks: list[Mark] = [Curve([0, 50], [0, 50], Pen("hatch"))]
    legend = []
    for outcome, shares in so_far.result.run.rates(DELTAS, so_far.seen)._asdict().items():
        pen = Pen(OUTCOME_COLOURS[outcome], 1.8)
        if so_far.seen:
            marks.append(Curve(100 * DELTAS, 100 * shares, pen))
        legend.append(Entry(outcome, pen, ABOUT_OUTCOMES[outcome]))
    if population := so_far.result.points.known_population:
        for outcome, shares in _best_rates(population).items():
            pen = Pen(OUTCOME_COLOURS[outcome], 1.4, "dashed")
            marks.append(Curve(100 * DELTAS, 100 * shares, pen))
        legend.append(Entry("best possible", Pen("muted", 1.4, "dashed"), ABOUT_BEST))
    marks.append(Upright(100 * so_far.delta, CURSOR))
    x_axis = Axis("error rate δ that was asked for", 0, 50, "%")
    return Chart(x_axis, Axis("share of steps", -1, 101, "%"), marks, legend)


@lru_cache(maxsize=1)
def _best_rates(population: Population) -> dict[str, Floats]:
    uncertain, empty = best_rates(population, DELTAS)
    return {"uncertain": uncertain, "empty": empty}


def p_values_chart(so_far: RunSoFar) -> Chart:
    """Chart the histogram of the true labels' p-values."""
    x, heights = Bins.across(0, 1, 10).outline(so_far.result.run.true_p_values[: so_far.seen])
    bars = Area(x, 0, heights, Fill(series_colour(2), 0.45))
    uniform = Curve([0, 1], 1, Pen("ink", 1.4, "dashed"))
    return Chart(
        Axis("p-value of the true label", 0, 1),
        Axis("density", 0, round_up(max(heights.max(), 2))),
        [bars, uniform, Upright(so_far.delta, CURSOR)],
        [
            Entry("p-values", bars.fill, ABOUT_P_VALUES),
            Entry("uniform", uniform.pen, ABOUT_P_VALUES),
        ],
    )


class RunChart(NamedTuple):
    """A chart of a whole run. The Online tab, the figures and `gemviz render` offer them all.

    Attributes:
        name: For `--plot`, and for the names of files.
        along_steps: Whether its x axis is the steps. It is then drawn once for a whole run, and
            a replay uncovers it.
        on_page: Whether the web page shows it beside the replay.
    """

    name: str
    title: str
    explanation: str
    draw: Callable[[RunSoFar], Chart]
    along_steps: bool = False
    on_page: bool = False


# Documents save the position of the chart on show, so a new one goes at the end.
RUN_CHARTS = (
    RunChart(
        "counts", "Errors, step by step", ABOUT_COUNTS, counts_chart, along_steps=True, on_page=True
    ),
    RunChart(
        "martingale",
        "Evidence against a random order",
        ABOUT_MARTINGALE,
        martingale_chart,
        along_steps=True,
        on_page=True,
    ),
    RunChart("rates", "Outcomes at every δ", ABOUT_RATES, rates_chart),
    RunChart("p-values", "The true labels' p-values", ABOUT_P_VALUES, p_values_chart),
)


# One step

ABOUT_STRANGENESS = (
    "TCM tries each label on the new point, and ranks all points by how strange they then look. "
    "The label's p-value is the share that is stranger than the new point, plus its ties."
)
ABOUT_NEW = "Where the new point ranks with this label. Heights keep the order, but not the scale."
ABOUT_SHARE = (
    "The share of points that are stranger than the new one. Those that tie with it, itself "
    "included, count too: in full, or for a random part if ties are broken at random."
)
# Of a row's height: the least strange point's bar, and the strangest one's.
LOWEST_BAR = 0.08
HIGHEST_BAR = 0.84
# More bars than this would be about a pixel wide.
MAX_BARS = 250
# More rows than this would be lower than their titles.
MAX_LABEL_ROWS = 6


def strangeness_chart(
    result: TcmResult | None, step: int, delta: float, ranking: Ranking | None
) -> Chart:
    """Show where a step's p-values come from: for each label, all points by strangeness.

    The bars are left out until the `ranking` is ready.
    """
    line = Upright(100 * delta, Pen("error", 1.4, "dashed"))
    marks: list[Mark] = [line]
    x_name = "all points so far, the strangest first"
    labels = []
    if result:
        if result.settings.by_class:
            x_name = "points with that label, the strangest first"
        styles = class_styles(result)
        p_values = result.run.p_values[step]
        likeliest = np.argsort(-p_values, kind="stable")[:MAX_LABEL_ROWS]
        labels = sorted(likeliest.tolist(), key=lambda label: styles[label])
        if len(labels) < len(styles):
            x_name += f" ({MAX_LABEL_ROWS} best labels)"
        heights = ranking.heights() if ranking else None
        for row, label in enumerate(labels):
            p = float(p_values[label])
            top = len(labels) - row
            if ranking and heights is not None:
                peers = heights[label, : ranking.peer_counts[label]]
                marks += _ranked_bars(peers, p, top - 1, class_colour(styles[label]))
            value = f"= {p:.3f}" if p >= 0.001 else "< 0.001"
            verdict = f": p {value}, {'kept' if p > delta else 'ruled out'}"
            detail = _rank_in_words(ranking, label) if ranking else ""
            marks.append(RowTitle(top, f"As {result.points.class_titles[label]}", verdict, detail))
    legend = [
        Entry("new point", Symbol("circle", 7, "ink"), ABOUT_NEW),
        Entry("stranger share (p)", Fill("muted", 0.8), ABOUT_SHARE),
        Entry("δ", line.pen, "A label is ruled out if its p-value is δ or less."),
    ]
    y_axis = Axis("strangeness", 0, max(len(labels), 1), numbered=False)
    return Chart(Axis(x_name, -1, 101, "%"), y_axis, marks, legend)


def _ranked_bars(heights: Floats, p: float, floor: int, colour: str) -> list[Mark]:
    n = len(heights)
    tops = floor + LOWEST_BAR + (HIGHEST_BAR - LOWEST_BAR) * heights
    # The p-value ends within the new point's own bar, or among its ties, which are as high.
    own = min(max(int(np.ceil(round(p * n, 9))) - 1, 0), n - 1)
    starts = np.union1d(np.linspace(0, n - 1, min(n, MAX_BARS)).round().astype(int), own)
    x = np.append(starts, n).repeat(2)[1:-1] * 100 / n
    y = tops[starts].repeat(2)
    return [
        Area(x, floor, y, Fill(colour, 0.2)),
        Area(np.minimum(x, 100 * p), floor, y, Fill(colour, 0.6)),
        Curve([100 * p, 100 * p], [floor, tops[own]], Pen("ink", 1.5)),
        Dots(100 * p, tops[own], Pen("ink", 2.2)),
    ]


def _rank_in_words(ranking: Ranking, label: int) -> str:
    stranger = ranking.ranks.stranger[label]
    ties = ranking.ranks.equal[label] - 1
    equals = f"itself and {counted(ties, 'tie')}" if ties else "itself"
    return f"{stranger:,} of {ranking.peer_counts[label]:,} stranger, plus {equals}"


# A run of numbers

ABOUT_BAND = "The values that TCM allowed at each step, knowing only those before it."
# No figure has room for more, and each takes a search.
MAX_BAND_STEPS = 2_000
# Of the values in one cell of a grid this fine, only one is drawn.
CELLS_A_SIDE = 500


def band_chart(run: ValueRun, delta: float, name: str) -> Chart:
    """Chart a sequence of numbers, each within or outside the band that was predicted for it."""
    count = len(run)
    every = math.ceil(count / MAX_BAND_STEPS)
    band = run.band(delta, every)
    whole_numbers = MODELS[run.model].whole_numbers
    # A count in the band gets a whole cell, so that it lies inside and not on the edge.
    half_cell = 0.5 if whole_numbers else 0.0
    ends = band.low - half_cell, band.high + half_cell
    y_axis = Axis(name, *_band_range(run.values, ends), whole_numbers=whole_numbers)

    # Each prediction stays level across its step. An empty one has no height.
    low, high = (np.nan_to_num(end.clip(y_axis.low, y_axis.high), nan=y_axis.low) for end in ends)
    edges = 0.5 + np.minimum(every * np.arange(len(low) + 1), count)
    area = Area(edges.repeat(2)[1:-1], low.repeat(2), high.repeat(2), Fill(class_colour(0), 0.2))

    missed = run.errors(delta)
    width = float(np.clip(20 / math.sqrt(count), 0.5, 1.6))
    inside = _value_dots(run, ~missed, y_axis, Pen("ink", width))
    outside = _value_dots(run, missed, y_axis, Pen("error", 1.5 * width))
    legend = [
        Entry(f"{exact_percent(1 - delta)} band", area.fill, ABOUT_BAND),
        Entry("inside", Symbol("circle", 4, "ink"), "Values that were predicted."),
        Entry("outside: an error", Symbol("circle", 6, "error"), "Values that were not."),
    ]
    margin = 0.5 + count / 100
    x_axis = Axis("step n", 1 - margin, count + margin, whole_numbers=True)
    return Chart(x_axis, y_axis, [area, inside, outside], legend)


def _band_range(values: Floats, ends: tuple[Floats, Floats]) -> tuple[float, float]:
    """Make room for all values and the usual band. The first few bands can be vast."""
    finite = [end[np.isfinite(end)] for end in ends]
    shown = np.append(values, [np.median(end) for end in finite if len(end)])
    low, high = float(shown.min()), float(shown.max())
    margin = 0.08 * (high - low or abs(high) or 1)
    return low - margin, high + margin


def _value_dots(run: ValueRun, shown: Mask, y_axis: Axis, pen: Pen) -> Dots:
    steps = np.flatnonzero(shown) + 1
    values = run.values[shown]
    heights = (values - y_axis.low) / (y_axis.high - y_axis.low)
    cells = (CELLS_A_SIDE * np.column_stack((steps / len(run), heights))).round()
    _, apart = np.unique(cells, axis=0, return_index=True)
    return Dots(steps[apart], values[apart], pen)

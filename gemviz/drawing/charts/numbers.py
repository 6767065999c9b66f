"""Charts of a run on numbers: the values in their band, and one step's p-values."""

import math
from functools import lru_cache

import numpy as np

from gemviz.drawing.charts.strangeness import DELTA_LINE
from gemviz.drawing.layers import SMALL_SPOTLIGHT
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
    Points,
    Symbol,
    places_of,
)
from gemviz.drawing.palette import class_colour
from gemviz.model.arrays import Floats, Mask
from gemviz.model.tcm.values import MODELS, ValueRun
from gemviz.model.wording import exact_percent

ABOUT_BAND = "The values that TCM allowed at each step, knowing only those before it."
# No figure has room for more, and each takes a search.
MAX_BAND_STEPS = 2_000
# Of the values in one cell of a grid this fine, only one is drawn.
CELLS_A_SIDE = 500
MAX_CANDIDATES = 300
PREDICTED = Fill(class_colour(0), 0.2)


def band_chart(
    run: ValueRun, delta: float, name: str, step: int | None = None, revealed: bool = True
) -> Chart:
    """Chart numbers, each within or outside the band that was predicted for it.

    With a `step`, the chart ends there. That step's value is drawn only if it is `revealed`.
    """
    count = len(run)
    predicted = count if step is None else step + 1
    seen = predicted if revealed else predicted - 1
    every, ends = _band_ends(run, delta)
    whole_numbers = MODELS[run.model].whole_numbers
    y_axis = Axis(name, *_band_range(run.values, ends), whole_numbers=whole_numbers)

    # Each prediction stays level across its step. An empty one has no height.
    drawn = math.ceil(predicted / every)
    low, high = (_on_axis(end[:drawn], y_axis) for end in ends)
    edges = 0.5 + np.minimum(every * np.arange(drawn + 1), predicted)
    area = Area(edges.repeat(2)[1:-1], low.repeat(2), high.repeat(2), PREDICTED)

    missed = run.errors(delta)
    is_seen = np.arange(count) < seen
    width = float(np.clip(20 / math.sqrt(count), 0.5, 1.6))
    inside = _value_dots(run, is_seen & ~missed, y_axis, Pen("ink", 1.2 * width))
    outside = _value_dots(run, is_seen & missed, y_axis, Pen("error", 2.4 * width))
    marks: list[Mark] = [area, inside, outside]
    legend = [
        Entry(f"{exact_percent(1 - delta)} band", area.fill, ABOUT_BAND),
        Entry("inside", Symbol("circle", 4, "ink"), "Values that were predicted."),
        Entry("outside: an error", Symbol("circle", 8, "error"), "Values that were not."),
    ]
    if step is not None:
        own = _on_axis(np.array(run.prediction(step, delta)), y_axis)
        bracket = Curve(step + 1, own, Pen("accent", 3))
        marks.append(bracket)
        legend.append(Entry("this step's prediction", bracket.pen, ABOUT_BAND))
        if revealed:
            marks.append(Points(places_of(step + 1, run.values[step]), SMALL_SPOTLIGHT))
    margin = 0.5 + count / 100
    x_axis = Axis("step n", 1 - margin, count + margin, whole_numbers=True)
    return Chart(x_axis, y_axis, marks, legend)


def candidates_chart(run: ValueRun, delta: float, step: int, revealed: bool) -> Chart:
    """Chart the p-value that each possible value would get at a step."""
    model = MODELS[run.model]
    low, high = _band_range(run.values, _band_ends(run, delta)[1])
    values = np.linspace(low, high, MAX_CANDIDATES)
    if model.whole_numbers:
        values = np.unique(values.round())
    values = values[model.allows(values)]
    p_values = run.p_values_of(step, values)
    if model.whole_numbers:
        # Each count is a bar that reaches half-way to the next.
        edges = np.concatenate(
            ([values[0] - 0.5], (values[1:] + values[:-1]) / 2, [values[-1] + 0.5])
        )
        values = edges.repeat(2)[1:-1]
        p_values = p_values.repeat(2)
    kept = Area(values, 0, np.where(p_values > delta, p_values, 0), PREDICTED)
    curve = Curve(values, p_values, Pen("ink", 1.5))
    marks: list[Mark] = [kept, curve, Curve([low, high], delta, DELTA_LINE)]
    if revealed:
        marks.append(Points(places_of(run.values[step], run.p_values[step]), SMALL_SPOTLIGHT))
    legend = [
        Entry("predicted", PREDICTED, "The values whose p-value is above δ."),
        Entry("δ", DELTA_LINE, "A value is ruled out if its p-value is δ or less."),
        Entry("true value", SMALL_SPOTLIGHT, "The value that came, once it is revealed."),
    ]
    x_axis = Axis("a value that might come", low, high, whole_numbers=model.whole_numbers)
    return Chart(x_axis, Axis("p-value", -0.03, 1.05), marks, legend)


@lru_cache(maxsize=2)
def _band_ends(run: ValueRun, delta: float) -> tuple[int, tuple[Floats, Floats]]:
    """Return how many steps lie between two that are drawn, and the band's ends at those."""
    every = math.ceil(len(run) / MAX_BAND_STEPS)
    band = run.band(delta, every)
    # A count in the band gets a whole cell, so that it lies inside and not on the edge.
    half_cell = 0.5 if MODELS[run.model].whole_numbers else 0.0
    return every, (band.low - half_cell, band.high + half_cell)


def _on_axis(ends: Floats, axis: Axis) -> Floats:
    return np.where(np.isnan(ends), axis.low, ends.clip(axis.low, axis.high))


def _band_range(values: Floats, ends: tuple[Floats, Floats]) -> tuple[float, float]:
    """Make room for all values, the usual band and the last. The first few bands can be vast."""
    finite = [end[np.isfinite(end)] for end in ends]
    shown = np.append(values, [(np.median(end), end[-1]) for end in finite if len(end)])
    low, high = float(shown.min()), float(shown.max())
    margin = 0.08 * (high - low or abs(high) or 1)
    return low - margin, high + margin


def _value_dots(run: ValueRun, shown: Mask, y_axis: Axis, pen: Pen) -> Dots:
    steps = np.flatnonzero(shown) + 1
    values = run.values[shown]
    heights = (values - y_axis.low) / (y_axis.high - y_axis.low)
    cells = (CELLS_A_SIDE * np.column_stack((steps / len(run), heights))).round()
    _, apart = np.unique(cells @ (CELLS_A_SIDE + 1, 1), return_index=True)
    return Dots(steps[apart], values[apart], pen)

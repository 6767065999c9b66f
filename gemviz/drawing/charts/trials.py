"""Monte-Carlo trials: their errors under the law, and each class's error against its bound."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from gemviz.analysis.runs import Run, honest_behind
from gemviz.drawing.charts.law import Law, LawPlot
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
    Upright,
    class_symbol,
)
from gemviz.drawing.palette import class_colour, series_colour
from gemviz.drawing.scales import error_range, round_up
from gemviz.drawing.storyboard import ONE_BY_ONE, FirstTrials
from gemviz.model.arrays import Floats
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.recipe import Recipe
from gemviz.model.wording import three_digit_percent

ERROR_AXIS = "probability of a wrong label"
INTERVAL_AXIS = "mass between the smallest and largest draw"
ABOUT_BY_CLASS = "Plot each class's measured error against the bound that its trial gave it"
IDEAL = "ideal GEM"
REAL = "real GEM"
BAR_OPACITY = 0.35
# More would cover one another. The count of broken bounds takes in all trials.
MAX_CLASS_MARKS = 4000


@dataclass(frozen=True)
class LawStyle:
    """Whether `ideal` and `real` GEM's errors are drawn, in what form, and under which laws."""

    ideal: bool = True
    real: bool = False
    cumulative: bool = False
    by_class: bool = False
    pinned: Annotated[tuple[ErrorLaw, ...], Meta(max_length=20)] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "ideal", self.ideal or not self.real)

    def for_runs(self, runs: Sequence[Run]) -> "LawStyle":
        """A cheat is judged by its real errors, and so those are what it is shown with."""
        if runs and runs[-1].experiment.cheat:
            return replace(self, ideal=False, real=True)
        return self

    def errors_of(self, run: Run, count: int | None = None) -> dict[str, Floats]:
        """Return the kinds of errors to show, by name, of all trials or the first `count`."""
        if not run.has_ideal:
            return {"trials": run.trials.ideal_errors[:count]}
        errors = {}
        if self.ideal:
            errors[IDEAL] = run.trials.ideal_errors[:count]
        if self.real:
            errors[REAL] = run.trials.real_errors[:count]
        return errors


def _histogram_name(run: Run, kind: str, runs: Sequence[Run]) -> str:
    cheat = run.experiment.cheat
    honest = honest_behind(runs)
    if run is honest:
        return "honest"
    if cheat and (honest or len(runs) == 1):
        return f"cheat: {cheat.title.lower()}"
    if len(runs) == 1:
        return kind
    return f"{run.title}, real" if kind == REAL else run.title


def _axis_name(runs: Sequence[Run]) -> str:
    return INTERVAL_AXIS if runs and runs[-1].is_interval else ERROR_AXIS


def empty_law_chart() -> Chart:
    return Chart(Axis(ERROR_AXIS, 0, 100, "%"), Axis("how likely", 0, 1, numbered=False))


class Histograms:
    """The errors of any runs so far, under a main `law` and under their own.

    Args:
        outdated: A run that is about points that have changed since.
        first_trials: How far the introduction of the last run has come, if it has one.
    """

    def __init__(
        self,
        law: Law,
        runs: Sequence[Run],
        recipe: Recipe,
        style: LawStyle,
        outdated: Run | None = None,
        first_trials: FirstTrials | None = None,
    ) -> None:
        self._runs = runs
        self._style = style.for_runs(runs)
        self._first_trials = first_trials
        is_interval = bool(runs) and runs[-1].is_interval
        bound = law.bound(**recipe.level)
        # Every histogram keeps its own law in sight, whatever the slider and the points say.
        laws = [run.experiment.law for run in runs]
        if not is_interval:
            laws += style.pinned
        others = [other for other in dict.fromkeys(laws) if other != law]
        # The brick that is on its way needs room too.
        errors = [values for run in runs for values in self._errors(run, ahead=1).values()]

        plot = LawPlot(error_range([law, *others], errors, bound), style.cumulative, is_interval)
        plot.room_for_bars = True
        self._plot = plot
        for index, run in enumerate(runs):
            self._add_run(run, series_colour(index), is_outdated=run is outdated)
        for index, other in enumerate(others, start=len(runs)):
            plot.add_other_law(other, series_colour(index), is_pinned=other in style.pinned)
        plot.add_law(law)
        if not is_interval:
            if len(runs) < 2:
                plot.add_mean(law)
            plot.add_bound(law, bound)
        y_name = "share of trials" if style.cumulative else "how likely"
        self.chart = plot.chart(_axis_name(runs), y_name)

    def trials_at(self, x: float) -> list[int]:
        """Return the last run's trials in the bar at this place of the axis."""
        run = self._runs[-1]
        return self._plot.trials_at(x, run, self._errors(run).values())

    def marker(self, error: float, first: FirstTrials | None) -> Mark:
        """Mark the error of the trial on the canvas: as a brick, if it is one of the `first`."""
        run = self._runs[-1]
        if first is None or self._style.cumulative:
            return Upright(float(self._plot.x_of(np.array(error))), Pen(class_colour(1), 2))
        earlier, *_ = self._style.errors_of(run, first.index).values()
        # The brick has the colour of the area that it stands for.
        colour = class_colour(0) if run.is_interval else "error"
        brick = self._plot.brick(run, np.append(earlier, error), colour)
        share = three_digit_percent(1 - error) if run.is_interval else f"{error:.2%}"
        return replace(brick, label=f"trial {first.index + 1}: {share}", flown=first.flown)

    def _introduction_of(self, run: Run) -> FirstTrials | None:
        return self._first_trials if run is self._runs[-1] else None

    def _errors(self, run: Run, ahead: int = 0) -> dict[str, Floats]:
        first = self._introduction_of(run)
        return self._style.errors_of(run, first.landed + ahead if first else None)

    def _add_run(self, run: Run, colour: str, is_outdated: bool) -> None:
        plot = self._plot
        is_alone = len(self._runs) == 1
        honest = honest_behind(self._runs)
        opacity = BAR_OPACITY if is_alone or honest else 0
        first = self._introduction_of(run)
        for position, (kind, errors) in enumerate(self._errors(run).items()):
            name = _histogram_name(run, kind, self._runs)
            pen = Pen(colour, 1.4)
            if run is honest:
                pen = Pen("muted", 1.0)
            elif kind == REAL and is_alone:
                pen = Pen("accent", 1.4)
            elif position > 0 and not is_alone:
                pen = Pen(colour, 1.4, "dotted")
            if is_outdated:
                name += " (outdated)"
                pen = replace(pen, colour="hatch")
            area = plot.area_of_bricks(run, len(errors)) if first else 1.0
            plot.add_trials(run, errors, pen, name, opacity, area)
            if first and position == 0 and not (first.pouring or self._style.cumulative):
                for count in range(1, len(errors) + 1):
                    plot.marks.append(plot.brick(run, errors[:count], pen.colour))


class ComparedHistograms:
    """Three runs under one law, each in a chart of its own, and all on one scale."""

    def __init__(
        self, runs: Sequence[Run], recipe: Recipe, style: LawStyle, are_outdated: bool
    ) -> None:
        self._runs = runs
        self._style = style
        law = runs[-1].experiment.law
        bound = law.bound(**recipe.level)
        errors = [values for run in runs for values in style.errors_of(run).values()]
        span = error_range([law], errors, bound)
        self._plots = [LawPlot(span, style.cumulative) for _ in runs]
        for plot, run in zip(self._plots, runs, strict=True):
            for kind, values in style.errors_of(run).items():
                colour = "accent" if kind == REAL else series_colour(0)
                pen = Pen("hatch" if are_outdated else colour, 1.2)
                name = kind.removesuffix(" GEM") if style.ideal and style.real else kind
                plot.add_trials(run, values, pen, name, BAR_OPACITY)
            plot.add_law(run.experiment.law)
            plot.add_bound(run.experiment.law, bound)

    def chart(self, position: int) -> Chart:
        chart = self._plots[position].chart("error", "")
        y_axis = Axis("", 0, max(plot.top for plot in self._plots), numbered=False)
        # The three share one legend, which is spread over them.
        *trials, law, bound = chart.legend
        return replace(chart, y=y_axis, legend=(trials, [law], [bound])[position])

    def trials_at(self, position: int, x: float) -> list[int]:
        """Return the trials in the bar at this place of one chart's axis."""
        run = self._runs[position]
        return self._plots[position].trials_at(x, run, self._style.errors_of(run).values())


def growing_histogram_chart(
    runs: Sequence[Run], recipe: Recipe, style: LawStyle, count: int
) -> Chart:
    """Chart finished runs as they stood after `count` trials, on the axes of the whole runs."""
    style = style.for_runs(runs)
    law = runs[-1].experiment.law
    is_interval = runs[-1].is_interval
    bound = law.bound(**recipe.level)
    others = [each for each in dict.fromkeys(run.experiment.law for run in runs) if each != law]
    series = [(run, *each) for run in runs for each in style.errors_of(run).items()]
    span = error_range([law, *others], [errors for _, _, errors in series], bound)

    plot = LawPlot(span, mirrored=is_interval)
    opacity = BAR_OPACITY if len(series) <= 2 else 0.15
    for index, (run, kind, errors) in enumerate(series):
        plot.make_room_for(run, plot.bins(run).outline(errors)[1])
        # Each trial adds the same area, so that the bars only grow, and end as a density.
        area = min(count / len(errors), 1.0)
        name = _histogram_name(run, kind, runs)
        plot.add_trials(run, errors[:count], Pen(series_colour(index), 1.4), name, opacity, area)
    for index, other in enumerate(others, start=len(series)):
        plot.add_other_law(other, series_colour(index))
    plot.add_law(law)
    if not is_interval:
        if len(runs) == 1:
            plot.add_mean(law)
        plot.add_bound(law, bound)
    for index, (_, _, errors) in enumerate(series):
        # One trial's share of a bar is too thin to see.
        if count <= ONE_BY_ONE and count < len(errors):
            newest = plot.x_of(errors[count - 1 : count])
            plot.marks.append(Dots(newest, 0.06 * plot.top, Pen(series_colour(index), 3)))
    return plot.chart(_axis_name(runs), "trials")


def class_errors_chart(run: Run | None, recipe: Recipe) -> Chart:
    """Chart each class's measured error against its own bound, in every trial of a run."""
    points: list[Points] = []
    legend: list[Entry] = []
    if run:
        bounds = run.result(recipe).class_bounds
        pairs = 100 * np.stack((bounds, run.trials.class_errors), axis=-1)
        for label, title in enumerate(run.plan.classes.class_titles):
            places = pairs[~np.isnan(pairs[:, label]).any(axis=1), label]
            is_early = np.arange(len(places)) < MAX_CLASS_MARKS / bounds.shape[1]
            is_broken = places[:, 1] > places[:, 0]
            shown = places[is_early | is_broken][:MAX_CLASS_MARKS]
            points.append(Points(shown, class_symbol(label, 6)))
            legend.append(Entry(title, class_symbol(label), f"Trials, for {title}."))
    largest = max((each.places.max(initial=0.1) for each in points), default=100)
    top = 1.03 * min(round_up(largest), 100)
    over = Area([0, top], [0, top], top, Fill("error", 0.12))
    diagonal = Curve([0, top], [0, top], Pen("error", 1.4, "dashed"))
    return Chart(
        Axis("the class's bound in that trial", 0, top, "%"),
        Axis("the class's measured error", -0.02 * top, top, "%"),
        [over, diagonal, *points],
        [*legend, Entry("over the bound", over.fill, "Here a bound was broken.")],
    )

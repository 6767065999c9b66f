"""The charts of a workspace: what each is drawn from, when it changes, and what a click does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gemviz.analysis.runs import Run
from gemviz.drawing import figures
from gemviz.drawing.charts.law import ABOUT_LAW, Law, promise_chart, promise_span
from gemviz.drawing.charts.online import RUN_CHARTS
from gemviz.drawing.charts.tradeoff import KAxis, MethodSweep, comparison_chart, tradeoff_chart
from gemviz.drawing.charts.trials import (
    ABOUT_BY_CLASS,
    ComparedHistograms,
    Histograms,
    class_errors_chart,
    empty_law_chart,
)
from gemviz.drawing.figures import Subject
from gemviz.drawing.marks import Chart, Mark, note_chart
from gemviz.drawing.scales import error_range, round_up
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.state.live_chart import LiveChart
from gemviz.state.online.charts import CanvasChart, StrangenessChart, TcmChart
from gemviz.state.signal import Signal
from gemviz.state.workspace import Workspace

# The Guarantee tab


class PromiseChart(LiveChart):
    """The axis holds still while k or N moves, so that the law is seen to move."""

    title = "The law of the error"
    explanation = ABOUT_LAW
    subject = figures.LAW
    # The axis gives way once the law has shrunk to this share of it.
    LEAST_USED = 1 / 8

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._span: tuple[float, float] | None = None
        sources = workspace.fitting, workspace.law_view, workspace.try_out, workspace.k_sweep
        self._started_afresh: Signal[[]] = Signal()
        self.follows = [self._started_afresh, *(source.changed for source in sources)]
        workspace.document.points_changed.connect(self._on_points_changed)

    def draw(self) -> Chart:
        result = self._workspace.fitting.result
        if result is None or result.guarantee.withheld:
            return promise_chart(result)
        pinned = self._workspace.law_view.options.pinned
        # The count of all new points is not what a class's law is about.
        tried = None if result.by_class else self._workspace.try_out.outcomes
        measured = tried.error if tried else None
        span = self._held(*promise_span([result], pinned, measured))
        return promise_chart(result, span, pinned, measured)

    def _held(self, low: float, high: float) -> tuple[float, float]:
        """Return the range of the axis, which is the last one for as long as that will do."""
        is_sweeping = self._workspace.k_sweep.moving
        if is_sweeping:
            low = 0.0
            high = max(high, self._end_of_sweep())
        if self._span:
            last_low, last_high = self._span
            is_used = is_sweeping or high - low >= self.LEAST_USED * (last_high - last_low)
            if is_used and last_low <= low and high <= last_high:
                return self._span
            if high > last_high and low == 0 and not is_sweeping:
                # Room to grow into, so that a drag of the slider seldom moves the axis.
                high = min(round_up(1.5 * high), 1.0)
        self._span = low, high
        return self._span

    def _end_of_sweep(self) -> float:
        tradeoff = self._workspace.tradeoff
        if not tradeoff.rows:
            return 0.0
        last = tradeoff.rows[-1]
        (bound,) = tradeoff.bounds([last])
        return error_range([last.law], [], bound)[1]

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self._span = None
            self._started_afresh.emit()


class TradeoffChart(LiveChart):
    title = figures.TRADEOFF.title
    explanation = "A larger k buys more answers with a higher error bound. Click or drag to set k."
    subject = figures.TRADEOFF
    mouse = "drag"

    def __init__(self, workspace: Workspace) -> None:
        self._document = workspace.document
        self._tradeoff = workspace.tradeoff
        self._live = workspace.fitting
        self.follows = self._tradeoff.changed, self._document.recipe_changed, self._live.changed

    def inputs(self) -> object:
        rows = self._tradeoff.rows, self._tradeoff.finished
        return rows, self._k_axis(), self._document.recipe.level, self._is_withheld()

    def draw(self) -> Chart:
        k_axis = self._k_axis()
        rows = self._tradeoff.rows_up_to(k_axis.last)
        bounds = None if self._is_withheld() else self._tradeoff.bounds(rows)
        return tradeoff_chart(rows, bounds, k_axis)

    def markers(self, chart: Chart) -> list[Mark]:
        if not self._tradeoff.rows or self._document.recipe.goes_by_class:
            return []
        return [self._k_axis().marker(self._document.k)]

    def pick(self, x: float, y: float) -> None:
        if self._tradeoff.rows:
            self._document.set_k(min(self._k_axis().k_of(x), self._document.largest_k))

    def _k_axis(self) -> KAxis:
        rows = self._tradeoff.rows
        needed = max(rows[-1].k if rows else 1, self._document.k)
        return KAxis(min(round(round_up(needed)), self._document.largest_k))

    def _is_withheld(self) -> bool:
        result = self._live.result
        return bool(result and result.guarantee.withheld)


class ComparisonChart(LiveChart):
    title = "No answer against the bound, for both methods"
    explanation = "At the same bound, the lower curve answers more of your points."

    def __init__(self, workspace: Workspace) -> None:
        self._own = workspace.fitting
        self._pairs = (
            (workspace.fitting, workspace.tradeoff),
            (workspace.comparison, workspace.comparison.tradeoff),
        )
        self.follows = [source.changed for pair in self._pairs for source in pair]

    def draw(self) -> Chart:
        sweeps = [
            MethodSweep(live.result, sweep.rows, sweep.bounds(sweep.rows), sweep.finished)
            for live, sweep in self._pairs
            if live.result
        ]
        return comparison_chart(self._own.result, sweeps)


# The Monte Carlo tab


class HistogramChart(LiveChart):
    """A click shows a trial from that bar."""

    title = "The law of the error"
    explanation = ABOUT_LAW
    subject = figures.LAW

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._monte_carlo = workspace.monte_carlo
        self._viewer = workspace.trial_viewer
        self._drawn: Histograms | None = None
        sources = workspace.fitting, self._monte_carlo, workspace.law_view, self._viewer
        self.follows = [source.changed for source in sources]

    def inputs(self) -> object:
        """A move of k is announced by the fit and by the runs, and is drawn once."""
        monte_carlo = self._monte_carlo
        first = self._viewer.first_trials
        return (
            self._main_law(),
            self._why_no_law(),
            [run.record for run in monte_carlo.shown],
            monte_carlo.current,
            monte_carlo.outdated,
            self._workspace.law_view.options,
            self._workspace.document.recipe.level,
            first and (first.landed, first.pouring),
        )

    def draw(self) -> Chart:
        monte_carlo = self._monte_carlo
        runs = monte_carlo.shown
        self.mouse = "click" if runs else ""
        self._drawn = None
        law = self._main_law()
        if law is None:
            reason = self._why_no_law()
            return note_chart(reason) if reason else empty_law_chart()
        style = self._workspace.law_view.options
        if not monte_carlo.runs:
            style = replace(style, cumulative=False)
        self._drawn = Histograms(
            law,
            runs,
            self._workspace.document.recipe,
            style,
            outdated=monte_carlo.current if monte_carlo.outdated else None,
            first_trials=self._viewer.first_trials,
        )
        return self._drawn.chart

    def markers(self, chart: Chart) -> list[Mark]:
        view = self._viewer.view
        first = self._viewer.first_trials
        if not (self._drawn and view and self._monte_carlo.shown) or (first and first.pouring):
            return []
        shows_ideal = self._workspace.law_view.options.for_runs(self._monte_carlo.shown).ideal
        return [self._drawn.marker(view.ideal_error if shows_ideal else view.real_error, first)]

    def pick(self, x: float, y: float) -> None:
        if self._drawn:
            self._viewer.show_one_of(self._drawn.trials_at(x))

    def _main_law(self) -> Law | None:
        runs = self._monte_carlo.shown
        if self._monte_carlo.current in runs and not self._monte_carlo.outdated:
            return runs[-1].experiment.law
        result = self._workspace.fitting.result
        if result is None:
            return None
        if result.guarantee.withheld:
            return runs[-1].experiment.law if runs else None
        if result.by_class:
            # The trials have one k for all classes.
            return ErrorLaw(result.fit.n, result.recipe.k_for(result.fit.n))
        return result.guarantee.law

    def _why_no_law(self) -> str:
        result = self._workspace.fitting.result
        return result.guarantee.statement if result and result.guarantee.withheld else ""


class MechanismChart(LiveChart):
    """One of the runs of Compare Mechanisms. A click shows a trial from that bar."""

    title = "The errors on one data set"
    explanation = ABOUT_LAW
    mouse = "click"

    def __init__(self, workspace: Workspace, position: int) -> None:
        self._workspace = workspace
        self._position = position
        self._drawn: ComparedHistograms | None = None
        sources = workspace.monte_carlo, workspace.law_view, workspace.fitting
        self.follows = [source.changed for source in sources]

    def draw(self) -> Chart:
        workspace = self._workspace
        monte_carlo = self._workspace.monte_carlo
        if not monte_carlo.comparing:
            self._drawn = None
            return empty_law_chart()
        self._drawn = ComparedHistograms(
            monte_carlo.runs,
            workspace.document.recipe,
            workspace.law_view.options,
            monte_carlo.outdated,
        )
        return self._drawn.chart(self._position)

    def pick(self, x: float, y: float) -> None:
        if self._drawn:
            run = self._workspace.monte_carlo.runs[self._position]
            self._workspace.trial_viewer.show_one_of(self._drawn.trials_at(self._position, x), run)


def run_with_classes(workspace: Workspace) -> Run | None:
    """Return the last run, if it has trials in which classes were told apart."""
    runs = workspace.monte_carlo.runs
    if not runs or not runs[-1].trials or runs[-1].is_interval or runs[-1].out_of_reach:
        return None
    return runs[-1]


class ClassErrorsChart(LiveChart):
    title = figures.CLASSES.title
    explanation = ABOUT_BY_CLASS
    subject = figures.CLASSES

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.follows = workspace.monte_carlo.changed, workspace.document.recipe_changed

    def draw(self) -> Chart:
        workspace = self._workspace
        return class_errors_chart(run_with_classes(workspace), workspace.document.recipe)


# The charts that can be exported as figures.
FIGURE_CHARTS: dict[Subject, Callable[[Workspace], LiveChart]] = {
    figures.LAW: HistogramChart,
    figures.TRADEOFF: TradeoffChart,
    figures.CLASSES: ClassErrorsChart,
    figures.STRANGENESS: StrangenessChart,
    figures.CANVAS: CanvasChart,
    **{figures.subject_of(kind): partial(TcmChart, kind=kind) for kind in RUN_CHARTS},
}


def chart_for_figure(workspace: Workspace, subject: Subject) -> Chart:
    """Draw a subject as it stands now, with its markers."""
    live = FIGURE_CHARTS[subject](workspace)
    return live.with_markers(live.draw())

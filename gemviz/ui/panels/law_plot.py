"""The Beta(k, N − k) law with its mean and tail, over any Monte-Carlo histograms."""

from itertools import cycle

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gemviz.model.arrays import Floats
from gemviz.state.validation.run import Run
from gemviz.state.workspace import Workspace
from gemviz.ui.panels.law_figures import ABOUT_LAW, Law, LawFigures, error_range
from gemviz.ui.plots.chart import Chart


class LawPlot(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("The law of the error", ABOUT_LAW, x_suffix="%")
        self._workspace = workspace
        self._monte_carlo, self._view = workspace.monte_carlo, workspace.law_view
        self._drawn: LawFigures | None = None
        self._drawn_for: object = None
        for source in (workspace.analysis, self._monte_carlo, self._view):
            source.changed.connect(self._follow)
        workspace.trial_viewer.changed.connect(self._mark_trial)
        self.restyle()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Show a trial from the clicked bar."""
        if event.button() == Qt.MouseButton.LeftButton and self._drawn and self._runs():
            run = self._runs()[-1]
            bins = self._drawn.bins(run)
            (clicked,) = bins.index_of(self._drawn.error_at(self.place_of(event.position()).x()))
            in_bar = np.any(
                [bins.index_of(e) == clicked for e in self._errors(run).values()], axis=0
            )
            self._workspace.trial_viewer.show_one_of(np.flatnonzero(in_bar).tolist())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _follow(self) -> None:
        """A move of k is announced by the fit and by the runs, and is drawn once."""
        runs, settings = self._runs(), self._workspace.document.settings
        state = (
            self._main_law(runs),
            [run.record for run in runs],
            (self._monte_carlo.current, self._monte_carlo.outdated, self._view.style),
            (settings.confidence, settings.any_k),
        )
        if state != self._drawn_for:
            self._drawn_for = state
            self.draw()

    def draw(self) -> None:
        runs, cumulative = (
            self._runs(),
            self._view.style.cumulative and bool(self._monte_carlo.runs),
        )
        interval = bool(runs) and runs[-1].is_interval
        across = (
            "mass between the smallest and largest draw"
            if interval
            else "probability of a wrong label"
        )
        self.name_axes(across, "share of trials" if cumulative else "density")
        self.y_axis.show_ticks(cumulative)
        hand = Qt.CursorShape.PointingHandCursor if runs else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(hand)
        drawn = self._drawn = self._figures(runs, cumulative, interval)
        if drawn:
            self.show_chart(drawn.figures, drawn.key, drawn.x_range, drawn.y_range)
        else:
            self.show_chart([], [], (0, 100), (0, 1))
        self._mark_trial()

    def _figures(self, runs: list[Run], cumulative: bool, interval: bool) -> LawFigures | None:
        law = self._main_law(runs)
        if law is None:
            return None
        theme, settings = self.theme, self._workspace.document.settings
        bound = law.bound(settings.confidence, any_k=settings.any_k)
        # Every histogram keeps its own law in sight, whatever the slider and the points say.
        others = [run.experiment.law for run in runs] + (
            [] if interval else [*self._view.style.pinned]
        )
        others = [other for other in dict.fromkeys(others) if other != law]
        errors = [values for run in runs for values in self._errors(run).values()]
        drawn = LawFigures(theme, error_range([law, *others], errors, bound), cumulative, interval)

        colours = cycle(theme.series)
        for run in runs:
            self._add_run(drawn, run, next(colours), alone=len(runs) == 1)
        for other in others:
            pinned = other in self._view.style.pinned
            drawn.add_law(other, theme.pen(next(colours), 1.5, Qt.PenStyle.DashLine), pinned)
        drawn.add_law(law, theme.pen(theme.ink, 1.8))
        if not interval:
            drawn.add_mean_and_bound(law, bound, with_mean=len(runs) < 2)
        return drawn

    def _add_run(self, drawn: LawFigures, run: Run, colour: str, alone: bool) -> None:
        outdated = self._monte_carlo.outdated and run is self._monte_carlo.current
        for position, (kind, errors) in enumerate(self._errors(run).items()):
            name = kind if alone else run.title + (", real" if kind == "real GEM" else "")
            shade = self.theme.accent if alone and kind == "real GEM" else colour
            style = Qt.PenStyle.DotLine if position and not alone else Qt.PenStyle.SolidLine
            pen = self.theme.pen(self.theme.hatch if outdated else shade, 1.4, style)
            drawn.add_trials(run, errors, pen, f"{name} (outdated)" if outdated else name, alone)

    def _runs(self) -> list[Run]:
        runs = self._monte_carlo.runs
        if runs and runs[-1].is_interval:
            return runs[-1:]
        return [run for run in runs if not run.out_of_reach]

    def _main_law(self, runs: list[Run]) -> Law | None:
        if self._monte_carlo.current in runs and not self._monte_carlo.outdated:
            return runs[-1].experiment.law
        result = self._workspace.analysis.result
        return result.guarantee.law if result else None

    def _errors(self, run: Run) -> dict[str, Floats]:
        if run.is_interval:
            return {"trials": run.trials.ideal_errors}
        ideal = {"ideal GEM": run.trials.ideal_errors} if self._view.style.ideal else {}
        return ideal | ({"real GEM": run.trials.real_errors} if self._view.style.real else {})

    def _mark_trial(self) -> None:
        view = self._workspace.trial_viewer.view
        if view and self._drawn:
            error = view.ideal_error if self._view.style.ideal else view.real_error
            self.markers.show_figures([self._drawn.marker(error)])
        else:
            self.markers.show_figures([])

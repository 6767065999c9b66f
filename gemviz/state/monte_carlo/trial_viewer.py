"""Shows single Monte-Carlo trials on the canvas, leaving the user's points alone."""

from concurrent.futures import BrokenExecutor, CancelledError, Executor
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from gemviz.analysis.fit import Fitting
from gemviz.analysis.runs import Run
from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.layers import Ball, Layer, WrongArea, WrongPoints
from gemviz.drawing.scenes import Scene, fitted_scene, interval_scene
from gemviz.drawing.storyboard import FirstTrials
from gemviz.model.arrays import Floats
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import named
from gemviz.model.methods.recipe import Recipe
from gemviz.model.validation.experiment import Experiment, TrialView, inspect_trial, wrong_chance
from gemviz.model.validation.sources import SplitSource
from gemviz.model.work import Work, in_thread, outcome
from gemviz.state.document.display import Display, Tab
from gemviz.state.document.document import Document
from gemviz.state.document.loading import ready
from gemviz.state.jobs import Jobs
from gemviz.state.monte_carlo.runs import MonteCarlo
from gemviz.state.signal import Signal


class TrialViewer:
    """Puts one trial of a run on the canvas, and paces the first trials of a new run."""

    tab: ClassVar[Tab] = "monte_carlo"

    def __init__(
        self,
        document: Document,
        monte_carlo: MonteCarlo,
        display: Display,
        jobs: Jobs,
        workers: Executor,
    ) -> None:
        self._document = document
        self._monte_carlo = monte_carlo
        self._display = display
        self._jobs = jobs
        self._workers = workers
        self._run: Run | None = None
        self._shown_for: tuple[Experiment, Recipe] | None = None
        self.index: int | None = None
        self.view: TrialView | None = None
        self.first_trials: FirstTrials | None = None
        self.changed: Signal[[]] = Signal()
        monte_carlo.started.connect(self._on_started)
        monte_carlo.changed.connect(self._follow)
        display.tab_changed.connect(self._follow)
        document.recipe_changed.connect(self._follow)
        document.points_changed.connect(lambda _replaced: self.leave())

    @property
    def moving(self) -> bool:
        return self.first_trials is not None and not self.first_trials.waiting

    @property
    def index_in_latest(self) -> int | None:
        """The index of the trial on show, if it belongs to the latest run."""
        return self.index if [self._run] == self._monte_carlo.runs[-1:] else None

    def run(self, options: TrialOptions | None = None) -> None:
        """Start a run, and play its first few trials slowly."""
        earlier = self._monte_carlo.current
        self._monte_carlo.start(options)
        run = self._monte_carlo.current
        if run and run is not earlier and run.wanted:
            self.first_trials = FirstTrials(run.wanted)
            self._show(0, run)
            self.changed.emit()

    def tick(self, seconds: float) -> None:
        first_trials = self.first_trials
        # A trial's time runs once it is both on the canvas and among the run's numbers.
        if not first_trials or not self._run:
            return
        if first_trials.pouring or (self.view and first_trials.index < len(self._run.trials)):
            first_trials.advance(seconds)
            self._keep_pace(first_trials, self._run)

    def skip(self) -> None:
        """Skip the first trials. An interval stays on show, as it is not about the points."""
        if self.first_trials and self._run and self._run.is_interval:
            self.first_trials = None
            self.changed.emit()
        elif self.first_trials:
            self.leave()

    def forward(self) -> None:
        """Show the next trial. If there is no run, start one that waits at each slow trial."""
        first_trials = self.first_trials
        runs = self._monte_carlo.runs
        next_index = 0 if self.index is None else self.index + 1
        if first_trials and first_trials.pouring:
            self.skip()
        elif first_trials and self._run:
            first_trials.step(1)
            self._keep_pace(first_trials, self._run)
        elif not runs or self._monte_carlo.outdated:
            self.run()
            if self.first_trials:
                self.first_trials.held = True
        elif next_index < len(runs[-1].trials):
            self.show(next_index, self._run)
        else:
            self.one_more()

    def back(self) -> None:
        """Show the trial before this one or, after the first, the user's points."""
        if self.first_trials and self._run:
            self.first_trials.step(-1)
            self._keep_pace(self.first_trials, self._run)
        elif self.index:
            self.show(self.index - 1, self._run)
        else:
            self.leave()

    def one_more(self) -> None:
        if not self._monte_carlo.runs:
            self._monte_carlo.start(replace(self._monte_carlo.options, trials=0))
        if self._monte_carlo.runs and not self._monte_carlo.runs[-1].out_of_reach:
            self.show(self._monte_carlo.add_trial())

    def show_one_of(self, indices: list[int], run: Run | None = None) -> None:
        """Show the first of these trials or, on asking again, the next."""
        if indices:
            position = indices.index(self.index) + 1 if self.index in indices else 0
            self.show(indices[position % len(indices)], run)

    def show(self, index: int, run: Run | None = None) -> None:
        """Show a trial of this run, or of the last. The first trials then stop playing."""
        run = run or self._monte_carlo.runs[-1]
        if not run.out_of_reach:
            self.first_trials = None
            self._show(index, run)
            self.changed.emit()

    def leave(self) -> None:
        self._jobs.stop(self)
        if self.index is not None:
            self._run = self.index = self.view = self.first_trials = None
            self._display.release(self)
            self.changed.emit()

    def _show(self, index: int, run: Run) -> None:
        self._run = run
        self.index = index
        self.view = None
        self._shown_for = run.experiment, self._document.recipe
        self._display.open_tab(self.tab)
        self._jobs.start(
            self, "Drawing the trial", self._inspect(run, index), on_cancel=self._cancel
        )

    def _cancel(self) -> None:
        """Leave and, during the first trials, cancel the run too: the user sees one job."""
        job = self._jobs.of(self._monte_carlo)
        if self.first_trials and job:
            self._jobs.cancel(job)
        self.leave()

    def _keep_pace(self, first_trials: FirstTrials, run: Run) -> None:
        if first_trials.over:
            self.skip()
            return
        if not first_trials.pouring and first_trials.index != self.index:
            self._show(first_trials.index, run)
        self.changed.emit()

    def _on_started(self) -> None:
        self.leave()
        run = self._monte_carlo.runs[-1]
        if run.is_interval:
            self.show(0, run)

    def _follow(self) -> None:
        run = self._run
        monte_carlo = self._monte_carlo
        if run is None or self.index is None or self._shown_for is None:
            return
        if run not in monte_carlo.runs or run.out_of_reach or self._display.tab != self.tab:
            self.leave()
        elif self.first_trials and (
            run.experiment != self._shown_for[0] or (run.unfinished and not monte_carlo.running)
        ):
            self.skip()
        elif (run.experiment, self._document.recipe) != self._shown_for:
            self._show(self.index, run)

    def _inspect(self, run: Run, index: int) -> Work[None]:
        inspect = partial(inspect_trial, run.experiment, index)
        try:
            if run.is_interval:
                # This takes far less time than starting a worker does.
                view = inspect()
            else:
                view = yield from outcome(self._workers.submit(inspect))
        except (BrokenExecutor, CancelledError):
            self._workers.shutdown()
            self.leave()
            return
        scene = yield from _trial_scene(run, index, view, self._document.recipe)
        self.view = view
        self._display.present(self, replace(scene, viewpoint=run))
        self.changed.emit()


def _trial_scene(run: Run, index: int, view: TrialView, recipe: Recipe) -> Work[Scene]:
    if view.fit is None:
        return interval_scene(index, view.X[:, 0], view.ideal_error)
    names = run.plan.classes
    method = run.experiment.method
    unit = " (standardised)" if run.plan.data and run.plan.data.scaling else ""
    features = named(*(name + unit for name in names.feature_names))
    points = Dataset(view.X, view.y, features, names.class_names)
    # The trial set the same rows aside.
    preparation = Preparation(set_aside=run.experiment.share, keep_order=True)
    data = yield from in_thread(lambda: ready(Prepared(points, preparation), with_caveats=False))
    fitting = Fitting(data, method, caveats=run.plan.caveats)
    recipe = replace(recipe, preparation=preparation, method=method).with_k(view.fit.k)
    result = yield from fitting.described(view.fit, recipe)

    def shade(places: Floats) -> Floats:
        chance = wrong_chance(view, places)
        return np.zeros(len(places)) if chance is None else chance

    split = isinstance(run.experiment.source, SplitSource)
    layers: list[Layer] = [WrongPoints(view.wrong_points) if split else WrongArea(shade)]
    tested = "shifted points" if run.experiment.shifted else "new points"
    caption = f"Trial {index + 1:,} errs on {view.real_error:.2%} of {tested}."
    cheat = run.experiment.cheat
    if cheat:
        caption += f" It cheats: {cheat.title.lower()}."
    if not data.is_flat:
        layers = []
    elif view.ball and not cheat:
        layers.append(Ball(view.ball))
        caption += f" Ideal GEM counts its dotted ball as wrong too: {view.ideal_error:.2%}."
    scene = fitted_scene(result, caption=caption)
    return replace(scene, layers=(*scene.layers, *layers))

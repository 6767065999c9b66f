"""Shows single Monte-Carlo trials on the canvas, leaving the user's points alone."""

from concurrent.futures import BrokenExecutor, CancelledError, Executor
from dataclasses import replace
from typing import ClassVar

import numpy as np

from gemviz.analysis.fit import Fitting
from gemviz.analysis.prepare import Prepared
from gemviz.analysis.work import Work, outcome
from gemviz.model.arrays import Floats
from gemviz.model.dataset import Dataset, named
from gemviz.model.gem.region import Region
from gemviz.model.recipe import Preparation, Recipe
from gemviz.model.validation.experiment import Experiment, TrialView, inspect_trial, wrong_chance
from gemviz.model.validation.sources import SplitSource
from gemviz.model.wording import three_digit_percent
from gemviz.state.display import Display, Tab
from gemviz.state.document import Document
from gemviz.state.jobs import Jobs
from gemviz.state.monte_carlo import MonteCarlo, Run
from gemviz.state.scene import (
    Ball,
    Layer,
    Mistakes,
    Regions,
    Scene,
    Support,
    WrongArea,
    fitted_scene,
)
from gemviz.state.signal import Signal


class TrialViewer:
    tab: ClassVar[Tab] = "monte_carlo"

    def __init__(
        self,
        document: Document,
        monte_carlo: MonteCarlo,
        display: Display,
        jobs: Jobs,
        workers: Executor,
    ) -> None:
        self._document, self._monte_carlo, self._display = document, monte_carlo, display
        self._jobs, self._workers = jobs, workers
        self._run: Run | None = None
        self._shown_for: tuple[Experiment, Recipe] | None = None
        self.index: int | None = None
        self.view: TrialView | None = None
        self.changed: Signal[[]] = Signal()
        monte_carlo.changed.connect(self._follow)
        document.recipe_changed.connect(self._follow)
        document.points_changed.connect(lambda _replaced: self.leave())

    def one_more(self) -> None:
        if not self._monte_carlo.runs:
            self._monte_carlo.start(replace(self._monte_carlo.options, trials=0))
        if self._monte_carlo.runs and not self._monte_carlo.runs[-1].out_of_reach:
            self.show(self._monte_carlo.add_trial())

    def show_one_of(self, indices: list[int]) -> None:
        """Show the first of these trials or, on asking again, the next."""
        if indices:
            position = indices.index(self.index) + 1 if self.index in indices else 0
            self.show(indices[position % len(indices)])

    def show(self, index: int) -> None:
        run = self._run = self._monte_carlo.runs[-1]
        self.index, self._shown_for = index, (run.experiment, self._document.recipe)
        self._jobs.start(self, "Drawing the trial", self._inspect(run, index), on_cancel=self.leave)

    def leave(self) -> None:
        self._jobs.stop(self)
        if self.index is not None:
            self._run = self.index = self.view = None
            self._display.release(self)
            self.changed.emit()

    def _follow(self) -> None:
        if self._run is None or self.index is None:
            return
        if self._monte_carlo.runs[-1:] != [self._run] or self._run.out_of_reach:
            self.leave()
        elif (self._run.experiment, self._document.recipe) != self._shown_for:
            self.view = None
            self.show(self.index)

    def _inspect(self, run: Run, index: int) -> Work[None]:
        try:
            self.view = yield from outcome(
                self._workers.submit(inspect_trial, run.experiment, index)
            )
        except (BrokenExecutor, CancelledError):
            self._workers.shutdown()
            self.leave()
            return
        scene = yield from _trial_scene(run, index, self.view, self._document.recipe)
        self._display.present(self, replace(scene, viewpoint=run))
        self.changed.emit()


def _trial_scene(run: Run, index: int, view: TrialView, recipe: Recipe) -> Work[Scene]:
    if view.fit is None:
        return _interval_scene(index, view.X[:, 0], view.ideal_error)
    points = Dataset(view.X, view.y)
    if own := run.plan.data:
        unit = " (standardised)" * own.preparation.standardised
        features = named(*(name + unit for name in own.points.feature_names))
        points = replace(points, features=features, class_names=own.points.class_names)
    method = run.experiment.method
    fitting = Fitting(Prepared(points), method, caveats=run.plan.caveats)
    recipe = replace(recipe, preparation=Preparation(), k=view.fit.k, risk=None)
    result = yield from fitting.described(view.fit, recipe)

    def shade(places: Floats) -> Floats:
        chance = wrong_chance(view, places)
        return np.zeros(len(places)) if chance is None else chance

    split = isinstance(run.experiment.source, SplitSource)
    layers: list[Layer] = [Mistakes(view.wrong_points) if split else WrongArea(shade)]
    tested = "the control's shifted points" if run.experiment.shifted else "new points"
    caption = f"Trial {index + 1:,} errs on {view.real_error:.2%} of {tested}."
    if view.ball:
        layers.append(Ball(view.ball))
        caption += f" With its ball, the ideal algorithm errs on {view.ideal_error:.2%}."
    scene = fitted_scene(result, caption=caption)
    return replace(scene, layers=(*scene.layers, *layers))


def _interval_scene(index: int, draws: Floats, error: float) -> Scene:
    """Draw the interval as a strip, with the draws stacked in the order of their arrival."""
    low, high = draws.min(), draws.max()
    A, middle = np.diag([4 / (high - low) ** 2, 0.0]), np.array([(low + high) / 2, 0.0])
    X = np.column_stack((draws, np.arange(len(draws), dtype=np.float64) + 1))
    layers = (
        Regions((Region(A, np.zeros(2), 0, middle, 0, (), "interval"),), in_legend=False),
        Support(X[[draws.argmin(), draws.argmax()]], in_legend=False),
    )
    return Scene(
        Dataset(X, np.zeros(len(X), np.intp), named("value", "draw"), ("inside",)),
        layers,
        caption=f"Trial {index + 1:,}: the interval from the smallest to the largest of "
        f"{len(draws):,} draws holds {three_digit_percent(1 - error)} of the mass.",
    )

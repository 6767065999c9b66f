"""Shows single Monte-Carlo trials on the canvas, leaving the user's points alone."""

from concurrent.futures import BrokenExecutor, CancelledError, Executor
from dataclasses import replace

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.gem.region import Region
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.inspection import TrialView, inspect_trial, wrong_chance
from gemviz.model.validation.sources import SplitSource
from gemviz.state.background.jobs import Jobs, Work, outcome
from gemviz.state.canvas.scene import Scene, fitted_scene
from gemviz.state.canvas.stage import Stage
from gemviz.state.document import Document
from gemviz.state.points import Points
from gemviz.state.signal import Signal
from gemviz.state.validation.monte_carlo import MonteCarlo
from gemviz.state.validation.run import Run


class TrialViewer:
    def __init__(
        self,
        document: Document,
        monte_carlo: MonteCarlo,
        stage: Stage,
        jobs: Jobs,
        workers: Executor,
    ) -> None:
        self._monte_carlo, self._stage = monte_carlo, stage
        self._jobs, self._workers = jobs, workers
        self._run: Run | None = None
        self._experiment: Experiment | None = None
        self.index: int | None = None
        self.view: TrialView | None = None
        self.changed: Signal[[]] = Signal()
        monte_carlo.changed.connect(self._follow)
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
        self.index, self._experiment = index, run.experiment
        self._jobs.start(self, "Drawing the trial", self._inspect(run, index), on_cancel=self.leave)

    def leave(self) -> None:
        self._jobs.stop(self)
        if self.index is not None:
            self._run = self.index = self.view = None
            self._stage.release(self)
            self.changed.emit()

    def _follow(self) -> None:
        if self._run is None or self.index is None:
            return
        if self._monte_carlo.runs[-1:] != [self._run] or self._run.out_of_reach:
            self.leave()
        elif self._run.experiment is not self._experiment:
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
        scene = _trial_scene(run, index, self.view)
        self._stage.present(self, replace(scene, viewpoint=run))
        self.changed.emit()


def _trial_scene(run: Run, index: int, view: TrialView) -> Scene:
    if view.fit is None:
        return _interval_scene(index, view.X[:, 0], view.ideal_error)
    source = run.experiment.source
    points = Points(view.X, view.y)
    if own := run.plan.points:
        x, y = (f"{name} (standardised)" if own.standardised else name for name in own.axis_names)
        points = replace(points, axis_names=(x, y), class_names=own.class_names)
    caption = f"Trial {index + 1:,} errs on {view.real_error:.2%} of new points."
    if view.ball:
        caption += f" With its ball, the ideal algorithm errs on {view.ideal_error:.2%}."
    scene = fitted_scene(points, view.fit, points, caption)
    if isinstance(source, SplitSource):
        return replace(scene, ball=view.ball, mistakes=view.wrong_points)

    def shade(places: Floats) -> Floats:
        chance = wrong_chance(view, places)
        return np.zeros(len(places)) if chance is None else chance

    return replace(scene, ball=view.ball, wrong_chance=shade)


def _interval_scene(index: int, draws: Floats, error: float) -> Scene:
    """Draw the interval as a strip, with the draws stacked in the order of their arrival."""
    low, high = draws.min(), draws.max()
    A, middle = np.diag([4 / (high - low) ** 2, 0.0]), np.array([(low + high) / 2, 0.0])
    X = np.column_stack((draws, np.arange(len(draws), dtype=np.float64) + 1))
    return Scene(
        Points(
            X,
            np.zeros(len(X), dtype=np.intp),
            axis_names=("value", "draw"),
            class_names=("inside", ""),
        ),
        regions=(Region(A, np.zeros(2), 0, middle, 0, (), "interval"),),
        plain=True,
        support=X[[draws.argmin(), draws.argmax()]],
        caption=f"Trial {index + 1:,}: the interval from the smallest to the largest of "
        f"{len(draws):,} draws holds {1 - error:.1%} of the mass.",
    )

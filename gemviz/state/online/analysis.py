"""Keeps TCM's run in step with the document."""

import time
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.tcm.measures import MEASURES, Measure, MeasureInfo
from gemviz.model.tcm.online import OnlineTcm
from gemviz.model.tcm.order import labels_come_in_blocks, shuffled_order
from gemviz.model.tcm.run import TcmRun
from gemviz.state.background.jobs import Jobs, Work, in_thread, reporting
from gemviz.state.document import Document
from gemviz.state.points import Labelling, Points
from gemviz.state.settings import TcmSettings
from gemviz.state.signal import Signal

MOST_ROWS_UNASKED = 10_000
SECONDS_BETWEEN_UPDATES = 0.5


@dataclass(frozen=True, eq=False)
class TcmResult:
    """A run, finished or not. `points` and `classes` are in the order of the replay.

    Attributes:
        scales: What each feature was divided by.
        in_blocks: Whether the labels plainly come in blocks.
    """

    points: Points
    scales: Floats
    classes: Labelling
    info: MeasureInfo
    measure: Measure
    run: TcmRun
    in_blocks: bool

    @cached_property
    def X(self) -> Floats:
        """The coordinates that TCM sees."""
        return self.points.X / self.scales


class TcmAnalysis:
    """Without a `result`, `obstacle` says why. `can_go_on` tells whether `compute` would help."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document, self._jobs = document, jobs
        self._run_for: TcmSettings | None = None
        self.result: TcmResult | None = None
        self.obstacle = ""
        self.can_go_on = False
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._restart)
        document.tcm_changed.connect(self._follow_settings)
        self._restart(replaced=True)

    def compute(self) -> None:
        """Run, however many rows there are."""
        self.obstacle, self.can_go_on = "", False
        self._jobs.start(self, "Predicting online", self._run(), on_cancel=self._cancelled)
        if self.result is None:
            self.changed.emit()

    def _follow_settings(self) -> None:
        if self._document.tcm.of_the_run != self._run_for:
            self._restart(replaced=False)

    def _restart(self, replaced: bool) -> None:
        self._run_for = self._document.tcm.of_the_run
        rows, obstacle = len(self._document.points), self._hard_obstacle()
        if obstacle or rows > MOST_ROWS_UNASKED:
            self._jobs.stop(self)
            self._give_up(obstacle or f"With {rows:,} points this takes a while.", not obstacle)
            return
        if replaced:
            self.result = None
        self.compute()

    def _hard_obstacle(self) -> str:
        points, info = self._document.points, MEASURES[self._document.tcm.measure]
        if len(points) < 2:
            return "Add or open some points to replay them one by one."
        if info.needs_population and points.population is None:
            return "This measure needs generated points, whose distribution is known."
        if info.most_rows and len(points) > info.most_rows:
            return f"This measure takes at most {info.most_rows:,} points."
        if info.most_labels and len(_classes_of(points).names) > info.most_labels:
            return f"This measure takes at most {info.most_labels:,} classes."
        return ""

    def _cancelled(self) -> None:
        self._give_up("The run was cancelled.", can_go_on=True)

    def _give_up(self, obstacle: str, can_go_on: bool) -> None:
        self.result, self.obstacle, self.can_go_on = None, obstacle, can_go_on
        self.changed.emit()

    def _run(self) -> Work[None]:
        points, settings = self._document.points, self._document.tcm
        if settings.shuffled:
            points = points.taken(shuffled_order(len(points), settings.seed))
        info = MEASURES[settings.measure]
        # A mechanism knows its points in their own units.
        scales = (
            np.ones(2) if info.needs_population or not points.scaling else points.scaling.scales
        )
        classes = _classes_of(points)
        measure, in_blocks = info.make(points.population), labels_come_in_blocks(classes.of_row)
        tcm = OnlineTcm(
            range(len(classes.names)),
            measure=measure,
            randomised=settings.randomised,
            seed=settings.seed,
        )

        def publish() -> None:
            self.result = TcmResult(points, scales, classes, info, measure, tcm.result(), in_blocks)
            self.changed.emit()

        published = time.perf_counter()
        for step, (x, label) in enumerate(
            zip(points.X / scales, classes.of_row.tolist(), strict=True)
        ):
            if info.slow_steps:
                yield from reporting(in_thread(partial(tcm.predict, x)), step / len(points))
            else:
                tcm.predict(x)
            tcm.learn(label)
            if time.perf_counter() - published > SECONDS_BETWEEN_UPDATES:
                publish()
                published = time.perf_counter()
            yield step / len(points)
        publish()


def _classes_of(points: Points) -> Labelling:
    return points.all_classes or points.two_classes

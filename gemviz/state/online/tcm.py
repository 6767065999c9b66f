"""The user's options for online prediction, and TCM's run, kept in step with the document."""

import time
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial

from gemviz.analysis.numbers import ValueResult, replayed_draws, replayed_feature
from gemviz.analysis.replay import TcmResult, TcmSettings, obstacle, replaying
from gemviz.errors import UserError
from gemviz.files.documents import Seed
from gemviz.model.arrays import as_probability
from gemviz.model.data.prepared import Prepared
from gemviz.model.tcm.sequences import NUMBER_SOURCES
from gemviz.model.tcm.values import MODELS
from gemviz.model.work import Work, in_thread
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import AT_ONCE
from gemviz.state.document.snapshots import SavedOptions
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

MAX_ROWS_UNASKED = 10_000
SECONDS_BETWEEN_UPDATES = 0.5


@dataclass(frozen=True)
class OnlineOptions(TcmSettings):
    """The options of the Online tab.

    Attributes:
        delta, as_walk: δ, and whether the errors are plotted less δ·n. Both leave the run alone.
        model: The model of the numbers that are replayed, or "" to replay the classes.
        column: The feature that has those numbers, or "" if they are drawn.
        source: What they are drawn from, or "" for the model itself.
    """

    seed: Seed = 0
    delta: float = 0.05
    as_walk: bool = True
    model: str = ""
    column: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        as_probability("delta", self.delta)
        if self.model and self.model not in MODELS:
            raise ValueError(f"there is no model {self.model!r}")
        if self.source and self.source not in NUMBER_SOURCES:
            raise ValueError(f"there is no source of numbers {self.source!r}")

    @property
    def drawn_from(self) -> str:
        return self.source or self.model

    @property
    def columns(self) -> tuple[str, ...]:
        """What it needs of the table, besides the features in use."""
        return (self.column,) if self.model and self.column else ()

    @property
    def of_the_run(self) -> TcmSettings:
        """The settings that the p-values depend on."""
        return TcmSettings(**{f.name: getattr(self, f.name) for f in fields(TcmSettings)})


class OnlineChoices(SavedOptions[OnlineOptions]):
    """Holds the Online tab's options, which are saved with the document."""

    key = "tcm"
    kind = OnlineOptions

    def restore_settings(self, saved: OnlineOptions, data: Prepared) -> None:
        has_column = all(name in data.dataset.measured for name in saved.columns)
        self.restore(saved if has_column else replace(saved, model="", column=""))

    def use_model(self, model: str) -> None:
        """Start a model on its own draws, or on the column that was chosen. "" means classes."""
        self.change(model=model, source="", column=self.options.column if model else "")


class LiveTcm:
    """Runs TCM again whenever the points or its settings change.

    Without a `result`, `obstacle` says why. `can_go_on` tells whether `compute` would help.
    """

    def __init__(self, document: Document, choices: OnlineChoices, jobs: Jobs) -> None:
        self._document = document
        self._choices = choices
        self._jobs = jobs
        self._settings = choices.options.of_the_run
        self.result: TcmResult | None = None
        self.obstacle = ""
        self.can_go_on = False
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._restart)
        choices.changed.connect(self._follow_choices)
        self._restart(replaced=True)

    def compute(self) -> None:
        """Run, however many rows there are."""
        self.obstacle = ""
        self.can_go_on = False
        self._jobs.start(self, "Predicting online", self._run(), on_cancel=self._cancelled)
        if self.result is None:
            self.changed.emit()

    def _follow_choices(self) -> None:
        settings = self._choices.options.of_the_run
        if settings != self._settings:
            self._settings = settings
            self._restart(replaced=False)

    def _restart(self, replaced: bool) -> None:
        data = self._document.data
        too_few = "Add or open some points to replay them one by one."
        rows = len(data.points)
        problem = too_few if rows < 2 else obstacle(data, self._settings)
        if problem or rows > MAX_ROWS_UNASKED:
            self._jobs.stop(self)
            self._give_up(problem or f"With {rows:,} points this takes a while.", not problem)
            return
        if replaced:
            self.result = None
        self.compute()

    def _cancelled(self) -> None:
        self._give_up("The run was cancelled.", can_go_on=True)

    def _give_up(self, reason: str, can_go_on: bool) -> None:
        self.result = None
        self.obstacle = reason
        self.can_go_on = can_go_on
        self.changed.emit()

    def _run(self) -> Work[None]:
        published = time.perf_counter()

        def now_and_then(so_far: Callable[[], TcmResult]) -> None:
            nonlocal published
            if time.perf_counter() - published > SECONDS_BETWEEN_UPDATES:
                self._publish(so_far())
                published = time.perf_counter()

        result = yield from replaying(self._document.data, self._settings, now_and_then)
        self._publish(result)

    def _publish(self, result: TcmResult) -> None:
        self.result = result
        self.changed.emit()


class RunOnShow:
    """The run that the Online tab replays: that of the classes or, with a model, one of numbers.

    Without a `result`, `obstacle` says why. `subject` stays equal while only settings change.
    """

    def __init__(
        self, document: Document, choices: OnlineChoices, tcm: LiveTcm, jobs: Jobs
    ) -> None:
        self._document = document
        self._choices = choices
        self._tcm = tcm
        self._jobs = jobs
        self._wanted: object = None
        self.result: TcmResult | ValueResult | None = tcm.result
        self.obstacle = tcm.obstacle
        self.changed: Signal[[]] = Signal()
        tcm.changed.connect(self._follow_classes)
        choices.changed.connect(self._follow_choices)
        document.points_changed.connect(lambda _replaced: self._follow_choices())

    @property
    def subject(self) -> object:
        if isinstance(self.result, ValueResult):
            return self.result.lines is None or self.result.column
        return self.result and self.result.data

    def _follow_classes(self) -> None:
        if not self._choices.options.model:
            self._publish(self._tcm.result, self._tcm.obstacle)

    def _follow_choices(self) -> None:
        options = self._choices.options
        settings = replace(options.of_the_run, by_class=False)
        dataset = self._document.data.dataset
        values = (dataset, options.column) if options.column else options.drawn_from
        wanted = (options.model, values, settings) if options.model else None
        if wanted == self._wanted:
            return
        self._wanted = wanted
        self._jobs.stop(self)
        if wanted is None:
            self._follow_classes()
            return
        run = partial(replayed_draws, options.drawn_from, options.model, settings)
        if options.column:
            run = partial(replayed_feature, dataset, options.column, options.model, settings)
        cancelled = partial(self._publish, None, "The run was cancelled.")
        self._jobs.start(
            self, "Predicting numbers", self._run(run), head_start=AT_ONCE, on_cancel=cancelled
        )

    def _run(self, run: Callable[[], ValueResult]) -> Work[None]:
        try:
            result = yield from in_thread(run)
        except UserError as error:
            self._publish(None, str(error))
        else:
            self._publish(result, "")

    def _publish(self, result: TcmResult | ValueResult | None, obstacle: str) -> None:
        self.result = result
        self.obstacle = obstacle
        self.changed.emit()

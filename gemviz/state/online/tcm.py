"""The user's options for online prediction, and TCM's run, kept in step with the document."""

import time
from collections.abc import Callable
from dataclasses import dataclass, fields

from gemviz.analysis.replay import TcmResult, TcmSettings, obstacle, replaying
from gemviz.files.documents import Seed
from gemviz.model.arrays import as_probability
from gemviz.model.work import Work
from gemviz.state.document.document import Document
from gemviz.state.document.snapshots import SavedOptions
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

MAX_ROWS_UNASKED = 10_000
SECONDS_BETWEEN_UPDATES = 0.5


@dataclass(frozen=True)
class OnlineOptions(TcmSettings):
    """The options of the Online tab.

    Adds what leaves the p-values alone: δ, and whether the errors are plotted less δ·n.
    """

    seed: Seed = 0
    delta: float = 0.05
    as_walk: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        as_probability("delta", self.delta)

    @property
    def of_the_run(self) -> TcmSettings:
        """The settings that the p-values depend on."""
        return TcmSettings(**{f.name: getattr(self, f.name) for f in fields(TcmSettings)})


class OnlineChoices(SavedOptions[OnlineOptions]):
    """Holds the Online tab's options, which are saved with the document."""

    key = "tcm"
    kind = OnlineOptions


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

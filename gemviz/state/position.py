"""Saves and restores the open tab, and how far its construction, replay or trials have come."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
from msgspec import Meta, Raw

from gemviz.model.data.prepared import Prepared
from gemviz.model.validation.trials import MAX_TRIALS
from gemviz.model.work import Work
from gemviz.state.document.display import Display, Tab
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import AT_ONCE, LiveFit
from gemviz.state.document.snapshots import SavedPart
from gemviz.state.guarantee.comparison import Comparison
from gemviz.state.guarantee.construction import ConstructionPlayer
from gemviz.state.guarantee.try_out import TryOut
from gemviz.state.guarantee.why import Why, WhyPlace
from gemviz.state.jobs import Jobs
from gemviz.state.monte_carlo.runs import MonteCarlo
from gemviz.state.monte_carlo.trial_viewer import TrialViewer
from gemviz.state.online.replay import Backdrop, Page, Replay
from gemviz.state.online.tcm import LiveTcm, RunOnShow
from gemviz.state.signal import Signal

_Count = Annotated[int, Meta(ge=0, lt=2**31)]


@dataclass(frozen=True)
class Position:
    """What the window has on show. A field is None if its subject is not on show.

    Attributes:
        regions: How many regions of the construction are built.
        moment: Twice the replay's step, plus one once that step's label is revealed.
        backdrop, page: What the replay has on the canvas, and which charts are beside it.
        trial: Which trial of the latest Monte-Carlo run is on the canvas.
        running: Whether the runs go on to their full number of trials.
        new_points: The seed of the new points that are tried on the classifier.
        compare_with: The method that was picked for Compare, where there is a choice.
        why: Where the explanation of the law stands.
    """

    tab: Tab = "guarantee"
    regions: _Count | None = None
    moment: _Count | None = None
    backdrop: str = Backdrop.TCM.name.lower()
    page: Page = "p-values"
    trial: Annotated[int, Meta(ge=0, le=MAX_TRIALS)] | None = None
    running: bool = False
    new_points: _Count | None = None
    truth: bool = False
    compare: bool = False
    compare_with: str = ""
    why: WhyPlace | None = None

    def __post_init__(self) -> None:
        if self.backdrop.upper() not in Backdrop.__members__:
            raise ValueError(f"there is no backdrop {self.backdrop!r}")


@dataclass(eq=False)
class Positioner(SavedPart[Position]):
    """Takes and restores the window's `Position`.

    A construction and a replay must first be computed, so a job waits for them.
    """

    key = "position"
    is_work = False

    document: Document
    display: Display
    jobs: Jobs
    fitting: LiveFit
    construction: ConstructionPlayer
    tcm: LiveTcm
    online_run: RunOnShow
    replay: Replay
    monte_carlo: MonteCarlo
    trial_viewer: TrialViewer
    try_out: TryOut
    comparison: Comparison
    why: Why

    def __post_init__(self) -> None:
        self._awaited = Position()
        self.changed = Signal()
        self.document.points_changed.connect(lambda _replaced: self.jobs.stop(self))
        self.display.tab_changed.connect(lambda: self.jobs.stop(self))

    def snapshot(self) -> Position:
        if self.jobs.of(self):
            return self._awaited
        return Position(
            self.display.tab,
            self.construction.count,
            self.replay.playhead.moment,
            self.replay.backdrop.name.lower(),
            self.replay.page,
            self.trial_viewer.index_in_latest,
            self.monte_carlo.running,
            self.try_out.seed,
            self.try_out.with_truth,
            self.comparison.on,
            self.comparison.picked,
            self.why.place,
        )

    def restore(self, saved: Position) -> None:
        self.why.close()
        self.try_out.clear()
        self.try_out.show_truth(saved.truth)
        if saved.new_points is not None:
            self.try_out.draw(saved.new_points)
        if saved.compare_with != self.comparison.picked:
            self.comparison.pick(saved.compare_with)
        if saved.compare != self.comparison.on:
            self.comparison.show(saved.compare)
        self.replay.arrange(Backdrop[saved.backdrop.upper()], saved.page)
        self.display.open_tab(saved.tab)
        if saved.running:
            self.monte_carlo.go_on()
        if saved.tab == "monte_carlo" and saved.trial is not None and self.monte_carlo.runs:
            self.trial_viewer.show(saved.trial)
        if saved.tab == "online":
            self.replay.go_to_opening()
        self._awaited = saved
        self.jobs.start(self, "Finding the place", self._find(saved), head_start=AT_ONCE / 100)

    def decoded(self, raw: Raw | None, data: Prepared) -> Position:
        return msgspec.json.decode(raw or b"{}", type=Position)

    def _find(self, saved: Position) -> Work[None]:
        """Wait for the fit or for TCM's run, and then go to the saved place in it."""
        if saved.tab == "guarantee" and (saved.regions is not None or saved.why):
            while job := self.jobs.of(self.fitting):
                yield job.progress
            if saved.why:
                self.why.go_to(saved.why)
            elif saved.regions is not None:
                self.construction.seek(saved.regions)
        elif saved.tab == "online" and saved.moment is not None:
            if self.tcm.can_go_on:
                self.tcm.compute()
            while job := self.jobs.of(self.tcm) or self.jobs.of(self.online_run):
                yield job.progress
            self.replay.playhead.go_to(saved.moment)

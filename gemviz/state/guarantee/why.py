"""Why the law holds, in three steps on the fit on show. It never changes the document."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import numpy as np
from msgspec import Meta

from gemviz.analysis.fit import FitResult
from gemviz.analysis.why import (
    NO_SINGLE_K,
    Ghost,
    LeaveOneOut,
    Refitter,
    SupportOnly,
    ghost_at,
    support_only,
)
from gemviz.drawing.scenes import Scene
from gemviz.drawing.why import Moment, ghost_scene, leave_one_out_scene, moments_of, support_scene
from gemviz.errors import UserError
from gemviz.model.arrays import LARGEST_COORDINATE, Floats
from gemviz.model.work import Work
from gemviz.state.document.display import Display
from gemviz.state.document.fitting import AT_ONCE, LiveFit
from gemviz.state.guarantee.comparison import Comparison
from gemviz.state.guarantee.try_out import TryOut
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

Step = Literal["support", "ghost", "leave_one_out"]
STEPS: tuple[Step, ...] = get_args(Step)

ABOUT_WHY = "See in three steps where the promise comes from"
NO_FIT = "There is nothing to explain yet. Add or open some points."
NOT_FLAT = (
    "This step shows regions, which can be drawn only for two features. "
    "Leave one out works for any number."
)
CANCELLED = "Fitting again was cancelled."


_Coordinate = Annotated[float, Meta(ge=-LARGEST_COORDINATE, le=LARGEST_COORDINATE)]
_Count = Annotated[int, Meta(ge=0)]


@dataclass(frozen=True)
class WhyPlace:
    """A step with its switch, the ghost's place and class, or the moment of leaving one out."""

    step: Step
    only_support: bool = False
    ghost: tuple[_Coordinate, _Coordinate, _Count] | None = None
    moment: _Count = 0


class Why:
    """Puts the open step's scene in place of the fit's own, and follows that fit.

    Attributes:
        step: The open step, or None while Why is closed.
        only_support: Whether the first step's switch is on.
        run: The leave-one-out of the fit on show, while that step is open.
        playing: Whether the run's moments follow one another by themselves.
    """

    def __init__(
        self, live: LiveFit, display: Display, jobs: Jobs, try_out: TryOut, comparison: Comparison
    ) -> None:
        self._live = live
        self._display = display
        self._jobs = jobs
        self._try_out = try_out
        self._comparison = comparison
        self.step: Step | None = None
        self.only_support = False
        self.ghost: Ghost | None = None
        self.run: LeaveOneOut | None = None
        self.playing = False
        self._refitter: Refitter | None = None
        self._support: SupportOnly | None = None
        self._pointed: tuple[Floats, int] | None = None
        self._moments: list[Moment] = []
        self._wanted = 0
        self._shown = 0
        self._age = 0.0
        self._problem = ""
        self.changed: Signal[[]] = Signal()
        display.decorators.append(self._decorate)
        live.changed.connect(self._follow_fit)
        for signal in (display.changed, display.tab_changed):
            signal.connect(self._give_way)

    @property
    def result(self) -> FitResult | None:
        """The fit that is being explained."""
        return self._refitter.result if self._refitter else None

    @property
    def place(self) -> WhyPlace | None:
        """Where the explanation stands, if it is open."""
        if self.step is None:
            return None
        ghost = None
        if self._pointed:
            (x, y), label = self._pointed
            ghost = float(x), float(y), int(label)
        return WhyPlace(self.step, self.only_support, ghost, self._wanted if self.run else 0)

    def go_to(self, place: WhyPlace) -> None:
        """Open a step as it stood, and paused."""
        self.open(place.step)
        if place.only_support:
            self.use_only_support(True)
        if place.ghost and self.result and place.ghost[2] < len(self.result.points.class_names):
            self.move_ghost(np.array(place.ghost[:2]), place.ghost[2])
        if self.run:
            self._seek(place.moment)

    @property
    def obstacle(self) -> str:
        """Why the open step cannot be shown, or "" if it can."""
        result = self._live.result
        if result is None:
            return self._live.problem or NO_FIT
        if result.by_class:
            return NO_SINGLE_K
        if self.step != "leave_one_out" and not result.data.is_flat:
            return NOT_FLAT
        return self._problem

    def show(self, wanted: bool) -> None:
        if wanted:
            self.open(STEPS[0])
        else:
            self.close()

    def open(self, step: Step) -> None:
        self._display.open_tab("guarantee")
        self._display.dismiss()
        self._try_out.clear()
        if self._comparison.on:
            self._comparison.show(False)
        self.step = step
        self.only_support = False
        self._pointed = None
        self._begin(slowly=True)

    def close(self) -> None:
        if self.step:
            self.step = None
            self._begin()

    def forward(self) -> None:
        """Go one press of a presenter's remote further."""
        if self.step == "support" and not (self.only_support or self.obstacle):
            self.use_only_support(True)
        elif self.step == "leave_one_out":
            self._seek(self._shown + 1)
        elif self.step:
            self.open(STEPS[STEPS.index(self.step) + 1])

    def back(self) -> None:
        if self.run and self._shown:
            self._seek(self._shown - 1)
        elif self.step:
            self.open(STEPS[max(STEPS.index(self.step) - 1, 0)])

    # Only the support matters

    def use_only_support(self, wanted: bool) -> None:
        self.only_support = wanted
        self._begin()

    def _fit_support(self, refitter: Refitter) -> Work[None]:
        self._support = yield from support_only(refitter)

    # The ghost point

    @property
    def has_ghost(self) -> bool:
        """Whether a ghost follows the pointer."""
        return self.step == "ghost" and not self.obstacle

    def move_ghost(self, place: Floats, label: int) -> None:
        before = self._pointed
        if before and before[1] == label and np.array_equal(before[0], place):
            return
        if self.has_ghost and self._refitter:
            self._pointed = place, label
            self._start(self._fit_ghost(self._refitter, place, label))

    def _fit_ghost(self, refitter: Refitter, place: Floats, label: int) -> Work[None]:
        self.ghost = yield from ghost_at(refitter, place, label)

    # Leave one out

    @property
    def moment(self) -> Moment | None:
        return self._moments[self._shown] if self.run else None

    @property
    def computing(self) -> bool:
        """Whether rows are still being left out in the background."""
        return bool(self.run and self.run.done < self.run.total)

    @property
    def moving(self) -> bool:
        return self.run is not None and (self.playing or self._shown != self._wanted)

    def toggle_play(self) -> None:
        if self.moment is None or self.moment.stage == "over":
            self._begin(slowly=True)
            return
        self.playing = not self.playing
        self._wanted = self._shown
        self.changed.emit()

    def skip(self) -> None:
        self._seek(len(self._moments) - 1)

    def cancel(self) -> None:
        if job := self._jobs.of(self):
            self._jobs.cancel(job)

    def tick(self, seconds: float) -> None:
        """Let time pass."""
        if self.playing and self.moment and self._shown == self._wanted:
            self._age += seconds
            if self._age >= self.moment.seconds:
                self._wanted += 1
        if self._catch_up():
            self._announce()

    def _seek(self, index: int) -> None:
        self.playing = False
        self._wanted = min(index, len(self._moments) - 1)
        self._catch_up()
        self._announce()

    def _catch_up(self) -> bool:
        """Come as near to the wanted moment as the run allows. Tell whether that was a move."""
        if self.run is None:
            return False
        ready = sum(moment.turns <= self.run.done for moment in self._moments)
        index = min(self._wanted, ready - 1)
        if index == self._shown:
            return False
        self._shown = index
        self._age = 0.0
        if self._moments[index].stage == "over":
            self.playing = False
        return True

    # All steps

    def _follow_fit(self) -> None:
        if self.step is None:
            return
        settled = self._live.settled
        if settled and self.result and settled.data is not self.result.data:
            self._pointed = None
        self._begin()

    def _give_way(self) -> None:
        """Close once anything else wants the canvas."""
        display = self._display
        is_taken = display.presenter or self._try_out.points or self._comparison.on
        if is_taken or display.tab != "guarantee":
            self.close()

    def _begin(self, *, slowly: bool = False) -> None:
        """Forget all that was worked out, and start on the open step."""
        self._jobs.stop(self)
        self._refitter = None
        self._support = None
        self.ghost = None
        self.run = None
        self.playing = False
        self._problem = ""
        result = self._live.settled
        if self.step and result and not self.obstacle:
            self._refitter = Refitter(result)
            self._start_step(self._refitter, slowly)
        else:
            self._pointed = None
        self._announce()

    def _start_step(self, refitter: Refitter, slowly: bool) -> None:
        if self.step == "support" and self.only_support:
            self._start(self._fit_support(refitter))
        elif self.step == "ghost" and self._pointed:
            self._start(self._fit_ghost(refitter, *self._pointed))
        elif self.step == "leave_one_out":
            self.run = LeaveOneOut(refitter)
            self._moments = moments_of(self.run.total)
            self._shown = 0
            self._wanted = 0 if slowly else len(self._moments) - 1
            self._age = 0.0
            self.playing = slowly
            self._start(self.run.work(), "Leaving out each point")

    def _start(self, work: Work[None], title: str = "Fitting again") -> None:
        def announced() -> Work[None]:
            try:
                yield from work
            except UserError as error:
                self._give_up(str(error))
            else:
                self._catch_up()
                self._announce()

        self._jobs.start(
            self, title, announced(), head_start=AT_ONCE, on_cancel=lambda: self._give_up(CANCELLED)
        )

    def _give_up(self, problem: str) -> None:
        self._problem = problem
        self.run = None
        self.playing = False
        self._announce()

    def _announce(self) -> None:
        self._display.refresh()
        self.changed.emit()

    def _decorate(self, scene: Scene) -> Scene:
        result = self.result
        if result is None or result is not self._live.settled or self.obstacle:
            return scene
        if self.run and self.moment:
            return leave_one_out_scene(self.run, self.moment)
        if self.step == "ghost":
            return ghost_scene(result, self.ghost)
        return support_scene(result, self._support)

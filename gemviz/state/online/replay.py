"""The replay: where it stands, and its scene of the points so far, the new one and a map."""

from dataclasses import replace
from enum import Enum
from functools import partial
from typing import ClassVar, cast

from gemviz.analysis.fit import Fitting
from gemviz.analysis.replay import TcmResult, online_rows
from gemviz.drawing.captions import brief_promise, tcm_small_print
from gemviz.drawing.layers import Field, NewPoint
from gemviz.drawing.scenes import (
    Scene,
    fitted_scene,
    map_at,
    replay_scene,
    why_no_map,
    with_map,
)
from gemviz.errors import UserError
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.statements.caveats import ORDER, STANDARDISED, caveats_of
from gemviz.model.tcm.measures.base import Ranking
from gemviz.model.wording import exact_percent
from gemviz.model.work import Work, in_thread
from gemviz.state.document.display import Display, Tab
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import AT_ONCE
from gemviz.state.jobs import Jobs
from gemviz.state.online.tcm import LiveTcm, OnlineChoices
from gemviz.state.signal import Signal

SPEEDS = (0.5, 2.0, 10.0, 50.0, 500.0)

# Faster than this, nobody can read a prediction before its label appears.
FASTEST_WITH_PAUSE = 2.0

# Up to this step, ranking the points takes a few milliseconds.
MAX_RANKED_AT_ONCE = 300

ABOUT_TCM = (
    "the Transductive Confidence Machine tries each label on the new point, and rules it out if "
    "the point is then too strange: too unlike its neighbours. A share δ of the steps are errors."
)


class Playhead:
    """The position in the replay, which can be played and stepped.

    Each step has two moments: prediction, then label. Outside a replay it is at the end.
    """

    def __init__(self, tcm: LiveTcm) -> None:
        self._tcm = tcm
        self.moment: int | None = None
        self._partial_stride = 0.0
        self.speed = SPEEDS[1]
        self.moving = False
        self.changed: Signal[[]] = Signal()
        tcm.changed.connect(self._follow)

    @property
    def replaying(self) -> bool:
        return self.moment is not None

    @property
    def steps(self) -> int:
        return len(self._tcm.result.run) if self._tcm.result else 0

    @property
    def step(self) -> int:
        """The current step, from 0."""
        return self._now // 2

    @property
    def revealed(self) -> bool:
        return bool(self._now % 2)

    @property
    def seen(self) -> int:
        """How many labels have been revealed."""
        return self.step + 1 if self.revealed else self.step

    def toggle_play(self) -> None:
        if self.moving or not self.steps:
            self.go_to(self._now, moving=False)
        else:
            self._partial_stride = 0.0
            self.go_to(0 if self._now == self._last else self._now, moving=True)

    def rewind(self) -> None:
        self.go_to(0)

    def back(self) -> None:
        self.go_to(self._now - 1)

    def forward(self) -> None:
        self.go_to(self._now + 1 if self.replaying else 0)

    def seek(self, step: int) -> None:
        self.go_to(2 * step + 1)

    def finish(self) -> None:
        self.go_to(self._last)

    def leave(self) -> None:
        if self.replaying:
            self.moment = None
            self.moving = False
            self.changed.emit()

    def tick(self, seconds: float) -> None:
        stride = 1 if self.speed <= FASTEST_WITH_PAUSE else 2
        strides, self._partial_stride = divmod(
            self._partial_stride + 2 * self.speed * seconds / stride, 1
        )
        if strides and self.moving:
            moment = self._now + stride * int(strides)
            if stride == 2 and moment % 2 == 0:
                moment += 1  # At this speed, show only steps whose label is revealed.
            self.go_to(moment, moving=moment < self._last)

    @property
    def _last(self) -> int:
        return max(2 * self.steps - 1, 0)

    @property
    def _now(self) -> int:
        return self._last if self.moment is None else min(self.moment, self._last)

    def go_to(self, moment: int, moving: bool = False) -> None:
        if self.steps:
            self.moment = min(max(moment, 0), self._last)
            self.moving = moving
            self.changed.emit()

    def _follow(self) -> None:
        if self._tcm.result is None:
            self.moment = None
            self.moving = False
        self.changed.emit()


class LiveRanking:
    """The ranking behind the p-values of the step on show. `result` is never another step's."""

    def __init__(self, tcm: LiveTcm, playhead: Playhead, jobs: Jobs) -> None:
        self._tcm = tcm
        self._playhead = playhead
        self._jobs = jobs
        self._wanted: tuple[object, ...] | None = None
        self.result: Ranking | None = None
        self.changed: Signal[[]] = Signal()
        playhead.changed.connect(self._follow)

    def _follow(self) -> None:
        result = self._tcm.result
        head = self._playhead
        wanted = (result.data, result.settings, head.step) if result and head.replaying else None
        if wanted == self._wanted:
            return
        self._wanted = wanted
        self.result = None
        if result is None or wanted is None:
            self._jobs.stop(self)
        elif head.step <= MAX_RANKED_AT_ONCE and not result.info.slow_steps:
            self.result = result.ranking(head.step)
        elif not self._jobs.of(self):
            self._jobs.start(self, "Ranking the points", self._catch_up())
        self.changed.emit()

    def _catch_up(self) -> Work[None]:
        """Rank in a thread until the result is that of the step on show.

        A thread cannot be stopped, so each is waited for, and steps in between are skipped.
        """
        while self.result is None and self._tcm.result:
            result = self._tcm.result
            wanted = self._wanted
            ranking = yield from in_thread(partial(result.ranking, self._playhead.step))
            if wanted == self._wanted:
                self.result = ranking
                self.changed.emit()


class Backdrop(Enum):
    """What the canvas shows behind the replay's points."""

    GEM = "GEM's regions"
    TCM = "TCM's map"
    BOTH = "Both, side by side"
    NONE = "Points only"


class Replay:
    """Presents the replay's current step on the canvas.

    Both maps are made from the points seen so far, so neither knows the new label.
    """

    tab: ClassVar[Tab] = "online"

    def __init__(
        self,
        document: Document,
        choices: OnlineChoices,
        tcm: LiveTcm,
        display: Display,
        jobs: Jobs,
    ) -> None:
        self._document = document
        self._choices = choices
        self._tcm = tcm
        self._display = display
        self._jobs = jobs
        self._fitting: Fitting | None = None
        self._kept: tuple[tuple[object, ...], Scene, Field] | None = None
        self._data: Prepared | None = None
        self.playhead = Playhead(tcm)
        self.backdrop = Backdrop.TCM
        # Which of the charts of the whole run the tab shows.
        self.chart = 0
        self.changed: Signal[[]] = Signal()
        for signal in (self.playhead.changed, choices.changed, document.recipe_changed):
            signal.connect(self._show)
        display.tab_changed.connect(self._follow_tab)
        tcm.changed.connect(self._follow_run)

    def arrange(self, backdrop: Backdrop, chart: int) -> None:
        self.backdrop = backdrop
        self.chart = chart
        self.changed.emit()

    def show_backdrop(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop
        if self.playhead.replaying:
            self._show()
        else:
            self.playhead.seek(self.playhead.step)
        self.changed.emit()

    def leave(self) -> None:
        self.playhead.leave()

    def go_to_alarm(self) -> None:
        step = self._tcm.result.alarm_step if self._tcm.result else None
        if step:
            self.playhead.seek(step - 1)

    def _follow_tab(self) -> None:
        if self._display.tab != self.tab:
            self.leave()
        elif not self.playhead.replaying:
            self.playhead.rewind()

    def _follow_run(self) -> None:
        """While the tab is open, new data start from their first step. New settings keep theirs."""
        earlier = self._data
        self._data = self._tcm.result.data if self._tcm.result else None
        if self._display.tab == self.tab and self._data is not earlier:
            self.playhead.rewind()

    def _show(self) -> None:
        result = self._tcm.result
        head = self.playhead
        if result is None or not head.replaying:
            self._jobs.stop(self)
            self._fitting = self._kept = None
            self._display.release(self)
            return
        # Keeping the field for as long as the step lasts lets δ move without new p-values.
        moment = result.points, result.measure, head.step, head.revealed
        if self._kept is None or self._kept[0] != moment:
            same_step = self._kept is not None and self._kept[0][:-1] == moment[:-1]
            field = self._kept[2] if self._kept and same_step else map_at(result, head.step)
            self._kept = moment, replay_scene(result, head.step, head.revealed), field
        _, plain, field = self._kept
        hint = why_no_map(result, head.step)
        delta = self._choices.options.delta
        plain = replace(plain, small_print=tcm_small_print(result, delta, head.step))
        caption = f"TCM's map at δ = {exact_percent(delta)}"
        plain = replace(plain, caption=f"The points before step {head.step + 1:,}, and the new one")
        mapped = plain if hint else with_map(plain, field, delta)
        mapped = replace(mapped, hint=hint, caption=caption)
        if self.backdrop in (Backdrop.TCM, Backdrop.NONE) or not result.data.is_flat:
            self._jobs.stop(self)
            alone = plain if self.backdrop is Backdrop.NONE else mapped
            self._display.present(self, replace(alone, statement=ABOUT_TCM))
        else:
            scene = replace(plain, beside=mapped if self.backdrop is Backdrop.BOTH else None)
            work = self._add_fit(result, scene, head.revealed)
            self._jobs.start(
                self, "Building regions", work, head_start=AT_ONCE, on_cancel=self.leave
            )

    def _add_fit(self, result: TcmResult, scene: Scene, revealed: bool) -> Work[None]:
        """Fit the user's method to the points seen so far, and present it with the new point."""
        data = result.data
        recipe = self._document.recipe
        step = len(scene.points)
        method = recipe.method
        if step < 2:
            self._display.present(self, replace(scene, caption=f"{method.title} needs two points"))
            return
        rows = online_rows(data)
        order = rows[result.settings.order(len(rows))]
        scaled = Preparation(standardised=data.scaling is not None, set_aside=0, keep_order=True)
        # Here the method gets the rows in the replay's order.
        caveats = (*(c for c in caveats_of(data) if c.name != ORDER), *result.order_caveats)
        seen = Prepared(data.points.taken(order[:step]), scaled, method.default_set_aside)
        if seen.scaling and not seen.share and STANDARDISED not in caveats:
            caveats += (STANDARDISED,)
        self._fitting = Fitting(seen, method, self._fitting, caveats)
        try:
            fit = yield from self._fitting.result(recipe.with_k(self._document.k))
        except UserError as error:
            self._display.present(self, replace(scene, hint=str(error)))
            return
        new = cast(NewPoint, scene.layer(NewPoint))
        if result.points.class_names != data.points.class_names:
            # In this picture, TCM's finer classes have no colours.
            new = NewPoint(new.place, int(data.points.y[order[step]]) if revealed else None, {})
        caption = f"{method.title} on the first {step:,} points, k = {fit.fit.k:,}"
        fitted = replace(fitted_scene(fit, caption=caption), statement=brief_promise(fit))
        layers = (*fitted.layers, new)
        self._display.present(self, replace(fitted, layers=layers, beside=scene.beside))

"""Replays the construction of the current fit, one region at a time."""

from typing import ClassVar

from gemviz.drawing.scenes import construction_scene, why_no_construction
from gemviz.drawing.storyboard import SECONDS_TO_GROW, SECONDS_TO_READ
from gemviz.state.document.display import Display, Tab
from gemviz.state.document.fitting import LiveFit
from gemviz.state.signal import Signal


class ConstructionPlayer:
    """Plays, pauses and steps the construction.

    `count` is the number of regions on show, or None while the canvas shows the whole fit.
    """

    tab: ClassVar[Tab] = "guarantee"

    def __init__(self, live: LiveFit, display: Display) -> None:
        self._live = live
        self._display = display
        self._age = 0.0
        self.count: int | None = None
        self.playing = False
        self.changed: Signal[[]] = Signal()
        live.changed.connect(self.leave)

    @property
    def total(self) -> int:
        result = self._live.settled
        return 0 if result is None or self.obstacle else len(result.fit.regions)

    @property
    def obstacle(self) -> str:
        """Why the fit has no construction to show, or "" if it has one."""
        return why_no_construction(self._live.result) if self._live.result else ""

    @property
    def moving(self) -> bool:
        return self.playing or self._growth < 1

    def toggle_play(self) -> None:
        self.playing = not self.playing and self.total > 0
        if self.playing and self.count in (None, self.total):
            self._show(0, age=SECONDS_TO_GROW)
        self.changed.emit()

    def rewind(self) -> None:
        self._step_to(0, grow=False)

    def seek(self, count: int) -> None:
        self._step_to(min(count, self.total), grow=False)

    def back(self) -> None:
        shown = self.total if self.count is None else self.count
        self._step_to(max(shown - 1, 0), grow=False)

    def forward(self) -> None:
        if self.count == self.total:
            self.leave()
        else:
            self._step_to(0 if self.count is None else self.count + 1, grow=True)

    def leave(self) -> None:
        self.count = None
        self.playing = False
        self._display.release(self)
        self.changed.emit()

    def tick(self, seconds: float) -> None:
        """Let time pass."""
        if self.count is None:
            return
        if self._growth < 1:
            self._show(self.count, self._age + seconds)
        elif self.playing and self.count == self.total:
            self.playing = False
        elif self.playing:
            self._age += seconds
            if self._age >= SECONDS_TO_GROW + SECONDS_TO_READ:
                self._show(self.count + 1, age=0.0)
        self.changed.emit()

    @property
    def _growth(self) -> float:
        """How far the newest region has grown, from 0 to 1."""
        return min(self._age / SECONDS_TO_GROW, 1.0) if self.count else 1.0

    def _step_to(self, count: int, grow: bool) -> None:
        if self.total:
            self.playing = False
            self._show(count, age=0.0 if grow else SECONDS_TO_GROW)
            self.changed.emit()

    def _show(self, count: int, age: float) -> None:
        if result := self._live.result:
            self.count = count
            self._age = age
            self._display.present(self, construction_scene(result, count, self._growth))

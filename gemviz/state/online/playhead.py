"""The position in the replay."""

from gemviz.state.online.tcm import RunOnShow
from gemviz.state.signal import Signal

SPEEDS = (0.5, 2.0, 10.0, 50.0, 500.0)

# Faster than this, nobody can read a prediction before its label appears.
FASTEST_WITH_PAUSE = 2.0


class Playhead:
    """The position in the replay, which can be played and stepped.

    Each step has two moments: prediction, then label. Outside a replay it is at the end.
    """

    def __init__(self, run: RunOnShow) -> None:
        self._run = run
        self.moment: int | None = None
        self._partial_stride = 0.0
        self.speed = SPEEDS[1]
        self.moving = False
        self.changed: Signal[[]] = Signal()
        run.changed.connect(self._follow)

    @property
    def replaying(self) -> bool:
        return self.moment is not None

    @property
    def steps(self) -> int:
        return len(self._run.result.run) if self._run.result else 0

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
        if self._run.result is None:
            self.moment = None
            self.moving = False
        self.changed.emit()

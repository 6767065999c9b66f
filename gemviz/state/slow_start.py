"""The pace of a run's introduction: a few trials one by one, and then the rest in a rush."""

from dataclasses import dataclass

SLOW_TRIALS = 5
# The first trial needs reading. Each later one takes this share of the time of the one before.
SECONDS_FOR_FIRST = 3.2
QUICKENING = 0.8
# The part of a trial's time in which its brick flies to the histogram.
FLIGHT = (0.35, 0.8)
SECONDS_TO_POUR = 3.0


@dataclass
class SlowStart:
    """It only uncovers trials that are computed anyway, so it changes no result.

    Attributes:
        total: The number of trials in the run.
        index: The trial on the canvas or, while the rest pour in, the number of slow ones.
        progress: Through that trial, or through the pouring, from 0 to 1.
        held: Whether a presenter steps it, so that each trial waits for them.
    """

    total: int
    index: int = 0
    progress: float = 0.0
    held: bool = False

    @property
    def pouring(self) -> bool:
        return self.index >= min(SLOW_TRIALS, self.total)

    @property
    def over(self) -> bool:
        return self.pouring and (self.progress >= 1 or self.index == self.total)

    @property
    def waiting(self) -> bool:
        return self.held and not self.pouring and self.progress >= 1

    @property
    def flown(self) -> float:
        """How far the brick of the trial on the canvas has come, from 0 to 1."""
        start, end = FLIGHT
        return min(max((self.progress - start) / (end - start), 0.0), 1.0)

    @property
    def landed(self) -> int:
        """How many trials the histogram shows."""
        if self.pouring:
            return round(self.index * float((self.total / self.index) ** self.progress))
        return self.index + (self.flown == 1)

    def advance(self, seconds: float) -> None:
        whole = SECONDS_TO_POUR if self.pouring else SECONDS_FOR_FIRST * QUICKENING**self.index
        self.progress = min(self.progress + seconds / whole, 1.0)
        if self.progress == 1 and not (self.held or self.pouring):
            self.index, self.progress = self.index + 1, 0.0

    def step(self, by: int) -> None:
        """Go to the next trial or the one before, and wait there."""
        self.index, self.progress, self.held = max(self.index + by, 0), 0.0, True

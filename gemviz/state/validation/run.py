"""One Monte-Carlo run, which follows k and the ladder on the same samples."""

from dataclasses import replace
from typing import NamedTuple

from gemviz.model.validation.sources import IntervalSource
from gemviz.model.validation.trials import Trials
from gemviz.state.validation.experiments import Plan

# Dragging the slider back to a recent k shows its trials at once.
MOST_REMEMBERED = 20


class RunRecord(NamedTuple):
    """A run as far as it has come."""

    plan: Plan
    k: int
    ladder: str
    trials: Trials


class Run:
    """`trials` always belongs to `experiment`, and grows until there are `wanted` of them."""

    def __init__(self, plan: Plan, k: int, ladder: str, trials: Trials | None = None) -> None:
        self.plan = plan
        self.experiment = plan.experiment(k, ladder)
        self.wanted = plan.options.trials if trials is None else len(trials)
        self.trials = Trials.joined([]) if trials is None else trials
        # Whether the slider's k is too large for this run, which then is not shown.
        self.out_of_reach = False
        self._remembered: dict[tuple[int, str], Trials] = {}

    @property
    def record(self) -> RunRecord:
        return RunRecord(self.plan, self.experiment.k, self.experiment.ladder, self.trials)

    @property
    def is_interval(self) -> bool:
        return isinstance(self.experiment.source, IntervalSource)

    @property
    def unfinished(self) -> bool:
        return len(self.trials) < self.wanted and not self.out_of_reach

    @property
    def title(self) -> str:
        return self.experiment.source.title + (", shifted" if self.experiment.shifted else "")

    def extend(self, trials: Trials) -> None:
        self.trials = Trials.joined([self.trials, trials])

    def follow(self, k: int, ladder: str) -> bool:
        """Switch to another k or ladder. Return whether that changed anything."""
        before, was_out_of_reach = (self.experiment.k, self.experiment.ladder), self.out_of_reach
        self.out_of_reach = k >= self.experiment.source.n and not self.is_interval
        if self.is_interval or self.out_of_reach or (k, ladder) == before:
            return self.out_of_reach != was_out_of_reach
        self._remembered[before] = self.trials
        self.trials = self._remembered.pop((k, ladder), Trials.joined([]))
        self.experiment = replace(self.experiment, k=k, ladder=ladder)
        if len(self._remembered) > MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return True

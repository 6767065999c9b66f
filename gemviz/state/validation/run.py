"""One Monte-Carlo run, which follows k on the same samples."""

from dataclasses import replace
from typing import NamedTuple

from gemviz.model.validation.sources import IntervalSource
from gemviz.model.validation.trials import Trials
from gemviz.state.validation.experiments import Plan

# Dragging the slider back to a recent k shows its trials at once.
MOST_REMEMBERED_K = 20


class RunRecord(NamedTuple):
    """A run as far as it has come."""

    plan: Plan
    k: int
    trials: Trials


class Run:
    """`trials` always belongs to `experiment`, and grows until there are `wanted` of them."""

    def __init__(self, plan: Plan, k: int, trials: Trials | None = None) -> None:
        self.plan = plan
        self.experiment = plan.experiment(k)
        self.wanted = plan.options.trials if trials is None else len(trials)
        self.trials = Trials.joined([]) if trials is None else trials
        # Whether the slider's k is too large for this run, which then is not shown.
        self.out_of_reach = False
        self._at_other_k: dict[int, Trials] = {}

    @property
    def record(self) -> RunRecord:
        return RunRecord(self.plan, self.experiment.k, self.trials)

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

    def follow(self, k: int) -> bool:
        """Switch to another k. Return whether that changed anything."""
        before = self.experiment.k, self.out_of_reach
        self.out_of_reach = k >= self.experiment.source.n and not self.is_interval
        if not (self.is_interval or self.out_of_reach or k == self.experiment.k):
            self._at_other_k[self.experiment.k] = self.trials
            self.trials = self._at_other_k.pop(k, Trials.joined([]))
            self.experiment = replace(self.experiment, k=k)
            if len(self._at_other_k) > MOST_REMEMBERED_K:
                del self._at_other_k[next(iter(self._at_other_k))]
        return before != (self.experiment.k, self.out_of_reach)

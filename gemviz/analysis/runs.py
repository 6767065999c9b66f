"""A Monte-Carlo run as it grows, which follows k and the method on the same samples."""

from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from gemviz.analysis.validate import (
    Plan,
    ValidationResult,
    more_trials,
)
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import Caveat, reasons_to_withhold
from gemviz.model.validation.sources import IntervalSource
from gemviz.model.validation.trials import NO_TRIALS, Trials
from gemviz.model.work import Work


class RunRecord(NamedTuple):
    """A run as far as it has come."""

    plan: Plan
    k: int
    method: Method
    trials: Trials


# Dragging the slider back to a recent k shows its trials at once.
MAX_REMEMBERED = 20
UNLIKE_THE_ROWS = Caveat(
    "unlike_the_rows",
    "no guarantee for your rows",
    "The trials are independent draws, which your rows are not. So their bound is no guarantee "
    "for your classifier.",
)
ONE_K = Caveat(
    "one_k",
    "one k for all classes",
    "The trials have one k for all classes, so they do not test the risk of each class.",
)


class Run:
    """`trials` always belongs to `experiment`, and grows until there are `wanted` of them."""

    def __init__(self, plan: Plan, k: int, method: Method, trials: Trials | None = None) -> None:
        self.plan = plan
        self.experiment = plan.experiment(k, method)
        self.wanted = plan.options.trials if trials is None else len(trials)
        self.trials = NO_TRIALS if trials is None else trials
        # Whether the slider's k is too large for this run, which then is not shown.
        self.out_of_reach = False
        self._remembered: dict[tuple[int, Method], Trials] = {}
        self._judged: ValidationResult | None = None

    @property
    def record(self) -> RunRecord:
        return RunRecord(self.plan, self.experiment.k, self.experiment.method, self.trials)

    @property
    def is_interval(self) -> bool:
        return isinstance(self.experiment.source, IntervalSource)

    @property
    def has_ideal(self) -> bool:
        return self.experiment.method.has_ideal and not self.is_interval

    @property
    def unfinished(self) -> bool:
        return len(self.trials) < self.wanted and not self.out_of_reach

    @property
    def title(self) -> str:
        title = self.experiment.source.title
        return f"Control: {title}" if self.experiment.shifted else title

    def result(self, recipe: Recipe) -> ValidationResult:
        """Judge the trials so far, of which there must be some."""
        # Several views ask, and a result works out its verdict only once.
        last = self._judged
        wanted = (recipe, self.experiment, self.trials)
        if last is None or (last.recipe, last.experiment, last.trials) != wanted:
            last = self._judged = ValidationResult(self.plan, *wanted)
        return last

    def caveats(self, recipe: Recipe) -> tuple[Caveat, ...]:
        """Return those of the trials so far, and why they may not speak for the user's own fit."""
        caveats = list(self.result(recipe).caveats if self.trials else self.plan.caveats)
        if self.plan.data and any(reasons_to_withhold(self.plan.data)):
            caveats.insert(0, UNLIKE_THE_ROWS)
        if recipe.goes_by_class and not self.is_interval:
            caveats.append(ONE_K)
        return tuple(caveats)

    def extend(self, trials: Trials) -> None:
        self.trials = Trials.joined([self.trials, trials])

    def follow(self, k: int, method: Method) -> bool:
        """Switch to another k or method. Return whether that changed anything."""
        before = (self.experiment.k, self.experiment.method)
        was_out_of_reach = self.out_of_reach
        self.out_of_reach = k >= self.plan.n_under(method) and not self.is_interval
        if self.is_interval or self.out_of_reach or (k, method) == before:
            return self.out_of_reach != was_out_of_reach
        earlier = self.trials
        self.trials = self._remembered.pop((k, method), NO_TRIALS)
        self._remember(before, earlier)
        self.experiment = replace(self.experiment, k=k, method=method)
        return True

    def compute_ahead(self, k: int, count: int, workers: Executor) -> Work[None]:
        """Have the first `count` trials of another k ready."""
        if self.is_interval or self.out_of_reach or not 1 <= k < self.experiment.n:
            return
        key = (k, self.experiment.method)
        experiment = replace(self.experiment, k=k)
        trials = self._remembered.get(key, NO_TRIALS)
        count = min(count, self.wanted)
        with closing(more_trials(experiment, len(trials), count, workers)) as parts:
            for part in parts:
                if part:
                    trials = Trials.joined([trials, part])
                    self._remember(key, trials)
                yield None

    def _remember(self, key: tuple[int, Method], trials: Trials) -> None:
        self._remembered[key] = trials
        if len(self._remembered) > MAX_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]

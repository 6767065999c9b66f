"""A Monte-Carlo run as it grows, which follows k and the method on the same samples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gemviz.analysis.validate import (
    Plan,
    ValidationResult,
)
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import Caveat, reasons_to_withhold
from gemviz.model.validation.blocks import MAX_TRIALS_KEPT, block_size
from gemviz.model.validation.sources import IntervalSource
from gemviz.model.validation.trials import NO_TRIALS, Trials
from gemviz.model.wording import rough_percent


class RunRecord(NamedTuple):
    """A run as far as it has come."""

    plan: Plan
    k: int
    method: Method
    trials: Trials


# Dragging the slider back to a recent k shows its trials at once. This counts each trial once for
# each class: 1,000 trials of two classes are remembered for 250 values of k, in 20 MB.
MAX_REMEMBERED = 500_000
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
        # Whether the slider's k is too large, or the method cannot cheat so. It is then not shown.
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
    def is_warm(self) -> bool:
        """Whether the workers have kept all its trials, so that those of another k come soon."""
        is_kept = block_size(self.experiment) > 0 and self.wanted <= MAX_TRIALS_KEPT
        method = self.experiment.method
        earlier = (trials for (_, own), trials in self._remembered.items() if own == method)
        return is_kept and any(len(trials) >= self.wanted for trials in earlier)

    @property
    def title(self) -> str:
        title = self.experiment.source.title
        cheat = self.experiment.cheat
        return f"{title}, with the cheat “{cheat.title}”" if cheat else title

    def is_honest_twin_of(self, other: "Run") -> bool:
        """Tell whether this run has the other's samples, and does not cheat."""
        own = self.plan
        theirs = other.plan
        same_rows = own.data.same_as(theirs.data) if own.data and theirs.data else True
        same_size = (own.n, own.set_aside) == (theirs.n, theirs.set_aside)
        return same_rows and same_size and own.options == replace(theirs.options, cheat=None)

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
        is_too_large = k >= self.plan.n_under(method) and not self.is_interval
        self.out_of_reach = is_too_large or bool(self.plan.why_not(method))
        if self.is_interval or self.out_of_reach or (k, method) == before:
            return self.out_of_reach != was_out_of_reach
        earlier = self.trials
        self.trials = self._remembered.pop((k, method), NO_TRIALS)
        self._remember(before, earlier)
        self.experiment = replace(self.experiment, k=k, method=method)
        return True

    def _remember(self, key: tuple[int, Method], trials: Trials) -> None:
        self._remembered[key] = trials
        while sum(each.class_errors.size for each in self._remembered.values()) > MAX_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]


def honest_behind(runs: Sequence[Run]) -> Run | None:
    """Return the first of two runs, if the second cheats on its samples."""
    if len(runs) == 2 and runs[1].experiment.cheat and runs[0].is_honest_twin_of(runs[1]):
        return runs[0]
    return None


def against_honest(runs: Sequence[Run], recipe: Recipe) -> str:
    """Say how often the honest run behind a cheat breaks the bound, or nothing without one."""
    honest = honest_behind(runs)
    if honest is None or not honest.trials:
        return ""
    over = honest.trials.real_errors > honest.experiment.law.bound(**recipe.level)
    return f"Without the cheat, {rough_percent(float(over.mean()))} do."

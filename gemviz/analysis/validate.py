"""Monte Carlo: from the user's choices to an experiment, and what to say of its trials."""

from collections.abc import Generator
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from gemviz.analysis.failures import reporting_failure
from gemviz.errors import UsageError
from gemviz.model.arrays import Floats
from gemviz.model.data.dataset import Dataset, numbered
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import n_of_law
from gemviz.model.data.prepared import Prepared
from gemviz.model.guarantee.certificate import class_bounds
from gemviz.model.guarantee.law import law_name
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import Caveat, caveat_fields, caveats_of, of_ties
from gemviz.model.validation.cheats import Cheat, why_impossible
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    Source,
    SplitSource,
)
from gemviz.model.validation.trials import TrialRun, Trials
from gemviz.model.validation.verdict import Verdict, verdict_of
from gemviz.model.wording import counted, exact_percent, joined, rough_percent, three_digit_percent
from gemviz.model.work import PATIENCE, Work

# These differ in shape, in the distribution of x and in noise, yet their errors follow one law.
UNLIKE_POPULATIONS = (
    Population(MECHANISMS["square"]),
    Population(MECHANISMS["rings"], skewed=True),
    Population(MECHANISMS["moons"], noise=0.1),
)
# Where the classes overlap, a cheat has most to gain.
OVERLAPPING = Population(MECHANISMS["gaussians"])


class SourceKind(Enum):
    """Where the trials' samples come from."""

    AUTOMATIC = "The mechanism of my points, else my points smoothed"
    MECHANISM = "A built-in mechanism"
    SMOOTHED = "My points, smoothed into a distribution"
    SPLITS = "Random splits of my points"
    INTERVAL = "The interval example"


@dataclass(frozen=True)
class TrialOptions:
    """What the user chose for a Monte-Carlo run.

    `population` is for `SourceKind.MECHANISM`, and `draws` for the interval example.
    """

    kind: SourceKind = SourceKind.AUTOMATIC
    population: Population = UNLIKE_POPULATIONS[0]
    draws: int = 10
    trials: int = 1000
    seed: int = 0
    cheat: Cheat | None = None

    def plan(self, data: Prepared) -> "Plan":
        """Settle what an automatic source means for these points."""
        options = self
        points = data.points
        if self.kind is SourceKind.AUTOMATIC:
            known = points.known_population
            kind = SourceKind.MECHANISM if known else SourceKind.SMOOTHED
            options = replace(self, kind=kind, population=known or self.population)
        if self.kind is SourceKind.INTERVAL:
            return Plan(replace(self, cheat=None), self.draws + 1, None)
        sampled = None if options.kind is SourceKind.MECHANISM else data
        usable = len(sampled.fresh if sampled else points)
        if usable < 3:
            besides = ", besides those set aside" if usable < len(points) else ""
            raise UsageError(f"A Monte-Carlo run needs at least 3 points{besides}.")
        return Plan(options, len(data.file_order), sampled, data.own_share)


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that determines a run's samples. `data` is None unless they are made from it.

    Each sample has `n` rows, of which a share is `set_aside`, or else what the method needs.
    """

    options: TrialOptions
    n: int
    data: Prepared | None
    set_aside: float = 0.0

    @cached_property
    def source(self) -> Source:
        """The source of the samples. Raises UsageError if it cannot give any of this size."""
        try:
            if self.options.kind is SourceKind.INTERVAL:
                return IntervalSource(self.options.draws)
            if self.data is None:
                return MechanismSource(self.options.population, self.n)
            points = self.data.points
            fresh = self.data.fresh
            X = self.data.X[fresh]
            y = points.y[fresh]
            count = len(points.class_names)
            if self.options.kind is SourceKind.SPLITS:
                return SplitSource(X, y, count)
            return SmoothedSource(X, y, self.n, count)
        except ValueError as error:
            raise UsageError(f"Cannot run trials: {error}.") from None

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        """That the trials cheat, if they do, and then the caveats of the user's points."""
        cheat = self.options.cheat
        if cheat is None:
            return self._caveats_of_points
        text = f"This is a cheat, so the bound is no guarantee. {cheat.action}"
        return (Caveat("cheat", "cheat", text), *self._caveats_of_points)

    @property
    def _caveats_of_points(self) -> tuple[Caveat, ...]:
        """The caveats of the user's points, which also apply to samples made from them."""
        if self.data is None:
            return ()
        left_out = len(self.data.file_order) - len(self.data.fresh)
        text = (
            f"The trials leave out the {counted(left_out, 'row')} that the scaling, fillings, "
            "codes or view were learned from."
        )
        # Its samples are independent draws, whatever the rows that they are made from.
        caveats = tuple(each for each in caveats_of(self.data) if each.effect != "withheld")
        return (*caveats, Caveat("left_out", "rows left out", text)) if left_out else caveats

    @property
    def classes(self) -> Dataset:
        """An empty dataset with the names of the samples' features and classes."""
        if self.data is None:
            return Dataset(class_names=numbered(self.source.class_count))
        return self.data.points.taken(np.arange(0))

    def n_under(self, method: Method) -> int:
        """Return the N of the law."""
        return n_of_law(self.source.n, self.set_aside or method.default_set_aside)

    def why_not(self, method: Method) -> str:
        """Say why the cheat does not go with this method, or nothing if it does."""
        return why_impossible(self.options.cheat, method, self.set_aside)

    def experiment(self, k: int, method: Method) -> Experiment:
        """Return the experiment at `k`. Raises UsageError if the samples or the cheat forbid it."""
        if reason := self.why_not(method):
            raise UsageError(reason)
        n = self.n_under(method)
        if isinstance(self.source, IntervalSource):
            k = 2
        elif not 1 <= k < n:
            raise UsageError(f"k must be from 1 to {n - 1} for samples of {n} points, got {k}.")
        return Experiment(
            self.source, k, self.options.seed, self.options.cheat, method, self.set_aside
        )


@dataclass(frozen=True, eq=False)
class ValidationResult:
    """One trial or more, judged by the confidence that the `recipe` asks for."""

    plan: Plan
    recipe: Recipe
    experiment: Experiment
    trials: Trials

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.experiment, self.trials, **self.recipe.level)

    @property
    def cheat_needs_overlap(self) -> bool:
        """Whether a cheat did no harm here, and the overlapping classes are yet to be tried."""
        is_overlapping = self.plan.data is None and self.plan.options.population == OVERLAPPING
        return bool(self.experiment.cheat) and self.verdict.passed and not is_overlapping

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        if self.experiment.cheat:
            # Ties would say that the law is still a bound, which it is not.
            return self.plan.caveats
        tied = float(self.trials.tied.mean())
        why = self.experiment.method.why_inexact
        text = f"{why} in {rough_percent(tied)} of the trials, so the law is only a bound."
        if not self.experiment.method.has_ideal:
            one_sided = (Caveat("one_sided", "one-sided", text),) if tied else ()
            return (*self.plan.caveats, *one_sided)
        return (*self.plan.caveats, *of_ties(text if tied else "", approximate=False))

    @property
    def setting(self) -> str:
        experiment = self.experiment
        return (
            f"{experiment.source.title}: N = {experiment.n}, k = {experiment.k}, "
            f"{counted(len(self.trials), 'trial')}, seed {experiment.seed}"
            + experiment.method.remark
        )

    @property
    def about_real(self) -> str:
        """Sum up the algorithm that people use, as opposed to the ideal one."""
        trials = self.trials
        method = self.experiment.method
        subject = f"The real {method.title}" if method.has_ideal else method.title
        return (
            f"{subject} has a mean error of "
            f"{three_digit_percent(trials.real_errors.mean())}. On average it gives no answer for "
            f"{rough_percent(trials.unknown.mean())} of new points. It answered everywhere in "
            f"{rough_percent(trials.complete.mean())} of the trials."
        )

    @property
    def why_real_differs(self) -> str:
        if not self.experiment.method.has_ideal:
            return ""
        complete = float(self.trials.complete.mean())
        if not complete:
            return "No trial here needed a ball, so the two are the same."
        return f"Here {rough_percent(complete)} of the trials needed a ball."

    @cached_property
    def class_bounds(self) -> Floats:
        """Each trial's own bound for each class, laid out as its `class_errors`."""
        trials = self.trials
        recipe = self.recipe
        bounds = np.full(trials.class_errors.shape, np.nan)
        known = np.flatnonzero(~np.isnan(trials.class_rows).any(axis=1))
        counts = np.stack((trials.class_rows[known], trials.class_support[known]), axis=1)
        for index, (rows, support) in zip(known, counts.astype(int).tolist(), strict=True):
            bounds[index] = class_bounds(rows, support, **recipe.level)
        return bounds

    @property
    def about_classes(self) -> str:
        """Say how often a class's error passed its bound, or nothing without such measurements."""
        measured = np.count_nonzero(~np.isnan(self.class_bounds).all(axis=1))
        if not measured:
            return ""
        over = np.count_nonzero((self.trials.class_errors > self.class_bounds).any(axis=1))
        split_note = ""
        if self.experiment.step:
            split_note = "A split's few test rows can pass a bound by chance."
        return joined(
            f"Some class's error was over its bound in {over:,} of "
            f"{counted(int(measured), 'trial')}, where our certificate allows "
            f"{exact_percent(1 - self.recipe.confidence)}.",
            split_note,
        )

    def _class_fields(self, label: int) -> dict[str, float | None]:
        errors = self.trials.class_errors[:, label]
        bounds = self.class_bounds[:, label]
        tested = ~np.isnan(errors)
        columns = {"mean_error": errors, "mean_bound": bounds, "share_over_bound": errors > bounds}
        return {key: row[tested].mean() if tested.any() else None for key, row in columns.items()}

    def fields(self) -> dict[str, Any]:
        experiment = self.experiment
        trials = self.trials
        return {
            "source": experiment.source.title,
            "n": experiment.n,
            "k": experiment.k,
            "method": experiment.method.name,
            **experiment.method.settings,
            "trials": len(trials),
            "seed": experiment.seed,
            "shifted": experiment.shifted,
            "cheat": experiment.cheat.name if experiment.cheat else None,
            "law": law_name(experiment.law),
            "summary": {
                "confidence": self.recipe.confidence,
                "any_k": self.recipe.any_k,
                **asdict(self.verdict),
                "mean_real_error": trials.real_errors.mean(),
                "mean_unknown": trials.unknown.mean(),
                "share_complete": trials.complete.mean(),
                "share_tied": trials.tied.mean(),
            },
            "by_class": {
                name: self._class_fields(label)
                for label, name in enumerate(self.plan.classes.class_names)
            },
            "caveats": caveat_fields(self.caveats),
            "ideal_errors": trials.ideal_errors.tolist(),
            "real_errors": trials.real_errors.tolist(),
        }


def more_trials(
    experiment: Experiment, start: int, count: int, executor: Executor, brief: bool = True
) -> Generator[Trials, None, None]:
    """Yield trials `start` to `count` − 1 as they finish, or none after a short wait.

    Raises:
        UserError: If a trial or a worker fails, once the trials before it have been yielded.
    """
    run = TrialRun(experiment, count, executor, start, brief)
    try:
        with reporting_failure("A trial"):
            while not run.done:
                yield run.poll(PATIENCE)
    finally:
        run.cancel()


def validation(plan: Plan, recipe: Recipe, k: int, executor: Executor) -> Work[ValidationResult]:
    """Run all the trials of a plan."""
    experiment = plan.experiment(k, recipe.method)
    count = plan.options.trials
    parts = []
    done = 0
    for trials in filter(None, more_trials(experiment, 0, count, executor, brief=False)):
        parts.append(trials)
        done += len(trials)
        yield done / count
    return ValidationResult(plan, recipe, experiment, Trials.joined(parts))

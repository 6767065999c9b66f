"""Online prediction of classes with TCM, and what to say of a run."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from gemviz.analysis.failures import reporting_failure
from gemviz.errors import UserError
from gemviz.model.arrays import MAX_LABELS, Floats, Ints, Mask, as_count
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.order import labels_come_in_blocks, shuffled_order
from gemviz.model.data.pictures import pixels_of
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.scaling import Scaling
from gemviz.model.statements.caveats import (
    Caveat,
    caveat_fields,
    caveat_texts,
    of_hand_edits,
    of_order,
)
from gemviz.model.tcm.martingale import ALARM, alarm_step
from gemviz.model.tcm.measures import MEASURES, Measure, MeasureInfo
from gemviz.model.tcm.online import OnlineTcm, run_tcm
from gemviz.model.tcm.run import TcmRun, error_band
from gemviz.model.tcm.values import ValueRun
from gemviz.model.wording import counted, exact_percent, joined, listed, quoted
from gemviz.model.work import Work, in_thread, reporting

# A run compares every pair of rows, under every class. These limits keep it to minutes.
MAX_ROWS = 200_000
MAX_P_VALUES = 2_000_000

AnyRun = TypeVar("AnyRun", TcmRun, ValueRun)


@dataclass(frozen=True)
class TcmSettings:
    """The settings that determine a run's p-values, which serve every significance level δ.

    `seed` drives both the shuffle and the random tie-breaks. `by_class` ranks an example only
    among those of the label that is tried.
    """

    measure: str = next(iter(MEASURES))
    randomised: bool = True
    shuffled: bool = False
    seed: int = 0
    by_class: bool = False

    def __post_init__(self) -> None:
        as_count("seed", self.seed, least=0)
        if self.measure not in MEASURES:
            raise ValueError(f"measure must be one of {', '.join(MEASURES)}, got {self.measure!r}")

    def order(self, n: int) -> Ints:
        """Return the order in which `n` rows are replayed."""
        return shuffled_order(n, self.seed) if self.shuffled else np.arange(n)


class StepInWords(NamedTuple):
    """One step in plain words."""

    prediction: str
    outcome: str
    is_error: bool = False


@dataclass(frozen=True, eq=False)
class OnlineResult(Generic[AnyRun]):
    """The base of results on classes and on numbers.

    Attributes:
        lines: Each step's line in the file.
        step_count: How many steps the whole run has, also while it is unfinished.
    """

    settings: TcmSettings
    run: AnyRun
    lines: Ints | None
    step_count: int
    _ranks_examples: ClassVar[bool] = False

    def up_to(self, steps: int) -> Self:
        """Return the result as it stood after so many steps."""
        return self if steps >= len(self.run) else replace(self, run=self.run.first(steps))

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        return ()

    @cached_property
    def alarm_step(self) -> int | None:
        """The step, counted from 1, at which the martingale first reached its alarm."""
        step = alarm_step(self.run.log_martingale)
        return None if step is None else step + 1

    @property
    def alarm(self) -> str:
        """Say when the martingale passed its alarm, or nothing if it never did."""
        step = self.alarm_step
        if step is None:
            return ""
        line = "" if self.lines is None else f" (line {self.lines[step - 1]})"
        return f"the martingale passed {ALARM} at step {step:,}{line}"

    @property
    def log10_martingale(self) -> float:
        return float(self.run.log_martingale[-1]) / math.log(10)

    def setting(self, unit: str) -> str:
        kind = "Randomised" if self.settings.randomised else "Deterministic"
        order = "shuffled" if self.settings.shuffled else "in file order"
        count = counted(len(self.run), unit)
        form = "TCM by class" if self.settings.by_class else "TCM"
        return f"{kind} {form} on {count}, {order}, with seed {self.settings.seed}"

    def expected_errors(self, delta: float) -> str:
        """Say how many errors to expect at this significance level."""
        mean = f"{delta * len(self.run):,.1f}"
        low, high = error_band(len(self.run), delta)
        if self.settings.randomised:
            return f"{mean} errors, and from {low:,} to {high:,} in 95% of runs or more"
        return f"at most {mean} errors, and at most {high:,} in 95% of runs or more"

    def counts(self, delta: float) -> dict[str, Ints]:
        """Return the running count of the errors, and of any other outcomes."""
        raise NotImplementedError

    def rates(self, deltas: Floats) -> dict[str, Floats]:
        """Return the share of the steps with each of those outcomes, at each of `deltas`."""
        raise NotImplementedError

    def reading(self, step: int, revealed: bool, delta: float) -> StepInWords:
        """Describe one step, with the truth only if that is `revealed`."""
        raise NotImplementedError

    def errors(self, delta: float) -> int:
        return int(np.count_nonzero(self.run.true_p_values <= delta))

    def remarks(self, delta: float) -> list[str]:
        """Explain counts that would otherwise puzzle."""
        n = len(self.run)
        errors = self.errors(delta)
        low, high = error_band(n, delta)
        remarks = []
        if errors > high or (errors < low and self.settings.randomised):
            side = "more" if errors > high else "fewer"
            remarks.append(f"There are {side} errors than expected{self._likely_cause}.")
        # Without τ, a p-value among n examples is at least 1/n.
        if self._ranks_examples and not self.settings.randomised and n * delta < 1:
            remarks.append(
                f"With fewer than {math.ceil(round(1 / delta, 9)):,} rows, a deterministic TCM "
                f"can rule nothing out at {exact_percent(delta)}."
            )
        return remarks

    @property
    def _likely_cause(self) -> str:
        return ""

    def fields(self, delta: float) -> dict[str, Any]:
        return {
            "n": len(self.run),
            "significance": delta,
            "randomised": self.settings.randomised,
            "shuffled": self.settings.shuffled,
            "seed": self.settings.seed,
            "error_band": [int(end) for end in error_band(len(self.run), delta)],
            "log10_martingale": self.log10_martingale,
            "alarm_step": self.alarm_step,
            "remarks": self.remarks(delta),
        }


@dataclass(frozen=True, eq=False)
class TcmResult(OnlineResult[TcmRun]):
    """A run on classes, finished or not.

    Attributes:
        points: In the order of the steps, and in the classes that TCM tells apart.
        scales: What each feature was divided by.
        in_blocks: Whether the labels plainly come in blocks.
    """

    data: Prepared
    points: Dataset
    scales: Floats
    measure: Measure
    in_blocks: bool
    _ranks_examples = True

    @property
    def info(self) -> MeasureInfo:
        return MEASURES[self.settings.measure]

    @cached_property
    def X(self) -> Floats:
        """The coordinates that TCM sees."""
        return self.points.X / self.scales

    @cached_property
    def rows(self) -> Ints:
        """Each step's row of `data.rows`."""
        rows = online_rows(self.data)
        return rows[self.settings.order(len(rows))]

    @cached_property
    def pictures(self) -> Floats:
        """Each step's row as a square picture. The table must have a `picture_side`."""
        return pixels_of(self.data.rows)[self.rows]

    @cached_property
    def shown(self) -> Dataset:
        """The points as the canvas has them."""
        return self.data.flattened(self.points)

    @property
    def order_caveats(self) -> tuple[Caveat, ...]:
        return () if self._shuffled else of_order(self._signs_of_order)

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        """Standardising treats all rows alike, so it takes nothing from TCM's guarantee."""
        return (*of_hand_edits(self.points), *self.order_caveats)

    @property
    def order_verdict(self) -> str:
        """Say whether the rows seem to be in the random order that the error rate needs."""
        if self._shuffled:
            chance = f"By chance, {self._signs_of_order}." if self._signs_of_order else ""
            return joined("The rows were shuffled, so the error rate holds.", chance)
        quiet = "The error rate needs a random order. Nothing speaks against one, or proves it."
        if len(self.run) < self.step_count:
            quiet = "The error rate needs a random order. So far, nothing speaks against one."
        return joined(*caveat_texts(self.order_caveats)) or quiet

    def counts(self, delta: float) -> dict[str, Ints]:
        return self.run.counts(delta)._asdict()

    def rates(self, deltas: Floats) -> dict[str, Floats]:
        return self.run.rates(deltas)._asdict()

    def totals(self, delta: float) -> dict[str, int]:
        """Count the wrong, uncertain and empty predictions of the run."""
        return {kind: int(count.max(initial=0)) for kind, count in self.counts(delta).items()}

    def errors_by_class(self, delta: float) -> dict[str, dict[str, int]]:
        """Count each class's `rows` and `errors`, and mark one that fares `far_worse`."""
        counts = self.run.errors_by_class(delta)
        worst = counts.far_worse(delta)
        return {
            name: {
                "rows": int(counts.steps[label]),
                "errors": int(counts.errors[label]),
                "far_worse": label == worst,
            }
            for label, name in enumerate(self.points.class_names)
        }

    def class_warning(self, delta: float, advice: str) -> str:
        """Name the class that fares far worse than δ, if one does. `advice` is for a plain run."""
        counts = self.run.errors_by_class(delta)
        label = counts.far_worse(delta)
        if label is None:
            return ""
        errors = counts.errors[label]
        steps = counts.steps[label]
        warning = (
            f"Class {quoted(self.points.class_names[label])} fares far worse: it was missed "
            f"{errors:,} of {steps:,} times ({errors / steps:.0%})."
        )
        return warning if self.settings.by_class else joined(warning, advice)

    def reading(self, step: int, revealed: bool, delta: float) -> StepInWords:
        region = self.run.p_values[step] > delta
        prediction = prediction_in_words(region, self.points)
        if not revealed:
            return StepInWords(prediction, "The true label is still hidden.")
        truth = int(self.run.truth[step])
        verdict = "no error" if region[truth] else "an error"
        outcome = f"It was {self.points.class_titles[truth]}: {verdict}."
        return StepInWords(prediction, outcome, not region[truth])

    def fields(self, delta: float) -> dict[str, Any]:
        return {
            "features": self.data.rows.feature_names,
            "classes": self.points.class_names,
            "measure": self.settings.measure,
            "standardised": self.data.preparation.standardised,
            **super().fields(delta),
            **self.totals(delta),
            "labels_in_blocks": self.in_blocks,
            "caveats": caveat_fields(self.caveats),
            "errors_by_class": self.errors_by_class(delta),
            "by_class": self.settings.by_class,
        }

    @property
    def _shuffled(self) -> bool:
        return self.settings.shuffled or self.data.shuffled

    @property
    def _signs_of_order(self) -> str:
        """The evidence against a random order, in words, or "" if there is none."""
        signs = [self.alarm] if self.alarm else []
        if self.in_blocks:
            signs.append("the classes come in blocks")
        return listed(signs)


def prediction_in_words(region: Mask, points: Dataset) -> str:
    titles = list(compress(points.class_titles, region))
    if not titles:
        return "Empty: every label is ruled out"
    return ("One label: " if len(titles) == 1 else "Uncertain: ") + " or ".join(titles)


def certainty_in_words(p_values: Floats) -> tuple[str, str]:
    """Give the credibility and the confidence, each with its meaning. Neither is a probability."""
    *_, second, first = np.sort(np.append(p_values, 0.0))
    return (
        f"Credibility {first:.3f}: how ordinary the point is under its best label.",
        f"Confidence {1 - second:.3f}: how firmly all the other labels are ruled out.",
    )


def p_value_text(p: float) -> str:
    """Write a p-value with the sign that goes before it."""
    return f"= {p:.3f}" if p >= 0.001 else "< 0.001"


def classed_points(data: Prepared) -> Dataset:
    """Return the points in the classes that TCM tells apart."""
    points = data.points
    rows = data.rows
    if data.single_class and data.preparation.all_classes:
        return replace(points, y=rows.y, class_names=rows.class_names).without_empty_classes()
    # A table shows all its classes. Drawn or generated points may yet get the others.
    return points if points.hand_edits or points.population else points.without_empty_classes()


def online_rows(data: Prepared) -> Ints:
    """Return the rows that TCM replays, in the file's order, since that is what it tests.

    It leaves out any that the coordinates were learned from, since they are unlike the others.
    """
    return data.file_order if _may_scale_all_rows(data) else data.fresh


def online_points(data: Prepared) -> Dataset:
    """Return the points that TCM replays, in its classes."""
    points = classed_points(data)
    rows = online_rows(data)
    is_unchanged = np.array_equal(rows, np.arange(len(points)))
    return points if is_unchanged else points.taken(rows)


def _may_scale_all_rows(data: Prepared) -> bool:
    """Standardising treats all rows alike, so TCM sets none aside for that alone."""
    return data.preparation.set_aside is None and data.points is data.labelled


def _online_scales(data: Prepared) -> Floats:
    """Return what to divide each feature by."""
    if data.scaling is None:
        return np.ones(len(data.points.features))
    if _may_scale_all_rows(data):
        return Scaling.of(data.points.X[data.file_order]).scales
    return data.scaling.scales


def obstacle(data: Prepared, settings: TcmSettings) -> str:
    """Say why the measure cannot run on these points, if it cannot."""
    points = online_points(data)
    info = MEASURES[settings.measure]
    rows = len(points)
    classes = len(points.class_names)
    if info.needs_population and points.population is None:
        return "This measure needs generated points, whose distribution is known."
    max_rows = min(info.most_rows or MAX_ROWS, MAX_ROWS)
    if rows > max_rows:
        return f"This measure takes at most {max_rows:,} points, and there are {rows:,}."
    max_classes = info.most_labels or MAX_LABELS
    if classes > max_classes:
        return f"This measure takes at most {max_classes:,} classes, and there are {classes:,}."
    if rows * classes > MAX_P_VALUES:
        return (
            f"{rows:,} rows of {classes:,} classes need more than the limit of "
            f"{MAX_P_VALUES:,} p-values. Check the label, or set one class against the rest."
        )
    return ""


def replayed(data: Prepared, settings: TcmSettings) -> TcmResult:
    """Predict all the points at once, which is faster than `replaying`.

    Raises:
        UserError: If there is an `obstacle`.
    """
    if problem := obstacle(data, settings):
        raise UserError(problem)
    start, tcm = _started(data, settings)
    with reporting_failure("The TCM"):
        run = run_tcm(
            start.X,
            start.points.y,
            labels=tcm.labels,
            measure=start.measure,
            randomised=settings.randomised,
            seed=settings.seed,
            by_class=settings.by_class,
        )
    return replace(start, run=run)


def replaying(
    data: Prepared, settings: TcmSettings, after_step: Callable[[Callable[[], TcmResult]], object]
) -> Work[TcmResult]:
    """Predict the points one by one. `after_step` is given a way to get the result so far."""
    start, tcm = _started(data, settings)

    def so_far() -> TcmResult:
        return replace(start, run=tcm.result())

    for step, (x, label) in enumerate(zip(start.X, start.points.y.tolist(), strict=True)):
        progress = step / len(start.points)
        if start.info.slow_steps:
            yield from reporting(in_thread(partial(tcm.predict, x)), progress)
        else:
            tcm.predict(x)
        tcm.learn(label)
        after_step(so_far)
        yield progress
    return so_far()


def _started(data: Prepared, settings: TcmSettings) -> tuple[TcmResult, OnlineTcm]:
    """Return the result before the first step, and a TCM that is ready for it."""
    points = online_points(data)
    info = MEASURES[settings.measure]
    if settings.shuffled:
        points = points.taken(settings.order(len(points)))
    # A mechanism knows its points in their own units.
    scales = np.ones(len(points.features)) if info.needs_population else _online_scales(data)
    measure = info.make(points.population)
    labels = range(len(points.class_names))
    tcm = OnlineTcm(
        labels,
        measure=measure,
        randomised=settings.randomised,
        seed=settings.seed,
        by_class=settings.by_class,
    )
    lines = None if data.dataset.label_position is None else points.lines
    in_blocks = labels_come_in_blocks(points.y)
    run = tcm.result()
    start = TcmResult(settings, run, lines, len(points), data, points, scales, measure, in_blocks)
    return start, tcm

"""What a replay says at one step: of the run so far, and of the point that is asked about."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gemviz.analysis.numbers import ValueResult
from gemviz.analysis.replay import (
    OnlineResult,
    StepInWords,
    TcmResult,
    p_value_text,
    prediction_in_words,
)
from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.measures.base import Ranking, rank_newcomer
from gemviz.model.tcm.measures.refitted import MAX_REFITTED_ROWS
from gemviz.model.tcm.svm_bound import SvmBound, svm_bound
from gemviz.model.wording import counted, exact_percent, joined, percent_rounded_up, quoted

# With so many points of each class, a map has a shape and a label can be ruled out.
POINTS_OF_A_CLASS_TO_START = 30
SVM_CONFIDENCE = 0.95
SVM_NEEDS_CLASSES = "An SVM needs points of two classes."
BY_CLASS_ADVICE = "δ is only an average over the classes."


def opening_step(result: OnlineResult[Any], delta: float) -> int:
    """Return a step at which there is something to see: a map, and a prediction with a label."""
    classes = len(result.points.class_names) if isinstance(result, TcmResult) else 2
    step = min(POINTS_OF_A_CLASS_TO_START * classes, len(result.run) * 2 // 3)
    if isinstance(result, TcmResult):
        has_a_label = (result.run.p_values[step:] > delta).any(axis=1)
        step += int(has_a_label.argmax())
    return step


class Notice(NamedTuple):
    """Words on whether the promise holds. `remedy` names an option that would mend it."""

    text: str
    urgent: bool = False
    remedy: str = ""


class RunSoFar(NamedTuple):
    """The steps whose truth is revealed. It has nothing of the later ones, but their number."""

    result: OnlineResult[Any]
    delta: float

    @property
    def seen(self) -> int:
        return len(self.result.run)

    @property
    def tally(self) -> str:
        """Set the errors so far against those that are expected."""
        errors = self.result.errors(self.delta)
        rate = f" ({errors / self.seen:.1%})" if self.seen else ""
        return (
            f"{counted(errors, 'error')} in {counted(self.seen, 'step')}{rate}; "
            f"δ·n = {self.delta * self.seen:,.1f}"
        )

    @property
    def tally_by_class(self) -> str:
        if not isinstance(self.result, TcmResult):
            return ""
        counts = self.result.run.errors_by_class(self.delta)
        rows = zip(self.result.points.class_names, counts.errors, counts.steps, strict=True)
        each = (f"{quoted(name)}\xa0{errors:,}/{steps:,}" for name, errors, steps in rows)
        return f"Errors by class: {', '.join(each)}"

    @property
    def notice(self) -> Notice:
        result = self.result
        if isinstance(result, ValueResult):
            if result.alarm:
                return Notice(result.verdict, urgent=True)
            needs = f"The error rate needs the {result.model_title} model to hold."
            return Notice(joined(needs, *result.remarks(self.delta)))
        assert isinstance(result, TcmResult)
        if result.order_caveats:
            own_order = "TCM keeps the file's order." if result.data.order_is_mended else ""
            return Notice(joined(own_order, result.order_verdict), True, "shuffled")
        if unfair := result.class_warning(self.delta, BY_CLASS_ADVICE):
            return Notice(unfair, True, "" if result.settings.by_class else "by_class")
        return Notice(result.order_verdict)


@dataclass(frozen=True)
class Question:
    """What TCM says at a step: of that step's own point or, had it fallen there, of a `place`."""

    result: TcmResult
    step: int
    place: tuple[float, ...] | None = None

    @property
    def key(self) -> object:
        """Equal for two questions with one answer, also while the run is still growing."""
        return self.result.data, self.result.settings, self.step, self.place

    @cached_property
    def x(self) -> Floats:
        """The point, in the coordinates that TCM sees."""
        result = self.result
        x: Floats = result.X[self.step] if self.place is None else self.place / result.scales
        return x

    @property
    def where(self) -> str:
        coordinates = ", ".join(f"{value:.4g}" for value in self.place or ())
        return f"({coordinates})".replace("-", "−")

    @property
    def tau(self) -> float:
        return float(self.result.run.taus[self.step])

    def neighbours(self) -> Ints:
        """Return the earlier steps whose points decide how strange this one is."""
        result = self.result
        return result.measure.neighbours(
            result.X[: self.step], result.points.y[: self.step], self.x
        )

    def ranking(self) -> Ranking:
        """Score the examples afresh, which may take as long as a fit."""
        result = self.result
        X = np.vstack((result.X[: self.step], self.x))
        y = result.points.y[: self.step]
        count = len(result.points.class_names)
        return rank_newcomer(result.measure, X, y, count, self.tau, result.settings.by_class)


class Answer(NamedTuple):
    """The p-values for a question, and the `ranking` behind them. Either may not be ready yet."""

    question: Question
    p_values: Floats | None
    ranking: Ranking | None

    def reading(self, revealed: bool, delta: float) -> StepInWords:
        question = self.question
        if question.place is None:
            return question.result.reading(question.step, revealed, delta)
        prediction = ""
        if self.p_values is not None:
            prediction = prediction_in_words(self.p_values > delta, question.result.points)
        return StepInWords(prediction, f"That is for a new point at {question.where}.")

    @property
    def statement(self) -> str:
        """Say which point this is about, with the sums of its two best labels."""
        question = self.question
        place = "" if question.place is None else f", for a point at {question.where}"
        sums = " and ".join(map(self.sum_of, self.best_labels(2)))
        return f"At step {question.step + 1:,}{place}, {sums}."

    def best_labels(self, count: int) -> list[int]:
        """Return the labels with the largest p-values, in their own order."""
        if self.p_values is None:
            return []
        return sorted(np.argsort(-self.p_values, kind="stable")[:count].tolist())

    def sum_of(self, label: int) -> str:
        """Write out how a label's p-value comes about."""
        name = f"p({self.question.result.points.class_titles[label]})"
        value = "" if self.p_values is None else p_value_text(self.p_values[label])
        if self.ranking is None:
            return f"{name} {value}"
        stranger = self.ranking.ranks.stranger[label]
        ties = counted(self.ranking.ranks.equal[label], "tie")
        count = self.ranking.peer_counts[label]
        tau = f"{self.question.tau:.4f}" if self.question.tau < 1 else "1"
        return f"{name} = ({stranger:,} stranger + {tau} × {ties}) / {count:,} {value}"


def about_tau(result: OnlineResult[Any], step: int, delta: float) -> str:
    """Say what the factor in a step's sums is."""
    tau = result.run.taus[step]
    if not result.settings.randomised:
        return "τ = 1: ties count in full, and a point ties with itself."
    if tau <= delta:
        return f"The random τ = {tau:.4f} is below δ, so ties alone keep nothing."
    meaning = f"τ = {tau:.4f} is a random share of the ties."
    return f"{meaning} A point ties with itself." if isinstance(result, TcmResult) else meaning


def svm_on(result: TcmResult, seen: int) -> SvmBound | None:
    """Fit an SVM to the points seen, or to as many as it takes. None while they have one label."""
    rows = min(seen, MAX_REFITTED_ROWS)
    y = result.points.y[:rows]
    return svm_bound(result.X[:rows], y, SVM_CONFIDENCE) if len(np.unique(y)) > 1 else None


def svm_limit(svm: SvmBound) -> str:
    """Write the bound briefly."""
    if np.isinf(svm.bound):
        return "no bound"
    return ("at best " if svm.wrong else "") + percent_rounded_up(svm.bound)


def svm_statement(svm: SvmBound, delta: float) -> str:
    return joined(
        f"An SVM on the first {counted(svm.rows, 'point')} has "
        f"{counted(svm.support, 'support vector')}, so Littlestone and Warmuth give "
        f"{svm_limit(svm)} for its error, with {exact_percent(svm.confidence)} confidence.",
        f"It gets {svm.wrong:,} of those points wrong, which their theorem does not allow."
        if svm.wrong
        else "",
        f"TCM errs at the rate δ = {exact_percent(delta)}.",
    )

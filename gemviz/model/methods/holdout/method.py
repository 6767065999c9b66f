"""The hold-out as a `Method`: its option, and a fitter that trains the learner once."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.preparation import DEFAULT_SET_ASIDE
from gemviz.model.methods.base import Choice, Fitter, IdealFit, Method, Option, Rows
from gemviz.model.methods.classifier import Classifier, ClassRiskFit, Predictor
from gemviz.model.methods.holdout.fit import HoldOutFit, Mistakes, fit_by_class, fit_with, law_k
from gemviz.model.methods.holdout.learners import GIVEN, LEARNERS, GivenScorer, scale_of
from gemviz.model.methods.holdout.saving import (
    restored_fit,
    restored_scorer,
    saved_scorer,
    saved_thresholds,
)
from gemviz.model.methods.rating import Scorer
from gemviz.model.work import Once


class HoldOutFitter(Fitter):
    """Trains once, for every k and every risk."""

    def __init__(self, train: Callable[[], Scorer], rows: Rows) -> None:
        def train_and_rate() -> tuple[Scorer, Mistakes]:
            scorer = train()
            return scorer, Mistakes.of(scorer.rate(rows.X), rows.y)

        self._y = rows.y
        self._trained = Once(train_and_rate)

    def grow(self, k: int) -> Iterator[float | None]:
        yield from self._trained.awaited()

    def fit(self, k: int) -> HoldOutFit:
        return fit_with(*self._trained.result(), len(self._y), k)

    def fit_by_class(
        self,
        risks: Mapping[int, float],
        class_names: Sequence[Hashable],
        confidence: float,
        any_k: bool = False,
        tries: float = 1,
    ) -> ClassRiskFit:
        scorer, mistakes = self._trained.result()
        return fit_by_class(scorer, mistakes, self._y, risks, class_names, confidence, any_k, tries)

    def learned(self) -> dict[str, Any] | None:
        scorer, _ = self._trained.result()
        return saved_scorer(scorer)


LEARNER = Option(
    "learner",
    "Learner",
    "What learns from the rows set aside. The guarantee is the same for all, if you choose "
    "before looking.",
    {
        **{name: Choice(learner.title, learner.explanation) for name, learner in LEARNERS.items()},
        GIVEN: Choice("Given scores", "The scores of a model made elsewhere.", offered=False),
    },
)


@dataclass(frozen=True)
class HoldOut(Method):
    """Trains a learner on rows set aside, and sets its threshold on the other rows."""

    name = "hold-out"
    title = "Hold-out"
    summary = (
        "Our hold-out method trains a learner on the faint points, and finds its k surest mistakes "
        "among the others. It answers only where it is surer than the last of those."
    )
    about_law = (
        "The hold-out has GEM's own law. If its learner makes fewer than k mistakes, or is "
        "equally sure of several rows, its error lies below the curve. Every trial trains anew."
    )
    why_inexact = "The learner made fewer than k mistakes, or was equally sure of several rows,"
    takes_class_risks = True
    options = (LEARNER,)

    learner: str = "logistic"

    @property
    def default_set_aside(self) -> float:
        return 0.0 if self.learner == GIVEN else DEFAULT_SET_ASIDE

    @property
    def remark(self) -> str:
        return ", on given scores" if self.learner == GIVEN else super().remark

    def fitter(
        self,
        X: Floats,
        y: Ints,
        earlier: Fitter | None = None,
        aside: Rows | None = None,
        *,
        balanced: bool = False,
        learned: Mapping[str, Any] | None = None,
    ) -> HoldOutFitter:
        rows = Rows(X, y)
        class_count = int(max(y.max(), 1 if aside is None else aside.y.max(), 1)) + 1
        if learned is not None:
            restored = restored_scorer(self.learner, learned, X.shape[1], class_count)
            return HoldOutFitter(lambda: restored, rows)
        if self.learner == GIVEN:
            scale = scale_of(X)
            return HoldOutFitter(lambda: GivenScorer.checked(scale, X.shape[1], class_count), rows)
        if aside is None:
            raise ValueError("the hold-out needs rows set aside")
        train = LEARNERS[self.learner].train
        return HoldOutFitter(lambda: train(aside, class_count, balanced), rows)

    def law_k(self, k: int, support_size: int) -> int:
        return law_k(k, support_size)

    def ideal(self, fit: Classifier, X: Floats, y: Ints) -> IdealFit:
        return IdealFit(fit, None, fit.support, fit.complete or cast(HoldOutFit, fit).equally_sure)

    def saved(self, fit: Predictor) -> dict[str, Any]:
        own = cast(HoldOutFit, fit)
        scorer = saved_scorer(own.scorer)
        if scorer is None:
            raise ValueError(f"the {LEARNER.choices[self.learner].title} learner has no plain form")
        return scorer | saved_thresholds(own)

    def restored(self, saved: object, dimension: int, class_count: int) -> Predictor:
        return restored_fit(saved, restored_scorer(self.learner, saved, dimension, class_count))

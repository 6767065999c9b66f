"""The hold-out as a `Method`: answer where the learner is surer than at its k-th surest mistake.

This is the order-statistic argument of Campi's Theorem 2, akin to inductive conformal prediction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, cast

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, Ints, as_count, as_numbers, as_points
from gemviz.model.data.partition import USUAL_SHARE
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.region import Region
from gemviz.model.holdout.learners import LEARNERS, LinearScorer
from gemviz.model.method import (
    Choice,
    Classifier,
    Fitter,
    IdealFit,
    Method,
    Option,
    Predictor,
    Rows,
)
from gemviz.model.rating import Rating, Scorer
from gemviz.model.work import Once

# A row's score may differ in its last digits with the rows beside it. Raising a threshold is safe.
ROUNDING = 1e-9


class Mistakes(NamedTuple):
    """The `rows` whose top class is wrong, the surest first, and whether any rows are as sure."""

    rows: Ints
    sureness: Floats
    tied: bool

    @staticmethod
    def of(rating: Rating, y: Ints) -> "Mistakes":
        """Go through all rows but row 0."""
        top, sureness = rating
        wrong = 1 + np.flatnonzero(top[1:] != y[1:])
        wrong = wrong[np.argsort(-sureness[wrong], kind="stable")]
        tied = len(np.unique(sureness[1:])) < len(sureness) - 1
        return Mistakes(wrong, sureness[wrong], tied)

    def threshold(self, k: int) -> float:
        if k > len(self.rows):
            return -np.inf
        sureness = float(self.sureness[k - 1])
        return sureness + ROUNDING * (1 + abs(sureness))


@dataclass(frozen=True, eq=False)
class HoldOutFit:
    """A `Scored` classifier. Its support is its k surest mistakes, or all if there are fewer.

    Attributes:
        threshold: The sureness that an answer must pass: one number, or one for each class.
        equally_sure: Whether rows tied in sureness. Unlike `tied`, it only lowers the error.
    """

    n: int
    k: int
    support: tuple[int, ...]
    scorer: Scorer = field(repr=False)
    threshold: float | Floats
    equally_sure: bool = False
    tied: bool = False
    regions: tuple[Region, ...] = ()

    @property
    def complete(self) -> bool:
        return bool(np.isneginf(self.threshold).all())

    def answers(self, rating: Rating) -> Ints:
        threshold = self.threshold
        if isinstance(threshold, np.ndarray):
            threshold = threshold[rating.top]
        return np.where(rating.sureness > threshold, rating.top, UNKNOWN)

    def leads(self, class_scores: Floats) -> Floats:
        sureness, leads = np.hsplit(class_scores, 2)
        return np.minimum(sureness - self.threshold, leads)

    def predict(self, X: ArrayLike) -> Ints:
        return self.answers(self.scorer.rate(as_points(X)))


def fit_with(scorer: Scorer, mistakes: Mistakes, n: int, k: int) -> HoldOutFit:
    support = tuple(sorted(mistakes.rows[: as_count("k", k, least=1)].tolist()))
    return HoldOutFit(n, k, support, scorer, mistakes.threshold(k), mistakes.tied)


class HoldOutFitter:
    """Trains once, for every k."""

    def __init__(self, learner: str, rows: Rows, aside: Rows) -> None:
        def train() -> tuple[Scorer, Mistakes]:
            class_count = int(max(rows.y.max(), aside.y.max(), 1)) + 1
            scorer = LEARNERS[learner].train(aside, class_count)
            return scorer, Mistakes.of(scorer.rate(rows.X), rows.y)

        self._n = len(rows.y)
        self._trained = Once(train)

    def grow(self, k: int) -> Iterator[float | None]:
        yield from self._trained.awaited()

    def fit(self, k: int) -> HoldOutFit:
        return fit_with(*self._trained.result(), self._n, k)


class _Saved(Struct):
    """A `LinearScorer`, and the threshold, which is null for answering everywhere."""

    centre: list[float]
    scales: list[float]
    weights: list[list[float]]
    offsets: list[float]
    threshold: float | None


LEARNER = Option(
    "learner",
    "Learner",
    "What learns from the rows set aside. The guarantee is the same for all, if you choose "
    "before looking.",
    {name: Choice(learner.title, learner.explanation) for name, learner in LEARNERS.items()},
)


@dataclass(frozen=True)
class HoldOut(Method):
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
    usual_share = USUAL_SHARE
    options = (LEARNER,)

    learner: str = "logistic"

    def fitter(
        self, X: Floats, y: Ints, earlier: Fitter | None = None, aside: Rows | None = None
    ) -> HoldOutFitter:
        if aside is None:
            raise ValueError("the hold-out needs rows set aside")
        return HoldOutFitter(self.learner, Rows(X, y), aside)

    def law_k(self, k: int, support_size: int) -> int:
        """With w < k mistakes, the bound for w + 1 holds. It is Clopper and Pearson's."""
        return min(k, support_size + 1)

    def ideal(self, fit: Classifier, X: Floats, y: Ints) -> IdealFit:
        return IdealFit(fit, None, fit.support, fit.complete or cast(HoldOutFit, fit).equally_sure)

    def saved(self, fit: Predictor) -> dict[str, Any]:
        own = cast(HoldOutFit, fit)
        if self.learner != "logistic":
            raise ValueError(f"the {LEARNERS[self.learner].title} learner has no plain form")
        numbers = {f.name: getattr(own.scorer, f.name).tolist() for f in fields(LinearScorer)}
        return {**numbers, "threshold": None if own.complete else own.threshold}

    def restored(self, saved: object, dimension: int, class_count: int) -> Predictor:
        own = msgspec.convert(saved, _Saved)
        scored = as_count("the scored classes", len(own.offsets), least=2, most=class_count)
        scorer = LinearScorer(
            as_numbers("the centre", own.centre, (dimension,)),
            as_numbers("the scales", own.scales, (dimension,), positive=True),
            as_numbers("the weights", own.weights, (dimension, scored)),
            as_numbers("the offsets", own.offsets, (scored,)),
        )
        return HoldOutFit(0, 0, (), scorer, -np.inf if own.threshold is None else own.threshold)

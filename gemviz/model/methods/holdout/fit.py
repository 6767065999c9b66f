"""The hold-out's classifier: it answers where the learner is surer than at its k-th surest mistake.

This is the order-statistic argument of Campi's Theorem 2, akin to inductive conformal prediction.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.model.arrays import UNKNOWN, Floats, Ints, Mask, as_count, as_points
from gemviz.model.guarantee.law import ErrorLaw, largest_k, smallest_n
from gemviz.model.methods.classifier import ClassBound, ClassRiskFit
from gemviz.model.methods.rating import Rating, Scorer
from gemviz.model.methods.region import Region

# A row's score may differ in its last digits with the rows beside it. Raising a threshold is safe.
SCORE_NOISE = 1e-9

Score = TypeVar("Score", float, Floats)


class Threshold(NamedTuple):
    """An answer must pass the `sureness`, or equal it and pass the `tiebreak`.

    So of two thresholds, the larger tuple is the stricter.
    """

    sureness: float
    tiebreak: float = np.inf


NO_THRESHOLD = Threshold(-np.inf)


class Mistakes(NamedTuple):
    """The `rows` whose top class is wrong, the surest first, with their `rating`.

    `tied` tells whether any two rows, wrong or not, are equal in both sureness and tiebreak.
    """

    rows: Ints
    rating: Rating
    tied: bool

    @staticmethod
    def of(rating: Rating, y: Ints) -> "Mistakes":
        """Find the mistakes among all rows but row 0."""
        sureness = rating.sureness
        tiebreaks = np.zeros(len(y)) if rating.tiebreaks is None else rating.tiebreaks
        order = 1 + np.lexsort((-tiebreaks[1:], -sureness[1:]))
        tied = (np.diff(sureness[order]) == 0) & (np.diff(tiebreaks[order]) == 0)
        wrong = order[rating.top[order] != y[order]]
        return Mistakes(wrong, rating.taken(wrong), bool(tied.any()))

    def only(self, kept: Mask) -> "Mistakes":
        return Mistakes(self.rows[kept], self.rating.taken(kept), self.tied)

    def threshold(self, k: int) -> Threshold:
        """Return the threshold that the k-th surest mistake just fails to pass."""
        if k > len(self.rows):
            return NO_THRESHOLD
        sureness = float(self.rating.sureness[k - 1])
        if self.rating.tiebreaks is None:
            return Threshold(_raised(sureness))
        # This sureness is rounded already, and raising it would shut out all that tie with it.
        return Threshold(sureness, _raised(float(self.rating.tiebreaks[k - 1])))

    def least_k(self, rating: Rating) -> Ints:
        """Return, for each row of another `rating`, the least k whose threshold it passes."""
        own = self.rating
        if own.tiebreaks is None or rating.tiebreaks is None:
            passed = _raised(own.sureness[::-1]).searchsorted(rating.sureness)
        else:
            thresholds = _pairs(own.sureness, _raised(own.tiebreaks))[::-1]
            passed = thresholds.searchsorted(_pairs(rating.sureness, rating.tiebreaks))
        return len(self.rows) + 1 - passed


def _pairs(first: Floats, second: Floats) -> NDArray[np.complex128]:
    """Pair numbers up as complex ones, which numpy orders by the first and then by the second."""
    return np.column_stack((first, second)).view(np.complex128).ravel()


def _raised(score: Score) -> Score:
    """Return the score plus enough to cover its rounding error."""
    return score + SCORE_NOISE * (1 + abs(score))


@dataclass(frozen=True, eq=False)
class HoldOutFit:
    """A `Scored` classifier. Its support is its k surest mistakes, or all if there are fewer.

    Attributes:
        threshold: The sureness that an answer must pass: one number, or one for each class.
        tie_threshold: Likewise the tiebreak that it must pass, if its sureness is just that.
        equally_sure: Whether rows tied, and no tiebreak parted them. Unlike `tied`, it only lowers
            the error.
    """

    n: int
    k: int
    support: tuple[int, ...]
    scorer: Scorer = field(repr=False)
    threshold: float | Floats
    tie_threshold: float | Floats = np.inf
    equally_sure: bool = False
    tied: bool = False
    regions: tuple[Region, ...] = ()

    @property
    def complete(self) -> bool:
        return bool(np.isneginf(self.threshold).all())

    def answers(self, rating: Rating) -> Ints:
        threshold = _for_classes(self.threshold, rating.top)
        passes = rating.sureness > threshold
        if rating.tiebreaks is not None:
            wins_tie = rating.tiebreaks > _for_classes(self.tie_threshold, rating.top)
            passes |= (rating.sureness == threshold) & wins_tie
        return np.where(passes, rating.top, UNKNOWN)

    def leads(self, class_scores: Floats) -> Floats:
        count = self.scorer.class_count
        sureness, leads, tiebreaks = np.hsplit(class_scores, [count, 2 * count])
        margins = sureness - self.threshold
        if tiebreaks.size:
            margins = np.where(margins == 0, tiebreaks - self.tie_threshold, margins)
        return np.minimum(margins, leads)

    def predict(self, X: ArrayLike) -> Ints:
        return self.answers(self.scorer.rate(as_points(X)))


def _for_classes(threshold: float | Floats, classes: Ints) -> float | Floats:
    return threshold[classes] if isinstance(threshold, np.ndarray) else threshold


def fit_with(scorer: Scorer, mistakes: Mistakes, n: int, k: int) -> HoldOutFit:
    """Return the classifier whose threshold is at the k-th surest mistake."""
    support = tuple(sorted(mistakes.rows[: as_count("k", k, least=1)].tolist()))
    sureness, tiebreak = mistakes.threshold(k)
    return HoldOutFit(n, k, support, scorer, sureness, tiebreak, equally_sure=mistakes.tied)


def law_k(k: int, support_size: int) -> int:
    """With w < k mistakes, the bound for w + 1 holds. It is Clopper and Pearson's."""
    return min(k, support_size + 1)


def fit_by_class(
    scorer: Scorer,
    mistakes: Mistakes,
    y: Ints,
    risks: Mapping[int, float],
    class_names: Sequence[Hashable],
    confidence: float,
    any_k: bool = False,
    tries: float = 1,
) -> ClassRiskFit:
    """Give each class in `risks` a threshold, which any answer but that class must pass.

    `y` holds the N rows' labels. The other arguments are those of `Fitter.fit_by_class`.
    """
    if not risks or not set(risks) <= set(range(len(class_names))):
        raise ValueError(
            f"risks must name some of the labels 0 to {len(class_names) - 1}, got {dict(risks)}"
        )
    level: dict[str, Any] = {"confidence": confidence, "any_k": any_k, "tries": len(risks) * tries}
    thresholds = [NO_THRESHOLD] * scorer.class_count
    support: list[int] = []
    by_class = {}
    for label, risk in risks.items():
        # As in the whole sample, N is one more than the rows that count.
        n = int(np.count_nonzero(y[1:] == label)) + 1
        k = _k_for_class(class_names[label], n, risk, level)
        own = mistakes.only(y[mistakes.rows] == label)
        for answer in range(scorer.class_count):
            if answer != label:
                thresholds[answer] = max(thresholds[answer], own.threshold(k))
        support += own.rows[:k].tolist()
        law = ErrorLaw(n, law_k(k, len(own.rows[:k])))
        by_class[label] = ClassBound(k, law, law.bound(**level))

    classifier = HoldOutFit(
        len(y),
        len(support),
        tuple(sorted(support)),
        scorer,
        np.array([threshold.sureness for threshold in thresholds]),
        np.array([threshold.tiebreak for threshold in thresholds]),
        equally_sure=mistakes.tied,
    )
    return ClassRiskFit(classifier, by_class, tuple(class_names), confidence, any_k, tries)


def _k_for_class(name: Hashable, n: int, risk: float, level: dict[str, Any]) -> int:
    """Return the largest k that meets a class's risk, or raise ValueError if none does."""
    k = largest_k(n, risk=risk, **level) if n > 1 else 0
    if not k:
        needed = smallest_n(1, risk=risk, **level) - 1
        raise ValueError(
            f"a risk of {risk} for class {name!r} needs {needed} of its rows besides those set "
            f"aside, got {n - 1}"
        )
    return k

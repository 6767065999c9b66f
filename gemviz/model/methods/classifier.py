"""What the rest of gemviz may ask of a fitted classifier, whichever method made it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import UNKNOWN, Floats, Ints, as_points
from gemviz.model.guarantee.certificate import Certificate, certificate_of
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.rating import Rating, Scorer
from gemviz.model.methods.region import (
    Region,
    first_containing,
)


class Classifier(Protocol):
    """A fit of `n` rows whose error follows Beta(k, n − k), or lies below it."""

    @property
    def n(self) -> int: ...

    @property
    def k(self) -> int: ...

    @property
    def support(self) -> tuple[int, ...]:
        """The rows that determine it."""

    @property
    def complete(self) -> bool:
        """Whether it answers everywhere."""

    @property
    def tied(self) -> bool:
        """Whether it met a coincidence that data with a density rule out."""

    @property
    def regions(self) -> tuple[Region, ...]:
        """The regions of a `RegionClassifier`. Any other classifier has none, and is `Scored`."""

    def predict(self, X: ArrayLike) -> Ints:
        """Return a class, or UNKNOWN, for each row of `X` (m, d)."""


class RegionClassifier:
    """The base of a classifier in which the first region around a point answers."""

    regions: tuple[Region, ...]

    def deciding_region(self, X: ArrayLike) -> Ints:
        """Return, for each row of `X` (m, d), the index into `regions` that answers, or UNKNOWN."""
        columns = np.ascontiguousarray(as_points(X).T)
        return self.without_contested(first_containing(self.regions, columns), columns)

    def predict(self, X: ArrayLike) -> Ints:
        """Return a label, or UNKNOWN, for each row of `X` (m, d)."""
        answers = np.array([*(region.label for region in self.regions), UNKNOWN], dtype=np.intp)
        return answers[self.deciding_region(X)]

    @property
    def contested(self) -> int:
        """The number of exact places that get no answer, since classes coincide there."""
        return 0

    def without_contested(self, first: Ints, columns: Floats) -> Ints:
        """Turn the `first` region of each of the points `columns` into UNKNOWN at those places."""
        return first


class Scored(Protocol):
    """A classifier that answers by thresholds on scores. It is drawn as their contours."""

    @property
    def scorer(self) -> Scorer:
        """The slow part of `predict`. It is one object for every k."""

    def answers(self, rating: Rating) -> Ints:
        """Return a class, or UNKNOWN, for each row that the `scorer` rated."""

    def leads(self, class_scores: Floats) -> Floats:
        """Turn the scorer's `class_scores` into (m, C), positive just where a class is answered."""


class Predictor(Protocol):
    """Anything that answers, such as a fit restored from a file."""

    def predict(self, X: ArrayLike) -> Ints: ...


@dataclass(frozen=True)
class ClassBound:
    """Of one class's new points, at most `bound` get a wrong answer.

    Attributes:
        k: The largest k that meets the class's risk.
        law: For the class's own rows, and for k, unless they hold fewer mistakes than that.
    """

    k: int
    law: ErrorLaw
    bound: float


@dataclass(frozen=True, eq=False)
class ClassRiskFit:
    """A classifier whose bounds for the named classes hold together, with `confidence`.

    Attributes:
        classifier: Its k only counts its support, and may be 0. No Beta law goes with it.
        by_class: The bound of each named class, by its label.
    """

    classifier: Classifier
    by_class: dict[int, ClassBound]
    class_names: tuple[Hashable, ...]
    confidence: float
    any_k: bool
    tries: float

    def certificate(self, y: Ints, answers: Ints) -> Certificate:
        """Certify all classes, named or not, from the N rows' labels and answers.

        Its `wrong` is the largest class line, which is the overall bound. Answers may have been
        turned into UNKNOWN by a rule that was fixed beforehand.
        """
        # No threshold guards a class that is not named, so wrong answers count as support.
        wrong = 1 + np.flatnonzero((answers[1:] != UNKNOWN) & (answers[1:] != y[1:]))
        support = tuple(sorted({*self.classifier.support, *wrong.tolist()}))
        lines = certificate_of(
            support,
            y,
            answers,
            self.class_names,
            self.confidence,
            any_k=self.any_k,
            tries=self.tries,
            approximate=True,
        )
        worst = max(lines.wrong_by_class.values())
        among = worst / (worst + lines.right)
        return replace(lines, wrong=worst, wrong_among_answers=among)


class SolverError(RuntimeError):
    """The numerical solver could not solve one of a method's programs."""

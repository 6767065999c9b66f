"""GEM as a scikit-learn classifier. Importing this module loads scikit-learn."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from gemviz.model.arrays import MOST_LABELS, Floats, Ints, as_count, as_probability, check_present
from gemviz.model.certificate import certificate_of
from gemviz.model.gem.chain import fit_gem
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.method import Gem
from gemviz.model.gem.program import PAPERS_LADDER
from gemviz.model.guarantee import guarantee_of
from gemviz.model.law import largest_k, smallest_n
from gemviz.model.work import completed

USUAL_ROWS_PER_SUPPORT_POINT = 10


class GEMClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The Guaranteed Error Machine, for any labels. It starts from the first row.

    Args:
        k: The number of support points, from 1 to N − 1. With neither `k` nor `risk` it is N/10,
            rounded down but at least 1.
        risk: In place of `k`: take the largest k whose error bound is at most this.
        confidence: Of the error bound.
        ladder: As for `fit_gem`.
        unknown: What `predict` returns for no answer; not a class. By default it is "unknown" for
            text and −1 for numbers, or a value like it if that is a class.
        any_k: Whether the bound must also cover a k that was picked after looking at the fits.

    Attributes:
        classes_: The labels, sorted.
        unknown_: The value that stands for no answer.
        k_: The k that was used.
        bound_: With `confidence`, the probability of a wrong answer is at most this.
        certificate_: Bounds for each class, and on the right answers, that allow for ties.
        risk_met_: False if ties pushed `bound_` past `risk`, which `fit` also warns of.
        gem_: The `GemFit`, whose labels are indices into `classes_`.

    >>> X = [(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)]
    >>> GEMClassifier(k=2).fit(X, list("abbabaab")).predict([(0, 1), (3, 0), (9, 9)]).tolist()
    ['a', 'b', 'unknown']
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        risk: float | None = None,
        confidence: float = 0.95,
        ladder: str = PAPERS_LADDER,
        unknown: object = None,
        any_k: bool = False,
    ) -> None:
        self.k = k
        self.risk = risk
        self.confidence = confidence
        self.ladder = ladder
        self.unknown = unknown
        self.any_k = any_k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Build the regions for `X` (N, d) and `y` (N,)."""
        check_present("X", X)
        check_present("y", y, times_allowed=True)
        points, labels = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        if len(classes) > MOST_LABELS:
            raise ValueError(f"y must hold at most {MOST_LABELS} classes, got {len(classes)}")
        confidence = as_probability("confidence", self.confidence)
        if not isinstance(self.any_k, bool | np.bool_):
            raise ValueError(f"any_k must be True or False, got {self.any_k!r}")
        unknown, k = self._unknown_beside(classes.tolist()), self._k_for(len(points))
        self.gem_ = fit_gem(points, indices, k, ladder=self.ladder)
        self.classes_, self.unknown_, self.k_ = classes, unknown, k
        guarantee = guarantee_of(self.gem_, confidence, any_k=self.any_k)
        exact = completed(Gem(self.ladder).rests_on_support(self.gem_, points, indices))
        self.certificate_ = certificate_of(
            self.gem_,
            indices,
            self.gem_.predict(points),
            classes.tolist(),
            confidence,
            any_k=self.any_k,
            approximate=not exact,
        )
        missed = guarantee.risk_note(self.risk)
        self.bound_, self.risk_met_ = guarantee.bound, not missed
        if missed:
            warnings.warn(missed, UserWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return one of `classes_`, or `unknown_`, for each row of `X` (m, d)."""
        indices = self._answers(X)
        answers = [*self.classes_.tolist(), self.unknown_]
        # numpy would turn numbers beside text into text.
        mixed = isinstance(answers[0], str) != isinstance(self.unknown_, str)
        table = np.array(answers, dtype=object if mixed or self.classes_.dtype == object else None)
        return table[np.where(indices == UNKNOWN, len(self.classes_), indices)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return votes, not probabilities: all for the answer or, without one, even shares.

        Ensembles and displays read these, and so do not take no answer for a class.
        """
        indices, count = self._answers(X), len(self.classes_)
        return np.where(
            indices[:, None] == UNKNOWN, 1 / count, indices[:, None] == np.arange(count)
        )

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that get the right label. The rest are wrong or unknown."""
        check_present("y", y, times_allowed=True)
        check_present("sample_weight", sample_weight)
        answers, truth = self.predict(X), column_or_1d(y)
        check_consistent_length(answers, truth, sample_weight)
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
        return float(np.average(answers == truth, weights=weights))

    def _answers(self, X: ArrayLike) -> Ints:
        check_is_fitted(self, "gem_")
        check_present("X", X)
        return self.gem_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def _k_for(self, n: int) -> int:
        if self.risk is None:
            usual = max(n // USUAL_ROWS_PER_SUPPORT_POINT, 1)
            return usual if self.k is None else as_count("k", self.k, least=1, most=n - 1)
        if self.k is not None:
            raise ValueError(f"give either k or risk, got k={self.k!r} and risk={self.risk!r}")
        if k := largest_k(n, risk=self.risk, confidence=self.confidence, any_k=self.any_k):
            return k
        needed = smallest_n(1, risk=self.risk, confidence=self.confidence, any_k=self.any_k)
        raise ValueError(
            f"risk={self.risk} with confidence={self.confidence} needs at least {needed} rows, "
            f"got {n}"
        )

    def _unknown_beside(self, classes: list[Any]) -> object:
        if self.unknown is None:
            return _usual_unknown(classes)
        if not np.isscalar(self.unknown) or self.unknown in classes:
            raise ValueError(
                f"unknown must be a number or text other than the classes {classes}, "
                f"got {self.unknown!r}"
            )
        return self.unknown


def _usual_unknown(classes: list[Any]) -> object:
    """Return a value of the classes' own kind, since scikit-learn's metrics refuse a mixture."""
    worded, tries = isinstance(classes[0], str), range(len(classes) + 1)
    candidates = ("unknown" + "?" * count if worded else UNKNOWN - count for count in tries)
    return next(candidate for candidate in candidates if candidate not in classes)

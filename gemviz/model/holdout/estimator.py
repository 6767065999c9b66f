"""The hold-out method as a scikit-learn classifier. Importing this module loads scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from gemviz.model.arrays import Floats, Ints, as_count, check_present
from gemviz.model.data.partition import USUAL_SHARE, aside_rows
from gemviz.model.data.preparation import Preparation, as_share
from gemviz.model.estimators import CertifiedClassifier
from gemviz.model.holdout.class_risks import fit_by_class
from gemviz.model.holdout.fit import Mistakes, fit_with
from gemviz.model.holdout.hashing import row_hashes
from gemviz.model.holdout.learners import logistic, logits_of
from gemviz.model.holdout.method import HoldOut
from gemviz.model.method import Rows
from gemviz.model.rating import Rating, Scorer


class HoldOutClassifier(CertifiedClassifier):
    """Certifies any classifier: it answers where that is surer than at its k-th surest mistake.

    The classifier learns from rows set aside, and its mistakes are counted on the others. The
    error then has the law of `GEMClassifier`'s, whose other parameters and attributes this shares.

    Args:
        estimator: By default a standardised logistic regression, which also takes gaps and words.
            Any other gets `X` as it is, and is judged by its `decision_function` or else its
            `predict_proba`. Rows that it is equally sure of are ordered by a seeded hash.
        risk: In place of `k`: the most that the error bound may be, or a mapping from some classes
            to the most that theirs may be.
        set_aside: The random share of the rows that trains the estimator. With 0 it must be trained
            already, and must never have seen these rows.

    Attributes:
        estimator_: The trained `estimator`, or None for the default.
        k_: With a risk for each class, a mapping too.
        bound_by_class_: The bounds that meet those risks, and hold together. Else it is empty.

    >>> X = np.random.default_rng(0).normal(size=(900, 2))
    >>> model = HoldOutClassifier(risk=0.05).fit(X, np.where(X[:, 0] > X[:, 1] ** 3, "yes", "no"))
    >>> model.k_, model.n_, model.predict([(3, 0), (0, 0)]).tolist()
    (21, 601, ['yes', 'unknown'])
    """

    def __init__(
        self,
        estimator: Any = None,
        k: int | None = None,
        *,
        risk: float | Mapping[Any, float] | None = None,
        confidence: float = 0.95,
        set_aside: float = USUAL_SHARE,
        random_state: int = 0,
        unknown: object = None,
        any_k: bool = False,
    ) -> None:
        self.estimator = estimator
        self.k = k
        self.risk = risk
        self.confidence = confidence
        self.set_aside = set_aside
        self.random_state = random_state
        self.unknown = unknown
        self.any_k = any_k

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train on the rows set aside, and find the threshold on the others."""
        share = as_share(self.set_aside)
        train = self._train_logistic if self.estimator is None else self._train_estimator
        scorer, rows, labels = train(X, y, share)
        rating = scorer.rate(rows)
        mistakes = Mistakes.of(rating, labels)
        self.bound_by_class_: dict[Any, float] = {}
        if isinstance(self.risk, Mapping):
            self._certify_classes(scorer, rating, labels, mistakes)
        else:
            fit = self._fit = fit_with(scorer, mistakes, len(labels), self._k_for(len(labels)))
            self._certify(HoldOut(), fit, labels, fit.answers(rating), exact=True)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags = replace(get_tags(self.estimator).input_tags)
        return tags

    def _answers(self, X: Any) -> Ints:
        check_is_fitted(self, "certificate_")
        if self.estimator_ is None:
            return self._answers_by(self._fit, X)
        return self._fit.answers(self._fit.scorer.rate(X))

    def _train_logistic(self, X: Any, y: ArrayLike, share: float) -> "_Trained":
        if not share:
            raise ValueError("set_aside=0 needs a trained estimator, got None")
        seed = as_count("random_state", self.random_state, least=0)
        data = self._prepare(X, y, Preparation(set_aside=share, aside_seed=seed))
        self.estimator_: Any = None
        aside = Rows(data.X[data.aside], data.points.y[data.aside])
        scorer = logistic(aside, max(len(self.classes_), 2), isinstance(self.risk, Mapping))
        return scorer, data.fitted_points.X, data.fitted_points.y

    def _train_estimator(self, X: Any, y: ArrayLike, share: float) -> "_Trained":
        validate_data(self, X, y, skip_check_array=True)
        check_present("y", y, times_allowed=True)
        X, y = indexable(X, column_or_1d(y, warn=True))
        aside = aside_rows(as_count("the rows", np.size(y), least=2), share, self.random_state)
        self._take_labels(y)
        if share:
            self.estimator_ = clone(self.estimator)
            self.estimator_.fit(_safe_indexing(X, aside), _safe_indexing(y, aside))
        else:
            try:
                check_is_fitted(self.estimator)
            except NotFittedError:
                raise ValueError(
                    "set_aside=0 needs a trained estimator. To keep it trained through clone, "
                    "wrap it in sklearn.frozen.FrozenEstimator"
                ) from None
            self.estimator_ = self.estimator
        labels = self._take_labels(y, also=self.estimator_.classes_)
        # As GEM's starting point is, row 0 is never counted.
        self.rows_ = np.append(aside[0] if share else 0, np.delete(np.arange(len(labels)), aside))
        names = getattr(self, "feature_names_in_", ())
        scorer = _EstimatorScorer(self.estimator_, self.classes_, self.random_state, tuple(names))
        return scorer, _safe_indexing(X, self.rows_), labels[self.rows_]

    def _certify_classes(self, scorer: Scorer, rating: Rating, y: Ints, mistakes: Mistakes) -> None:
        """Give each named class a threshold, which any answer but that class must pass."""
        classes = self.classes_.tolist()
        if self.k is not None or not self.risk or not set(self.risk) <= set(classes):
            raise ValueError(
                f"risk must name some of the classes {classes}, and k be None, "
                f"got risk={self.risk!r} and k={self.k!r}"
            )
        risks = {classes.index(name): risk for name, risk in self.risk.items()}
        fit = fit_by_class(scorer, mistakes, y, risks, classes, self.confidence, self.any_k)
        self._fit = fit.classifier
        self.k_ = {classes[label]: own.k for label, own in fit.by_class.items()}
        self.bound_by_class_ = {classes[label]: own.bound for label, own in fit.by_class.items()}
        self.certificate_ = fit.certificate(y, self._fit.answers(rating))
        self.n_, self.bound_, self.risk_met_ = len(y), self.certificate_.wrong, True


# A scorer, the N rows as it takes them, and their labels.
_Trained = tuple[Scorer, Any, Ints]


@dataclass(frozen=True, eq=False)
class _EstimatorScorer(Scorer):
    estimator: Any
    classes: Any
    seed: int
    feature_names: tuple[str, ...]

    @property
    def class_count(self) -> int:
        return max(len(self.classes), 2)

    def logits(self, X: Any) -> Floats:
        columns = np.searchsorted(self.classes, self.estimator.classes_)
        return logits_of(self.estimator, X, columns, self.class_count)

    def tiebreaks(self, X: Any) -> Floats:
        # An estimator that finds its columns by name takes them in any order, and among others.
        names = {str(name) for name in getattr(X, "columns", ())}
        if self.feature_names and names.issuperset(self.feature_names):
            X = _safe_indexing(X, list(self.feature_names), axis=1)
        return row_hashes(X, self.seed)

    def rate(self, X: Any) -> Rating:
        """The estimator gets `X` whole, and its own prediction is the top class."""
        top = np.searchsorted(self.classes, self.estimator.predict(X))
        return Rating.of(self.logits(X), top).with_tiebreaks(self.tiebreaks(X))

"""The hold-out method as a scikit-learn classifier. Importing this module loads scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import _safe_indexing

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.preparation import DEFAULT_SET_ASIDE, as_share
from gemviz.model.estimators.base import CertifiedClassifier, UsableRows
from gemviz.model.estimators.hashing import row_hashes
from gemviz.model.estimators.own import check_own, rows_of, score_each_class, trained_copy
from gemviz.model.methods.base import Rows
from gemviz.model.methods.classifier import ClassRiskFit
from gemviz.model.methods.holdout.fit import HoldOutFit, Mistakes, fit_by_class, fit_with
from gemviz.model.methods.holdout.learners import logistic, logits_of
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.rating import Rating, Scorer
from gemviz.model.statements.guarantee import guarantee_by_class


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
            already, and must never have seen these rows. Only then may it hold a `FrozenEstimator`.

    Attributes:
        estimator_: A trained copy of `estimator`, or None for the default.
        k_: With a risk for each class, a mapping too.
        bound_by_class_: The bounds that meet those risks, and hold together. Else it is empty.

    >>> X = np.random.default_rng(0).normal(size=(900, 2))
    >>> model = HoldOutClassifier(risk=0.05).fit(X, np.where(X[:, 0] > X[:, 1] ** 3, "yes", "no"))
    >>> model.k_, model.n_, model.predict([(3, 0), (0, 0)]).tolist()
    (21, 601, ['yes', 'unknown'])
    """

    _fit: HoldOutFit

    method_name = HoldOut.name

    def __init__(
        self,
        estimator: Any = None,
        k: int | None = None,
        *,
        risk: float | Mapping[Any, float] | None = None,
        confidence: float = 0.95,
        set_aside: float = DEFAULT_SET_ASIDE,
        random_state: int = 0,
        unknown: object = None,
        any_k: bool = False,
        features: Sequence[str | int] | None = None,
        shuffle: bool = False,
    ) -> None:
        self.estimator = estimator
        self.k = k
        self.risk = risk
        self.confidence = confidence
        self.set_aside = set_aside
        self.random_state = random_state
        self.unknown = unknown
        self.any_k = any_k
        self.features = features
        self.shuffle = shuffle

    def fit(self, X: Any, y: ArrayLike, groups: Any = None) -> Self:
        """Train on the rows set aside, and find the threshold on the others.

        The arguments are those of `GEMClassifier.fit`.
        """
        sample = self._checked_sample(X, y, groups)
        # Like GEM's starting point, row 0 is never counted.
        rows = (
            sample.data.partition.rows
            if len(sample.aside)
            else np.append(0, np.arange(len(sample.y)))
        )
        if self.estimator is None:
            scorer = self._train_logistic(sample)
            rating = scorer.rate(sample.data.X[rows])
        else:
            scorer = self._train_estimator(X, sample)
            rating = scorer.rate(rows_of(X, sample.positions[rows]))
        labels = sample.y[rows]
        mistakes = Mistakes.of(rating, labels)

        if isinstance(self.risk, Mapping):
            by_class = self._fit_by_class(scorer, mistakes, labels)
            fit = cast(HoldOutFit, by_class.classifier)
            certificate = by_class.certificate(labels, sample.declining(rows, fit.answers(rating)))
            guarantee = guarantee_by_class(by_class, certificate, self._recipe(HoldOut()))
            self.k_ = {by_class.class_names[c]: own.k for c, own in by_class.by_class.items()}
        else:
            self.k_ = self._k_for(len(rows), sample)
            fit = fit_with(scorer, mistakes, len(rows), self.k_)
            guarantee, certificate = self._certify(
                HoldOut(), fit, sample, rows, fit.answers(rating)
            )
        self._publish(fit, sample, rows, guarantee, certificate)
        return self

    @property
    def _own(self) -> Any:
        return self.estimator

    def _own_answers(self, X: Any) -> Ints:
        return self._fit.answers(self._fit.scorer.rate(X))

    def _checked_sample(self, X: Any, y: ArrayLike, groups: Any) -> UsableRows:
        share = as_share(self.set_aside)
        if self.estimator is not None:
            check_own("estimator", self.estimator, share)
        elif not share:
            raise ValueError("set_aside=0 needs a trained estimator, got None")
        known_classes = () if share else self.estimator.classes_
        return self._sample(X, y, groups, self._preparation(), also=known_classes)

    def _train_logistic(self, sample: UsableRows) -> Scorer:
        self.estimator_: Any = None
        aside = Rows(sample.data.X[sample.aside], sample.y[sample.aside])
        return logistic(aside, len(self.classes_), isinstance(self.risk, Mapping))

    def _train_estimator(self, X: Any, sample: UsableRows) -> Scorer:
        labels = self.classes_[sample.y[sample.aside]]
        self.estimator_ = trained_copy(self.estimator, X, sample.positions[sample.aside], labels)
        score_each_class(self.estimator_)
        names = getattr(self, "feature_names_in_", ())
        return _EstimatorScorer(self.estimator_, self.classes_, self.random_state, tuple(names))

    def _fit_by_class(self, scorer: Scorer, mistakes: Mistakes, y: Ints) -> ClassRiskFit:
        """Give each named class a threshold, which any answer but that class must pass."""
        classes = self.classes_.tolist()
        if self.k is not None or not self.risk or not set(self.risk) <= set(classes):
            raise ValueError(
                f"risk must name some of the classes {classes}, and k be None, "
                f"got risk={self.risk!r} and k={self.k!r}"
            )
        risks = {classes.index(name): risk for name, risk in self.risk.items()}
        return fit_by_class(scorer, mistakes, y, risks, classes, self.confidence, self.any_k)


@dataclass(frozen=True, eq=False)
class _EstimatorScorer(Scorer):
    estimator: Any
    classes: Any
    seed: int
    feature_names: tuple[str, ...]

    @property
    def class_count(self) -> int:
        return len(self.classes)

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

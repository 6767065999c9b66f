"""Measures that fit a scikit-learn classifier to the bag, afresh for each candidate label."""

from abc import abstractmethod
from typing import Any

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.measures.base import Measure

# An SVM's fit takes time that grows as n², and each step needs one for each label.
MAX_REFITTED_ROWS = 2_000
MAX_SVM_LABELS = 10
# A classifier may fairly refuse a bag in which some label has fewer examples than this.
FEW_OF_A_LABEL = 30


class _Refitted(Measure):
    """A measure that fits a classifier. The rows are sorted, as their order affects a solver."""

    def scores(self, X: Floats, y: Ints) -> Floats:
        present, y = np.unique(y, return_inverse=True)
        if len(present) < 2:
            return np.zeros(len(y))
        # Adding 0 turns −0 into 0.
        distinct, kind, copies = np.unique(
            np.column_stack((X + 0.0, y)), axis=0, return_inverse=True, return_counts=True
        )
        bag = distinct.repeat(copies, axis=0).astype(np.float64, copy=False)
        scores = self._sorted_scores(bag[:, :-1], bag[:, -1].astype(np.intp))
        # A solver may share a multiplier unevenly among duplicates, which must score alike.
        shared: Floats = np.add.reduceat(scores, copies.cumsum() - copies) / copies
        return shared[kind.ravel()]

    @abstractmethod
    def _sorted_scores(self, X: Floats, y: Ints) -> Floats:
        """Score a sorted bag. Its labels are 0, 1, …, at least two, and all occur."""


class ClassifierMargin(_Refitted):
    """An example is strange if a classifier fitted to the bag prefers another label for it.

    The score is −y·f(x) for two labels, and otherwise the best rival's output less that of its own
    label. Outputs come from `decision_function`, or else `predict_proba`, or else `predict`.

    All examples tie if they have one label, or if the classifier refuses them while some label
    has fewer than 30. A `random_state` of None is taken as 0.

    Args:
        classifier: Any of scikit-learn's, or a pipeline that ends in one. It is left untouched.
    """

    def __init__(self, classifier: Any) -> None:
        from sklearn.base import clone, is_classifier

        usable = hasattr(classifier, "get_params") and not isinstance(classifier, type)
        if not (usable and is_classifier(classifier)):
            raise ValueError(f"classifier must be a scikit-learn classifier, got {classifier!r}")
        self._classifier = clone(classifier)
        for name, value in self._classifier.get_params().items():
            if name.endswith("random_state") and value is None:
                self._classifier.set_params(**{name: 0})
            elif name.endswith("decision_function_shape"):
                self._classifier.set_params(**{name: "ovr"})

    def _sorted_scores(self, X: Floats, y: Ints) -> Floats:
        from sklearn.base import clone

        try:
            with np.errstate(all="ignore"):
                scores = _negated_margins(clone(self._classifier).fit(X, y), X, y)
            if np.isnan(scores).any():
                raise ValueError("the classifier's outputs must be numbers, got nan")
        except ValueError as error:
            # scikit-learn's complaints about parameters are of both types.
            if isinstance(error, TypeError) or np.bincount(y).min() >= FEW_OF_A_LABEL:
                raise
            return np.zeros(len(y))
        return scores


class _Svm(_Refitted):
    """A measure that fits an SVM with C = 1 and a Gaussian kernel as wide as the bag's spread."""

    def check(self, rows: int, features: int, label_count: int) -> None:
        for count, most, what in (
            (rows, MAX_REFITTED_ROWS, "rows"),
            (label_count, MAX_SVM_LABELS, "labels"),
        ):
            if count > most:
                raise ValueError(f"an SVM measure takes at most {most:,} {what}, got {count:,}")

    def _sorted_scores(self, X: Floats, y: Ints) -> Floats:
        svm, scaled = fitted_svm(X, y, cost=1.0)
        return self._scores_of(svm, scaled, y)

    @abstractmethod
    def _scores_of(self, svm: Any, X: Floats, y: Ints) -> Floats:
        """Take the scores from the fitted machine."""


class SvmMargin(_Svm):
    """An example is strange if it lies far on the wrong side of an SVM's boundary."""

    def _scores_of(self, svm: Any, X: Floats, y: Ints) -> Floats:
        return _negated_margins(svm, X, y)


class SvmMultiplier(_Svm):
    """An example's score is its Lagrange multiplier, summed over the SVMs of all pairs of labels.

    All examples inside the margin tie at C, so this is uncertain more often than the margin.
    """

    def _scores_of(self, svm: Any, X: Floats, y: Ints) -> Floats:
        multipliers = np.zeros(len(y))
        multipliers[svm.support_] = np.abs(svm.dual_coef_).sum(axis=0)
        return multipliers


def fitted_svm(X: Floats, y: Ints, cost: float) -> tuple[Any, Floats]:
    """Fit an SVM whose C is `cost`. Return it, and `X` in the coordinates that it takes."""
    from sklearn.svm import SVC

    # The solver expands squared distances, which loses them far from the origin.
    X = X - X.mean(axis=0)
    X /= np.abs(X).max() or 1.0
    return SVC(C=cost).fit(X, y), X


def _negated_margins(fitted: Any, X: Floats, y: Ints) -> Floats:
    """Return how far each row's best rival label is ahead of its own."""
    labels = np.arange(y.max() + 1)
    if hasattr(fitted, "decision_function"):
        outputs = fitted.decision_function(X)
    elif hasattr(fitted, "predict_proba"):
        outputs = fitted.predict_proba(X)
    else:
        outputs = fitted.predict(X)[:, None] == labels
    outputs = np.asarray(outputs, dtype=np.float64)
    if outputs.ndim == 1:
        return np.where(y == 1, -outputs, outputs)
    own = y[:, None] == labels
    scores: Floats = np.where(own, -np.inf, outputs).max(axis=1) - outputs[own]
    return scores

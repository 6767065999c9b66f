"""TCM as a scikit-learn classifier, which also predicts sets of labels."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gemviz.model.arrays import Floats, Mask, as_count, as_probability
from gemviz.model.tcm.martingale import draw_taus
from gemviz.model.tcm.measures import Measure
from gemviz.model.tcm.online import NextExample


class TCMClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Treats each new row as TCM's next example after the training rows, and learns none of them.

    It takes only complete numbers, and does not scale them.

    Args:
        significance: δ, the highest chance that a set misses the true label.
        measure: The strangeness measure, or None for the nearest-neighbour ratio.
        by_class: Whether δ holds in each class, and not just on average.
        randomised: Whether ties count for a random share τ, which makes the chance exactly δ.
            A row's answer then depends on its position in `X`.
        seed: The seed of the random τ.

    >>> tcm = TCMClassifier(significance=0.2).fit([[0], [1], [7], [8]], list("aabb"))
    >>> tcm.predict_set([[0.5], [7.5]])
    array([[ True, False],
           [False,  True]])
    """

    def __init__(
        self,
        significance: float = 0.05,
        *,
        measure: Measure | None = None,
        by_class: bool = False,
        randomised: bool = False,
        seed: int = 0,
    ) -> None:
        self.significance = significance
        self.measure = measure
        self.by_class = by_class
        self.randomised = randomised
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the rows `X` (n, d) and their labels `y` (n,)."""
        as_probability("significance", self.significance)
        as_count("seed", self.seed, least=0)
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        self._next = NextExample(self.measure, points, indices, len(self.classes_), self.by_class)
        return self

    def predict_p_values(self, X: ArrayLike) -> Floats:
        """Return each row's p-value for each of `classes_`. They are not probabilities."""
        check_is_fitted(self)
        places = validate_data(self, X, dtype=np.float64, reset=False)
        taus = draw_taus(len(places), self.seed) if self.randomised else 1.0
        return self._next.p_values(places, taus)

    def predict_set(self, X: ArrayLike, significance: float | None = None) -> Mask:
        """Mark each row's set among `classes_`, at this `significance` or the classifier's own."""
        delta = self.significance if significance is None else significance
        as_probability("significance", delta)
        return self.predict_p_values(X) > delta

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's label with the largest p-value. δ promises nothing about it."""
        best = self.predict_p_values(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

"""Scorers for scikit-learn that tell a wrong answer from none. Larger is better for both."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Mask, check_present


def neg_wrong_share(estimator: Any, X: ArrayLike, y: ArrayLike) -> float:
    """Return minus the share of rows that get a wrong label: what the guarantee is about.

    `estimator` is one of our classifiers, or a pipeline or search that ends in one.
    """
    check_present("y", y, times_allowed=True)
    answers = estimator.predict(X)
    truth = np.asarray(y).ravel()
    if len(truth) != len(answers):
        raise ValueError(f"y must have {len(answers)} labels, one per row, got {len(truth)}")
    return 0.0 - float(np.mean(_answered(estimator, answers) & (answers != truth)))


def neg_unanswered_share(estimator: Any, X: ArrayLike, y: ArrayLike | None = None) -> float:
    """Return minus the share of rows that get no answer. See also `neg_wrong_share`."""
    return 0.0 - float(np.mean(~_answered(estimator, estimator.predict(X))))


def _answered(estimator: Any, answers: Any) -> Mask:
    classes = set(estimator.classes_.tolist())
    return np.array([answer in classes for answer in answers.tolist()], np.bool_)

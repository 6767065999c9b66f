"""A user's own learner or view. Importing this module loads scikit-learn."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_is_fitted

from gemviz.model.arrays import Ints

# Where a search, a stack and a wrapper such as RFE keep the estimator whose scores they pass on.
INNER_ESTIMATORS = ("best_estimator_", "final_estimator_", "estimator_")


def check_own(parameter: str, estimator: Any, set_aside: float | None) -> None:
    """Raise ValueError unless the `estimator` suits this share of rows set aside."""
    if isinstance(estimator, type) or not hasattr(estimator, "fit"):
        raise ValueError(f"{parameter} must be an object that has fit, got {estimator!r}")
    if hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.pairwise:
        raise ValueError(
            f"{parameter} must take rows of features, but it takes a precomputed kernel or "
            "distances, which tie each row to the others. Give it the kernel as a function"
        )
    if set_aside == 0:
        try:
            check_is_fitted(estimator)
        except NotFittedError:
            raise ValueError(
                f"set_aside=0 needs a trained {parameter}. To keep it trained through clone, "
                "wrap it in sklearn.frozen.FrozenEstimator"
            ) from None
    elif any(isinstance(part, FrozenEstimator) for part in _parts(estimator)):
        raise ValueError(
            f"{parameter} holds a FrozenEstimator, which cannot be trained on the rows set aside. "
            "If it never saw any of these rows, train all of it first and give set_aside=0"
        )


def _parts(value: Any) -> Iterator[Any]:
    """Yield an estimator and all those among its parameters, such as the candidates of a grid."""
    if isinstance(value, Mapping):
        yield from _parts(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        yield value
        yield from _parts(value.get_params(deep=False))


def trained_copy(estimator: Any, X: Any, aside: Ints, labels: NDArray[Any]) -> Any:
    """Train a clone on the rows set `aside` or, without any, copy the trained estimator.

    Either way, nothing that is later done to the user's object changes the answers.
    """
    if not len(aside):
        return deepcopy(estimator)
    copy = clone(estimator)
    copy.fit(rows_of(X, aside), labels)
    return copy


def rows_of(X: Any, positions: Ints) -> Any:
    """Take rows of anything that an estimator takes, in the same kind of container."""
    return _safe_indexing(indexable(X)[0], positions)


def dense(X: Any) -> Any:
    return X.toarray() if hasattr(X, "toarray") else X


def score_each_class(trained: Any) -> None:
    """Make an SVM that scores each pair of classes score each class. Its answers stay the same.

    The scores' shape cannot tell, for three classes make three pairs. Only the last step is
    changed, since a later one may have learned from an earlier one's pairs.
    """
    if isinstance(trained, FrozenEstimator):
        score_each_class(trained.estimator)
    elif isinstance(trained, Pipeline):
        score_each_class(trained[-1])
    elif isinstance(trained, BaggingClassifier):
        for member in getattr(trained, "estimators_", ()):
            score_each_class(member)
    elif getattr(trained, "decision_function_shape", None) == "ovo":
        trained.decision_function_shape = "ovr"
    else:
        for name in INNER_ESTIMATORS:
            if hasattr(trained, name):
                score_each_class(getattr(trained, name))

"""What our scikit-learn classifiers share. Importing this module loads scikit-learn."""

import warnings
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_X_y,
    column_or_1d,
    validate_data,
)

from gemviz.model.arrays import (
    MOST_LABELS,
    Floats,
    Ints,
    as_count,
    as_points,
    as_probability,
    check_present,
)
from gemviz.model.certificate import certificate_of
from gemviz.model.data.dataset import Feature, named
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.frames import as_table, features_of, not_plain
from gemviz.model.data.partition import aside_rows
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.guarantee import guarantee_of
from gemviz.model.law import largest_k, smallest_n
from gemviz.model.method import Classifier, Method
from gemviz.model.recipe import check_one_goal

USUAL_ROWS_PER_SUPPORT_POINT = 10


class CertifiedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass has the parameters named here, and gives `fit` and `_answers`."""

    k: int | None
    risk: Any
    confidence: float
    unknown: object
    any_k: bool
    random_state: int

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

    def _k_for(self, n: int) -> int:
        if self.risk is None:
            usual = max(n // USUAL_ROWS_PER_SUPPORT_POINT, 1)
            return usual if self.k is None else as_count("k", self.k, least=1, most=n - 1)
        check_one_goal(self.k, self.risk)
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

    def _answers(self, X: ArrayLike) -> Ints:
        """Return an index into `classes_`, or UNKNOWN, for each row."""
        raise NotImplementedError

    def _take_labels(self, y: ArrayLike, also: ArrayLike = ()) -> Ints:
        """Check the shared parameters, set `classes_` and `unknown_`, and return y as indices."""
        as_probability("confidence", self.confidence)
        as_count("random_state", self.random_state, least=0)
        if not isinstance(self.any_k, bool | np.bool_):
            raise ValueError(f"any_k must be True or False, got {self.any_k!r}")
        check_classification_targets(y)
        classes = np.union1d(y, also) if np.size(also) else np.unique(y)
        if len(classes) > MOST_LABELS:
            raise ValueError(f"y must hold at most {MOST_LABELS} classes, got {len(classes)}")
        self.classes_, self.unknown_ = classes, self._unknown_beside(classes.tolist())
        return np.searchsorted(classes, y)

    def _learn_coordinates(
        self, X: ArrayLike, y: ArrayLike, share: float, with_view: bool = False
    ) -> tuple[Floats, Ints, Ints]:
        """Return the rows' coordinates, their labels as indices, and the rows set aside."""
        check_present("y", y, times_allowed=True)
        self._encoding: Encoding | None = None
        self._features: tuple[Feature, ...] = ()
        if share:
            features = features_of(X)
            self._features = features * any(feature.kind == "word" for feature in features)
        else:
            check_present("X", X)
        table, labels = self._checked(X, y, with_gaps=bool(share), ensure_min_samples=2)
        indices, aside = self._take_labels(labels), aside_rows(len(table), share, self.random_state)
        if not share:
            return table, indices, aside
        words = [i for i, feature in enumerate(self._features) if feature.kind == "word"]
        self._encoding = Encoding.learned(table[aside], indices[aside], words, with_view)
        return as_points(self._encoding.apply(table)), indices, aside

    def _coordinates(self, X: ArrayLike) -> Floats:
        if self._encoding is None:
            check_present("X", X)
        table = self._checked(X, "no_validation", with_gaps=bool(self._encoding), reset=False)
        return as_points(self._encoding.apply(table) if self._encoding else table)

    def _checked(self, X: Any, y: Any, with_gaps: bool, reset: bool = True, **rules: int) -> Any:
        finite = "allow-nan" if with_gaps else True
        options = {"dtype": np.float64, "ensure_all_finite": finite, **rules}
        if not (with_gaps and (self._features or not_plain(X))):
            return validate_data(self, X, y, reset=reset, **options)
        validate_data(self, X, reset=reset, skip_check_array=True)
        table = as_table(X, self._features or named(*map(str, range(self.n_features_in_))))
        return check_X_y(table, y, **options) if reset else check_array(table, **options)

    def _certify(
        self, method: Method, fit: Classifier, y: Ints, answers: Ints, exact: bool
    ) -> None:
        """Set the attributes that state the guarantee, from the N rows' labels and answers."""
        guarantee = guarantee_of(fit, method, self.confidence, any_k=self.any_k)
        self.certificate_ = certificate_of(
            fit,
            y,
            answers,
            self.classes_.tolist(),
            self.confidence,
            any_k=self.any_k,
            approximate=not exact,
        )
        missed = guarantee.risk_note(self.risk)
        self.k_: Any = fit.k
        self.n_, self.bound_, self.risk_met_ = fit.n, guarantee.bound, not missed
        if missed:
            warnings.warn(missed, UserWarning, stacklevel=3)


def as_share(value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < 1:
        return float(value)
    raise ValueError(f"set_aside must lie from 0 to below 1, got {value!r}")


def _usual_unknown(classes: list[Any]) -> object:
    """Return a value of the classes' own kind, since scikit-learn's metrics refuse a mixture."""
    worded, tries = isinstance(classes[0], str), range(len(classes) + 1)
    candidates = ("unknown" + "?" * count if worded else UNKNOWN - count for count in tries)
    return next(candidate for candidate in candidates if candidate not in classes)

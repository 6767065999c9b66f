"""What our scikit-learn classifiers share. Importing this module loads scikit-learn."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    column_or_1d,
    validate_data,
)

from gemviz.model.arrays import MOST_LABELS, Floats, Ints, as_count, as_probability, check_present
from gemviz.model.batch import Batch
from gemviz.model.certificate import certificate_of
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import numbered
from gemviz.model.data.frames import column_of_values, columns_of
from gemviz.model.data.intake import Intake
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.roles import dataset_of_columns
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.guarantee import guarantee_of
from gemviz.model.law import largest_k, smallest_n
from gemviz.model.method import Classifier, Method, Predictor
from gemviz.model.recipe import Recipe, check_one_goal

USUAL_ROWS_PER_SUPPORT_POINT = 10


class CertifiedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass has the parameters named here, and gives `fit` and `_answers`."""

    k: int | None
    risk: Any
    confidence: float
    unknown: object
    any_k: bool
    set_aside: float | None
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.set_aside != 0
        tags.input_tags.string = True
        return tags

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

    def _prepare(self, X: ArrayLike, y: ArrayLike, preparation: Preparation) -> Prepared:
        """Type and prepare the columns as `gemviz fit` does, and keep what reads new rows."""
        columns = self._columns(X, reset=True)
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        check_present("y", y, times_allowed=True)
        y = check_array(column_or_1d(y, warn=True), dtype=None, ensure_2d=False, input_name="y")
        check_consistent_length(columns[0], y)
        labels = column_of_values("label", self._take_labels(y))
        dataset = dataset_of_columns([*columns, labels], label=len(columns))
        data = Prepared(replace(dataset, class_names=numbered(len(self.classes_))), preparation)

        self.columns_ = np.array([*map(dataset.feature_names.index, data.rows.feature_names)])
        self.rows_ = data.fitted_points.lines - 1
        self._intake = Intake.of(data)
        return data

    def _answers_by(self, predictor: Predictor, X: ArrayLike) -> Ints:
        """Read new rows as the training rows were read, and answer for them."""
        columns = self._columns(X, reset=False)
        used = [columns[position] for position in self.columns_]
        return Batch(self._intake, used).answers(predictor)

    def _columns(self, X: Any, reset: bool) -> list[Column]:
        """Check `X` by scikit-learn's rules, which also hold it to the columns of `fit`."""
        takes_gaps = self.set_aside != 0
        if not takes_gaps:
            check_present("X", X, times_allowed=True)
        cells = np.asarray(X)
        if cells.ndim == 2 and (cells.dtype.kind not in "biufc" or _has_mask(X)):
            validate_data(self, X, reset=reset, skip_check_array=True)
            as_count("the rows of X", len(cells), least=2 if reset else 0)
            return columns_of(X)
        numbers = validate_data(
            self,
            X,
            reset=reset,
            ensure_all_finite="allow-nan" if takes_gaps else True,
            ensure_min_samples=2 if reset else 1,
        )
        return columns_of(X if hasattr(X, "columns") else numbers)

    def _certify(
        self, method: Method, fit: Classifier, y: Ints, answers: Ints, exact: bool
    ) -> None:
        """Set the attributes that state the guarantee, from the N rows' labels and answers."""
        guarantee = guarantee_of(
            fit, Recipe(method=method, confidence=self.confidence, any_k=self.any_k)
        )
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


def _has_mask(X: Any) -> bool:
    """Tell a masked array, or a list of masked rows. numpy would use what lies under the mask."""
    parts = X if isinstance(X, list | tuple) else [X]
    return any(map(np.ma.isMaskedArray, parts))


def _usual_unknown(classes: list[Any]) -> object:
    """Return a value of the classes' own kind, since scikit-learn's metrics refuse a mixture."""
    worded, tries = isinstance(classes[0], str), range(len(classes) + 1)
    candidates = ("unknown" + "?" * count if worded else UNKNOWN - count for count in tries)
    return next(candidate for candidate in candidates if candidate not in classes)

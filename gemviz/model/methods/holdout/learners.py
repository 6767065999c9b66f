"""The learners on offer, and the scores that each gives once it is trained."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.base import Rows
from gemviz.model.methods.holdout.projection import Projection
from gemviz.model.methods.holdout.trees import TreeScorer, scorer_of_boosting
from gemviz.model.methods.rating import SMALLEST_PROBABILITY, Scorer
from gemviz.model.wording import counted

# An SVM's training time grows as the square of the rows, and it cannot be interrupted.
MAX_SVM_TRAINING_ROWS = 5000
# The score of a class that the learner never saw.
NEVER = -1e6

# Past these sizes a learner would need many gigabytes or hours. They count the rows set aside.
# Logistic regression holds 16 bytes for each score of a row, and about 200 for each weight.
MAX_LOGISTIC_SCORES = 200_000_000
MAX_LOGISTIC_WEIGHTS = 10_000_000
# An SVM is trained and asked for every pair of classes.
MAX_SVM_CLASSES = 100
# Each class gets 100 trees, and each tree goes through every feature of every row.
MAX_TREE_CLASSES = 100
MAX_TREE_FEATURES_BY_CLASSES = 20_000
MAX_TREE_CELLS_BY_CLASSES = 2_000_000_000


def logits_of(estimator: Any, X: Any, columns: Ints, class_count: int) -> Floats:
    """Return a trained classifier's scores (m, C). `columns` says where its classes go."""
    if hasattr(estimator, "decision_function"):
        scores = np.asarray(estimator.decision_function(X), np.float64)
        scores = scores if scores.ndim == 2 else np.column_stack((np.zeros(len(scores)), scores))
    elif hasattr(estimator, "predict_proba"):
        scores = np.log(
            np.maximum(estimator.predict_proba(X), SMALLEST_PROBABILITY, dtype=np.float64)
        )
    else:
        scores = np.zeros((len(estimator.predict(X)), len(columns)))
    if scores.shape[1] != len(columns) or np.isnan(scores).any():
        raise ValueError("the estimator must give each row one score for each of its classes")
    logits = np.full((len(scores), class_count), NEVER)
    logits[:, columns] = scores.clip(-1e300, 1e300)
    return logits


@dataclass(frozen=True, eq=False)
class LinearScorer(Scorer):
    """Scores x (d,) as ((x − centre) / scales) @ weights + offsets, with `weights` (d, C)."""

    centre: Floats
    scales: Floats
    weights: Floats
    offsets: Floats

    @property
    def class_count(self) -> int:
        return len(self.offsets)

    def logits(self, X: Floats) -> Floats:
        return (X - self.centre) / self.scales @ self.weights + self.offsets


@dataclass(frozen=True, eq=False)
class TrainedScorer(Scorer):
    """A scikit-learn classifier, which may have seen only some of the classes."""

    estimator: Any
    scored_classes: int

    @property
    def class_count(self) -> int:
        return self.scored_classes

    def logits(self, X: Floats) -> Floats:
        return logits_of(self.estimator, X, self.estimator.classes_, self.class_count)


def logistic(rows: Rows, class_count: int, balanced: bool = False) -> LinearScorer:
    """Train logistic regression on the standardised rows."""
    _check_logistic_size(rows)

    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    scaler = _scaler().fit(rows.X)
    seen = np.unique(rows.y)
    weights = np.zeros((rows.X.shape[1], class_count))
    offsets = _even_offsets(rows, class_count)
    if len(seen) > 1:
        learner = LogisticRegression(max_iter=1000, class_weight=_class_weight(balanced))
        with warnings.catch_warnings():
            # However well it has learned, the guarantee holds.
            warnings.simplefilter("ignore", ConvergenceWarning)
            learner.fit(scaler.transform(rows.X), rows.y)
        # Of two classes, scikit-learn scores only the second.
        scored = seen[-len(learner.coef_) :]
        weights[:, scored] = learner.coef_.T
        offsets[scored] = learner.intercept_
    return LinearScorer(scaler.mean_, scaler.scale_, weights, offsets)


def _svm(rows: Rows, class_count: int, balanced: bool = False) -> Scorer:
    """Train an SVM with a Gaussian kernel, on a seeded sample if there are too many rows."""
    _check_svm_size(rows)

    from sklearn.pipeline import make_pipeline
    from sklearn.svm import SVC

    some = np.sort(np.random.default_rng(0).permutation(len(rows.y))[:MAX_SVM_TRAINING_ROWS])
    rows = Rows(rows.X[some], rows.y[some])
    if rows.y.min() == rows.y.max():
        return logistic(rows, class_count)
    learner = make_pipeline(_scaler(), SVC(C=10, class_weight=_class_weight(balanced)))
    return TrainedScorer(learner.fit(*rows), class_count)


def _trees(rows: Rows, class_count: int, balanced: bool = False) -> TreeScorer:
    """Train gradient-boosted trees."""
    _check_tree_size(rows)

    from sklearn.ensemble import HistGradientBoostingClassifier

    offsets = _even_offsets(rows, class_count)
    projection = Projection.learned(rows.X)
    if rows.y.min() == rows.y.max():
        return TreeScorer(offsets, [], projection)
    learner = HistGradientBoostingClassifier(
        min_samples_leaf=int(np.clip(len(rows.y) // 30, 1, 20)),
        max_depth=6,
        early_stopping=False,
        class_weight=_class_weight(balanced),
        random_state=0,
    )
    return scorer_of_boosting(learner.fit(*rows), offsets, projection)


def _scaler() -> Any:
    """Return a scaler that gives arrays, whatever `sklearn.set_config` asks of transformers."""
    from sklearn.preprocessing import StandardScaler

    return StandardScaler().set_output(transform="default")


def _even_offsets(rows: Rows, class_count: int) -> Floats:
    """Return each class's score before training: 0, or NEVER if none of the rows is of it."""
    offsets = np.full(class_count, NEVER)
    offsets[rows.y] = 0
    return offsets


def _class_weight(balanced: bool) -> str | None:
    return "balanced" if balanced else None


def _check_logistic_size(rows: Rows) -> None:
    count, features = rows.X.shape
    classes = len(np.unique(rows.y))
    if count * classes > MAX_LOGISTIC_SCORES:
        raise ValueError(
            f"the logistic learner takes at most {MAX_LOGISTIC_SCORES:,} rows × classes, but "
            f"{count:,} × {classes:,} are set aside: no learner takes more, so set fewer rows aside"
        )
    if features * classes > MAX_LOGISTIC_WEIGHTS:
        raise ValueError(
            f"the logistic learner takes at most {MAX_LOGISTIC_WEIGHTS:,} features × classes, but "
            f"there are {features:,} × {classes:,}: no learner takes more, so choose fewer features"
        )


def _check_svm_size(rows: Rows) -> None:
    classes = len(np.unique(rows.y))
    if classes > MAX_SVM_CLASSES:
        _refuse("svm", f"{MAX_SVM_CLASSES} classes", f"{classes:,}", rows)


def _check_tree_size(rows: Rows) -> None:
    count, features = rows.X.shape
    classes = len(np.unique(rows.y))
    if classes > MAX_TREE_CLASSES:
        _refuse("trees", f"{MAX_TREE_CLASSES} classes", f"{classes:,}", rows)
    if features * classes > MAX_TREE_FEATURES_BY_CLASSES:
        limit = f"{MAX_TREE_FEATURES_BY_CLASSES:,} features × classes"
        _refuse("trees", limit, f"{features:,} × {classes}", rows)
    if count * features * classes > MAX_TREE_CELLS_BY_CLASSES:
        limit = f"{MAX_TREE_CELLS_BY_CLASSES:,} rows × features × classes"
        _refuse("trees", limit, f"{count:,} × {features:,} × {classes}", rows)


def _refuse(learner: str, limit: str, size: str, rows: Rows) -> NoReturn:
    """Point to the logistic learner, unless the rows are too much for that one as well."""
    _check_logistic_size(rows)
    raise ValueError(
        f"the {learner} learner takes at most {limit}, but the rows set aside have {size}: "
        "use the logistic learner"
    )


class Learner(NamedTuple):
    """`train` takes the rows set aside, the number of classes, and whether to balance them."""

    title: str
    explanation: str
    train: Callable[[Rows, int, bool], Scorer]


LEARNERS = {
    "logistic": Learner(
        "Logistic", "Logistic regression: straight boundaries. It can be exported.", logistic
    ),
    "svm": Learner(
        "RBF SVM",
        "A support vector machine: smooth boundaries. "
        f"It uses up to {MAX_SVM_TRAINING_ROWS:,} rows.",
        _svm,
    ),
    "trees": Learner(
        "Boosted trees", "Many small trees: boundaries along the axes. It can be exported.", _trees
    ),
}


GIVEN = "given"

Scale = Literal["probability", "percentage", "margin"]


@dataclass(frozen=True, eq=False)
class GivenScorer(Scorer):
    """Reads one column as the score of class 1 of two, or else a column for each class.

    A probability or percentage beyond its range counts as the nearer end of that range.
    """

    scale: Scale
    columns: int

    @staticmethod
    def checked(scale: Scale, columns: int, class_count: int) -> "GivenScorer":
        """Raise ValueError unless so many columns can score so many classes."""
        if max(columns, 2) != class_count:
            rule = "one column for each class"
            if class_count == 2:
                rule += ", or one for the positive class alone"
            raise ValueError(
                f"the scores of {class_count} classes must be {rule}, "
                f"got {counted(columns, 'column')}"
            )
        return GivenScorer(scale, columns)

    @property
    def class_count(self) -> int:
        return max(self.columns, 2)

    def logits(self, X: Floats) -> Floats:
        if X.shape[1] != self.columns:
            needed = counted(self.columns, "column")
            raise ValueError(f"X must have {needed} of scores, got {X.shape[1]}")
        if self.scale == "margin":
            return np.hstack((np.zeros_like(X), X)) if self.columns == 1 else X
        probabilities = X / 100 if self.scale == "percentage" else X
        if self.columns == 1:
            probabilities = np.hstack((1 - probabilities, probabilities))
        logits: Floats = np.log(probabilities.clip(SMALLEST_PROBABILITY, 1))
        return logits


def scale_of(scores: Floats) -> Scale:
    """Return the narrowest scale that holds all of the scores."""
    if scores.min() < 0 or scores.max() > 100:
        return "margin"
    return "probability" if scores.max() <= 1 else "percentage"

"""The hold-out as a `Method`: its option, a fitter that trains once, and its saved form."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from msgspec import Struct

from gemviz.model.arrays import Floats, Ints, as_count, as_numbers
from gemviz.model.data.preparation import DEFAULT_SET_ASIDE
from gemviz.model.methods.base import Choice, Fitter, IdealFit, Method, Option, Rows
from gemviz.model.methods.classifier import Classifier, ClassRiskFit, Predictor
from gemviz.model.methods.holdout.fit import HoldOutFit, Mistakes, fit_by_class, fit_with, law_k
from gemviz.model.methods.holdout.learners import (
    GIVEN,
    LEARNERS,
    GivenScorer,
    LinearScorer,
    Scale,
    scale_of,
)
from gemviz.model.methods.holdout.projection import Projection
from gemviz.model.methods.holdout.trees import Tree, TreeScorer
from gemviz.model.methods.rating import Scorer
from gemviz.model.work import Once


class HoldOutFitter(Fitter):
    """Trains once, for every k and every risk."""

    def __init__(self, train: Callable[[], Scorer], rows: Rows) -> None:
        def train_and_rate() -> tuple[Scorer, Mistakes]:
            scorer = train()
            return scorer, Mistakes.of(scorer.rate(rows.X), rows.y)

        self._y = rows.y
        self._trained = Once(train_and_rate)

    def grow(self, k: int) -> Iterator[float | None]:
        yield from self._trained.awaited()

    def fit(self, k: int) -> HoldOutFit:
        return fit_with(*self._trained.result(), len(self._y), k)

    def fit_by_class(
        self,
        risks: Mapping[int, float],
        class_names: Sequence[Hashable],
        confidence: float,
        any_k: bool = False,
        tries: float = 1,
    ) -> ClassRiskFit:
        scorer, mistakes = self._trained.result()
        return fit_by_class(scorer, mistakes, self._y, risks, class_names, confidence, any_k, tries)

    def first_answers(self, X: Floats) -> tuple[Ints, Ints]:
        scorer, mistakes = self._trained.result()
        rating = scorer.rate(X)
        return rating.top, mistakes.least_k(rating)

    def learned(self) -> dict[str, Any] | None:
        scorer, _ = self._trained.result()
        return saved_scorer(scorer)


LEARNER = Option(
    "learner",
    "Learner",
    "What learns from the rows set aside. The guarantee is the same for all, if you choose "
    "before looking.",
    {
        **{name: Choice(learner.title, learner.explanation) for name, learner in LEARNERS.items()},
        GIVEN: Choice("Given scores", "The scores of a model made elsewhere.", offered=False),
    },
)


@dataclass(frozen=True)
class HoldOut(Method):
    """Trains a learner on rows set aside, and sets its threshold on the other rows."""

    name = "hold-out"
    title = "Hold-out"
    summary = (
        "Our hold-out method trains a learner on the faint points, and finds its k surest mistakes "
        "among the others. It answers only where it is surer than the last of those."
    )
    about_law = (
        "The hold-out has GEM's own law. If its learner makes fewer than k mistakes, or is "
        "equally sure of several rows, its error lies below the curve. Every trial trains anew."
    )
    why_inexact = "The learner made fewer than k mistakes, or was equally sure of several rows,"
    is_nested = True
    takes_class_risks = True
    options = (LEARNER,)

    learner: str = "logistic"

    @property
    def default_set_aside(self) -> float:
        return 0.0 if self.learner == GIVEN else DEFAULT_SET_ASIDE

    @property
    def remark(self) -> str:
        return ", on given scores" if self.learner == GIVEN else super().remark

    def fitter(
        self,
        X: Floats,
        y: Ints,
        earlier: Fitter | None = None,
        aside: Rows | None = None,
        *,
        balanced: bool = False,
        learned: Mapping[str, Any] | None = None,
    ) -> HoldOutFitter:
        rows = Rows(X, y)
        class_count = int(max(y.max(), 1 if aside is None else aside.y.max(), 1)) + 1
        if learned is not None:
            restored = restored_scorer(self.learner, learned, X.shape[1], class_count)
            return HoldOutFitter(lambda: restored, rows)
        if self.learner == GIVEN:
            scale = scale_of(X)
            return HoldOutFitter(lambda: GivenScorer.checked(scale, X.shape[1], class_count), rows)
        if aside is None:
            raise ValueError("the hold-out needs rows set aside")
        train = LEARNERS[self.learner].train
        return HoldOutFitter(lambda: train(aside, class_count, balanced), rows)

    def refitter(
        self, fit: Classifier, X: Floats, y: Ints, earlier: Fitter | None, aside: Rows | None
    ) -> HoldOutFitter:
        """The learner saw only the rows set aside, so it needs no new training."""
        return HoldOutFitter(lambda: cast(HoldOutFit, fit).scorer, Rows(X, y))

    def law_k(self, k: int, support_size: int) -> int:
        return law_k(k, support_size)

    def ideal(self, fit: Classifier, X: Floats, y: Ints) -> IdealFit:
        return IdealFit(fit, None, fit.support, fit.complete or cast(HoldOutFit, fit).equally_sure)

    def saved(self, fit: Predictor) -> dict[str, Any]:
        own = cast(HoldOutFit, fit)
        scorer = saved_scorer(own.scorer)
        if scorer is None:
            raise ValueError(f"the {LEARNER.choices[self.learner].title} learner has no plain form")
        return scorer | saved_thresholds(own)

    def restored(self, saved: object, dimension: int, class_count: int) -> Predictor:
        return restored_fit(saved, restored_scorer(self.learner, saved, dimension, class_count))


Form = TypeVar("Form")
# One number, or one for each class. JSON has no infinity, so null stands for it.
SavedThreshold = float | list[float | None] | None


class _Linear(Struct):
    centre: list[float]
    scales: list[float]
    weights: list[list[float]]
    offsets: list[float]


class _Tree(Struct):
    label: int
    features: list[int]
    cuts: list[float]
    left: list[int]
    right: list[int]
    values: list[float]


class _Projection(Struct):
    centre: list[float]
    weights: list[float]


class _Trees(Struct):
    offsets: list[float]
    trees: list[_Tree]
    tiebreak: _Projection


class _Given(Struct):
    scale: Scale


class _Thresholds(Struct):
    """A `threshold` of null is always passed, and a `tie_threshold` of null never."""

    threshold: SavedThreshold
    tie_threshold: SavedThreshold = None


def saved_scorer(scorer: Scorer) -> dict[str, Any] | None:
    """Return a trained learner as plain JSON, or None if it has no such form."""
    if isinstance(scorer, LinearScorer):
        return _as_lists(vars(scorer))
    if isinstance(scorer, TreeScorer):
        return {
            "offsets": scorer.offsets.tolist(),
            "trees": [_as_lists(tree._asdict()) for tree in scorer.trees],
            "tiebreak": _as_lists(scorer.projection._asdict()),
        }
    if isinstance(scorer, GivenScorer):
        return {"scale": scorer.scale}
    return None


def restored_scorer(learner: str, saved: object, dimension: int, class_count: int) -> Scorer:
    """Undo `saved_scorer`, or raise ValueError."""
    if learner == "logistic":
        return _restored_linear(_converted(saved, _Linear), dimension, class_count)
    if learner == "trees":
        return _restored_trees(_converted(saved, _Trees), dimension, class_count)
    if learner == GIVEN:
        return GivenScorer.checked(_converted(saved, _Given).scale, dimension, class_count)
    raise ValueError(f"the {learner} learner has no plain form")


def saved_thresholds(fit: HoldOutFit) -> dict[str, Any]:
    """Return the fit's thresholds as plain JSON."""
    saved = {"threshold": _saved_threshold(fit.threshold)}
    if np.isfinite(fit.tie_threshold).any():
        saved["tie_threshold"] = _saved_threshold(fit.tie_threshold)
    return saved


def restored_fit(saved: object, scorer: Scorer) -> HoldOutFit:
    """Undo `saved_thresholds`, or raise ValueError."""
    own = _converted(saved, _Thresholds)
    threshold = _restored_threshold(own.threshold, -np.inf, scorer.class_count)
    tie_threshold = _restored_threshold(own.tie_threshold, np.inf, scorer.class_count)
    return HoldOutFit(0, 0, (), scorer, threshold, tie_threshold)


def _as_lists(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: np.asarray(part).tolist() for name, part in parts.items()}


def _converted(saved: object, form: type[Form]) -> Form:
    """Convert JSON to the struct `form`, or raise ValueError."""
    try:
        return msgspec.convert(saved, form)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None


def _saved_threshold(threshold: float | Floats) -> Any:
    if isinstance(threshold, np.ndarray):
        return [_saved_threshold(each) for each in threshold.tolist()]
    return threshold if np.isfinite(threshold) else None


def _restored_threshold(saved: SavedThreshold, null: float, class_count: int) -> float | Floats:
    if not isinstance(saved, list):
        return null if saved is None else saved
    if len(saved) != class_count:
        raise ValueError(f"the thresholds must be {class_count}, one a class, got {len(saved)}")
    return np.array([null if each is None else each for each in saved])


def _restored_offsets(offsets: list[float], class_count: int) -> Floats:
    scored = as_count("the scored classes", len(offsets), least=2, most=class_count)
    return as_numbers("the offsets", offsets, (scored,))


def _restored_linear(saved: _Linear, dimension: int, class_count: int) -> LinearScorer:
    offsets = _restored_offsets(saved.offsets, class_count)
    return LinearScorer(
        as_numbers("the centre", saved.centre, (dimension,)),
        as_numbers("the scales", saved.scales, (dimension,), positive=True),
        as_numbers("the weights", saved.weights, (dimension, len(offsets))),
        offsets,
    )


def _restored_trees(saved: _Trees, dimension: int, class_count: int) -> TreeScorer:
    offsets = _restored_offsets(saved.offsets, class_count)
    trees = [_restored_tree(tree, dimension, len(offsets)) for tree in saved.trees]
    projection = Projection(
        as_numbers("the tiebreak's centre", saved.tiebreak.centre, (dimension,)),
        as_numbers("the tiebreak's weights", saved.tiebreak.weights, (dimension,)),
    )
    return TreeScorer(offsets, trees, projection)


def _restored_tree(saved: _Tree, dimension: int, class_count: int) -> Tree:
    size = as_count("a tree's nodes", len(saved.values), least=1)
    tree = Tree(
        as_count("a tree's label", saved.label, least=0, most=class_count - 1),
        _as_indices("a tree's features", saved.features, size, dimension),
        as_numbers("a tree's cuts", saved.cuts, (size,)),
        _as_indices("a tree's left children", saved.left, size, size),
        _as_indices("a tree's right children", saved.right, size, size),
        as_numbers("a tree's values", saved.values, (size,)),
    )
    is_leaf = (tree.left == 0) & (tree.right == 0)
    leads_on = np.minimum(tree.left, tree.right) > np.arange(size)
    if not (is_leaf | leads_on).all():
        raise ValueError("a tree's children must come after their parent, or it could have a cycle")
    return tree


def _as_indices(name: str, indices: list[int], size: int, limit: int) -> Ints:
    if len(indices) != size or min(indices) < 0 or max(indices) >= limit:
        raise ValueError(f"{name} must be {size} whole numbers from 0 to {limit - 1}")
    return np.array(indices, np.intp)

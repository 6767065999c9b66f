"""The hold-out's trained learners and thresholds as plain JSON, and back with every check."""

from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from gemviz.model.arrays import Floats, Ints, as_count, as_numbers
from gemviz.model.methods.holdout.fit import HoldOutFit
from gemviz.model.methods.holdout.learners import GIVEN, GivenScorer, LinearScorer, Scale
from gemviz.model.methods.holdout.projection import Projection
from gemviz.model.methods.holdout.trees import Tree, TreeScorer
from gemviz.model.methods.rating import Scorer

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

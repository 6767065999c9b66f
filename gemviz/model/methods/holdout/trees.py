"""Boosted trees as plain arrays, whose answers do not depend on scikit-learn's version."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.holdout.projection import Projection
from gemviz.model.methods.rating import Scorer

# So many pairs of a tree and a row are walked together. Their arrays fit the processor's cache.
WALKS_AT_ONCE = 2**14


class Tree(NamedTuple):
    """Adds the value of a row's leaf to the score of the class `label`.

    Each array has an entry for each node. From node 0, a row goes `left` if its feature is at most
    the cut, and else `right`. Children come after their parent, and a leaf has 0 for both.
    """

    label: int
    features: Ints
    cuts: Floats
    left: Ints
    right: Ints
    values: Floats

    @property
    def depth(self) -> int:
        depths = [0] * len(self.values)
        for node in np.flatnonzero(self.left).tolist():
            for child in (self.left[node], self.right[node]):
                depths[child] = max(depths[child], depths[node] + 1)
        return max(depths)


class TreeScorer(Scorer):
    """Scores each class as its offset plus its trees' values. A `projection` breaks ties."""

    def __init__(self, offsets: Floats, trees: Sequence[Tree], projection: Projection) -> None:
        self.offsets = offsets
        self.trees = tuple(trees)
        self.projection = projection
        self._forests = {
            label: _Forest([tree for tree in trees if tree.label == label])
            for label in {tree.label for tree in trees}
        }

    @property
    def class_count(self) -> int:
        return len(self.offsets)

    def logits(self, X: Floats) -> Floats:
        logits = np.tile(self.offsets, (len(X), 1))
        for label, forest in self._forests.items():
            forest.add_values(X, logits[:, label])
        return logits

    def tiebreaks(self, X: Floats) -> Floats:
        return self.projection.apply(X)


def scorer_of_boosting(learner: Any, offsets: Floats, projection: Projection) -> TreeScorer:
    """Copy a HistGradientBoostingClassifier that was trained on numbers without gaps.

    Its baseline is added to the `offsets`. scikit-learn has no public way to read its trees.
    """
    # Of two classes, scikit-learn scores only the second.
    scored = learner.classes_[-learner.n_trees_per_iteration_ :].tolist()
    offsets = offsets.copy()
    offsets[scored] += learner._baseline_prediction.ravel()
    trees = [
        _tree_of_nodes(label, predictor.nodes)
        for predictors in learner._predictors
        for label, predictor in zip(scored, predictors, strict=True)
    ]
    return TreeScorer(offsets, trees, projection)


def _tree_of_nodes(label: int, nodes: Any) -> Tree:
    is_leaf = nodes["is_leaf"].astype(bool)
    return Tree(
        label,
        features=np.where(is_leaf, 0, nodes["feature_idx"]).astype(np.intp),
        cuts=np.where(is_leaf, 0.0, nodes["num_threshold"]),
        left=np.where(is_leaf, 0, nodes["left"]).astype(np.intp),
        right=np.where(is_leaf, 0, nodes["right"]).astype(np.intp),
        values=np.where(is_leaf, nodes["value"], 0.0),
    )


class _Forest:
    """The nodes of one class's trees end to end, so that many trees are walked in one step."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        sizes = [len(tree.values) for tree in trees]
        self._roots = np.cumsum(sizes) - sizes
        self._depths = [tree.depth for tree in trees]
        self._features = np.concatenate([tree.features for tree in trees])
        self._cuts = np.concatenate([tree.cuts for tree in trees])
        self._values = np.concatenate([tree.values for tree in trees])

        children = np.concatenate([np.column_stack((tree.left, tree.right)) for tree in trees])
        root_of_node = np.repeat(self._roots, sizes)[:, None]
        itself = np.arange(len(children))[:, None]
        # Node i's children are at 2i and 2i + 1. A row that has reached a leaf stays there.
        self._children = np.where(children == 0, itself, root_of_node + children).ravel()

    def add_values(self, X: Floats, scores: Floats) -> None:
        """Add to `scores` (m,) tree by tree, so that no sum depends on the rows beside it."""
        cells = X.ravel()
        row_starts = np.arange(len(X)) * X.shape[1]
        count = max(WALKS_AT_ONCE // max(len(X), 1), 1)
        for first in range(0, len(self._roots), count):
            some = slice(first, first + count)
            nodes = self._roots[some, None]
            for _ in range(max(self._depths[some])):
                goes_right = cells[row_starts + self._features[nodes]] > self._cuts[nodes]
                nodes = self._children[2 * nodes + goes_right]
            for values in self._values[nodes]:
                scores += values

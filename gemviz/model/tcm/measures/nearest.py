"""The nearest-neighbour ratio: distance to the same label over distance to another."""

from functools import cache
from itertools import pairwise

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.distances import paired_squared_distances, squared_distances
from gemviz.model.tcm.growing import Growing
from gemviz.model.tcm.measures.base import (
    Measure,
    RankField,
    Ranks,
    Scorer,
    rank_of_last,
    side_by_side,
)

# Up to here all pairs cost a few milliseconds, which is less than importing a k-d tree.
FEW_ROWS = 600


class NearestNeighbourRatio(Measure):
    """An example is strange if it is far from its own label and near another.

    The scores are the squares of the slides' ratios, which rank alike. A step takes O(n).
    """

    def scores(self, X: Floats, y: Ints) -> Floats:
        return _ratio(*_nearest_distances(X, y))

    def scorer(self, label_count: int) -> Scorer:
        return _RatioScorer(label_count)

    def field(self, X: Floats, y: Ints, label_count: int) -> RankField:
        by_label = np.argsort(y, kind="stable")
        X, y = X[by_label], y[by_label]
        bounds = y.searchsorted(np.arange(label_count + 1))
        # Found on first use, so that a map which is never drawn costs nothing.
        nearest = cache(lambda: _nearest_distances(X, y))

        def ranks(places: Floats) -> Ranks:
            same, other = nearest()
            distances = squared_distances(places, X)
            as_rival = _ratio(same, np.minimum(other, distances))
            as_fellow = _ratio(np.minimum(same, distances), other)

            def rank(fellows: slice) -> Ranks:
                rivals = distances.copy()
                rivals[:, fellows] = np.inf
                own = _ratio(distances[:, fellows].min(axis=1, initial=np.inf), rivals.min(axis=1))
                scores = np.column_stack((as_rival, own))
                scores[:, fellows] = as_fellow[:, fellows]
                return rank_of_last(scores)

            return side_by_side([rank(slice(*pair)) for pair in pairwise(bounds)])

        return ranks


class _RatioScorer:
    """Keeps each example's two distances, and rescores only those that a new point shortens."""

    def __init__(self, label_count: int) -> None:
        self._labels = np.arange(label_count)[:, None]
        self._X = Growing(np.float64)
        self._y = Growing(np.intp)
        self._same = Growing(np.float64)
        self._other = Growing(np.float64)
        self._scores = Growing(np.float64)

    def try_labels(self, x: Floats) -> Floats:
        y, same, other = self._y.rows, self._same.rows, self._other.rows
        distances = squared_distances(x[None], self._X.rows)[0]
        rows = (distances < np.maximum(same, other)).nonzero()[0]

        # One row for each candidate label; one column for each of `rows`, then one for x.
        new_same, new_other = np.empty((2, len(self._labels), len(rows) + 1))
        shares_label, near = y[rows] == self._labels, distances[rows]
        np.minimum(same[rows], np.where(shares_label, near, np.inf), out=new_same[:, :-1])
        np.minimum(other[rows], np.where(shares_label, np.inf, near), out=new_other[:, :-1])
        new_same[:, -1], new_other[:, -1] = _own_distances(distances, y, len(self._labels))
        new_scores = _ratio(new_same, new_other)
        self._tried = x, rows, (new_same, new_other, new_scores)

        scores = np.empty((len(self._labels), len(y) + 1))
        scores[:, :-1] = self._scores.rows
        scores[:, rows] = new_scores[:, :-1]
        scores[:, -1] = new_scores[:, -1]
        return scores

    def accept(self, label: int) -> None:
        x, rows, changes = self._tried
        for kept, new in zip((self._same, self._other, self._scores), changes, strict=True):
            kept.rows[rows] = new[label, :-1]
            kept.append(new[label, -1])
        self._X.append(x)
        self._y.append(label)


def _ratio(same: Floats, other: Floats) -> Floats:
    """Divide, taking 0/0 = 0 and ∞/∞ = ∞."""
    with np.errstate(all="ignore"):
        ratio = same / other
    np.copyto(ratio, same, where=np.isnan(ratio))
    return ratio


def _own_distances(distances: Floats, y: Ints, label_count: int) -> tuple[Floats, Floats]:
    """Return, for each label, the least distance to it and the least to any other."""
    same = np.full(label_count, np.inf)
    np.minimum.at(same, y, distances)
    order = same.argsort()
    other = np.full(label_count, same[order[0]])
    other[order[0]] = same[order[1]] if label_count > 1 else np.inf
    return same, other


def _nearest_distances(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Return each example's squared distance to the nearest with its label, and with another."""
    same, other = np.full((2, len(y)), np.inf)
    for label in np.unique(y):
        mine = y == label
        same[mine], to_label = _distances_to_group(X[mine], X[~mine])
        other[~mine] = np.minimum(other[~mine], to_label)
    return same, other


def _distances_to_group(group: Floats, outsiders: Floats) -> tuple[Floats, Floats]:
    """Return the squared distance to the nearest other member, for members and for outsiders."""
    if len(group) == 1 or len(group) + len(outsiders) <= FEW_ROWS:
        within = squared_distances(group, group)
        np.fill_diagonal(within, np.inf)
        return within.min(axis=1), squared_distances(outsiders, group).min(axis=1)
    from scipy.spatial import KDTree

    tree = KDTree(group, balanced_tree=False)
    # The nearest is the member itself or a duplicate, and then so is the second.
    second = np.asarray(tree.query(group, k=2)[1])[:, 1]
    first = tree.query(outsiders)[1]
    return (
        paired_squared_distances(group, group[second]),
        paired_squared_distances(outsiders, group[first]),
    )

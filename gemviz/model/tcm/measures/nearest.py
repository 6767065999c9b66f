"""The nearest-neighbour ratio: distance to the same label over distance to another."""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.distances import (
    paired_squared_distances,
    squared_distances,
    squared_distances_from,
)
from gemviz.model.tcm.growing import Growing
from gemviz.model.tcm.measures.base import Measure, RankField, Ranks, Scorer
from gemviz.model.tcm.measures.ratios import own_distances, rank_candidates, ranks_in_blocks, ratio

# Up to here all pairs cost a few milliseconds, which is less than importing a k-d tree.
FEW_ROWS = 600
# In a longer run numpy's overhead hardly shows, and single steps move less memory.
MOST_ROWS_IN_BLOCKS = 3_000


class NearestNeighbourRatio(Measure):
    """An example is strange if it is far from its own label and near another.

    The scores are the squares of the slides' ratios, which rank alike. A step takes O(n).
    """

    def scores(self, X: Floats, y: Ints) -> Floats:
        return ratio(*_nearest_distances(X, y))

    def scorer(self, label_count: int) -> Scorer:
        return _RatioScorer(label_count)

    def ranks_in_turn(self, X: Floats, y: Ints, label_count: int) -> Ranks:
        if len(y) > MOST_ROWS_IN_BLOCKS:
            return super().ranks_in_turn(X, y, label_count)
        return ranks_in_blocks(X, y, label_count)

    def field(self, X: Floats, y: Ints, label_count: int) -> RankField:
        by_label = np.argsort(y, kind="stable")
        X, y = X[by_label], y[by_label]
        bounds = y.searchsorted(np.arange(label_count + 1)).tolist()
        # Found on first use, so that a map which is never drawn costs nothing.
        nearest = cache(lambda: _nearest_distances(X, y))

        def ranks(places: Floats) -> Ranks:
            distances = squared_distances(places, X)
            own = ratio(*own_distances(distances, bounds))
            return rank_candidates(own, distances, *nearest(), bounds)

        return ranks


class _RatioScorer:
    """Keeps each example's two distances, grouped by label so that slices stand in for masks."""

    def __init__(self, label_count: int) -> None:
        self._X = Growing(np.float64)
        self._rows: Ints = np.empty(0, dtype=np.intp)
        self._same: Floats = np.empty(0)
        self._other: Floats = np.empty(0)
        self._bounds = [0] * (label_count + 1)
        self._has_duplicates = False

    def try_labels(self, x: Floats) -> Ranks:
        distances = squared_distances_from(x, self._X.rows)[self._rows]
        groups = [slice(*pair) for pair in pairwise(self._bounds)]
        nearest = [_least(distances[group]) for group in groups]
        first, second = sorted([*nearest, math.inf])[:2]
        own = [(same, second if same == first else first) for same in nearest]

        # An example's fellows have its label, and its rivals another. The newcomer is one of them.
        same, other = np.minimum(self._same, distances), np.minimum(self._other, distances)
        with np.errstate(all="ignore"):
            as_fellow, as_rival = same / self._other, self._same / other
        if self._has_duplicates or first == 0:
            # With the newcomer at a finite distance, only 0/0 gives NaN, which `fmax` makes 0.
            as_fellow, as_rival = np.fmax(as_fellow, 0), np.fmax(as_rival, 0)
        self._tried = x, own, same, other

        stranger, equal = [], []
        for group, pair in zip(groups, own, strict=True):
            scores, score = as_rival.copy(), _one_ratio(*pair)
            scores[group] = as_fellow[group]
            stranger.append(np.count_nonzero(scores > score))
            equal.append(np.count_nonzero(scores == score) + 1)
        return Ranks(np.array(stranger), np.array(equal))

    def accept(self, label: int) -> None:
        x, own, same, other = self._tried
        (own_same, own_other), (start, end) = own[label], self._bounds[label : label + 2]
        join = np.concatenate
        self._same = join((self._same[:start], same[start:end], [own_same], self._same[end:]))
        self._other = join((other[:start], self._other[start:end], [own_other], other[end:]))
        self._rows = join((self._rows[:end], [len(self._X)], self._rows[end:]))
        self._bounds[label + 1 :] = [bound + 1 for bound in self._bounds[label + 1 :]]
        self._has_duplicates |= own_same == 0 or own_other == 0
        self._X.append(x)


def _least(distances: Floats) -> float:
    # `min` has several times the overhead of `argmin`, which shows in a run of small steps.
    return distances.item(distances.argmin()) if len(distances) else math.inf


def _one_ratio(same: float, other: float) -> float:
    if same in (0, math.inf):
        return same
    return same / other if other else math.inf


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

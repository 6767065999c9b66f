"""The nearest-neighbour ratio: distance to the same label over distance to another.

Where many candidates are scored at once, for a map or a block of steps, examples stand in the order
of their labels, so that slices between `bounds` stand in for masks.
"""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.tcm.examples import (
    Growing,
    nearest_of_each_label,
    paired_squared_distances,
    squared_distances,
    squared_distances_from,
)
from gemviz.model.tcm.measures.base import (
    Measure,
    OnlineRanker,
    RankField,
    Ranks,
    rank_among,
    side_by_side,
)

# Up to here all pairs cost a few milliseconds, which is less than importing a k-d tree.
MAX_ROWS_FOR_ALL_PAIRS = 600
# In a longer run numpy's overhead hardly shows, and single steps move less memory.
MAX_ROWS_IN_BLOCKS = 3_000
# If candidates change more of the examples than this, it is quicker to rescore them all.
MAX_SHARE_RESCORED = 0.1


class NearestNeighbourRatio(Measure):
    """An example is strange if it is far from its own label and near another.

    The scores are the squares of the slides' ratios, which rank alike. A step takes O(n).
    """

    def scores(self, X: Floats, y: Ints) -> Floats:
        return ratio(*_nearest_distances(X, y))

    def neighbours(self, X: Floats, y: Ints, x: Floats) -> Ints:
        return nearest_of_each_label(X, y, x)

    def scorer(self, label_count: int, by_class: bool = False) -> OnlineRanker:
        return _RatioScorer(label_count, by_class)

    def ranks_in_turn(self, X: Floats, y: Ints, label_count: int, by_class: bool = False) -> Ranks:
        if len(y) > MAX_ROWS_IN_BLOCKS:
            return super().ranks_in_turn(X, y, label_count, by_class)
        return ranks_in_blocks(X, y, label_count, by_class)

    def field(self, X: Floats, y: Ints, label_count: int, by_class: bool = False) -> RankField:
        # Made on first use, so that a map which is never drawn costs nothing.
        field = cache(lambda: _RatioField(X, y, label_count, by_class))
        return lambda places: field().ranks(places)


class _RatioField:
    """Ranks candidates among fixed examples, and rescores only those that a candidate changes."""

    def __init__(self, X: Floats, y: Ints, label_count: int, by_class: bool) -> None:
        by_label = np.argsort(y, kind="stable")
        self._X = X[by_label]
        self._y = y[by_label]
        self._by_class = by_class
        self._bounds = self._y.searchsorted(np.arange(label_count + 1)).tolist()
        self._same, self._other = _nearest_distances(self._X, self._y)
        # A candidate changes an example's score only from nearer than this.
        self._reach = np.maximum(self._same, self._other)
        self._scores = ratio(self._same, self._other)
        if by_class:
            self._peers = [
                np.sort(self._scores[start:end]) for start, end in pairwise(self._bounds)
            ]
        else:
            self._peers = [np.sort(self._scores)] * label_count

    def ranks(self, places: Floats) -> Ranks:
        distances = squared_distances(places, self._X)
        own = ratio(*own_distances(distances, self._bounds))
        changed = np.flatnonzero(distances < self._reach)
        if len(changed) > MAX_SHARE_RESCORED * distances.size:
            return rank_candidates(
                own, distances, self._same, self._other, self._bounds, self._by_class
            )
        return self._corrected(own, changed, distances.ravel()[changed])

    def _corrected(self, own: Floats, changed: Ints, distances: Floats) -> Ranks:
        """Rank among the standing scores, and correct that for the `changed` pairs of (m, n)."""
        candidates, examples = np.divmod(changed, len(self._y))
        same = self._same[examples]
        other = self._other[examples]
        labels = self._y[examples]
        before = self._scores[examples]
        as_fellow = ratio(np.minimum(same, distances), other)
        # By class, rivals are not counted, so nothing is corrected for them.
        as_rival = before if self._by_class else ratio(same, np.minimum(other, distances))

        def count(pairs: Mask) -> Ints:
            return np.bincount(candidates[pairs], minlength=len(own))

        def rank(label: int) -> Ranks:
            stranger, equal = rank_among(self._peers[label], own[:, label])
            after = np.where(labels == label, as_fellow, as_rival)
            score = own[:, label][candidates]
            return Ranks(
                stranger + count(after > score) - count(before > score),
                equal + count(after == score) - count(before == score),
            )

        return side_by_side([rank(label) for label in range(own.shape[1])])


class _RatioScorer:
    """Keeps each example's two distances, grouped by label so that slices stand in for masks."""

    def __init__(self, label_count: int, by_class: bool) -> None:
        self._by_class = by_class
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
        same = np.minimum(self._same, distances)
        other = np.minimum(self._other, distances)
        with np.errstate(all="ignore"):
            as_fellow = same / self._other
            as_rival = self._same / other
        if self._has_duplicates or first == 0:
            # With the newcomer at a finite distance, only 0/0 gives NaN, which `fmax` makes 0.
            as_fellow = np.fmax(as_fellow, 0)
            as_rival = np.fmax(as_rival, 0)
        self._tried = x, own, same, other

        stranger = []
        equal = []
        for group, pair in zip(groups, own, strict=True):
            score = _one_ratio(*pair)
            if self._by_class:
                scores = as_fellow[group]
            else:
                scores = as_rival.copy()
                scores[group] = as_fellow[group]
            stranger.append(np.count_nonzero(scores > score))
            equal.append(np.count_nonzero(scores == score) + 1)
        return Ranks(np.array(stranger), np.array(equal))

    def accept(self, label: int) -> None:
        x, own, same, other = self._tried
        own_same, own_other = own[label]
        start, end = self._bounds[label : label + 2]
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
    """Return `ratio` for two plain floats."""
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
    if len(group) == 1 or len(group) + len(outsiders) <= MAX_ROWS_FOR_ALL_PAIRS:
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


# A block compares about this many pairs, so that its tables stay in the cache.
PAIRS_IN_BLOCK = 2**14
MAX_STEPS_IN_BLOCK = 64


def ratio(same: Floats, other: Floats) -> Floats:
    """Divide, taking 0/0 = 0 and ∞/∞ = ∞."""
    with np.errstate(all="ignore"):
        quotient = same / other
    np.copyto(quotient, same, where=np.isnan(quotient))
    return quotient


def own_distances(distances: Floats, bounds: list[int]) -> tuple[Floats, Floats]:
    """Return how far each candidate is from each label, and from the others: (m, labels) twice."""
    same = np.column_stack(
        [distances[:, start:end].min(axis=1, initial=np.inf) for start, end in pairwise(bounds)]
    )
    ordered = np.sort(np.column_stack((same, np.full(len(same), np.inf))), axis=1)
    first = ordered[:, :1]
    second = ordered[:, 1:2]
    return same, np.where(same == first, second, first)


def rank_candidates(
    own: Floats, distances: Floats, same: Floats, other: Floats, bounds: list[int], by_class: bool
) -> Ranks:
    """Rank candidates whose scores are `own` (m, labels), at `distances` (m, n) from the examples.

    `same` and `other` are the examples' nearest distances without the candidate, (n,) or (m, n).
    An example whose `same` is NaN does not count.
    """
    as_fellow = ratio(np.minimum(same, distances), other)
    as_rival = ratio(same, np.minimum(other, distances))
    ranks = Ranks(np.empty(own.shape, np.intp), np.empty(own.shape, np.intp))
    for label, (start, end) in enumerate(pairwise(bounds)):
        scores = as_fellow[:, start:end]
        if not by_class:
            scores = np.hstack((as_rival[:, :start], scores, as_rival[:, end:]))
        # Narrow integers are summed several times faster.
        ranks.stranger[:, label] = (scores > own[:, label, None]).sum(axis=1, dtype=np.int32)
        ranks.equal[:, label] = (scores == own[:, label, None]).sum(axis=1, dtype=np.int32) + 1
    return ranks


def ranks_in_blocks(X: Floats, y: Ints, label_count: int, by_class: bool) -> Ranks:
    """Rank each row among those before it, sharing numpy's overhead among a block of steps."""
    shape = len(y), label_count
    ranks = Ranks(np.empty(shape, np.intp), np.empty(shape, np.intp))
    # NaN until an example arrives. `np.minimum` keeps it so.
    nearest = np.full((2, len(y)), np.nan)
    by_label = np.argsort(y, kind="stable")
    done = 0
    while done < len(y):
        size = min(PAIRS_IN_BLOCK // (done + 1) + 1, MAX_STEPS_IN_BLOCK, len(y) - done)
        block = slice(done, done + size)
        done = done + size
        rows = by_label[by_label < done]
        bounds = y[rows].searchsorted(np.arange(label_count + 1)).tolist()
        newcomers = np.flatnonzero(rows >= block.start)
        newcomers = newcomers[rows[newcomers].argsort()]

        distances = squared_distances(X[block], X[rows])
        distances[:, newcomers] = np.where(
            np.tri(size, k=-1, dtype=bool), distances[:, newcomers], np.inf
        )
        own = own_distances(distances, bounds)
        history = _history(nearest[:, rows], distances, own, newcomers, y[block], bounds)
        nearest[:, rows] = history[:, -1]
        same, other = history[:, :-1]
        ranks.stranger[block], ranks.equal[block] = rank_candidates(
            ratio(*own), distances, same, other, bounds, by_class
        )
    return ranks


def _history(
    nearest: Floats,
    distances: Floats,
    own: tuple[Floats, Floats],
    newcomers: Ints,
    labels: Ints,
    bounds: list[int],
) -> Floats:
    """Return the examples' two distances before each step and after the last: (2, m + 1, n)."""
    history = np.empty((2, len(distances) + 1, distances.shape[1]))
    history[:, 0] = nearest
    same, other = history
    for step, (column, label) in enumerate(zip(newcomers.tolist(), labels.tolist(), strict=True)):
        fellows = slice(*bounds[label : label + 2])
        after = step + 1
        same[after] = same[step]
        np.minimum(same[step, fellows], distances[step, fellows], out=same[after, fellows])
        np.minimum(other[step], distances[step], out=other[after])
        other[after, fellows] = other[step, fellows]
        same[after, column] = own[0][step, label]
        other[after, column] = own[1][step, label]
    return history

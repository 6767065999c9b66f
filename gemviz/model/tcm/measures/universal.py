"""The universal measure: how firmly an example's K nearest neighbours agree with it, or not.

Neighbours of extended examples (x, σ) are ranked by distance, and then by the gap in σ. `sigmas`
may run on past the examples: a newcomer to n examples has `sigmas[n]`.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask, as_count
from gemviz.model.data.order import Purpose, stream
from gemviz.model.tcm.examples import (
    Growing,
    paired_squared_distances,
    squared_distances,
    squared_distances_from,
)
from gemviz.model.tcm.measures.base import (
    Measure,
    OnlineRanker,
    RankField,
    Ranks,
    peers_of,
    rank_of_last,
    side_by_side,
)

# Each example lists as many neighbours as the last step can need, so that no step starts afresh.
MAX_ROWS = 20_000


def neighbour_count(n: int) -> int:
    """Return K for `n` examples: ⌈√n⌉, or all the others if they are fewer."""
    return min(n - 1, math.isqrt(n - 1) + 1)


@dataclass(frozen=True)
class UniversalMeasure(Measure):
    """The slides' universal measure, whose uncertain predictions become as rare as can be.

    A score is the winning label's number of votes, negated if the example has that label. The
    first label wins a tied vote. Of two neighbours at one distance, that with the closer σ is
    the nearer.

    Attributes:
        seed: The seed of the random σ that each example carries.
    """

    seed: int = 0

    def __post_init__(self) -> None:
        as_count("seed", self.seed, least=0)

    def sigmas(self, n: int) -> Floats:
        """Return σ for the first `n` examples."""
        return stream(Purpose.SIGMA, self.seed).random(n)

    def check(self, rows: int, features: int, label_count: int) -> None:
        if rows > MAX_ROWS:
            raise ValueError(f"the universal measure takes at most {MAX_ROWS:,} rows, got {rows:,}")

    def scores(self, X: Floats, y: Ints) -> Floats:
        neighbours = all_neighbours(X, self.sigmas(len(y)), neighbour_count(len(y)))
        return _score(_count_votes(neighbours, y, int(y.max()) + 1), y)

    def neighbours(self, X: Floats, y: Ints, x: Floats) -> Ints:
        sigmas = self.sigmas(len(y) + 1)
        k = neighbour_count(len(y) + 1)
        return nearest_first(squared_distances_from(x, X), sigmas, sigmas[-1], k)

    def scorer(self, label_count: int, by_class: bool = False) -> OnlineRanker:
        return _VoteScorer(self.sigmas(MAX_ROWS), label_count, by_class)

    def field(self, X: Floats, y: Ints, label_count: int, by_class: bool = False) -> RankField:
        sigmas = self.sigmas(len(y) + 1)
        k = neighbour_count(len(y) + 1)
        peers = peers_of(y, label_count, by_class)

        @cache
        def standing() -> _Standing:
            return _Standing.of(X, y, sigmas, k, label_count)

        def ranks(places: Floats) -> Ranks:
            distances = squared_distances(places, X)
            last, reach, scores, scores_if_joined = standing()
            joins = are_nearer(distances, reach, last, sigmas)
            votes = _count_votes(neighbours_of_places(distances, sigmas, k), y, label_count)

            def rank(label: int) -> Ranks:
                others = np.where(joins, scores_if_joined[label], scores)
                everyone = np.column_stack((others, _score(votes, label)))
                return rank_of_last(everyone, None if peers is None else peers[label])

            return side_by_side([rank(label) for label in range(label_count)])

        return ranks


class _Standing(NamedTuple):
    """The examples' neighbours and scores before a candidate is added.

    Attributes:
        last: Each one's K-th neighbour, which a nearer candidate displaces.
        reach: The squared distance to it.
        scores: The examples' scores if that neighbour stays.
        scores_if_joined: Their scores if it is displaced, by the candidate's label: (labels, n).
    """

    last: Ints
    reach: Floats
    scores: Floats
    scores_if_joined: Floats

    @classmethod
    def of(cls, X: Floats, y: Ints, sigmas: Floats, k: int, label_count: int) -> "_Standing":
        neighbours = all_neighbours(X, sigmas, k)
        last = neighbours[:, -1]
        votes = _count_votes(neighbours, y, label_count)
        reach = np.where(last == NOBODY, np.inf, paired_squared_distances(X, X[last]))
        joined = _scores_if_joined(votes - _vote_of(last, y, label_count), y)
        return cls(last, reach, _score(votes, y), joined)


class _VoteScorer:
    """Keeps each example's votes for the coming step's K, and recounts those that change."""

    def __init__(self, sigmas: Floats, label_count: int, by_class: bool) -> None:
        self._by_class = by_class
        self._lists = NeighbourLists(sigmas, neighbour_count(len(sigmas)))
        self._label_count = label_count
        self._y = np.zeros(len(sigmas), dtype=np.intp)
        self._votes = np.zeros((len(sigmas), label_count), dtype=np.intp)
        self._scores = np.zeros(len(sigmas))

    def try_labels(self, x: Floats) -> Ranks:
        seen = len(self._lists)
        labels = np.arange(self._label_count)
        k = neighbour_count(seen + 1)
        arrival = self._lists.meet(x)
        rows, displaced = self._lists.joined_by(arrival, k)
        remaining = self._votes[rows] - _vote_of(displaced, self._y, len(labels))
        own_votes = np.bincount(self._y[arrival.neighbours[:k]], minlength=len(labels))
        self._tried = arrival, rows, remaining, own_votes

        scores = np.empty((len(labels), seen + 1))
        scores[:, :-1] = self._scores[:seen]
        scores[:, rows] = _scores_if_joined(remaining, self._y[rows])
        scores[:, -1] = _score(own_votes[None], labels)
        return rank_of_last(scores, peers_of(self._y[:seen], len(labels), self._by_class))

    def accept(self, label: int) -> None:
        arrival, rows, remaining, own_votes = self._tried
        new = len(self._lists)
        self._lists.add(arrival)
        self._y[new] = label
        self._votes[rows] = remaining
        self._votes[rows, label] += 1
        self._votes[new] = own_votes
        changed = np.append(rows, new)

        n = new + 1
        k = neighbour_count(n + 1)
        if n < len(self._y) and k > neighbour_count(n):
            changed = np.arange(n)
            self._votes[:n] += _vote_of(self._lists.kth(k), self._y, self._label_count)
        self._scores[changed] = _score(self._votes[changed], self._y[changed])


def _score(votes: Ints, y: Ints | int) -> Floats:
    """Score examples by their votes (…, labels). Dividing by K would not change the ranks."""
    most = votes.max(axis=-1).astype(np.float64)
    scores: Floats = np.where(votes.argmax(axis=-1) == y, -most, most)
    return scores


def _scores_if_joined(votes: Ints, y: Ints) -> Floats:
    """Score examples after one more vote, for each label that it may go to: (labels, n)."""
    return np.array([_score(votes + vote, y) for vote in np.eye(votes.shape[1], dtype=np.intp)])


def _vote_of(neighbours: Ints, y: Ints, label_count: int) -> Mask:
    """Mark the label of each of `neighbours` (n,), as (n, labels)."""
    marks: Mask = y[neighbours, None] == np.arange(label_count)
    marks[neighbours == NOBODY] = False
    return marks


def _count_votes(neighbours: Ints, y: Ints, label_count: int) -> Ints:
    """Count the labels among each row of `neighbours` (n, K), as (n, labels)."""
    labels = np.where(neighbours == NOBODY, label_count, y[neighbours])
    return np.column_stack([(labels == label).sum(axis=1) for label in range(label_count)])


# Fills a list for which there are too few examples. It is infinitely far away.
NOBODY = -1
# Up to here a search from each example costs less than importing a k-d tree.
MAX_ROWS_WITHOUT_TREE = 600
# Far above the rounding by which a k-d tree's distances can differ from ours.
CLEAR_MARGIN = 1e-9


def nearest_first(distances: Floats, sigmas: Floats, sigma: float, k: int) -> Ints:
    """Return the `k` rows, or all if fewer, that are nearest to an example with this `sigma`."""
    rows = np.arange(len(distances))
    if k < len(rows):
        reach = np.partition(distances, k - 1)[k - 1]
        rows = np.flatnonzero(distances <= reach)
        if len(rows) > k:
            # Ties can be most of the data, so they are thinned before the sort.
            gaps = np.where(distances[rows] < reach, -1, np.abs(sigmas[rows] - sigma))
            rows = rows[np.argpartition(gaps, k - 1)[:k]]
    return rows[np.lexsort((np.abs(sigmas[rows] - sigma), distances[rows]))]


def are_nearer(distances: Floats, reach: Floats, rivals: Ints, sigmas: Floats) -> Mask:
    """Tell if a newcomer at `distances` (…, n) is nearer to each example than its rival is."""
    n = len(rivals)
    nearer = distances < reach
    tied = distances == reach
    if tied.any():
        nearer |= tied & (np.abs(sigmas[:n] - sigmas[n]) < np.abs(sigmas[:n] - sigmas[rivals]))
    return nearer


def neighbours_of_places(distances: Floats, sigmas: Floats, k: int) -> Ints:
    """Return the `k` nearest rows, in no order, of a newcomer at each of m places: (m, k)."""
    n = distances.shape[1]
    reach = np.partition(distances, k - 1, axis=1)[:, k - 1, None]
    inside = distances <= reach
    crowded = inside.sum(axis=1) > k
    if crowded.any():
        by_gap = np.argsort(np.abs(sigmas[:n] - sigmas[n]), kind="stable")
        tied = (distances[crowded] == reach[crowded])[:, by_gap]
        room = k - (distances[crowded] < reach[crowded]).sum(axis=1, keepdims=True)
        inside[np.ix_(crowded, by_gap)] &= ~tied | (tied.cumsum(axis=1) <= room)
    neighbours: Ints = np.flatnonzero(inside).reshape(-1, k) % n
    return neighbours


def all_neighbours(X: Floats, sigmas: Floats, k: int) -> Ints:
    """Return each example's `k` nearest others, the farthest of them last: (n, k)."""
    neighbours = np.full((len(X), k), NOBODY)
    unsettled = np.arange(len(X))
    if len(X) > max(MAX_ROWS_WITHOUT_TREE, k + 1):
        from scipy.spatial import KDTree

        # A tree knows nothing of σ, so it settles only lists that neither start nor end in a tie.
        lengths, found = map(np.asarray, KDTree(X).query(X, k=k + 2))
        rises = lengths[:, 1:] > lengths[:, :-1] * (1 + CLEAR_MARGIN)
        neighbours[:] = found[:, 1:-1]
        unsettled = np.flatnonzero(~rises[:, [0, -2, -1]].all(axis=1))
    for row in unsettled:
        distances = squared_distances_from(X[row], X)
        distances[row] = np.inf
        nearest = nearest_first(distances, sigmas, sigmas[row], k)[: len(X) - 1]
        neighbours[row, : len(nearest)] = nearest
    return neighbours


class Arrival(NamedTuple):
    """A newcomer, its squared distance to each example, and its neighbours, nearest first."""

    x: Floats
    distances: Floats
    neighbours: Ints


class NeighbourLists:
    """Each example's `length` nearest others in order, kept up as examples arrive."""

    def __init__(self, sigmas: Floats, length: int) -> None:
        self._sigmas = sigmas
        self._length = length
        self._X = Growing(np.float64)
        # Untouched memory costs nothing, and growing these would hold up a step.
        self._rows = np.empty((len(sigmas), length), dtype=np.intp)
        self._distances = np.empty((len(sigmas), length))

    def __len__(self) -> int:
        return len(self._X)

    def kth(self, k: int) -> Ints:
        """Return each example's `k`-th neighbour, counted from 1."""
        return self._rows[: len(self), k - 1]

    def meet(self, x: Floats) -> Arrival:
        """Find a newcomer's distances and neighbours, without adding it."""
        distances = squared_distances_from(x, self._X.rows)
        sigma = self._sigmas[len(self)]
        return Arrival(x, distances, nearest_first(distances, self._sigmas, sigma, self._length))

    def joined_by(self, arrival: Arrival, k: int) -> tuple[Ints, Ints]:
        """Return the examples that have the newcomer among their `k` nearest, and whom it ousts."""
        reach = self._distances[: len(self), k - 1]
        last = self.kth(k)
        rows = np.flatnonzero(are_nearer(arrival.distances, reach, last, self._sigmas))
        return rows, last[rows]

    def add(self, arrival: Arrival) -> None:
        """Insert the newcomer into the others' lists, and give it a list of its own."""
        new = len(self)
        sigmas = self._sigmas
        rows, _ = self.joined_by(arrival, self._length)
        distance = arrival.distances[rows, None]
        sigma = sigmas[rows, None]
        ahead = self._distances[rows] < distance
        tied = self._distances[rows] == distance
        if tied.any():
            ahead |= tied & (
                np.abs(sigma - sigmas[self._rows[rows]]) <= np.abs(sigma - sigmas[new])
            )
        position = ahead.sum(axis=1)

        own = arrival.neighbours
        for table, entry, own_list, filler in (
            (self._rows, new, own, NOBODY),
            (self._distances, distance[:, 0], arrival.distances[own], np.inf),
        ):
            table[rows, 1:] = np.where(ahead[:, 1:], table[rows, 1:], table[rows, :-1])
            table[rows, position] = entry
            table[new] = filler
            table[new, : len(own)] = own_list
        self._X.append(arrival.x)

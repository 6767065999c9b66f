"""The universal measure: how firmly an example's K nearest neighbours agree with it, or not."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask, as_count
from gemviz.model.tcm.distances import paired_squared_distances, squared_distances
from gemviz.model.tcm.measures.base import (
    Measure,
    RankField,
    Ranks,
    Scorer,
    rank_of_last,
    side_by_side,
)
from gemviz.model.tcm.measures.neighbours import (
    NOBODY,
    NeighbourLists,
    all_neighbours,
    are_nearer,
    neighbours_of_places,
)
from gemviz.model.tcm.streams import Purpose, stream

# Each example lists as many neighbours as the last step can need, so that no step starts afresh.
MOST_ROWS = 20_000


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
        seed: Of the random σ that each example carries.
    """

    seed: int = 0

    def __post_init__(self) -> None:
        as_count("seed", self.seed, least=0)

    def sigmas(self, n: int) -> Floats:
        """Return σ for the first `n` examples."""
        return stream(Purpose.SIGMA, self.seed).random(n)

    def check(self, rows: int, features: int, label_count: int) -> None:
        if rows > MOST_ROWS:
            raise ValueError(
                f"the universal measure takes at most {MOST_ROWS:,} rows, got {rows:,}"
            )

    def scores(self, X: Floats, y: Ints) -> Floats:
        neighbours = all_neighbours(X, self.sigmas(len(y)), neighbour_count(len(y)))
        return _score(_count_votes(neighbours, y, int(y.max()) + 1), y)

    def scorer(self, label_count: int) -> Scorer:
        return _VoteScorer(self.sigmas(MOST_ROWS), label_count)

    def field(self, X: Floats, y: Ints, label_count: int) -> RankField:
        sigmas, k = self.sigmas(len(y) + 1), neighbour_count(len(y) + 1)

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
                return rank_of_last(np.column_stack((others, _score(votes, label))))

            return side_by_side([rank(label) for label in range(label_count)])

        return ranks


class _Standing(NamedTuple):
    """The examples as a candidate finds them.

    Attributes:
        last: Each one's K-th neighbour, which a nearer candidate displaces.
        reach: The squared distance to it.
        scores: If it stays.
        scores_if_joined: If it goes, for each label of the candidate: (labels, n).
    """

    last: Ints
    reach: Floats
    scores: Floats
    scores_if_joined: Floats

    @classmethod
    def of(cls, X: Floats, y: Ints, sigmas: Floats, k: int, label_count: int) -> "_Standing":
        neighbours = all_neighbours(X, sigmas, k)
        last, votes = neighbours[:, -1], _count_votes(neighbours, y, label_count)
        reach = np.where(last == NOBODY, np.inf, paired_squared_distances(X, X[last]))
        joined = _scores_if_joined(votes - _vote_of(last, y, label_count), y)
        return cls(last, reach, _score(votes, y), joined)


class _VoteScorer:
    """Keeps each example's votes for the coming step's K, and recounts those that change."""

    def __init__(self, sigmas: Floats, label_count: int) -> None:
        self._lists = NeighbourLists(sigmas, neighbour_count(len(sigmas)))
        self._label_count = label_count
        self._y = np.zeros(len(sigmas), dtype=np.intp)
        self._votes = np.zeros((len(sigmas), label_count), dtype=np.intp)
        self._scores = np.zeros(len(sigmas))

    def try_labels(self, x: Floats) -> Ranks:
        seen, labels = len(self._lists), np.arange(self._label_count)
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
        return rank_of_last(scores)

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
        if n < len(self._y) and (k := neighbour_count(n + 1)) > neighbour_count(n):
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

"""The universal measure on a line, where a step takes O(log n) because few scores change."""

import math
from bisect import insort
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter

import numpy as np

from gemviz.model.arrays import Floats, Ints, as_count
from gemviz.model.data.order import Purpose, stream
from gemviz.model.tcm.measures.base import Measure, OnlineRanker, Ranks

MAX_NEIGHBOURS = 1000


@dataclass(frozen=True)
class UniversalOnLine(Measure):
    """The scores of `UniversalMeasure` for one feature and a fixed K, on any number of rows.

    Attributes:
        k: The number of neighbours that vote, or all the others while they are fewer.
        seed: The seed of the random σ that each example carries.
    """

    k: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        as_count("k", self.k, least=1, most=MAX_NEIGHBOURS)
        as_count("seed", self.seed, least=0)

    def check(self, rows: int, features: int, label_count: int) -> None:
        if features != 1:
            raise ValueError(f"the measure on a line needs 1 feature, got {features}")

    def scores(self, X: Floats, y: Ints) -> Floats:
        line = _Line(self.k, self.seed, int(y.max()) + 1)
        for x, label in zip(X, y.tolist(), strict=True):
            line.try_labels(x)
            line.accept(label)
        return np.array([example.score for example in line.examples], dtype=np.float64)

    def scorer(self, label_count: int, by_class: bool = False) -> OnlineRanker:
        return _Line(self.k, self.seed, label_count, by_class)


@dataclass(eq=False, slots=True)
class _Example:
    """`neighbours` are nearest first, and `votes` counts their labels."""

    x: float
    sigma: float
    label: int = 0
    score: int = 0
    neighbours: list["_Example"] = field(default_factory=list, repr=False)
    votes: list[int] = field(default_factory=list)

    def remoteness(self, other: "_Example") -> tuple[float, float, float]:
        """Return the distance, its rounding error and the gap in σ, which sort neighbours.

        Rounding alone could tie an example with one beyond it, which the search never visits.
        """
        low, high = (self.x, other.x) if self.x < other.x else (other.x, self.x)
        return high - low, math.fsum((high, -low, low - high)), abs(self.sigma - other.sigma)


class _Line:
    """Keeps the examples sorted by (x, σ), and a histogram of their scores from −K to K."""

    def __init__(self, k: int, seed: int, label_count: int, by_class: bool = False) -> None:
        from sortedcontainers import SortedKeyList

        self._k = k
        self._label_count = label_count
        self._random = stream(Purpose.SIGMA, seed)
        self._sigma = self._random.random()
        self._sorted = SortedKeyList(key=attrgetter("x", "sigma"))
        # Labels whose examples are peers share a histogram.
        self._group = list(range(label_count)) if by_class else [0] * label_count
        self._histograms = [[0] * (2 * k + 1) for _ in set(self._group)]
        self.examples: list[_Example] = []

    def try_labels(self, x: Floats) -> Ranks:
        new = _Example(x.item(), self._sigma)
        k = self._k
        new.neighbours = self._neighbours_of(new)
        new.votes = [0] * self._label_count
        for neighbour in new.neighbours:
            new.votes[neighbour.label] += 1
        joined = {example: self._remaining_votes(example) for example in self._joined_by(new)}
        self._tried = new, joined

        stranger = []
        equal = []
        for label in range(self._label_count):
            group = self._group[label]
            histogram = self._histograms[group].copy()
            for example, votes in joined.items():
                if self._group[example.label] != group:
                    continue
                histogram[k + example.score] -= 1
                histogram[k + _score(_with_vote(votes, label), example.label)] += 1
            own = k + _score(new.votes, label)
            stranger.append(sum(histogram[own + 1 :]))
            equal.append(histogram[own] + 1)
        return Ranks(np.array(stranger), np.array(equal))

    def accept(self, label: int) -> None:
        new, joined = self._tried
        k = self._k
        new.label = label
        for example, votes in joined.items():
            insort(example.neighbours, new, key=example.remoteness)
            del example.neighbours[k:]
            example.votes = _with_vote(votes, label)
            self._histograms[self._group[example.label]][k + example.score] -= 1
        for example in (*joined, new):
            example.score = _score(example.votes, example.label)
            self._histograms[self._group[example.label]][k + example.score] += 1
        self._sorted.add(new)
        self.examples.append(new)
        self._sigma = self._random.random()

    def _neighbours_of(self, new: _Example) -> list[_Example]:
        """Return the newcomer's K nearest examples, nearest first."""
        near = self._around(new.x, new.sigma)
        found = set(near)
        # The window may end among equal x, of which those with the closest σ are the nearest.
        for end in (*near[:1], *near[-1:]):
            found.update(tied for tied in self._around(end.x, new.sigma) if tied.x == end.x)
        return sorted(found, key=new.remoteness)[: self._k]

    def _joined_by(self, new: _Example) -> list[_Example]:
        """Return the examples that have the newcomer among their K nearest."""
        # However many share its x, it can be a neighbour of the K on either side of them all.
        beyond = *self._below(new.x, -math.inf), *self._above(new.x, math.inf)
        return [
            example
            for example in {*self._around(new.x, new.sigma), *beyond}
            if len(example.neighbours) < self._k
            or example.remoteness(new) < example.remoteness(example.neighbours[-1])
        ]

    def _remaining_votes(self, example: _Example) -> list[int]:
        """Return its votes without that of the neighbour whom a newcomer would oust."""
        votes = example.votes.copy()
        if len(example.neighbours) == self._k:
            votes[example.neighbours[-1].label] -= 1
        return votes

    def _around(self, x: float, sigma: float) -> list[_Example]:
        """Return the K examples on either side of (x, σ), in order."""
        return [*reversed(self._below(x, sigma)), *self._above(x, sigma)]

    def _below(self, x: float, sigma: float) -> list[_Example]:
        return list(islice(self._sorted.irange_key(max_key=(x, sigma), reverse=True), self._k))

    def _above(self, x: float, sigma: float) -> list[_Example]:
        return list(islice(self._sorted.irange_key(min_key=(x, sigma)), self._k))


def _with_vote(votes: list[int], label: int) -> list[int]:
    votes = votes.copy()
    votes[label] += 1
    return votes


def _score(votes: list[int], label: int) -> int:
    """Return the winning label's votes, negated if that label is `label`."""
    most = max(votes)
    return -most if votes.index(most) == label else most

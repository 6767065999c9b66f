"""What a strangeness measure is. Labels here are indices, from 0 to `label_count` − 1.

A candidate is ranked among its peers: all the examples or, `by_class`, those with its label.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask


class Ranks(NamedTuple):
    """How many examples are stranger than a candidate, and as strange, counting itself."""

    stranger: Ints
    equal: Ints

    def p_values(self, tau: float | Floats, n: int | Ints) -> Floats:
        return (self.stranger + tau * self.equal) / n


# From places (m, d) to the ranks (m, labels) of a candidate at each place with each label.
RankField = Callable[[Floats], Ranks]


def rank_of_last(scores: Floats, peers: Mask | None = None) -> Ranks:
    """Rank the last score of each row within its row, or among the `peers` there."""
    last = scores[:, -1:]
    stranger = scores > last
    equal = scores == last
    if peers is not None:
        stranger &= peers
        equal &= peers
    return Ranks(stranger.sum(axis=1), equal.sum(axis=1))


def rank_among(ascending: Floats, scores: Floats) -> Ranks:
    """Rank each of `scores` by itself among others, which are sorted."""
    below = ascending.searchsorted(scores, "left")
    up_to = ascending.searchsorted(scores, "right")
    return Ranks(len(ascending) - up_to, up_to - below + 1)


def peers_of(y: Ints, label_count: int, by_class: bool) -> Mask | None:
    """Mark a candidate's peers under each label, itself last: (labels, n + 1). None means all."""
    if not by_class:
        return None
    peers = np.ones((label_count, len(y) + 1), np.bool_)
    peers[:, :-1] = y == np.arange(label_count)[:, None]
    return peers


def peer_counts(class_sizes: Ints, by_class: bool) -> Ints:
    """Count a candidate's peers, itself included, from the examples of each label (…, labels)."""
    if by_class:
        return class_sizes + 1
    return np.broadcast_to(class_sizes.sum(axis=-1, keepdims=True) + 1, class_sizes.shape)


def side_by_side(by_label: list[Ranks]) -> Ranks:
    """Join each label's ranks (m,) into ranks of shape (m, labels)."""
    return Ranks(*map(np.column_stack, zip(*by_label, strict=True)))


class OnlineRanker(Protocol):
    """A measure at work on one growing sequence of examples."""

    def try_labels(self, x: Floats) -> Ranks:
        """Return the ranks (labels,) that `x` would have with each label. Learn nothing yet."""

    def accept(self, label: int) -> None:
        """Add the `x` that was last tried, with its true label."""


class Measure(ABC):
    """A way to say how strange each example is among the others. It holds no examples itself.

    Only `scores` is needed. Override `scorer`, `ranks_in_turn` and `field` to get the same results
    sooner.
    """

    @abstractmethod
    def scores(self, X: Floats, y: Ints) -> Floats:
        """Return the strangeness (n,) of each of the examples `X` (n, d) and `y` (n,).

        Reordering the examples must only reorder the scores, or the error rate is not δ.
        """

    def check(self, rows: int, features: int, label_count: int) -> None:  # noqa: B027
        """Raise a `ValueError` if the measure cannot take such data. By default it takes any."""

    def neighbours(self, X: Floats, y: Ints, x: Floats) -> Ints:
        """Return the examples that decide the score of a newcomer `x`, if only a few do."""
        return np.arange(0)

    def scorer(self, label_count: int, by_class: bool = False) -> OnlineRanker:
        """Start on a new sequence."""
        return _Rescorer(self, label_count, by_class)

    def ranks_in_turn(self, X: Floats, y: Ints, label_count: int, by_class: bool = False) -> Ranks:
        """Rank each row among those before it, under each label: (n, labels)."""
        scorer = self.scorer(label_count, by_class)
        stranger, equal = np.empty((2, len(y), label_count), dtype=np.intp)
        for step, label in enumerate(y.tolist()):
            stranger[step], equal[step] = scorer.try_labels(X[step])
            scorer.accept(label)
        return Ranks(stranger, equal)

    def field(self, X: Floats, y: Ints, label_count: int, by_class: bool = False) -> RankField:
        """Prepare to rank candidates at many places, after at least one example."""

        def ranks(places: Floats) -> Ranks:
            each = [_try_labels(self, X, y, x, label_count, by_class) for x in places]
            return Ranks(*map(np.array, zip(*each, strict=True)))

        return ranks


class _Rescorer:
    """Scores every example afresh for each candidate label."""

    def __init__(self, measure: Measure, label_count: int, by_class: bool) -> None:
        self._by_class = by_class
        self._measure = measure
        self._label_count = label_count
        self._points: list[Floats] = []
        self._labels: list[int] = []

    def try_labels(self, x: Floats) -> Ranks:
        self._tried = x
        X = np.reshape(self._points, (-1, len(x)))
        y = np.array(self._labels, dtype=np.intp)
        return _try_labels(self._measure, X, y, x, self._label_count, self._by_class)

    def accept(self, label: int) -> None:
        self._points.append(self._tried)
        self._labels.append(label)


def _try_labels(
    measure: Measure, X: Floats, y: Ints, x: Floats, label_count: int, by_class: bool
) -> Ranks:
    """Rank `x` among the examples under each label, and check the measure's scores."""
    scores = np.array(
        [measure.scores(np.vstack((X, x)), np.append(y, label)) for label in range(label_count)],
        dtype=np.float64,
    )
    rule = f"{type(measure).__name__}.scores must return"
    if scores.shape[1:] != (len(y) + 1,):
        raise ValueError(f"{rule} shape ({len(y) + 1},), one per example, got {scores.shape[1:]}")
    if np.isnan(scores).any():
        raise ValueError(f"{rule} numbers that can be ranked, got nan")
    return rank_of_last(scores, peers_of(y, label_count, by_class))


@dataclass(frozen=True, eq=False)
class Ranking:
    """The examples' strangeness, with the new one given each label in turn.

    Attributes:
        scores: Shape (labels, examples), the strangest first. The new example is among them.
            Any that are not its peers come last, as −∞.
        ranks: How many are stranger than the new one, and as strange, counting itself.
        tau: The share of those ties that counts.
        peer_counts: How many are ranked under each label, the new one included.
    """

    scores: Floats
    ranks: Ranks
    tau: float
    peer_counts: Ints

    @property
    def p_values(self) -> Floats:
        return self.ranks.p_values(self.tau, self.peer_counts)

    def heights(self) -> Floats:
        """Squeeze `scores` into [0, 1], in their order. Some are negative, huge or infinite."""
        finite = self.scores[np.isfinite(self.scores)]
        excess = np.maximum(self.scores - (finite.min() if len(finite) else 0), 0)
        usual = excess[(excess > 0) & np.isfinite(excess)]
        half = np.quantile(usual, 0.75) if len(usual) else 1.0
        heights: Floats = 1 - half / (half + excess)
        return heights


def rank_newcomer(
    measure: Measure, X: Floats, y: Ints, label_count: int, tau: float, by_class: bool = False
) -> Ranking:
    """Rank the last row of `X` (n + 1, d) among its peers. `y` (n,) has the others' labels."""
    scores = np.array(
        [measure.scores(X, np.append(y, label)) for label in range(label_count)], dtype=np.float64
    )
    peers = peers_of(y, label_count, by_class)
    ranks = rank_of_last(scores, peers)
    if peers is not None:
        scores[~peers] = -np.inf
    counts = peer_counts(np.bincount(y, minlength=label_count), by_class)
    return Ranking(np.sort(scores)[:, ::-1], ranks, tau, counts)

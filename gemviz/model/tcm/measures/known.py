"""The measure of the P-TCM, which knows the distribution that draws the examples."""

from dataclasses import dataclass

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.population import Population
from gemviz.model.tcm.best_possible import best_guess
from gemviz.model.tcm.examples import Growing
from gemviz.model.tcm.measures.base import (
    Measure,
    OnlineRanker,
    RankField,
    Ranks,
    peers_of,
    rank_among,
    rank_of_last,
    side_by_side,
)


@dataclass(frozen=True)
class KnownDistribution(Measure):
    """An example scores 0 if it has the likelier label, and otherwise that label's chance."""

    population: Population

    def __post_init__(self) -> None:
        if not isinstance(self.population, Population):
            raise ValueError(f"the P-TCM needs the data's population, got {self.population!r}")

    def check(self, rows: int, features: int, label_count: int) -> None:
        labels = self.population.class_count
        if features != 2 or label_count != labels:
            raise ValueError(
                f"the P-TCM needs 2 features and {labels} labels, got {features} and {label_count}"
            )

    def scores(self, X: Floats, y: Ints) -> Floats:
        return self.scores_by_label(X)[np.arange(len(y)), y]

    def scores_by_label(self, X: Floats) -> Floats:
        """Return the score that each row would have with each label: (n, labels)."""
        likelier, predictability = best_guess(self.population, X)
        labels = np.arange(self.population.class_count)
        return np.where(likelier[:, None] == labels, 0.0, predictability[:, None])

    def scorer(self, label_count: int, by_class: bool = False) -> OnlineRanker:
        return _KnownScorer(self, by_class)

    def field(self, X: Floats, y: Ints, label_count: int, by_class: bool = False) -> RankField:
        seen = self.scores(X, y)
        peers = [np.sort(seen[y == label] if by_class else seen) for label in range(label_count)]

        def ranks(places: Floats) -> Ranks:
            scores = self.scores_by_label(places).T
            return side_by_side(list(map(rank_among, peers, scores)))

        return ranks


class _KnownScorer:
    """Keeps the scores so far, since no example changes the score of another."""

    def __init__(self, measure: KnownDistribution, by_class: bool) -> None:
        self._by_class = by_class
        self._y = Growing(np.intp)
        self._measure = measure
        self._scores = Growing(np.float64)

    def try_labels(self, x: Floats) -> Ranks:
        self._tried = self._measure.scores_by_label(x[None])[0]
        scores = np.empty((len(self._tried), len(self._scores) + 1))
        scores[:, :-1] = self._scores.rows
        scores[:, -1] = self._tried
        return rank_of_last(scores, peers_of(self._y.rows, len(scores), self._by_class))

    def accept(self, label: int) -> None:
        self._scores.append(self._tried[label])
        self._y.append(label)

"""Where one step's p-values come from: the new example's rank among all, under each label."""

from dataclasses import dataclass

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.measures.base import Measure, Ranks, rank_of_last


@dataclass(frozen=True, eq=False)
class Ranking:
    """The examples' strangeness, with the new one given each label in turn.

    Attributes:
        scores: Shape (labels, examples), the strangest first. The new example is among them.
        ranks: How many are stranger than the new one, and as strange, counting itself.
        tau: The share of those ties that counts.
    """

    scores: Floats
    ranks: Ranks
    tau: float

    @property
    def p_values(self) -> Floats:
        return self.ranks.p_values(self.tau, self.scores.shape[1])

    def heights(self) -> Floats:
        """Squeeze `scores` into [0, 1], in their order. Some are negative, huge or infinite."""
        finite = self.scores[np.isfinite(self.scores)]
        excess = np.maximum(self.scores - (finite.min() if len(finite) else 0), 0)
        usual = excess[(excess > 0) & np.isfinite(excess)]
        half = np.quantile(usual, 0.75) if len(usual) else 1.0
        heights: Floats = 1 - half / (half + excess)
        return heights


def rank_newcomer(measure: Measure, X: Floats, y: Ints, label_count: int, tau: float) -> Ranking:
    """Rank the last row of `X` (n + 1, d) among all. `y` (n,) has the labels of the others."""
    scores = np.array(
        [measure.scores(X, np.append(y, label)) for label in range(label_count)], dtype=np.float64
    )
    return Ranking(np.sort(scores)[:, ::-1], rank_of_last(scores), tau)

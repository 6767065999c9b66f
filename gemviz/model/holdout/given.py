"""A model made elsewhere, known only by its scores, which are the rows' features."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.rating import SMALLEST_PROBABILITY, Scorer
from gemviz.model.wording import counted

GIVEN = "given"

Scale = Literal["probability", "percentage", "margin"]


@dataclass(frozen=True, eq=False)
class GivenScorer(Scorer):
    """Reads one column as the score of class 1 of two, or else a column for each class.

    A probability or percentage beyond its range counts as the nearer end of that range.
    """

    scale: Scale
    columns: int

    @staticmethod
    def checked(scale: Scale, columns: int, class_count: int) -> "GivenScorer":
        """Raise ValueError unless so many columns can score so many classes."""
        if max(columns, 2) != class_count:
            rule = "one column for each class"
            if class_count == 2:
                rule += ", or one for the positive class alone"
            raise ValueError(
                f"the scores of {class_count} classes must be {rule}, "
                f"got {counted(columns, 'column')}"
            )
        return GivenScorer(scale, columns)

    @property
    def class_count(self) -> int:
        return max(self.columns, 2)

    def logits(self, X: Floats) -> Floats:
        if X.shape[1] != self.columns:
            needed = counted(self.columns, "column")
            raise ValueError(f"X must have {needed} of scores, got {X.shape[1]}")
        if self.scale == "margin":
            return np.hstack((np.zeros_like(X), X)) if self.columns == 1 else X
        probabilities = X / 100 if self.scale == "percentage" else X
        if self.columns == 1:
            probabilities = np.hstack((1 - probabilities, probabilities))
        logits: Floats = np.log(probabilities.clip(SMALLEST_PROBABILITY, 1))
        return logits


def scale_of(scores: Floats) -> Scale:
    """Return the narrowest scale that holds all of the scores."""
    if scores.min() < 0 or scores.max() > 100:
        return "margin"
    return "probability" if scores.max() <= 1 else "percentage"

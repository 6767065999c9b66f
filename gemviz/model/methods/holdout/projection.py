"""A second score for rows of numbers, which orders those that a learner is equally sure of."""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.data.scaling import Scaling


class Projection(NamedTuple):
    """Scores x (d,) as (x − centre) @ weights. In a picture it cuts a tied area along a line."""

    centre: Floats
    weights: Floats

    @staticmethod
    def learned(X: Floats) -> "Projection":
        """Take a seeded direction in the standard units of the rows set aside."""
        direction = np.random.default_rng(0).normal(size=X.shape[1])
        return Projection(X.mean(axis=0), direction / Scaling.of(X).scales)

    def apply(self, X: Floats) -> Floats:
        return (X - self.centre) @ self.weights

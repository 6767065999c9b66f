"""Sequences of numbers to try the models on: one from each model, and one that fits none."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats


class NumberSource(NamedTuple):
    """A way to draw numbers. `whole_numbers` tells whether the models of counts can take them."""

    title: str
    whole_numbers: bool
    sample: Callable[[np.random.Generator, int], ArrayLike]

    def draw(self, n: int, seed: int) -> Floats:
        return np.asarray(self.sample(np.random.default_rng(seed), n), np.float64)


# A model's own source has the model's name.
NUMBER_SOURCES = {
    "gaussian": NumberSource("Gaussian draws", False, lambda rng, n: rng.normal(20, 2, n)),
    "poisson": NumberSource("Poisson counts", True, lambda rng, n: rng.poisson(6, n)),
    "geometric": NumberSource("Geometric counts", True, lambda rng, n: rng.geometric(1 / 7, n) - 1),
    "uniform": NumberSource("Uniform draws", False, lambda rng, n: rng.uniform(0, 10, n)),
    "rising": NumberSource(
        "Rising counts", True, lambda rng, n: rng.poisson(np.geomspace(2, 60, n))
    ),
}

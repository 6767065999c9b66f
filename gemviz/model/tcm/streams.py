"""Random numbers for each purpose. The theorem needs them independent of the data."""

from enum import IntEnum

import numpy as np

from gemviz.model.arrays import Floats, as_count


class Purpose(IntEnum):
    # Far from 0, 1, 2, …, which `SeedSequence.spawn` hands out to those who draw data.
    TAU = 2**31
    SIGMA = 2**31 + 1
    ORDER = 2**31 + 2


def stream(purpose: Purpose, seed: int) -> np.random.Generator:
    """Return a generator that shares nothing with `default_rng(seed)` or another purpose's."""
    seed = as_count("seed", seed, least=0)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(int(purpose),)))


def draw_taus(steps: int, seed: int) -> Floats:
    """Return the τ of a run's first steps. They lie in (0, 1], so that no p-value is 0."""
    return 1 - stream(Purpose.TAU, seed).random(steps)

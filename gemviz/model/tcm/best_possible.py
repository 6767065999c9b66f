"""The best that any valid predictor can do on a known population."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.data.population import Population
from gemviz.model.tcm.run import as_levels

# Neighbouring Fibonacci numbers give the most even lattice on a square.
LATTICE_STRIDE = 28_657
LATTICE_SIZE = 46_368
# 1 − 0.3 and 0.3 + 0.4 are one predictability, but for their last bits.
PREDICTABILITY_DECIMALS = 12


class BestRates(NamedTuple):
    """The least long-run rate of uncertain predictions, S(δ), and the greatest of empty, C(δ)."""

    uncertain: Floats
    empty: Floats


def best_guess(population: Population, X: Floats) -> tuple[Ints, Floats]:
    """Return the likeliest label ŷ(x) at each row, and its chance, the predictability f(x)."""
    chances = population.chances(X)
    return chances.argmax(axis=0), chances.max(axis=0).round(PREDICTABILITY_DECIMALS)


def best_rates(population: Population, deltas: ArrayLike) -> BestRates:
    """Return the success curve S and the empty curve C at each of `deltas`.

    >>> from gemviz.model.validation.mechanisms import MECHANISMS
    >>> np.round(best_rates(Population(MECHANISMS["square"], noise=0.1), [0.05, 0.19]), 6)
    array([[0.5, 0. ],
           [0. , 0.1]])
    """
    levels = as_levels(deltas)
    # ∫(F(β) − B)⁺ dβ is the error of guessing ŷ everywhere but on the least predictable share B.
    share = np.linspace(1, 0, LATTICE_SIZE + 1)
    error = np.append(0, np.cumsum(1 - predictabilities(population)[::-1])) / LATTICE_SIZE
    return BestRates(
        uncertain=np.interp(levels, error, share),
        empty=np.interp(levels, (share + error)[::-1], share[::-1]),
    )


@lru_cache(maxsize=8)
def predictabilities(population: Population) -> Floats:
    """Return f(x) in rising order, at points that each stand for an equal share of objects."""
    index = np.arange(LATTICE_SIZE)
    lattice = (np.column_stack((index, index * LATTICE_STRIDE % LATTICE_SIZE)) + 0.5) / LATTICE_SIZE
    return frozen_copy(np.sort(best_guess(population, population.place(lattice))[1]))

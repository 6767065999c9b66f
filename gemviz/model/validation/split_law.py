"""The law of ideal GEM's share of errors on a finite test set."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, as_count, as_probability
from gemviz.model.law import ErrorLaw

# A count divided by m and multiplied again may fall just short of itself.
ROUNDING = 1e-6


@dataclass(frozen=True)
class SplitLaw:
    """Beta-binomial(m, k, N − k) divided by m, for m `test_rows`. It mirrors `ErrorLaw`.

    >>> law = SplitLaw(n=200, k=10, test_rows=100)
    >>> law.mean, law.bound(0.95)
    (0.05, 0.1)
    """

    n: int
    k: int
    test_rows: int

    def __post_init__(self) -> None:
        ErrorLaw(self.n, self.k)
        as_count("test_rows", self.test_rows, least=1)

    @property
    def mean(self) -> float:
        return self.k / self.n

    @property
    def standard_deviation(self) -> float:
        return ErrorLaw(self.n, self.k).standard_deviation * math.sqrt(1 + self.n / self.test_rows)

    def density(self, error: ArrayLike) -> Floats:
        """Return the mass of the possible share nearest to each `error`, divided by the step."""
        nearest = self._position(np.asarray(error, dtype=np.float64) + 0.5 / self.test_rows, 1)
        return np.pad(self._masses, 1)[nearest] * self.test_rows

    def cdf(self, error: ArrayLike) -> Floats:
        """Return the probability of erring at most `error`."""
        return np.append(0, self._masses.cumsum()).clip(max=1)[self._position(error)]

    def tail(self, error: ArrayLike) -> Floats:
        """Return the probability of erring more than `error`, accurate however small it is."""
        return self._tails[self._position(error)]

    def bound(self, confidence: float, *, any_k: bool = False) -> float:
        """Return the least share that holds with this `confidence`; see `ErrorLaw.bound`."""
        allowed = (1 - as_probability("confidence", confidence)) / (self.n - 1 if any_k else 1)
        return int(np.argmax(self._tails[1:] <= allowed)) / self.test_rows

    def _position(self, error: ArrayLike, beyond: int = 0) -> Ints:
        """Count the possible shares at or below each `error`, and up to `beyond` more past 1."""
        counts = np.floor(np.asarray(error, dtype=np.float64) * self.test_rows + ROUNDING)
        positions: Ints = np.clip(counts + 1, 0, self.test_rows + 1 + beyond).astype(np.intp)
        return positions

    @cached_property
    def _masses(self) -> Floats:
        wrong = np.arange(self.test_rows + 1.0)
        right = self.test_rows - wrong
        # Up to factors that do not depend on the count.
        log = special.betaln(wrong + self.k, right + self.n - self.k)
        masses: Floats = special.softmax(log - special.betaln(wrong + 1, right + 1))
        return masses

    @cached_property
    def _tails(self) -> Floats:
        """The probability of at least 0, 1, …, m + 1 errors."""
        tails: Floats = np.append(self._masses[::-1].cumsum()[::-1], 0).clip(max=1)
        return tails

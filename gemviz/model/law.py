"""The Beta(k, N − k) law of GEM's error (Campi 2010, Theorem 1), and planning with it."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, as_count, as_probability

# Beyond this, N − k is no longer exact as a float.
LARGEST_N = 2**53


@dataclass(frozen=True)
class ErrorLaw:
    """How the probability of a wrong answer varies from one sample of `n` rows to the next.

    The law is exact for ideal GEM. Real GEM's error is never larger.

    >>> law = ErrorLaw(n=200, k=10)
    >>> law.mean, round(law.bound(0.95), 4), round(law.bound(0.95, any_k=True), 4)
    (0.05, 0.0776, 0.1198)
    """

    n: int
    k: int

    def __post_init__(self) -> None:
        as_count("n", self.n, least=2, most=LARGEST_N)
        as_count("k", self.k, least=1, most=self.n - 1)

    @property
    def mean(self) -> float:
        """The expected error, k/N (equation 4)."""
        return self.k / self.n

    @property
    def standard_deviation(self) -> float:
        return math.sqrt(self.mean * (1 - self.mean) / (self.n + 1))

    def density(self, error: ArrayLike) -> Floats:
        """Return the probability density at each `error`."""
        z = np.asarray(error, dtype=np.float64)
        inside = np.clip(z, 0, 1)
        a, b = self.k, self.n - self.k
        log = special.xlogy(a - 1, inside) + special.xlog1py(b - 1, -inside) - special.betaln(a, b)
        density: Floats = np.exp(log) * (z == inside)
        return density

    def cdf(self, error: ArrayLike) -> Floats:
        """Return the probability of erring at most `error` (equation 1)."""
        z = np.clip(np.asarray(error, dtype=np.float64), 0, 1)
        return special.betainc(self.k, self.n - self.k, z)

    def tail(self, error: ArrayLike) -> Floats:
        """Return the probability of erring more than `error`, accurate however small it is."""
        z = np.clip(np.asarray(error, dtype=np.float64), 0, 1)
        return special.betaincc(self.k, self.n - self.k, z)

    def quantile(self, probability: float) -> float:
        """Return the error that is not exceeded with this `probability`."""
        probability = as_probability("probability", probability)
        return float(special.betaincinv(self.k, self.n - self.k, probability))

    def bound(self, confidence: float, *, any_k: bool = False) -> float:
        """Return the error bound that holds with this `confidence`.

        With `any_k` it holds for all N − 1 values of k at once, by the union bound, and so also
        for a k that was picked after looking at the fits.
        """
        tail = _allowed_tail(self.n, confidence, any_k)
        return float(special.betainccinv(self.k, self.n - self.k, tail))


def largest_k(
    n: int,
    *,
    risk: float | None = None,
    confidence: float | None = None,
    mean_error: float | None = None,
    any_k: bool = False,
) -> int:
    """Return the largest k that meets a goal with `n` rows, or 0 if even k = 1 does not.

    The goal is either an error of at most `risk` with `confidence` (see `ErrorLaw.bound` for
    `any_k`), or an expected error of at most `mean_error`.

    >>> largest_k(1000, risk=0.05, confidence=0.95), largest_k(1000, mean_error=0.05)
    (39, 50)
    """
    n = as_count("n", n, least=2, most=LARGEST_N)
    meets = _goal(risk, confidence, mean_error, any_k)
    return bisect_left(range(1, n), True, key=lambda k: not meets(ErrorLaw(n, k)))


def smallest_n(
    k: int,
    *,
    risk: float | None = None,
    confidence: float | None = None,
    mean_error: float | None = None,
    any_k: bool = False,
) -> int:
    """Return the fewest rows with which `k` meets a goal, stated as for `largest_k`.

    >>> smallest_n(1, risk=0.05, confidence=0.95)
    60
    """
    k = as_count("k", k, least=1, most=LARGEST_N - 1)
    meets = _goal(risk, confidence, mean_error, any_k)
    sizes = range(k + 1, LARGEST_N + 1)
    enough = 1
    while not meets(ErrorLaw(sizes[enough - 1], k)):
        if enough == len(sizes):
            raise ValueError(f"the goal needs more than {LARGEST_N:.0e} rows")
        enough = min(2 * enough, len(sizes))
    return sizes[bisect_left(sizes[:enough], True, key=lambda n: meets(ErrorLaw(n, k)))]


def chernoff_k(n: int, *, risk: float, confidence: float) -> int:
    """Return the k of the paper's quick rule (2), or 0. It never exceeds `largest_k`.

    >>> chernoff_k(1000, risk=0.05, confidence=1 - 2.4e-5)
    14
    """
    n = as_count("n", n, least=2, most=LARGEST_N)
    tail = _allowed_tail(n, confidence, any_k=False)
    return max(0, math.floor((n - 1) * as_probability("risk", risk) / 2 + math.log(tail)))


def _allowed_tail(n: int, confidence: float, any_k: bool) -> float:
    return (1 - as_probability("confidence", confidence)) / (n - 1 if any_k else 1)


def _goal(
    risk: float | None, confidence: float | None, mean_error: float | None, any_k: bool
) -> Callable[[ErrorLaw], bool]:
    if mean_error is not None and risk is None and confidence is None and not any_k:
        most = as_probability("mean_error", mean_error)
        return lambda law: law.mean <= most
    if mean_error is None and risk is not None and confidence is not None:
        limit = as_probability("risk", risk)
        return lambda law: bool(law.tail(limit) <= _allowed_tail(law.n, confidence, any_k))
    raise ValueError("give either risk and confidence, or mean_error alone")

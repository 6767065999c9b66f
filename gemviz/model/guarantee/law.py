"""The laws of the error: Beta(k, N − k) (Campi 2010, Theorem 1), planning with it, and its kin."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, as_count, as_probability
from gemviz.model.wording import display_in_words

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

    _repr_pretty_ = display_in_words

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
        a = self.k
        b = self.n - self.k
        log = special.xlogy(a - 1, inside) + special.xlog1py(b - 1, -inside) - special.betaln(a, b)
        density: Floats = np.exp(log) * (z == inside)  # Zero outside [0, 1].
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

    def bound(self, confidence: float, *, any_k: bool = False, tries: float = 1) -> float:
        """Return the error bound that holds with this `confidence`.

        With `any_k` it holds for all N − 1 values of k at once, by the union bound, and so also
        for a k that was picked after looking at the fits. Likewise it holds for the best of so many
        `tries` of other settings.
        """
        tail = _allowed_tail(self.n, confidence, any_k, tries)
        return float(special.betainccinv(self.k, self.n - self.k, tail))


def largest_k(
    n: int,
    *,
    risk: float | None = None,
    confidence: float | None = None,
    mean_error: float | None = None,
    any_k: bool = False,
    tries: float = 1,
) -> int:
    """Return the largest k that meets a goal with `n` rows, or 0 if even k = 1 does not.

    The goal is either an error of at most `risk` with `confidence` (see `ErrorLaw.bound` for
    `any_k` and `tries`), or an expected error of at most `mean_error`.

    >>> largest_k(1000, risk=0.05, confidence=0.95), largest_k(1000, mean_error=0.05)
    (39, 50)
    """
    n = as_count("n", n, least=2, most=LARGEST_N)
    meets = _goal(risk, confidence, mean_error, any_k, tries)
    return bisect_left(range(1, n), True, key=lambda k: not meets(ErrorLaw(n, k)))


def smallest_n(
    k: int,
    *,
    risk: float | None = None,
    confidence: float | None = None,
    mean_error: float | None = None,
    any_k: bool = False,
    tries: float = 1,
) -> int:
    """Return the fewest rows with which `k` meets a goal, stated as for `largest_k`.

    >>> smallest_n(1, risk=0.05, confidence=0.95)
    60
    """
    k = as_count("k", k, least=1, most=LARGEST_N - 1)
    meets = _goal(risk, confidence, mean_error, any_k, tries)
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


def _allowed_tail(n: int, confidence: float, any_k: bool, tries: float = 1) -> float:
    """Return the allowed chance of failure, shared among the `tries` and any values of k."""
    if not tries >= 1:
        raise ValueError(f"tries must be at least 1, got {tries!r}")
    return (1 - as_probability("confidence", confidence)) / (n - 1 if any_k else 1) / tries


def _goal(
    risk: float | None,
    confidence: float | None,
    mean_error: float | None,
    any_k: bool,
    tries: float,
) -> Callable[[ErrorLaw], bool]:
    """Return a test of whether a law meets the goal."""
    if mean_error is not None and risk is None and confidence is None and not any_k:
        most = as_probability("mean_error", mean_error)
        return lambda law: law.mean <= most
    if mean_error is None and risk is not None and confidence is not None:
        limit = as_probability("risk", risk)
        return lambda law: bool(law.tail(limit) <= _allowed_tail(law.n, confidence, any_k, tries))
    raise ValueError("give either risk and confidence, or mean_error alone")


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

    def bound(self, confidence: float, *, any_k: bool = False, tries: float = 1) -> float:
        """Return the least share that holds with this `confidence`; see `ErrorLaw.bound`."""
        allowed = _allowed_tail(self.n, confidence, any_k, tries)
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


def littlestone_warmuth_bound(n: int, support: int, *, confidence: float | None) -> float:
    """Return (d·ln(e·n/d) + ln(n/δ)) / (n − d), where d is `support` and δ is 1 − `confidence`.

    With that confidence it bounds the error of an SVM that gets all `n` rows right with d support
    vectors. It may exceed 1. A `confidence` of None leaves out ln(n/δ), as the slides' figures do.

    >>> round(littlestone_warmuth_bound(7291, 274, confidence=None), 2)
    0.17
    """
    n = as_count("n", n, least=2, most=LARGEST_N)
    support = as_count("support", support, least=1, most=n - 1)
    cost = support * (1 + math.log(n / support))
    if confidence is not None:
        cost += math.log(n) - math.log1p(-as_probability("confidence", confidence))
    return cost / (n - support)


def law_name(law: ErrorLaw | SplitLaw, mirrored: bool = False) -> str:
    """Name a law or, if `mirrored`, that of one minus the error."""
    if isinstance(law, SplitLaw):
        return f"Beta-binomial({law.test_rows}, {law.k}, {law.n - law.k})"
    return f"Beta({law.n - law.k}, {law.k})" if mirrored else f"Beta({law.k}, {law.n - law.k})"

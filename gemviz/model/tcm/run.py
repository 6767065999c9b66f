"""The record of a run, from which the results at every significance level δ follow."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import Floats, Ints, Mask, as_count, frozen_copy
from gemviz.model.wording import display_in_words


class Counts(NamedTuple):
    """How many regions so far missed the true label, held several labels, and held none."""

    errors: Ints
    uncertain: Ints
    empty: Ints


class Rates(NamedTuple):
    """The same as `Counts`, as shares of the steps."""

    errors: Floats
    uncertain: Floats
    empty: Floats


class ClassErrors(NamedTuple):
    """For each label, the steps at which it was the true one, and those of them that missed it."""

    steps: Ints
    errors: Ints

    def far_worse(self, delta: float) -> int | None:
        """Return the label missed most often, of those far above `delta` and not by chance."""
        rates = self.errors / np.maximum(self.steps, 1)
        chances = special.bdtrc(self.errors - 1, self.steps, delta)
        stands_out = (rates >= FAR_WORSE * delta) & (chances * len(rates) <= FALSE_WARNING_RATE)
        return int(np.argmax(rates * stands_out)) if stands_out.any() else None


# A class fares far worse if it is missed at this many times δ, or more.
FAR_WORSE = 1.5
# The highest probability that any class is said to, if each is missed at the rate δ.
FALSE_WARNING_RATE = 0.01


@dataclass(frozen=True, eq=False)
class TcmRun:
    """What a TCM said at each step, and what was true. Steps are counted from 0.

    Attributes:
        labels: The possible labels, in the order of the columns.
        p_values: Shape (steps, labels).
        truth: Each step's true label, as an index into `labels`.
        taus: The τ in each step's p-values: all 1 in a deterministic run.
        log_martingale: The natural log of the simple mixture after each step. It comes from
            randomised p-values even in a deterministic run.
    """

    labels: tuple[Hashable, ...]
    p_values: Floats = field(repr=False)
    truth: Ints = field(repr=False)
    taus: Floats = field(repr=False)
    log_martingale: Floats = field(repr=False)

    _repr_pretty_ = display_in_words

    def __len__(self) -> int:
        return len(self.truth)

    def first(self, steps: int) -> "TcmRun":
        """Return the run as it stood after so many steps."""
        early = slice(steps)
        return TcmRun(
            self.labels,
            self.p_values[early],
            self.truth[early],
            self.taus[early],
            self.log_martingale[early],
        )

    @cached_property
    def true_p_values(self) -> Floats:
        """The true label's p-value at each step."""
        return frozen_copy(self.p_values[np.arange(len(self)), self.truth])

    def regions(self, delta: float) -> Mask:
        """Mark the labels that each step predicts at significance `delta`: (steps, labels)."""
        return self.p_values > as_level(delta)

    def counts(self, delta: float) -> Counts:
        """Return the totals after each step. An empty region is also an error."""
        delta = as_level(delta)
        return Counts(
            errors=np.cumsum(self.true_p_values <= delta),
            uncertain=np.cumsum(self._second_largest > delta),
            empty=np.cumsum(self._largest <= delta),
        )

    def errors_by_class(self, delta: float) -> ClassErrors:
        """Count each label's steps, and the errors among them."""
        missed = self.truth[self.true_p_values <= as_level(delta)]
        count = len(self.labels)
        return ClassErrors(
            np.bincount(self.truth, minlength=count), np.bincount(missed, minlength=count)
        )

    def rates(self, deltas: ArrayLike, steps: int | None = None) -> Rates:
        """Return the rates at each of `deltas` over the first `steps` or all; 0 for no steps."""
        levels = as_levels(deltas)
        n = len(self) if steps is None else as_count("steps", steps, least=0, most=len(self))
        missed, narrow, empty = (
            np.sort(p[:n]).searchsorted(levels, "right")
            for p in (self.true_p_values, self._second_largest, self._largest)
        )
        return Rates(missed / max(n, 1), (n - narrow) / max(n, 1), empty / max(n, 1))

    def confidence(self, step: int) -> float:
        """Return the largest 1 − δ at which the region holds at most one label."""
        return 1 - float(self._second_largest[self._as_step(step)])

    def credibility(self, step: int) -> float:
        """Return the largest p-value: the least δ at which the region is empty."""
        return float(self._largest[self._as_step(step)])

    @cached_property
    def _two_largest(self) -> tuple[Floats, Floats]:
        """The largest and the second largest p-value at each step."""
        first, second = np.zeros((2, len(self)))
        for column in self.p_values.T:
            second = np.maximum(second, np.minimum(first, column))
            first = np.maximum(first, column)
        return first, second

    @property
    def _largest(self) -> Floats:
        return self._two_largest[0]

    @property
    def _second_largest(self) -> Floats:
        return self._two_largest[1]

    def _as_step(self, step: int) -> int:
        return as_count("step", step, least=0, most=len(self) - 1)


BAND_TAIL = 0.025
# `special.bdtr` counts in C integers.
MAX_BAND_STEPS = 2**31 - 1


def as_levels(deltas: ArrayLike) -> Floats:
    """Return `deltas` as floats from 0 to 1. The ends are allowed, for curves to reach them."""
    levels = np.asarray(deltas)
    if levels.dtype.kind not in "iuf" or not ((levels >= 0) & (levels <= 1)).all():
        raise ValueError(f"delta must lie from 0 to 1, got {deltas!r}")
    return levels.astype(np.float64)


def as_level(delta: float) -> float:
    """Return `delta` as one float from 0 to 1."""
    if np.ndim(delta):
        raise ValueError(f"delta must be one number, got {delta!r}")
    return float(as_levels(delta))


def error_band(steps: ArrayLike, delta: float) -> tuple[Ints, Ints]:
    """Return the 2.5% and 97.5% quantiles of the error count after each number of `steps`.

    At any one step, a randomised TCM's count lies in the band, ends included, with probability at
    least 95%. A whole run may well stray outside now and then.

    >>> error_band([100, 1000], 0.05)
    (array([ 1, 37]), array([10, 64]))
    """
    delta = as_level(delta)
    n = np.asarray(steps)
    if (
        n.dtype.kind not in "iuf"
        or not ((n >= 0) & (n <= MAX_BAND_STEPS) & (n == np.floor(n))).all()
    ):
        raise ValueError(f"steps must be whole numbers from 0 to {MAX_BAND_STEPS}, got {steps!r}")
    n = n.astype(np.intp)
    return _binomial_quantile(BAND_TAIL, n, delta), _binomial_quantile(1 - BAND_TAIL, n, delta)


def _binomial_quantile(probability: float, n: Ints, delta: float) -> Ints:
    """Find the least count whose distribution function reaches `probability`, by bisection."""
    # By Cantelli's inequality, neither tail holds 2.5% beyond √39 standard deviations.
    margin = 7 * np.sqrt(n * delta * (1 - delta)) + 1
    low: Ints = np.maximum(n * delta - margin, 0).astype(np.intp)
    high = np.minimum(n * delta + margin, n).astype(np.intp)
    while (low < high).any():
        middle = (low + high) // 2
        reached = special.bdtr(middle, n, delta) >= probability
        low = np.where(reached, low, middle + 1)
        high = np.where(reached, middle, high)
    return low

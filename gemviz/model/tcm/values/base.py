"""What a model of numbers is: the law of the last value, given a statistic that includes it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask


class Past(NamedTuple):
    """For each of some steps, all that the models need to know of the values before it.

    Attributes:
        spread: The root of the sum of the squared deviations from the mean.
    """

    size: Floats
    total: Floats
    mean: Floats
    spread: Floats
    largest: Floats

    @classmethod
    def before_each(cls, values: Floats) -> "Past":
        def earlier(running: Floats) -> Floats:
            return np.concatenate(([0.0], running[:-1]))

        size = np.arange(len(values), dtype=np.float64)
        # Welford's recurrence, about the first value: sums of squares would cancel.
        shifted = values - values[0]
        mean = earlier(shifted.cumsum() / (size + 1))
        spread = earlier(np.hypot.accumulate((shifted - mean) * np.sqrt(size / (size + 1))))
        total, largest = earlier(values.cumsum()), earlier(np.maximum.accumulate(values))
        return cls(size, total, values[0] + mean, spread, largest)

    def at(self, steps: Ints) -> "Past":
        return Past(*(column[steps] for column in self))


class Band(NamedTuple):
    """The ends of each step's prediction, which may be infinite. Both are NaN if it is empty."""

    low: Floats
    high: Floats

    def only_where(self, filled: Mask) -> "Band":
        return Band(np.where(filled, self.low, np.nan), np.where(filled, self.high, np.nan))


class ValueModel(ABC):
    """A repetitive structure with its strangeness measure. Arrays have one entry for each step.

    Attributes:
        title: The model's name within a sentence.
        rule: What `allows` accepts, in words.
        whole_numbers: Whether its values are counts.
    """

    title: str
    rule: str
    whole_numbers = False

    @abstractmethod
    def allows(self, values: Floats) -> Mask:
        """Mark the values that the model can take."""

    @abstractmethod
    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        """Return the chances of a value stranger than each of these, and at least as strange."""

    @abstractmethod
    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        """Return the ends of the interval of values whose p-value is above `delta`."""

    def p_values(self, past: Past, values: Floats, taus: Floats) -> Floats:
        stranger, as_strange = self.tails(past, values)
        # The martingale takes logs, so a tail must not underflow to 0.
        return np.clip(stranger + taus * (as_strange - stranger), np.finfo(np.float64).tiny, 1)

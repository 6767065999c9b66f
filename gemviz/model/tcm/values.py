"""Predicting each number of a sequence from those before it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from gemviz.model.arrays import (
    LARGEST_COORDINATE,
    Floats,
    Ints,
    Mask,
    as_count,
    as_probability,
    check_present,
    frozen_copy,
)
from gemviz.model.tcm.martingale import draw_taus, log_simple_mixture
from gemviz.model.tcm.run import as_level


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
        """Summarise, for each step, the values that come before it."""

        def earlier(running: Floats) -> Floats:
            return np.concatenate(([0.0], running[:-1]))

        size = np.arange(len(values), dtype=np.float64)
        # Welford's recurrence, about the first value: sums of squares would cancel.
        shifted = values - values[0]
        mean = earlier(shifted.cumsum() / (size + 1))
        spread = earlier(np.hypot.accumulate((shifted - mean) * np.sqrt(size / (size + 1))))
        total = earlier(values.cumsum())
        largest = earlier(np.maximum.accumulate(values))
        return cls(size, total, values[0] + mean, spread, largest)

    def at(self, steps: Ints) -> "Past":
        return Past(*(column[steps] for column in self))


class Band(NamedTuple):
    """The ends of each step's prediction, which may be infinite. Both are NaN if it is empty."""

    low: Floats
    high: Floats

    def only_where(self, filled: Mask) -> "Band":
        """Return the band, made empty at the steps that are not `filled`."""
        return Band(np.where(filled, self.low, np.nan), np.where(filled, self.high, np.nan))


class ValueModel(ABC):
    """A repetitive structure with its strangeness measure. Arrays have one entry for each step.

    Attributes:
        title: The model's name within a sentence.
        rule: What `allows` accepts, in words.
        whole_numbers: Whether its values are counts.
        strangeness: Which values are strange, as a sentence.
    """

    title: str
    rule: str
    whole_numbers = False
    strangeness = "A value is strange if it lies far from the mean."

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


class Gaussian(ValueModel):
    """Given their mean and spread, the values are uniform on a sphere. Far ones are strange.

    Until two earlier values differ there is no scale to judge by, and all values tie.
    """

    title = "Gaussian"
    rule = f"numbers of size at most {LARGEST_COORDINATE:g}"

    def allows(self, values: Floats) -> Mask:
        return np.abs(values) <= LARGEST_COORDINATE

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        scaled, freedom, scale = _student(past)
        with np.errstate(over="ignore"):
            tail = 2 * special.stdtr(freedom, -np.abs(values - past.mean) / scale)
        return np.where(scaled, tail, 0.0), np.where(scaled, tail, 1.0)

    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        scaled, freedom, scale = _student(past)
        reach = np.where(scaled, scale * np.abs(special.stdtrit(freedom, delta / 2)), np.inf)
        return Band(past.mean - reach, past.mean + reach).only_where(scaled | (taus > delta))


def _student(past: Past) -> tuple[Mask, Floats, Floats]:
    """Return where the next value follows Student's law, and its degrees of freedom and scale."""
    scaled = past.spread > 0
    freedom = np.maximum(past.size - 1, 1)
    scale = past.spread * np.sqrt((1 + 1 / (freedom + 1)) / freedom)
    return scaled, freedom, np.where(scale > 0, scale, 1.0)


class Uniform(ValueModel):
    """On [0, θ]. The last of n values is their maximum with chance 1/n, or else uniform below it.

    Large values are strange.
    """

    title = "uniform"
    strangeness = "A value is strange if it is large."
    rule = f"numbers from 0 to {LARGEST_COORDINATE:g}"

    def allows(self, values: Floats) -> Mask:
        return (values >= 0) & (values <= LARGEST_COORDINATE)

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        n = past.size + 1
        below = values < past.largest
        share = np.divide(values, past.largest, out=np.zeros(len(n)), where=below)
        tail = 1 - share * past.size / n
        # If the maximum is 0, so is every value.
        at_maximum = np.where(values > 0, 1 / n, 1.0)
        return np.where(below, tail, 0.0), np.where(below, tail, at_maximum)

    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        n = past.size + 1
        share = np.minimum((1 - delta) * n / np.maximum(past.size, 1), 1)
        high = np.where(taus / n > delta, np.inf, share * past.largest)
        return Band(np.zeros(len(n)), high).only_where((past.largest > 0) | (taus > delta))


# Sums, and products with the number of steps, then stay exact as floats.
LARGEST_COUNT = 10**6
# A band that reaches this far is taken to have no end.
ENDLESS = 2.0**52
# From here up, two terms of Stirling's series are right to 1e-13.
STIRLING_FROM = 100


class _CountModel(ValueModel):
    """A model of whole numbers, whose band is found by search."""

    rule = f"whole numbers from 0 to {LARGEST_COUNT:,}"
    whole_numbers = True

    def allows(self, values: Floats) -> Mask:
        allowed: Mask = (values >= 0) & (values <= LARGEST_COUNT) & (values == np.floor(values))
        return allowed

    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        def predicted(values: Floats) -> Mask:
            return self.p_values(past, values, taus) > delta

        def last_predicted(inside: Floats, outside: Floats) -> Floats:
            """Bisect between values that are predicted and values that are not."""
            unsettled = np.abs(outside - inside) > 1
            while unsettled.any():
                middle = np.where(unsettled, (inside + outside) // 2, inside)
                holds = predicted(middle)
                inside = np.where(holds, middle, inside)
                outside = np.where(holds, outside, middle)
                unsettled = np.abs(outside - inside) > 1
            return inside

        centre = self._least_strange(past)
        peak = np.where(predicted(np.floor(centre)), np.floor(centre), np.ceil(centre))
        # The first value ties with all others, so there is no end to search for.
        beyond = np.where(past.size > 0, peak + 1, ENDLESS)
        short = predicted(beyond) & (beyond < ENDLESS)
        while short.any():
            beyond = np.where(short, np.minimum(2 * beyond, ENDLESS), beyond)
            short = predicted(beyond) & (beyond < ENDLESS)
        endless = beyond == ENDLESS
        low = last_predicted(peak, np.full(len(peak), -1.0))
        high = last_predicted(peak, np.where(endless, peak, beyond))
        return Band(low, np.where(endless, np.inf, high)).only_where(predicted(peak))

    @abstractmethod
    def _least_strange(self, past: Past) -> Floats:
        """Return the place from which the p-values fall on both sides."""


class Poisson(_CountModel):
    """Given the sum t of n values, the last is Binomial(t, 1/n). Strangeness is |n·z − t|."""

    title = "Poisson"

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        n = past.size + 1
        total = past.total + values

        def chance_of_gap(gap: Floats) -> Floats:
            """Return the chance that |n·Z − t| is at least this whole number."""
            low = (total - gap) // n
            high = -((total + gap) // -n)  # Rounded up.
            # Z ≤ low means that the other values hold at least t − low.
            tails = _at_least(high, total, 1 / n) + _at_least(total - low, total, past.size / n)
            return np.where(gap > 0, tails, 1.0)

        own = np.abs(n * values - total)
        return chance_of_gap(own + 1), chance_of_gap(own)

    def _least_strange(self, past: Past) -> Floats:
        return past.total / np.maximum(past.size, 1)


def _at_least(count: Floats, trials: Floats, chance: Floats) -> Floats:
    """Return the upper tail of the binomial law."""
    tail = special.betainc(np.maximum(count, 1), np.maximum(trials - count + 1, 1), chance)
    return np.where(count > trials, 0.0, np.where(count <= 0, 1.0, tail))


class Geometric(_CountModel):
    """On 0, 1, …. Given the sum, all ways to split it are equally likely. Large is strange."""

    title = "geometric"
    strangeness = Uniform.strangeness

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        # With m earlier values of sum s, C(s + m, m) of the C(s + z + m, m) splits end in ≥ z.
        m = past.size
        s = past.total
        as_strange = np.exp(_log_rising(s + 1, m) - _log_rising(s + values + 1, m))
        return as_strange * s / np.maximum(s + m, 1), as_strange

    def _least_strange(self, past: Past) -> Floats:
        return np.zeros(len(past.size))


def _log_rising(a: Floats, m: Floats) -> Floats:
    """Return ln Γ(a + m) − ln Γ(a), whose two terms would cancel when a is large."""
    leading = (a - 0.5) * np.log1p(m / a) + m * (np.log(a + m) - 1)
    log: Floats = leading + _stirling_error(a + m) - _stirling_error(a)
    return log


def _stirling_error(x: Floats) -> Floats:
    direct = special.gammaln(x) - (x - 0.5) * np.log(x) + x - np.log(2 * np.pi) / 2
    return np.where(x < STIRLING_FROM, direct, 1 / (12 * x) - 1 / (360 * x**3))


MODELS: dict[str, ValueModel] = {
    "gaussian": Gaussian(),
    "poisson": Poisson(),
    "geometric": Geometric(),
    "uniform": Uniform(),
}


MAX_VALUES = 1_000_000


@dataclass(frozen=True, eq=False)
class ValueRun:
    """How a TCM fared on a sequence of numbers. Each array has one entry for each step.

    Attributes:
        model: The model's name.
        p_values: The p-values of the true `values`.
        taus: The τ in each p-value: all 1 in a deterministic run.
        log_martingale: The natural log of the simple mixture, which bets against the model. It
            comes from randomised p-values even in a deterministic run.
    """

    model: str
    values: Floats = field(repr=False)
    p_values: Floats = field(repr=False)
    taus: Floats = field(repr=False)
    log_martingale: Floats = field(repr=False)

    def __len__(self) -> int:
        return len(self.values)

    def first(self, steps: int) -> "ValueRun":
        """Return the run as it stood after so many steps."""
        arrays = self.values, self.p_values, self.taus, self.log_martingale
        return ValueRun(self.model, *(array[:steps] for array in arrays))

    @property
    def true_p_values(self) -> Floats:
        """The same as `p_values`, under the name that a `TcmRun` has for them."""
        return self.p_values

    def errors(self, delta: float) -> Mask:
        """Mark the steps whose value fell outside the prediction at significance `delta`."""
        return self.p_values <= as_level(delta)

    def band(self, delta: float, every: int = 1) -> Band:
        """Return `low` and `high`, the ends of the prediction at steps 0, `every`, 2·`every`, ….

        They may be infinite, and are NaN where it is empty. For counts they belong to it.
        """
        steps = np.arange(0, len(self), as_count("every", every, least=1))
        return self._band_at(steps, delta)

    def prediction(self, step: int, delta: float) -> tuple[float, float]:
        """Return the two ends of the `band` at one step."""
        (low,), (high,) = self._band_at(np.array([step]), delta)
        return float(low), float(high)

    def p_values_of(self, step: int, candidates: Floats) -> Floats:
        """Return the p-value that each of the `candidates` would have got at a step."""
        steps = np.full(len(candidates), step)
        return MODELS[self.model].p_values(self._past.at(steps), candidates, self.taus[steps])

    def chances(self, step: int) -> tuple[float, float]:
        """Return the chance of a value stranger than a step's own, and of one that ties with it."""
        steps = np.array([step])
        (stranger,), (as_strange,) = MODELS[self.model].tails(
            self._past.at(steps), self.values[steps]
        )
        return float(stranger), max(float(as_strange - stranger), 0.0)

    @cached_property
    def _past(self) -> Past:
        return Past.before_each(self.values)

    def _band_at(self, steps: Ints, delta: float) -> Band:
        past = self._past.at(steps)
        return MODELS[self.model].band(past, self.taus[steps], as_probability("delta", delta))


def run_value_tcm(
    values: ArrayLike, model: str, *, randomised: bool = True, seed: int = 0
) -> ValueRun:
    """Predict each of `values` (n,) from those before it, whatever the model's parameters are.

    `model` is "gaussian", "poisson", "geometric" or "uniform". The options are as for `run_tcm`.

    >>> run = run_value_tcm([4, 10, 2, 5], "uniform", randomised=False)
    >>> run.p_values.round(3), run.band(0.3).high
    (array([1.   , 0.5  , 0.867, 0.625]), array([       inf,        inf,        inf, 9.33333333]))
    """
    if not isinstance(model, str) or model not in MODELS:
        raise ValueError(f"model must be one of {', '.join(MODELS)}, got {model!r}")
    numbers = _as_values(values, model)
    past = Past.before_each(numbers)
    taus = draw_taus(len(numbers), seed)
    p_values = MODELS[model].p_values(past, numbers, taus)
    log_martingale = log_simple_mixture(p_values)
    if not randomised:
        taus = np.ones(len(numbers))
        p_values = MODELS[model].p_values(past, numbers, taus)
    return ValueRun(
        model,
        values=frozen_copy(numbers),
        p_values=frozen_copy(p_values),
        taus=frozen_copy(taus),
        log_martingale=frozen_copy(log_martingale),
    )


def _as_values(values: ArrayLike, model: str) -> Floats:
    check_present("values", values)
    try:
        if np.iscomplexobj(values):
            raise TypeError("some are complex")
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"values must be real numbers: {error}") from None
    if numbers.ndim != 1 or not 1 <= len(numbers) <= MAX_VALUES:
        raise ValueError(
            f"values must have shape (n,), with n from 1 to {MAX_VALUES:,}, got {numbers.shape}"
        )
    allowed = MODELS[model].allows(numbers)
    if not allowed.all():
        row = int(allowed.argmin())
        raise ValueError(
            f"values must be {MODELS[model].rule} in the {MODELS[model].title} model, "
            f"got {numbers[row]} in row {row}"
        )
    return numbers

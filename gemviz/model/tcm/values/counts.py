"""The Poisson and geometric models, whose statistic is the sum."""

from abc import abstractmethod

import numpy as np
from scipy import special

from gemviz.model.arrays import Floats, Mask
from gemviz.model.tcm.values.base import Band, Past, ValueModel

# Sums, and products with the number of steps, then stay exact as floats.
LARGEST_COUNT = 10**6
# A band that reaches this far is taken to have no end.
ENDLESS = 2.0**52
# From here up, two terms of Stirling's series are right to 1e-13.
STIRLING_FROM = 100


class _CountModel(ValueModel):
    rule = f"whole numbers from 0 to {LARGEST_COUNT:,}"
    whole_numbers = True

    def allows(self, values: Floats) -> Mask:
        allowed: Mask = (values >= 0) & (values <= LARGEST_COUNT) & (values == np.floor(values))
        return allowed

    def band(self, past: Past, taus: Floats, delta: float) -> Band:
        def predicted(values: Floats) -> Mask:
            return self.p_values(past, values, taus) > delta

        def last_predicted(inside: Floats, outside: Floats) -> Floats:
            while (unsettled := np.abs(outside - inside) > 1).any():
                middle = np.where(unsettled, (inside + outside) // 2, inside)
                holds = predicted(middle)
                inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
            return inside

        centre = self._least_strange(past)
        peak = np.where(predicted(np.floor(centre)), np.floor(centre), np.ceil(centre))
        # The first value ties with all others, so there is no end to search for.
        beyond = np.where(past.size > 0, peak + 1, ENDLESS)
        while (short := predicted(beyond) & (beyond < ENDLESS)).any():
            beyond = np.where(short, np.minimum(2 * beyond, ENDLESS), beyond)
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
        n, total = past.size + 1, past.total + values

        def chance_of_gap(gap: Floats) -> Floats:
            """Return the chance that |n·Z − t| is at least this whole number."""
            low, high = (total - gap) // n, -((total + gap) // -n)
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

    def tails(self, past: Past, values: Floats) -> tuple[Floats, Floats]:
        # With m earlier values of sum s, C(s + m, m) of the C(s + z + m, m) splits end in ≥ z.
        m, s = past.size, past.total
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

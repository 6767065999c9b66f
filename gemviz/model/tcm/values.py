"""Predicting each number of a sequence from those before it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, Mask, as_count, as_probability, check_present, frozen_copy
from gemviz.model.tcm.martingale import draw_taus, log_simple_mixture
from gemviz.model.tcm.run import as_level
from gemviz.model.tcm.value_models import MODELS, Band, Past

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

    def errors(self, delta: float) -> Mask:
        """Mark the steps whose value fell outside the prediction at significance `delta`."""
        return self.p_values <= as_level(delta)

    def band(self, delta: float, every: int = 1) -> Band:
        """Return `low` and `high`, the ends of the prediction at steps 0, `every`, 2·`every`, ….

        They may be infinite, and are NaN where it is empty. For counts they belong to it.
        """
        steps = np.arange(0, len(self), as_count("every", every, least=1))
        past = Past.before_each(self.values).at(steps)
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

"""The reasons why a guarantee is less than it seems, in the words that are used everywhere."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from gemviz.files.tables.roles import MOST_CLASSES
from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.dataset import Dataset
from gemviz.model.tcm.online import run_tcm
from gemviz.model.tcm.order import FALSE_BLOCKS_RATE, alarm_step, labels_come_in_blocks

# The martingale compares every pair of rows, so it is given at most this many, evenly spaced.
MOST_ROWS_TESTED_FOR_DRIFT = 1000

# What a caveat makes of the guarantee. Without an effect it may hold, but need not.
Effect = Literal["", "approximate", "illustrative"]


class Caveat(NamedTuple):
    """`name` is for programs, `title` for a badge, and `text` for a reader."""

    name: str
    title: str
    text: str
    effect: Effect = ""


EDITED = Caveat(
    "edited",
    "placed or edited points",
    "Points were placed or edited, so the guarantee is only illustrative: it needs random draws.",
    "illustrative",
)
START_CHOSEN = Caveat(
    "start_chosen",
    "chosen start",
    "The starting point was chosen, so the guarantee is only illustrative: it needs a start "
    "that was fixed before seeing the points.",
    "illustrative",
)
STANDARDISED = Caveat(
    "standardised",
    "standardised",
    "The features were standardised on the training points, which the theorem does not cover, "
    "so the guarantee is approximate.",
    "approximate",
)
ORDER = "order_not_random"


def of_hand_edits(points: Dataset) -> tuple[Caveat, ...]:
    return tuple(caveat for caveat in (EDITED, START_CHOSEN) if caveat.name in points.hand_edits)


def of_order(sign: str) -> tuple[Caveat, ...]:
    """Return the caveat for a `sign` that the order is not random, or none without a sign."""
    text = f"The order does not look random: {sign}."
    return (Caveat(ORDER, "order not random", text),) if sign else ()


def of_ties(text: str, approximate: bool) -> tuple[Caveat, ...]:
    """Return the caveat that says what ties did, or none if `text` is empty."""
    return (Caveat("tied", "tied points", text, "approximate" if approximate else ""),) * bool(text)


def caveat_texts(caveats: Iterable[Caveat]) -> list[str]:
    return [caveat.text for caveat in caveats]


def caveat_fields(caveats: Iterable[Caveat]) -> list[dict[str, str]]:
    return [{"name": caveat.name, "text": caveat.text} for caveat in caveats]


def sorting_column(label: str, y: Ints, columns: dict[str, Floats]) -> str:
    """Name the `label` if it groups the rows, or else a column that sorts them, if any does."""
    # The test for blocks takes a pass for each class.
    if labels_come_in_blocks(np.minimum(y, MOST_CLASSES)):
        return label
    rate = FALSE_BLOCKS_RATE / len(columns)
    return next((name for name, values in columns.items() if _is_sorted(values, rate)), "")


def drifts(X: Floats, y: Ints) -> bool:
    """Tell whether TCM's martingale sounds its alarm, as it does in 1% of random orders at most."""
    step = math.ceil(len(y) / MOST_ROWS_TESTED_FOR_DRIFT)
    return (
        alarm_step(run_tcm(X[::step], np.minimum(y[::step], MOST_CLASSES)).log_martingale)
        is not None
    )


def _is_sorted(numbers: Floats, false_alarm_rate: float) -> bool:
    values = numbers[np.isfinite(numbers)]
    if (values[1:] < values[:-1]).any() and (values[1:] > values[:-1]).any():
        return False
    # Of the n! orders, those that only exchange equal values are sorted too, either way up.
    repeats = np.unique(values, return_counts=True)[1]
    log_chance = math.log(2) + special.gammaln(repeats + 1).sum() - math.lgamma(len(values) + 1)
    return bool(log_chance <= math.log(false_alarm_rate))

"""Tables whose rows are square pictures, with one column for each pixel, line after line."""

import math

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.data.dataset import Dataset

SHORTEST_SIDE = 4
ROWS_LOOKED_AT = 500
# Pixels that touch must be correlated by this much more than those half a picture apart.
CLEAR_LEAD = 0.2


def picture_side(dataset: Dataset) -> int:
    """Return the side of the square that the measured features fill, or 0 if they fill none."""
    count = len(dataset.measured)
    side = math.isqrt(count)
    return side if side >= SHORTEST_SIDE and side * side == count else 0


def pixels_of(dataset: Dataset) -> Floats:
    """Return the rows as pictures (n, side, side), from 0 to 1. A gap is 0."""
    side = picture_side(dataset)
    values = _measured_values(dataset, len(dataset))
    lowest = np.nanmin(values)
    shades: Floats = np.nan_to_num((values - lowest) / ((np.nanmax(values) - lowest) or 1.0))
    return shades.reshape(-1, side, side)


def looks_like_pictures(dataset: Dataset) -> bool:
    """Tell whether pixels that would touch, across and down, are alike. This guess is ours.

    In a smooth series, such as a spectrum, only the columns that are side by side are.
    """
    side = picture_side(dataset)
    if not side or len(dataset) < 2:
        return False
    values = np.nan_to_num(_measured_values(dataset, ROWS_LOOKED_AT))
    spreads = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / np.where(spreads > 0, spreads, 1.0)

    def correlation(lag: int) -> float:
        return float((standard[:, :-lag] * standard[:, lag:]).mean())

    return min(correlation(1), correlation(side)) > correlation(side // 2) + CLEAR_LEAD


def _measured_values(dataset: Dataset, rows: int) -> Floats:
    measured = set(dataset.measured)
    return dataset.X[:rows, [name in measured for name in dataset.feature_names]]

"""Turns the values of a field into 0xAARRGGBB pixels."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from gemviz.model.arrays import Floats
from gemviz.ui.theme import Theme

WRONG_OPACITY = 0.75


def wrong_colours(chance: Floats, theme: Theme) -> NDArray[np.uint32]:
    """Shade places by their chance of a wrong answer."""
    opacity = (255 * WRONG_OPACITY * chance).astype(np.uint32)
    return opacity << np.uint32(24) | np.uint32(QColor(theme.error).rgb() & 0xFFFFFF)


def tcm_colours(p_values: Floats, delta: float, theme: Theme) -> NDArray[np.uint32]:
    """Colour places by their predicted set: one label, several, or none."""
    labels = p_values.shape[-1]
    palette = np.full(2**labels, QColor(theme.uncertain).rgba(), dtype=np.uint32)
    palette[0] = QColor(theme.empty).rgba()
    sets = np.zeros(p_values.shape[:-1], dtype=np.intp)
    for label in range(labels):
        palette[2**label] = theme.fill(label).rgba()
        sets += (p_values[..., label] > delta) * 2**label
    return palette[sets]

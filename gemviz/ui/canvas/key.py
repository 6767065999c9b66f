"""The entries of the canvas's legend."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from gemviz.model.arrays import Floats
from gemviz.state.scene import Scene
from gemviz.ui.canvas import symbols
from gemviz.ui.canvas.marks_layer import ball_pen
from gemviz.ui.canvas.regions_layer import paint_unknown
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

WRONG_OPACITY = 0.75


def wrong_colours(chance: Floats, theme: Theme) -> NDArray[np.uint32]:
    """Shade places by their chance of a wrong answer."""
    opacity = (255 * WRONG_OPACITY * chance).astype(np.uint32)
    return opacity << np.uint32(24) | np.uint32(QColor(theme.error).rgb() & 0xFFFFFF)


def key_of(scene: Scene, theme: Theme) -> list[Entry]:
    if scene.regions and scene.fit is None:
        return [_class_entry(scene, 0, theme)]
    entries = [
        *(_class_entry(scene, label, theme) for label in (0, 1)),
        Entry(
            "unknown",
            lambda painter, area: paint_unknown(painter, area, theme),
            "No region covers this area, so GEM gives no answer here. That is not an error.",
        ),
        Entry(
            "starting point",
            symbols.start_symbol(theme).swatch,
            "The first row of the data. The first region grows from it.",
        ),
        Entry(
            "support point",
            symbols.support_symbol(theme).swatch,
            "A point that stopped a region of the other class. GEM ends when it has k of them. "
            "The paper calls this set Q.",
        ),
        Entry(
            "base of a region",
            symbols.base_symbol(theme).swatch,
            "Each region grows from a base: the furthest of the points that stopped the last one.",
        ),
    ]
    if scene.faded is not None:
        ring = symbols.spotlight_symbol(theme, size=16)
        entries.append(Entry("next to grow", ring.swatch, "The base of the next region."))
    if scene.wrong_chance:
        swatch = fill_swatch(translucent(theme.error, WRONG_OPACITY))
        about = "Where the answer is wrong. With noisy labels, the stronger the likelier."
        entries.append(Entry("wrong label", swatch, about))
    if scene.mistakes is not None:
        about = "A held-out row that got a wrong answer."
        entries.append(Entry("wrong label", symbols.mistake_symbol(theme).swatch, about))
    if scene.wrong_chance or scene.mistakes is not None:
        about = (
            "When GEM answers everywhere with support points to spare, the ideal algorithm errs "
            "on purpose in this ball. That makes its error follow the law exactly."
        )
        entries.append(Entry("ideal ball", line_swatch(ball_pen(theme)), about))
    return entries


def _class_entry(scene: Scene, label: int, theme: Theme) -> Entry:
    def swatch(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, QColor(theme.class_fills[label]))
        symbols.class_symbol(label, theme).swatch(painter, area)

    name = scene.points.class_title(label)
    return Entry(name, swatch, f"Points of {name}, and the regions in which GEM answers {name}.")

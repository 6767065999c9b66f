"""The entries of the canvas's legend."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from gemviz.state.stage import Scene
from gemviz.ui.canvas import symbols
from gemviz.ui.canvas.regions_layer import paint_unknown
from gemviz.ui.plots.legend import Entry
from gemviz.ui.theme import Theme


def key_of(scene: Scene, theme: Theme) -> list[Entry]:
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
    return entries


def _class_entry(scene: Scene, label: int, theme: Theme) -> Entry:
    def swatch(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, QColor(theme.class_fills[label]))
        symbols.class_symbol(label, theme).swatch(painter, area)

    name = scene.points.class_title(label)
    return Entry(name, swatch, f"Points of {name}, and the regions in which GEM answers {name}.")

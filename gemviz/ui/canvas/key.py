"""The entries of the canvas's legend."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gemviz.state.canvas.scene import Scene
from gemviz.ui.canvas import symbols
from gemviz.ui.canvas.colouring import WRONG_OPACITY
from gemviz.ui.canvas.marks_layer import ball_pen
from gemviz.ui.canvas.regions_layer import paint_unknown
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

ABOUT_BALL = (
    "When GEM answers everywhere with support points to spare, the ideal algorithm errs on purpose "
    "in this ball. That makes its error follow the law exactly."
)


def key_of(scene: Scene, theme: Theme) -> list[Entry]:
    classes = [
        _class_entry(title, label, theme)
        for label, title in enumerate(scene.labelling.titles)
        if scene.labelling.names[label]
    ]
    of_gem = [] if scene.plain else _gem_entries(scene, theme)
    return [*classes, *of_gem, *_trial_entries(scene, theme), *_replay_entries(scene, theme)]


def _class_entry(title: str, label: int, theme: Theme) -> Entry:
    def swatch(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, theme.fill(label))
        symbols.class_symbol(label, theme).swatch(painter, area)

    return Entry(title, swatch, f"Points of {title}, and the areas where the answer is {title}.")


def _gem_entries(scene: Scene, theme: Theme) -> Iterator[Entry]:
    yield Entry(
        "unknown",
        lambda painter, area: paint_unknown(painter, area, theme),
        "No region covers this area, so GEM gives no answer here. That is not an error.",
    )
    yield Entry(
        "starting point",
        symbols.start_symbol(theme).swatch,
        "The first row of the data. The first region grows from it.",
    )
    yield Entry(
        "support point",
        symbols.support_symbol(theme).swatch,
        "A point that stopped a region of the other class. GEM ends when it has k of them. "
        "The paper calls this set Q.",
    )
    yield Entry(
        "region's base",
        symbols.base_symbol(theme).swatch,
        "Each region grows from a base: the furthest of the points that stopped the last one.",
    )
    if scene.faded is not None:
        ring = symbols.spotlight_symbol(theme, size=16)
        yield Entry("next to grow", ring.swatch, "The base of the next region.")


def _trial_entries(scene: Scene, theme: Theme) -> Iterator[Entry]:
    if scene.wrong_chance:
        about = "Where the answer is wrong. With noisy labels, the stronger the likelier."
        yield Entry("wrong label", fill_swatch(translucent(theme.error, WRONG_OPACITY)), about)
    if scene.mistakes is not None:
        about = "A held-out row that got a wrong answer."
        yield Entry("wrong label", symbols.mistake_symbol(theme).swatch, about)
    if scene.ball:
        yield Entry("ideal ball", line_swatch(ball_pen(theme)), ABOUT_BALL)


def _replay_entries(scene: Scene, theme: Theme) -> Iterator[Entry]:
    if scene.tcm_map:
        about = "A point here would get more than one label."
        yield Entry("uncertain", fill_swatch(theme.uncertain), about)
        about = "A point here would get no label: it looks strange under each."
        yield Entry("empty", fill_swatch(theme.empty), about)
    if scene.newcomer:
        ring = symbols.spotlight_symbol(theme, size=16)
        yield Entry("new point", ring.swatch, "The point being predicted.")
        about = "From the new point to the nearest seen point of each label."
        yield Entry("nearest", line_swatch(theme.pen(theme.muted, 2.2)), about)

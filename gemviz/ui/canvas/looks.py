"""How each kind of layer in a scene looks: its marks or colours, and its entries in the legend."""

from collections.abc import Iterable, Iterator
from functools import singledispatch

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gemviz.analysis.new_points import OUTCOMES
from gemviz.model.arrays import Floats
from gemviz.model.methods.gem.outline import Frame, outline
from gemviz.model.methods.region import Region
from gemviz.state import scene as layers
from gemviz.state.scene import Layer, Scene
from gemviz.ui.canvas import symbols
from gemviz.ui.canvas.areas import paint_unknown
from gemviz.ui.canvas.points import FADED_OPACITY, MOST_SYMBOLS
from gemviz.ui.plots.chart import Area, Curve
from gemviz.ui.plots.item import PlotItem, polygon
from gemviz.ui.plots.legend import Entry, dot_swatch, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

Colours = NDArray[np.uint32]

WRONG_OPACITY = 0.75
# More marks than this in view would bury the picture. Zooming in brings them back.
MOST_MARKS = 300
ABOUT_BALL = (
    "When GEM answers everywhere with support points to spare, the ideal algorithm errs on purpose "
    "in this ball. That makes its error follow the law exactly."
)


@singledispatch
def entries(layer: Layer, theme: Theme) -> Iterator[Entry]:
    """Yield what the legend says of a layer."""
    yield from ()


@singledispatch
def paint(layer: Layer, painter: QPainter, frame: Frame, theme: Theme) -> None:
    """Paint what a layer puts over the points."""


@singledispatch
def colours(layer: layers.FieldLayer, values: Floats, theme: Theme) -> Colours:
    """Turn the values of a field into 0xAARRGGBB pixels."""
    raise NotImplementedError


def key_of(scenes: Iterable[Scene], theme: Theme) -> list[Entry]:
    """Return one legend for all these scenes."""
    key: list[Entry] = []
    for scene in scenes:
        classes = sorted(zip(scene.styles, scene.points.class_titles, strict=True))
        own = [_class_entry(title, style, theme) for style, title in classes]
        own += [entry for layer in scene.layers for entry in entries(layer, theme)]
        earlier = {entry.text for entry in key}
        key += [entry for entry in own if entry.text not in earlier]
    return key


class MarksItem(PlotItem):
    """Paints what lies over the points: the layers' marks, and the feedback to the mouse."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=10)
        self._layers: tuple[Layer, ...] = ()
        self._hovered: Region | None = None
        self._ring: tuple[QPointF, float] | None = None

    def show_scene(self, scene: Scene) -> None:
        self._layers = scene.layers
        self.update()

    def show_pointer(self, region: Region | None, ring: tuple[QPointF, float] | None) -> None:
        """Trace the region under the mouse, and ring a tool's reach (centre and radius)."""
        if (region, ring) != (self._hovered, self._ring):
            self._hovered, self._ring = region, ring
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        theme = self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._hovered:
            painter.setPen(theme.pen(theme.classes[self._hovered.label], 2, Qt.PenStyle.DashLine))
            painter.drawPolygon(polygon(outline(self._hovered, self.frame)))
        # The star is small, and is not to be buried.
        for layer in sorted(self._layers, key=lambda layer: isinstance(layer, layers.Start)):
            paint(layer, painter, self.frame, theme)
        if self._ring:
            centre, radius = self._ring
            painter.setPen(theme.pen(theme.ink, 1.2, Qt.PenStyle.DotLine))
            painter.drawEllipse(centre, radius, radius)


def _class_entry(title: str, label: int, theme: Theme) -> Entry:
    def swatch(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, theme.fill(label))
        symbols.class_symbol(label, theme).swatch(painter, area)

    return Entry(title, swatch, f"Points of {title}, and the areas where the answer is {title}.")


def _in_view(places: Floats, frame: Frame) -> Floats:
    return frame.to_pixels(places[frame.shows(places)])


@entries.register
def _regions_entries(layer: layers.Regions, theme: Theme) -> Iterator[Entry]:
    yield Entry(
        "no answer",
        lambda painter, area: paint_unknown(painter, area, theme),
        "There is no answer here. That is not an error. The paper calls it unknown.",
    )


@entries.register
def _aside_entries(layer: layers.SetAside, theme: Theme) -> Iterator[Entry]:
    about = (
        "All that is learned beforehand comes from these rows. The guarantee rests on the others."
    )
    yield Entry("set aside", dot_swatch(translucent(theme.classes[0], FADED_OPACITY), 8), about)


@entries.register
def _unanswered_entries(layer: layers.Unanswered, theme: Theme) -> Iterator[Entry]:
    about = "A row that gets no answer. That is not an error."
    yield Entry("no answer", _unanswered_symbol(theme).swatch, about)


@paint.register
def _paint_unanswered(
    layer: layers.Unanswered, painter: QPainter, frame: Frame, theme: Theme
) -> None:
    places = _in_view(layer.places, frame)
    # An even share of many gives the same picture.
    _unanswered_symbol(theme).stamp(painter, places[:: len(places) // MOST_SYMBOLS + 1])


def _unanswered_symbol(theme: Theme) -> symbols.Symbol:
    return symbols.Symbol("circle", 7 * theme.scale, theme.hatch, theme.muted, 0.8 * theme.scale)


@entries.register
def _start_entries(layer: layers.Start, theme: Theme) -> Iterator[Entry]:
    about = "The first region grows from it. It is the first row, or one of those set aside."
    yield Entry("starting point", symbols.start_symbol(theme).swatch, about)


@paint.register
def _paint_start(layer: layers.Start, painter: QPainter, frame: Frame, theme: Theme) -> None:
    if len(points := layer.points):
        symbols.start_symbol(theme, int(points.y[0])).stamp(painter, _in_view(points.X[:1], frame))


@entries.register
def _support_entries(layer: layers.Support, theme: Theme) -> Iterator[Entry]:
    ring = symbols.support_symbol(theme).swatch
    if layer.bases is None:
        yield Entry("support point", ring, "One of the k points that determine the answers.")
        return
    yield Entry(
        "support point",
        ring,
        "A point that stopped a region of another class. GEM ends when it has k of them. "
        "The paper calls this set Q.",
    )
    yield Entry(
        "next region's start",
        symbols.base_symbol(theme).swatch,
        "Each region grows from a base: the furthest of the points that stopped the last one.",
    )


@paint.register
def _paint_support(layer: layers.Support, painter: QPainter, frame: Frame, theme: Theme) -> None:
    if len(support := _in_view(layer.places, frame)) <= MOST_MARKS:
        symbols.support_symbol(theme).stamp(painter, support)
        if layer.bases is not None:
            # The first base is the starting point, which has its star.
            symbols.base_symbol(theme).stamp(painter, _in_view(layer.bases[1:], frame))


@entries.register
def _next_entries(layer: layers.NextBase, theme: Theme) -> Iterator[Entry]:
    ring = symbols.spotlight_symbol(theme, size=16)
    yield Entry("next to grow", ring.swatch, "The base of the next region.")


@paint.register
def _paint_next(layer: layers.NextBase, painter: QPainter, frame: Frame, theme: Theme) -> None:
    symbols.spotlight_symbol(theme).stamp(painter, _in_view(layer.places, frame))


@entries.register
def _wrong_entries(layer: layers.WrongArea, theme: Theme) -> Iterator[Entry]:
    about = "Where the answer is wrong. With noisy labels, the stronger the likelier."
    yield Entry("wrong label", fill_swatch(translucent(theme.error, WRONG_OPACITY)), about)


@colours.register
def _wrong_colours(layer: layers.WrongArea, values: Floats, theme: Theme) -> Colours:
    opacity = (255 * WRONG_OPACITY * values).astype(np.uint32)
    return opacity << np.uint32(24) | np.uint32(QColor(theme.error).rgb() & 0xFFFFFF)


@entries.register
def _truth_entries(layer: layers.Truth, theme: Theme) -> Iterator[Entry]:
    about = "Outlines where each label is the likeliest one. Outside, hardly any point falls."
    yield Entry("true boundary", line_swatch(theme.pen(theme.ink, 2)), about)
    about = "Where the answer is a less likely label. Noise adds some errors everywhere else."
    yield Entry("wrong area", fill_swatch(translucent(theme.error, WRONG_OPACITY)), about)


@colours.register
def _truth_colours(layer: layers.Truth, values: Floats, theme: Theme) -> Colours:
    codes = values.astype(np.int8)
    pixels: Colours = (codes & 1 == 1) * np.uint32(translucent(theme.error, WRONG_OPACITY).rgba())
    sides, ink = codes >> 1, QColor(theme.ink).rgba()
    for image, side in ((pixels, sides), (pixels.T, sides.T)):
        edge = side[1:] != side[:-1]
        image[1:][edge] = ink
    return pixels.astype(np.uint32, copy=False)


def _tried_symbols(theme: Theme) -> tuple[symbols.Symbol, ...]:
    right = symbols.Symbol("circle", 4.5 * theme.scale, theme.accent, theme.accent, 0)
    unanswered = symbols.Symbol("circle", 4.5 * theme.scale, "", theme.muted, theme.scale)
    return right, symbols.mistake_symbol(theme), unanswered


@entries.register
def _tried_entries(layer: layers.Tried, theme: Theme) -> Iterator[Entry]:
    for symbol, outcome in zip(_tried_symbols(theme), OUTCOMES, strict=True):
        yield Entry(f"new: {outcome}", symbol.swatch, "A point that the classifier never saw.")


@paint.register
def _paint_tried(layer: layers.Tried, painter: QPainter, frame: Frame, theme: Theme) -> None:
    right, wrong, unanswered = zip(_tried_symbols(theme), layer.outcomes, strict=True)
    for symbol, places in (right, unanswered, wrong):
        symbol.stamp(painter, _in_view(places, frame))


@entries.register
def _mistakes_entries(layer: layers.Mistakes, theme: Theme) -> Iterator[Entry]:
    about = "A row that gets a wrong answer."
    yield Entry("wrong label", symbols.mistake_symbol(theme).swatch, about)


@paint.register
def _paint_mistakes(layer: layers.Mistakes, painter: QPainter, frame: Frame, theme: Theme) -> None:
    places = _in_view(layer.places, frame)
    symbols.mistake_symbol(theme).stamp(painter, places[:: len(places) // MOST_MARKS + 1])


def _ball_pen(theme: Theme) -> QPen:
    return theme.pen(theme.error, 2, Qt.PenStyle.DotLine)


@entries.register
def _ball_entries(layer: layers.Ball, theme: Theme) -> Iterator[Entry]:
    yield Entry("ideal ball", line_swatch(_ball_pen(theme)), ABOUT_BALL)


@paint.register
def _paint_ball(layer: layers.Ball, painter: QPainter, frame: Frame, theme: Theme) -> None:
    painter.save()
    painter.setPen(_ball_pen(theme))
    painter.setBrush(translucent(theme.error, 0.12))
    painter.drawPolygon(polygon(outline(layer.region, frame)))
    painter.restore()


def _interval_pen(theme: Theme) -> QPen:
    return theme.pen(theme.ink, 3)


@entries.register
def _interval_entries(layer: layers.Interval, theme: Theme) -> Iterator[Entry]:
    about = "From the smallest draw to the largest."
    yield Entry("interval", line_swatch(_interval_pen(theme)), about)
    about = "The chance that a new draw falls outside the interval. This is the error."
    yield Entry("missed", fill_swatch(translucent(theme.error, WRONG_OPACITY)), about)


@paint.register
def _paint_interval(layer: layers.Interval, painter: QPainter, frame: Frame, theme: Theme) -> None:
    low, high, missed = layer.low, layer.high, translucent(theme.error, WRONG_OPACITY)
    painter.save()
    for start, end, colour in (
        (min(frame.left, low), low, missed),
        (low, high, translucent(theme.classes[0], 0.15)),
        (high, max(frame.right, high), missed),
    ):
        x = np.linspace(start, end, 120)
        Area(x, 0, layer.density(x), colour).draw(painter, frame)
    painter.restore()
    x = np.linspace(frame.left, frame.right, 240)
    Curve(x, layer.density(x), theme.pen(theme.muted, 1.5)).draw(painter, frame)
    # A bracket under the draws, which leaves them in sight.
    depth = 18 * theme.scale * (frame.top - frame.bottom) / frame.height
    bracket = Curve(
        [low, low, high, high], [-depth / 2, -depth, -depth, -depth / 2], _interval_pen(theme)
    )
    bracket.draw(painter, frame)


@entries.register
def _tcm_entries(layer: layers.TcmMap, theme: Theme) -> Iterator[Entry]:
    about = "A point here would get more than one label."
    yield Entry("uncertain", fill_swatch(theme.uncertain), about)
    about = "A point here would get no label: it looks strange under each."
    yield Entry("empty", fill_swatch(theme.empty), about)


@colours.register
def _tcm_colours(layer: layers.TcmMap, values: Floats, theme: Theme) -> Colours:
    """Colour places by their predicted set: one label, several, or none."""
    palette = np.full(2 ** len(layer.styles), QColor(theme.uncertain).rgba(), dtype=np.uint32)
    palette[0] = QColor(theme.empty).rgba()
    sets = np.zeros(values.shape[:-1], dtype=np.intp)
    for label, style in enumerate(layer.styles):
        palette[2**label] = theme.fill(style).rgba()
        sets += (values[..., label] > layer.delta) * 2**label
    return palette[sets]


@entries.register
def _new_entries(layer: layers.NewPoint, theme: Theme) -> Iterator[Entry]:
    ring = symbols.spotlight_symbol(theme, size=16)
    yield Entry("new point", ring.swatch, "The point being predicted.")
    about = "From the new point to the nearest seen point of each label."
    yield Entry("nearest", line_swatch(theme.pen(theme.muted, 2.2)), about)


@paint.register
def _paint_new(layer: layers.NewPoint, painter: QPainter, frame: Frame, theme: Theme) -> None:
    for style, neighbour in layer.neighbours.items():
        x, y = np.transpose((layer.place, neighbour))
        Curve(x, y, theme.pen(theme.classes[style], 2.2)).draw(painter, frame)
        symbols.class_symbol(style, theme, 11).stamp(painter, _in_view(neighbour[None], frame))
    here = _in_view(layer.place[None], frame)
    symbols.spotlight_symbol(theme).stamp(painter, here)
    symbols.newcomer_symbol(theme, layer.style).stamp(painter, here)

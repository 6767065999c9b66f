"""Turns charts and scenes into paths of whole numbers, which assets/page/page.js paints.

That script declares the same types as the structs here.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, Literal, TypeVar, assert_never

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike

from gemviz.drawing import marks as drawn
from gemviz.drawing.geometry import Extent, Frame, outline, rings_above_zero
from gemviz.drawing.layers import (
    FADED_OPACITY,
    MAX_SYMBOLS,
    UNCOVERED,
    UNSURE,
    Contours,
    Field,
    FieldLayer,
    Layer,
    Regions,
    TcmMap,
    answer_edge,
    answer_fill,
    decided_by,
    point_size,
)
from gemviz.drawing.marks import HATCHED, Chart, Fill, Pen, Symbol, class_symbol
from gemviz.drawing.palette import corners_of
from gemviz.drawing.scenes import Scene, legend_of
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.region import Region

# Places are rounded to this many parts of a plot's width, which is finer than a screen's pixels.
WIDTH = 2000
# Across the canvas: for smooth fields, and for TCM's map, which is slow.
FIELD_SAMPLES = 220
MAP_SAMPLES = 80
TRACE_COLUMNS = 400
MAX_TICKS = 6
# An image's shade is one digit.
DARKEST_SHADE = 9
# Points go in groups of so many rows, so that a replay's next step shares all but the last group.
ROWS_IN_GROUP = 250

Item = TypeVar("Item")
# On the canvas, among the tab's charts, or in one of the columns of compared mechanisms.
Place = Literal["canvas", "chart", "column"]


class Path(Struct, omit_defaults=True, frozen=True):
    """Something to paint. Colours are the names of the page's style variables.

    Attributes:
        paths: Each is x, y, x, y and so on, as moves from the place before, with y pointing down.
        opacity: Of an area's fill, or of points as a whole.
        shape: For points, the corners of one of size 1, as a path. Without any it is round.
        words: Lines of text, centred on the first place, or hanging left from it if `flush_right`.
        size: Of a point, in pixels. For words it is their room, and for an image its side.
        bold: Whether the first line of the words is.
        row: The height of the words' row. In a low one, only their first line is set.
        shades: An image's pixels, row by row, as digits. Its place is its top left corner.
        text: What the pointer reads out over it.
    """

    kind: Literal["area", "line", "points", "words", "image"]
    paths: Sequence[Sequence[int]] = ()
    ink: str = ""
    fill: str = ""
    width: float = 1.0
    style: str = "solid"
    opacity: float = 1.0
    shape: Sequence[float] = ()
    size: float = 0.0
    words: Sequence[str] = ()
    flush_right: bool = False
    bold: bool = False
    row: int = 0
    shades: str = ""
    text: str = ""


class Key(Struct):
    """An entry of a legend. Its `swatch` is painted in a small square."""

    name: str
    explanation: str
    swatch: list[Path]


class Axis(Struct):
    """`ticks` are shares of the way from `low` to `high`, with their labels."""

    name: str
    low: float
    high: float
    ticks: list[tuple[float, str]]


class Axes(Struct):
    x: Axis
    y: Axis
    width: int
    height: int
    shown: bool


class PagePlot(Struct, omit_defaults=True):
    """`axes`, `marks` and `legend` are places in their pools.

    A `silent` plot reads nothing out under the pointer.
    """

    axes: int
    marks: list[int]
    legend: int
    place: Place
    title: str = ""
    silent: bool = False


class Pool(Generic[Item]):
    """Holds each distinct item once, since most of one picture returns in the next."""

    def __init__(self) -> None:
        self._places: dict[bytes, int] = {}

    def add(self, item: Item) -> int:
        return self._places.setdefault(msgspec.json.encode(item), len(self._places))

    @property
    def items(self) -> list[Raw]:
        return [Raw(encoded) for encoded in self._places]


class Pools:
    """All that the slides of a page refer to by number."""

    def __init__(self) -> None:
        self.marks = Pool[Path]()
        self.keys = Pool[Key]()
        self.legends = Pool[list[int]]()
        self.axes = Pool[Axes]()
        self.texts = Pool[str]()

    def add_marks(self, paths: Iterable[Path]) -> list[int]:
        return [self.marks.add(path) for path in paths]

    def add_legend(self, entries: Iterable[drawn.Entry]) -> int:
        keys = []
        for entry in entries:
            swatch = [_in_look(look) for look in (entry.ground, entry.look) if look]
            keys.append(self.keys.add(Key(entry.text, entry.explanation, swatch)))
        return self.legends.add(keys)

    def add_axes(self, x: drawn.Axis, y: drawn.Axis, frame: Frame, shown: bool = True) -> int:
        return self.axes.add(Axes(_axis(x), _axis(y), int(frame.width), int(frame.height), shown))


def chart_plot(
    pools: Pools, chart: Chart, place: Place = "chart", title: str = "", shape: float = 0.4
) -> PagePlot:
    """Return the plot of a chart. On the canvas, its height is `shape` times its width."""
    frame = Frame(chart.x.low, chart.x.high, chart.y.low, chart.y.high, WIDTH, shape * WIDTH)
    axes = pools.add_axes(chart.x, chart.y, frame, chart.has_axes)
    marks = pools.add_marks(paths_of(chart.marks, frame))
    return PagePlot(axes, marks, pools.add_legend(chart.legend), place, title)


def paths_of(marks: Iterable[drawn.Mark], frame: Frame) -> Iterator[Path]:
    for mark in marks:
        match mark:
            case drawn.Curve():
                yield _at(_in_look(mark.pen), _pixels(mark.x, mark.y, frame))
            case drawn.Trace():
                steps, values = mark.thinned(TRACE_COLUMNS)
                yield _at(_in_look(mark.pen), _pixels(steps, values, frame))
            case drawn.Dots():
                dot = Symbol("circle", mark.diameter, mark.pen.colour)
                yield _at(_in_look(dot), _pixels(mark.x, mark.y, frame))
            case drawn.Upright():
                yield _at(_in_look(mark.pen), _pixels(mark.x, [frame.bottom, frame.top], frame))
            case drawn.Area():
                upper, lower = _pixels(mark.x, mark.high, frame), _pixels(mark.x, mark.low, frame)
                if np.ndim(mark.low) == 0:
                    lower = lower[[0, -1]]
                yield _at(_in_look(mark.fill), np.concatenate((upper, lower[::-1])))
            case drawn.Points():
                yield _at(_in_look(mark.symbol), frame.to_pixels(mark.places))
            case drawn.Shape():
                yield _at(_area(mark.fill, mark.pen), outline(mark.region, frame))
            case drawn.Brick():
                (left, bottom), (right, top) = mark.in_pixels(frame)
                corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
                yield _at(_area(Fill(mark.colour), Pen("paper")), corners)
                if mark.label:
                    label = Path("words", ink=mark.colour, words=[mark.label])
                    yield _at(label, np.array([((left + right) / 2, top - WIDTH / 40)]))
            case drawn.RowTitle():
                lines = [mark.name + mark.verdict, mark.detail]
                row = round(frame.height / (frame.top - frame.bottom))
                title = Path("words", ink="ink", words=lines, flush_right=True, bold=True, row=row)
                yield _at(title, _pixels(frame.right, mark.top, frame))
            case drawn.Label():
                room = round(float(mark.room / frame.pixel_size[0]))
                label = Path("words", ink=mark.colour, words=[mark.text], size=room, bold=mark.bold)
                yield _at(label, _pixels(mark.x, mark.y, frame))
            case drawn.Image():
                yield from _image_paths(mark, frame)
            case drawn.Note():
                note = Path("words", ink="ink", words=[mark.text])
                yield _at(note, np.array([(frame.width / 2, frame.height / 2)]))
            case _:
                assert_never(mark)


def _image_paths(image: drawn.Image, frame: Frame) -> Iterator[Path]:
    left, top, side = image.in_pixels(frame)
    digits = (image.shades * DARKEST_SHADE).round().astype(int).ravel()
    pixels = Path("image", fill=image.colour, size=round(side), shades="".join(map(str, digits)))
    yield _at(pixels, np.array([(left, top)]))
    square = np.array(((0, 0), (1, 0), (1, 1), (0, 1)))
    yield _at(_area(None, image.edge), square * side + (left, top))


def _in_look(look: drawn.Look) -> Path:
    """Return a path that has this look, and no places yet."""
    if isinstance(look, Pen):
        return Path("line", ink=look.colour, width=look.width, style=look.style)
    if isinstance(look, Fill):
        return _area(look)
    corners = [] if look.shape == "circle" else np.round(corners_of(look.shape), 2).ravel().tolist()
    points = Path("points", fill=look.fill, opacity=look.opacity, shape=corners, size=look.size)
    return replace(points, ink=look.edge.colour, width=look.edge.width) if look.edge else points


def _area(fill: Fill | None, edge: Pen | None = None, text: str = "") -> Path:
    area = replace(_in_look(edge), kind="area", text=text) if edge else Path("area", text=text)
    return replace(area, fill=fill.colour, opacity=fill.opacity) if fill else area


def _pixels(x: ArrayLike, y: ArrayLike, frame: Frame) -> Floats:
    return frame.to_pixels(drawn.places_of(x, y))


def _at(look: Path, *paths: Floats) -> Path:
    """Give a look its places, each path as pixels (n, 2)."""
    # Far outside the plot, only the direction still shows.
    clipped = (pixels.clip(-100 * WIDTH, 100 * WIDTH) for pixels in paths)
    places = [each.round().astype(int).reshape(-1, 2) for each in clipped]
    if look.kind in ("line", "area"):
        places = [_without_straight_runs(each) for each in places]
    moves = (np.diff(each, axis=0, prepend=0) for each in places)
    return replace(look, paths=[each.ravel().tolist() for each in moves])


def _without_straight_runs(places: Ints) -> Ints:
    """Drop the places at which a path goes on in the same direction."""
    if len(places) < 3:
        return places
    places = places[np.append(True, np.diff(places, axis=0).any(axis=1))]
    moves = np.diff(places, axis=0)
    before, after = moves[:-1], moves[1:]
    is_parallel = before[:, 0] * after[:, 1] == before[:, 1] * after[:, 0]
    is_kept = np.ones(len(places), bool)
    is_kept[1:-1] = ~is_parallel | ((before * after).sum(axis=1) < 0)
    kept: Ints = places[is_kept]
    return kept


def _axis(axis: drawn.Axis) -> Axis:
    ticks = (axis.ticks or _even_ticks(axis)) if axis.numbered else []
    length = axis.high - axis.low
    shares = [(round(float(value - axis.low) / length, 4), label) for value, label in ticks]
    return Axis(axis.name, float(axis.low), float(axis.high), [(float(s), t) for s, t in shares])


def _even_ticks(axis: drawn.Axis) -> list[tuple[float, str]]:
    least = abs(axis.high - axis.low) / MAX_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    if axis.whole_numbers:
        step = max(step, 1)
    values = step * np.arange(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)
    return [(value, axis.label_at(value)) for value in values.tolist()]


class PageCanvas:
    """Draws scenes in one view, and keeps what the next one may use again."""

    def __init__(self, pools: Pools, extent: Extent, points: Dataset) -> None:
        shape = np.clip(extent.spans[1] / extent.spans[0], 0.6, 0.75) if extent.round else 0.75
        frame = extent.frame(WIDTH, round(WIDTH * shape))
        x_name, y_name = points.feature_names
        x_axis = drawn.Axis(x_name, frame.left, frame.right)
        y_axis = drawn.Axis(y_name, frame.bottom, frame.top)
        self._pools = pools
        self._frame = frame
        self._size = np.array((frame.width, frame.height))
        self._axes = pools.add_axes(x_axis, y_axis, frame)
        self._regions: dict[tuple[Region, int], int] = {}
        self._map: tuple[object, list[int]] | None = None
        self._sampled: dict[type[Layer], tuple[Field, Floats]] = {}

    def scene_plot(self, scene: Scene, title: str = "") -> PagePlot:
        under = [mark for layer in scene.layers for mark in self._under(layer, scene)]
        points = self._points(scene.points, scene.styles, scene.faded)
        over = self._pools.add_marks(paths_of(scene.marks(self._frame), self._frame))
        legend = self._pools.add_legend(legend_of([scene]))
        return PagePlot(self._axes, [*under, *points, *over], legend, "canvas", title)

    def _points(self, points: Dataset, styles: Sequence[int], faded: Mask | None) -> list[int]:
        """Draw those in view or, of too many, an even share."""
        rows = np.flatnonzero(self._frame.shows(points.X))
        size = round(2 * point_size(len(rows))) / 2
        rows = rows[:: math.ceil(len(rows) / MAX_SYMBOLS) or 1]
        is_faded = np.zeros(len(points), bool) if faded is None else faded
        paths = []
        for alike, opacity in ((rows[is_faded[rows]], FADED_OPACITY), (rows[~is_faded[rows]], 1.0)):
            for label in np.unique(points.y[alike]):
                own = alike[points.y[alike] == label]
                look = replace(_in_look(class_symbol(styles[label], size)), opacity=opacity)
                for start in range(0, len(own), ROWS_IN_GROUP):
                    group = own[start : start + ROWS_IN_GROUP]
                    paths.append(_at(look, self._frame.to_pixels(points.X[group])))
        return self._pools.add_marks(paths)

    def _under(self, layer: Layer, scene: Scene) -> list[int]:
        """Draw the areas that a layer puts under the points."""
        if isinstance(layer, TcmMap):
            # Both moments of a step have the same map.
            key = layer.values, layer.delta, layer.styles
            if self._map is None or self._map[0] != key:
                self._map = key, self._pools.add_marks(self._patches(layer, scene))
            return self._map[1]
        if isinstance(layer, FieldLayer):
            return self._pools.add_marks(self._patches(layer, scene))
        if not isinstance(layer, Regions) or layer.regions is None:
            return []
        ground = _area(HATCHED, text=UNSURE if scene.layer(Contours) else UNCOVERED)
        corners = np.array(((0, 0), (1, 0), (1, 1), (0, 1))) * self._size
        regions = [self._region(each, at, scene.points) for at, each in enumerate(layer.regions)]
        # The first region wins, so it is painted last.
        return [self._pools.marks.add(_at(ground, corners)), *reversed(regions)]

    def _region(self, region: Region, index: int, points: Dataset) -> int:
        if (region, index) not in self._regions:
            text = decided_by(region, index, points)
            look = _area(answer_fill(region.label), answer_edge(region.label), text)
            path = _at(look, outline(region, self._frame))
            self._regions[region, index] = self._pools.marks.add(path)
        return self._regions[region, index]

    def _patches(self, layer: FieldLayer, scene: Scene) -> Iterator[Path]:
        kind = type(layer)
        if kind not in self._sampled or self._sampled[kind][0] != layer.values:
            across = MAP_SAMPLES if isinstance(layer, TcmMap) else FIELD_SAMPLES
            shape, places = self._frame.grid(cell=WIDTH / across)
            values = layer.values(places)
            self._sampled[kind] = layer.values, values.reshape(*shape, *values.shape[1:])
        for patch in layer.patches(self._sampled[kind][1], scene.points.class_titles):
            rings = [ring * self._size for ring in rings_above_zero(patch.level)]
            yield _at(_area(patch.fill, patch.edge, patch.text), *rings)

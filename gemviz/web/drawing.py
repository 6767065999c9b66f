"""Plots as plain marks in whole numbers. assets/page/page.js declares the same types."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike

from gemviz.analysis.new_points import OUTCOMES
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.gem.outline import Frame, outline
from gemviz.model.methods.region import Region
from gemviz.model.outlines import rings_above_zero
from gemviz.state import scene as layers
from gemviz.state.palette import CLASS_SHAPES, corners_of
from gemviz.state.scene import UNCOVERED, UNSURE, Field, Layer, Scene, decided_by
from gemviz.state.viewport import Extent

# Places are rounded to this many parts of a plot's width, which is finer than a screen's pixels.
WIDTH = 2000
CHART_HEIGHT = 950
MOST_POINTS = 5000
# Across the canvas: for smooth fields, and for TCM's map, which is slow.
SAMPLES, MAP_SAMPLES = 220, 80
MOST_TICKS = 6

Item = TypeVar("Item")


class Mark(Struct, omit_defaults=True, frozen=True):
    """Colours are the names of the page's style variables.

    Attributes:
        paths: Each is x, y, x, y and so on, with y pointing down.
        shape: For points, the corners of one of size 1, as a path. Without any it is round.
        name: In the legend.
        text: What the pointer reads out over it.
        since: For each place of the only path, the number of steps after which it is seen.
    """

    kind: Literal["area", "line", "points"]
    paths: Sequence[Sequence[int]] = ()
    ink: str = ""
    fill: str = ""
    width: float = 1.0
    dashed: bool = False
    opacity: float = 1.0
    shape: Sequence[float] = ()
    size: float = 0.0
    name: str = ""
    text: str = ""
    since: Sequence[int] = ()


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


class Plot(Struct, omit_defaults=True):
    """`axes` and `marks` are places in their pools. A `main` plot is drawn large."""

    axes: int
    marks: list[int]
    title: str = ""
    main: bool = False


class Pool(Generic[Item]):
    """Holds each distinct item once, since most of one picture returns in the next."""

    def __init__(self) -> None:
        self._places: dict[bytes, int] = {}

    def add(self, item: Item) -> int:
        return self._places.setdefault(msgspec.json.encode(item), len(self._places))

    @property
    def items(self) -> list[Raw]:
        return [*map(Raw, self._places)]


class Pools:
    def __init__(self) -> None:
        self.marks, self.axes, self.texts = Pool[Mark](), Pool[Axes](), Pool[str]()


class Drawing:
    """Turns the data's coordinates into marks on one pair of axes."""

    def __init__(
        self, pools: Pools, frame: Frame, names: Sequence[str], units: tuple[str | None, ...]
    ) -> None:
        """`units` follow the numbers of each axis. None leaves it without numbers."""
        self.pools, self.frame = pools, frame
        x = _axis(names[0], frame.left, frame.right, units[0])
        y = _axis(names[1], frame.bottom, frame.top, units[1])
        self._axes = pools.axes.add(Axes(x, y, int(frame.width), int(frame.height)))

    def plot(self, marks: Iterable[Mark | int], title: str = "", main: bool = False) -> Plot:
        places = [m if isinstance(m, int) else self.pools.marks.add(m) for m in marks]
        return Plot(self._axes, places, title, main)

    def at(self, style: Mark, places: Floats) -> Mark:
        return replace(style, paths=[_path(self.frame.to_pixels(places))])

    def along(self, style: Mark, x: ArrayLike, y: ArrayLike) -> Mark:
        """An area reaches down to zero."""
        places = np.column_stack((x, y))
        if style.kind == "area":
            places = np.vstack(((places[0, 0], 0), places, (places[-1, 0], 0)))
        return self.at(style, places)

    def upright(self, style: Mark, x: float) -> Mark:
        return self.along(style, [x, x], [self.frame.bottom, self.frame.top])


def _axis(name: str, low: float, high: float, unit: str | None) -> Axis:
    least = abs(high - low) / MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1) + 0.0
    labels = (f"{value:.12g}{unit}".replace("-", "−") for value in values)
    ticks = zip(((values - low) / (high - low)).round(4).tolist(), labels, strict=True)
    return Axis(name, float(low), float(high), [] if unit is None else [*ticks])


def _path(pixels: Floats) -> list[int]:
    # Far outside the plot, only the direction still shows.
    path: list[int] = pixels.clip(-100 * WIDTH, 100 * WIDTH).round().astype(int).ravel().tolist()
    return path


def symbol(shape: str, size: float, fill: str = "", ink: str = "", name: str = "") -> Mark:
    corners = [] if shape == "circle" else np.round(corners_of(shape), 2).ravel().tolist()
    return Mark("points", ink=ink, fill=fill, shape=corners, size=size, name=name)


def class_symbol(style: int, size: float = 8.0) -> Mark:
    return symbol(CLASS_SHAPES[style], size, f"class{style}", "paper")


SUPPORT = replace(symbol("circle", 14, ink="ink", name="support point"), width=1.4)
SPOTLIGHT = replace(symbol("circle", 24, ink="accent"), width=3)
MISTAKE = symbol("sparkle", 13, "error", name="wrong label")
WRONG = Mark("area", fill="error", opacity=0.75, name="wrong label")


class Canvas(Drawing):
    """Draws scenes, and keeps what the next one may use again."""

    def __init__(self, pools: Pools, extent: Extent, points: Dataset) -> None:
        shape = np.clip(extent.spans[1] / extent.spans[0], 0.6, 0.75) if extent.round else 0.75
        frame = extent.frame(WIDTH, round(WIDTH * shape))
        super().__init__(pools, frame, points.feature_names, ("", ""))
        self._regions: dict[tuple[Region, int], int] = {}
        self._sampled: tuple[Field, Floats] | None = None

    def scene(self, scene: Scene, title: str = "") -> Plot:
        under = [mark for layer in scene.layers for mark in self.under(layer, scene)]
        over = [mark for layer in scene.layers for mark in self.over(layer)]
        points = self.points(scene.points, scene.styles, scene.faded)
        return self.plot((*under, *points, *over), title, main=True)

    def points(
        self, points: Dataset, styles: Sequence[int], faded: Mask | None, in_turn: bool = False
    ) -> Iterator[Mark]:
        rows = self._shown(points.X)
        faint = np.zeros(len(points), bool) if faded is None else faded
        for label, (style, title) in enumerate(zip(styles, points.class_titles, strict=True)):
            look = class_symbol(style, 8 if len(rows) <= MOST_POINTS / 4 else 5)
            own = rows[points.y[rows] == label]
            if len(pale := own[faint[own]]):
                yield self.at(replace(look, opacity=0.3), points.X[pale])
            since = (own + 1).tolist() if in_turn else ()
            yield self.at(replace(look, name=title, since=since), points.X[own[~faint[own]]])

    def under(self, layer: Layer, scene: Scene) -> Iterator[Mark | int]:
        titles = scene.points.class_titles
        match layer:
            case layers.Regions(regions=regions) if regions is not None:
                text = UNSURE if scene.layer(layers.Contours) else UNCOVERED
                yield self._ground(Mark("area", fill="hatched", name="no answer", text=text))
                # The first region wins, so it is painted last.
                for index in reversed(range(len(regions))):
                    yield self._region(regions[index], index, scene.points)
            case layers.Contours():
                scores = self._sample(layer.values, SAMPLES)
                leads = layer.leads(scores.reshape(-1, scores.shape[2])).T
                for label, lead in enumerate(leads[: len(titles)]):
                    yield self._where(_answer(label, titles[label]), lead.reshape(scores.shape[:2]))
            case layers.TcmMap():
                margins = self._sample(layer.values, MAP_SAMPLES) - layer.delta
                several = "uncertain: more than one label"
                yield self._ground(Mark("area", fill="uncertain", name="uncertain", text=several))
                none = Mark("area", fill="empty", name="empty", text="empty: no label is plausible")
                yield self._where(none, -margins.max(axis=2))
                for label, style in enumerate(layer.styles):
                    others = np.delete(margins, label, axis=2).max(axis=2, initial=-1)
                    alone = np.minimum(margins[..., label], -others)
                    yield self._where(replace(_answer(style, titles[label]), ink=""), alone)
            case layers.Truth():
                codes = self._sample(layer.values, SAMPLES)[..., 0].astype(int)
                yield self._where(replace(WRONG, name="wrong area"), (codes & 1) - 0.5)
                for label in range(len(titles)):
                    edge = Mark("line", ink="ink", name="true boundary")
                    yield self._where(edge, (codes >> 1 == label) - 0.5)
            case layers.WrongArea():
                yield self._where(WRONG, self._sample(layer.values, SAMPLES)[..., 0] - 0.5)
            case layers.Interval(low=low, high=high):
                inside, missed = _answer(0, ""), replace(WRONG, name="missed")
                ends = self.frame.left, low, high, self.frame.right
                for index, look in enumerate((missed, replace(inside, name="interval"), missed)):
                    x = np.linspace(ends[index], ends[index + 1], 60)
                    yield self.along(look, x, layer.density(x))

    def over(self, layer: Layer) -> Iterator[Mark]:
        match layer:
            case layers.Start(points=points) if len(points):
                star = symbol("star", 24, f"class{points.y[0]}", "ink", "starting point")
                yield self.at(star, points.X[:1])
            case layers.Support():
                yield self._some(SUPPORT, layer.places)
            case layers.NextBase():
                yield self._some(replace(SPOTLIGHT, name="next to grow"), layer.places)
            case layers.Mistakes():
                yield self._some(MISTAKE, layer.places)
            case layers.Unanswered():
                yield self._some(symbol("circle", 7, "hatch", "muted", "no answer"), layer.places)
            case layers.SetAside():
                yield replace(class_symbol(0), opacity=0.3, name="set aside")
            case layers.Tried():
                looks = symbol("circle", 4.5, "accent"), MISTAKE, symbol("circle", 4.5, ink="muted")
                for look, name, places in zip(looks, OUTCOMES, layer.outcomes, strict=True):
                    yield self._some(replace(look, name=f"new: {name}"), places)
            case layers.Ball():
                ball = Mark("area", ink="error", width=2, dashed=True, name="ideal ball")
                yield replace(ball, paths=[_path(outline(layer.region, self.frame))])
            case layers.NewPoint():
                for style, neighbour in layer.neighbours.items():
                    line = Mark("line", ink=f"class{style}", width=2)
                    yield self.at(line, np.array((layer.place, neighbour)))
                yield self.at(replace(SPOTLIGHT, name="new point"), layer.place[None])
                blank = symbol("circle", 12, "paper", "ink")
                look = blank if layer.style is None else class_symbol(layer.style, 13)
                yield self.at(look, layer.place[None])

    @cached_property
    def _size(self) -> Floats:
        return np.array((self.frame.width, self.frame.height))

    def _shown(self, places: Floats) -> Ints:
        """Return the rows in view or, of too many, an even share."""
        rows = np.flatnonzero(self.frame.shows(places))
        return rows[:: math.ceil(len(rows) / MOST_POINTS) or 1]

    def _some(self, style: Mark, places: Floats) -> Mark:
        return self.at(style, places[self._shown(places)])

    def _ground(self, style: Mark) -> Mark:
        return replace(
            style, paths=[_path(np.array(((0, 0), (1, 0), (1, 1), (0, 1))) * self._size)]
        )

    def _region(self, region: Region, index: int, points: Dataset) -> int:
        if (region, index) not in self._regions:
            style = _answer(region.label, decided_by(region, index, points))
            mark = replace(style, paths=[_path(outline(region, self.frame))])
            self._regions[region, index] = self.pools.marks.add(mark)
        return self._regions[region, index]

    def _sample(self, field: Field, across: int) -> Floats:
        """Return values of shape (rows, columns, ·)."""
        if self._sampled is None or self._sampled[0] != field:
            shape = round(across * self.frame.height / self.frame.width), across
            rows, columns = np.indices(shape).reshape(2, -1) + 0.5
            pixels = np.column_stack((columns, rows)) * self._size / shape[::-1]
            self._sampled = field, field(self.frame.to_data(pixels)).reshape(*shape, -1)
        return self._sampled[1]

    def _where(self, style: Mark, values: Floats) -> Mark:
        return replace(style, paths=[_path(r * self._size) for r in rings_above_zero(values)])


def _answer(style: int, text: str) -> Mark:
    return Mark("area", ink=f"class{style}", fill=f"tint{style}", width=1.2, text=text)

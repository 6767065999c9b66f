"""What pictures are made of: looks, marks, and a chart of marks between two axes.

Places are in the data's coordinates. Sizes are in pixels at the usual size of text, and a colour
is a name that `Palette.colour` knows. `ui/plots/painter.py` and `web/marks.py` paint the marks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gemviz.drawing.geometry import Frame
from gemviz.drawing.palette import CLASS_SHAPES, class_colour
from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.region import Region


@dataclass(frozen=True)
class Pen:
    """How a line looks."""

    colour: str
    width: float = 1.0
    style: Literal["solid", "dashed", "dotted"] = "solid"


@dataclass(frozen=True)
class Fill:
    """How an area looks."""

    colour: str
    opacity: float = 1.0


# The grey stripes that mean no answer.
HATCHED = Fill("hatched")


@dataclass(frozen=True)
class Symbol:
    """How a point looks. An empty `fill` leaves it hollow."""

    shape: str
    size: float
    fill: str = ""
    edge: Pen | None = None
    opacity: float = 1.0


Look = Pen | Fill | Symbol


def class_symbol(style: int, size: float = 8.0) -> Symbol:
    """Return the symbol of a class. A small one has no room for an edge."""
    edge = Pen("paper", 0.7) if size >= 6 else None
    return Symbol(CLASS_SHAPES[style], size, class_colour(style), edge)


def places_of(x: ArrayLike, y: ArrayLike) -> Floats:
    """Pair up the coordinates of a mark as (n, 2). Either may be a single number."""
    places = np.empty((np.broadcast(x, y).size, 2))
    places[:, 0] = x
    places[:, 1] = y
    return places


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through places. A single number for `y` makes it level."""

    x: ArrayLike
    y: ArrayLike
    pen: Pen


@dataclass(frozen=True, eq=False)
class Trace:
    """A long series over the steps 1, 2, and so on. It is thinned to what can be seen."""

    y: Floats | Ints
    pen: Pen

    def thinned(self, columns: int) -> tuple[Ints, Floats | Ints]:
        """Return steps and their values, which keep the extremes in each of so many columns."""
        y = self.y
        steps = np.arange(1, len(y) + 1)
        if len(y) <= 2 * columns:
            return steps, y
        if (y[1:] >= y[:-1]).all():
            # A running count has no extremes to miss.
            kept = np.linspace(0, len(y) - 1, columns // 2 + 2).astype(np.intp)
            return steps[kept], y[kept]
        starts = np.linspace(0, len(y), columns, endpoint=False).astype(np.intp)
        extremes = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
        return steps[starts].repeat(2), np.column_stack(extremes).ravel()


@dataclass(frozen=True, eq=False)
class Dots:
    """Marks the measured places of a curve that is drawn with `pen`."""

    x: ArrayLike
    y: ArrayLike
    pen: Pen

    @property
    def diameter(self) -> float:
        return 3.2 * self.pen.width


@dataclass(frozen=True, eq=False)
class Upright:
    """A line from the bottom of the chart to its top."""

    x: float
    pen: Pen


@dataclass(frozen=True, eq=False)
class Area:
    """The band between `low` and `high` over `x`."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    fill: Fill


@dataclass(frozen=True, eq=False)
class Points:
    """One symbol at each of `places` (n, 2)."""

    places: Floats
    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Shape:
    """A convex region, which may be endless."""

    region: Region
    pen: Pen
    fill: Fill


@dataclass(frozen=True, eq=False)
class Brick:
    """A rectangle between two opposite `corners`. It comes in from the left until `flown` is 1."""

    corners: Floats
    colour: str
    label: str = ""
    flown: float = 1.0

    def in_pixels(self, frame: Frame) -> Floats:
        """Return the two corners, where they are on its way."""
        corners = frame.to_pixels(self.corners)
        end = corners.mean(axis=0)
        start = np.array((np.ptp(corners[:, 0]), frame.height / 4))
        # It crosses first and drops last, so that it lands on its pile from above.
        still_to_go = np.array(((1 - self.flown) ** 3, 1 - self.flown**3))
        moved: Floats = corners - still_to_go * (end - start)
        return moved


@dataclass(frozen=True, eq=False)
class RowTitle:
    """Words at the right of the row from y = `top` − 1 to `top`.

    The `name` and `verdict` make a bold line. The `detail` goes under it, if there is room.
    """

    top: int
    name: str
    verdict: str
    detail: str


@dataclass(frozen=True, eq=False)
class Label:
    """A line of words, centred at a place. It is cut to `room`, in the units of x."""

    x: float
    y: float
    text: str
    room: float
    colour: str = "ink"
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Image:
    """A square of `shades` from 0 to 1 in one colour, as large as fits between two `corners`.

    `step` is the step of a replay to which a click on it leads.
    """

    shades: Floats
    corners: Floats
    colour: str
    edge: Pen
    step: int | None = None

    def in_pixels(self, frame: Frame) -> tuple[float, float, float]:
        """Return its left edge, its top and its side."""
        corners = frame.to_pixels(self.corners)
        side = float(np.ptp(corners, axis=0).min())
        left, top = corners.mean(axis=0) - side / 2
        return float(left), float(top), side


@dataclass(frozen=True, eq=False)
class Note:
    """Words in the middle of a chart."""

    text: str


Mark = (
    Curve | Trace | Dots | Upright | Area | Points | Shape | Brick | RowTitle | Label | Image | Note
)


@dataclass(frozen=True)
class Entry:
    """A line of a legend. Its swatch shows the `look`, on any `ground`."""

    text: str
    look: Look
    explanation: str
    ground: Fill | None = None


@dataclass(frozen=True)
class Axis:
    """An axis from `low` to `high`.

    Attributes:
        suffix: Follows each number, as a percent sign does.
        numbered: Whether it has ticks at all.
        exponents: Whether its values are exponents of ten.
        ticks: Places with their labels, in place of evenly spaced ones.
    """

    name: str
    low: float
    high: float
    suffix: str = ""
    numbered: bool = True
    whole_numbers: bool = False
    exponents: bool = False
    ticks: tuple[tuple[float, str], ...] = ()

    def label_at(self, value: float) -> str:
        """Write the label of a tick."""
        if not self.exponents:
            return f"{value + 0.0:.12g}{self.suffix}".replace("-", "−")
        if round(value) == 0:
            return "1"
        return "10" + str(round(value)).translate(_RAISED)


# For a chart that only lays out its marks, from 0 to 100 both ways.
NO_AXIS = Axis("", 0, 100)

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Chart:
    """Marks between two axes, under a legend. Later marks lie over earlier ones."""

    x: Axis
    y: Axis
    marks: Sequence[Mark] = ()
    legend: Sequence[Entry] = ()

    @property
    def has_axes(self) -> bool:
        return self.x is not NO_AXIS


def note_chart(text: str) -> Chart:
    """Say why there is nothing to draw, in place of the axes."""
    return Chart(NO_AXIS, NO_AXIS, [Note(text)])

"""The layers of a scene: what each puts under or over the points, and into the legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gemviz.analysis.new_points import OUTCOMES, Outcomes
from gemviz.analysis.replay import prediction_in_words
from gemviz.drawing.geometry import Frame
from gemviz.drawing.marks import (
    HATCHED,
    Area,
    Curve,
    Entry,
    Fill,
    Mark,
    Pen,
    Points,
    Shape,
    Symbol,
    class_symbol,
)
from gemviz.drawing.palette import class_colour, class_tint
from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.classifier import RegionClassifier
from gemviz.model.methods.region import Region

# Gives the values at places of shape (m, 2).
Field = Callable[[Floats], Floats]

UNCOVERED = "no answer, because no region covers this place"
UNSURE = "no answer: the learner is not sure enough"

# Beyond this many in view, symbols would hide each other and the regions.
MAX_SYMBOLS = 5000
# More rings or crosses than this would bury the picture. Zooming in brings them back.
MAX_HIGHLIGHTS = 300
FADED_OPACITY = 0.3

WRONG = Fill("error", 0.75)
MISTAKE = Symbol("cross", 10, edge=Pen("error", 2.5))
NO_ANSWER = Symbol("circle", 7, "hatch", Pen("muted", 0.8))
STAR = Symbol("star", 20, "paper", Pen("ink", 1.3))
RING = Symbol("circle", 14, edge=Pen("ink", 1.4))
SQUARE = Symbol("square", 15, edge=Pen("ink", 1.1))
SPOTLIGHT = Symbol("circle", 27, edge=Pen("accent", 3))
SMALL_SPOTLIGHT = replace(SPOTLIGHT, size=16)


def answer_fill(style: int) -> Fill:
    """Return the look of the areas that get a class as their answer."""
    return Fill(class_tint(style))


def answer_edge(style: int) -> Pen:
    return Pen(class_colour(style), 1.3)


def point_size(count: int) -> float:
    """Return the size of the symbols, if so many points are in view."""
    if count <= 500:
        return 8.0
    return 6.0 if count <= 1500 else 4.0


def in_view(places: Floats, frame: Frame, most: int | None = None) -> Floats:
    """Return the places that the frame shows or, of more than `most`, an even share."""
    shown = places[frame.shows(places)]
    return shown if most is None else shown[:: len(shown) // most + 1]


class Probe(NamedTuple):
    """What is predicted at a place, and the region that decides it."""

    text: str
    region: Region | None = None


@dataclass(frozen=True, eq=False)
class Layer:
    """Something to draw, in the data's coordinates."""

    def legend(self) -> list[Entry]:
        return []

    def marks(self, frame: Frame) -> list[Mark]:
        """Return what it puts over the points."""
        return []

    def probe(self, place: Floats, points: Dataset) -> Probe | None:
        """Say what is predicted at a place, if the layer knows."""
        return None


# Under the points


@dataclass(frozen=True, eq=False)
class Regions(Layer):
    """The first regions of `fit`, or all, over the hatching. None leaves the ground blank."""

    regions: tuple[Region, ...] | None
    fit: RegionClassifier | None = None

    def legend(self) -> list[Entry]:
        about = "There is no answer here. That is not an error. The paper calls it unknown."
        return [Entry("no answer", HATCHED, about)]

    def probe(self, place: Floats, points: Dataset) -> Probe | None:
        if self.fit is None or self.regions is None:
            return None
        index = int(self.fit.deciding_region([place])[0])
        if not 0 <= index < len(self.regions):
            return Probe(UNCOVERED)
        return Probe(decided_by(self.regions[index], index, points), self.regions[index])


def decided_by(region: Region, index: int, points: Dataset) -> str:
    title = points.class_titles[region.label]
    return f"{title}, decided by region {index + 1}, {region.shape_with_article}"


class Patch(NamedTuple):
    """The part of a grid of samples in which `level` is positive.

    Attributes:
        text: What the pointer reads out over it.
        strength: If given, a picture of pixels shades each sample by this, from 0 to 1.
    """

    level: Floats
    fill: Fill | None = None
    edge: Pen | None = None
    text: str = ""
    strength: Floats | None = None


@dataclass(frozen=True, eq=False)
class FieldLayer(Layer):
    """A function of the plane that has no outline, and is drawn from samples."""

    values: Field

    def patches(self, samples: Floats, class_titles: Sequence[str]) -> list[Patch]:
        """Turn the `values` on a grid (rows, columns, …) into areas, the lowest first."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Contours(FieldLayer):
    """The answers of a `Scored` classifier: its scores, and what turns those into leads."""

    leads: Field

    def patches(self, samples: Floats, class_titles: Sequence[str]) -> list[Patch]:
        rows, columns, _ = samples.shape
        leads = self.leads(samples.reshape(rows * columns, -1)).T.reshape(-1, rows, columns)
        return [
            Patch(lead, answer_fill(label), answer_edge(label), title)
            for label, (lead, title) in enumerate(zip(leads, class_titles, strict=False))
        ]

    def probe(self, place: Floats, points: Dataset) -> Probe:
        (leads,) = self.leads(self.values(place[None]))
        return Probe(points.class_titles[leads.argmax()] if leads.max() > 0 else UNSURE)


@dataclass(frozen=True, eq=False)
class TcmMap(FieldLayer):
    """The p-value of each class, whose `styles` are as in `ClassStyles`."""

    delta: float
    styles: tuple[int, ...]

    def legend(self) -> list[Entry]:
        about_empty = "A point here would get no label: it looks strange under each."
        return [
            Entry("uncertain", Fill("uncertain"), "A point here would get more than one label."),
            Entry("empty", Fill("empty"), about_empty),
        ]

    def patches(self, samples: Floats, class_titles: Sequence[str]) -> list[Patch]:
        everywhere = np.ones(samples.shape[:2])
        patches = [Patch(everywhere, Fill("empty"), text="empty: every label is ruled out")]
        largest = second_largest = -everywhere
        for label, style in enumerate(self.styles):
            margin = samples[..., label] - self.delta
            patches.append(Patch(margin, answer_fill(style), text=class_titles[label]))
            second_largest = np.maximum(second_largest, np.minimum(largest, margin))
            largest = np.maximum(largest, margin)
        several = Patch(second_largest, Fill("uncertain"), text="uncertain: more than one label")
        return [*patches, several]

    def probe(self, place: Floats, points: Dataset) -> Probe:
        return Probe(prediction_in_words(self.values(place[None])[0] > self.delta, points))


@dataclass(frozen=True, eq=False)
class WrongArea(FieldLayer):
    """The probability of a wrong answer."""

    def legend(self) -> list[Entry]:
        about = "Where the answer is wrong. With noisy labels, the stronger the likelier."
        return [Entry("wrong label", WRONG, about)]

    def patches(self, samples: Floats, class_titles: Sequence[str]) -> list[Patch]:
        return [Patch(samples - 0.5, WRONG, strength=samples)]


@dataclass(frozen=True, eq=False)
class TruthLayer(WrongArea):
    """Twice the likeliest label, plus 1 where the answer is another; −2 where no point falls."""

    def legend(self) -> list[Entry]:
        outlines = (
            "Outlines where each label is the likeliest one. Outside, hardly any point falls."
        )
        wrong = "Where the answer is a less likely label. Noise adds some errors everywhere else."
        return [Entry("true boundary", Pen("ink", 2), outlines), Entry("wrong area", WRONG, wrong)]

    def patches(self, samples: Floats, class_titles: Sequence[str]) -> list[Patch]:
        codes = samples.astype(np.int8)
        likeliest = codes >> 1
        patches = [Patch((codes & 1) - 0.5, WRONG)]
        for label in range(len(class_titles)):
            patches.append(Patch((likeliest == label) - 0.5, edge=Pen("ink")))
        return patches


# How the points themselves look


@dataclass(frozen=True, eq=False)
class ClassStyles(Layer):
    """For each class, which of the palette's colours and shapes it has, if not the usual one."""

    styles: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Faded(Layer):
    """Which points to draw faintly."""

    rows: Mask


@dataclass(frozen=True, eq=False)
class SetAside(Faded):
    """The rows that the guarantee does not rest on."""

    def legend(self) -> list[Entry]:
        about = (
            "All that is learned beforehand comes from these rows. "
            "The guarantee rests on the others."
        )
        faint_dot = Symbol("circle", 8, class_colour(0), opacity=FADED_OPACITY)
        return [Entry("set aside", faint_dot, about)]


# Over the points


@dataclass(frozen=True, eq=False)
class Start(Layer):
    """Marks row 0 of the points."""

    points: Dataset

    def legend(self) -> list[Entry]:
        about = "The first region grows from it. It is the first row, or one of those set aside."
        return [Entry("starting point", STAR, about)]

    def marks(self, frame: Frame) -> list[Mark]:
        if not len(self.points):
            return []
        star = replace(STAR, fill=class_colour(self.points.y[0]))
        return [Points(in_view(self.points.X[:1], frame), star)]


@dataclass(frozen=True, eq=False)
class Support(Layer):
    """The support points and, for a method that grows regions, their bases."""

    places: Floats
    bases: Floats | None = None

    def legend(self) -> list[Entry]:
        if self.bases is None:
            return [Entry("support point", RING, "One of the k points that determine the answers.")]
        about_support = (
            "A point that stopped a region of another class. GEM ends when it has k of them. "
            "The paper calls this set Q."
        )
        about_base = (
            "Each region grows from a base: the furthest of the points that stopped the last one."
        )
        return [
            Entry("support point", RING, about_support),
            Entry("next region's start", SQUARE, about_base),
        ]

    def marks(self, frame: Frame) -> list[Mark]:
        support = in_view(self.places, frame)
        if len(support) > MAX_HIGHLIGHTS:
            return []
        if self.bases is None:
            return [Points(support, RING)]
        # The first base is the starting point, which has its star.
        return [Points(support, RING), Points(in_view(self.bases[1:], frame), SQUARE)]


@dataclass(frozen=True, eq=False)
class NextBase(Layer):
    places: Floats

    def legend(self) -> list[Entry]:
        return [Entry("next to grow", SMALL_SPOTLIGHT, "The base of the next region.")]

    def marks(self, frame: Frame) -> list[Mark]:
        return [Points(in_view(self.places, frame), SPOTLIGHT)]


@dataclass(frozen=True, eq=False)
class Unanswered(Layer):
    """Points that get no answer, where no regions can show that."""

    places: Floats

    def legend(self) -> list[Entry]:
        return [Entry("no answer", NO_ANSWER, "A row that gets no answer. That is not an error.")]

    def marks(self, frame: Frame) -> list[Mark]:
        return [Points(in_view(self.places, frame, MAX_SYMBOLS), NO_ANSWER)]


@dataclass(frozen=True, eq=False)
class WrongPoints(Layer):
    """Points that got a wrong answer."""

    places: Floats

    def legend(self) -> list[Entry]:
        return [Entry("wrong label", MISTAKE, "A row that gets a wrong answer.")]

    def marks(self, frame: Frame) -> list[Mark]:
        return [Points(in_view(self.places, frame, MAX_HIGHLIGHTS), MISTAKE)]


@dataclass(frozen=True, eq=False)
class WrongWhenLeftOut(WrongPoints):
    """Points that got a wrong answer from the fit of all the others."""

    def legend(self) -> list[Entry]:
        about = "The fit of all the other points gives this one a wrong answer."
        return [Entry("wrong when left out", MISTAKE, about)]


@dataclass(frozen=True, eq=False)
class LeftOut(Layer):
    """The point that is lifted out of the fit, if there is one, and its class."""

    places: Floats
    label: int

    def legend(self) -> list[Entry]:
        return [Entry("left out", SMALL_SPOTLIGHT, "The fit is made again without this point.")]

    def marks(self, frame: Frame) -> list[Mark]:
        here = in_view(self.places, frame)
        return [Points(here, SPOTLIGHT), Points(here, class_symbol(self.label, 10))]


@dataclass(frozen=True, eq=False)
class GhostPoint(LeftOut):
    """A point that is only tried, if there is one, and its class."""

    def legend(self) -> list[Entry]:
        return [
            Entry("ghost point", SMALL_SPOTLIGHT, "A new point, which is not yet one of yours.")
        ]


# Right, wrong and no answer, as in `OUTCOMES`.
_OUTCOME_SYMBOLS = (
    Symbol("circle", 4.5, "accent"),
    MISTAKE,
    Symbol("circle", 4.5, edge=Pen("muted")),
)


@dataclass(frozen=True, eq=False)
class Tried(Layer):
    """New points, by what the classifier made of them."""

    outcomes: Outcomes

    def legend(self) -> list[Entry]:
        return [
            Entry(f"new: {outcome}", symbol, "A point that the classifier never saw.")
            for outcome, symbol in zip(OUTCOMES, _OUTCOME_SYMBOLS, strict=True)
        ]

    def marks(self, frame: Frame) -> list[Mark]:
        right, wrong, unanswered = (
            Points(in_view(places, frame), symbol)
            for places, symbol in zip(self.outcomes, _OUTCOME_SYMBOLS, strict=True)
        )
        return [right, unanswered, wrong]


_BALL_EDGE = Pen("error", 2, "dotted")


@dataclass(frozen=True, eq=False)
class Ball(Layer):
    """The ideal algorithm's ball."""

    region: Region

    def legend(self) -> list[Entry]:
        about = (
            "When GEM answers everywhere with support points to spare, the ideal algorithm errs on "
            "purpose in this ball. That makes its error follow the law exactly."
        )
        return [Entry("ideal ball", _BALL_EDGE, about)]

    def marks(self, frame: Frame) -> list[Mark]:
        return [Shape(self.region, _BALL_EDGE, Fill("error", 0.12))]


_BRACKET = Pen("ink", 3)


@dataclass(frozen=True, eq=False)
class Interval(Layer):
    """An interval of the x axis, under the `density` that its draws come from."""

    low: float
    high: float
    density: Callable[[Floats], Floats]

    def legend(self) -> list[Entry]:
        about_missed = "The chance that a new draw falls outside the interval. This is the error."
        return [
            Entry("interval", _BRACKET, "From the smallest draw to the largest."),
            Entry("missed", WRONG, about_missed),
        ]

    def marks(self, frame: Frame) -> list[Mark]:
        low, high = self.low, self.high
        across = np.linspace(frame.left, frame.right, 240)
        # The bracket hangs under the draws, which leaves them in sight.
        depth = 0.036 * (frame.top - frame.bottom)
        return [
            self._under_the_density(min(frame.left, low), low, WRONG),
            self._under_the_density(low, high, Fill(class_colour(0), 0.15)),
            self._under_the_density(high, max(frame.right, high), WRONG),
            Curve(across, self.density(across), Pen("muted", 1.5)),
            Curve([low, low, high, high], [-depth / 2, -depth, -depth, -depth / 2], _BRACKET),
        ]

    def _under_the_density(self, start: float, end: float, fill: Fill) -> Area:
        x = np.linspace(start, end, 120)
        return Area(x, 0, self.density(x), fill)


@dataclass(frozen=True, eq=False)
class NewPoint(Layer):
    """The point being predicted, and its style once revealed.

    Attributes:
        neighbours: For each style, the places (m, 2) of those that decide its strangeness.
    """

    place: Floats
    style: int | None
    neighbours: dict[int, Floats]

    def legend(self) -> list[Entry]:
        about_links = "From the new point to the seen points that decide how strange it is."
        about = "The point being predicted, or the place that you ask about."
        entries = [Entry("new point", SMALL_SPOTLIGHT, about)]
        if self.neighbours:
            entries.append(Entry("its neighbours", Pen("muted", 2.2), about_links))
        return entries

    def marks(self, frame: Frame) -> list[Mark]:
        marks: list[Mark] = []
        for style, places in self.neighbours.items():
            are_many = len(places) > 1
            pen = Pen(class_colour(style), 1.2 if are_many else 2.2)
            own_x, own_y = self.place
            marks += [Curve([own_x, x], [own_y, y], pen) for x, y in places]
            marks.append(Points(in_view(places, frame), class_symbol(style, 9 if are_many else 11)))
        if self.style is None:
            symbol = Symbol("circle", 12, "paper", Pen("ink", 1.5))
        else:
            symbol = class_symbol(self.style, 14)
        here = in_view(self.place[None], frame)
        return [*marks, Points(here, SPOTLIGHT), Points(here, symbol)]

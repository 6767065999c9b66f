"""What the canvas draws: points, and the layers that features put under and over them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar, cast

import numpy as np

from gemviz.analysis.fit import FitResult
from gemviz.analysis.new_points import Outcomes, outcomes
from gemviz.analysis.replay import prediction_in_words
from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.classifier import RegionClassifier, Scored
from gemviz.model.methods.region import Region

# Values at places of shape (m, 2).
Field = Callable[[Floats], Floats]

UNCOVERED = "no answer, because no region covers this place"
UNSURE = "no answer: the learner is not sure enough"


class Probe(NamedTuple):
    """What is predicted at a place, and the region that decides it."""

    text: str
    region: Region | None = None


@dataclass(frozen=True, eq=False)
class Layer:
    """Something to draw, in the data's coordinates. `ui/canvas/looks.py` says how it looks."""

    def probe(self, place: Floats, points: Dataset) -> Probe | None:
        return None


Kind = TypeVar("Kind", bound=Layer)


@dataclass(frozen=True, eq=False)
class Regions(Layer):
    """The first regions of `fit`, or all, over the hatching. None leaves the ground blank."""

    regions: tuple[Region, ...] | None
    fit: RegionClassifier | None = None

    def probe(self, place: Floats, points: Dataset) -> Probe | None:
        if self.fit is None or self.regions is None:
            return None
        index = int(self.fit.deciding_region([place])[0])
        if not 0 <= index < len(self.regions):
            return Probe(UNCOVERED)
        return Probe(decided_by(self.regions[index], index, points), self.regions[index])


@dataclass(frozen=True, eq=False)
class FieldLayer(Layer):
    """A function of the plane that has no outline, and is drawn from samples."""

    values: Field


@dataclass(frozen=True, eq=False)
class Contours(FieldLayer):
    """The answers of a `Scored` classifier: its scores, and what turns those into leads."""

    leads: Field

    def probe(self, place: Floats, points: Dataset) -> Probe:
        (leads,) = self.leads(self.values(place[None]))
        return Probe(points.class_titles[leads.argmax()] if leads.max() > 0 else UNSURE)


@dataclass(frozen=True, eq=False)
class TcmMap(FieldLayer):
    """The p-value of each class, whose `styles` are as in `ClassStyles`."""

    delta: float
    styles: tuple[int, ...]

    def probe(self, place: Floats, points: Dataset) -> Probe:
        return Probe(prediction_in_words(self.values(place[None])[0] > self.delta, points))


@dataclass(frozen=True, eq=False)
class WrongArea(FieldLayer):
    """The probability of a wrong answer."""


@dataclass(frozen=True, eq=False)
class Truth(WrongArea):
    """Twice the likeliest label, plus 1 where the answer is another; −2 where no point falls."""


@dataclass(frozen=True, eq=False)
class Tried(Layer):
    """New points, by what the classifier made of them."""

    outcomes: Outcomes


@dataclass(frozen=True, eq=False)
class ClassStyles(Layer):
    """For each class, which of the theme's colours and shapes it has, if not the usual one."""

    styles: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Faded(Layer):
    """Which points to draw faintly."""

    rows: Mask


@dataclass(frozen=True, eq=False)
class SetAside(Faded):
    """The rows that the guarantee does not rest on."""


@dataclass(frozen=True, eq=False)
class Unanswered(Layer):
    """Points that get no answer, where no regions can show that."""

    places: Floats


@dataclass(frozen=True, eq=False)
class Start(Layer):
    """Marks row 0 of the points."""

    points: Dataset


@dataclass(frozen=True, eq=False)
class Support(Layer):
    """The support points and, for a method that has them, the regions' bases."""

    places: Floats
    bases: Floats | None = None


@dataclass(frozen=True, eq=False)
class NextBase(Layer):
    places: Floats


@dataclass(frozen=True, eq=False)
class Mistakes(Layer):
    """Points that got a wrong answer."""

    places: Floats


@dataclass(frozen=True, eq=False)
class Ball(Layer):
    """The ideal algorithm's ball."""

    region: Region


@dataclass(frozen=True, eq=False)
class Interval(Layer):
    """An interval of the x axis, under the `density` that its draws come from."""

    low: float
    high: float
    density: Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class NewPoint(Layer):
    """The point being predicted, its style once revealed, and its nearest point in each style."""

    place: Floats
    style: int | None
    neighbours: dict[int, Floats]


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything that the canvas shows, as one value.

    Attributes:
        result: The fit on show, if any.
        statement: What the window adds to the caption, about a fit that no tab speaks of.
        small_print: What else must be said of the scene, away from the window.
        hint: What to do next, if there is too little to show.
        viewpoint: Set if the points are not the user's. Scenes that share one share a view.
        framed: The points that this view starts by showing, if not the scene's own.
        beside: A second scene, to show next to this one in the same view.
    """

    points: Dataset
    layers: tuple[Layer, ...] = ()
    result: FitResult | None = None
    caption: str = ""
    small_print: tuple[str, ...] = ()
    hint: str = ""
    viewpoint: object = None
    beside: "Scene | None" = None
    framed: Dataset | None = None
    statement: str = ""

    def layer(self, kind: type[Kind]) -> Kind | None:
        return next((layer for layer in self.layers if isinstance(layer, kind)), None)

    @property
    def side_by_side(self) -> tuple["Scene", ...]:
        """This scene, and any beside it."""
        return (self, self.beside) if self.beside else (self,)

    @property
    def faded(self) -> Mask | None:
        marks = [layer.rows for layer in self.layers if isinstance(layer, Faded)]
        return np.logical_or.reduce(marks) if marks else None

    @property
    def styles(self) -> tuple[int, ...]:
        layer = self.layer(ClassStyles)
        return layer.styles if layer else tuple(range(len(self.points.class_names)))

    def probe(self, place: Floats) -> Probe:
        """Say where `place` is, and what is predicted there."""
        x_name, y_name = self.points.feature_names
        where = f"{x_name} = {place[0]:.5g}, {y_name} = {place[1]:.5g}"
        for layer in self.layers:
            if found := layer.probe(place, self.points):
                return found._replace(text=f"{where}:  {found.text}")
        return Probe(where)


def fitted_scene(result: FitResult, data: Prepared | None = None, caption: str = "") -> Scene:
    """Show a fit under its own points, or under `data` that are an edit ahead of it."""
    own, fit = result.data, result.fit
    data = data if data and own.is_flat else own
    places = own.shown.X[own.partition.rows] if len(own.aside) else own.shown.X
    support = places[list(fit.support)]
    layers: tuple[Layer, ...]
    if not own.is_flat:
        _, wrong, unanswered = outcomes(own.shown.X, own.points.y, result.answers)
        layers = Unanswered(unanswered), Mistakes(wrong), Support(support)
    elif isinstance(fit, RegionClassifier) and not result.recipe.method.grows_regions:
        layers = Regions(fit.regions, fit), Support(support)
    elif isinstance(fit, RegionClassifier):
        bases = places[[region.base for region in fit.regions]]
        layers = Regions(fit.regions, fit), Start(data.fitted_points), Support(support, bases)
    else:
        scored = cast(Scored, fit)
        contours = Contours(scored.scorer.class_scores, scored.leads)
        layers = Regions(()), contours, Support(support)
    why = f"No regions are drawn: a flat view cannot show a classifier of {own.features_used}."
    if len(own.points.features) == 1:
        why = "There is one feature. The points are spread upwards at random, to keep them apart."
    small_print = () if own.is_flat else (why,)
    return Scene(data.shown, (*layers, *set_aside(data)), result, caption, small_print)


def set_aside(data: Prepared) -> tuple[Layer, ...]:
    """Return the layer that shows the rows set aside, if there are any."""
    if not len(data.aside):
        return ()
    rows = np.zeros(len(data.points), np.bool_)
    rows[data.aside] = True
    return (SetAside(rows),)


def unfitted_scene(points: Dataset) -> Scene:
    """Show points that have no fit, with the legend that they will have."""
    return Scene(points, (Regions(None), Start(points), Support(points.X[:0], points.X[:0])))


def decided_by(region: Region, index: int, points: Dataset) -> str:
    title = points.class_titles[region.label]
    return f"{title}, decided by region {index + 1}, {region.shape_with_article}"

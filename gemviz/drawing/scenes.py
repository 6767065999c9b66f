"""What the canvas shows: points with layers, of a fit, its construction, a trial or a replay."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar, cast

import numpy as np

from gemviz.analysis.fit import FitResult
from gemviz.analysis.new_points import outcomes
from gemviz.analysis.replay import TcmResult
from gemviz.analysis.steps import Question
from gemviz.drawing.geometry import Frame, growing
from gemviz.drawing.layers import (
    ClassStyles,
    Contours,
    Faded,
    Field,
    Interval,
    Layer,
    NewPoint,
    NextBase,
    Probe,
    Regions,
    SetAside,
    Start,
    Support,
    TcmMap,
    Unanswered,
    WrongPoints,
    answer_fill,
)
from gemviz.drawing.marks import Chart, Entry, Mark, class_symbol
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.model.arrays import UNKNOWN, Floats, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.population import Population
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import named
from gemviz.model.methods.base import ConstructionStage
from gemviz.model.methods.classifier import Classifier, RegionClassifier, Scored
from gemviz.model.tcm.online import p_value_field
from gemviz.model.wording import three_digit_percent

Kind = TypeVar("Kind", bound=Layer)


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
        chart: What to show in place of the plane, such as pictures or a sequence of numbers.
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
    chart: Chart | None = None

    def layer(self, kind: type[Kind]) -> Kind | None:
        """Return the first layer of this kind, if there is one."""
        return next((layer for layer in self.layers if isinstance(layer, kind)), None)

    def with_layer(self, new: Layer) -> "Scene":
        """Return the scene with this layer in place of the one of its kind."""
        layers = (new if type(layer) is type(new) else layer for layer in self.layers)
        return replace(self, layers=tuple(layers))

    @property
    def side_by_side(self) -> tuple["Scene", ...]:
        """This scene, and any beside it."""
        return (self, self.beside) if self.beside else (self,)

    @property
    def faded(self) -> Mask | None:
        """Which points any layer fades, or None if no layer does."""
        marks = [layer.rows for layer in self.layers if isinstance(layer, Faded)]
        return np.logical_or.reduce(marks) if marks else None

    @property
    def styles(self) -> tuple[int, ...]:
        """For each class, the index of its colour and shape."""
        layer = self.layer(ClassStyles)
        return layer.styles if layer else tuple(range(len(self.points.class_names)))

    def marks(self, frame: Frame) -> list[Mark]:
        """Return what lies over the points. The star is small, and so goes on top."""
        layers = sorted(self.layers, key=lambda layer: isinstance(layer, Start))
        return [mark for layer in layers for mark in layer.marks(frame)]

    def probe(self, place: Floats) -> Probe:
        """Say where `place` is, and what is predicted there."""
        x_name, y_name = self.points.feature_names
        where = f"{x_name} = {place[0]:.5g}, {y_name} = {place[1]:.5g}"
        for layer in self.layers:
            if found := layer.probe(place, self.points):
                return found._replace(text=f"{where}:  {found.text}")
        return Probe(where)


def legend_of(scenes: Iterable[Scene]) -> list[Entry]:
    """Return one legend for all these scenes."""
    legend: list[Entry] = []
    for scene in scenes:
        if scene.chart:
            return list(scene.chart.legend)
        own = []
        for style, title in sorted(zip(scene.styles, scene.points.class_titles, strict=True)):
            about = f"Points of {title}, and the areas where the answer is {title}."
            own.append(Entry(title, class_symbol(style), about, ground=answer_fill(style)))
        for layer in scene.layers:
            own += layer.legend()
        earlier = {entry.text for entry in legend}
        legend += [entry for entry in own if entry.text not in earlier]
    return legend


def fitted_scene(result: FitResult, data: Prepared | None = None, caption: str = "") -> Scene:
    """Show a fit under its own points, or under `data` that are an edit ahead of it."""
    own = result.data
    fit = result.fit
    data = data if data and own.is_flat else own
    places = result.places
    support = places[list(fit.support)]
    layers: tuple[Layer, ...]
    if not own.is_flat:
        _, wrong, unanswered = outcomes(own.shown.X, own.points.y, result.answers)
        layers = Unanswered(unanswered), WrongPoints(wrong), Support(support)
    elif result.recipe.method.grows_regions:
        bases = places[[region.base for region in fit.regions]]
        layers = *areas_of(fit), Start(data.fitted_points), Support(support, bases)
    else:
        layers = *areas_of(fit), Support(support)
    why = f"No regions are drawn: a flat view cannot show a classifier of {own.features_used}."
    if len(own.points.features) == 1:
        why = "There is one feature. The points are spread upwards at random, to keep them apart."
    small_print = () if own.is_flat else (why,)
    return Scene(data.shown, (*layers, *set_aside(data)), result, caption, small_print)


def areas_of(fit: Classifier) -> tuple[Layer, ...]:
    """Return the layers that show where a classifier of the plane gives which answer."""
    if isinstance(fit, RegionClassifier):
        return (Regions(fit.regions, fit),)
    scored = cast(Scored, fit)
    return Regions(()), Contours(scored.scorer.class_scores, scored.leads)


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


def construction_scene(result: FitResult, count: int, growth: float = 1.0) -> Scene:
    """Show the first `count` regions, the last of them grown from 0 to 1."""
    points = result.points
    fit = cast(RegionClassifier, result.fit)
    shown = fit.regions[:count]
    finished = shown if growth >= 1 else shown[:-1]
    if growth < 1:
        region = shown[-1]
        stops = points.X[list(region.active)] if region.active else points.X
        reach = float(np.linalg.norm(stops - region.origin, axis=1).max()) or 1.0
        shown = (*finished, growing(region, growth, reach))

    stage = ConstructionStage(
        regions=count,
        support_before=len(_support(result, max(count - 1, 0))),
        support_after=len(_support(result, count)),
        start_class=points.class_titles[points.y[0]],
        is_finished=len(finished) == len(fit.regions),
    )
    caption = result.recipe.method.construction_caption(result.fit, stage)
    coming = fit.regions[len(finished) : len(finished) + 1]
    layers = (
        Regions(shown, fit),
        Start(points),
        Support(points.X[_support(result, len(finished))], points.X[[r.base for r in shown]]),
        NextBase(points.X[[region.base for region in coming]]),
        Faded((result.deciding != UNKNOWN) & (result.deciding < len(finished))),
        *set_aside(result.data),
    )
    return Scene(result.data.shown, layers, result, caption)


def why_no_construction(result: FitResult) -> str:
    if not result.recipe.method.grows_regions:
        return f"{result.recipe.method.title} does not grow regions, so it has no construction."
    return "" if result.data.is_flat else "Regions in more than two features cannot be drawn."


def _support(result: FitResult, count: int) -> list[int]:
    """Return the rows of the support set Q, as it was after `count` regions."""
    fit = result.fit
    X = result.points.X
    y = result.points.y
    if count == len(fit.regions):
        return list(fit.support)
    built = fit.regions[:count]
    rows = {row for region in built for row in region.active}
    if fit.tied:
        bases = {tuple(region.origin): region.label for region in built}
        rows.update(row for row in fit.support if bases.get(tuple(X[row]), y[row]) != y[row])
    return sorted(rows)


def class_styles(result: TcmResult) -> tuple[int, ...]:
    """Give each of TCM's classes a colour and shape. One that GEM singles out keeps its own."""
    names = result.points.class_names
    on_canvas = result.data.points.class_names
    if names == on_canvas:
        return tuple(range(len(names)))
    kept = {name: style for style, name in enumerate(on_canvas) if name in names}
    spare = (style for style in range(MAX_CLASSES) if style not in kept.values())
    return tuple(kept[name] if name in kept else next(spare) for name in names)


def replay_scene(result: TcmResult, step: int, revealed: bool) -> Scene:
    """Show the points before `step`, and the new one."""
    seen = result.shown.taken(np.arange(step))
    new = new_point(Question(result, step), revealed)
    return Scene(seen, (ClassStyles(class_styles(result)), new))


def new_point(question: Question, revealed: bool) -> NewPoint:
    """Show the point that is asked about, with the neighbours that decide its strangeness."""
    points = question.result.shown
    styles = class_styles(question.result)
    rows = question.neighbours()
    labels = points.y[rows]
    neighbours = {styles[label]: points.X[rows[labels == label]] for label in np.unique(labels)}
    if question.place is not None:
        return NewPoint(np.array(question.place), None, neighbours)
    style = styles[points.y[question.step]] if revealed else None
    return NewPoint(points.X[question.step], style, neighbours)


def map_at(result: TcmResult, step: int) -> Field:
    """The p-values that the point at `step` would have got anywhere. Built on first use."""

    @cache
    def field() -> Field:
        X, y = result.X[:step], result.points.y[:step]
        count = len(result.points.class_names)
        tau = float(result.run.taus[step])
        return p_value_field(result.measure, X, y, count, tau, result.settings.by_class)

    def p_values(places: Floats) -> Floats:
        return field()(places / result.scales)

    return p_values


def with_map(scene: Scene, p_values: Field, delta: float) -> Scene:
    """Put TCM's map under a scene of the replay."""
    return replace(scene, layers=(TcmMap(p_values, delta, scene.styles), *scene.layers))


def why_no_map(result: TcmResult, step: int) -> str:
    most = result.info.most_rows_for_map
    if not result.data.is_flat:
        return "No map: TCM uses all the features, which a flat view cannot show."
    if not step and most != 0:
        return "No point has been seen yet. The map begins with the first one."
    if most is None or step < most:
        return ""
    if most:
        return f"No map: with this measure it is too slow to draw after step {most:,}."
    return "No map: this measure would need a new fit for every place on it."


def interval_scene(index: int, draws: Floats, error: float) -> Scene:
    """Put the draws on a line, under the bell curve that they come from."""
    X = np.column_stack((draws, np.zeros(len(draws))))
    ends = X[[draws.argmin(), draws.argmax()]]
    # One view for all trials, so that the interval is seen to change.
    reach = max(3.5, float(np.abs(draws).max()))
    corners = np.array([(-reach, -0.03), (reach, 0.4)])
    return Scene(
        Dataset(X, np.zeros(len(X), np.intp), named("value", "density"), ("draws",)),
        (Interval(ends[0, 0], ends[1, 0], _normal_density), Support(ends)),
        caption=f"Trial {index + 1:,}: the interval from the smallest to the largest of "
        f"{len(draws):,} draws holds {three_digit_percent(1 - error)} of the mass.",
        framed=Dataset(corners, np.zeros(2, np.intp)),
    )


def _normal_density(x: Floats) -> Floats:
    density: Floats = np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    return density


def truth_field(population: Population, fit: Classifier) -> Field:
    """Return the values of a `Truth` layer."""

    def codes(places: Floats) -> Floats:
        covered = population.mechanism.covers(places)
        # Noise below one half leaves the likeliest label as it is.
        likeliest = population.mechanism.chances(places[covered]).argmax(axis=0)
        answers = fit.predict(places[covered])
        values = np.full(len(places), -2.0)
        wrong = (answers != UNKNOWN) & (answers != likeliest)
        values[covered] = 2 * likeliest + wrong
        return values

    return codes

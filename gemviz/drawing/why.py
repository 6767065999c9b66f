"""The scenes that show why the mean error is k/N, and the pace of leaving one out."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from gemviz.analysis.fit import FitResult
from gemviz.analysis.why import SLOW_ROWS, Ghost, LeaveOneOut, SupportOnly, what_stays
from gemviz.drawing.captions import scene_text
from gemviz.drawing.layers import (
    Faded,
    GhostPoint,
    Layer,
    LeftOut,
    Start,
    Support,
    WrongWhenLeftOut,
)
from gemviz.drawing.scenes import Scene, areas_of, set_aside
from gemviz.drawing.storyboard import SECONDS_TO_POUR, SECONDS_TO_READ, Shot
from gemviz.model.arrays import UNKNOWN
from gemviz.model.methods.classifier import Classifier
from gemviz.model.wording import counted

SECONDS_FOR_A_VERDICT = 3.2
SECONDS_FOR_THE_ARGUMENT = 12.0
POURING_SHOTS = 24


def support_scene(result: FitResult, only: SupportOnly | None) -> Scene:
    """Show the fit of all the points or, given `only`, that of the support alone."""
    support = list(result.fit.support)
    rings = Support(result.places[support])
    ringed = counted(len(support), "ringed support point")
    if only is None:
        caption = f"These regions were fitted to all the points. Among them: {ringed}."
        return _scene(result, result.fit, caption, rings)
    others = np.ones(len(result.data.shown), np.bool_)
    others[result.data.partition.rows[[0, *support]]] = False
    outcome = "The regions are the same." if only.is_same else "Because of ties, they differ here."
    caption = f"Fitted again with only the {ringed}, and {what_stays(result)}. {outcome}"
    return _scene(result, only.fit, caption, rings, Faded(others))


def ghost_scene(result: FitResult, ghost: Ghost | None) -> Scene:
    """Show the fit that there would be with the ghost among the points."""
    X = result.points.X
    if ghost is None:
        caption = "Move the pointer over the canvas, or use the arrow keys there."
        rings = Support(X[list(result.fit.support)])
        return _scene(result, result.fit, caption, rings, GhostPoint(X[:0], 0))
    rings = Support(np.vstack((X, ghost.place))[list(ghost.fit.support)])
    effect = "It would not be a support point, so nothing moves."
    if ghost.is_support:
        effect = "Added, it would be a support point, and they would move to what you see."
    title = result.points.class_titles[ghost.label]
    verdict = _verdict(ghost.answer, ghost.label)
    caption = f"From your own regions, a new point of {title} here gets {verdict}. {effect}"
    return _scene(result, ghost.fit, caption, rings, GhostPoint(ghost.place[None], ghost.label))


def _verdict(answer: int, label: int) -> str:
    if answer == UNKNOWN:
        return "no answer, which is not an error"
    return "the right answer" if answer == label else "a wrong answer"


class Moment(NamedTuple):
    """A moment of leaving one out, at which so many `turns` are in the tally."""

    stage: Literal["lifted", "asked", "pouring", "over"]
    turns: int
    seconds: float


def moments_of(total: int) -> list[Moment]:
    """Take the first of `total` turns slowly, in two halves each. The rest pour in."""
    slow = min(SLOW_ROWS, total)
    moments = []
    for turn in range(slow):
        moments.append(Moment("lifted", turn, SECONDS_TO_READ))
        moments.append(Moment("asked", turn + 1, SECONDS_FOR_A_VERDICT))
    counts = np.unique(np.linspace(slow, total, POURING_SHOTS).round().astype(int))[1:-1]
    moments += [Moment("pouring", int(count), SECONDS_TO_POUR) for count in counts]
    return [*moments, Moment("over", total, SECONDS_FOR_THE_ARGUMENT)]


def leave_one_out_scene(run: LeaveOneOut, moment: Moment) -> Scene:
    result = run.result
    places = result.places
    wrong = run.wrong(moment.turns)
    rings = Support(places[list(result.fit.support)])
    crosses = WrongWhenLeftOut(places[wrong])
    so_far = f"Wrong so far: {len(wrong):,} of {moment.turns:,}."
    if moment.stage == "over":
        caption = run.finding
        if run.mean_error:
            caption += f"\nA new point is just one more left out. Hence {run.mean_error}."
        return _scene(result, result.fit, caption, rings, LeftOut(places[:0], 0), crosses)
    if moment.stage == "pouring":
        caption = f"The same for each of the other points. {so_far}"
        return _scene(result, result.fit, caption, rings, LeftOut(places[:0], 0), crosses)
    turn = moment.turns if moment.stage == "lifted" else moment.turns - 1
    row = int(run.order[turn])
    label = int(result.points.y[row])
    lifted = LeftOut(places[[row]], label)
    if moment.stage == "lifted":
        title = result.points.class_titles[label]
        caption = f"Take out this point of {title}, and fit the others again."
        return _scene(result, result.fit, caption, rings, lifted, crosses)
    kind = "a support point" if row in result.fit.support else "not a support point"
    caption = f"It was {kind}. Left out, it gets {_verdict(run.answer(turn), label)}. {so_far}"
    return _scene(result, run.first_fits[turn], caption, rings, lifted, crosses)


def leave_one_out_shots(run: LeaveOneOut) -> list[Shot]:
    """Return the animation of a finished run."""
    shots = []
    for moment in moments_of(run.total):
        scene = partial(leave_one_out_scene, run, moment)
        text = scene_text(scene(), run.result.caveats)
        if moment.stage == "over":
            text = text._replace(heading=run.finding, statement=run.argument)
        shots.append(Shot(scene, text, moment.seconds))
    return shots


def _scene(result: FitResult, fit: Classifier, caption: str, *marks: Layer) -> Scene:
    """Show a refit under the result's points. It has no promise, so the scene has no result."""
    data = result.data
    layers = [*marks, *set_aside(data)]
    if data.is_flat:
        layers = [*areas_of(fit), *layers]
        if result.recipe.method.grows_regions:
            layers.append(Start(result.points))
    small_print = (f"{result.setting}.", *result.small_print)
    return Scene(data.shown, tuple(layers), caption=caption, small_print=small_print)

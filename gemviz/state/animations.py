"""The k sweep and the construction as short lists of shots, however many points there are."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gemviz.analysis.fit import FitResult, Fitting
from gemviz.analysis.work import Work, reporting
from gemviz.model.recipe import Recipe
from gemviz.model.wording import percent_rounded_up, rough_percent
from gemviz.state.captions import FigureText, scene_text
from gemviz.state.construction import SECONDS_TO_GROW, SECONDS_TO_READ, construction_scene
from gemviz.state.every_k import k_at, seconds_at
from gemviz.state.scene import Scene, fitted_scene

MOST_STEPS = 60
# Noisy labels keep the regions changing until k is near N, which would take minutes to reach.
FURTHEST_K = 1000
# Only the first regions are seen growing. The later ones appear whole, and faster.
REGIONS_THAT_GROW = 8
SHOTS_TO_GROW = 10
SECONDS_TO_GLANCE = 0.5
SECONDS_AT_END = 4.0


class Shot(NamedTuple):
    """The scene is made when it is drawn, since it may hold a value for every point."""

    scene: Callable[[], Scene]
    text: FigureText
    seconds: float


def construction_shots(result: FitResult) -> Work[list[Shot]]:
    total = len(result.fit.regions)
    # The same words under every shot, so that they hold still.
    text = scene_text(construction_scene(result, 0))
    later = np.linspace(min(REGIONS_THAT_GROW, total), total, MOST_STEPS - REGIONS_THAT_GROW)
    counts = sorted({*range(min(REGIONS_THAT_GROW, total)), *later.round().astype(int).tolist()})
    shots = []
    for count in counts:
        scene, slowly = partial(construction_scene, result, count), count <= REGIONS_THAT_GROW
        captioned = text._replace(heading=scene().caption)
        for step in range(1, SHOTS_TO_GROW if slowly and count else 0):
            partly = partial(scene, step / SHOTS_TO_GROW)
            heading = partly().caption
            shots.append(
                Shot(partly, text._replace(heading=heading), SECONDS_TO_GROW / SHOTS_TO_GROW)
            )
        shots.append(Shot(scene, captioned, SECONDS_TO_READ if slowly else SECONDS_TO_GLANCE))
        yield None
    return _lingering(shots)


def sweep_shots(fitting: Fitting, recipe: Recipe) -> Work[list[Shot]]:
    """Sweep from 1 to where the regions stop changing, but not past both its k and `FURTHEST_K`."""

    def fit(k: int) -> Work[FitResult]:
        return reporting(fitting.result(replace(recipe, k=k, risk=None)), 0.0)

    n = len(fitting.data.points)
    low, last = 1, min(max(recipe.k_for(n), FURTHEST_K), n - 1)
    while low < last:
        middle = (low + last) // 2
        low, last = (low, middle) if (yield from fit(middle)).is_last else (middle + 1, last)
    shots = []
    for value in swept_values(last):
        shots.append(_sweep_shot((yield from fit(value))))
    return _lingering(shots)


def swept_values(last: int) -> list[int]:
    """Take every k, or else values spaced as on the slider."""
    if last <= MOST_STEPS:
        return list(range(1, last + 1))
    return sorted({k_at(step / (MOST_STEPS - 1), last) for step in range(MOST_STEPS)})


def _sweep_shot(result: FitResult) -> Shot:
    fit, guarantee = result.fit, result.guarantee
    about = "about " if guarantee.approximate else ""
    heading = (
        f"k = {fit.k:,}   ·   error bound {about}{percent_rounded_up(guarantee.bound)}   ·   "
        f"unknown {rough_percent(result.unknown_points)}"
    )
    scene = partial(fitted_scene, result)
    return Shot(scene, scene_text(scene())._replace(heading=heading), 2 * seconds_at(fit.k))


def _lingering(shots: list[Shot]) -> list[Shot]:
    return [*shots[:-1], shots[-1]._replace(seconds=SECONDS_AT_END)]

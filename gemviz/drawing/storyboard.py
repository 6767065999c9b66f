"""What is played, and at what pace: in the window, in a GIF and on the page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from gemviz.analysis.fit import FitResult, Fitting
from gemviz.analysis.replay import TcmResult
from gemviz.drawing.captions import FigureText, no_guarantee, scene_text, tcm_text
from gemviz.drawing.scales import k_at
from gemviz.drawing.scenes import (
    Scene,
    construction_scene,
    fitted_scene,
    map_at,
    replay_scene,
    why_no_map,
    with_map,
)
from gemviz.model.methods.recipe import Recipe
from gemviz.model.wording import counted, percent_rounded_up, rough_percent
from gemviz.model.work import Work, reporting

MAX_SHOTS = 60
# Noisy labels keep the regions changing until k is near N, which would take minutes to reach.
FURTHEST_K = 1000
# Only the first regions are seen growing. The later ones appear whole, and faster.
REGIONS_THAT_GROW = 8
SHOTS_TO_GROW = 10
SECONDS_TO_GROW = 1.1
SECONDS_TO_READ = 1.7
SECONDS_TO_GLANCE = 0.5
SECONDS_AT_END = 4.0
# So many of a replay's points or a run's trials come slowly, one by one. The rest pour in.
ONE_BY_ONE = 8
SECONDS_TO_POUR = 0.2

SLOW_TRIALS = 5
# The first trial needs reading. Each later one takes this share of the time of the one before.
SECONDS_FOR_FIRST = 3.2
QUICKENING = 0.8
# The part of a trial's time in which its brick flies to the histogram.
FLIGHT = (0.35, 0.8)
SECONDS_FOR_THE_REST = 3.0


class Shot(NamedTuple):
    """One frame of an animation of the canvas.

    The scene is made when it is drawn, since it may hold a value for every point.
    """

    scene: Callable[[], Scene]
    text: FigureText
    seconds: float


class HistogramShot(NamedTuple):
    """Shows the first `trials` of each run."""

    trials: int
    text: FigureText
    seconds: float


AnyShot = TypeVar("AnyShot", Shot, HistogramShot)


def construction_counts(total: int) -> list[int]:
    """Return the numbers of regions at which to show a construction of `total`."""
    return [0, *growing_counts(total)]


def construction_shots(result: FitResult) -> Work[list[Shot]]:
    total = len(result.fit.regions)
    # The same words under every shot, so that they hold still.
    text = scene_text(construction_scene(result, 0))
    shots = []
    for count in construction_counts(total):
        scene = partial(construction_scene, result, count)
        slowly = count <= REGIONS_THAT_GROW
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


def last_swept_k(fitting: Fitting, recipe: Recipe) -> Work[int]:
    """Find where the regions stop changing, but not past both the recipe's k and `FURTHEST_K`."""
    n = fitting.data.n
    low = 1
    last = min(max(recipe.k_for(n), FURTHEST_K), n - 1)
    while low < last:
        middle = (low + last) // 2
        is_last = (yield from _fit(fitting, recipe, middle)).is_last
        if is_last:
            last = middle
        else:
            low = middle + 1
    return last


def sweep_shots(fitting: Fitting, recipe: Recipe) -> Work[list[Shot]]:
    shots = []
    last = yield from last_swept_k(fitting, recipe)
    for k in swept_values(last):
        result = yield from _fit(fitting, recipe, k)
        shots.append(_sweep_shot(result))
    return _lingering(shots)


def _fit(fitting: Fitting, recipe: Recipe, k: int) -> Work[FitResult]:
    return reporting(fitting.result(recipe.with_k(k)), 0.0)


def swept_values(last: int) -> list[int]:
    """Take every k, or else values spaced as on the slider."""
    if last <= MAX_SHOTS:
        return list(range(1, last + 1))
    return sorted({k_at(step / (MAX_SHOTS - 1), last) for step in range(MAX_SHOTS)})


def _sweep_shot(result: FitResult) -> Shot:
    fit = result.fit
    guarantee = result.guarantee
    about = "about " if guarantee.approximate else ""
    if guarantee.bound is None:
        bound = no_guarantee(guarantee)
    else:
        bound = f"error bound {about}{percent_rounded_up(guarantee.bound)}"
    heading = f"k = {fit.k:,}   ·   {bound}   ·   no answer {rough_percent(result.unknown_points)}"
    scene = partial(fitted_scene, result)
    return Shot(scene, scene_text(scene())._replace(heading=heading), 2 * seconds_at(fit.k))


def growing_counts(total: int) -> list[int]:
    """Count to `total` in at most `MAX_SHOTS` steps: one by one at first, then ever faster."""
    if total <= MAX_SHOTS:
        return list(range(1, total + 1))
    skipped = (total - MAX_SHOTS) * np.linspace(0, 1, MAX_SHOTS - ONE_BY_ONE + 1)[1:] ** 2
    later = np.arange(ONE_BY_ONE + 1, MAX_SHOTS + 1) + skipped.round().astype(int)
    return [*range(1, ONE_BY_ONE + 1), *later.tolist()]


def replay_shots(result: TcmResult, delta: float) -> list[Shot]:
    """Show TCM's map as the points come. The first few are seen before their labels too."""
    total = len(result.run)
    counts = result.run.counts(delta)

    def shot(step: int, revealed: bool, seconds: float) -> Shot:
        seen = step + 1 if revealed else step
        so_far = (
            f"{name} {count[seen - 1] if seen else 0:,}" for name, count in counts._asdict().items()
        )
        heading = "   ·   ".join((f"Point {step + 1:,} of {total:,}", *so_far))
        text = tcm_text(result, delta, seen)
        text = text._replace(heading=heading, statement=why_no_map(result, step))
        return Shot(partial(_mapped_scene, result, step, revealed, delta), text, seconds)

    shots = []
    for count in growing_counts(total):
        if count <= ONE_BY_ONE:
            shots += [shot(count - 1, revealed, SECONDS_TO_GLANCE) for revealed in (False, True)]
        else:
            shots.append(shot(count - 1, True, SECONDS_TO_POUR))
    return _lingering(shots)


def _mapped_scene(result: TcmResult, step: int, revealed: bool, delta: float) -> Scene:
    scene = replay_scene(result, step, revealed)
    if why_no_map(result, step):
        return scene
    return with_map(scene, map_at(result, step), delta)


def histogram_shots(total: int, text: FigureText) -> list[HistogramShot]:
    shots = [
        HistogramShot(
            count,
            text._replace(heading=f"{count:,} of {counted(total, 'trial')}"),
            SECONDS_TO_GLANCE if count <= ONE_BY_ONE else SECONDS_TO_POUR / 2,
        )
        for count in growing_counts(total)
    ]
    return _lingering(shots)


def _lingering(shots: list[AnyShot]) -> list[AnyShot]:
    """Return the shots with the last one held for longer."""
    *earlier, last = shots
    return [*earlier, last._replace(seconds=SECONDS_AT_END)]


def seconds_at(k: int) -> float:
    """Return how long a sweep stays at k: longest at first, where each step changes most."""
    return max(0.55 * 0.95**k, 0.1)


@dataclass
class FirstTrials:
    """The pace of a run's introduction: a few trials one by one, and then the rest in a rush.

    It only uncovers trials that are computed anyway, so it changes no result.

    Attributes:
        total: The number of trials in the run.
        index: The trial on the canvas or, while the rest pour in, the number of slow ones.
        progress: Through that trial, or through the pouring, from 0 to 1.
        held: Whether a presenter steps it, so that each trial waits for them.
    """

    total: int
    index: int = 0
    progress: float = 0.0
    held: bool = False

    @property
    def pouring(self) -> bool:
        """Whether the slow trials are over, and the rest are coming in a rush."""
        return self.index >= min(SLOW_TRIALS, self.total)

    @property
    def over(self) -> bool:
        return self.pouring and (self.progress >= 1 or self.index == self.total)

    @property
    def waiting(self) -> bool:
        return self.held and not self.pouring and self.progress >= 1

    @property
    def flown(self) -> float:
        """How far the brick of the trial on the canvas has come, from 0 to 1."""
        start, end = FLIGHT
        return min(max((self.progress - start) / (end - start), 0.0), 1.0)

    @property
    def landed(self) -> int:
        """How many trials the histogram shows."""
        if self.pouring:
            return round(self.index * float((self.total / self.index) ** self.progress))
        return self.index + 1 if self.flown == 1 else self.index

    def advance(self, seconds: float) -> None:
        whole = SECONDS_FOR_THE_REST if self.pouring else SECONDS_FOR_FIRST * QUICKENING**self.index
        self.progress = min(self.progress + seconds / whole, 1.0)
        if self.progress == 1 and not (self.held or self.pouring):
            self.index = self.index + 1
            self.progress = 0.0

    def step(self, by: int) -> None:
        """Go to the next trial or the one before, and wait there."""
        self.index = max(self.index + by, 0)
        self.progress = 0.0
        self.held = True

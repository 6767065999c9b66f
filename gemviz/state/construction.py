"""Replays the construction of the current fit, one region at a time."""

from typing import ClassVar, cast

import numpy as np

from gemviz.analysis.fit import FitResult
from gemviz.model.arrays import UNKNOWN
from gemviz.model.methods.base import Stage
from gemviz.model.methods.classifier import RegionClassifier
from gemviz.model.methods.gem.outline import growing
from gemviz.state.display import Display, Tab
from gemviz.state.fitting import LiveFit
from gemviz.state.scene import Faded, NextBase, Regions, Scene, Start, Support, set_aside
from gemviz.state.signal import Signal

SECONDS_TO_GROW = 1.1
SECONDS_TO_READ = 1.7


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

    stage = Stage(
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
    """Return Q as it was after `count` regions."""
    fit, X, y = result.fit, result.points.X, result.points.y
    if count == len(fit.regions):
        return list(fit.support)
    built = fit.regions[:count]
    rows = {row for region in built for row in region.active}
    if fit.tied:
        bases = {tuple(region.origin): region.label for region in built}
        rows.update(row for row in fit.support if bases.get(tuple(X[row]), y[row]) != y[row])
    return sorted(rows)


class ConstructionPlayer:
    """`count` is the number of regions on show, or None while the canvas shows the whole fit."""

    tab: ClassVar[Tab] = "guarantee"

    def __init__(self, live: LiveFit, display: Display) -> None:
        self._live = live
        self._display = display
        self._age = 0.0
        self.count: int | None = None
        self.playing = False
        self.changed: Signal[[]] = Signal()
        live.changed.connect(self.leave)

    @property
    def total(self) -> int:
        result = self._live.settled
        return 0 if result is None or self.obstacle else len(result.fit.regions)

    @property
    def obstacle(self) -> str:
        return why_no_construction(self._live.result) if self._live.result else ""

    @property
    def moving(self) -> bool:
        return self.playing or self._growth < 1

    def toggle_play(self) -> None:
        self.playing = not self.playing and self.total > 0
        if self.playing and self.count in (None, self.total):
            self._show(0, age=SECONDS_TO_GROW)
        self.changed.emit()

    def rewind(self) -> None:
        self._step_to(0, grow=False)

    def seek(self, count: int) -> None:
        self._step_to(min(count, self.total), grow=False)

    def back(self) -> None:
        self._step_to(max((self.total if self.count is None else self.count) - 1, 0), grow=False)

    def forward(self) -> None:
        if self.count == self.total:
            self.leave()
        else:
            self._step_to(0 if self.count is None else self.count + 1, grow=True)

    def leave(self) -> None:
        self.count, self.playing = None, False
        self._display.release(self)
        self.changed.emit()

    def tick(self, seconds: float) -> None:
        """Let time pass."""
        if self.count is None:
            return
        if self._growth < 1:
            self._show(self.count, self._age + seconds)
        elif self.playing and self.count == self.total:
            self.playing = False
        elif self.playing:
            self._age += seconds
            if self._age >= SECONDS_TO_GROW + SECONDS_TO_READ:
                self._show(self.count + 1, age=0.0)
        self.changed.emit()

    @property
    def _growth(self) -> float:
        return min(self._age / SECONDS_TO_GROW, 1.0) if self.count else 1.0

    def _step_to(self, count: int, grow: bool) -> None:
        if self.total:
            self.playing = False
            self._show(count, age=0.0 if grow else SECONDS_TO_GROW)
            self.changed.emit()

    def _show(self, count: int, age: float) -> None:
        if result := self._live.result:
            self.count, self._age = count, age
            self._display.present(self, construction_scene(result, count, self._growth))

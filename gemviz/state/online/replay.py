"""Puts the replay on the canvas: the points seen so far, the new one, and a map behind them."""

from dataclasses import replace
from enum import Enum
from functools import cache

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.gem.chain import GemChain
from gemviz.model.guarantee import exact_percent
from gemviz.model.tcm.distances import nearest_of_each_label
from gemviz.model.tcm.field import p_value_field
from gemviz.state.background.jobs import Jobs, Work
from gemviz.state.canvas.scene import Field, Newcomer, Scene, TcmMap, fitted_scene
from gemviz.state.canvas.stage import Stage
from gemviz.state.document import Document
from gemviz.state.gem.analysis import AT_ONCE, chain_for, fit_in_own_units
from gemviz.state.online.analysis import TcmAnalysis, TcmResult
from gemviz.state.online.playhead import Playhead
from gemviz.state.signal import Signal


class Backdrop(Enum):
    GEM = "GEM's regions"
    TCM = "TCM's map"
    BOTH = "Both, side by side"
    NONE = "Points only"


def replay_scene(result: TcmResult, step: int, revealed: bool) -> Scene:
    """Show the points before `step`, and the new one with its nearest neighbour of each label."""
    seen, classes = result.points.taken(np.arange(step)), result.classes
    labels, place = classes.of_row[:step], result.points.X[step]
    nearest = nearest_of_each_label(result.X[:step], labels, result.X[step], len(classes.names))
    neighbours = {label: seen.X[row] for label, row in enumerate(nearest) if row is not None}
    newcomer = Newcomer(place, int(classes.of_row[step]) if revealed else None, neighbours)
    return Scene(seen, classes=classes._replace(of_row=labels), newcomer=newcomer, plain=True)


def _map_at(result: TcmResult, step: int) -> Field:
    """The p-values that the point at `step` would have got anywhere. Built on first use."""

    @cache
    def field() -> Field:
        X, y = result.X[:step], result.classes.of_row[:step]
        count, tau = len(result.classes.names), float(result.run.taus[step])
        return p_value_field(result.measure, X, y, count, tau)

    def p_values(places: Floats) -> Floats:
        return field()(places / result.scales)

    return p_values


def _why_no_map(result: TcmResult, step: int) -> str:
    most = result.info.most_rows_for_map
    if most is None or step < most:
        return ""
    if most:
        return f"No map: with this measure it is too slow to draw after step {most:,}."
    return "No map: this measure would need a new fit for every place on it."


class Replay:
    """Both maps are made from the points seen so far, so neither knows the new label."""

    def __init__(self, document: Document, analysis: TcmAnalysis, stage: Stage, jobs: Jobs) -> None:
        self._document, self._analysis, self._stage, self._jobs = document, analysis, stage, jobs
        self._chain: GemChain | None = None
        self._kept: tuple[tuple[object, ...], Scene, Field] | None = None
        self.playhead = Playhead(analysis)
        self.backdrop = Backdrop.TCM
        self.changed: Signal[[]] = Signal()
        for signal in (self.playhead.changed, document.tcm_changed, document.settings_changed):
            signal.connect(self._show)

    def show_backdrop(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop
        if self.playhead.replaying:
            self._show()
        else:
            self.playhead.seek(self.playhead.step)
        self.changed.emit()

    def leave(self) -> None:
        self.playhead.leave()

    def _show(self) -> None:
        result, head = self._analysis.result, self.playhead
        if result is None or not head.replaying:
            self._jobs.stop(self)
            self._chain = self._kept = None
            self._stage.release(self)
            return
        # Keeping the field for as long as the step lasts lets δ move without new p-values.
        moment = result.points, result.measure, head.step, head.revealed
        if self._kept is None or self._kept[0] != moment:
            same_step = self._kept is not None and self._kept[0][:-1] == moment[:-1]
            field = self._kept[2] if self._kept and same_step else _map_at(result, head.step)
            self._kept = moment, replay_scene(result, head.step, head.revealed), field
        _, plain, field = self._kept
        hint = _why_no_map(result, head.step)
        tcm_map = None if hint else TcmMap(field, self._document.tcm.delta)
        caption = f"TCM's map at δ = {exact_percent(self._document.tcm.delta)}"
        mapped = replace(plain, tcm_map=tcm_map, hint=hint, caption=caption)
        if self.backdrop in (Backdrop.TCM, Backdrop.NONE):
            self._jobs.stop(self)
            self._stage.present(self, mapped if self.backdrop is Backdrop.TCM else plain)
        else:
            scene = replace(plain, beside=mapped if self.backdrop is Backdrop.BOTH else None)
            work = self._add_gem(scene, int(result.points.y[head.step]) if head.revealed else None)
            self._jobs.start(
                self, "Building regions", work, head_start=AT_ONCE, on_cancel=self.leave
            )

    def _add_gem(self, scene: Scene, merged_label: int | None) -> Work[None]:
        seen = scene.points
        scene = replace(scene, caption="GEM needs two points")
        if len(seen) >= 2:
            self._chain = chain_for(seen, self._document.settings.ladder, self._chain)
            k = min(self._document.k, len(seen) - 1)
            fit = yield from fit_in_own_units(seen, self._chain, k)
            fitted = fitted_scene(
                seen, fit, seen, f"GEM on the first {len(seen):,} points, k = {k:,}"
            )
            scene = replace(fitted, newcomer=scene.newcomer, beside=scene.beside)
            if seen.all_classes and scene.newcomer:
                # GEM's picture has two classes, in which TCM's finer ones have no colours.
                scene = replace(scene, newcomer=Newcomer(scene.newcomer.place, merged_label, {}))
        self._stage.present(self, scene)

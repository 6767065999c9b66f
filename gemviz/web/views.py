"""What a page can play. Each view is a list of slides, which a slider runs through."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import Struct

from gemviz.analysis.fit import FitResult
from gemviz.analysis.replay import certainty_in_words
from gemviz.analysis.steps import RunSoFar, opening_step
from gemviz.drawing.captions import (
    about_classes,
    goal_of,
    law_text,
    tcm_small_print,
)
from gemviz.drawing.charts.law import promise_chart, promise_span
from gemviz.drawing.charts.online import RUN_CHARTS
from gemviz.drawing.charts.trials import growing_histogram_chart
from gemviz.drawing.layers import MAX_SYMBOLS
from gemviz.drawing.scenes import (
    Scene,
    class_styles,
    construction_scene,
    map_at,
    replay_scene,
    why_no_construction,
    why_no_map,
    with_map,
)
from gemviz.drawing.storyboard import (
    construction_counts,
    growing_counts,
    last_swept_k,
    swept_values,
)
from gemviz.errors import FigureError
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.statements.guarantee import ASSUMPTIONS, unknown_statement
from gemviz.model.wording import counted, joined
from gemviz.model.work import Work, in_thread
from gemviz.state.document.snapshots import Snapshot
from gemviz.state.online.replay import ABOUT_TCM
from gemviz.state.online.tcm import MAX_ROWS_UNASKED
from gemviz.state.position import Position
from gemviz.state.workspace import Workspace
from gemviz.web.marks import PageCanvas, PagePlot, Pools, chart_plot

MAX_REPLAYED = 400
# The most values of k, if each slide has a thousand new points, the truth or a second map.
MAX_CROWDED = 20
SECONDS_PER_SLICE = 0.002


class Slide(Struct):
    """What the page shows at one position of a view's slider.

    `label` stands at the slider, and `seen` is for `Mark.since`. Texts are places in a pool.
    """

    label: str
    headline: int
    lines: list[int]
    caveats: int
    small_print: int
    plots: list[PagePlot]
    seen: int = 0


class PageView(Struct):
    """The slides behind one slider.

    `at` is the slide to start on. `note` says what was thinned.
    """

    title: str
    slider: str
    slides: list[Slide]
    at: int
    note: str


class Views:
    """Drives a workspace that has no window, so that a page says what the window would."""

    def __init__(self, workspace: Workspace, pools: Pools) -> None:
        self._workspace = workspace
        self._pools = pools

    def of(self, snapshot: Snapshot, in_lesson: bool) -> Work[tuple[list[PageView], int]]:
        """Return the views, and which is on show. A lesson's step has only those of its tab."""
        workspace = self._workspace
        at = snapshot.parts["position"]
        plain = replace(at, tab="guarantee", regions=None, moment=None, trial=None, why=None)
        workspace.state.restore(replace(snapshot, parts={**snapshot.parts, "position": plain}))
        found: dict[str, PageView | None] = {}
        # The runs come first, since they would follow k when a later view sweeps it.
        if not in_lesson or at.tab == "monte_carlo":
            found["monte_carlo"] = yield from self._monte_carlo(at)
        workspace.monte_carlo.clear()
        workspace.display.open_tab("guarantee")
        if not in_lesson or at.tab == "online":
            found["online"] = yield from self._online(at, in_lesson)
        if not (in_lesson and any(found.values())):
            yield from self._settled()
            found["construction"] = yield from self._construction(at)
            found["guarantee"] = yield from self._classifier(at)
        order = ("guarantee", "construction", "monte_carlo", "online")
        views: dict[str, PageView] = {}
        for name in order:
            if view := found.get(name):
                views[name] = view
        wanted = at.tab if at.regions is None else "construction"
        on_show = list(views).index(wanted) if wanted in views else 0
        return list(views.values()), on_show

    def _settled(self, with_tcm: bool = False) -> Work[None]:
        """Finish the workspace's jobs, except those whose results no page shows."""
        workspace = self._workspace
        unwanted = (
            workspace.tradeoff,
            workspace.comparison.tradeoff,
            None if with_tcm else workspace.tcm,
        )
        while True:
            for owner in unwanted:
                workspace.jobs.stop(owner)
            yield None
            if not workspace.jobs.running:
                return
            workspace.jobs.advance(SECONDS_PER_SLICE)

    def _slide(
        self,
        label: str,
        words: Sequence[str],
        caveats: Sequence[str],
        small_print: str,
        plots: list[PagePlot],
        seen: int = 0,
    ) -> Slide:
        """Make a slide, with the first of the `words` as its headline."""
        text = self._pools.texts.add
        headline, *lines = map(text, filter(None, words))
        warnings = text(joined(*dict.fromkeys(caveats)))
        return Slide(label, headline, lines, warnings, text(small_print), plots, seen)

    def _canvas(self, scene: Scene) -> PageCanvas:
        return PageCanvas(self._pools, self._workspace.viewport.extent, scene.points)

    def _classifier(self, at: Position) -> Work[PageView | None]:
        """Make the view that sweeps k."""
        workspace = self._workspace
        document = self._workspace.document
        own = workspace.fitting.result
        fitting = workspace.fitting.another_fitting()
        if own is None or fitting is None:
            if workspace.fitting.problem:
                raise FigureError(workspace.fitting.problem)
            return None
        if own.by_class:
            return (yield from self._of_class_risks(own))
        last = yield from last_swept_k(fitting, own.recipe)
        crowded = at.compare or at.truth or at.new_points is not None
        swept = swept_values(last)
        stride = math.ceil(len(swept) / MAX_CROWDED) if crowded else 1
        ks = sorted({*swept[::stride], own.fit.k, last})
        scenes = []
        for k in ks:
            if k == own.fit.k:
                with document.as_saved():
                    document.use(own.recipe)
            else:
                document.set_k(k)
            yield from self._settled()
            result = workspace.fitting.result
            if result is None:
                raise FigureError(workspace.fitting.problem)
            scenes.append((result, workspace.display.scene))
        slides = yield from self._fit_slides(scenes)
        note = _thinned(len(ks), ks[-1], "values of k")
        if not scenes[-1][0].is_last:
            note = joined(note, f"It stops at k = {ks[-1]:,}.")
        note = joined(note, _about_points(len(document.points)))
        return PageView("Guarantee", "k", slides, ks.index(own.fit.k), note)

    def _of_class_risks(self, result: FitResult) -> Work[PageView]:
        """Make a view of one slide, since no single k goes with a risk for each class."""
        slides = yield from self._fit_slides([(result, self._workspace.display.scene)])
        return PageView("Guarantee", "k", slides, 0, _about_points(len(result.data.points)))

    def _fit_slides(self, scenes: Sequence[tuple[FitResult, Scene]]) -> Work[list[Slide]]:
        # The axis holds still, so that the law is seen to move.
        span = promise_span(result for result, _ in scenes)
        canvases = [self._canvas(self._workspace.display.scene) for _ in range(2)]
        slides = []
        for result, scene in scenes:
            pair = list(zip(canvases, scene.side_by_side, strict=False))
            plots = yield from in_thread(partial(_canvas_plots, pair))
            if not result.guarantee.withheld:
                plots.append(chart_plot(self._pools, promise_chart(result, span)))
            remarks = [each for _, shown in pair for each in shown.small_print]
            words = "" if scene.beside else scene.caption
            label = goal_of(result).removeprefix("k = ")
            slides.append(self._fit_slide(label, result, words, remarks, plots))
        return slides

    def _fit_slide(
        self,
        label: str,
        result: FitResult,
        caption: str,
        remarks: Sequence[str],
        plots: list[PagePlot],
    ) -> Slide:
        words = (
            *result.guarantee.headline(result.data.features_used),
            "" if result.class_warning and not result.by_class else about_classes(result),
            joined(unknown_statement(result.unknown_points), result.coincidence_note),
            caption,
        )
        caveats = (result.class_warning, *result.small_print, result.despite_ties, *remarks)
        small_print = f"{result.setting}. Assumptions: {ASSUMPTIONS}"
        return self._slide(label, words, caveats, small_print, plots)

    def _construction(self, at: Position) -> Work[PageView | None]:
        result = self._workspace.fitting.result
        if result is None or why_no_construction(result) or not result.fit.regions:
            return None
        total = len(result.fit.regions)
        start = min(at.regions or 0, total)
        counts = sorted({start, *construction_counts(total)})
        slides = []
        canvas = self._canvas(self._workspace.display.scene)
        for count in counts:
            scene = construction_scene(result, count)
            label = f"{count:,} of {total:,}"
            words = counted(count, "region"), scene.caption, result.statement_when_finished
            plots = yield from in_thread(partial(_canvas_plots, [(canvas, scene)]))
            slides.append(
                self._slide(label, words, result.small_print, f"{result.setting}.", plots)
            )
        note = _thinned(len(counts), total + 1, "stages")
        return PageView("Construction", "Regions", slides, counts.index(start), note)

    def _monte_carlo(self, at: Position) -> Work[PageView | None]:
        workspace = self._workspace
        recipe = self._workspace.document.recipe
        yield from self._settled()
        runs = workspace.monte_carlo.with_trials
        if not runs:
            return None
        interval = runs[-1].is_interval
        pictures = []
        if at.trial is not None or interval:
            workspace.trial_viewer.show(at.trial or 0, runs[-1])
            yield from self._settled()
            scene = workspace.display.scene
            pictures = [self._canvas(scene).scene_plot(scene, scene.caption)]

        results = [run.result(recipe) for run in runs]
        caveats = [text for run in runs for text in caveat_texts(run.caveats(recipe))]
        caveats += [run.experiment.source.caveat for run in runs]
        small_print = law_text(None, recipe, runs, workspace.monte_carlo.outdated).small_print
        total = max(len(run.trials) for run in runs)
        slides = []
        for count in growing_counts(total):
            chart = growing_histogram_chart(runs, recipe, workspace.law_view.options, count)
            plots = [*pictures, chart_plot(self._pools, chart, shape=0.6, main=not pictures)]
            verdicts = [replace(r, trials=r.trials.first(count)).verdict for r in results]
            words = [verdicts[0].headline, verdicts[0].text]
            if len(runs) > 1:
                pairs = zip(runs, verdicts, strict=True)
                words = [f"{len(runs)} runs", *(f"{r.title}: {v.headline}." for r, v in pairs)]
            slides.append(self._slide(f"{count:,}", words, caveats, small_print, plots))
            yield None
        return PageView("Monte Carlo", "Trials", slides, len(slides) - 1, "")

    def _online(self, at: Position, in_lesson: bool) -> Work[PageView | None]:
        workspace = self._workspace
        if not 2 <= len(workspace.document.points) <= MAX_ROWS_UNASKED or workspace.tcm.obstacle:
            return None
        workspace.tcm.compute()
        yield from self._settled(with_tcm=True)
        result = workspace.tcm.result
        if result is None:
            return None
        total = len(result.run)
        delta = workspace.online.options.delta
        moment = 2 * opening_step(result, delta) + 1 if at.moment is None else at.moment
        start, revealed = divmod(min(moment, 2 * total - 1), 2)
        with_maps = {start, *(count - 1 for count in growing_counts(total)[1::2])}
        spaced = np.linspace(0, total - 1, MAX_REPLAYED).round().astype(int).tolist()
        steps = sorted({*spaced, *with_maps})
        styles = class_styles(result)
        canvas = self._canvas(Scene(result.shown))
        points = canvas.points(result.shown, styles, None, in_turn=True)
        charts = [kind for kind in RUN_CHARTS if kind.on_page]
        drawn: dict[str, PagePlot] = {}
        backdrop: list[int] = []
        about_map = ""
        slides = []
        for step in steps:
            shown = bool(revealed) or step != start
            scene = replay_scene(result, step, shown)
            seen = step + 1 if shown else step
            mapped = with_map(scene, map_at(result, step), delta)
            if problem := why_no_map(result, step):
                backdrop = []
                about_map = problem
            elif step in with_maps:
                backdrop = yield from in_thread(partial(canvas.under, mapped.layers[0], scene))
                about_map = f"The map is that of step {step + 1:,}."
            reading = result.reading(step, shown, delta)
            certainty = joined(*certainty_in_words(result.run.p_values[step]))
            words = reading.prediction, reading.outcome, certainty, about_map
            # A lesson is not to give the alarm away before the replay gets there.
            caveats = caveat_texts((result.up_to(seen) if in_lesson else result).caveats)
            plots = [canvas.plot(mapped, [*backdrop, *points])]
            for kind in charts:
                if not kind.along_steps or kind.name not in drawn:
                    chart = kind.draw(
                        RunSoFar(result if kind.along_steps else result.up_to(seen), delta)
                    )
                    drawn[kind.name] = chart_plot(self._pools, chart, shape=0.33)
                plots.append(drawn[kind.name])
            setting = tcm_small_print(result, delta, seen)[0]
            slides.append(self._slide(f"{step + 1:,}", words, caveats, setting, plots, seen))
            yield None
        maps = len(with_maps)
        note = joined(
            f"At each step, {ABOUT_TCM}",
            _thinned(len(steps), total, "steps"),
            f"The map is drawn anew at {maps} of the steps." if maps < total else "",
            _about_points(total),
        )
        return PageView("Online (TCM)", "Step", slides, steps.index(start), note)


def _canvas_plots(pairs: Sequence[tuple[PageCanvas, Scene]]) -> list[PagePlot]:
    """Two canvases side by side each get their scene's caption."""
    is_pair = len(pairs) > 1
    return [canvas.scene_plot(scene, scene.caption if is_pair else "") for canvas, scene in pairs]


def _thinned(kept: int, total: int, things: str) -> str:
    if kept >= total:
        return ""
    return f"To keep the page small, it has {kept:,} of the {total:,} {things}."


def _about_points(count: int) -> str:
    if count <= MAX_SYMBOLS:
        return ""
    return f"At most {MAX_SYMBOLS:,} of the {count:,} points are drawn."

"""What a page can play. Each view is a list of slides, which a slider runs through."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
from msgspec import Struct

from gemviz.analysis.fit import FitResult
from gemviz.analysis.replay import TcmResult
from gemviz.errors import FigureError
from gemviz.model.arrays import Floats
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw, law_name
from gemviz.model.methods.gem.outline import Frame
from gemviz.model.outlines import BINS, Bins, error_range, in_percent, law_places
from gemviz.model.statements.caveats import caveat_texts, of_hand_edits
from gemviz.model.statements.guarantee import ASSUMPTIONS, unknown_statement
from gemviz.model.tcm.martingale import ALARM
from gemviz.model.wording import counted, joined, percent_rounded_up
from gemviz.model.work import Work, in_thread
from gemviz.state.animations import growing_counts, last_swept_k, swept_values
from gemviz.state.captions import (
    BoundedLaw,
    about_classes,
    bounded_laws,
    goal_of,
    law_text,
    tcm_small_print,
)
from gemviz.state.construction import construction_scene, why_no_construction
from gemviz.state.figures import ERROR_AXIS, INTERVAL_AXIS, PROMISE_AXIS
from gemviz.state.online import MOST_ROWS_UNASKED, class_styles
from gemviz.state.position import Position
from gemviz.state.replay import ABOUT_TCM, map_at, replay_scene, why_no_map
from gemviz.state.scene import Scene, TcmMap
from gemviz.state.snapshots import Snapshot
from gemviz.state.workspace import Workspace
from gemviz.web.drawing import CHART_HEIGHT, MOST_POINTS, WIDTH, Canvas, Drawing, Mark, Plot, Pools

MOST_REPLAYED = 400
# Values of k, if each slide has a thousand new points, the truth or a second map.
MOST_CROWDED = 20
SECONDS_PER_SLICE = 0.002


class Slide(Struct):
    """`label` stands at the slider, and `seen` is for `Mark.since`. Texts are places in a pool."""

    label: str
    headline: int
    lines: list[int]
    caveats: int
    small_print: int
    plots: list[Plot]
    seen: int = 0


class View(Struct):
    """`at` is the slide to start on. `note` says what was thinned."""

    title: str
    slider: str
    slides: list[Slide]
    at: int
    note: str


class Views:
    """Drives a workspace that has no window, so that a page says what the window would."""

    def __init__(self, workspace: Workspace, pools: Pools) -> None:
        self._workspace, self._pools = workspace, pools

    def of(self, snapshot: Snapshot, in_lesson: bool) -> Work[tuple[list[View], int]]:
        """Return the views, and which is on show. A lesson's step has only those of its tab."""
        workspace, at = self._workspace, snapshot.parts["position"]
        plain = replace(at, tab="guarantee", regions=None, moment=None, trial=None)
        workspace.state.restore(replace(snapshot, parts={**snapshot.parts, "position": plain}))
        found: dict[str, View | None] = {}
        # First, since the runs would follow k.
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
        views = {name: view for name in order if (view := found.get(name))}
        wanted = at.tab if at.regions is None else "construction"
        return [*views.values()], [*views].index(wanted) if wanted in views else 0

    def _settled(self, with_tcm: bool = False) -> Work[None]:
        """Finish the workspace's jobs, but for those that no page shows."""
        workspace = self._workspace
        unwanted = workspace.tradeoff, workspace.rival.tradeoff, None if with_tcm else workspace.tcm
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
        plots: list[Plot],
        seen: int = 0,
    ) -> Slide:
        """The first of the `words` is the headline."""
        text = self._pools.texts.add
        headline, *lines = map(text, filter(None, words))
        warnings = text(joined(*dict.fromkeys(caveats)))
        return Slide(label, headline, lines, warnings, text(small_print), plots, seen)

    def _canvas(self, scene: Scene) -> Canvas:
        return Canvas(self._pools, self._workspace.viewport.extent, scene.points)

    def _classifier(self, at: Position) -> Work[View | None]:
        workspace, document = self._workspace, self._workspace.document
        own, fitting = workspace.fitting.result, workspace.fitting.another_fitting()
        if own is None or fitting is None:
            if workspace.fitting.problem:
                raise FigureError(workspace.fitting.problem)
            return None
        if own.by_class:
            return (yield from self._of_class_risks(own))
        last = yield from last_swept_k(fitting, own.recipe)
        crowded = at.compare or at.truth or at.new_points is not None
        swept = swept_values(last)
        stride = math.ceil(len(swept) / MOST_CROWDED) if crowded else 1
        ks = sorted({*swept[::stride], own.fit.k, last})
        scenes = []
        for k in ks:
            if k == own.fit.k:
                with document.as_saved():
                    document.use(own.recipe)
            else:
                document.set_k(k)
            yield from self._settled()
            if (result := workspace.fitting.result) is None:
                raise FigureError(workspace.fitting.problem)
            scenes.append((result, workspace.display.scene))
        slides = yield from self._fit_slides(scenes)
        note = _thinned(len(ks), ks[-1], "values of k")
        if not scenes[-1][0].is_last:
            note = joined(note, f"It stops at k = {ks[-1]:,}.")
        note = joined(note, _about_points(len(document.points)))
        return View("Guarantee", "k", slides, ks.index(own.fit.k), note)

    def _of_class_risks(self, result: FitResult) -> Work[View]:
        """No single k goes with them, so there is one slide."""
        slides = yield from self._fit_slides([(result, self._workspace.display.scene)])
        return View("Guarantee", "k", slides, 0, _about_points(len(result.data.points)))

    def _fit_slides(self, scenes: Sequence[tuple[FitResult, Scene]]) -> Work[list[Slide]]:
        # The axis holds still, so that the law is seen to move.
        laws = [each for result, _ in scenes for each in bounded_laws(result)]
        span = None
        if laws:
            span = error_range([each.law for each in laws], [], max(each.bound for each in laws))
        canvases = [self._canvas(self._workspace.display.scene) for _ in range(2)]
        slides = []
        for result, scene in scenes:
            pair = [*zip(canvases, scene.side_by_side, strict=False)]
            plots = yield from in_thread(partial(_canvas_plots, pair))
            if span:
                plots.append(self._law_plot(result, span))
            remarks = [each for _, shown in pair for each in shown.small_print]
            words = "" if scene.beside else scene.caption
            label = goal_of(result).removeprefix("k = ")
            slides.append(self._fit_slide(label, result, words, remarks, plots))
        return slides

    def _fit_slide(
        self, label: str, result: FitResult, caption: str, remarks: Sequence[str], plots: list[Plot]
    ) -> Slide:
        words = (
            *result.guarantee.headline(result.data.features_used),
            "" if result.class_warning and not result.by_class else about_classes(result),
            joined(unknown_statement(result.unknown_points), result.twin_note),
            caption,
        )
        caveats = (result.class_warning, *result.small_print, result.despite_ties, *remarks)
        small_print = f"{result.setting}. Assumptions: {ASSUMPTIONS}"
        return self._slide(label, words, caveats, small_print, plots)

    def _law_plot(self, result: FitResult, span: tuple[float, float]) -> Plot:
        laws = bounded_laws(result)
        chart = _LawChart(self._pools, [each.law for each in laws], span, PROMISE_AXIS)
        if result.by_class:
            return chart.plot([mark for each in laws for mark in chart.of_class(each)])
        return chart.plot((*chart.tail(laws[0].law, laws[0].bound), *chart.laws))

    def _construction(self, at: Position) -> Work[View | None]:
        result = self._workspace.fitting.result
        if result is None or why_no_construction(result) or not (total := len(result.fit.regions)):
            return None
        start = min(at.regions or 0, total)
        counts, slides = sorted({0, start, *growing_counts(total)}), []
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
        return View("Construction", "Regions", slides, counts.index(start), note)

    def _monte_carlo(self, at: Position) -> Work[View | None]:
        workspace, recipe = self._workspace, self._workspace.document.recipe
        yield from self._settled()
        if not (runs := workspace.monte_carlo.with_trials):
            return None
        interval, pictures = runs[-1].is_interval, []
        if at.trial is not None or interval:
            workspace.trial_viewer.show(at.trial or 0, runs[-1])
            yield from self._settled()
            scene = workspace.display.scene
            pictures = [self._canvas(scene).scene(scene, scene.caption)]

        results = [run.result(recipe) for run in runs]
        errors = [run.errors(workspace.law_view.options) for run in runs]
        laws, bound = [run.experiment.law for run in runs], results[-1].verdict.bound
        span = error_range(laws, [values for each in errors for values in each.values()], bound)
        name = INTERVAL_AXIS if interval else ERROR_AXIS
        chart = _LawChart(self._pools, laws, span, name, mirrored=interval, for_bars=True)
        caveats = [text for run in runs for text in caveat_texts(run.caveats(recipe))]
        caveats += [run.experiment.source.caveat for run in runs]
        small_print = law_text(None, recipe, runs, workspace.monte_carlo.outdated).small_print
        total, slides = max(len(run.trials) for run in runs), []
        for count in growing_counts(total):
            colours, bars = cycle(range(5)), []
            for run, kinds in zip(runs, errors, strict=True):
                for kind, values in kinds.items():
                    title, step = run.legend(kind, len(runs) == 1), run.experiment.step
                    bars.append(chart.bars(values, count, step, f"series{next(colours)}", title))
            tail = () if interval else chart.tail(laws[-1], bound)
            plots = [*pictures, chart.plot((*bars, *tail, *chart.laws), main=not pictures)]
            verdicts = [replace(r, trials=r.trials.first(count)).verdict for r in results]
            words = [verdicts[0].headline, verdicts[0].text]
            if len(runs) > 1:
                pairs = zip(runs, verdicts, strict=True)
                words = [f"{len(runs)} runs", *(f"{r.title}: {v.headline}." for r, v in pairs)]
            slides.append(self._slide(f"{count:,}", words, caveats, small_print, plots))
            yield None
        return View("Monte Carlo", "Trials", slides, len(slides) - 1, "")

    def _online(self, at: Position, in_lesson: bool) -> Work[View | None]:
        workspace = self._workspace
        if not 2 <= len(workspace.document.points) <= MOST_ROWS_UNASKED or workspace.tcm.obstacle:
            return None
        workspace.tcm.compute()
        yield from self._settled(with_tcm=True)
        if (result := workspace.tcm.result) is None:
            return None
        total, delta = len(result.run), workspace.online.options.delta
        start, revealed = divmod(min(at.moment or 0, 2 * total - 1), 2)
        mapped = {start, *(count - 1 for count in growing_counts(total)[1::2])}
        spaced = np.linspace(0, total - 1, MOST_REPLAYED).round().astype(int).tolist()
        steps, styles = sorted({*spaced, *mapped}), class_styles(result)
        canvas = self._canvas(Scene(result.shown))
        points = canvas.plot(canvas.points(result.shown, styles, None, in_turn=True)).marks
        charts = [*_run_charts(self._pools, result, delta)]
        backdrop, about_map, slides = list[int](), "", []
        for step in steps:
            shown = bool(revealed) or step != start or at.moment is None
            scene, seen = replay_scene(result, step, shown), step + shown
            if problem := why_no_map(result, step):
                backdrop, about_map = [], problem
            elif step in mapped:
                marks = canvas.under(TcmMap(map_at(result, step), delta, styles), scene)
                backdrop = (yield from in_thread(partial(canvas.plot, marks))).marks
                about_map = f"The map is that of step {step + 1:,}."
            over = (mark for layer in scene.layers for mark in canvas.over(layer))
            reading = result.reading(step, shown, delta)
            words = reading.prediction, reading.outcome, reading.certainty, about_map
            quiet = in_lesson and result.is_quiet(seen)
            caveats = caveat_texts(of_hand_edits(result.points) if quiet else result.caveats)
            plots = [canvas.plot((*backdrop, *points, *over), main=True), *charts]
            setting = tcm_small_print(result, delta, seen)[0]
            slides.append(self._slide(f"{step + 1:,}", words, caveats, setting, plots, seen))
            yield None
        note = joined(
            f"At each step, {ABOUT_TCM}",
            _thinned(len(steps), total, "steps"),
            f"The map is drawn anew at {len(mapped)} of the steps." * (len(mapped) < total),
            _about_points(total),
        )
        return View("Online (TCM)", "Step", slides, steps.index(start), note)


def _canvas_plots(pairs: Sequence[tuple[Canvas, Scene]]) -> list[Plot]:
    return [canvas.scene(scene, scene.caption * (len(pairs) > 1)) for canvas, scene in pairs]


def _thinned(kept: int, total: int, things: str) -> str:
    return f"To keep the page small, it has {kept:,} of the {total:,} {things}." * (kept < total)


def _about_points(count: int) -> str:
    return f"At most {MOST_POINTS:,} of the {count:,} points are drawn." * (count > MOST_POINTS)


class _LawChart(Drawing):
    """Errors are shares in the code, and percent on the axis; or one minus that, if `mirrored`."""

    def __init__(
        self,
        pools: Pools,
        laws: Sequence[ErrorLaw | SplitLaw],
        span: tuple[float, float],
        name: str,
        mirrored: bool = False,
        for_bars: bool = False,
    ) -> None:
        self._span, self._mirrored = span, mirrored
        curves = {law: (x := law_places(law, *span), law.density(x)) for law in laws}
        top = (1.4 if for_bars else 1.08) * max(heights.max() for _, heights in curves.values())
        left, right = sorted(self._x(np.array(span)))
        frame = Frame(left, right, 0, top, WIDTH, CHART_HEIGHT * (1.3 if for_bars else 1))
        super().__init__(pools, frame, (name, "how likely"), ("%", None))
        self.laws = [
            self.along(
                Mark("line", ink="ink", width=2, name=law_name(law, mirrored)), self._x(x), y
            )
            for law, (x, y) in curves.items()
        ]

    def tail(self, law: ErrorLaw | SplitLaw, bound: float) -> Iterator[Mark]:
        x = law_places(law, bound, self._span[1])
        style = Mark("area", fill="error", opacity=0.45, name=f"over {percent_rounded_up(bound)}")
        yield self.along(style, self._x(x), law.density(x))
        yield self.upright(Mark("line", ink="error", width=2), 100 * bound)

    def of_class(self, own: BoundedLaw) -> Iterator[Mark]:
        x, ink = law_places(own.law, *self._span), f"class{own.label}"
        curve = Mark("line", ink=ink, width=2, name=own.name)
        yield self.along(curve, self._x(x), own.law.density(x))
        yield self.upright(Mark("line", ink=ink, width=1.5, dashed=True), 100 * own.bound)

    def bars(self, errors: Floats, count: int, step: float, colour: str, name: str) -> Mark:
        """Pile up the first `count` errors. All of them have the law's area."""
        x, heights = Bins.across(*self._span, BINS, step).outline(errors[:count])
        style = Mark("area", ink=colour, fill=colour, opacity=0.45, name=name)
        return self.along(style, self._x(x), heights * min(count / len(errors), 1))

    def _x(self, errors: Floats) -> Floats:
        return in_percent(errors, self._mirrored)


def _run_charts(pools: Pools, result: TcmResult, delta: float) -> Iterator[Plot]:
    """Chart the errors and the martingale, as curves that grow with the replay."""
    total = len(result.run)
    steps = np.unique(np.linspace(1, total, MOST_REPLAYED).round().astype(int))
    errors = result.run.counts(delta).errors[steps - 1]
    evidence = result.run.log_martingale[steps - 1] / math.log(10)
    for name, title, values, level, about in (
        ("errors", "errors so far", errors, delta * steps, "expected, δ·n"),
        ("powers of ten", "evidence against a random order", evidence, math.log10(ALARM), "alarm"),
    ):
        level = np.broadcast_to(level, steps.shape)
        low, high = min(values.min(), 0), 1.1 * max(values.max(), level.max())
        frame = Frame(0, total, low, high, WIDTH, 0.7 * CHART_HEIGHT)
        chart = Drawing(pools, frame, ("step", name), ("", ""))
        growing = Mark("line", ink="error", width=2, name=title, since=steps.tolist())
        usual = Mark("line", ink="muted", width=1.5, dashed=True, name=about)
        ends = [0, -1]
        yield chart.plot(
            (chart.along(growing, steps, values), chart.along(usual, steps[ends], level[ends]))
        )

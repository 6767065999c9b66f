"""The views of the Guarantee tab: the fit at each k, its construction, and Why."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from gemviz.analysis.fit import FitResult
from gemviz.drawing.captions import about_classes, goal_of
from gemviz.drawing.outcome_bar import counted_parts, promised_parts
from gemviz.drawing.storyboard import construction_counts, last_swept_k, swept_values
from gemviz.errors import FigureError
from gemviz.model.statements.guarantee import ASSUMPTIONS
from gemviz.model.wording import counted, joined
from gemviz.model.work import Work
from gemviz.state.charts import ComparisonChart, PromiseChart, TradeoffChart
from gemviz.state.guarantee.why_text import WORDS, WRONG_IS_SUPPORT, explanation_of, tally_of
from gemviz.state.live_chart import LiveChart
from gemviz.state.workspace import Workspace
from gemviz.web.slides import Camera, Line, PageView, Slide, caveat_line, headline, thinned

# Every k slider stops at these, since a caption is likely to name one.
ROUND_KS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)
# The most further values of k, if each slide has a thousand new points, the truth or a second map.
MAX_CROWDED = 10


def fit_view(camera: Camera, with_tradeoff: bool) -> Work[PageView | None]:
    """Make the view that sweeps k."""
    workspace = camera.workspace
    own = workspace.fitting.result
    fitting = workspace.fitting.another_fitting()
    if own is None or fitting is None:
        if workspace.fitting.problem:
            raise FigureError(workspace.fitting.problem)
        return None
    first = yield from _fit_slide(camera, _charts(workspace, with_tradeoff))
    if own.by_class:
        # No single k goes with a risk for each class.
        return PageView("guarantee", "Guarantee", "k", [first], 0, camera.about_points)

    last = yield from last_swept_k(fitting, own.recipe)
    ks = _swept_ks(workspace, last)
    slides = {own.fit.k: first}
    below = [k for k in reversed(ks) if k < own.fit.k]
    above = [k for k in ks if k > own.fit.k]
    # The law's axis holds still as it does when the slider is dragged away from the saved k.
    drags = [(each, _charts(workspace, with_tradeoff)) for each in (below, above)]
    for _, charts in drags:
        charts[0].draw()
    for drag, charts in drags:
        for k in drag:
            workspace.document.set_k(k)
            yield from camera.settle()
            slides[k] = yield from _fit_slide(camera, charts)
    ks = sorted(slides)
    note = thinned(len(ks), ks[-1], "values of k")
    at_the_end = yield from fitting.result(own.recipe.with_k(max(ks[-1], 1)))
    if not at_the_end.is_last:
        note = joined(note, f"It stops at k = {ks[-1]:,}.")
    ordered = [replace(slides[k], k=k) for k in ks]
    note = joined(note, camera.about_points)
    return PageView("guarantee", "Guarantee", "k", ordered, ks.index(own.fit.k), note)


def _swept_ks(workspace: Workspace, last: int) -> list[int]:
    try_out = workspace.try_out
    swept = swept_values(last)
    if workspace.comparison.on or try_out.with_truth or try_out.points:
        swept = swept[:: math.ceil(len(swept) / MAX_CROWDED)]
    return sorted({*swept, *(k for k in ROUND_KS if k < last), last})


def _charts(workspace: Workspace, with_tradeoff: bool) -> list[LiveChart]:
    if workspace.comparison.on:
        return [ComparisonChart(workspace)]
    if with_tradeoff:
        return [PromiseChart(workspace), TradeoffChart(workspace)]
    return [PromiseChart(workspace)]


def _fit_slide(camera: Camera, charts: Sequence[LiveChart]) -> Work[Slide]:
    workspace = camera.workspace
    result = workspace.fitting.result
    if result is None:
        raise FigureError(workspace.fitting.problem)
    plots = yield from camera.plots(charts)
    promise, qualifier = result.guarantee.headline(result.data.features_used)
    is_warning = bool(result.class_warning and not result.by_class)
    details = [
        Line(about_classes(result), "alarming" if is_warning else "plain"),
        *_small_print(workspace, result),
    ]
    label = goal_of(result).removeprefix("k = ")
    slide = camera.slide(label, [headline(promise), Line(qualifier)], details, plots)
    if tried := workspace.try_out.outcomes:
        bar = counted_parts(tried.counts)
    else:
        bar = promised_parts(result.guarantee.bound, result.unknown_points)
    return replace(slide, bar=bar._replace(shares=[round(float(s), 4) for s in bar.shares]))


def _small_print(workspace: Workspace, result: FitResult) -> list[Line]:
    scenes = workspace.display.scene.side_by_side
    remarks = [each for scene in scenes for each in scene.small_print]
    support = counted(len(result.fit.support), "support point")
    setting = f"{result.setting}, {support}."
    return [
        caveat_line(*result.small_print, result.despite_ties, *remarks),
        Line(joined(setting, result.coincidence_note, f"Assumptions: {ASSUMPTIONS}"), "small"),
    ]


def construction_view(camera: Camera, with_tradeoff: bool) -> Work[PageView | None]:
    workspace = camera.workspace
    player = workspace.construction
    result = workspace.fitting.result
    total = player.total
    if result is None or not total:
        return None
    start = player.count or 0
    counts = sorted({start, *construction_counts(total)})
    charts = _charts(workspace, with_tradeoff)
    slides = []
    for count in counts:
        player.seek(count)
        plots = yield from camera.plots(charts)
        summary = [
            headline(f"{counted(count, 'region')} at {goal_of(result)}"),
            Line(result.statement_when_finished),
        ]
        label = f"{count:,} of {total:,}"
        slides.append(camera.slide(label, summary, _small_print(workspace, result), plots))
    note = thinned(len(counts), total + 1, "stages")
    return PageView("construction", "Construction", "Regions", slides, counts.index(start), note)


def why_view(camera: Camera) -> Work[PageView | None]:
    """Make the view of the step of Why that is open, if it can be shown."""
    why = camera.workspace.why
    place = why.place
    if place is None or why.obstacle:
        return None
    slides = []
    if place.step == "support":
        slider = "Points"
        at = int(place.only_support)
        for only_support, label in ((False, "all"), (True, "support")):
            why.use_only_support(only_support)
            slide = yield from _why_slide(camera, label)
            slides.append(slide)
    elif place.step == "ghost":
        slider = ""
        at = 0
        if place.ghost is None:
            why.move_ghost(camera.workspace.viewport.extent.centre, 0)
        slide = yield from _why_slide(camera, "")
        slides.append(slide)
    else:
        slider = "Left out"
        slides = yield from _leave_one_out_slides(camera)
        at = min(place.moment, len(slides) - 1)
    return PageView("why", "Why", slider, slides, at, camera.about_points)


def _leave_one_out_slides(camera: Camera) -> Work[list[Slide]]:
    why = camera.workspace.why
    why.open("leave_one_out")
    yield from camera.settle()
    slides = []
    while why.run and why.moment:
        moment = why.moment
        turns = moment.turns + 1 if moment.stage == "lifted" else moment.turns
        slide = yield from _why_slide(camera, f"{turns:,} of {why.run.total:,}")
        slides.append(replace(slide, seconds=moment.seconds))
        if moment.stage == "over":
            return slides
        why.forward()
    raise FigureError(why.obstacle)


def _why_slide(camera: Camera, label: str) -> Work[Slide]:
    why = camera.workspace.why
    yield from camera.settle()
    result = why.result
    if why.step is None or result is None:
        raise FigureError(why.obstacle)
    plots = yield from camera.canvas()
    promise = " ".join(result.guarantee.headline(result.data.features_used))
    explanation = explanation_of(why)
    if why.step == "ghost":
        # Here the ghost does not follow the pointer. Its regions would contradict its answer.
        explanation = WRONG_IS_SUPPORT
        plots = [replace(plot, silent=True) for plot in plots]
    details = [
        *(Line(paragraph) for paragraph in explanation.split("\n\n")),
        caveat_line(*result.small_print),
        Line(f"{result.setting}. Headline: {promise}.", "small"),
    ]
    summary = [headline(WORDS[why.step].title), Line(tally_of(why), "strong")]
    return camera.slide(label, summary, details, plots)

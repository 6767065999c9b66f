"""The view of the Monte Carlo tab: the runs at each k, or the interval's trials one by one."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from gemviz.analysis.validate import UNLIKE_POPULATIONS
from gemviz.drawing.marks import NO_AXIS, Chart, Points, class_symbol
from gemviz.model.data.population import Population
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.validation.blocks import block_size
from gemviz.model.work import Work
from gemviz.state.charts import ClassErrorsChart, HistogramChart, MechanismChart
from gemviz.state.document.sampler import thumbnail_points
from gemviz.state.monte_carlo.verdict_text import verdict_text
from gemviz.web.guarantee import ROUND_KS
from gemviz.web.marks import PagePlot, chart_plot
from gemviz.web.slides import Camera, Line, PageView, Slide, caveat_line, headline, thinned

MAX_INTERVAL_TRIALS = 40
# The runs of a lesson go up to this k, or twice their own.
FURTHEST_K = 50
# Trials that cannot run in blocks are fitted anew for each k, so they get only these.
FEW_KS = (5, 10, 20)


def monte_carlo_view(camera: Camera, ks: Sequence[int] = ()) -> Work[PageView | None]:
    """Make the view of the runs. `ks` are the values of k that the page's other view has."""
    workspace = camera.workspace
    runs = workspace.monte_carlo.with_trials
    if runs and runs[-1].is_interval:
        return (yield from _interval_view(camera))
    if workspace.fitting.result is None and not runs:
        return None
    own = workspace.document.k
    if not all(block_size(run.experiment) for run in runs):
        ks = FEW_KS
    elif not ks:
        ks = [k for k in ROUND_KS if k <= max(FURTHEST_K, 2 * own)]
    if workspace.document.recipe.goes_by_class or workspace.monte_carlo.outdated:
        ks = ()
    slides = {own: (yield from _slide(camera, f"{own:,}"))}
    for k in ks:
        if k != own and k <= workspace.document.largest_k:
            workspace.document.set_k(k)
            if any(run.out_of_reach for run in runs):
                break
            slides[k] = yield from _slide(camera, f"{k:,}")
    ks = sorted(slides)
    note = thinned(len(ks), ks[-1], "values of k") if len(ks) > 1 else ""
    ordered = [replace(slides[k], k=k) for k in ks]
    return PageView(
        "monte-carlo", "Monte Carlo", "k", ordered, ks.index(own), note, charts_first=True
    )


def _interval_view(camera: Camera) -> Work[PageView]:
    """Show one trial after another. A short run grows by each, as it does in the window."""
    viewer = camera.workspace.trial_viewer
    total = len(camera.workspace.monte_carlo.runs[-1].trials)
    start = min(viewer.index or 0, total - 1)
    first = max(start - MAX_INTERVAL_TRIALS // 2, 0)
    slides = []
    for index in range(first, first + MAX_INTERVAL_TRIALS):
        if index < total:
            viewer.show(index)
        else:
            viewer.one_more()
        slide = yield from _slide(camera, f"{index + 1:,}")
        slides.append(slide)
    note = thinned(len(slides), total, "trials' pictures")
    return PageView("monte-carlo", "Monte Carlo", "Trial", slides, start - first, note)


def _slide(camera: Camera, label: str) -> Work[Slide]:
    workspace = camera.workspace
    yield from camera.settle()
    runs = workspace.monte_carlo.runs
    if runs and workspace.law_view.options.by_class and not runs[-1].is_interval:
        plots = yield from camera.plots([ClassErrorsChart(workspace)])
    elif workspace.monte_carlo.comparing:
        plots = yield from camera.canvas()
        plots += yield from _mechanism_plots(camera)
    else:
        plots = yield from camera.plots([HistogramChart(workspace)])
    words = verdict_text(workspace)
    summary = [headline(words.headline, words.alarming), Line(words.setting, "small")]
    details = [
        # Without a run, the text is about a button that the page does not have.
        Line(words.text if runs else ""),
        caveat_line(*caveat_texts(words.caveats)),
        Line(words.background, "small"),
    ]
    return camera.slide(label, summary, details, plots)


def _mechanism_plots(camera: Camera) -> Work[list[PagePlot]]:
    """Return each data set's picture, and then each one's histogram."""
    runs = camera.workspace.monte_carlo.runs
    plots = [
        chart_plot(camera.pools, _thumbnail(population), "column", run.title, shape=1)
        for population, run in zip(UNLIKE_POPULATIONS, runs, strict=True)
    ]
    for position in range(len(runs)):
        plot = yield from camera.chart(MechanismChart(camera.workspace, position), "column")
        plots.append(plot)
    return plots


def _thumbnail(population: Population) -> Chart:
    points = thumbnail_points(population)
    low = points.X.min(axis=0)
    high = points.X.max(axis=0)
    places = 50 + 94 * (points.X - (low + high) / 2) / (high - low).max()
    marks = [
        Points(places[points.y == label], class_symbol(label, 4)) for label in np.unique(points.y)
    ]
    return Chart(NO_AXIS, NO_AXIS, marks)

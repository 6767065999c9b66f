"""Slides, and how one is taken of a workspace that has no window."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from msgspec import Struct

from gemviz.drawing.layers import MAX_SYMBOLS
from gemviz.drawing.outcome_bar import BarParts
from gemviz.drawing.scenes import Scene
from gemviz.model.wording import joined
from gemviz.model.work import Work, in_thread
from gemviz.state.document.snapshots import Snapshot
from gemviz.state.live_chart import LiveChart
from gemviz.state.workspace import Workspace
from gemviz.web.marks import PageCanvas, PagePlot, Place, Pools, chart_plot

SHAPE_OF_A_CANVAS_CHART = 0.66

# These are classes in page.css.
Tone = Literal["plain", "headline", "alarming-headline", "strong", "alarming", "caveat", "small"]


class Line(NamedTuple):
    text: str
    tone: Tone = "plain"


class Slide(Struct, omit_defaults=True):
    """What the page shows at one position of a view's slider.

    Attributes:
        label: Stands at the slider.
        summary, details: The lines over the charts and under them. A text is a place in a pool.
        k: Set if the slider is k's.
        seconds: How long it stays while the view plays, if it has a pace of its own.
    """

    label: str
    summary: list[tuple[int, Tone]]
    details: list[tuple[int, Tone]]
    plots: list[PagePlot]
    bar: BarParts | None = None
    k: int | None = None
    seconds: float | None = None


class PageView(Struct):
    """The slides behind one slider.

    `name` is for links, `at` is the slide to start on, and `note` says what was thinned. With
    `charts_first`, a phone has the charts above the picture, since they are the subject.
    """

    name: str
    title: str
    slider: str
    slides: list[Slide]
    at: int
    note: str
    charts_first: bool = False


class Camera:
    """Takes slides of a workspace, so that a page shows and says what the window would."""

    def __init__(self, workspace: Workspace, pools: Pools) -> None:
        self.workspace = workspace
        self.pools = pools
        self._unwanted: list[object] = []
        self._canvases: dict[object, PageCanvas] = {}

    def restore(self, snapshot: Snapshot, with_tradeoffs: bool = False) -> Work[None]:
        """Put the workspace into this state, without the slow work that its tab does not show."""
        workspace = self.workspace
        tab = snapshot.parts["position"].tab
        if not with_tradeoffs:
            self._unwanted += [workspace.tradeoff, workspace.comparison.tradeoff]
        if tab != "online":
            self._unwanted.append(workspace.tcm)
        if tab != "monte_carlo":
            self._unwanted.append(workspace.monte_carlo)
        workspace.state.restore(snapshot)
        yield from self.settle()

    def settle(self) -> Work[None]:
        """Finish the workspace's jobs, except those whose results are not shown."""
        return self.workspace.jobs.finishing(self._unwanted)

    def canvas(self) -> Work[list[PagePlot]]:
        """Return the plot of the scene on the canvas, and of any beside it."""
        scenes = self.workspace.display.scene.side_by_side
        return in_thread(partial(self._scene_plots, scenes))

    def _scene_plots(self, scenes: Sequence[Scene]) -> list[PagePlot]:
        extent = self.workspace.viewport.extent
        plots = []
        for side, scene in enumerate(scenes):
            title = scene.caption
            if scene.result and scene.statement:
                title = f"{title}: {scene.statement}"
            if scene.chart:
                plot = chart_plot(self.pools, scene.chart, "canvas", title, SHAPE_OF_A_CANVAS_CHART)
            else:
                key = side, *extent.centre, *extent.spans, scene.points.feature_names
                if key not in self._canvases:
                    self._canvases[key] = PageCanvas(self.pools, extent, scene.points)
                plot = self._canvases[key].scene_plot(scene, title)
            plots.append(plot)
        return plots

    def chart(self, live: LiveChart, place: Place = "chart") -> Work[PagePlot]:
        """Return the plot of a chart with its markers, once all that it asks for has arrived."""
        chart = live.draw()
        if self.workspace.jobs.running:
            yield from self.settle()
            chart = live.draw()
        return chart_plot(self.pools, live.with_markers(chart), place, live.title)

    def plots(self, charts: Iterable[LiveChart]) -> Work[list[PagePlot]]:
        """Return the plots of the canvas and of these charts."""
        plots = yield from self.canvas()
        for live in charts:
            plot = yield from self.chart(live)
            plots.append(plot)
        return plots

    def slide(
        self, label: str, summary: Iterable[Line], details: Iterable[Line], plots: list[PagePlot]
    ) -> Slide:
        return Slide(label, self._pooled(summary), self._pooled(details), plots)

    def _pooled(self, lines: Iterable[Line]) -> list[tuple[int, Tone]]:
        return [(self.pools.texts.add(text), tone) for text, tone in lines if text]

    @property
    def about_points(self) -> str:
        count = len(self.workspace.document.points)
        if count <= MAX_SYMBOLS:
            return ""
        return f"At most {MAX_SYMBOLS:,} of the {count:,} points are drawn."


def headline(text: str, is_alarming: bool = False) -> Line:
    return Line(text, "alarming-headline" if is_alarming else "headline")


def caveat_line(*texts: str) -> Line:
    return Line(joined(*dict.fromkeys(texts)), "caveat")


def thinned(kept: int, total: int, things: str) -> str:
    if kept >= total:
        return ""
    return f"To keep the page small, it has {kept:,} of the {total:,} {things}."

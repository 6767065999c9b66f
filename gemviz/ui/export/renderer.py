"""Makes figures of a workspace, as work for a job. Each waits for the results that it shows."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from gemviz.analysis.fit import FitResult
from gemviz.analysis.work import Work, in_thread, reporting
from gemviz.errors import FigureError
from gemviz.model.wording import joined
from gemviz.state import figures as subjects
from gemviz.state.animations import Shot, construction_shots, sweep_shots
from gemviz.state.captions import FigureText, law_text, scene_text, tcm_small_print, tradeoff_text
from gemviz.state.figures import FigureOptions, Subject
from gemviz.state.scene import NewPoint, Scene
from gemviz.state.viewport import Extent
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.export.formats import STILL_FORMATS, picture_of
from gemviz.ui.export.page import Page, export_theme
from gemviz.ui.plots.chart import Chart

CHANGED = "The data or the settings changed before the figure was ready. Please ask for it again."
NO_REGIONS = "There are no regions to show yet. Add or open some points, or move the k slider."


class FigureRenderer:
    """All methods raise `FigureError` if there is nothing to show."""

    def __init__(self, workspace: Workspace, chart_of: Callable[[Subject], Chart]) -> None:
        """`chart_of` gives the workspace's chart of a subject, whether on show or not."""
        self._workspace, self._chart_of = workspace, chart_of

    def usual_size(self, subject: Subject) -> tuple[int, int]:
        return subjects.usual_size(subject, two_canvases=bool(self._workspace.display.scene.beside))

    def file(self, options: FigureOptions) -> Work[bytes]:
        if options.subject.animated:
            return (yield from self._film(options))
        with closing((yield from self.page(options))) as page:
            return (yield from STILL_FORMATS[options.format](page))

    def picture(self, options: FigureOptions, within: QSize | None = None) -> Work[QImage]:
        """Paint the figure, or a shot from the middle of an animation, scaled to fit `within`."""
        with closing((yield from self.page(options))) as page:
            size = within and page.size.scaled(within, Qt.AspectRatioMode.KeepAspectRatio)
            return (yield from picture_of(page, size))

    def page(self, options: FigureOptions) -> Work[Page]:
        workspace = self._workspace
        if options.subject.animated:
            extent = workspace.viewport.home
            shots = yield from self._shots(options.subject)
            middle = shots[len(shots) // 2]
            texts = [*(shot.text for shot in shots), middle.text]
            return _canvas_page([middle.scene()], texts, extent, options)
        if options.subject == subjects.CANVAS:
            yield from self._wait_for(workspace.fitting, workspace.replay)
            scene, extent = workspace.display.scene, workspace.viewport.extent
            if not len(scene.points) and scene.layer(NewPoint) is None:
                raise FigureError("The canvas is empty. Add or open some points.")
            scenes = [scene, scene.beside] if scene.beside else [scene]
            return _canvas_page(scenes, [scene_text(scene)], extent, options)
        texts = [(yield from self._chart_text(options.subject))]
        theme = export_theme(options.dark)
        chart = self._chart_of(options.subject).still(theme)
        return Page([chart], texts, QSize(options.width, options.height), theme)

    def _film(self, options: FigureOptions) -> Work[bytes]:
        from gemviz.ui.export.gif import GifWriter

        extent = self._workspace.viewport.home
        shots = yield from self._shots(options.subject)
        texts = [shot.text for shot in shots]
        with closing(_canvas_page([shots[0].scene()], texts, extent, options)) as page:
            writer = GifWriter(page.theme)
            for done, shot in enumerate(shots):
                page.plots[0].show_scene(_bare(shot.scene()))
                page.text, progress = shot.text, done / len(shots)
                picture = yield from reporting(picture_of(page), progress)
                yield from reporting(
                    in_thread(partial(writer.add, picture, shot.seconds)), progress
                )
        return writer.finish()

    def _shots(self, subject: Subject) -> Work[list[Shot]]:
        result = yield from self._fit_result()
        fitting = self._workspace.fitting.another_fitting()
        if subject == subjects.SWEEP and fitting:
            return (yield from sweep_shots(fitting, result.recipe))
        if not result.fit.regions:
            raise FigureError("This classifier has no regions to construct.")
        return (yield from construction_shots(result))

    def _chart_text(self, subject: Subject) -> Work[FigureText]:
        workspace = self._workspace
        if subject in subjects.TCM_CHARTS:
            yield from self._wait_for(workspace.tcm)
            return self._tcm_text(workspace.replay.playhead.seen)
        if subject == subjects.TRADEOFF:
            yield from self._wait_for(workspace.fitting, workspace.tradeoff)
            return tradeoff_text((yield from self._fit_result()))
        yield from self._wait_for(workspace.fitting)
        result, runs = workspace.fitting.result, workspace.monte_carlo.runs
        if not (result or runs):
            raise FigureError(NO_REGIONS)
        return law_text(result, workspace.document.recipe, runs)

    def _tcm_text(self, seen: int) -> FigureText:
        tcm = self._workspace.tcm
        if tcm.result is None:
            advice = " Press Run in the TCM panel first." if tcm.can_go_on else ""
            raise FigureError(f"There is no TCM run to show. {tcm.obstacle}{advice}")
        small_print = tcm_small_print(tcm.result, self._workspace.online.options.delta, seen)
        return FigureText(small_print=joined(*small_print))

    def _fit_result(self) -> Work[FitResult]:
        yield from self._wait_for(self._workspace.fitting)
        if (result := self._workspace.fitting.result) is None:
            raise FigureError(NO_REGIONS)
        return result

    def _wait_for(self, *owners: object) -> Work[None]:
        """Wait for these jobs, unless they come to be about something else."""
        workspace = self._workspace

        def asked() -> object:
            return workspace.document.data, workspace.document.recipe, workspace.online.options

        at_first = asked()
        while jobs := [job for job in map(workspace.jobs.of, owners) if job]:
            yield jobs[0].progress
            if asked() != at_first:
                raise FigureError(CHANGED)


def _canvas_page(
    scenes: Sequence[Scene], texts: Sequence[FigureText], extent: Extent, options: FigureOptions
) -> Page:
    theme, pictures = export_theme(options.dark), [Picture() for _ in scenes]
    for picture, scene in zip(pictures, scenes, strict=True):
        picture.paired = len(scenes) > 1
        picture.use_theme(theme)
        picture.show_scene(_bare(scene))
        picture.show_extent(extent)
    return Page(pictures, texts, QSize(options.width, options.height), theme)


def _bare(scene: Scene) -> Scene:
    """The page sets the caption itself, and hints are for someone with a mouse."""
    return replace(scene, caption="", hint="")

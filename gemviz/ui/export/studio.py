"""Makes figures of a workspace, as work for a job. Each waits for the results that it shows."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.coverage import Coverage, unknown_share
from gemviz.model.guarantee import guarantee_of
from gemviz.state.background.jobs import Work, in_thread, reporting
from gemviz.state.canvas.scene import Scene
from gemviz.state.canvas.view import Sight
from gemviz.state.figures import options as subjects
from gemviz.state.figures.animations import Shot, construction_shots, sweep_shots
from gemviz.state.figures.options import FigureError, FigureOptions, Subject
from gemviz.state.figures.words import Words, gem_words, law_words, tcm_words, tradeoff_words
from gemviz.state.gem.analysis import GemResult
from gemviz.state.validation.run import Run
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.export.page import Page
from gemviz.ui.export.stills import STILL_FORMATS, picture_of
from gemviz.ui.export.style import export_theme
from gemviz.ui.plots.chart import Chart

NO_REGIONS = "There are no regions to show yet. Add or open some points, or move the k slider."


class Studio:
    """All methods raise `FigureError` if there is nothing to show."""

    def __init__(self, workspace: Workspace, chart_of: Callable[[Subject], Chart]) -> None:
        """`chart_of` gives the workspace's chart of a subject, whether on show or not."""
        self._workspace, self._chart_of = workspace, chart_of

    def usual_size(self, subject: Subject) -> tuple[int, int]:
        return subjects.usual_size(subject, two_canvases=bool(self._workspace.stage.scene.beside))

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
            shots = yield from self._shots(options.subject)
            middle = shots[len(shots) // 2]
            words = [*(shot.words for shot in shots), middle.words]
            return _canvas_page([middle.scene()], words, workspace.view.home, options)
        if options.subject == subjects.CANVAS:
            yield from self._wait_for(workspace.analysis, workspace.replay)
            scene, sight = workspace.stage.scene, workspace.view.sight
            if not len(scene.points) and scene.newcomer is None:
                raise FigureError("The canvas is empty. Add or open some points.")
            scenes = [scene, scene.beside] if scene.beside else [scene]
            heading = ", beside ".join(each.caption for each in scenes)
            words = [(yield from self._canvas_words(scene))._replace(heading=heading)]
            return _canvas_page(scenes, words, sight, options)
        words = [(yield from self._chart_words(options.subject))]
        theme = export_theme(options.dark)
        chart = self._chart_of(options.subject).still(theme)
        return Page([chart], words, QSize(options.width, options.height), theme)

    def _film(self, options: FigureOptions) -> Work[bytes]:
        from gemviz.ui.export.gif import GifWriter

        sight = self._workspace.view.home
        shots = yield from self._shots(options.subject)
        words = [shot.words for shot in shots]
        with closing(_canvas_page([shots[0].scene()], words, sight, options)) as page:
            writer = GifWriter(page.theme)
            for done, shot in enumerate(shots):
                page.plots[0].show_scene(_bare(shot.scene()))
                page.words, progress = shot.words, done / len(shots)
                picture = yield from reporting(picture_of(page), progress)
                yield from reporting(
                    in_thread(partial(writer.add, picture, shot.seconds)), progress
                )
        return writer.finish()

    def _shots(self, subject: Subject) -> Work[list[Shot]]:
        result = yield from self._gem_result()
        fitter = self._workspace.analysis.second_fitter()
        if subject == subjects.SWEEP and fitter:
            return (yield from sweep_shots(fitter, result.fit.k, self._workspace.document.settings))
        return (yield from construction_shots(result))

    def _canvas_words(self, scene: Scene) -> Work[Words]:
        of_tcm = self._tcm_words(len(scene.points)) if scene.newcomer else Words()
        if scene.fit is None:
            return of_tcm
        words = yield from self._gem_words(scene, scene.fit)
        if scene.beside:
            return words.beside(of_tcm)
        return words if scene.regions == scene.fit.regions else words.when_finished()

    def _gem_words(self, scene: Scene, fit: GemFit) -> Work[Words]:
        points, result = scene.points, self._workspace.analysis.result
        if result and result.fit is fit:
            return gem_words(result.points, fit, result.guarantee, result.unknown_points)
        if isinstance(scene.viewpoint, Run) and (whole := scene.viewpoint.plan.points):
            # A trial on a part of the user's points is no more exact than they are.
            points = replace(points, caveats=whole.caveats, standardised=whole.standardised)
        settings = self._workspace.document.settings
        guarantee = guarantee_of(
            fit, settings.confidence, any_k=settings.any_k, standardised=points.standardised
        )
        unknown = unknown_share((yield from Coverage(points.X).follow(fit)))
        return gem_words(points, fit, guarantee, unknown)

    def _chart_words(self, subject: Subject) -> Work[Words]:
        workspace = self._workspace
        if subject in subjects.TCM_CHARTS:
            yield from self._wait_for(workspace.tcm)
            return self._tcm_words(workspace.replay.playhead.seen)
        if subject == subjects.TRADEOFF:
            yield from self._wait_for(workspace.analysis, workspace.tradeoff)
            return tradeoff_words((yield from self._gem_result()))
        yield from self._wait_for(workspace.analysis)
        result, runs = workspace.analysis.result, workspace.monte_carlo.runs
        if not (result or runs):
            raise FigureError(NO_REGIONS)
        return law_words(result, workspace.document.settings.confidence, runs)

    def _tcm_words(self, seen: int) -> Words:
        tcm = self._workspace.tcm
        if tcm.result is None:
            advice = " Press Run in the TCM panel first." if tcm.can_go_on else ""
            raise FigureError(f"There is no TCM run to show. {tcm.obstacle}{advice}")
        return tcm_words(tcm.result, self._workspace.document.tcm, seen)

    def _gem_result(self) -> Work[GemResult]:
        yield from self._wait_for(self._workspace.analysis)
        if (result := self._workspace.analysis.result) is None:
            raise FigureError(NO_REGIONS)
        return result

    def _wait_for(self, *owners: object) -> Work[None]:
        while jobs := [job for job in map(self._workspace.jobs.of, owners) if job]:
            yield jobs[0].progress


def _canvas_page(
    scenes: Sequence[Scene], words: Sequence[Words], sight: Sight, options: FigureOptions
) -> Page:
    theme, pictures = export_theme(options.dark), [Picture() for _ in scenes]
    for picture, scene in zip(pictures, scenes, strict=True):
        picture.paired = len(scenes) > 1
        picture.wear(theme)
        picture.show_scene(_bare(scene))
        picture.show_sight(sight)
    return Page(pictures, words, QSize(options.width, options.height), theme)


def _bare(scene: Scene) -> Scene:
    """The page sets the caption itself, and hints are for someone with a mouse."""
    return replace(scene, caption="", hint="")

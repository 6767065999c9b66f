"""Makes figures of a workspace, as work for a job. Each waits for the results that it shows."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from gemviz.analysis.fit import FitResult
from gemviz.analysis.replay import TcmResult
from gemviz.analysis.steps import SVM_NEEDS_CLASSES, Answer, RunSoFar, svm_on, svm_statement
from gemviz.analysis.why import NO_SINGLE_K, LeaveOneOut, Refitter
from gemviz.drawing import figures as subjects
from gemviz.drawing.captions import (
    FigureText,
    classes_text,
    law_text,
    scene_text,
    tcm_text,
    tradeoff_text,
)
from gemviz.drawing.charts.limits import svm_chart
from gemviz.drawing.charts.online import RUN_CHARTS
from gemviz.drawing.charts.strangeness import strangeness_chart
from gemviz.drawing.charts.trials import growing_histogram_chart
from gemviz.drawing.figures import FigureOptions, Subject
from gemviz.drawing.geometry import Extent
from gemviz.drawing.layers import NewPoint
from gemviz.drawing.marks import Chart
from gemviz.drawing.scenes import Scene, legend_of, why_no_construction
from gemviz.drawing.storyboard import (
    Shot,
    construction_shots,
    histogram_shots,
    replay_shots,
    sweep_shots,
)
from gemviz.drawing.why import leave_one_out_shots
from gemviz.errors import FigureError
from gemviz.model.statements.caveats import Caveat
from gemviz.model.work import Work, in_thread, reporting
from gemviz.state.charts import chart_for_figure, run_with_classes
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.export.formats import STILL_FORMATS, picture_of
from gemviz.ui.export.page import FigurePage, export_theme
from gemviz.ui.plots.chart import ChartView

CHANGED = "The data or the settings changed before the figure was ready. Please ask for it again."
NO_REGIONS = "There are no regions to show yet. Add or open some points, or move the k slider."
NO_TRIALS = "There are no trials to show. Choose Validate > Run Monte Carlo first."
# In the page's pixels. A replay samples a new map for every frame.
REPLAY_MAP_CELL = 2.0
_END_IN_OTHER_COLOURS = (subjects.REPLAY, subjects.HISTOGRAM, subjects.LEAVE_ONE_OUT)


class FilmFrame(NamedTuple):
    """One frame of an animation. `show` draws it on the plot of the film's page."""

    show: Callable[[], None]
    text: FigureText
    seconds: float


class Film(NamedTuple):
    """An animation: one page, and the frames that are shown on it in turn."""

    page: FigurePage
    frames: list[FilmFrame]

    def turn_to(self, frame: FilmFrame) -> FigurePage:
        frame.show()
        self.page.text = frame.text
        return self.page


class FigureRenderer:
    """Makes a workspace's figures. All methods raise `FigureError` if there is nothing to show."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def usual_size(self, subject: Subject) -> tuple[int, int]:
        return subjects.usual_size(subject, two_canvases=bool(self._workspace.display.scene.beside))

    def file(self, options: FigureOptions) -> Work[bytes]:
        if options.subject.animated:
            return (yield from self._gif(options))
        with closing((yield from self.page(options))) as page:
            return (yield from STILL_FORMATS[options.format](page))

    def picture(self, options: FigureOptions, within: QSize | None = None) -> Work[QImage]:
        """Paint the figure, or a shot from the middle of an animation, scaled to fit `within`."""
        with closing((yield from self.page(options))) as page:
            size = within and page.size.scaled(within, Qt.AspectRatioMode.KeepAspectRatio)
            return (yield from picture_of(page, size))

    def page(self, options: FigureOptions) -> Work[FigurePage]:
        workspace = self._workspace
        if options.subject.animated:
            film = yield from self._film(options)
            return film.turn_to(film.frames[len(film.frames) // 2])
        is_canvas = options.subject == subjects.CANVAS
        if options.subject in subjects.TCM_CHARTS or (is_canvas and workspace.display.scene.chart):
            chart, text = yield from self._online_figure(options.subject)
            if is_canvas:
                text = text._replace(heading=workspace.display.scene.caption)
            return chart_page([chart], [self._as_asked(text, options)], options)
        if is_canvas:
            yield from self._wait_for(workspace.fitting, workspace.replay, workspace.why)
            scene = workspace.display.scene
            extent = workspace.viewport.extent
            if not len(scene.points) and scene.layer(NewPoint) is None:
                raise FigureError("The canvas is empty. Add or open some points.")
            scenes = scene.side_by_side
            text = scene_text(scene, self._other_caveats())
            shared = scenes if scene.beside else ()
            return canvas_page(scenes, [self._as_asked(text, options)], extent, options, shared)
        text = self._as_asked((yield from self._chart_text(options.subject)), options)
        chart = chart_for_figure(workspace, options.subject)
        return chart_page([chart], [text], options)

    def _as_asked(self, text: FigureText, options: FigureOptions) -> FigureText:
        if not options.caption:
            return text.without_caption()
        step = self._workspace.lessons.lesson.step
        return text._replace(lesson=step.caption) if step else text

    def _other_caveats(self) -> tuple[Caveat, ...]:
        """Return the caveats of a replay or a refit on the canvas, whose scene has no result."""
        workspace = self._workspace
        shown = (
            workspace.tcm.result if workspace.replay.playhead.replaying else workspace.why.result
        )
        return tuple(shown.caveats) if shown else ()

    def _gif(self, options: FigureOptions) -> Work[bytes]:
        from gemviz.ui.export.gif import GifWriter

        film = yield from self._film(options)
        sample = None
        with closing(film.page):
            colourful = len(self._workspace.document.points.class_names) > 2
            if colourful or options.subject in _END_IN_OTHER_COLOURS:
                sample = yield from reporting(picture_of(film.turn_to(film.frames[-1])), 0.0)
            writer = yield from in_thread(partial(GifWriter, film.page.theme, sample))
            for done, frame in enumerate(film.frames):
                progress = done / len(film.frames)
                picture = yield from reporting(picture_of(film.turn_to(frame)), progress)
                yield from reporting(
                    in_thread(partial(writer.add, picture, frame.seconds)), progress
                )
        return writer.finish()

    def _film(self, options: FigureOptions) -> Work[Film]:
        if options.subject == subjects.HISTOGRAM:
            return (yield from self._histogram_film(options))
        extent = self._workspace.viewport.home
        shots = yield from self._shots(options.subject)
        texts = [self._as_asked(shot.text, options) for shot in shots]
        first = shots[0].scene()
        # A replay's map may end before its points do, and a legend of its own would change width.
        shared = [first, shots[-1].scene()] if options.subject == subjects.REPLAY else []
        page = canvas_page([first], texts, extent, options, shared)

        def show(shot: Shot) -> None:
            page.plots[0].show_scene(_bare(shot.scene()))

        pairs = zip(shots, texts, strict=True)
        return Film(
            page, [FilmFrame(partial(show, shot), text, shot.seconds) for shot, text in pairs]
        )

    def _histogram_film(self, options: FigureOptions) -> Work[Film]:
        workspace = self._workspace
        yield from self._wait_for(workspace.monte_carlo)
        runs = workspace.monte_carlo.with_trials
        if not runs:
            raise FigureError(NO_TRIALS)
        recipe = workspace.document.recipe
        chart_after = partial(growing_histogram_chart, runs, recipe, workspace.law_view.options)
        whole = law_text(None, recipe, runs, workspace.monte_carlo.outdated)
        shots = histogram_shots(max(len(run.trials) for run in runs), whole)
        texts = [self._as_asked(shot.text, options) for shot in shots]
        page = chart_page([chart_after(shots[-1].trials)], texts, options)

        def show(trials: int) -> None:
            page.plots[0].show_chart(chart_after(trials))

        pairs = zip(shots, texts, strict=True)
        frames = [FilmFrame(partial(show, shot.trials), text, shot.seconds) for shot, text in pairs]
        return Film(page, frames)

    def _shots(self, subject: Subject) -> Work[list[Shot]]:
        if subject == subjects.REPLAY:
            replayed = yield from self._tcm_result()
            return replay_shots(replayed, self._workspace.online.options.delta)
        result = yield from self._fit_result()
        if subject == subjects.LEAVE_ONE_OUT:
            if result.by_class:
                raise FigureError(NO_SINGLE_K)
            run = LeaveOneOut(Refitter(result))
            yield from run.work()
            return leave_one_out_shots(run)
        fitting = self._workspace.fitting.another_fitting()
        if subject == subjects.SWEEP and fitting:
            return (yield from sweep_shots(fitting, result.recipe))
        if problem := why_no_construction(result):
            raise FigureError(problem)
        if not result.fit.regions:
            raise FigureError(NO_REGIONS)
        return (yield from construction_shots(result))

    def _chart_text(self, subject: Subject) -> Work[FigureText]:
        workspace = self._workspace
        if subject == subjects.CLASSES:
            yield from self._wait_for(workspace.monte_carlo)
            run = run_with_classes(workspace)
            if run is None:
                raise FigureError(NO_TRIALS)
            return classes_text(run, workspace.document.recipe)
        if subject == subjects.TRADEOFF:
            workspace.tradeoff.hold(False)
            yield from self._wait_for(workspace.fitting, workspace.tradeoff)
            return tradeoff_text((yield from self._fit_result()))
        yield from self._wait_for(workspace.fitting)
        result = workspace.fitting.result
        runs = workspace.monte_carlo.runs
        if not (result or runs):
            raise FigureError(NO_REGIONS)
        return law_text(result, workspace.document.recipe, runs, workspace.monte_carlo.outdated)

    def _online_figure(self, subject: Subject) -> Work[tuple[Chart, FigureText]]:
        """Return a chart of the replay and its words. The replay may move on meanwhile."""
        workspace = self._workspace
        if not workspace.online.options.model:
            yield from self._tcm_result()
        yield from self._wait_for(workspace.online_run)
        result = workspace.online_run.result
        if result is None:
            raise FigureError(f"There is no TCM run to show. {workspace.online_run.obstacle}")
        delta = workspace.online.options.delta
        seen = workspace.replay.playhead.seen
        question = workspace.replay.asking.question
        text = tcm_text(result, delta, seen)
        if subject == subjects.SVM_BOUND:
            svm = None
            if question:
                svm = yield from in_thread(partial(svm_on, question.result, seen))
            if svm is None:
                raise FigureError(SVM_NEEDS_CLASSES)
            return svm_chart(svm, delta), text._replace(statement=svm_statement(svm, delta))
        if subject == subjects.STRANGENESS and question:
            ranking = yield from in_thread(question.ranking)
            answer = Answer(question, ranking.p_values, ranking)
            return strangeness_chart(answer, delta), text._replace(statement=answer.statement)
        about = next((kind.explanation for kind in RUN_CHARTS if kind.name == subject.name), "")
        tally = RunSoFar(result.up_to(seen), delta).tally
        text = text._replace(statement=about, small_print=f"{tally}. {text.small_print}")
        return chart_for_figure(workspace, subject), text

    def _tcm_result(self) -> Work[TcmResult]:
        tcm = self._workspace.tcm
        yield from self._wait_for(tcm)
        if tcm.result is None:
            advice = " Press Run in the Online (TCM) tab first." if tcm.can_go_on else ""
            raise FigureError(f"There is no TCM run to show. {tcm.obstacle}{advice}")
        return tcm.result

    def _fit_result(self) -> Work[FitResult]:
        yield from self._wait_for(self._workspace.fitting)
        result = self._workspace.fitting.result
        if result is None:
            raise FigureError(NO_REGIONS)
        return result

    def _wait_for(self, *owners: object) -> Work[None]:
        """Wait for these owners' jobs. Raise `FigureError` if the data or settings change."""
        workspace = self._workspace

        def asked() -> object:
            return workspace.document.data, workspace.document.recipe, workspace.online.options

        at_first = asked()
        while jobs := [job for job in map(workspace.jobs.of, owners) if job]:
            yield jobs[0].progress
            if asked() != at_first:
                raise FigureError(CHANGED)


def chart_page(
    charts: Sequence[Chart], texts: Sequence[FigureText], options: FigureOptions
) -> FigurePage:
    theme = export_theme(options.dark)
    views = [ChartView(options.subject.title, with_legend=options.legend) for _ in charts]
    for view, chart in zip(views, charts, strict=True):
        view.use_theme(theme)
        view.show_chart(chart)
    return FigurePage(views, texts, QSize(options.width, options.height), theme)


def canvas_page(
    scenes: Sequence[Scene],
    texts: Sequence[FigureText],
    extent: Extent,
    options: FigureOptions,
    sharing_a_legend: Sequence[Scene] = (),
) -> FigurePage:
    theme = export_theme(options.dark)
    pictures = [Picture(with_words=options.legend and not sharing_a_legend) for _ in scenes]
    for picture, scene in zip(pictures, scenes, strict=True):
        picture.use_theme(theme)
        picture.show_scene(_bare(scene))
        picture.show_extent(extent)
    return FigurePage(
        pictures,
        texts,
        QSize(options.width, options.height),
        theme,
        key=legend_of(sharing_a_legend) if options.legend else (),
        map_cell=REPLAY_MAP_CELL if options.subject == subjects.REPLAY else None,
    )


def _bare(scene: Scene) -> Scene:
    """Drop the caption, which the page draws itself, and the hint, which is about the mouse."""
    return replace(scene, caption="", hint="")

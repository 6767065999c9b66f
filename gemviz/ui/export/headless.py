"""Makes a figure with no window and no display."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from gemviz.analysis.crossvalidate import CrossValidationResult
from gemviz.analysis.numbers import ValueResult
from gemviz.analysis.report import Report
from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.captions import FigureText
from gemviz.drawing.charts.numbers import band_chart
from gemviz.drawing.charts.tradeoff import (
    cross_validated_answers_chart,
    cross_validated_errors_chart,
)
from gemviz.drawing.figures import (
    BAND,
    REPLAY,
    TCM_CHARTS,
    TRADEOFF,
    FigureOptions,
    Subject,
    usual_size,
)
from gemviz.drawing.marks import Chart
from gemviz.errors import FigureError
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.wording import joined
from gemviz.model.work import Work, completed
from gemviz.state.workspace import Workspace, without_a_window
from gemviz.ui.export.formats import STILL_FORMATS
from gemviz.ui.export.renderer import FigureRenderer, chart_page
from gemviz.ui.export.report import report_pdf

NO_FONTS = (
    "There is no font to write the figure's text in. "
    "On Debian or Ubuntu, run:\n\n    sudo apt install fonts-dejavu-core\n"
)
SECONDS_PER_SLICE = 0.05


def render(
    data: Prepared,
    recipe: Recipe,
    options: FigureOptions,
    show: Callable[[float], object],
    trials: TrialOptions | None = None,
) -> bytes:
    """Return the file's bytes for what a window on these data shows, after running any `trials`.

    `show` gets the progress.
    """
    _application = _start_qt()
    files: list[bytes] = []
    with without_a_window() as workspace:
        workspace.open(data, recipe, trials)
        _compute_only(options.subject, workspace)
        renderer = FigureRenderer(workspace)

        def work() -> Work[None]:
            files.append((yield from renderer.file(options)))

        workspace.jobs.start(renderer, "Drawing", work())
        while job := workspace.jobs.of(renderer):
            show(job.progress or 0.0)
            workspace.jobs.advance(SECONDS_PER_SLICE)
    return files[0]


def render_cross_validation(result: CrossValidationResult, file_format: str) -> bytes:
    small_print = joined(*caveat_texts(result.caveats), result.failure_note)
    scores = result.outcome.scores
    return _render_charts(
        [cross_validated_errors_chart(scores), cross_validated_answers_chart(scores)],
        FigureText(result.subject, result.setting, small_print),
        FigureOptions(Subject("crossval", "Cross-validation"), file_format, 2000, 900),
    )


def render_report(report: Report) -> bytes:
    _application = _start_qt()
    return completed(report_pdf(report))


def render_band(result: ValueResult, delta: float, file_format: str) -> bytes:
    outcome, *expectation = result.outcome(delta)
    setting = f"{result.setting('value')}, under the {result.model_title} model."
    return _render_charts(
        [band_chart(result.run, delta, result.column)],
        FigureText("", outcome, joined(setting, *expectation, result.verdict)),
        FigureOptions(BAND, file_format, *usual_size(BAND)),
    )


def _compute_only(subject: Subject, workspace: Workspace) -> None:
    """Stop the jobs that this figure does not need: a workspace starts all a window would."""
    jobs = workspace.jobs
    if subject not in (*TCM_CHARTS, REPLAY):
        jobs.stop(workspace.tcm)
    elif workspace.tcm.can_go_on:
        workspace.tcm.compute()
    if subject != TRADEOFF:
        jobs.stop(workspace.tradeoff)
        workspace.fitting.changed.connect(lambda: jobs.stop(workspace.tradeoff))


def _render_charts(charts: Sequence[Chart], text: FigureText, options: FigureOptions) -> bytes:
    """Return the file's bytes for charts side by side."""
    _application = _start_qt()
    with closing(chart_page(charts, [text], options)) as page:
        return completed(STILL_FORMATS[options.format](page))


def _start_qt() -> QCoreApplication:
    # Elsewhere Qt always has a display, and its offscreen platform may find no fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["gemviz", *platform])
    if not QFontDatabase.families():
        raise FigureError(NO_FONTS)
    return application

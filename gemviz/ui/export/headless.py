"""Makes a figure with no window and no display."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing

from PySide6.QtCore import QCoreApplication, QSize
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from gemviz.state.background.jobs import Jobs, Work
from gemviz.state.figures.options import FigureError, FigureOptions
from gemviz.state.figures.words import Words
from gemviz.state.workspace import Workspace
from gemviz.ui.export.charts import CHARTS
from gemviz.ui.export.page import Page
from gemviz.ui.export.stills import STILL_FORMATS
from gemviz.ui.export.studio import Studio
from gemviz.ui.export.style import export_theme
from gemviz.ui.plots.chart import Chart

NO_FONTS = (
    "There is no font to write the figure's text in. "
    "On Debian or Ubuntu, run:\n\n    sudo apt install fonts-dejavu-core\n"
)
SECONDS_PER_SLICE = 0.05


def render(workspace: Workspace, options: FigureOptions, show: Callable[[float], object]) -> bytes:
    """Return the file's bytes, running the workspace's jobs meanwhile. `show` gets the progress."""
    _application = _start_qt()
    studio = Studio(workspace, lambda subject: CHARTS[subject](workspace))
    files: list[bytes] = []

    def work() -> Work[None]:
        files.append((yield from studio.file(options)))

    workspace.jobs.start(studio, "Drawing", work())
    while job := workspace.jobs.of(studio):
        show(job.progress or 0.0)
        workspace.jobs.advance(SECONDS_PER_SLICE)
    return files[0]


def render_chart(make: Callable[[], Chart], words: Words, options: FigureOptions) -> bytes:
    """Return the file's bytes for a chart that needs no workspace. It is made once Qt runs."""
    return render_charts([make], words, options)


def render_charts(
    makers: Sequence[Callable[[], Chart]], words: Words, options: FigureOptions
) -> bytes:
    """Like `render_chart`, for charts side by side."""
    _application = _start_qt()
    charts, theme = [make() for make in makers], export_theme(options.dark)
    size, jobs = QSize(options.width, options.height), Jobs()
    files: list[bytes] = []

    def work() -> Work[None]:
        with closing(Page([chart.still(theme) for chart in charts], [words], size, theme)) as page:
            files.append((yield from STILL_FORMATS[options.format](page)))

    jobs.start(jobs, "Drawing", work())
    jobs.finish()
    for chart in charts:
        chart.deleteLater()
    return files[0]


def _start_qt() -> QCoreApplication:
    # Elsewhere Qt always has a display, and its offscreen platform may find no fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["gemviz", *platform])
    if not QFontDatabase.families():
        raise FigureError(NO_FONTS)
    return application

"""Makes a figure with no window and no display."""

import sys
from collections.abc import Callable

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from gemviz.state.figure_options import FigureError, FigureOptions
from gemviz.state.jobs import Work
from gemviz.state.workspace import Workspace
from gemviz.ui.export.charts import CHARTS
from gemviz.ui.export.studio import Studio

NO_FONTS = (
    "There is no font to write the figure's text in. "
    "On Debian or Ubuntu, run:\n\n    sudo apt install fonts-dejavu-core\n"
)
SECONDS_PER_SLICE = 0.05


def render(workspace: Workspace, options: FigureOptions, show: Callable[[float], object]) -> bytes:
    """Return the file's bytes, running the workspace's jobs meanwhile. `show` gets the progress."""
    start_qt()
    studio = Studio(workspace, lambda subject: CHARTS[subject](workspace))
    files: list[bytes] = []

    def work() -> Work[None]:
        files.append((yield from studio.file(options)))

    workspace.jobs.start(studio, "Drawing", work())
    while job := workspace.jobs.of(studio):
        show(job.progress or 0.0)
        workspace.jobs.advance(SECONDS_PER_SLICE)
    return files[0]


def draw(work: Work[bytes]) -> bytes:
    """Return the bytes of a figure that needs no workspace."""
    start_qt()
    try:
        while True:
            next(work)
    except StopIteration as end:
        file: bytes = end.value
        return file


def start_qt() -> None:
    # Elsewhere Qt always has a display, and its offscreen platform may find no fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    _application = QApplication.instance() or QApplication(["gemviz", *platform])
    if not QFontDatabase.families():
        raise FigureError(NO_FONTS)

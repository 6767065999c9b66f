"""The window's commands that export and copy figures. The drawing code loads on first use."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu

from gemviz.files.errors import WriteError
from gemviz.files.writing import write_atomically
from gemviz.state.background.jobs import Work, in_thread
from gemviz.state.figures.options import CANVAS, FigureError, FigureOptions, Subject
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import Command
from gemviz.ui.export.charts import CHARTS
from gemviz.ui.plots.chart import Chart
from gemviz.ui.widgets import show_problem

if TYPE_CHECKING:
    from gemviz.ui.export.dialog import ExportDialog
    from gemviz.ui.export.studio import Studio

MESSAGE_MILLISECONDS = 4000
NO_MEMORY = "There is not enough memory for a figure of this size."


class Exporter:
    """Gives each of the window's charts a context menu, so they must be in place."""

    def __init__(self, window: QMainWindow, workspace: Workspace, settings: QSettings) -> None:
        self._window, self._workspace, self._settings = window, workspace, settings
        self.export_command = Command(
            "Export &Figure…", "Save a plot or an animation as a file", self.ask, "Ctrl+E"
        )
        self.copy_command = Command(
            "Copy &Figure",
            "Put a picture of the canvas on the clipboard",
            self.copy,
            "Ctrl+Shift+C",
        )
        by_kind: dict[object, Chart] = {type(chart): chart for chart in window.findChildren(Chart)}
        self._charts = {subject: by_kind[kind] for subject, kind in CHARTS.items()}
        for subject, chart in self._charts.items():
            chart.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chart.customContextMenuRequested.connect(partial(self._offer_menu, subject))

    def ask(self, subject: Subject | None = None) -> None:
        self._dialog.ask(subject)

    def copy(self, subject: Subject = CANVAS) -> None:
        def work() -> Work[None]:
            picture = yield from self._studio.picture(
                FigureOptions(subject, "png", *self._studio.usual_size(subject))
            )
            QGuiApplication.clipboard().setImage(picture)

        self._start(self, "Copying the figure", work(), "Copied the figure.")

    def export(self, options: FigureOptions, path: Path) -> None:
        def work() -> Work[None]:
            data = yield from self._studio.file(options)
            yield from in_thread(partial(write_atomically, path, data))

        self._start(path, f"Exporting {path.name}", work(), f"Exported {path.name}.")

    def _start(self, owner: object, title: str, work: Work[None], success: str) -> None:
        def reported() -> Work[None]:
            try:
                yield from work
            except (FigureError, WriteError) as error:
                show_problem(self._window, "Cannot Export", str(error))
            except MemoryError:
                show_problem(self._window, "Cannot Export", NO_MEMORY)
            else:
                self._window.statusBar().showMessage(success, MESSAGE_MILLISECONDS)

        self._workspace.jobs.start(owner, title, reported())

    @cached_property
    def _studio(self) -> "Studio":
        from gemviz.ui.export.studio import Studio

        return Studio(self._workspace, self._charts.__getitem__)

    @cached_property
    def _dialog(self) -> "ExportDialog":
        from gemviz.ui.export.dialog import ExportDialog

        dialog = ExportDialog(self._window, self._studio, self._workspace.jobs)
        dialog.accepted.connect(lambda: self._ask_where(dialog))
        return dialog

    def _offer_menu(self, subject: Subject, position: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Copy Figure", lambda: self.copy(subject))
        menu.addAction("&Export Figure…", lambda: self.ask(subject))
        menu.popup(self._charts[subject].mapToGlobal(position))

    def _ask_where(self, asked: "ExportDialog") -> None:
        try:
            options = asked.options()
        except FigureError as error:
            # Enter accepts the dialog in the same stroke that sets a bad size.
            show_problem(self._window, "Cannot Export", str(error))
            return
        suffix, folder = options.format, str(self._settings.value("folder", ""))
        dialog = QFileDialog(
            self._window, "Export Figure", folder, f"{suffix.upper()} (*.{suffix})"
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"{options.subject.name}.{suffix}")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self._export_chosen(options, Path(name)))
        dialog.open()

    def _export_chosen(self, options: FigureOptions, path: Path) -> None:
        self._settings.setValue("folder", str(path.parent))
        self.export(options, path)

"""The window's commands that export and copy figures. The drawing code loads on first use."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QWidget

from gemviz.analysis.fit import FitResult
from gemviz.analysis.report import report_of
from gemviz.drawing.figures import CANVAS, FigureOptions, Subject
from gemviz.errors import FigureError, UserError
from gemviz.files.writing import write_atomically
from gemviz.model.work import Work, in_thread
from gemviz.state.document.fitting import AT_ONCE
from gemviz.state.document.snapshots import Snapshot
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import Command, add_item
from gemviz.ui.dialogs.basic import FileChooser, ask, show_problem
from gemviz.ui.plots.chart import LiveChartView

if TYPE_CHECKING:
    from gemviz.ui.export.dialog import ExportDialog
    from gemviz.ui.export.renderer import FigureRenderer

MESSAGE_MILLISECONDS = 4000
ABOUT_PAGE = (
    "The page is one file that works offline, in any browser.\n\n"
    "It contains your points, as the canvas shows them, with their classes and the names of their "
    "features. Whoever gets the file can read them."
)
ABOUT_WORKSHEET = (
    "The worksheet has the words and pictures of every step. Shall it have the answers?"
)
NO_MEMORY = "There is not enough memory for a figure of this size."


class Exporter:
    """Exports figures, reports and web pages as background jobs."""

    def __init__(self, window: QMainWindow, workspace: Workspace, chooser: FileChooser) -> None:
        self._window = window
        self._workspace = workspace
        self._chooser = chooser
        self.export_command = Command(
            "Export &Figure…", "Save a plot or an animation as a file", self.ask, "Ctrl+E"
        )
        self.copy_command = Command(
            "Copy &Figure",
            "Put a picture of the canvas on the clipboard",
            self.copy,
            "Ctrl+Shift+C",
        )
        self.report_command = Command(
            "Export Repor&t…",
            "The data, recipe, bound, caveats and figure, as PDF",
            lambda: chooser.to_write("Export Report", "report.pdf", self.report),
            enabled=lambda: workspace.fitting.settled,
        )
        self.page_command = Command(
            "Export &Web Page…",
            "One file that any browser plays offline, with the slider, or with the lesson's steps",
            self.ask_about_page,
            enabled=lambda: workspace.fitting.result or workspace.lessons.lesson.steps,
        )
        self.worksheet_command = Command(
            "Export &Worksheet…",
            "The lesson's words and pictures as PDF, with or without the answers",
            self.ask_about_worksheet,
            enabled=lambda: workspace.lessons.lesson.steps,
        )

    def give_menus(self, panel: QWidget) -> None:
        """Let a right-click on any of the panel's charts export it."""
        for chart in panel.findChildren(LiveChartView):
            if subject := chart.live.subject:
                chart.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                chart.customContextMenuRequested.connect(partial(self._offer_menu, subject, chart))

    def ask(self, subject: Subject | None = None) -> None:
        self._dialog.ask(subject)

    def copy(self, subject: Subject = CANVAS) -> None:
        def work() -> Work[None]:
            picture = yield from self._renderer.picture(
                FigureOptions(subject, "png", *self._renderer.usual_size(subject))
            )
            QGuiApplication.clipboard().setImage(picture)

        self._start(self, "Copying the figure", work(), "Copied the figure.")

    def export(self, options: FigureOptions, path: Path) -> None:
        self._write(path, self._renderer.file(options))

    def report(self, path: Path) -> None:
        from gemviz.ui.export.report import report_pdf

        def work(result: FitResult) -> Work[bytes]:
            report = yield from in_thread(partial(report_of, result))
            return (yield from report_pdf(report))

        if result := self._workspace.fitting.result:
            self._write(path, work(result))

    def ask_about_page(self) -> None:
        choose = partial(self._chooser.to_write, "Export Web Page", "page.html", self.web_page)
        roles = QMessageBox.ButtonRole
        answers = [("Export…", roles.AcceptRole, choose), ("Cancel", roles.RejectRole, None)]
        ask(self._window, "Export Web Page", ABOUT_PAGE, answers, QMessageBox.Icon.Information)

    def web_page(self, path: Path) -> None:
        from gemviz.web.page import page_html

        def work(snapshot: Snapshot) -> Work[bytes]:
            return (yield from page_html(snapshot)).encode()

        self._write(path, work(self._workspace.store.snapshot()))

    def ask_about_worksheet(self) -> None:
        def choose(name: str, with_answers: bool) -> None:
            write = partial(self.worksheet, with_answers=with_answers)
            self._chooser.to_write("Export Worksheet", name, write)

        roles = QMessageBox.ButtonRole
        answers = [
            ("Without Answers…", roles.AcceptRole, partial(choose, "worksheet.pdf", False)),
            ("With Answers…", roles.ActionRole, partial(choose, "answers.pdf", True)),
            ("Cancel", roles.RejectRole, None),
        ]
        ask(self._window, "Export Worksheet", ABOUT_WORKSHEET, answers)

    def worksheet(self, path: Path, with_answers: bool) -> None:
        from gemviz.ui.export.worksheet import worksheet_pdf

        lessons = self._workspace.lessons
        saved_as = self._workspace.store.path
        title = saved_as.stem if saved_as else lessons.built_in_title or "Worksheet"
        self._write(path, worksheet_pdf(lessons.lesson, title, with_answers))

    def _write(self, path: Path, content: Work[bytes]) -> None:
        def work() -> Work[None]:
            data = yield from content
            yield from in_thread(partial(write_atomically, path, data))

        self._start(path, f"Exporting {path.name}", work(), f"Exported {path.name}.")

    def _start(self, owner: object, title: str, work: Work[None], success: str) -> None:
        def reported() -> Work[None]:
            try:
                yield from work
            except UserError as error:
                show_problem(self._window, "Cannot Export", str(error))
            except MemoryError:
                show_problem(self._window, "Cannot Export", NO_MEMORY)
            else:
                self._window.statusBar().showMessage(success, MESSAGE_MILLISECONDS)

        # A head start fixes what the figure is of, before the user can change it.
        jobs = self._workspace.jobs
        writes = isinstance(owner, Path)
        jobs.start(owner, title, reported(), head_start=AT_ONCE / 100, writes=writes)

    @cached_property
    def _renderer(self) -> "FigureRenderer":
        from gemviz.ui.export.renderer import FigureRenderer

        return FigureRenderer(self._workspace)

    @cached_property
    def _dialog(self) -> "ExportDialog":
        from gemviz.ui.export.dialog import ExportDialog

        dialog = ExportDialog(self._window, self._renderer, self._workspace.jobs)
        dialog.accepted.connect(lambda: self._ask_where(dialog))
        return dialog

    def _offer_menu(self, subject: Subject, chart: QWidget, position: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_item(menu, "&Copy Figure", lambda: self.copy(subject))
        add_item(menu, "&Export Figure…", lambda: self.ask(subject))
        menu.popup(chart.mapToGlobal(position))

    def _ask_where(self, asked: "ExportDialog") -> None:
        try:
            options = asked.options()
        except FigureError as error:
            # Enter accepts the dialog in the same stroke that sets a bad size.
            show_problem(self._window, "Cannot Export", str(error))
            return
        name = f"{options.subject.name}.{options.format}"

        def export_as_named(path: Path) -> None:
            typed = path.suffix[1:].lower()
            self.export(replace(options, format=typed) if typed in formats else options, path)

        formats = options.subject.formats
        self._chooser.to_write("Export Figure", name, export_as_named, also=formats)

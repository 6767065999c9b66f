"""Puts the main window together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from gemviz.files.resources import asset
from gemviz.model.wording import printable
from gemviz.state.workspace import Workspace
from gemviz.ui.bars import NoticeBar, StatusBar, Toolbar
from gemviz.ui.canvas.canvas import Canvas
from gemviz.ui.canvas.tools import Toolbox
from gemviz.ui.clock import animate, drive_jobs
from gemviz.ui.commands import Actions
from gemviz.ui.controls import ConstructionControls, KControls
from gemviz.ui.dialogs.prompts import Prompts
from gemviz.ui.docks import Docks
from gemviz.ui.export.exporter import Exporter
from gemviz.ui.file_commands import FileCommands
from gemviz.ui.menus import data_menu, edit_menu, file_menu, help_menu, validate_menu, view_menu
from gemviz.ui.recovery import Recovery
from gemviz.ui.theme import Appearance
from gemviz.ui.widgets import row_of


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace, settings: QSettings, recovery_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace = workspace
        self.setWindowIcon(QIcon(str(asset("gemviz.svg"))))
        self.toolbox = Toolbox(workspace.document)
        self.canvas = Canvas(workspace, self.toolbox)
        self.second_canvas = Canvas(workspace, self.toolbox, second=True)
        self.notice = NoticeBar(workspace)
        self.k_controls = KControls(workspace)
        self.construction_controls = ConstructionControls(workspace.construction)
        self.status = StatusBar(workspace, self.toolbox)
        self._lay_out()
        self.docks = Docks(self, settings, workspace)
        self.appearance = Appearance(self, settings)

        self.files = FileCommands(self, workspace, settings)
        self.figures = Exporter(self, workspace, self.files.chooser)
        self.recovery = Recovery(self, workspace.store, recovery_folder)
        self._may_close = False
        self.commands = Actions(self)
        self._add_menus()
        self.addToolBar(Toolbar(self.commands))
        workspace.store.changed.connect(self._follow_work)
        self.toolbox.changed.connect(self.commands.refresh)
        self._follow_work()

        drive_jobs(workspace.jobs, self)
        animate(workspace.construction, self)
        animate(workspace.k_sweep, self)
        animate(workspace.replay.playhead, self)
        self.docks.recall()
        self.k_controls.slider.setFocus()

    def _add_menus(self) -> None:
        workspace, prompts = self.workspace, Prompts(self, self.workspace, self.files.chooser)
        for menu in (
            file_menu(self, workspace, self.files, self.figures),
            edit_menu(workspace, self.toolbox, self.files, self.figures),
            data_menu(workspace, prompts),
            view_menu(self, workspace, self.docks, self.appearance),
            validate_menu(workspace, prompts),
            help_menu(self, workspace, prompts, self.commands),
        ):
            self.menuBar().addMenu(self.commands.build(menu))

    def _lay_out(self) -> None:
        controls = row_of(self.k_controls, self.construction_controls)
        controls.setContentsMargins(8, 4, 8, 0)
        controls.setSpacing(18)
        controls.setStretch(0, 1)
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.notice)
        canvases = row_of(self.canvas, self.second_canvas)
        canvases.setSpacing(0)
        column.addLayout(canvases, stretch=1)
        column.addLayout(controls)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)

    def _follow_work(self) -> None:
        store = self.workspace.store
        name = printable(store.path.name) if store.path else self.workspace.document.points.title
        # Qt puts its mark of unsaved changes at [*], and reads two in a row as the text itself.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – gemviz")
        self.setWindowModified(store.modified)
        self.commands.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event):
            # A move would make some file managers delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files.open_path(path)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        store = self.workspace.store
        if not self._may_close and (
            self.workspace.jobs.writing or store.modified or store.file_is_gone
        ):
            event.ignore()
            self.files.when_written(partial(store.guard, self.close_without_asking))
            return
        self.docks.remember()
        self.workspace.close()
        self.recovery.close()
        event.accept()


def _dropped_file(event: QDropEvent) -> Path | None:
    files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
    return Path(files[0]) if files else None

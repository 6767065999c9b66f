"""Puts the main window together."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from gemviz.files.resources import asset
from gemviz.state.workspace import Workspace
from gemviz.ui.appearance import Appearance
from gemviz.ui.canvas.canvas import Canvas
from gemviz.ui.canvas.desk import Desk
from gemviz.ui.clock import animate, drive_jobs
from gemviz.ui.commands import Actions
from gemviz.ui.dialogs.prompts import Prompts
from gemviz.ui.docks import Docks
from gemviz.ui.export.exporter import Exporter
from gemviz.ui.keeping.file_flows import FileFlows
from gemviz.ui.keeping.recovery import Recovery
from gemviz.ui.menus.data import data_menu
from gemviz.ui.menus.edit import edit_menu
from gemviz.ui.menus.file import file_menu
from gemviz.ui.menus.help import help_menu
from gemviz.ui.menus.validate import validate_menu
from gemviz.ui.menus.view import view_menu
from gemviz.ui.online.panel import OnlinePanel
from gemviz.ui.panels.guarantee_panel import GuaranteePanel
from gemviz.ui.panels.k_controls import KControls
from gemviz.ui.panels.notice_bar import NoticeBar
from gemviz.ui.panels.status_bar import StatusBar
from gemviz.ui.panels.walkthrough_controls import WalkthroughControls
from gemviz.ui.toolbar import Toolbar
from gemviz.ui.widgets import row_of


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace, settings: QSettings, recovery_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace = workspace
        self.setWindowIcon(QIcon(str(asset("gemviz.svg"))))
        self.desk = Desk(workspace.document)
        self.canvas = Canvas(workspace, self.desk)
        self.second_canvas = Canvas(workspace, self.desk, second=True)
        self.online = OnlinePanel(workspace)
        self.notice = NoticeBar(workspace)
        self.k_controls = KControls(workspace)
        self.walkthrough_controls = WalkthroughControls(workspace.walkthrough)
        self.guarantee = GuaranteePanel(workspace)
        self.status = StatusBar(workspace, self.desk)
        self._lay_out()
        self.docks = Docks(self, settings, self.guarantee, self.online)
        self.appearance = Appearance(self, settings)

        self.files = FileFlows(self, workspace, settings)
        self.figures = Exporter(self, workspace, settings)
        self.recovery = Recovery(self, workspace.keeper, recovery_folder)
        self._may_close = False
        self.commands = Actions(self)
        self._add_menus()
        self.addToolBar(Toolbar(self.commands))
        workspace.keeper.changed.connect(self._follow_work)
        self.desk.changed.connect(self.commands.refresh)
        workspace.monte_carlo.changed.connect(
            lambda: self.docks.lend_height(bool(workspace.monte_carlo.runs))
        )
        self._follow_work()

        drive_jobs(workspace.jobs, self)
        animate(workspace.walkthrough, self)
        animate(workspace.k_sweep, self)
        animate(workspace.replay.playhead, self)
        self.docks.recall()
        self.k_controls.slider.setFocus()

    def _add_menus(self) -> None:
        workspace, prompts = self.workspace, Prompts(self, self.workspace, self.files.chooser)
        for menu in (
            file_menu(self, workspace, self.files, self.figures),
            edit_menu(workspace, self.desk, self.files, self.figures),
            data_menu(workspace, prompts),
            view_menu(self, workspace, self.docks, self.appearance),
            validate_menu(workspace, prompts),
            help_menu(self, workspace, prompts, self.commands),
        ):
            self.menuBar().addMenu(self.commands.build(menu))

    def _lay_out(self) -> None:
        controls = row_of(self.k_controls, self.walkthrough_controls)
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
        keeper = self.workspace.keeper
        name = keeper.path.name if keeper.path else self.workspace.document.points.title
        # Qt puts its mark of unsaved changes at [*], and reads two in a row as the text itself.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – gemviz")
        self.setWindowModified(keeper.modified)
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
        if self.workspace.keeper.modified and not self._may_close:
            event.ignore()
            self.workspace.keeper.guard(self.close_without_asking)
            return
        self.docks.remember()
        self.workspace.close()
        self.recovery.close()
        event.accept()


def _dropped_file(event: QDropEvent) -> Path | None:
    files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
    return Path(files[0]) if files else None

"""Puts the main window together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from gemviz.files.resources import TOUR, asset
from gemviz.model.wording import printable
from gemviz.state.workspace import Workspace
from gemviz.ui.bars import StatusBar, Toolbar
from gemviz.ui.canvas.tools import Toolbox
from gemviz.ui.clock import animate, drive_jobs
from gemviz.ui.commands import Actions
from gemviz.ui.controls import KControls
from gemviz.ui.dialogs.prompts import Prompts
from gemviz.ui.export.exporter import Exporter
from gemviz.ui.file_commands import FileCommands
from gemviz.ui.gallery import Gallery
from gemviz.ui.lessons.bar import LessonBar
from gemviz.ui.lessons.menu import lesson_menu
from gemviz.ui.menus import data_menu, edit_menu, file_menu, help_menu, validate_menu, view_menu
from gemviz.ui.panels import SidePanel
from gemviz.ui.recovery import Recovery
from gemviz.ui.replay_controls import ReplayControls
from gemviz.ui.stage import Stage
from gemviz.ui.theme import Appearance
from gemviz.ui.widgets import FocusRing, row_of

USUAL_SIZE = QSize(1400, 900)
PRESENTING_SHARE = 38


class MainWindow(QMainWindow):
    """The window on one workspace: menus, toolbar, canvas, side panel and status bar."""

    def __init__(self, workspace: Workspace, settings: QSettings, recovery_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace = workspace
        self.setWindowIcon(QIcon(str(asset("gemviz.svg"))))
        self.toolbox = Toolbox(workspace.document)
        self._settings = settings
        self.stage = Stage(workspace, self.toolbox)
        self.canvas, self.second_canvas = self.stage.canvas, self.stage.second_canvas
        self.notice = self.stage.notice
        self.gallery = Gallery(workspace)
        self.side = SidePanel(workspace)
        self.k_controls = KControls(workspace)
        self._replay_controls: ReplayControls | None = None
        self.lesson_bar = LessonBar(workspace.lessons)
        self.status = StatusBar(workspace, self.toolbox)
        self._lay_out()
        self.appearance = Appearance(self, settings)

        self.files = FileCommands(self, workspace, settings)
        self.figures = Exporter(self, workspace, self.files.chooser)
        self.figures.give_menus(self.side)
        self.side.made.connect(self.figures.give_menus)
        self.recovery = Recovery(self, workspace.store, recovery_folder)
        self._may_close = False
        self.commands = Actions(self)
        self._add_menus()
        self.toolbar = Toolbar(self.commands)
        self.addToolBar(self.toolbar)
        workspace.display.tab_changed.connect(self._arrange)
        for source in (workspace.display, workspace.replay, workspace.online, self.appearance):
            source.changed.connect(self._arrange)
        self._arranged_for: object = None
        self._arrange()
        workspace.store.changed.connect(self._follow_work)
        self.toolbox.changed.connect(self.commands.refresh)
        self._follow_work()

        drive_jobs(workspace.jobs, self)
        animate(workspace.construction, self)
        animate(workspace.k_sweep, self)
        animate(workspace.why, self)
        animate(workspace.trial_viewer, self)
        animate(workspace.replay.playhead, self)
        self._restore_geometry()
        self.focus_ring = FocusRing(self, exempt=(self.canvas, self.second_canvas))
        self.k_controls.slider.setFocus()

    @property
    def replay_controls(self) -> ReplayControls:
        """The Online tab's bar under the canvas, which is made when first needed."""
        if self._replay_controls is None:
            self._replay_controls = ReplayControls(self.workspace)
            self._left.addWidget(self._replay_controls)
        return self._replay_controls

    def offer_tour(self) -> None:
        """Offer the tour, on the first start only."""
        if not self._settings.contains("tour_offered"):
            self._settings.setValue("tour_offered", True)
            self.notice.offer_tour(partial(self.files.open_lesson, TOUR))

    def _add_menus(self) -> None:
        workspace = self.workspace
        prompts = Prompts(self, self.workspace, self.files.chooser)
        for menu in (
            file_menu(self, workspace, self.files, self.figures),
            edit_menu(workspace, self.toolbox, self.files, self.figures, prompts),
            data_menu(workspace, prompts),
            view_menu(self, workspace, self.appearance),
            validate_menu(workspace, prompts, self.files),
            lesson_menu(self, workspace.lessons, self.files, self.figures.worksheet_command),
            help_menu(self, prompts, self.commands),
        ):
            self.menuBar().addMenu(self.commands.build(menu))

    def _lay_out(self) -> None:
        left = self._left = QVBoxLayout()
        row = row_of(self.gallery, self.stage)
        left.addLayout(row, stretch=1)
        row.setStretch(1, 1)
        left.addWidget(self.k_controls)
        self._halves = row_of(self.side)
        self._halves.insertLayout(0, left)
        self._halves.setSpacing(0)
        centre = QWidget()
        whole = QVBoxLayout(centre)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self.lesson_bar)
        whole.addLayout(self._halves, stretch=1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)

    def _arrange(self) -> None:
        """Show the parts that are needed now, and divide the width between them."""
        appearance = self.appearance
        panel = self.side.open_panel
        paired = self.workspace.display.scene.beside is not None
        is_online = panel.tab == "online"
        with_k = not is_online or self.workspace.replay.shows_a_fit
        of_numbers = is_online and bool(self.workspace.online.options.model)
        state = panel, paired, with_k, of_numbers, appearance.presenting, appearance.with_side_panel
        if state == self._arranged_for:
            return
        self._arranged_for = state
        for part in (self.toolbar, self.k_controls.method):
            part.setVisible(not appearance.presenting)
        # The histogram follows the slider, which needs that room beside the wider panel.
        self.k_controls.construct.setVisible(panel.tab != "monte_carlo")
        self.k_controls.setVisible(with_k)
        if is_online or self._replay_controls:
            self.replay_controls.setVisible(is_online)
            self.replay_controls.speed.setVisible(not appearance.presenting)
        self.gallery.setVisible(not (appearance.presenting or paired or of_numbers))
        self.side.setVisible(appearance.with_side_panel)
        self.side.present(appearance.presenting)
        # Larger text takes some of the gallery's room, unless two maps need it.
        share = panel.share
        if appearance.presenting and not paired:
            share = max(share, PRESENTING_SHARE)
        self._halves.setStretch(0, 100 - share)
        self._halves.setStretch(1, share)
        self.commands.refresh()

    def _restore_geometry(self) -> None:
        room = self.screen().availableSize()
        self.resize(USUAL_SIZE.boundedTo(room * 0.9))
        if USUAL_SIZE.boundedTo(room) != USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        saved = self._settings.value("geometry")
        if isinstance(saved, QByteArray):
            self.restoreGeometry(saved)

    def _follow_work(self) -> None:
        store = self.workspace.store
        name = printable(store.path.name) if store.path else self.workspace.document.points.title
        # Qt puts its mark of unsaved changes at [*], and reads two in a row as the text itself.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – gemviz")
        self.setWindowModified(store.modified)
        self.commands.refresh()
        self.toolbar.show_classes(self.workspace.document.points.class_names)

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
        self._settings.setValue("geometry", self.saveGeometry())
        self.workspace.close()
        self.recovery.close()
        event.accept()


def _dropped_file(event: QDropEvent) -> Path | None:
    files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
    return Path(files[0]) if files else None

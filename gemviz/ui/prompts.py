"""Opens the dialogs that commands and the loader ask for. None of them blocks the event loop."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gemviz import __version__
from gemviz.files.tables.roles import Roles
from gemviz.files.tables.table import Table
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.columns import ColumnsDialog
from gemviz.ui.dialogs.generate import GenerateDialog
from gemviz.ui.dialogs.trials import TrialsDialog
from gemviz.ui.widgets import show_problem

ABOUT = f"""<b>gemviz {__version__}</b> shows classification with a guaranteed error rate.
<p>The Guaranteed Error Machine is from M. C. Campi,
<i>Classification with Guaranteed Probability of Error</i> (2010).</p>"""
FILE_FILTERS = "Tables (*.csv *.tsv *.txt *.dat *.data);;All files (*)"


class Prompts:
    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        self._window, self._loader, self._settings = window, workspace.loader, settings
        self._monte_carlo = workspace.monte_carlo
        self._monte_carlo.failed.connect(lambda why: show_problem(window, "Monte Carlo", why))
        self._loader.failed.connect(lambda why: show_problem(window, "Cannot Open", why))
        self._loader.needs_roles.connect(self._ask_for_roles)

    def open_file(self) -> None:
        folder = str(self._settings.value("folder", ""))
        dialog = QFileDialog(self._window, "Open", folder, FILE_FILTERS)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self._open)
        dialog.open()

    def generate(self) -> None:
        self._generate_dialog.open()

    def trials(self) -> None:
        TrialsDialog(self._window, self._monte_carlo).open()

    def about(self) -> None:
        box = QMessageBox(self._window, text=ABOUT)
        box.setWindowTitle("About gemviz")
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    @cached_property
    def _generate_dialog(self) -> GenerateDialog:
        return GenerateDialog(self._window, self._loader)

    def _open(self, name: str) -> None:
        self._settings.setValue("folder", str(Path(name).parent))
        self._loader.open_file(Path(name))

    def _ask_for_roles(self, table: Table, roles: Roles, title: str) -> None:
        dialog = ColumnsDialog(self._window, table, roles, title)
        dialog.accepted.connect(lambda: self._loader.use_table(table, dialog.roles(), title))
        dialog.open()

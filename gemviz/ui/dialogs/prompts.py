"""Opens the dialogs that the state asks for, and those for settings. None blocks the event loop."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMessageBox, QWidget

from gemviz.errors import UserError
from gemviz.files.documents import LARGEST_SEED
from gemviz.state.document.classes import checked_name, name_class, spare_name
from gemviz.state.document.loading import ColumnChoice, Origin
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.basic import FileChooser, FormDialog, ask, show_problem
from gemviz.ui.dialogs.columns import ColumnsDialog
from gemviz.ui.dialogs.crossval import CrossValidationDialog
from gemviz.ui.dialogs.sampling import GenerateDialog, TrialsDialog
from gemviz.ui.widgets import Text, described, plain_label, seed_box
from gemviz.version import __version__

ABOUT = f"""<b>gemviz {__version__}</b> shows classification with a guaranteed error rate.
<p>The Guaranteed Error Machine is from M. C. Campi,
<i>Classification with Guaranteed Probability of Error</i> (2010).</p>
<p>The Transductive Confidence Machine is from V. Vovk,
<i>On-line Classification with Confidence</i>.</p>"""
ABOUT_SHUFFLING = (
    "Say that the order of the rows means nothing, and put them in a random one. If they are in "
    "the order of time and drift, that only hides it: no guarantee holds for later rows."
)


class Prompts:
    """Opens a window's dialogs, and shows the problems that its workspace reports."""

    def __init__(self, window: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
        self._window = window
        self._workspace = workspace
        self._chooser = chooser
        workspace.loader.failed.connect(partial(show_problem, window, "Cannot Open"))
        workspace.store.failed.connect(partial(show_problem, window, "File Problem"))
        workspace.monte_carlo.failed.connect(partial(show_problem, window, "Monte Carlo"))
        workspace.loader.refused.connect(self._offer_to_read_again)
        workspace.loader.needs_choice.connect(self._ask_for_columns)

    def generate(self) -> None:
        self._generate_dialog.open()

    def shuffle(self) -> None:
        document = self._workspace.document
        loader = self._workspace.loader
        dialog = FormDialog(self._window, "Shuffle Rows", "Shuffle", once=True)
        seed = seed_box(
            "The same seed gives the same order",
            min(document.points.shuffle_seed or 0, LARGEST_SEED),
        )
        dialog.add(seed)
        dialog.body.insertWidget(0, plain_label(ABOUT_SHUFFLING, wrap=True))
        dialog.accepted.connect(lambda: loader.prepare("Shuffle", shuffle_seed=seed.value()))
        dialog.open()

    def name_class(self, label: int, then: Callable[[int], object]) -> None:
        """Ask for the name of a class, which is a new one if `label` is past the last."""
        document = self._workspace.document
        data = document.data
        names = document.points.class_names
        verb = "Rename" if label < len(names) else "Add"
        dialog = FormDialog(self._window, f"{verb} Class", verb, once=True)
        name = described(QLineEdit(), "Name", "What the legend and the guarantee call this class")
        name.setText(names[label] if label < len(names) else spare_name(data.points))
        name.selectAll()
        dialog.add(name)
        problem = Text(muted=True)
        dialog.body.addWidget(problem)

        def check() -> None:
            try:
                checked_name(name.text(), data.points, label)
                problem.clear()
            except UserError as error:
                problem.setText(str(error))
            dialog.ok.setEnabled(not problem.text())

        def accept() -> None:
            # A table may have finished loading meanwhile.
            if document.data is data:
                name_class(document, label, checked_name(name.text(), data.points, label))
                then(label)

        name.textChanged.connect(check)
        dialog.accepted.connect(accept)
        check()
        dialog.setMinimumWidth(50 * dialog.fontMetrics().averageCharWidth())
        dialog.open()

    def trials(self) -> None:
        TrialsDialog(self._window, self._workspace.monte_carlo).open()

    def cross_validate(self) -> None:
        self._cross_validation_dialog.present()

    def about(self) -> None:
        box = QMessageBox(self._window, text=ABOUT)
        box.setWindowTitle("About gemviz")
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    @cached_property
    def _generate_dialog(self) -> GenerateDialog:
        return GenerateDialog(self._window, self._workspace)

    @cached_property
    def _cross_validation_dialog(self) -> CrossValidationDialog:
        return CrossValidationDialog(self._window, self._workspace, self._chooser)

    def _offer_to_read_again(self, message: str, origin: Origin) -> None:
        roles = QMessageBox.ButtonRole
        again = partial(self._ask_for_columns, origin)
        answers = [("OK", roles.RejectRole, None), ("Read Another Way…", roles.ActionRole, again)]
        ask(self._window, "Cannot Open", message, answers, QMessageBox.Icon.Warning)

    def _ask_for_columns(self, choice: ColumnChoice | Origin) -> None:
        dialog = ColumnsDialog(self._window, choice, self._workspace.jobs)
        # Lost work may be restored while the dialog is open.
        guard = self._workspace.store.guard_from_now()
        use = self._workspace.loader.use_choice
        dialog.accepted.connect(lambda: guard(partial(use, dialog.choice())))
        dialog.open()

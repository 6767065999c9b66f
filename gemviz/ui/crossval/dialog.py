"""The cross-validation dialog, which stays open beside the window."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from gemviz.state.keeping.data_exports import write_out
from gemviz.state.workspace import Workspace
from gemviz.ui.crossval.results_view import ResultsView
from gemviz.ui.crossval.settings_form import SettingsForm
from gemviz.ui.keeping.choosers import FileChooser
from gemviz.ui.widgets import described, emphasised, plain_label, row_of

USUAL_SIZE = QSize(1080, 660)
# In widths of an average letter.
FORM_WIDTH = 40


class CrossValidationDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cross-validation")
        self._workspace, self._chooser = workspace, chooser
        self._validator = validator = workspace.cross_validator
        self.form, self.results = SettingsForm(workspace.document), ResultsView()
        self.problem = emphasised(plain_label(wrap=True))
        self.progress = described(QProgressBar(), "Progress", "The share of the folds that is done")
        self.run = _button("Run", "Train on nine tenths of the rows and test the rest, ten times")
        self.cancel = _button("Cancel", "Stop this run")
        self.save = _button("Save as CSV…", "Write these results to a file")
        self.leave = _button("Close", "Close this dialog, and stop any run")
        self.run.setDefault(True)
        self._lay_out()

        self.run.clicked.connect(self._start)
        self.cancel.clicked.connect(validator.stop)
        self.save.clicked.connect(self._save)
        self.leave.clicked.connect(self.reject)
        self.finished.connect(lambda: validator.close())
        validator.changed.connect(self._follow_run)
        workspace.jobs.changed.connect(self._follow_progress)
        workspace.document.points_changed.connect(lambda _replaced: self._follow_document())
        workspace.document.settings_changed.connect(self._follow_document)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_document()

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(FORM_WIDTH * self.fontMetrics().averageCharWidth())
        settings = QVBoxLayout(side)
        settings.setContentsMargins(0, 0, 0, 0)
        settings.addWidget(self.form, stretch=1)
        settings.addWidget(self.problem)
        body = QHBoxLayout()
        body.setSpacing(14)
        body.addWidget(side)
        body.addWidget(self.results, stretch=1)
        layout = QVBoxLayout(self)
        layout.addLayout(body, stretch=1)
        layout.addLayout(row_of(self.run, self.cancel, self.progress, None, self.save, self.leave))
        self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.9))

    def _start(self) -> None:
        form = self.form
        form.seed.interpretText()
        self._validator.start(
            form.chosen_features, form.ks.text(), form.seed.value(), form.compare.isChecked()
        )

    def _save(self) -> None:
        if report := self._validator.report:
            write = partial(write_out, self._workspace, writer=report.as_csv)
            self._chooser.to_write("Save Results", "cross-validation.csv", write)

    def _follow_document(self) -> None:
        if self.isVisible():
            self.form.follow_document()
            self._follow_run()

    def _follow_run(self) -> None:
        validator = self._validator
        self.cancel.setEnabled(validator.running)
        self.progress.setVisible(validator.running)
        self.save.setEnabled(validator.report is not None)
        self.problem.setText(validator.problem)
        self.problem.setVisible(bool(validator.problem))
        if validator.report:
            self.results.show_report(validator.report, validator.outdated)

    def _follow_progress(self) -> None:
        self.progress.setValue(int(100 * self._validator.progress))


def _button(text: str, explanation: str) -> QPushButton:
    return described(QPushButton(text, autoDefault=False), text, explanation)

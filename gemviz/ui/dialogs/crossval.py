"""The cross-validation dialog, which stays open beside the window."""

from collections.abc import Container, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gemviz.analysis.crossvalidate import (
    CLASS_COLUMN,
    CLASS_HEADINGS,
    COMPARISON_HEADINGS,
    COMPARISON_NOTE,
    SCORE_HEADINGS,
    WORDY_COLUMNS,
    CrossValidationResult,
    Heading,
)
from gemviz.drawing.charts.tradeoff import (
    cross_validated_answers_chart,
    cross_validated_errors_chart,
)
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.statements.notes import notes_of
from gemviz.model.validation.folds import MAX_ROWS_COMPARED, ScoreAtK, usual_ks
from gemviz.model.wording import joined
from gemviz.state.document.document import Document
from gemviz.state.exports import write_out
from gemviz.state.guarantee.crossval import CrossValidator
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.basic import FileChooser
from gemviz.ui.plots.chart import ChartView
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import (
    as_tooltip,
    check_box,
    described,
    emphasised,
    plain_label,
    row_of,
    seed_box,
    text_button,
)

ABOUT_FEATURES = (
    "The columns to learn from. Unless rows are set aside, those with a gap are skipped."
)
ABOUT_KS = "The values of k to try, between commas. Each must be less than a fold's training rows."
ABOUT_COMPARE = (
    "Also test the nearest-neighbour classifier and two support vector machines on the same "
    f"folds, as in the paper's Table 10. Slower, and for up to {MAX_ROWS_COMPARED:,} rows."
)


class Paragraph(QLabel):
    """A label that keeps room for all its lines. A tight layout would clip a plain label."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._make_room()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.FontChange):
            self._make_room()
        return handled

    def _make_room(self) -> None:
        if self.isVisible():
            # `heightForWidth` is never less than the minimum.
            self.setMinimumHeight(0)
            self.setMinimumHeight(max(self.heightForWidth(self.width()), 0))


class FoldsForm(QWidget):
    """The settings of a cross-validation: the features, the values of k and the seed."""

    def __init__(self, document: Document, validator: CrossValidator) -> None:
        super().__init__()
        self._document = document
        self._validator = validator
        self._offered: object = None
        self.statement = Paragraph()
        self.features = described(QListWidget(), "Features", ABOUT_FEATURES)
        self.all = text_button("All", "Use every feature", lambda: self._check_all(True))
        self.none = text_button("None", "Untick every feature", lambda: self._check_all(False))
        self.ks = described(QLineEdit(), "Values of k", ABOUT_KS)
        self.seed = seed_box("The same seed gives the same folds")
        self.compare = check_box("Compare with other methods", ABOUT_COMPARE)

        form = QFormLayout()
        form.addRow("k", self.ks)
        form.addRow("Seed", self.seed)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.statement)
        column.addLayout(row_of(plain_label("Features"), None, self.all, self.none))
        column.addWidget(self.features, stretch=1)
        column.addLayout(form)
        column.addWidget(self.compare)

    @property
    def chosen_features(self) -> list[str]:
        return [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    def follow_document(self) -> None:
        """Keep the user's choices for as long as the data are the same."""
        points = self._document.points
        offer = self._validator
        self.statement.setText(offer.statement)
        offered = points.lineage, offer.feature_names
        if self._offered != offered:
            self._offered = offered
            self.features.clear()
            self.features.addItems(offer.feature_names)
            self._check_those_on_canvas()
            self.ks.setModified(False)
        if not self.ks.isModified():
            ks = usual_ks(len(points), self._document.k, self._document.data.share)
            self.ks.setText(", ".join(map(str, ks)))
            self.ks.setCursorPosition(0)

    def _items(self) -> list[QListWidgetItem]:
        return [self.features.item(row) for row in range(self.features.count())]

    def _check_those_on_canvas(self) -> None:
        self._check_all(False)
        for item in self._items():
            if item.text() in self._document.data.rows.feature_names:
                item.setCheckState(Qt.CheckState.Checked)

    def _check_all(self, checked: bool) -> None:
        for item in self._items():
            item.setCheckState(Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked)


INVITATION = "Press Run to test the method on rows that it has not seen, a tenth at a time."
OUTDATED = "The data or the method have changed since this run."
MAX_ROWS_IN_SIGHT = 8


class CellTable(QTableWidget):
    """Read-only, and only as tall as its rows. The columns `of_words` are aligned left."""

    def __init__(self, headings: Sequence[Heading], of_words: Container[int] = ()) -> None:
        super().__init__(0, len(headings))
        self._of_words = of_words
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        for column, heading in enumerate(headings):
            self.setHorizontalHeaderItem(column, self._item(column, *heading))

    def show_cells(self, cells: Sequence[Sequence[str]]) -> None:
        self.setRowCount(len(cells))
        for row, texts in enumerate(cells):
            for column, text in enumerate(texts):
                # A long reason for a missing result may not fit its cell.
                tip = text if column in self._of_words else ""
                self.setItem(row, column, self._item(column, text, tip))
        rows = min(len(cells), MAX_ROWS_IN_SIGHT) * self.verticalHeader().defaultSectionSize()
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + rows + 2 * self.frameWidth())
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """Give each heading and number the room that it needs, and share out the rest."""
        header = self.horizontalHeader()
        needs = [
            max(header.sectionSizeHint(c), 0 if c in self._of_words else self.sizeHintForColumn(c))
            for c in range(self.columnCount())
        ]
        scroll_bar = self.verticalScrollBar().sizeHint().width()
        self.setMinimumWidth(sum(needs) + scroll_bar + 2 * self.frameWidth())
        spare = max(self.viewport().width() - sum(needs), 0) // len(needs)
        for column, need in enumerate(needs):
            header.resizeSection(column, need + spare)

    def _item(self, column: int, text: str, tip: str) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        align = Qt.AlignmentFlag
        side = align.AlignLeft if column in self._of_words else align.AlignRight
        item.setTextAlignment(side | align.AlignVCenter)
        item.setToolTip(tip and as_tooltip(tip))
        return item


class ResultsView(QWidget):
    """The tables, charts and notes of a cross-validation."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: CrossValidationResult | None = None
        self.subject = emphasised(Paragraph(INVITATION))
        self.scores = described(CellTable(SCORE_HEADINGS), "Results", "Summed over the ten folds")
        self.classes = described(
            CellTable(CLASS_HEADINGS, CLASS_COLUMN), "Results by class", "Summed over the ten folds"
        )
        self.by_class = check_box("By class", "Count each class's rows apart", self._choose_table)
        self.errors_chart = ChartView(
            "Error rate against k",
            "The error rate on the test rows should follow k/N, give or take chance.",
        )
        self.answers_chart = ChartView(
            "Answers against k", "A larger k leaves fewer test rows without an answer."
        )
        self._show_charts([])
        self.comparison = described(
            CellTable(COMPARISON_HEADINGS, WORDY_COLUMNS), "Comparison", COMPARISON_NOTE
        )
        self.notes = Paragraph()

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        top = row_of(self.subject, self.by_class)
        column.addLayout(top)
        top.setStretch(0, 1)
        column.addWidget(self.scores)
        column.addWidget(self.classes)
        column.addLayout(row_of(self.errors_chart, self.answers_chart), stretch=1)
        column.addWidget(self.comparison)
        column.addWidget(self.notes)
        for part in (self.scores, self.classes, self.comparison, self.by_class):
            part.hide()

    def _show_charts(self, scores: Sequence[ScoreAtK]) -> None:
        self.errors_chart.show_chart(cross_validated_errors_chart(scores))
        self.answers_chart.show_chart(cross_validated_answers_chart(scores))

    def _choose_table(self, by_class: bool) -> None:
        hidden, shown = (self.scores, self.classes) if by_class else (self.classes, self.scores)
        hidden.hide()
        shown.setVisible(shown.rowCount() > 0)

    def show_result(self, result: CrossValidationResult, outdated: bool) -> None:
        self.subject.setText(f"{result.subject} {OUTDATED}" if outdated else result.subject)
        if result is self._shown:
            return
        self._shown = result
        self.scores.show_cells(result.score_cells())
        self.classes.show_cells(result.class_cells())
        self._choose_table(self.by_class.isChecked())
        self.by_class.show()
        self.comparison.show_cells(result.comparison_cells())
        self.comparison.setVisible(result.outcome.protocol.compare)
        self._show_charts(result.outcome.scores)
        compared = COMPARISON_NOTE if result.outcome.protocol.compare else ""
        notes = *notes_of(result.data), *caveat_texts(result.caveats)
        self.notes.setText(joined(result.failure_note, result.setting, *notes, compared))


USUAL_SIZE = QSize(1080, 660)
# In widths of an average letter.
FORM_WIDTH = 40


class CrossValidationDialog(QDialog):
    """Runs a cross-validation, with its settings beside its results."""

    def __init__(self, parent: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cross-validation")
        self._workspace = workspace
        self._chooser = chooser
        self._validator = validator = workspace.cross_validator
        self.form = FoldsForm(workspace.document, validator)
        self.results = ResultsView()
        self.problem = emphasised(Paragraph())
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
        workspace.document.recipe_changed.connect(self._follow_document)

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
        usual = USUAL_SIZE * Theme.of(self).scale
        self.resize(usual.boundedTo(self.screen().availableSize() * 0.9))

    def _start(self) -> None:
        form = self.form
        form.seed.interpretText()
        self._validator.start(
            form.chosen_features, form.ks.text(), form.seed.value(), form.compare.isChecked()
        )

    def _save(self) -> None:
        if result := self._validator.result:
            write = partial(write_out, self._workspace, writer=result.as_csv)
            self._chooser.to_write("Save Results", "cross-validation.csv", write)

    def _follow_document(self) -> None:
        if self.isVisible():
            self.form.follow_document()
            self._follow_run()

    def _follow_run(self) -> None:
        validator = self._validator
        self.cancel.setEnabled(validator.running)
        self.progress.setVisible(validator.running)
        self.save.setEnabled(validator.result is not None)
        self.problem.setText(validator.problem)
        self.problem.setVisible(bool(validator.problem))
        if validator.result:
            self.results.show_result(validator.result, validator.outdated)

    def _follow_progress(self) -> None:
        self.progress.setValue(int(100 * self._validator.progress))


def _button(text: str, explanation: str) -> QPushButton:
    return described(QPushButton(text, autoDefault=False), text, explanation)

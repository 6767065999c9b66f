"""A cross-validation's tables, charts and notes."""

from collections.abc import Container, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from gemviz.state.crossval.report import (
    COMPARISON_HEADINGS,
    COMPARISON_NOTE,
    SCORE_HEADINGS,
    WORDY_COLUMNS,
    Heading,
    Report,
)
from gemviz.ui.crossval.charts import AnswersChart, ErrorChart
from gemviz.ui.widgets import as_tooltip, described, emphasised, plain_label, row_of

INVITATION = "Press Run to test GEM on rows that it has not seen, a tenth at a time."
OUTDATED = "The data or the shapes have changed since this run."
MOST_ROWS_IN_SIGHT = 8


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
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, heading in enumerate(headings):
            self.setHorizontalHeaderItem(column, self._item(column, *heading))

    def show_cells(self, cells: Sequence[Sequence[str]]) -> None:
        self.setRowCount(len(cells))
        for row, texts in enumerate(cells):
            for column, text in enumerate(texts):
                # A long reason for a missing result may not fit its cell.
                tip = text if column in self._of_words else ""
                self.setItem(row, column, self._item(column, text, tip))
        rows = min(len(cells), MOST_ROWS_IN_SIGHT) * self.verticalHeader().defaultSectionSize()
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + rows + 2 * self.frameWidth())
        self.setVisible(bool(cells))

    def _item(self, column: int, text: str, tip: str) -> QTableWidgetItem:
        item, align = QTableWidgetItem(text), Qt.AlignmentFlag
        side = align.AlignLeft if column in self._of_words else align.AlignRight
        item.setTextAlignment(side | align.AlignVCenter)
        item.setToolTip(tip and as_tooltip(tip))
        return item


class ResultsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: Report | None = None
        self.subject = emphasised(plain_label(INVITATION, wrap=True))
        self.scores = described(CellTable(SCORE_HEADINGS), "Results", "Summed over the ten folds")
        self.charts = ErrorChart(), AnswersChart()
        self.comparison = described(
            CellTable(COMPARISON_HEADINGS, WORDY_COLUMNS), "Comparison", COMPARISON_NOTE
        )
        self.notes = plain_label(wrap=True)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.subject)
        column.addWidget(self.scores)
        column.addLayout(row_of(*self.charts), stretch=1)
        column.addWidget(self.comparison)
        column.addWidget(self.notes)
        self.scores.hide()
        self.comparison.hide()

    def show_report(self, report: Report, outdated: bool) -> None:
        self.subject.setText(f"{report.subject} {OUTDATED}" if outdated else report.subject)
        if report is self._shown:
            return
        self._shown = report
        self.scores.show_cells(report.score_cells())
        self.comparison.show_cells(report.comparison_cells())
        for chart in self.charts:
            chart.show_scores(report.result.scores)
        compared = COMPARISON_NOTE * report.result.protocol.compare
        notes = report.failure_note, report.method, *report.notes, *report.caveats, compared
        self.notes.setText(" ".join(filter(None, notes)))

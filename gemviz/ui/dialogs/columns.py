"""Asks which columns of a table to plot, and which classes to tell apart."""

from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem, QWidget

from gemviz.files.tables.roles import Roles
from gemviz.files.tables.table import Table
from gemviz.ui.dialogs.form import FormDialog
from gemviz.ui.widgets import described, plain_label, silently

PREVIEW_ROWS = 6
MOST_CLASSES_LISTED = 200


class ColumnsDialog(FormDialog):
    def __init__(self, parent: QWidget, table: Table, roles: Roles, title: str) -> None:
        super().__init__(parent, f"Open {title}", "Open", once=True)
        self._table = table
        self.x_column = self._chooser("Across (x)", "The feature on the horizontal axis")
        self.y_column = self._chooser("Up (y)", "The feature on the vertical axis")
        self.label = self._chooser("Label", "The column that holds each row's class")
        self.positive = self._chooser("Tell", "The class that is drawn as triangles")
        self.negative = self._chooser("From", "The class or classes that are drawn as circles")
        self.problem = plain_label()
        self.body.insertWidget(0, _preview(table), stretch=1)
        self.body.addWidget(self.problem)

        for box, columns, chosen in (
            (self.x_column, table.numeric_columns, roles.features[0]),
            (self.y_column, table.numeric_columns, roles.features[1]),
            (self.label, range(len(table.names)), roles.label),
        ):
            for column in columns:
                box.addItem(table.names[column], column)
            box.setCurrentIndex(box.findData(chosen))
        self._list_classes(roles.positive)
        self.label.currentIndexChanged.connect(lambda: self._list_classes(None))
        for box in (self.x_column, self.y_column, self.positive, self.negative):
            box.currentIndexChanged.connect(self._check)
        self.resize(640, self.sizeHint().height())

    def roles(self) -> Roles:
        features = self.x_column.currentData(), self.y_column.currentData()
        classes = self.positive.currentData(), self.negative.currentData()
        return Roles(features, self.label.currentData(), *classes)

    def _chooser(self, name: str, explanation: str) -> QComboBox:
        box = described(QComboBox(), name, explanation)
        self.add(box)
        return box

    def _list_classes(self, positive: str | None) -> None:
        classes = list(self._table.classes(self.label.currentData()).items())
        with silently(self.positive, self.negative):
            self.positive.clear()
            self.negative.clear()
            self.negative.addItem("all the rest", None)
            for name, count in classes[:MOST_CLASSES_LISTED]:
                for box in (self.positive, self.negative):
                    box.addItem(f"{name} ({count:,})", name)
            usual = 1 if len(classes) == 2 else 0
            self.positive.setCurrentIndex(self.positive.findData(positive) if positive else usual)
        self._check()

    def _check(self) -> None:
        roles = self.roles()
        problem = ""
        if len({*roles.features, roles.label}) < 3:
            problem = "Choose three different columns."
        elif roles.positive == roles.negative:
            problem = "Choose two different classes."
        self.problem.setText(problem)
        self.ok.setEnabled(not problem)


def _preview(table: Table) -> QTableWidget:
    rows = table.preview(PREVIEW_ROWS)
    preview = QTableWidget(len(rows), len(table.names))
    described(preview, "Preview", f"The first of {table.row_count:,} rows")
    preview.setHorizontalHeaderLabels(table.names)
    preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    preview.setTabKeyNavigation(False)
    preview.verticalHeader().hide()
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            preview.setItem(row, column, QTableWidgetItem(cell))
    preview.resizeColumnsToContents()
    preview.resizeRowsToContents()
    return preview

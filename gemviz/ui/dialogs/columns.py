"""Asks which columns of a table to plot and which classes to tell apart, showing the result."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QTableWidget, QTableWidgetItem, QWidget

from gemviz.files.documents.schema import MOST_CLASSES
from gemviz.files.errors import TableError
from gemviz.files.tables.roles import Roles, default_positive
from gemviz.files.tables.table import Table
from gemviz.files.tables.wording import counted
from gemviz.state.background.jobs import Jobs, Work, in_thread
from gemviz.state.canvas.scene import Scene
from gemviz.state.canvas.view import Sight
from gemviz.state.loading import TableChoice, load_choice
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.dialogs.form import FormDialog
from gemviz.ui.widgets import check_box, described, plain_label, silently

PREVIEW_ROWS = 5
MOST_CLASSES_LISTED = 200
ABOUT_STANDARDISING = (
    "Let the methods see each feature divided by its standard deviation. The axes keep their "
    "units, and the guarantee becomes approximate."
)
ABOUT_ALL_CLASSES = (
    f"GEM needs two classes, but online prediction can keep up to {MOST_CLASSES} of them apart."
)


class ColumnsDialog(FormDialog):
    def __init__(self, parent: QWidget, choice: TableChoice, jobs: Jobs) -> None:
        super().__init__(parent, f"Columns of {choice.title}", "Use These", once=True)
        self._first, self._jobs = choice, jobs
        table, roles = choice.table, choice.roles
        self.x_column = self._chooser("Across (x)", "The feature on the horizontal axis")
        self.y_column = self._chooser("Up (y)", "The feature on the vertical axis")
        self.label = self._chooser("Label", "The column that holds each row's class")
        self.positive = self._chooser("Class", "The class that is drawn as triangles")
        self.negative = self._chooser("Against", "The class or classes that are drawn as circles")
        self.standardised = check_box("Standardise the features", ABOUT_STANDARDISING)
        self.standardised.setChecked(choice.standardised)
        self.all_classes = check_box("Keep all classes for TCM", ABOUT_ALL_CLASSES)
        self.all_classes.setChecked(choice.all_classes)
        self.scatter, self.summary = Picture(), plain_label(wrap=True)
        self._lay_out(table)

        for box, columns, chosen in (
            (self.x_column, table.numeric_columns, roles.features[0]),
            (self.y_column, table.numeric_columns, roles.features[1]),
            (self.label, range(len(table.names)), roles.label),
        ):
            for column in columns:
                box.addItem(table.names[column], column)
            box.setCurrentIndex(box.findData(chosen))
        self.label.currentIndexChanged.connect(lambda: self._start(self._list_classes(None, None)))
        for box in (self.x_column, self.y_column, self.positive, self.negative):
            box.currentIndexChanged.connect(lambda: self._start(self._preview()))
        self.finished.connect(lambda: jobs.stop(self))
        self._start(self._list_classes(roles.positive, roles.negative))

    def choice(self) -> TableChoice:
        features = self.x_column.currentData(), self.y_column.currentData()
        classes = self.positive.currentData(), self.negative.currentData()
        return self._first._replace(
            roles=Roles(features, self.label.currentData(), *classes),
            standardised=self.standardised.isChecked(),
            all_classes=self.all_classes.isChecked(),
        )

    def _chooser(self, name: str, explanation: str) -> QComboBox:
        box = described(QComboBox(), name, explanation)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(16)
        self.add(box)
        return box

    def _lay_out(self, table: Table) -> None:
        self.form.addRow(self.standardised)
        self.form.addRow(self.all_classes)
        self.scatter.setMinimumSize(460, 260)
        self.body.removeItem(self.form)
        self.form.setParent(None)
        middle = QHBoxLayout()
        middle.addLayout(self.form)
        middle.addWidget(self.scatter, stretch=1)
        self.body.addWidget(_first_rows(table))
        self.body.addLayout(middle, stretch=1)
        self.body.addWidget(self.summary)
        self.resize(860, 540)

    def _start(self, work: Work[None]) -> None:
        self.ok.setEnabled(False)
        self._jobs.start(self, "Previewing", work, head_start=0.05)

    def _list_classes(self, positive: str | None, negative: str | None) -> Work[None]:
        for box in (self.positive, self.negative):
            with silently(box):
                box.clear()
        label = self.label.currentData()
        counts = yield from in_thread(lambda: self._first.table.classes(label))
        with silently(self.positive, self.negative):
            self.negative.addItem("all the rest", None)
            for name in list(counts)[:MOST_CLASSES_LISTED]:
                for box in (self.positive, self.negative):
                    box.addItem(f"{name} ({counts[name]:,})", name)
            positive = positive or default_positive(tuple(counts))
            self.positive.setCurrentIndex(self.positive.findData(positive))
            self.negative.setCurrentIndex(max(self.negative.findData(negative), 0))
        yield from self._preview()

    def _preview(self) -> Work[None]:
        if not self.negative.count():
            yield from self._list_classes(None, None)
            return
        if self.negative.currentData() == self.positive.currentData():
            with silently(self.negative):
                self.negative.setCurrentIndex(0)
        choice = self.choice()._replace(all_classes=True)
        try:
            points, notes, _ = yield from in_thread(lambda: load_choice(choice))
        except TableError as error:
            self.summary.setText(str(error))
            return
        self.scatter.show_scene(Scene(points, plain=True))
        self.scatter.show_sight(Sight.of(points))
        self.summary.setText(" ".join((f"{counted(len(points), 'point')}.", *notes)))
        self.all_classes.setEnabled(points.all_classes is not None)
        self.ok.setEnabled(True)


def _first_rows(table: Table) -> QTableWidget:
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
    extras = preview.horizontalHeader(), preview.horizontalScrollBar()
    height = preview.verticalHeader().length() + sum(part.sizeHint().height() for part in extras)
    preview.setFixedHeight(height + 2 * preview.frameWidth())
    return preview

"""Asks which columns of a table to plot and which classes to tell apart, showing the result."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QTableWidget, QTableWidgetItem, QWidget

from gemviz.analysis.prepare import default_positive
from gemviz.analysis.work import Work, in_thread
from gemviz.errors import TableError
from gemviz.model.dataset import Dataset
from gemviz.model.wording import counted, joined
from gemviz.state.jobs import Jobs
from gemviz.state.loading import MOST_CLASSES, ColumnChoice, for_the_canvas
from gemviz.state.scene import Scene
from gemviz.state.viewport import Extent
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.dialogs.basic import FormDialog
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
    def __init__(self, parent: QWidget, choice: ColumnChoice, jobs: Jobs) -> None:
        super().__init__(parent, f"Columns of {choice.dataset.title}", "Use These", once=True)
        self._first, self._jobs = choice, jobs
        dataset, preparation = choice
        self._dataset = dataset
        self.x_column = self._chooser("Across (x)", "The feature on the horizontal axis")
        self.y_column = self._chooser("Up (y)", "The feature on the vertical axis")
        self.label = self._chooser("Label", "The column that holds each row's class")
        self.positive = self._chooser("Class", "The class that is drawn as triangles")
        self.negative = self._chooser("Against", "The class or classes that are drawn as circles")
        self.standardised = check_box("Standardise the features", ABOUT_STANDARDISING)
        self.standardised.setChecked(preparation.standardised)
        self.all_classes = check_box("Keep all classes for TCM", ABOUT_ALL_CLASSES)
        self.all_classes.setChecked(preparation.all_classes)
        self.scatter, self.summary = Picture(), plain_label(wrap=True)
        self._lay_out(dataset)

        words = {f.name for f in (*dataset.features, dataset.label) if f.kind == "word"}
        numbers = [name for name in dataset.column_names if name not in words]
        x, y = preparation.features or dataset.measured[:2]
        for box, names, chosen in (
            (self.x_column, numbers, x),
            (self.y_column, numbers, y),
            (self.label, dataset.column_names, dataset.label.name),
        ):
            for name in names:
                box.addItem(name, name)
            box.setCurrentIndex(box.findData(chosen))
        self.label.currentIndexChanged.connect(lambda: self._start(self._list_classes(None, None)))
        for box in (self.x_column, self.y_column, self.positive, self.negative):
            box.currentIndexChanged.connect(lambda: self._start(self._preview()))
        self.finished.connect(lambda: jobs.stop(self))
        self._start(self._list_classes(preparation.positive, preparation.negative))

    def choice(self) -> ColumnChoice:
        preparation = replace(
            self._first.preparation,
            features=(self.x_column.currentData(), self.y_column.currentData()),
            positive=self.positive.currentData(),
            negative=self.negative.currentData(),
            standardised=self.standardised.isChecked(),
            all_classes=self.all_classes.isChecked(),
        )
        return ColumnChoice(self._dataset, preparation)

    def _chooser(self, name: str, explanation: str) -> QComboBox:
        box = described(QComboBox(), name, explanation)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(16)
        self.add(box)
        return box

    def _lay_out(self, dataset: Dataset) -> None:
        self.form.addRow(self.standardised)
        self.form.addRow(self.all_classes)
        self.scatter.setMinimumSize(460, 260)
        self.body.removeItem(self.form)
        self.form.setParent(None)
        middle = QHBoxLayout()
        middle.addLayout(self.form)
        middle.addWidget(self.scatter, stretch=1)
        self.body.addWidget(_first_rows(dataset))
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
        self._dataset = yield from in_thread(lambda: self._first.dataset.relabelled(label))
        names = self._dataset.class_names
        counts = dict(zip(names, self._dataset.counts, strict=True))
        with silently(self.positive, self.negative):
            self.negative.addItem("all the rest", None)
            for name in list(counts)[:MOST_CLASSES_LISTED]:
                for box in (self.positive, self.negative):
                    box.addItem(f"{name} ({counts[name]:,})", name)
            if positive is None and negative is not None:
                self.positive.addItem("all the rest", None)
            elif positive is None and (usual := default_positive(names)) is not None:
                positive = names[usual]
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
        dataset, preparation = self.choice()
        preparation = replace(preparation, all_classes=True)
        try:
            data = yield from in_thread(lambda: for_the_canvas(dataset, preparation))
        except TableError as error:
            self.summary.setText(str(error))
            return
        points = data.points
        self.scatter.show_scene(Scene(points))
        self.scatter.show_extent(Extent.of(points))
        self.summary.setText(joined(f"{counted(len(points), 'point')}.", *data.notes))
        self.all_classes.setEnabled(data.sets_one_against_rest and data.preparation.all_classes)
        self.ok.setEnabled(True)


def _first_rows(dataset: Dataset) -> QTableWidget:
    rows = dataset.cells(PREVIEW_ROWS)
    preview = QTableWidget(len(rows), len(dataset.column_names))
    described(preview, "Preview", f"The first of {len(dataset):,} rows")
    preview.setHorizontalHeaderLabels(dataset.column_names)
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

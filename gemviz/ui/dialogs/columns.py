"""Asks how to read a table, which columns to plot and which classes to tell apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QGroupBox,
    QHBoxLayout,
    QLineEdit,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from gemviz.errors import TableError
from gemviz.files.tables.reading import DECIMAL_MARKS, NO_HEADER, SEPARATORS, Reading, missing_words
from gemviz.model.data.classes import default_positive
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.notes import notes_of
from gemviz.model.data.partition import USUAL_SHARE
from gemviz.model.data.preparation import Preparation
from gemviz.model.wording import counted, joined
from gemviz.model.work import Work, in_thread
from gemviz.state.jobs import Jobs
from gemviz.state.loading import MOST_CLASSES, ColumnChoice, Origin, for_the_canvas, proposal
from gemviz.state.scene import Scene, set_aside
from gemviz.state.viewport import Extent
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.dialogs.label_question import LabelQuestion
from gemviz.ui.widgets import as_tooltip, check_box, described, plain_label, silently

PREVIEW_ROWS = 5
MOST_CLASSES_LISTED = 200
ABOUT_STANDARDISING = (
    "Let the methods see each feature divided by its standard deviation. The axes keep their "
    "units. The deviations are learned from rows set aside, so the guarantee stays exact."
)
ABOUT_SETTING_ASIDE = (
    "Learn the scaling, the filling of gaps, the coding of categories and the starting point from "
    "a random third of the rows. The guarantee then rests on the others, and stays exact."
)
USES = {
    "Two columns": "The classifier sees only these two features.",
    "Learned view of all": "All features are mapped to a plane, which is learned from rows set "
    "aside. The picture is exactly the classifier.",
    "All features": "The classifier sees all features. The picture shows only the outcomes.",
}
TWO_COLUMNS, LEARNED_VIEW, ALL_FEATURES = range(len(USES))
ABOUT_ALL_CLASSES = (
    f"With one class against the rest, online prediction can still keep up to {MOST_CLASSES} apart."
)
# Stands in the list of classes for the choice of all, and is no name.
ALL_APART = 0
AUTOMATIC = "automatic"
LAST_HEADER_LINE = 100
ENCODINGS = ("utf-8", "utf-16", "utf-16-le", *(f"cp{page}" for page in range(1250, 1258)))
ENCODINGS += ("mac-roman", "cp932", "gb18030", "big5", "cp949")
ABOUT_ENCODING = "How the file stores letters. Try another if names look wrong."
ABOUT_MISSING = (
    "The words or numbers that mean a missing value, with commas between them. An empty cell "
    "always does. Type ? alone to make NA a class."
)
ABOUT_EVERY_ROW = "Do not leave out rows that look like totals or text, or that start with #."
ABOUT_CASE = "Take BB, Bb and bb for three classes, and not for three spellings of one."


class ReadingBox(QGroupBox):
    """Shows the reader's guesses, and lets the user overrule each."""

    def __init__(self, origin: Origin, changed: Callable[[], None]) -> None:
        super().__init__("How the table is read")
        asked = origin.asked
        lines = {"none": NO_HEADER} | {f"line {n}": n for n in range(1, LAST_HEADER_LINE + 1)}
        self.separator = _options("Separator", "What stands between cells", SEPARATORS)
        self.decimal = _options("Decimal mark", "Decides what 1,234 and 1.234 mean", DECIMAL_MARKS)
        self.header = _options("Header", "The line that holds the columns' names", lines)
        self.sheet = _options("Sheet", "The sheet of the workbook to read", {})
        self.encoding = _options("Encoding", ABOUT_ENCODING, {name: name for name in ENCODINGS})
        self.missing = described(QLineEdit(), "Missing", ABOUT_MISSING)
        self.missing.setPlaceholderText("NA, ?, null and the like")
        self.missing.setText(", ".join(asked.missing or ()))
        self.keep_case = check_box("Letter case splits classes", ABOUT_CASE, lambda _: changed())
        self.keep_case.setChecked(asked.keep_case)
        self.every_row = check_box("Keep every row", ABOUT_EVERY_ROW, lambda _: changed())
        self.every_row.setChecked(asked.every_row)
        self.show_guesses(origin)
        for name, box in self._boxes().items():
            box.setCurrentIndex(max(box.findData(getattr(asked, name)), 0))
            box.currentIndexChanged.connect(lambda: changed())
        self.missing.textEdited.connect(lambda: changed())
        grid = QGridLayout(self)
        for place, field in enumerate((*self._boxes().values(), self.missing)):
            row, column = divmod(place, 3)
            grid.addWidget(plain_label(field.accessibleName()), row, 2 * column)
            grid.addWidget(field, row, 2 * column + 1)
            grid.setColumnStretch(2 * column + 1, 1)
        grid.addWidget(self.every_row, 0, 6)
        grid.addWidget(self.keep_case, 1, 6)

    def reading(self) -> Reading:
        missing = missing_words(self.missing.text()) if self.missing.text() else None
        chosen = {name: box.currentData() for name, box in self._boxes().items()}
        keep_case, every_row = self.keep_case.isChecked(), self.every_row.isChecked()
        return Reading(**chosen, missing=missing, keep_case=keep_case, every_row=every_row)

    def show_guesses(self, origin: Origin) -> None:
        guesses = origin.used.described()
        for name, box in self._boxes().items():
            guess = guesses.get(name) if getattr(origin.asked, name) is None else None
            box.setItemText(0, f"{AUTOMATIC}: {guess}" if guess else AUTOMATIC)
        for title in origin.sheets[self.sheet.count() - 1 :]:
            self.sheet.addItem(title, title)
        self.sheet.setEnabled(self.sheet.count() > 1)
        for box in (self.separator, self.encoding):
            box.setEnabled(self.sheet.count() == 1)

    def _boxes(self) -> dict[str, QComboBox]:
        names = ("separator", "decimal", "header", "sheet", "encoding")
        return {name: getattr(self, name) for name in names}


class ColumnsDialog(FormDialog):
    def __init__(self, parent: QWidget, start: ColumnChoice | Origin, jobs: Jobs) -> None:
        """Start from a choice, or from the origin of a table that could not be read."""
        unread = isinstance(start, Origin)
        if isinstance(start, Origin):
            start = ColumnChoice(Dataset(title=start.title), Preparation(), start)
        super().__init__(parent, f"Columns of {start.dataset.title}", "Use These", once=True)
        self._first, self._jobs = start, jobs
        self._dataset, preparation, origin, _ = start
        # While this is None, gaps, words and standardising set rows aside by themselves.
        self._share = preparation.set_aside
        self.reading = origin and ReadingBox(origin, lambda: self._start(self._read_again()))
        self.label = self._chooser("Label", "The column that holds each row's class")
        self.label.setPlaceholderText("Choose…")
        self.positive = self._chooser(
            "Class", f"All classes, up to {MOST_CLASSES}, or the one to set against others"
        )
        self.negative = self._chooser("Against", "The class or classes that are drawn as circles")
        self.use = self._chooser("Features", "How many of the table's columns the classifier uses")
        for index, (title, explanation) in enumerate(USES.items()):
            self.use.addItem(title)
            self.use.setItemData(index, as_tooltip(explanation), Qt.ItemDataRole.ToolTipRole)
        self.use.setCurrentIndex(_use_of(start))
        self.set_aside = check_box("Set a third of the rows aside", ABOUT_SETTING_ASIDE)
        self.x_column = self._chooser("Across (x)", "The feature on the horizontal axis")
        self.y_column = self._chooser("Up (y)", "The feature on the vertical axis")
        self.standardised = check_box("Standardise the features", ABOUT_STANDARDISING)
        self.standardised.setChecked(preparation.standardised)
        self.all_classes = check_box("Keep all classes for TCM", ABOUT_ALL_CLASSES)
        self.all_classes.setChecked(preparation.all_classes)
        self.scatter, self.summary = Picture(), plain_label(wrap=True)
        self.question = LabelQuestion(lambda name: self.label.setCurrentText(name))
        self._no_picture = QWidget()
        self._pictures = QStackedWidget()
        self.rows = described(QTableWidget(), "Preview", "The first rows, as they were read")
        self._lay_out()
        self.label.currentIndexChanged.connect(lambda: self._start(self._take_label()))
        for box in (self.x_column, self.y_column, self.positive, self.negative):
            box.currentIndexChanged.connect(lambda: self._start(self._preview()))
        self.use.currentIndexChanged.connect(self._choose_use)
        self.set_aside.clicked.connect(self._choose_share)
        self.standardised.clicked.connect(self._choose_standardising)
        self.finished.connect(lambda: jobs.stop(self))
        self._start(self._read_again() if unread else self._list_columns())

    def choice(self) -> ColumnChoice:
        apart = self.positive.currentData() == ALL_APART
        first, use = self._first.preparation, self.use.currentIndex()
        axes = self.x_column.currentData(), self.y_column.currentData()
        preparation = replace(
            first,
            features=axes if use == TWO_COLUMNS else None,
            view="learned" if use == LEARNED_VIEW else None,
            set_aside=self._share,
            positive=None if apart else self.positive.currentData(),
            negative=None if apart else self.negative.currentData(),
            standardised=self.standardised.isChecked(),
            all_classes=apart or self.all_classes.isChecked(),
        )
        return ColumnChoice(self._dataset, preparation, self._first.origin)

    def _choose_use(self) -> None:
        self._share = self._first.preparation.set_aside or None
        self._start(self._preview())

    def _choose_share(self, wanted: bool) -> None:
        self._share = (self._first.preparation.set_aside or USUAL_SHARE) if wanted else 0
        self._start(self._preview())

    def _choose_standardising(self, wanted: bool) -> None:
        if wanted:
            self._share = self._share or None
        self._start(self._preview())

    def _chooser(self, name: str, explanation: str) -> QComboBox:
        self.add(box := _combo_box(name, explanation))
        return box

    def _lay_out(self) -> None:
        self.rows.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.rows.setTabKeyNavigation(False)
        self.rows.verticalHeader().hide()
        if self.reading:
            self.body.insertWidget(0, self.reading)
        self.form.addRow(self.set_aside)
        self.form.addRow(self.standardised)
        self.form.addRow(self.all_classes)
        self.scatter.setMinimumSize(460, 220)
        self.body.removeItem(self.form)
        self.form.setParent(None)
        middle = QHBoxLayout()
        middle.addLayout(self.form)
        for page in (self._no_picture, self.scatter, self.question):
            self._pictures.addWidget(page)
        middle.addWidget(self._pictures, stretch=1)
        self.body.addWidget(self.rows)
        self.body.addLayout(middle, stretch=1)
        self.body.addWidget(self.summary)
        self.resize(900, 680 if self.reading else 600)

    def _start(self, work: Work[None]) -> None:
        self.ok.setEnabled(False)
        self._jobs.start(self, "Previewing", work, head_start=0.05)

    def _read_again(self) -> Work[None]:
        assert self.reading
        assert self._first.origin
        origin = self._first.origin._replace(asked=self.reading.reading())
        # Until it is read, no change of columns may bring back the table as it was.
        self._enable_columns(False)
        self.summary.setText("Reading…")
        try:
            table = yield from in_thread(lambda: origin.read(origin.asked))
            self.reading.show_guesses(origin._replace(used=table.reading, sheets=table.sheets))
            _show_rows(self.rows, table.names, table.preview(PREVIEW_ROWS))
            guessed = yield from in_thread(lambda: proposal(origin, table))
        except TableError as error:
            self.summary.setText(str(error))
            self._pictures.setCurrentWidget(self._no_picture)
            return
        before, label = self.choice().preparation, self.label.currentData()
        # The user's columns stay chosen as long as the table has them.
        if label in table.names and {*(before.features or ())} <= {*guessed.dataset.measured}:
            assert guessed.origin
            dataset = yield from in_thread(lambda: guessed.with_label(label))
            origin = guessed.origin._replace(labels=())
            guessed = ColumnChoice(dataset, before, origin, table)
        else:
            usual = guessed.preparation
            preparation = replace(before, features=usual.features, view=usual.view)
            guessed = guessed._replace(preparation=preparation)
            with silently(self.use):
                self.use.setCurrentIndex(_use_of(guessed))
        if guessed.dataset.class_names != self._dataset.class_names:
            preparation = replace(guessed.preparation, positive=None, negative=None)
            guessed = guessed._replace(preparation=preparation)
        self._first = guessed
        yield from self._list_columns()

    @property
    def _labels_in_doubt(self) -> tuple[str, ...]:
        origin = self._first.origin
        return origin.labels if origin and len(origin.labels) > 1 else ()

    def _enable_columns(self, enabled: bool) -> None:
        for box in (
            self.use,
            self.x_column,
            self.y_column,
            self.label,
            self.positive,
            self.negative,
            self.set_aside,
            self.standardised,
            self.all_classes,
        ):
            box.setEnabled(enabled)

    def _list_columns(self) -> Work[None]:
        dataset, preparation, *_ = self._first
        _show_rows(self.rows, dataset.column_names, dataset.cells(PREVIEW_ROWS))
        words = {f.name for f in (*dataset.features, dataset.label) if f.kind != "number"}
        numbers = [name for name in dataset.column_names if name not in words]
        axes = [name for name in preparation.features or () if name in numbers]
        x, y = axes if len(axes) == 2 else (*dataset.likeliest_axes, "", "")[:2]
        for box, names, chosen in (
            (self.x_column, numbers, x),
            (self.y_column, numbers, y),
            (self.label, dataset.column_names, "" if self._labels_in_doubt else dataset.label.name),
        ):
            with silently(box):
                box.clear()
                for name in names:
                    box.addItem(name, name)
                box.setCurrentIndex(box.findData(chosen))
        if self._labels_in_doubt:
            self._ask_for_label()
            return
        self._enable_columns(True)
        if self._pictures.currentWidget() is not self.scatter:
            self._pictures.setCurrentWidget(self._no_picture)
            self.summary.setText("Preparing the picture…")
        yield from self._list_classes(preparation.positive, preparation.negative)

    def _ask_for_label(self) -> None:
        """Every other choice depends on the label, so it waits for the answer."""
        for box in (self.positive, self.negative):
            with silently(box):
                box.clear()
        self._enable_columns(False)
        self.label.setEnabled(True)
        self.label.setFocus()
        self.summary.clear()
        in_doubt = self._labels_in_doubt
        self.question.offer([name for name in self._first.dataset.column_names if name in in_doubt])
        self._pictures.setCurrentWidget(self.question)

    def _take_label(self) -> Work[None]:
        if not self._labels_in_doubt:
            yield from self._list_classes(None, None)
            return
        first, label = self._first, self.label.currentData()
        assert first.origin
        dataset = yield from in_thread(lambda: first.with_label(label))
        origin = first.origin._replace(labels=())
        self._first = ColumnChoice.usual(dataset)._replace(origin=origin, table=first.table)
        with silently(self.use):
            self.use.setCurrentIndex(_use_of(self._first))
        yield from self._list_columns()

    def _list_classes(self, positive: str | None, negative: str | None) -> Work[None]:
        for box in (self.positive, self.negative):
            with silently(box):
                box.clear()
        label = self.label.currentData()
        self._dataset = yield from in_thread(lambda: self._first.with_label(label))
        names = self._dataset.class_names
        counts = dict(zip(names, self._dataset.counts, strict=True))
        with silently(self.positive, self.negative):
            self.negative.addItem("all the rest", None)
            if several := 2 < len(names) <= MOST_CLASSES:
                self.positive.addItem(f"all {len(names)} classes", ALL_APART)
            for name in list(counts)[:MOST_CLASSES_LISTED]:
                for box in (self.positive, self.negative):
                    box.addItem(f"{name} ({counts[name]:,})", name)
            if positive is None and negative is not None:
                self.positive.addItem("all the rest", None)
            elif positive is None and (usual := default_positive(names)) is not None:
                positive = None if several and self.all_classes.isChecked() else names[usual]
            apart = several and positive is None and negative is None
            self.positive.setCurrentIndex(0 if apart else self.positive.findData(positive))
            self.negative.setCurrentIndex(max(self.negative.findData(negative), 0))
        yield from self._preview()

    def _preview(self) -> Work[None]:
        if not self.negative.count():
            yield from self._list_classes(None, None)
            return
        if self.negative.currentData() == self.positive.currentData():
            with silently(self.negative):
                self.negative.setCurrentIndex(0)
        use = self.use.currentIndex()
        for box in (self.x_column, self.y_column):
            box.setEnabled(use == TWO_COLUMNS)
        for tick in (self.set_aside, self.standardised):
            tick.setEnabled(use != LEARNED_VIEW)
        self.negative.setEnabled(self.positive.currentData() != ALL_APART)
        dataset, preparation, *_ = self.choice()
        preparation = replace(preparation, all_classes=True)
        try:
            data = yield from in_thread(lambda: for_the_canvas(dataset, preparation))
        except TableError as error:
            self.summary.setText(str(error))
            return
        points = data.shown
        self.set_aside.setChecked(bool(data.own_share))
        size = f"{counted(len(points), 'point')}, {data.features_used}"
        self._pictures.setCurrentWidget(self.scatter)
        self.scatter.show_scene(Scene(points, set_aside(data)))
        self.scatter.show_extent(Extent.of(points))
        lines = f"{size}. {USES[self.use.currentText()]}", joined(*notes_of(data))
        self.summary.setText("\n".join(lines).strip())
        self.all_classes.setEnabled(bool(data.single_class) and data.preparation.all_classes)
        self.ok.setEnabled(True)


def _use_of(choice: ColumnChoice) -> int:
    """Return the place in USES of a choice's features."""
    dataset, preparation, *_ = choice
    if preparation.view:
        return LEARNED_VIEW
    features = preparation.features or dataset.learnable
    is_pair = len(features) == 2 and {*features} <= {*dataset.measured}
    return TWO_COLUMNS if is_pair else ALL_FEATURES


def _combo_box(name: str, explanation: str) -> QComboBox:
    box = described(QComboBox(), name, explanation)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(16)
    return box


def _options(name: str, explanation: str, values: Mapping[str, object]) -> QComboBox:
    box = _combo_box(name, explanation)
    for text, value in {AUTOMATIC: None, **values}.items():
        box.addItem(text, value)
    return box


def _show_rows(preview: QTableWidget, names: Sequence[str], rows: list[list[str]]) -> None:
    preview.setRowCount(len(rows))
    preview.setColumnCount(len(names))
    preview.setHorizontalHeaderLabels(names)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            preview.setItem(row, column, QTableWidgetItem(cell))
    preview.resizeColumnsToContents()
    preview.resizeRowsToContents()
    extras = preview.horizontalHeader(), preview.horizontalScrollBar()
    height = preview.verticalHeader().length() + sum(part.sizeHint().height() for part in extras)
    preview.setFixedHeight(height + 2 * preview.frameWidth())

"""Parts of the opening dialog: how a table was read, its first rows, and questions about it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QGroupBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gemviz.files.tables.reading import DECIMAL_MARKS, NO_HEADER, SEPARATORS, Reading, missing_words
from gemviz.state.document.loading import Origin
from gemviz.ui.widgets import Text, check_box, combo_box, described, plain_label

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


def _options(name: str, explanation: str, values: Mapping[str, object]) -> QComboBox:
    box = combo_box(name, explanation)
    for text, value in {AUTOMATIC: None, **values}.items():
        box.addItem(text, value)
    return box


def show_rows(preview: QTableWidget, names: Sequence[str], rows: list[list[str]]) -> None:
    """Fill the preview with these rows, and make it just tall enough."""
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


MAX_BUTTONS = 4
LONGEST_BUTTON = 18


class Reply(NamedTuple):
    """A button under a question: its text, its tooltip and what it does."""

    text: str
    explanation: str
    run: Callable[[], object]


class Question(QWidget):
    """A heading, some advice, and a button for each of the first few replies."""

    def __init__(self) -> None:
        super().__init__()
        self._replies: Sequence[Reply] = ()
        self.heading = Text(size=1.5, bold=True)
        self.advice = Text(lines=3, muted=True)
        self.buttons = [QPushButton(autoDefault=False) for _ in range(MAX_BUTTONS)]
        row = QHBoxLayout()
        row.addStretch()
        for index, button in enumerate(self.buttons):
            button.clicked.connect(lambda _=False, index=index: self._replies[index].run())
            row.addWidget(button)
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        for text in (self.heading, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            layout.addWidget(text)
        layout.addLayout(row)
        layout.addStretch(3)

    def ask(self, heading: str, advice: str, replies: Sequence[Reply]) -> None:
        self._replies = replies
        self.heading.setText(heading)
        self.advice.setText(advice)
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(replies))
        for (text, explanation, _), button in zip(replies, self.buttons, strict=False):
            short = text if len(text) <= LONGEST_BUTTON else f"{text[: LONGEST_BUTTON - 1]}…"
            button.setText(short.replace("&", "&&"))
            described(button, text, explanation)

"""Forms, questions and file choosers. None blocks the event loop."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from gemviz.drawing.captions import without_flags
from gemviz.model.wording import printable

Button = QDialogButtonBox.StandardButton


class FormDialog(QDialog):
    """A dialog with labelled fields, a button that accepts, and Cancel."""

    def __init__(self, parent: QWidget, title: str, verb: str, *, once: bool = False) -> None:
        """`verb` names the button that accepts. A dialog used only `once` is freed on closing."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, once)
        self.form = QFormLayout()
        self.body = QVBoxLayout()
        self.body.addLayout(self.form)
        buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.ok = buttons.button(Button.Ok)
        self.ok.setText(verb)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addLayout(self.body, stretch=1)
        layout.addWidget(buttons)

    def add(self, *fields: QWidget) -> None:
        """Add rows, each labelled with its field's accessible name."""
        for field in fields:
            self.form.addRow(field.accessibleName(), field)
            # The buttons were made first, and would get what the user types.
            if self.form.rowCount() == 1:
                field.setFocus()


# A button's text, its role, and what it does.
Answer = tuple[str, QMessageBox.ButtonRole, Callable[[], object] | None]


def ask(
    parent: QWidget,
    title: str,
    text: str,
    answers: Sequence[Answer],
    icon: QMessageBox.Icon = QMessageBox.Icon.Question,
) -> QMessageBox:
    """Open a message box. The first answer is the default, and Esc gives the one that rejects."""
    box = QMessageBox(icon, printable(title), printable(without_flags(text)), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [box.addButton(name, role) for name, role, _ in answers]
    box.setDefaultButton(buttons[0])

    def answered() -> None:
        for button, (_, _, action) in zip(buttons, answers, strict=True):
            if action and button is box.clickedButton():
                action()

    box.finished.connect(answered)
    box.open()
    return box


TABLE_PATTERNS = (
    "*.csv *.tsv *.txt *.dat *.data *.tab *.xlsx *.xls *.ods *.arff *.libsvm *.svm *.mat "
    "*.parquet *.npz *.npy *.json *.jsonl *.ndjson *.gz"
)


# Endings by which other programs would expect a certain format.
FORMAT_SUFFIXES = {
    *("png", "svg", "pdf", "gif", "jpg", "jpeg", "tif", "tiff", "bmp", "webp", "eps", "html"),
    *("csv", "tsv", "json", "xlsx", "xls", "ods", "arff", "mat", "gz", "zip", "gemviz"),
}


class FileChooser:
    """Asks for a file to read or write, and remembers the folder."""

    def __init__(self, window: QWidget, settings: QSettings) -> None:
        self._window = window
        self._settings = settings

    def to_read(self, title: str, kinds: str, chosen: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, f"{kinds};;All files (*)", chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def to_write(
        self, title: str, name: str, chosen: Callable[[Path], object], also: Sequence[str] = ()
    ) -> None:
        """Offer `name`, whose suffix is added to a name typed without it, such as "Fig. 2".

        A name that promises a format other than that, or one of those `also` allowed, is refused.
        """
        suffix = Path(name).suffix[1:]
        allowed = list(dict.fromkeys([suffix, *also]))

        def accept(path: Path) -> None:
            typed = path.suffix[1:].lower()
            if typed in allowed:
                chosen(path)
            elif typed in FORMAT_SUFFIXES:
                endings = " or ".join(f".{ending}" for ending in allowed)
                problem = f"Nothing was written: the name must end in {endings}, not {path.suffix}."
                show_problem(self._window, title, problem)
            else:
                # Qt's own default suffix is not added to a name with a dot anywhere in it.
                completed = path.with_name(f"{path.name.removesuffix('.')}.{suffix}")
                self._ask_if_taken(title, completed, chosen)

        dialog = self._dialog(title, f"{suffix.upper()} files (*.{suffix})", accept)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(printable(name))
        dialog.open()

    def _ask_if_taken(self, title: str, path: Path, chosen: Callable[[Path], object]) -> None:
        """Ask before replacing a file. The file dialog checks only the name as it was typed."""
        # Unlike Path.exists, this does not raise for a name that is too long.
        if not os.path.lexists(path):
            chosen(path)
            return
        answers: list[Answer] = [
            ("Cancel", QMessageBox.ButtonRole.RejectRole, None),
            ("Replace", QMessageBox.ButtonRole.DestructiveRole, partial(chosen, path)),
        ]
        text = f"{path.name} already exists. Replace it?"
        ask(self._window, title, text, answers, QMessageBox.Icon.Warning)

    def _dialog(self, title: str, kinds: str, chosen: Callable[[Path], object]) -> QFileDialog:
        def accept(name: str) -> None:
            self._settings.setValue("folder", str(Path(name).parent))
            chosen(Path(name))

        dialog = QFileDialog(self._window, title, str(self._settings.value("folder", "")), kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(accept)
        return dialog


def show_problem(parent: QWidget, title: str, message: str) -> None:
    answers = [("OK", QMessageBox.ButtonRole.RejectRole, None)]
    ask(parent, title, message, answers, QMessageBox.Icon.Warning)

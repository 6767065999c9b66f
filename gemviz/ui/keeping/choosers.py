"""Asks for a file to read or write, starting in the folder that was used last."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

TABLE_PATTERNS = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.arff *.libsvm *.svm *.mat *.gz"


class FileChooser:
    def __init__(self, window: QWidget, settings: QSettings) -> None:
        self._window, self._settings = window, settings

    def to_read(self, title: str, kinds: str, chosen: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, f"{kinds};;All files (*)", chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def to_write(self, title: str, name: str, chosen: Callable[[Path], object]) -> None:
        """Offer `name`, whose suffix is added to a name typed without one."""
        suffix = Path(name).suffix
        dialog = self._dialog(title, f"{suffix[1:].upper()} files (*{suffix})", chosen)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(name)
        dialog.open()

    def _dialog(self, title: str, kinds: str, chosen: Callable[[Path], object]) -> QFileDialog:
        def accept(name: str) -> None:
            self._settings.setValue("folder", str(Path(name).parent))
            chosen(Path(name))

        dialog = QFileDialog(self._window, title, str(self._settings.value("folder", "")), kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(accept)
        return dialog

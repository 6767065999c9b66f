"""What the File menu does, step by step."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from gemviz.analysis.classify import Classified
from gemviz.files.documents import SUFFIX, is_document
from gemviz.state.exports import DataExport, classify_file, write_out
from gemviz.state.store import Action
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.basic import TABLE_PATTERNS, Answer, FileChooser, ask

Role = QMessageBox.ButtonRole


class FileCommands:
    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        self._window, self._workspace, self._store = window, workspace, workspace.store
        self.chooser = FileChooser(window, settings)
        self.recent = RecentFiles(settings)
        self._store.needs_decision.connect(self._ask_to_save)
        self._store.used.connect(self.recent.add)
        workspace.loader.used.connect(self.recent.add)

    def open(self) -> None:
        kinds = f"Documents and tables (*{SUFFIX} {TABLE_PATTERNS})"
        self.chooser.to_read("Open", kinds, self.open_path)

    def open_path(self, path: Path) -> None:
        opener = self._store.open if is_document(path) else self._workspace.loader.open_file
        self._store.guard(partial(opener, path))

    def paste(self) -> None:
        self._store.guard(partial(self._workspace.loader.paste, QApplication.clipboard().text()))

    def save(self, then: Action | None = None) -> None:
        if self._store.path:
            self._store.save(self._store.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action | None = None) -> None:
        title = re.sub(r"\.\w{1,6}$", "", self._workspace.document.points.title)
        name = " ".join(re.findall(r"[\w'-]+", title)) + SUFFIX
        name = self._store.path.name if self._store.path else name
        self.chooser.to_write("Save As", name, lambda path: self._store.save(path, then))

    def export(self, export: DataExport) -> None:
        if writer := export.prepare(self._workspace):
            write = partial(write_out, self._workspace, writer=writer)
            self.chooser.to_write(f"Export {export.title}", export.file_name, write)

    def classify(self) -> None:
        def start(path: Path) -> None:
            classify_file(self._workspace, path, partial(self._offer_answers, path))

        self.chooser.to_read("Classify a File", f"Tables ({TABLE_PATTERNS})", start)

    def _offer_answers(self, path: Path, classified: Classified) -> None:
        write = partial(write_out, self._workspace, writer=classified.csv_text)
        save = partial(self.chooser.to_write, "Save Answers", f"{path.stem} classified.csv", write)
        answers = [("Save as CSV…", Role.AcceptRole, save), ("Close", Role.RejectRole, None)]
        title, summary = f"Answers for {path.name}", "\n\n".join(classified.summary)
        ask(self._window, title, summary, answers, QMessageBox.Icon.Information)

    def _ask_to_save(self, action: Action) -> None:
        answers: list[Answer] = [
            ("Save", Role.AcceptRole, partial(self.save, action)),
            ("Don't Save", Role.DestructiveRole, action),
            ("Cancel", Role.RejectRole, None),
        ]
        ask(self._window, "Unsaved Changes", "Save your changes first?", answers)


MOST_RECENT = 8


class RecentFiles:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        names = self._settings.value("recent", [], list)
        return [Path(str(name)) for name in names] if isinstance(names, list) else []

    def add(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.paths()]))
        self._settings.setValue("recent", [str(path) for path in paths[:MOST_RECENT]])

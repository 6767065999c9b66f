"""What the File menu does, step by step."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from gemviz.analysis.classify import Classified
from gemviz.files.documents import SUFFIX, is_document
from gemviz.files.resources import BuiltInLesson
from gemviz.model.wording import listed, printable
from gemviz.model.work import Work
from gemviz.state.answers import AnswerKind, FileAnswers
from gemviz.state.document.store import Action
from gemviz.state.exports import DataExport, write_out
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.answers import AnswersDialog
from gemviz.ui.dialogs.basic import TABLE_PATTERNS, Answer, FileChooser, ask

Role = QMessageBox.ButtonRole


class FileCommands:
    """Opens, saves and exports files, and asks the questions that come up on the way."""

    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        self._window = window
        self._workspace = workspace
        self._store = workspace.store
        self.chooser = FileChooser(window, settings)
        self.recent = RecentFiles(settings)
        self._store.needs_decision.connect(self._ask_to_save)
        self._store.needs_step.connect(self._ask_to_add_step)
        self._store.conflict.connect(self._ask_to_overwrite)
        self._store.used.connect(self.recent.add)
        workspace.loader.used.connect(self.recent.add)
        workspace.try_out.judged.connect(self._show_tried_table)

    def open(self) -> None:
        kinds = f"Documents and tables (*{SUFFIX} {TABLE_PATTERNS})"
        self.chooser.to_read("Open", kinds, self.open_path)

    def open_path(self, path: Path) -> None:
        if is_document(path):
            self._store.guard(partial(self._store.open, path))
        else:
            self._store.guard_points(partial(self._workspace.loader.open_file, path))

    def open_lesson(self, lesson: BuiltInLesson) -> None:
        self._store.guard(partial(self._store.open_built_in, lesson))

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        self._store.guard_points(partial(self._workspace.loader.paste, text))

    def save(self, then: Action | None = None) -> None:
        if self._store.path:
            self._store.save(self._store.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action | None = None) -> None:
        if self._store.path:
            stem = self._store.path.name.removesuffix(SUFFIX)
        else:
            title = re.sub(r"\.\w{1,6}$", "", self._workspace.document.points.title)
            stem = " ".join(re.findall(r"[\w'-]+", title))
        name = (stem or "Untitled") + SUFFIX
        # The chooser itself asks before it replaces a file.
        self.chooser.to_write("Save As", name, partial(self._store.save, then=then, overwrite=True))

    def export(self, export: DataExport) -> None:
        if writer := export.prepare(self._workspace):
            write = partial(write_out, self._workspace, writer=writer)
            self.chooser.to_write(f"Export {export.title}", export.file_name, write)

    def classify(self) -> None:
        def start(path: Path) -> None:
            is_online = self._workspace.display.tab == "online"
            kind = AnswerKind.SETS if is_online else AnswerKind.LABELS
            self._show_answers(FileAnswers(self._workspace, path), kind)

        self.chooser.to_read("Classify a File", f"Tables ({TABLE_PATTERNS})", start)

    def try_table(self) -> None:
        kinds = f"Tables ({TABLE_PATTERNS})"
        self.chooser.to_read("Try a Labelled Table", kinds, self._workspace.try_out.read)

    def _show_tried_table(self, path: Path, classified: Classified) -> None:
        self._show_answers(FileAnswers(self._workspace, path, classified), AnswerKind.LABELS)

    def _show_answers(self, answers: FileAnswers, kind: AnswerKind) -> None:
        def save() -> None:
            if answers.result:
                write = partial(write_out, self._workspace, writer=answers.result.csv_text)
                self.chooser.to_write("Save Answers", answers.csv_name, write)

        answers.choose(kind)
        dialog = AnswersDialog(self._window, answers)
        dialog.accepted.connect(save)
        dialog.open()

    def _ask_to_save(self, action: Action) -> None:
        answers: list[Answer] = [
            ("Save", Role.AcceptRole, partial(self.save, action)),
            ("Don't Save", Role.DestructiveRole, action),
            ("Cancel", Role.RejectRole, None),
        ]
        question = "Save your changes first?"
        path = self._store.path
        if path and self._store.file_is_gone:
            question = f"{path.name} was deleted or changed on the disk. Save this work first?"
        ask(self._window, "Unsaved Changes", question, answers)

    def _ask_to_add_step(self, action: Action) -> None:
        lessons = self._workspace.lessons

        def keep() -> None:
            lessons.add("My points")
            action()

        answers: list[Answer] = [
            ("Cancel", Role.RejectRole, None),
            ("Discard", Role.DestructiveRole, action),
        ]
        if lessons.has_room:
            answers.insert(0, ("Keep as a Step", Role.AcceptRole, keep))
        text = "No step of the lesson holds these points, and going on would replace them."
        ask(self._window, "Unsaved Changes", text, answers)

    def _ask_to_overwrite(self, path: Path, then: Action | None) -> None:
        answers: list[Answer] = [
            ("Save As…", Role.AcceptRole, partial(self.save_as, then)),
            (
                "Overwrite",
                Role.DestructiveRole,
                partial(self._store.save, path, then, overwrite=True),
            ),
            ("Cancel", Role.RejectRole, None),
        ]
        text = f"Another window or program has changed {path.name}. Saving would undo its changes."
        ask(self._window, "File Changed", text, answers, QMessageBox.Icon.Warning)

    def when_written(self, action: Action) -> None:
        """Run an action that would drop any file being written, asking first if there is one."""
        jobs = self._workspace.jobs

        def wait() -> Work[None]:
            while jobs.writing:
                yield jobs.writing[0].progress
            # A failure has opened its message, which the user should see.
            if not any(box.isVisible() for box in self._window.findChildren(QMessageBox)):
                action()

        if not jobs.writing:
            action()
            return
        answers: list[Answer] = [
            ("Finish, Then Quit", Role.AcceptRole, lambda: jobs.start(self, "Finishing", wait())),
            ("Quit Now", Role.DestructiveRole, action),
            ("Cancel", Role.RejectRole, None),
        ]
        text = f"This is not done yet: {listed([job.title for job in jobs.writing])}."
        ask(self._window, "Unfinished Files", text, answers)


MAX_RECENT = 8


class RecentFiles:
    """The files that were used last, kept in the settings."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        names = self._settings.value("recent", [], list)
        return [Path(str(name)) for name in names] if isinstance(names, list) else []

    def add(self, path: Path) -> None:
        # The settings hold only text, and a name that is not would come back as another.
        name = str(path.absolute())
        if printable(name) == name:
            names = list(dict.fromkeys([name, *map(str, self.paths())]))
            self._settings.setValue("recent", names[:MAX_RECENT])

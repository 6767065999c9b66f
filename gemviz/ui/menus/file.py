"""The File menu."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from gemviz.state.keeping.data_exports import DATA_EXPORTS
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import ChangingMenu, Command, Menu
from gemviz.ui.export.exporter import Exporter
from gemviz.ui.keeping.file_flows import FileFlows

Key = QKeySequence.StandardKey


def file_menu(window: QWidget, workspace: Workspace, files: FileFlows, figures: Exporter) -> Menu:
    def recent() -> list[Command]:
        return [
            Command(path.name.replace("&", "&&"), str(path), partial(files.open_path, path))
            for path in files.recent.paths()
        ]

    exports = [
        Command(
            f"{export.title}…",
            export.explanation,
            partial(files.export, export),
            enabled=partial(export.prepare, workspace),
        )
        for export in DATA_EXPORTS
    ]
    new = partial(workspace.keeper.guard, workspace.loader.start_empty)
    return Menu(
        "&File",
        [
            Command("&New", "Start on an empty canvas", new, Key.New),
            Command("&Open…", "Open a document or a table", files.open, Key.Open, "open"),
            ChangingMenu("Open &Recent", recent),
            Command("&Save", "Save points, settings and runs", files.save, Key.Save, "save"),
            Command("Save &As…", "Save under another name", files.save_as, "Ctrl+Shift+S"),
            None,
            Command(
                "&Classify a File…",
                "Label the rows of another table with the classifier on show",
                files.classify,
                enabled=lambda: workspace.analysis.result,
            ),
            figures.export_command,
            Menu("Export &Data", exports),
            None,
            Command("&Quit", "Close gemviz", window.close, "Ctrl+Q"),
        ],
    )

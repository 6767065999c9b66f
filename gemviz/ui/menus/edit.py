"""The Edit menu."""

from PySide6.QtGui import QKeySequence

from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.desk import Desk
from gemviz.ui.canvas.tools import Tool
from gemviz.ui.commands import Command, Menu
from gemviz.ui.export.exporter import Exporter
from gemviz.ui.keeping.file_flows import FileFlows

Key = QKeySequence.StandardKey


def edit_menu(workspace: Workspace, desk: Desk, files: FileFlows, figures: Exporter) -> Menu:
    document = workspace.document

    def tool_command(tool: Tool) -> Command:
        return Command(
            tool.title,
            tool.explanation,
            lambda: desk.take(tool),
            tool.shortcut,
            tool.icon,
            checked=lambda: desk.tool is tool,
        )

    def class_command(label: int) -> Command:
        return Command(
            f"Class {label}",
            "Make this the class that the left button adds",
            lambda: desk.choose_class(label),
            str(label + 1),
            checked=lambda: desk.left_label == label,
            title=lambda: document.points.class_title(label)[:24],
        )

    return Menu(
        "&Edit",
        [
            Command(
                "Undo",
                "Take back the last edit",
                document.undo,
                Key.Undo,
                "undo",
                enabled=lambda: document.history.done,
                title=lambda: f"Undo {document.history.undo_name}".strip(),
            ),
            Command(
                "Redo",
                "Make the undone edit again",
                document.redo,
                Key.Redo,
                "redo",
                enabled=lambda: document.history.undone,
                title=lambda: f"Redo {document.history.redo_name}".strip(),
            ),
            figures.copy_command,
            Command("&Paste Table", "Read cells copied from a spreadsheet", files.paste, Key.Paste),
            None,
            *map(tool_command, desk.tools),
            None,
            *map(class_command, (0, 1)),
            None,
            Command(
                "&Clear",
                "Remove all points and start on an empty canvas",
                document.clear,
                icon="clear",
                enabled=lambda: len(document.points),
            ),
        ],
    )

"""Every command of the window, as a table."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow

from gemviz.files.resources import SAMPLES
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.desk import Desk
from gemviz.ui.canvas.tools import Tool
from gemviz.ui.commands import Command, Menu
from gemviz.ui.prompts import Prompts

Key = QKeySequence.StandardKey
ZOOM_STEP = 1.5


def menu_table(
    window: QMainWindow, workspace: Workspace, desk: Desk, prompts: Prompts
) -> list[Menu]:
    return [
        Menu(
            "&File",
            [
                Command("&Open…", "Read points from a table", prompts.open_file, Key.Open, "open"),
                None,
                Command("&Quit", "Close gemviz", window.close, "Ctrl+Q"),
            ],
        ),
        _edit_menu(workspace, desk),
        _data_menu(workspace, prompts),
        _view_menu(window, workspace, desk),
        Menu("&Help", [Command("&About gemviz", "The version and the sources", prompts.about)]),
    ]


def _edit_menu(workspace: Workspace, desk: Desk) -> Menu:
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
            None,
            *map(tool_command, desk.tools),
            None,
            *map(class_command, (0, 1)),
            None,
            Command(
                "&Clear",
                "Remove all points and start on an empty canvas",
                document.clear,
                Key.New,
                "clear",
                enabled=lambda: len(document.points),
            ),
        ],
    )


def _data_menu(workspace: Workspace, prompts: Prompts) -> Menu:
    samples = [
        Command(sample.title, "Open this sample", partial(workspace.loader.open_sample, sample))
        for sample in SAMPLES
    ]
    generate = Command("&Generate…", "Draw random points", prompts.generate, "Ctrl+G")
    return Menu("&Data", [Menu("&Samples", samples), generate])


def _view_menu(window: QMainWindow, workspace: Workspace, desk: Desk) -> Menu:
    walkthrough, zoom = workspace.walkthrough, desk.zoom_wanted.emit

    def dock_command(dock: QDockWidget) -> Command:
        return Command(
            dock.windowTitle(),
            "Show or hide this panel",
            lambda: dock.setVisible(dock.isHidden()),
            checked=lambda: not dock.isHidden(),
        )

    return Menu(
        "&View",
        [
            Command("&Fit to View", "Show all points", desk.fit_wanted.emit, "Ctrl+0", "fit"),
            Command("Zoom &In", "Look closer", lambda: zoom(ZOOM_STEP), Key.ZoomIn),
            Command("Zoom &Out", "See more", lambda: zoom(1 / ZOOM_STEP), Key.ZoomOut),
            Command(
                "Keep Circles &Round",
                "Use the same scale on both axes",
                lambda: desk.keep_circles_round(not desk.round_circles),
                checked=lambda: desk.round_circles,
            ),
            None,
            Command("&Sweep k", "Play k from 1 upwards", workspace.k_sweep.toggle_play, "K"),
            Command("Play &Construction", "Watch the regions grow", walkthrough.toggle_play, "C"),
            Command("&Next Region", "Step the construction forward", walkthrough.forward, "."),
            Command("&Previous Region", "Step the construction back", walkthrough.back, ","),
            Command("&Back to the Classifier", "End any replay", workspace.stage.dismiss, "Esc"),
            None,
            *map(dock_command, window.findChildren(QDockWidget)),
        ],
    )

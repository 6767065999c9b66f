"""The View menu."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow

from gemviz.state.workspace import Workspace
from gemviz.ui.commands import Command, Menu

Key = QKeySequence.StandardKey
ZOOM_STEP = 1.5


def view_menu(window: QMainWindow, workspace: Workspace) -> Menu:
    walkthrough, view = workspace.walkthrough, workspace.view

    playhead = workspace.replay.playhead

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
            Command("&Fit to View", "Show all points", view.fit, "Ctrl+0", "fit"),
            Command("Zoom &In", "Look closer", lambda: view.zoom(ZOOM_STEP), Key.ZoomIn),
            Command("Zoom &Out", "See more", lambda: view.zoom(1 / ZOOM_STEP), Key.ZoomOut),
            Command(
                "Keep Circles &Round",
                "Use the same scale on both axes",
                lambda: view.keep_circles_round(not view.sight.round),
                checked=lambda: view.sight.round,
            ),
            None,
            Command("&Sweep k", "Play k from 1 upwards", workspace.k_sweep.toggle_play, "K"),
            Command("Play &Construction", "Watch the regions grow", walkthrough.toggle_play, "C"),
            Command("&Next Region", "Step the construction forward", walkthrough.forward, "."),
            Command("&Previous Region", "Step the construction back", walkthrough.back, ","),
            Command("Replay &Online", "Predict the points one by one", playhead.toggle_play, "R"),
            Command("Next Point", "Step the replay forward", playhead.forward, "]"),
            Command("Previous Point", "Step the replay back", playhead.back, "["),
            Command("&Back to the Classifier", "End any replay", workspace.stage.dismiss, "Esc"),
            None,
            *map(dock_command, window.findChildren(QDockWidget)),
        ],
    )

"""The View menu."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow

from gemviz.state.workspace import Workspace
from gemviz.ui.appearance import Appearance, Scheme
from gemviz.ui.commands import Command, Menu
from gemviz.ui.docks import Docks

Key = QKeySequence.StandardKey
ZOOM_STEP = 1.5


def view_menu(
    window: QMainWindow, workspace: Workspace, docks: Docks, appearance: Appearance
) -> Menu:
    walkthrough, view = workspace.walkthrough, workspace.view

    playhead = workspace.replay.playhead

    def toggle_presentation() -> None:
        appearance.present(not appearance.presenting)
        docks.resize()

    def scheme_command(scheme: Scheme) -> Command:
        return Command(
            f"&{scheme.name.capitalize()}",
            "Follow the system" if scheme is Scheme.SYSTEM else "Use these colours always",
            lambda: appearance.use_scheme(scheme),
            checked=lambda: appearance.scheme is scheme,
        )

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
            Command("R&eplay Online", "Predict the points one by one", playhead.toggle_play, "R"),
            Command("Next Point", "Step the replay forward", playhead.forward, "]"),
            Command("Previous Point", "Step the replay back", playhead.back, "["),
            Command("&Back to the Classifier", "End any replay", workspace.stage.dismiss, "Esc"),
            None,
            *map(dock_command, (docks.guarantee, docks.online)),
            Command("Reset &Layout", "Put the panels back where they began", docks.reset),
            None,
            Menu("&Theme", [scheme_command(scheme) for scheme in Scheme]),
            Command(
                "Presentation &Mode",
                "Large text and thick marks, for a projector",
                toggle_presentation,
                "F5",
                checked=lambda: appearance.presenting,
            ),
            Command(
                "F&ull Screen",
                "Use the whole screen",
                lambda: window.setWindowState(
                    window.windowState() ^ Qt.WindowState.WindowFullScreen
                ),
                Key.FullScreen,
                checked=window.isFullScreen,
            ),
        ],
    )

"""Every command of the window, as a table."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow

from gemviz.files.resources import SAMPLES
from gemviz.model.law import ErrorLaw
from gemviz.state import lessons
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
        _view_menu(window, workspace),
        _validate_menu(workspace, prompts),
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


def _view_menu(window: QMainWindow, workspace: Workspace) -> Menu:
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


def _validate_menu(workspace: Workspace, prompts: Prompts) -> Menu:
    document, monte_carlo, law_view = workspace.document, workspace.monte_carlo, workspace.law_view
    return Menu(
        "V&alidate",
        [
            Command(
                "&Run Monte Carlo",
                "Fit many fresh samples, and compare their errors with the law",
                monte_carlo.start,
                "Ctrl+R",
            ),
            Command(
                "One More &Trial",
                "Fit one fresh sample, and show it on the canvas",
                workspace.trial_viewer.one_more,
                "T",
            ),
            Command("&Options…", "Choose the source, the trials and the seed", prompts.trials),
            Command(
                "&Keep This Run",
                "Leave it on show under the next runs",
                monte_carlo.keep,
                enabled=lambda: monte_carlo.current and not monte_carlo.current.is_interval,
            ),
            Command(
                "C&lear Runs",
                "Remove the histograms",
                monte_carlo.clear,
                enabled=lambda: monte_carlo.runs,
            ),
            None,
            Command(
                "&Pin This Curve",
                "Keep the law for this k on show while k moves, as in the paper's Figure 3",
                lambda: law_view.pin(ErrorLaw(len(document.points), document.k)),
                "P",
                enabled=lambda: len(document.points) >= 2,
            ),
            Command(
                "&Unpin Curves",
                "Remove the pinned laws",
                law_view.unpin_all,
                enabled=lambda: law_view.pinned,
            ),
            None,
            Command(
                "Paper's Figure &4",
                "Generate the square with N = 200, set k = 5 and run 1,000 trials",
                partial(lessons.figure_4, workspace),
            ),
            Command(
                "Compare &Mechanisms",
                "Run three unlike mechanisms at this N and k, and see one law",
                monte_carlo.compare_mechanisms,
            ),
            Command(
                "&Interval Example",
                "The law's simplest case: the mass between the smallest and largest of M draws",
                partial(lessons.interval_example, workspace),
            ),
        ],
    )

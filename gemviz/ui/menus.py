"""Every command of the window, as one table of records for each menu."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QWidget

from gemviz.drawing.charts.trials import ABOUT_BY_CLASS
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.files.resources import SAMPLES
from gemviz.model.data.preparation import DEFAULT_SET_ASIDE
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.registry import GIVEN_SCORES
from gemviz.model.validation.cheats import CHEATS
from gemviz.state.document.classes import remove_class
from gemviz.state.exports import DATA_EXPORTS, MODEL_EXPORT, DataExport
from gemviz.state.guarantee.comparison import ABOUT_COMPARING
from gemviz.state.guarantee.why import ABOUT_WHY
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.tools import Tool, Toolbox
from gemviz.ui.commands import Actions, ChangingMenu, Command, Menu, Role
from gemviz.ui.dialogs.column_options import ABOUT_SETTING_ASIDE, ABOUT_STANDARDISING
from gemviz.ui.dialogs.help import show_guide, show_shortcuts
from gemviz.ui.dialogs.prompts import ABOUT_SHUFFLING, Prompts
from gemviz.ui.export.exporter import Exporter
from gemviz.ui.file_commands import FileCommands
from gemviz.ui.panels import PANELS, Panel
from gemviz.ui.panels.guarantee import ABOUT_TRUTH
from gemviz.ui.panels.monte_carlo import ABOUT_COMPARE, ABOUT_INTERVAL, ABOUT_RUN
from gemviz.ui.theme import Appearance, Scheme

Key = QKeySequence.StandardKey


def file_menu(
    window: QWidget, workspace: Workspace, files: FileCommands, figures: Exporter
) -> Menu:
    def recent() -> list[Command]:
        return [
            Command(path.name.replace("&", "&&"), str(path), partial(files.open_path, path))
            for path in files.recent.paths()
        ]

    def export_command(export: DataExport, text: str = "") -> Command:
        return Command(
            text or f"{export.title}…",
            export.explanation,
            partial(files.export, export),
            enabled=partial(export.prepare, workspace),
        )

    store = workspace.store
    new = partial(store.guard, workspace.start_empty)
    return Menu(
        "&File",
        [
            Command("&New", "Start on an empty canvas", new, Key.New),
            Command("&Open…", "Open a document or a table", files.open, Key.Open, "open"),
            ChangingMenu("Open &Recent", recent),
            Command("&Save", "Save points, settings and runs", files.save, Key.Save, "save"),
            Command("Save &As…", "Save under another name", files.save_as, "Ctrl+Shift+S"),
            Command(
                "Save A&ll Columns",
                "Also save the table's columns that are not in use, for whoever gets the document",
                lambda: store.save_all_columns(not store.saves_all_columns),
                checked=lambda: store.saves_all_columns,
                enabled=lambda: workspace.document.data.whole.label_position is not None,
            ),
            None,
            Command(
                "&Classify a File…",
                "Label the rows of another table with the classifier, or with TCM's sets",
                files.classify,
                enabled=lambda: len(workspace.document.points) >= 2,
            ),
            export_command(MODEL_EXPORT, "Export &Model…"),
            figures.report_command,
            figures.export_command,
            figures.page_command,
            Menu("Export &Data", [export_command(export) for export in DATA_EXPORTS]),
            None,
            Command("&Quit", "Close gemviz", window.close, "Ctrl+Q", role=Role.QuitRole),
        ],
    )


def edit_menu(
    workspace: Workspace, toolbox: Toolbox, files: FileCommands, figures: Exporter, prompts: Prompts
) -> Menu:
    document = workspace.document

    def class_count() -> int:
        return len(document.points.class_names)

    def tool_command(tool: Tool) -> Command:
        return Command(
            tool.title,
            tool.explanation,
            lambda: toolbox.take(tool),
            tool.shortcut,
            tool.icon,
            checked=lambda: toolbox.tool is tool,
            obstacle=lambda: tool.obstacle,
        )

    def class_command(label: int) -> Command:
        return Command(
            f"Class {label}",
            "Make this the class that the left button adds",
            lambda: toolbox.choose_class(label),
            str((label + 1) % 10),
            checked=lambda: toolbox.left_label == label,
            title=lambda: "".join(document.points.class_titles[label : label + 1])[:24],
            visible=lambda: label < class_count(),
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
            *map(tool_command, toolbox.tools),
            None,
            *map(class_command, range(MAX_CLASSES)),
            Command(
                "Add Class…",
                f"Add a class to draw with, up to {MAX_CLASSES}",
                lambda: prompts.name_class(class_count(), then=toolbox.choose_class),
                icon="plus",
                enabled=lambda: class_count() < MAX_CLASSES,
                obstacle=lambda: toolbox.adding.obstacle,
            ),
            Command(
                "Rename Class…",
                "Name the chosen class",
                lambda: prompts.name_class(toolbox.left_label, then=toolbox.choose_class),
                "F2",
            ),
            Command(
                "Remove Class",
                "Remove the chosen class and its points",
                lambda: remove_class(document, toolbox.left_label),
                enabled=lambda: class_count() > 2,
            ),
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


SCORES_AS_THEY_ARE = "Given scores are certified as they are."
NEEDS_ROWS = "The view or the method that is in use needs rows set aside."


def data_menu(workspace: Workspace, prompts: Prompts) -> Menu:
    document = workspace.document
    loader = workspace.loader
    guard = workspace.store.guard_points

    def standardised() -> bool:
        return document.data.preparation.standardised

    def toggle_standardising() -> None:
        before = document.data.preparation
        after = replace(before, standardised=False) if standardised() else before.standardising()
        loader.prepare("Standardise", standardised=after.standardised, set_aside=after.set_aside)

    def has_view() -> bool:
        return bool(document.data.preparation.view)

    def choose_columns() -> None:
        if document.data.dataset.source is None or not document.points.hand_edits:
            loader.choose_columns()
        else:
            # Going back to the whole table drops the edits of a part of it.
            guard(loader.choose_columns)

    def why_not_standardise() -> str:
        if document.recipe.method == GIVEN_SCORES:
            return SCORES_AS_THEY_ARE
        return "The view standardises by itself." if has_view() else ""

    def why_not_set_aside() -> str:
        if document.recipe.method == GIVEN_SCORES:
            return SCORES_AS_THEY_ARE
        return NEEDS_ROWS if has_view() or document.recipe.method.default_set_aside else ""

    samples = [
        Command(
            sample.title, "Open this sample", partial(guard, partial(loader.open_sample, sample))
        )
        for sample in SAMPLES
    ]
    return Menu(
        "&Data",
        [
            Menu("&Samples", samples),
            Command("&Generate…", "Draw random points", prompts.generate, "Ctrl+G"),
            None,
            Command(
                "&Columns…",
                "Choose other features, classes or groups from the same table",
                choose_columns,
                "Ctrl+L",
                enabled=lambda: len(document.points),
            ),
            Command(
                "S&tandardise Features",
                ABOUT_STANDARDISING,
                toggle_standardising,
                checked=standardised,
                obstacle=why_not_standardise,
            ),
            Command(
                "Set a Third &Aside",
                ABOUT_SETTING_ASIDE,
                lambda: loader.prepare(
                    "Set Aside", set_aside=0 if document.data.share else DEFAULT_SET_ASIDE
                ),
                checked=lambda: bool(document.data.share),
                obstacle=why_not_set_aside,
            ),
            Command(
                "S&huffle Rows…",
                ABOUT_SHUFFLING,
                prompts.shuffle,
                enabled=lambda: len(document.points) > 1,
            ),
        ],
    )


ZOOM_STEP = 1.5


def view_menu(window: QMainWindow, workspace: Workspace, appearance: Appearance) -> Menu:
    construction = workspace.construction
    view = workspace.viewport

    playhead = workspace.replay.playhead

    def scheme_command(scheme: Scheme) -> Command:
        return Command(
            f"&{scheme.name.capitalize()}",
            "Follow the system" if scheme is Scheme.SYSTEM else "Use these colours always",
            lambda: appearance.use_scheme(scheme),
            checked=lambda: appearance.scheme is scheme,
        )

    def tab_command(number: int, panel: Panel) -> Command:
        def show() -> None:
            appearance.show_side_panel(True)
            workspace.display.open_tab(panel.tab)

        return Command(
            panel.title,
            panel.explanation,
            show,
            f"Ctrl+{number}",
            checked=lambda: workspace.display.tab == panel.tab,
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
                lambda: view.keep_circles_round(not view.extent.round),
                checked=lambda: view.extent.round,
            ),
            None,
            Command("&Sweep k", "Play k from 1 upwards", workspace.k_sweep.toggle_play, "K"),
            Command(
                "Play &Construction",
                "Watch the regions grow",
                construction.toggle_play,
                "C",
                obstacle=lambda: construction.obstacle,
            ),
            Command(
                "Compare Met&hods",
                ABOUT_COMPARING,
                lambda: workspace.comparison.show(not workspace.comparison.on),
                "V",
                checked=lambda: workspace.comparison.on,
            ),
            Command(
                "&Why the Law Holds",
                ABOUT_WHY,
                lambda: workspace.why.show(workspace.why.step is None),
                "W",
            ),
            Command("&Next Region", "Step the construction forward", construction.forward, "."),
            Command("&Previous Region", "Step the construction back", construction.back, ","),
            Command("R&eplay Online", "Predict the points one by one", playhead.toggle_play, "R"),
            Command("Next Point", "Step the replay forward", playhead.forward, "]"),
            Command("Previous Point", "Step the replay back", playhead.back, "["),
            Command("&Back to the Classifier", "End any replay", workspace.go_back, "Esc"),
            Command(
                "Step Forwar&d",
                "Go to the lesson's next step, or else step the open tab's animation",
                lambda: workspace.step(forward=True),
                "PgDown",
            ),
            Command(
                "Step B&ack", "Take that step back", lambda: workspace.step(forward=False), "PgUp"
            ),
            None,
            *(tab_command(number, panel) for number, panel in enumerate(PANELS, 1)),
            Command(
                "Side Pane&l",
                "Hide it to give the canvas the whole width",
                lambda: appearance.show_side_panel(not appearance.with_side_panel),
                checked=lambda: appearance.with_side_panel,
            ),
            None,
            Menu("&Theme", [scheme_command(scheme) for scheme in Scheme]),
            Command(
                "Presentation &Mode",
                "Large text, thick marks and no tools, for a projector",
                lambda: appearance.present(not appearance.presenting),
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


def validate_menu(workspace: Workspace, prompts: Prompts, files: FileCommands) -> Menu:
    document = workspace.document
    monte_carlo = workspace.monte_carlo
    law_view = workspace.law_view

    def by_class() -> None:
        law_view.change(by_class=not law_view.options.by_class)
        workspace.display.open_tab("monte_carlo")

    return Menu(
        "V&alidate",
        [
            Command(
                "Try Ne&w Points",
                "Test this classifier on new points, and count its mistakes",
                workspace.try_out.draw,
                "N",
                enabled=lambda: len(document.points) >= 2,
            ),
            Command(
                "Try a La&belled Table…",
                "Count this classifier's mistakes on the rows of a second table",
                files.try_table,
                enabled=lambda: workspace.fitting.result,
            ),
            Command(
                "&Show the Truth",
                ABOUT_TRUTH,
                lambda: workspace.try_out.show_truth(not workspace.try_out.with_truth),
                checked=lambda: workspace.try_out.with_truth,
                enabled=lambda: document.points.known_population,
            ),
            None,
            Command(
                "&Run Monte Carlo",
                ABOUT_RUN,
                workspace.trial_viewer.run,
                "Ctrl+R",
            ),
            Command(
                "One More &Trial",
                "Fit one fresh sample, and show it on the canvas",
                workspace.trial_viewer.one_more,
                "T",
            ),
            Command(
                "B&y Class",
                ABOUT_BY_CLASS,
                by_class,
                checked=lambda: law_view.options.by_class,
            ),
            Command("&Options…", "Choose the source, the trials and the seed", prompts.trials),
            Menu(
                "C&heat",
                [
                    Command(cheat.title, cheat.action, partial(monte_carlo.start_cheat, cheat))
                    for cheat in CHEATS.values()
                ],
            ),
            Command(
                "&Keep This Run",
                "Keep showing this run behind the next ones",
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
                "&Cross-validate…",
                "Test on unseen rows with all the table's features, and compare other methods",
                prompts.cross_validate,
            ),
            None,
            Command(
                "&Pin This Curve",
                "Keep showing the law for this k while k changes, as in the paper's Figure 3",
                lambda: law_view.pin(ErrorLaw(document.data.n, document.k)),
                "P",
                enabled=lambda: len(document.points) >= 2,
            ),
            Command(
                "&Unpin Curves",
                "Remove the pinned laws",
                lambda: law_view.change(pinned=()),
                enabled=lambda: law_view.options.pinned,
            ),
            None,
            Command(
                "Paper's Figure &4",
                "Generate the square with N = 200, set k = 5 and run 1,000 trials",
                partial(workspace.store.guard_points, workspace.run_figure_4),
            ),
            Command(
                "Compare &Mechanisms",
                ABOUT_COMPARE,
                monte_carlo.compare_mechanisms,
            ),
            Command(
                "&Interval Example",
                ABOUT_INTERVAL,
                workspace.run_interval_example,
            ),
        ],
    )


def help_menu(window: QWidget, prompts: Prompts, actions: Actions) -> Menu:
    return Menu(
        "&Help",
        [
            Command("&Guide", "The two methods in a page", partial(show_guide, window), "F1"),
            Command(
                "&Shortcuts",
                "All keys and mouse gestures",
                partial(show_shortcuts, window, actions.menus),
                "Ctrl+/",
            ),
            None,
            Command(
                "&About gemviz", "The version and the sources", prompts.about, role=Role.AboutRole
            ),
        ],
    )

"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gemviz.state.lessons import LESSONS
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import Actions, Command, Menu
from gemviz.ui.dialogs.prompts import Prompts
from gemviz.ui.dialogs.reading import show_guide, show_shortcuts


def help_menu(window: QWidget, workspace: Workspace, prompts: Prompts, actions: Actions) -> Menu:
    scenes = [
        Command(
            lesson.title,
            lesson.moral,
            partial(workspace.keeper.guard, partial(lesson.begin, workspace)),
        )
        for lesson in LESSONS
    ]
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
            *scenes,
            None,
            Command("&About gemviz", "The version and the sources", prompts.about),
        ],
    )

"""The Data menu."""

from functools import partial

from gemviz.files.resources import SAMPLES
from gemviz.state.edits import Standardise
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import Command, Menu
from gemviz.ui.dialogs.columns import ABOUT_STANDARDISING
from gemviz.ui.dialogs.prompts import Prompts


def data_menu(workspace: Workspace, prompts: Prompts) -> Menu:
    document, loader, guard = workspace.document, workspace.loader, workspace.keeper.guard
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
                "Choose other features or classes from the same table",
                partial(guard, loader.choose_columns),
                "Ctrl+L",
                enabled=lambda: document.points.source,
            ),
            Command(
                "S&tandardise Features",
                ABOUT_STANDARDISING,
                lambda: document.edit("Standardise", Standardise(not document.points.standardised)),
                checked=lambda: document.points.standardised,
            ),
            Command(
                "S&huffle Rows…",
                "Put the rows in a random order, so that GEM starts at a random one",
                prompts.shuffle,
                enabled=lambda: len(document.points) > 1,
            ),
        ],
    )

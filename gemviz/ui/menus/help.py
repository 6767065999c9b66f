"""The Help menu."""

from gemviz.ui.commands import Command, Menu
from gemviz.ui.dialogs.prompts import Prompts


def help_menu(prompts: Prompts) -> Menu:
    return Menu("&Help", [Command("&About gemviz", "The version and the sources", prompts.about)])

"""Turns records of commands into Qt actions and menus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gemviz.ui.theme import icon
from gemviz.ui.widgets import as_tooltip

USUAL_KEYS = {QKeySequence.StandardKey.FullScreen: "F11"}
# Where an action has no role, macOS guesses one from its text: it would take "Options…" for the
# preferences, and a recent file named "exit.csv" for Quit.
Role = QAction.MenuRole


@dataclass(frozen=True)
class Command:
    """A menu item. Every callable except `run` is called again whenever the state changes.

    `obstacle` returns why it cannot run, if so. That disables it and replaces its explanation.
    """

    text: str
    explanation: str
    run: Callable[[], object]
    shortcut: str | QKeySequence.StandardKey = ""
    icon: str = ""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], object] | None = None
    title: Callable[[], str] | None = None
    visible: Callable[[], bool] | None = None
    obstacle: Callable[[], str] | None = None
    role: Role = Role.NoRole

    @property
    def name(self) -> str:
        return self.text.replace("&", "").removesuffix("…")


@dataclass(frozen=True)
class ChangingMenu:
    """A menu whose commands are listed anew each time it opens."""

    text: str
    commands: Callable[[], Sequence[Command]]


@dataclass(frozen=True)
class Menu:
    """A menu's title and items. An item that is None is a separator."""

    text: str
    items: Sequence["Command | Menu | ChangingMenu | None"]


def add_item(menu: QMenu, text: str, run: Callable[[], object]) -> QAction:
    """Add an action that lasts only as long as the menu's present contents."""
    action = menu.addAction(text, run)
    action.setMenuRole(Role.NoRole)
    return action


class Actions:
    """The window's actions and menus, by name."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._commands: dict[QAction, Command] = {}
        self._by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._by_name[name]

    def build(self, menu: Menu) -> QMenu:
        built = self.menus[menu.text.replace("&", "")] = QMenu(menu.text, self._window)
        built.menuAction().setMenuRole(Role.NoRole)
        built.setToolTipsVisible(True)
        built.aboutToShow.connect(self.refresh)
        for item in menu.items:
            if item is None:
                built.addSeparator()
            elif isinstance(item, Menu):
                built.addMenu(self.build(item))
            elif isinstance(item, ChangingMenu):
                built.addMenu(self._changing(item))
            else:
                built.addAction(self._action(item))
        return built

    def refresh(self) -> None:
        """Bring each action's tick, title, tooltip, visibility and enabling up to date."""
        for action, command in self._commands.items():
            if command.checked:
                action.setChecked(command.checked())
            if command.enabled or command.obstacle:
                obstacle = command.obstacle() if command.obstacle else ""
                action.setEnabled(not obstacle and (not command.enabled or bool(command.enabled())))
                action.setToolTip(as_tooltip(obstacle) if obstacle else action.data())
            if command.visible:
                action.setVisible(command.visible())
            if command.title:
                # The user's text must not turn into a mnemonic.
                action.setText(command.title().replace("&", "&&"))

    def _changing(self, menu: ChangingMenu) -> QMenu:
        built = self.build(Menu(menu.text, []))

        def fill() -> None:
            built.clear()
            for command in menu.commands():
                add_item(built, command.text, command.run).setToolTip(
                    as_tooltip(command.explanation)
                )
            if built.isEmpty():
                add_item(built, "None", lambda: None).setEnabled(False)

        built.aboutToShow.connect(fill)
        return built

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        action.setMenuRole(command.role)
        if isinstance(command.shortcut, str):
            action.setShortcut(QKeySequence(command.shortcut))
        else:
            # Some desktops have no standard key for a command.
            keys = QKeySequence.keyBindings(command.shortcut)
            action.setShortcuts(keys or [QKeySequence(USUAL_KEYS.get(command.shortcut, ""))])
        if command.icon:
            action.setIcon(icon(command.icon))
        shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setData(as_tooltip(command.explanation + (f" ({shown})" if shown else "")))
        action.setToolTip(action.data())

        def run() -> None:
            command.run()
            self.refresh()

        action.triggered.connect(run)
        self._commands[action] = command
        self._by_name[command.name] = action
        return action

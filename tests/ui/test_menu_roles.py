"""On macOS an action's role decides whether it moves to the application menu."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

Role = QAction.MenuRole


def moved_by_macos(menus):
    actions = [action for menu in menus for action in menu.actions() if not action.isSeparator()]
    assert actions
    return {a.text(): a.menuRole() for a in actions if a.menuRole() != Role.NoRole}


@pytest.mark.parametrize("listed", ["None", "exit.csv"])
def test_only_quit_and_about_leave_their_menus(user, tmp_path, monkeypatch, listed):
    recent = [] if listed == "None" else [tmp_path / listed]
    monkeypatch.setattr(user.window.files.recent, "paths", lambda: recent)
    menus = user.window.commands.menus
    menus["Open Recent"].aboutToShow.emit()
    assert [action.text() for action in menus["Open Recent"].actions()] == [listed]
    assert moved_by_macos([user.window.menuBar(), *menus.values()]) == {
        "&Quit": Role.QuitRole,
        "&About gemviz": Role.AboutRole,
    }


def test_the_menu_of_a_plot_has_no_roles(user):
    user.guarantee.law_chart.customContextMenuRequested.emit(QPoint())
    menu = QApplication.activePopupWidget()
    assert moved_by_macos([menu]) == {}
    menu.close()

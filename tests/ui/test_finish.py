"""Themes, large text, the keyboard and the Help menu."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QScrollBar,
    QToolBar,
    QWidget,
)

from gemviz.ui.dialogs.help import HelpDialog
from gemviz.ui.panels import PANELS
from gemviz.ui.theme import DARK, LIGHT
from tests.ui.user import pixels_of

CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox)


def our_controls(parent):
    """Leave out the parts that Qt makes for itself, which it names qt_… or Scroll…."""
    return [
        widget
        for widget in parent.findChildren(QWidget)
        if isinstance(widget, CONTROLS)
        and not isinstance(widget, QScrollBar)
        and not widget.objectName().startswith(("qt_", "Scroll"))
    ]


def test_every_control_has_a_name_a_tooltip_and_a_way_by_keyboard(user):
    for panel in PANELS:
        user.tab(panel.tab)
    controls = our_controls(user.window)
    assert len(controls) > 40
    for control in controls:
        assert control.accessibleName()
        assert re.sub("<.*?>", "", control.toolTip()), control.accessibleName()
        # The toolbar only repeats the menus.
        in_toolbar = isinstance(control.parent(), QToolBar)
        assert in_toolbar or control.focusPolicy().value & Qt.FocusPolicy.TabFocus.value


def test_no_two_commands_share_a_key(user):
    menus = user.window.commands.menus.values()
    keys = [key.toString() for menu in menus for a in menu.actions() for key in set(a.shortcuts())]
    assert sorted(set(keys)) == sorted(keys)
    for menu in (*menus, user.window.menuBar()):
        letters = re.findall("&(.)", " ".join(action.text() for action in menu.actions()).lower())
        assert sorted(set(letters)) == sorted(letters)


def test_the_plots_follow_the_theme(user):
    try:
        user.choose("Dark")
        user.settle()
        for plot in (user.canvas, user.guarantee.law_chart, user.online.strangeness):
            assert pixels_of(plot)[2, 2] == QColor(DARK.paper).rgba()
    finally:
        user.choose("System")
    user.settle()
    assert pixels_of(user.canvas)[2, 2] == QColor(LIGHT.paper).rgba()


@pytest.mark.parametrize(
    ("command", "words"),
    [("Guide", ["martingale", "Campi", "Vovk"]), ("Shortcuts", ["Ctrl+R", "Brush"])],
)
def test_help_pages(user, command, words):
    user.choose(command)
    text = user.dialog(HelpDialog).text.toPlainText()
    assert all(word in text for word in words)

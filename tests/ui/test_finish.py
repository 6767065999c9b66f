"""Themes, large text, the keyboard and the Help menu."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QScrollBar,
    QToolBar,
    QWidget,
)

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.state.lessons import LESSONS
from gemviz.ui.dialogs.help import HelpDialog
from gemviz.ui.theme import DARK, LIGHT
from gemviz.ui.widgets import ElidedLabel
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


@pytest.mark.parametrize("presenting", [False, True])
def test_nothing_is_clipped_at_1366_by_768(user, presenting):
    # The longest verdict there is.
    user.workspace.monte_carlo.start(TrialOptions(SourceKind.SPLITS, trials=1))
    user.workspace.law_view.change(real=True)
    if presenting:
        usual = user.canvas.theme
        user.press("F5")
        assert user.canvas.theme.font.pointSizeF() > 1.3 * usual.font.pointSizeF()
        assert user.canvas.theme.scale > usual.scale
    user.settle()
    window = user.window
    assert (window.width(), window.height()) == (1366, 768)
    for widget in (*our_controls(window), *window.findChildren(QLabel)):
        if widget.isVisible() and not isinstance(widget, ElidedLabel):
            corner = widget.mapTo(window, QPoint())
            assert corner.x() + widget.width() <= window.width()
            assert widget.parentWidget().rect().contains(widget.geometry())
            if isinstance(widget, QLabel | QAbstractButton):
                assert widget.height() >= widget.heightForWidth(widget.width())
                assert widget.width() >= widget.minimumSizeHint().width(), widget.text()


def test_the_plots_follow_the_theme(user):
    try:
        user.choose("Dark")
        user.settle()
        for plot in (user.canvas, user.guarantee.law_chart, user.online.counts):
            assert pixels_of(plot)[2, 2] == QColor(DARK.paper).rgba()
    finally:
        user.choose("System")
    user.settle()
    assert pixels_of(user.canvas)[2, 2] == QColor(LIGHT.paper).rgba()


def test_reset_layout_brings_the_panels_back(user):
    docks = user.window.docks
    docks.by_name["online"].setFloating(True)
    docks.by_name["guarantee"].close()
    user.choose("Reset Layout")
    assert docks.by_name["guarantee"].isVisible()
    assert not docks.by_name["online"].isFloating()


@pytest.mark.parametrize(
    ("command", "words"),
    [("Guide", ["martingale", "Campi", "Vovk"]), ("Shortcuts", ["Ctrl+R", "Brush"])],
)
def test_help_pages(user, command, words):
    user.choose(command)
    text = user.dialog(HelpDialog).text.toPlainText()
    assert all(word in text for word in words)


def test_each_scene_makes_its_point(user):
    workspace = user.workspace
    workspace.monte_carlo.options = TrialOptions(trials=2)
    shows = {
        "The Paper's Toy Example": lambda: (user.fit.n, user.fit.k) == (100, 5),
        "Risk Against Unknown": lambda: 0.1 < workspace.fitting.result.unknown_points < 0.9,
        "No Guarantee Without Unknown": lambda: workspace.fitting.result.unknown_points > 0.85,
        "One Law for All Data": lambda: len(workspace.monte_carlo.runs) == 3,
        "What Drift Does": user.online.shuffle.isVisible,
    }
    for lesson in LESSONS:
        user.choose(lesson.title)
        user.settle()
        assert shows[lesson.title](), lesson.title
        assert user.window.notice.text.text() == lesson.moral

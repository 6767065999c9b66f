"""The first screen is honest, and works in a narrow window and from the keyboard."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gemviz.model import UNKNOWN, fit_gem
from gemviz.model.data.dataset import generated
from gemviz.state.document.edits import StartFrom
from gemviz.ui.panels import PANELS


def test_the_first_sample_is_a_typical_draw_and_answers_most_points(user):
    user.workspace.loader.open_first_sample()
    fit, points = user.fit, user.points
    shares = []
    for seed in range(1, 61):
        drawn = generated(points.population, len(points), seed)
        shares.append(np.mean(fit_gem(drawn.X, drawn.y, fit.k).predict(drawn.X) == UNKNOWN))
    low, high, worst = np.percentile(shares, [25, 75, 90])
    assert low < user.workspace.fitting.result.unknown_points < high
    assert worst < 0.5


def test_another_start_keeps_the_truth_and_draw_again(user):
    user.document.edit("Start", StartFrom(5))
    user.settle()
    assert "chosen start" in user.guarantee.caveats.text()
    assert user.guarantee.truth.isEnabled()
    user.push(user.window.gallery.again)
    assert (user.points.seed, user.points.hand_edits) == (4, frozenset())


def test_a_narrow_window_keeps_a_long_slider_and_whole_captions(user):
    window = user.window
    window.resize(960, 700)
    for panel in PANELS:
        user.tab(panel.tab)
        user.settle()
        assert window.width() == 960
        assert window.k_controls.slider.width() > 150
        for text in (*window.k_controls.ends, window.stage.caption):
            assert text.fitted()[1] == text.text()


def test_a_ring_follows_the_tab_key(user):
    window = user.window
    assert not window.focus_ring.isVisible()
    for _ in range(5):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        focused = QApplication.focusWidget()
        assert window.focus_ring.isVisible()
        assert window.focus_ring.pos() + QPoint(2, 2) == focused.mapTo(window, QPoint())


def test_presenting_keeps_the_chart_that_was_chosen(user):
    panel = user.online
    user.push(panel.buttons["limits"])
    user.press("F5")
    assert panel.charts["rates"].isVisible()

import pytest
from PySide6.QtCore import QLocale, QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyle, QStyleOptionSlider

from gemviz.drawing.layers import Regions, Support
from tests.driving import generate
from tests.ui.user import LEFT, NO_KEYS, pixels_of


def handle_of(slider):
    option = QStyleOptionSlider()
    slider.initStyleOption(option)
    parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
    return slider.style().subControlRect(*parts, slider).center()


def test_regions_are_redrawn_while_the_slider_is_held(user):
    slider, seen = user.window.k_controls.slider, []
    start = handle_of(slider)
    QTest.mousePress(slider, LEFT, NO_KEYS, start)
    for shift in (40, 80, 120):
        QTest.mouseMove(slider, start - QPoint(shift, 0))
        user.settle()
        seen.append(len(user.workspace.display.scene.layer(Support).places))
    QTest.mouseRelease(slider, LEFT, NO_KEYS, start - QPoint(120, 0))
    assert seen[0] > seen[1] > seen[2] == user.window.k_controls.box.value()


def test_arrow_keys_step_k_by_one(user):
    k = user.document.k
    user.window.k_controls.slider.setFocus()
    for keys, expected in (("Right", k + 1), ("Left", k), ("Home", 1), ("Left", 1), ("End", 399)):
        user.press(keys)
        assert user.fit.k == expected
    user.press("Left")
    assert user.fit.k == 398


@pytest.mark.parametrize(("typed", "k"), [("7", 7), ("abc", 10), ("0", 10)])
def test_typing_k(user, typed, k):
    user.document.set_k(10)
    user.type_into(user.window.k_controls.box, typed)
    assert user.fit.k == user.window.k_controls.box.value() == k


def test_the_statement_and_its_settings(user):
    generate(user.workspace, "checkerboard", 200, k=10)
    panel = user.guarantee
    assert panel.headline.text() == "At most 7.8% wrong"
    assert panel.qualifier.text().endswith("(95% confidence, 2 features)")
    user.push(panel.options)
    user.document.change(any_k=True)
    user.settle()
    assert "At most 12.0%" in panel.headline.text()
    user.document.change(any_k=False)
    user.type_into(panel.goal.confidence, "99.9")
    user.type_into(panel.goal.risk, "20")
    user.settle()
    assert panel.headline.text().startswith("At most 19.")
    assert panel.qualifier.text().endswith("(99.9% confidence, 2 features)")
    user.type_into(panel.goal.risk, "1")
    assert panel.goal.shortfall.text() == "No k gives 1%: that takes 689 rows, and there are 200."


def test_the_law_is_drawn_from_the_start(user):
    plot = user.guarantee.law_chart
    assert [entry.text for entry in plot.legend.entries][:2] == ["Beta(18, 382)", "mean 4.5%"]
    rows = pixels_of(plot)[round(plot.box.geometry().center().y())]
    assert any(color.red() > 150 and color.green() < 90 for color in map(QColor, rows.tolist()))


def test_clicking_the_tradeoff_plot_sets_k(user):
    user.click((8, 50), plot=user.guarantee.tradeoff_chart)
    assert user.fit.k == 8


def test_ties_get_a_note(user):
    caveats = user.guarantee.caveats
    assert not caveats.urgent
    user.choose("Iris: three species")
    assert user.fit.tied
    assert caveats.urgent
    assert [caveat.name for caveat in user.workspace.fitting.result.caveats] == ["tied"]
    assert "Some points coincide or share a boundary" in caveats.text()


def test_the_sweep_button_plays_and_a_key_takes_over(user, qtbot):
    user.push(user.window.k_controls.play)
    assert user.document.k == 1
    qtbot.waitUntil(lambda: user.document.k >= 2)
    user.window.k_controls.slider.setFocus()
    user.press("Right")
    assert not user.workspace.k_sweep.moving


def test_stepping_through_the_construction(user, qtbot):
    controls, display = user.window.stage.steps, user.workspace.display
    assert not controls.isVisible()
    user.press(".")
    assert controls.isVisible()
    assert display.scene.layer(Regions).regions == ()
    assert "Grow region 1" in controls.forward.toolTip()
    user.push(controls.forward)
    qtbot.waitUntil(lambda: display.scene.layer(Regions).regions == user.fit.regions[:1])
    assert user.caption.startswith("Region 1: an ellipse, stopped by")
    user.push(controls.back)
    assert display.scene.layer(Regions).regions == ()
    user.press("Esc")
    assert display.scene.layer(Regions).regions == user.fit.regions


@pytest.mark.parametrize("language", ["de_DE", "en_US", "fr_FR"])
def test_either_decimal_mark_is_taken_in_any_locale(user, language):
    generate(user.workspace, "square", 2000, k=7)
    user.push(user.guarantee.options)
    risk, k = user.guarantee.goal.risk, user.window.k_controls.box
    for box in (risk, k):
        box.setLocale(QLocale(language))
    for typed, expected in (("2.5", 7), ("2,5", 7), ("1.000", 1000), ("1,200", 1200)):
        user.type_into(k, typed)
        assert user.document.k == expected
    for typed, share in (("2.5", 0.025), ("3,25", 0.0325), ("12", 0.12)):
        user.type_into(risk, typed)
        assert user.document.recipe.risk == share

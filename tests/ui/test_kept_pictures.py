"""Whatever is not painted again at each step must look as if it were."""

import numpy as np
import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QGraphicsItem

from gemviz.drawing.marks import Axis, Chart
from gemviz.ui.canvas.areas import MAX_BOLD, KeptLayer
from gemviz.ui.plots.chart import ChartView
from gemviz.ui.theme import DARK
from gemviz.ui.widgets import Text
from tests.driving import generate
from tests.ui.user import pixels_of


def assert_layers_are_fresh(user):
    user.settle()
    kept = pixels_of(user.canvas.viewport())
    for item in user.canvas.scene().items():
        if isinstance(item, KeptLayer):
            # Setting the mode drops the picture.
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
    assert np.array_equal(kept, pixels_of(user.canvas.viewport()))


def test_kept_layers_follow_k(user):
    generate(user.workspace, "checkerboard", 400, k=1)
    counts = []
    for k in (*range(1, 41), *range(40, 0, -3)):
        user.document.set_k(k)
        assert_layers_are_fresh(user)
        counts.append(len(user.fit.regions))
    assert max(counts) > MAX_BOLD


@pytest.mark.parametrize(
    "change",
    [
        lambda user: user.workspace.viewport.zoom(2),
        lambda user: user.canvas.use_theme(DARK),
        lambda user: user.window.resize(1200, 700),
        lambda user: generate(user.workspace, "spirals", 400, k=40),
    ],
    ids=["zoom", "theme", "size", "points"],
)
def test_kept_layers_follow_other_changes(user, change):
    generate(user.workspace, "checkerboard", 400, k=40)
    assert_layers_are_fresh(user)
    change(user)
    assert_layers_are_fresh(user)


def test_early_regions_look_as_if_painted_with_the_rest(user, monkeypatch):
    generate(user.workspace, "checkerboard", 400, k=40)
    regions = user.fit.regions
    in_layers = pixels_of(user.canvas.viewport()).view(np.uint8).astype(int)
    monkeypatch.setattr("gemviz.ui.canvas.areas.LATE_REGIONS", len(regions))
    user.canvas.regions.show_regions(None)
    user.canvas.regions.show_regions(regions)
    at_once = pixels_of(user.canvas.viewport()).view(np.uint8)
    # Smooth edges are blended in another order, which can differ by a few of 255 levels.
    assert np.abs(in_layers - at_once).max() <= 8


def test_an_axis_that_gets_numbers_has_the_latest_range(qtbot):
    def painted_after(*y_axes):
        view = ChartView("A chart")
        qtbot.addWidget(view)
        view.resize(400, 300)
        view.show()
        for y_axis in y_axes:
            view.show_chart(Chart(Axis("x", 0, 1), y_axis))
            for _ in range(5):
                QApplication.processEvents()
        return pixels_of(view)

    without_numbers = Axis("y", 0, 1, numbered=False), Axis("y", 0, 50, numbered=False)
    numbered = Axis("y", 0, 50)
    assert np.array_equal(painted_after(*without_numbers, numbered), painted_after(numbered))


def test_a_screen_reader_gets_the_latest_text(qtbot):
    text = Text()
    qtbot.addWidget(text)
    reader = QAccessible.queryAccessibleInterface(text)
    text.setText("At most 5% wrong")
    assert reader.text(QAccessible.Text.Name) == "At most 5% wrong"
    text.clear()
    assert reader.text(QAccessible.Text.Name) == text.text() == ""


def test_the_guarantee_catches_up_when_its_tab_opens(user):
    headline = user.guarantee.headline
    before = headline.text()
    user.tab("monte_carlo")
    user.document.set_k(user.document.k + 10)
    user.tab("guarantee")
    assert headline.text() != before
    assert headline.accessibleDescription() == user.workspace.fitting.result.statement

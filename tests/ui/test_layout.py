"""One idea at a time: the tabs, their shares of the window, and presentation mode."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.drawing.geometry import Extent
from gemviz.drawing.layers import Regions
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.panels import PANELS
from gemviz.ui.plots.chart import ChartView
from gemviz.ui.widgets import Text
from tests.driving import generate
from tests.ui.test_finish import our_controls


def places(user):
    window = user.window
    parts = (user.canvas, window.side, window.k_controls.slider, *window.findChildren(ChartView))
    return [QRect(p.mapTo(window, QPoint()), p.size()) for p in parts if p.isVisible()]


@pytest.mark.parametrize("presenting", [False, True])
def test_no_tab_is_clipped_at_1366_by_768(user, presenting):
    window, usual = user.window, user.canvas.theme
    # The longest verdict there is.
    user.workspace.monte_carlo.start(TrialOptions(SourceKind.SPLITS, trials=1))
    user.workspace.law_view.change(real=True)
    if presenting:
        user.press("F5")
        assert user.canvas.theme.font.pointSizeF() > 1.3 * usual.font.pointSizeF()
        assert not window.toolbar.isVisible()
        assert not window.gallery.isVisible()
    for panel in PANELS:
        user.tab(panel.tab)
        user.settle()
        assert (window.width(), window.height()) == (1366, 768)
        if presenting:
            assert sum(chart.isVisible() for chart in window.findChildren(ChartView)) == 1
        for widget in (*our_controls(window), *window.findChildren(QLabel)):
            if widget.isVisible():
                assert widget.mapTo(window, QPoint()).x() + widget.width() <= window.width()
                assert widget.parentWidget().rect().contains(widget.geometry())
                if isinstance(widget, QLabel | QAbstractButton):
                    assert widget.height() >= widget.heightForWidth(widget.width())
                    assert widget.width() >= widget.minimumSizeHint().width(), widget.text()


def test_the_bound_is_the_largest_text(user):
    sizes = {text: text.fitted()[0].pointSizeF() for text in user.window.findChildren(Text)}
    assert max(sizes, key=sizes.get) is user.guarantee.headline
    assert sizes[user.guarantee.headline] > 1.5 * user.window.font().pointSizeF()


def test_nothing_moves_when_words_come_and_go(user):
    before = places(user)
    for happen in (
        lambda: user.press("N"),
        lambda: user.choose("Show the Truth"),
        lambda: user.press("."),
        lambda: user.choose("Iris: three species"),
        lambda: user.window.notice.say("A long note. " * 40),
        user.document.clear,
    ):
        happen()
        user.settle()
        assert places(user) == before


def test_the_canvas_comes_to_rest_at_every_zoom(qtbot):
    """Where the ticks gain a digit, the room for it makes the scale too small for those ticks."""
    qtbot.addWidget(picture := Picture(with_words=False))
    picture.resize(330, 400)
    picture.show()

    def width_after_a_frame():
        picture.grab()
        QApplication.processEvents()
        return picture.box.width()

    at_rest = []
    for span in (1e-5, *np.geomspace(0.2, 2, 100)):
        picture.show_extent(Extent(np.full(2, 0.5), np.array((span, span / 2)), round=True))
        *_, before, last = (width_after_a_frame() for _ in range(4))
        assert before == last, span
        at_rest.append(last)
    # The room of the first, long labels was given back.
    assert at_rest[0] < at_rest[-1]


def test_a_long_text_is_cut_to_its_lines(qtbot):
    text = Text(lines=2)
    qtbot.addWidget(text)
    text.resize(200, text.sizeHint().height())
    text.setText("short")
    assert text.fitted()[1] == "short"
    text.setText("many words " * 100)
    assert text.fitted()[1].startswith("many words")
    assert text.fitted()[1].endswith("…")


def test_the_tab_and_the_canvas_speak_of_the_same_thing(user):
    display, tabs = user.workspace.display, user.window.side.tabs
    user.press("T")
    user.settle()
    assert tabs.tabText(tabs.currentIndex()) == "Monte Carlo"
    assert display.scene.points is not user.points
    user.press("Ctrl+1")
    assert display.scene.points is user.points
    user.press("]")
    user.settle()
    assert display.tab == "online"
    user.press("Esc")
    assert (display.tab, display.presenter) == ("guarantee", None)


def test_the_side_panel_can_be_put_away(user):
    width = user.canvas.width()
    user.choose("Side Panel")
    user.settle()
    assert user.canvas.width() > 1.3 * width
    user.press("Ctrl+2")
    assert user.monte_carlo.isVisible()


def test_a_clicker_steps_whatever_is_playing(user, qtbot):
    workspace = user.workspace
    user.press("PgDown")
    assert user.fit.k == 19
    user.press("PgUp")
    assert user.fit.k == 18
    user.press(".")
    user.press("PgDown")
    qtbot.waitUntil(lambda: workspace.display.scene.layer(Regions).regions == user.fit.regions[:1])
    user.tab("monte_carlo")
    workspace.monte_carlo.options = TrialOptions(trials=10)
    for key, trial in (("PgDown", 0), ("PgDown", 1), ("PgUp", 0)):
        user.press(key)
        user.settle()
        assert workspace.trial_viewer.index == trial
    user.tab("online")
    step = workspace.replay.playhead.step
    for _ in range(2):
        user.press("PgDown")
    assert workspace.replay.playhead.step == step + 1
    assert user.fit.k == 18


def test_the_laws_axis_holds_still_during_a_sweep(user):
    generate(user.workspace, "gaussians", 200, k=3)
    user.settle()
    sweep, chart, seen = user.workspace.k_sweep, user.guarantee.law_chart, set()
    sweep.toggle_play()
    while sweep.moving:
        seen.add(tuple(chart.box.viewRange()[0]))
        sweep.tick(10)
        user.workspace.jobs.finish()
    ((low, high),) = seen
    assert user.fit.k > 20
    assert low == 0 < 100 * user.workspace.fitting.result.guarantee.bound < high


def test_new_points_are_counted_in_the_bar_and_marked_on_the_law(user):
    panel, try_out = user.guarantee, user.workspace.try_out
    promised = panel.bar.shares
    assert promised[1] == user.workspace.fitting.result.guarantee.bound
    user.push(panel.try_points)
    answers, y = user.fit.predict(try_out.points.X), try_out.points.y
    right, wrong = (answers == y).sum(), (answers == 1 - y).sum()
    assert panel.bar.words == [
        f"{right} right",
        f"{wrong} wrong",
        f"{1000 - right - wrong} no answer",
    ]
    assert panel.law_chart.chart.marks[-1].x == pytest.approx(wrong / 10)
    assert f"{wrong} got a wrong label" in user.caption
    assert "new: wrong" in user.legend
    user.press("Esc")
    assert panel.bar.shares == promised
    assert "new: wrong" not in user.legend


def test_a_labelled_table_is_tried_from_the_menu(user, tmp_path):
    # The centre of the rings is class 0, and far out there is no answer.
    (tmp_path / "new.csv").write_text("x,y,label\n0,0,0\n0.1,0,1\n0,0.1,1\n0,50,0\n")
    user.choose("Try a Labelled Table")
    user.pick_file(tmp_path / "new.csv")
    user.settle()
    assert user.guarantee.bar.words == ["1 right", "2 wrong", "1 no answer"]
    assert "from new.csv" in user.caption
    assert "over the bound" in user.caption

import numpy as np
import pytest
from PySide6.QtCore import Qt

from gemviz.drawing.layers import Regions
from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.validation.mechanisms import MECHANISMS
from tests.ui.user import RIGHT

A_PIXEL = 0.04


def test_clicking_out_a_data_set_with_hints(user):
    user.choose("Clear")
    assert "Left-click" in user.canvas.hint.text
    assert not user.window.k_controls.isEnabled()
    user.click((0.2, 0.3))
    assert "starting point" in user.canvas.hint.text
    user.click((0.3, 0.6))
    user.settle()
    assert "Add points of class 1" in user.canvas.hint.text
    user.click((0.8, 0.5), RIGHT)
    assert user.points.y.tolist() == [0, 0, 1]
    assert pytest.approx(np.array([(0.2, 0.3), (0.3, 0.6), (0.8, 0.5)]), abs=0.005) == user.points.X
    assert user.fit.support == (2,)
    assert user.canvas.hint.text == ""
    assert "placed or edited" in user.guarantee.caveats.text()


def test_the_class_key_swaps_the_buttons(user):
    user.press("2")
    user.click((0, 0))
    user.click((1, 0), RIGHT)
    assert user.points.y[-2:].tolist() == [1, 0]


def test_a_brush_stroke_is_one_undo_step(user):
    before = len(user.points)
    user.press("B")
    user.drag((-3, 0), (-1, 0), (1, 0), (3, 0), button=RIGHT)
    added = user.points.X[before:]
    assert np.histogram(added[:, 0], bins=3, range=(-3, 3))[0].all()
    assert user.points.y[before:].all()
    assert np.abs(added[:, 1]).max() < 1
    user.press("Ctrl+Z")
    user.settle()
    assert len(user.points) == before
    assert not user.guarantee.caveats.urgent
    user.choose("Redo")
    assert np.array_equal(user.points.X[before:], added)


def test_regions_follow_a_dragged_point(user):
    row, seen = user.fit.regions[0].active[0], []
    start = user.points.X[row]
    user.press("M")

    def check():
        fresh = fit_gem(user.points.X, user.points.y, user.document.k)
        assert user.fit.support == fresh.support
        seen.append(user.workspace.display.scene.layer(Regions).regions[0].A[0, 0])

    user.drag(start, 0.8 * start, 0.6 * start, after_each=check)
    assert len(set(seen)) == 2
    assert user.points.X[row] == pytest.approx(0.6 * start, abs=A_PIXEL)
    user.press("Ctrl+Z")
    assert np.array_equal(user.points.X[row], start)


def test_undo_in_the_middle_of_a_drag_ends_it(user):
    before = len(user.points)
    user.drag((0, 0), (1, 1), (2, 2), after_each=user.document.undo)
    assert len(user.points) == before


def test_erase_flip_and_choose_the_start(user):
    before = user.points
    row = int(before.X[:, 0].argmax())
    user.press("S")
    user.click(before.X[row])
    assert np.array_equal(user.points.X[0], before.X[row])
    user.settle()
    assert "chosen start" in user.guarantee.caveats.text()
    user.press("F")
    user.click(before.X[row])
    assert user.points.y[0] == 1 - before.y[row]
    user.press("E")
    user.click(before.X[row])
    assert not (before.X[row] == user.points.X).all(axis=1).any()
    for _ in range(3):
        user.press("Ctrl+Z")
    assert np.array_equal(user.points.X, before.X)
    assert np.array_equal(user.points.y, before.y)


def test_a_fast_erasing_stroke_leaves_no_gaps(user):
    user.press("E")
    user.drag((-8, 0), (8, 0))
    assert np.abs(user.points.X[:, 1]).min() > 0.25
    assert len(user.points) > 300


def test_few_generated_points_are_framed_as_their_mechanism(user):
    user.workspace.loader.generate(Population(MECHANISMS["rings"]), n=3, seed=0)
    user.workspace.sampler.resize(1000)
    user.settle()
    assert user.canvas.regions.frame.shows(user.points.X).all()


def test_pan_zoom_and_fit(user):
    user.press("Ctrl+0")
    before, fitted = user.points, user.canvas.regions.frame
    assert fitted.pixel_size[0] == pytest.approx(-fitted.pixel_size[1])
    user.drag((0, 0), (2, 1), keys=Qt.KeyboardModifier.ShiftModifier)
    assert user.canvas.regions.frame.left == pytest.approx(fitted.left - 2, abs=A_PIXEL)
    at = user.position_of((1, 1))
    user.scroll((1, 1), notches=3)
    assert user.canvas.regions.frame.pixel_size[0] == pytest.approx(fitted.pixel_size[0] / 1.2**3)
    assert (user.position_of((1, 1)) - at).manhattanLength() <= 2
    user.press("Ctrl+0")
    assert user.canvas.regions.frame == pytest.approx(fitted)
    assert user.points is before


def test_unlocked_axes_fill_the_canvas(user):
    user.choose("Keep Circles Round")
    frame = user.canvas.regions.frame
    assert frame.right - frame.left < 1.2 * np.ptp(user.points.X[:, 0])


def test_endless_zooming_stays_finite(user):
    for notches in (50, -50):
        for _ in range(40):
            user.scroll(np.mean(user.canvas.box.viewRange(), axis=1), notches)
        user.click(np.mean(user.canvas.box.viewRange(), axis=1))
        user.settle()
    assert len(user.points) == 402


def test_hovering_names_the_answer_and_its_region(user):
    user.hover(user.points.X[0])
    assert "class 0, decided by region 1, an ellipse" in user.window.status.message.text()
    frame = user.canvas.regions.frame
    user.hover((0.95 * frame.left, 0.95 * frame.top))
    assert "no answer" in user.window.status.message.text()

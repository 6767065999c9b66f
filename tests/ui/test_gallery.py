import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from gemviz.files.resources import SAMPLES
from gemviz.model.data.population import Population
from gemviz.model.data.prepared import has_gaps
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.document.sampler import thumbnail_points
from tests.ui.test_controls import handle_of
from tests.ui.user import LEFT, NO_KEYS


def drag(slider, *shifts):
    start = handle_of(slider)
    QTest.mousePress(slider, LEFT, NO_KEYS, start)
    for shift in shifts:
        QTest.mouseMove(slider, start + QPoint(shift, 0))
    QTest.mouseRelease(slider, LEFT, NO_KEYS, start + QPoint(shifts[-1], 0))


def test_raising_n_keeps_the_points_and_the_view_and_is_one_step_to_undo(user):
    before, view = user.points, user.canvas.box.viewRange()
    bound = user.workspace.fitting.result.guarantee.bound
    drag(user.window.gallery.count, 8, 16, 24)
    user.settle()
    after = user.points
    assert len(after) > 400
    assert after.taken(np.arange(400)).same_rows(before)
    assert user.workspace.fitting.result.guarantee.bound < bound
    assert user.canvas.box.viewRange() == view
    assert f"{len(after):,}" in user.window.gallery.count_text.text()
    assert not user.window.isWindowModified()
    user.press("Ctrl+Z")
    assert user.points is before
    user.choose("Redo")
    assert user.points is after


def test_noise_flips_labels_and_moves_no_point(user):
    before = user.points
    user.window.gallery.noise.setValue(20)
    assert np.array_equal(user.points.X, before.X)
    assert np.mean(user.points.y != before.y) == pytest.approx(0.2, abs=0.06)


def test_a_picture_keeps_the_sliders_and_draw_again_takes_the_next_seed(user):
    gallery = user.window.gallery
    gallery.noise.setValue(10)
    user.push(gallery.tiles["moons"])
    user.push(gallery.again)
    X, y = Population(MECHANISMS["moons"], 0.1).draw(400, np.random.default_rng(4))
    assert np.array_equal(user.points.X, X)
    assert np.array_equal(user.points.y, y)
    assert [name for name, tile in gallery.tiles.items() if tile.is_open] == ["moons"]


@pytest.mark.parametrize(
    "sample", [s for s in SAMPLES if not (s.mechanism or s.is_pictures)], ids=lambda s: s.name
)
def test_a_tables_picture_shows_what_it_opens(user, sample):
    gallery, shown = user.window.gallery, thumbnail_points(sample)
    user.push(gallery.tiles[sample.title])
    data = user.document.data
    complete = data.file_order[~has_gaps(data.rows.X)[data.file_order]]
    assert user.points.taken(complete[: len(shown)]).same_rows(shown)
    assert gallery.tiles[sample.title].is_open
    assert not gallery.count.isEnabled()


def test_edited_points_are_not_redrawn_or_replaced_unasked(user):
    user.click((0.3, 2.5))
    edited, gallery = user.points, user.window.gallery
    assert not gallery.again.isEnabled()
    user.push(gallery.tiles["moons"])
    user.answer("Cancel")
    assert user.points is edited

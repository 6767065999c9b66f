"""What is painted must be what `predict` says."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from gemviz.model import UNKNOWN
from gemviz.ui.canvas.areas import MAX_AT_ONCE
from tests.driving import generate, open_points
from tests.ui.user import pixels_of

OTHER_COLOUR = 9


def painted_and_predicted(user):
    """Return both for every pixel of the canvas that has a plain fill's colour."""
    fit, canvas = user.fit, user.canvas
    theme, frame = canvas.theme, canvas.regions.frame
    corner = canvas.box.mapToScene(QPointF())
    rows, columns = np.mgrid[3 : int(frame.height) - 3, 3 : int(frame.width) - 3].reshape(2, -1)
    rows, columns = rows + int(corner.y()), columns + int(corner.x())
    colours = pixels_of(canvas.viewport())[rows, columns]
    meanings = {theme.colour(f"tint{label}"): label for label in (0, 1)}
    meanings |= {theme.unknown: UNKNOWN, theme.hatch: UNKNOWN}
    painted = np.select(
        [colours == QColor(colour).rgba() for colour in meanings], meanings.values(), OTHER_COLOUR
    )
    centres = np.column_stack((columns - corner.x(), rows - corner.y())) + 0.5
    plain = painted != OTHER_COLOUR
    assert plain.mean() > 0.6
    return painted[plain], fit.predict(frame.to_data(centres[plain]))


def assert_painting_agrees(user, answers):
    painted, predicted = painted_and_predicted(user)
    assert set(predicted.tolist()) == answers
    # A mark's soft edge can hit a fill's colour by chance. A shift of one pixel would give more.
    assert np.mean(painted != predicted) < 1e-4


def test_first_view(user):
    shapes = [region.shape for region in user.fit.regions]
    assert shapes.count("ellipse") >= 3
    assert "disc" in shapes
    assert_painting_agrees(user, {0, 1, UNKNOWN})


@pytest.mark.parametrize("mechanism", ["checkerboard", "spirals", "moons"])
def test_generated_data(user, mechanism):
    generate(user.workspace, mechanism, 300, k=299, noise=0.02)
    assert_painting_agrees(user, {0, 1})


def test_strip_on_stretched_axes(user):
    X = np.array([(0, 0), (1, 1), (-1, -1), (4, 3), (-3, -4), (5, 5)]) * (1000, 1)
    open_points(user.workspace, X, [0, 1, 1, 1, 1, 1])
    assert not user.workspace.viewport.extent.round
    assert user.fit.regions[0].shape in ("strip", "parabola")
    assert_painting_agrees(user, {0, 1})


def test_a_boundary_magnified_a_million_times(user):
    on_boundary = user.points.X[user.fit.regions[0].active[0]]
    user.workspace.viewport.zoom(1e6, on_boundary)
    assert_painting_agrees(user, {0, 1})


def test_many_regions_painted_in_slices(user):
    generate(user.workspace, "square", 1500, k=1499, noise=0.3)
    assert len(user.fit.regions) > MAX_AT_ONCE
    user.workspace.viewport.zoom(4)
    assert_painting_agrees(user, {0, 1})


@pytest.mark.parametrize("n", [50, 8000])
def test_points_are_painted_where_they_are(user, n):
    generate(user.workspace, "square", n, k=1)
    user.settle()
    user.canvas.marks.hide()
    pixels = pixels_of(user.canvas.viewport())
    at = [user.position_of(place) for place in user.points.X]
    found = np.array([pixels[p.y() - 1 : p.y() + 1, p.x() - 1 : p.x() + 1].ravel() for p in at])
    wanted = np.array([QColor(colour).rgba() for colour in user.canvas.theme.classes])
    assert (found == wanted[user.points.y, None]).any(axis=1).mean() > 0.95

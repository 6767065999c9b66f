import numpy as np
import pytest

from gemviz.drawing.geometry import OVERHANG, Frame, growing, outline
from gemviz.model import Region

SHAPES = {
    "ellipse": ([[2, 0.7], [0.7, 0.5]], [0.3, -0.2]),
    "thin ellipse": ([[500.5, 499.5], [499.5, 500.5]], [0, 0]),
    "disc": ([[1, 0], [0, 1]], [0.5, 0]),
    "parabola": ([[0.36, 0.48], [0.48, 0.64]], [-0.8, 0.6]),
    "upright parabola": ([[1, 0], [0, 0]], [0, -1]),
    "strip": ([[1, 1], [1, 1]], [0.2, 0.2]),
    "level strip": ([[0, 0], [0, 4]], [0, 0]),
    "half-plane": ([[0, 0], [0, 0]], [0.6, -1.1]),
}


def region_of(A, b):
    return Region(np.array(A, float), np.array(b, float), 0, np.array([3.0, -2.0]), 0, (), "2a")


def boundary_point(region, angle):
    u = np.array([np.cos(angle), np.sin(angle)])
    a, b = u @ region.A @ u, region.b @ u
    divisor = b + np.sqrt(b * b + 4 * max(a, 0))
    return region.origin + 2 * u / divisor if divisor > 1e-3 else region.origin


def depth_in(corners, pixels):
    """The distance of each pixel from a convex polygon's nearest edge, negative outside."""
    if len(corners) < 3:
        return np.full(len(pixels), -np.inf)
    edges = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*edges.T)
    corners, edges = corners[lengths > 1e-4], (edges / lengths[:, None].clip(1e-9))[lengths > 1e-4]
    inward = edges[:, ::-1] * (1, -1)
    inward *= np.sign(((corners.mean(axis=0) - corners) * inward).sum())
    return ((pixels[:, None] - corners) * inward).sum(axis=2).min(axis=1)


@pytest.mark.slow
@pytest.mark.parametrize("zoom", [0.02, 1, 30, 1e4, 1e6])
@pytest.mark.parametrize("name", SHAPES)
def test_polygon_is_the_region_to_a_third_of_a_pixel(name, zoom):
    region, rng = region_of(*SHAPES[name]), np.random.default_rng(0)
    for angle in np.linspace(0, 2 * np.pi, 8, endpoint=False):
        x, y = boundary_point(region, angle)
        frame = Frame(x - 4 / zoom, x + 3 / zoom, y - 1 / zoom, y + 2 / zoom, 900, 500)
        corners = outline(region, frame)
        pixels = rng.random((4000, 2)) * (900, 500)
        depth = depth_in(corners, pixels)
        inside = region.contains(frame.to_data(pixels).T)
        assert inside[depth > 1 / 3].all()
        assert not inside[depth < -1 / 3].any()
        assert (np.abs(corners - (450, 250)) <= np.add((450, 250), OVERHANG + 1e-3)).all()


def test_whole_plane_fills_the_frame_and_a_distant_region_vanishes():
    frame = Frame(100, 101, 100, 101, 200, 100)
    whole = outline(region_of(np.zeros((2, 2)), (0, 0)), frame)
    assert (depth_in(whole, np.array([(0, 0), (200, 100)])) > 0).all()
    assert len(outline(region_of(*SHAPES["disc"]), frame)) == 0


@pytest.mark.parametrize("name", SHAPES)
def test_growth_is_nested_and_ends_at_the_region(name):
    region = region_of(*SHAPES[name])
    columns = region.origin[:, None] + np.random.default_rng(0).normal(size=(2, 5000))
    stages = np.array([growing(region, t, 1.0).contains(columns) for t in np.linspace(0, 1, 9)])
    assert not stages[0].any()
    assert (stages[1:] >= stages[:-1]).all()
    assert np.array_equal(stages[-1], region.contains(columns))

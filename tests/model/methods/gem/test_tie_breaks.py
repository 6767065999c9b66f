"""Programs whose least trace is reached by many regions, with answers worked out by hand."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import fit_gem


def first_region(gem, others, k):
    """The region around the origin, when `others` have the other label."""
    return gem([np.zeros(len(others[0])), *others], [0] + [1] * len(others), k).regions[0]


def assert_region(region, A, b, active):
    assert_allclose(region.A, A, rtol=0, atol=1e-11)
    assert_allclose(region.b, b, rtol=0, atol=1e-11)
    assert region.active == tuple(active)


@pytest.mark.parametrize("k", [3, 5])
def test_of_all_separating_lines_the_furthest_wins(fit_in_plane, k):
    region = first_region(fit_in_plane, [(3, -1), (-1, 3), (4, 4)], k)
    assert_region(region, np.zeros((2, 2)), (0.5, 0.5), [1, 2])


def test_base_between_two_points_gives_a_strip_square_to_them(fit_in_plane):
    # (x + 1)(x − 2) < 0
    region = first_region(fit_in_plane, [(-1, 0), (2, 0)], 5)
    assert_region(region, [(0.5, 0), (0, 0)], (-0.5, 0), [1, 2])


def test_base_between_two_points_gives_the_disc_on_their_diameter(fit_in_plane):
    region = first_region(fit_in_plane, [(-1, 0), (2, 0)], 3)
    assert_region(region, np.eye(2) / 2, (-0.5, 0), [1, 2])


def test_a_third_point_bends_the_strip_without_raising_the_trace(fit_in_plane):
    region = first_region(fit_in_plane, [(-1, 0), (1, 0), (0, 2)], 5)
    assert_region(region, [(1, 0), (0, 0)], (0, 0.5), [1, 2, 3])


def test_a_third_point_moves_the_disc_without_raising_the_trace(fit_in_plane):
    region = first_region(fit_in_plane, [(-1, 0), (1, 0), (0, 0.5)], 3)
    assert_region(region, np.eye(2), (0, 1.5), [1, 2, 3])


def test_corners_of_a_square_leave_it_to_the_first_entry_of_A(fit_in_plane):
    # Every diag(a, 1 − a) passes through them with b = 0.
    region = first_region(fit_in_plane, list(product((-1, 1), repeat=2)), 5)
    assert_region(region, [(0, 0), (0, 1)], (0, 0), range(1, 5))


def test_a_diamond_leaves_it_to_the_second_entry_of_A(fit_in_plane):
    # The points fix b and the diagonal of A.
    region = first_region(fit_in_plane, [(1, 0), (-1, 0), (0, 2), (0, -2)], 5)
    assert_region(region, [(1, -0.5), (-0.5, 0.25)], (0, 0), range(1, 5))


def test_base_at_the_orthocentre_gives_the_centred_ellipse(fit_in_plane):
    # Every conic through a triangle has the same trace when seen from its orthocentre.
    region = first_region(fit_in_plane, [(0, 3), (-2, -1), (2, -1)], 5)
    assert_region(region, [(2 / 9, 0), (0, 1 / 9)], (0, 0), [1, 2, 3])


def test_base_at_the_orthocentre_gives_a_strip_if_no_ellipse_is_centred(fit_in_plane):
    # (y + 2)(y − 1) < 0
    region = first_region(fit_in_plane, [(0, 1), (-2, -2), (3, -2)], 5)
    assert_region(region, [(0, 0), (0, 0.5)], (0, 0.5), [1, 2, 3])


@pytest.mark.parametrize("dimension", [3, 4])
def test_corners_of_a_cube_put_all_curvature_on_the_last_axis(dimension):
    corners = list(product((-1, 1), repeat=dimension))
    last = np.eye(dimension)[-1]
    region = first_region(fit_gem, corners, 20)
    assert_region(region, np.outer(last, last), np.zeros(dimension), range(1, len(corners) + 1))


def test_corners_of_a_cube_lie_on_one_sphere():
    region = first_region(fit_gem, list(product((-1, 1), repeat=3)), 4)
    assert_region(region, np.eye(3) / 3, np.zeros(3), range(1, 9))


def test_corners_of_a_cube_off_centre_leave_it_to_the_length_of_b():
    # Any weights on (x + 1)(x − 2) and its likes give the same trace. Equal ones give the least b.
    region = first_region(fit_gem, list(product((-1, 2), repeat=3)), 9)
    assert_region(region, np.eye(3) / 6, -np.ones(3) / 6, range(1, 9))


def test_a_tie_break_that_forces_A_to_be_singular_is_exact():
    # b = 0 can be had only if A is straight along (1, 0, 1). Then A₁₂ is free from −½ to ½.
    others = [(1, 0, -1), (-1, 0, 1), (0, -1, 0), (-1, 1, -1), (1, 1, 1)]
    axis = np.array((0.5, -1, -0.5))
    assert_region(first_region(fit_gem, others, 9), np.outer(axis, axis), np.zeros(3), range(1, 6))


def test_corners_of_an_octahedron_leave_it_to_the_entries_off_the_diagonal():
    # A₁₂ = −1 makes the second row minus the first, and A₁₃ = −1 does so for the third.
    region = first_region(fit_gem, [*np.eye(3), *-np.eye(3)], 9)
    assert_region(region, np.outer((1, -1, -1), (1, -1, -1)), np.zeros(3), range(1, 7))


def test_base_between_two_points_in_space():
    along = np.array((1, 2, 2)) / 3
    region = first_region(fit_gem, [-along, 2 * along], 9)
    assert_region(region, np.outer(along, along) / 2, -along / 2, [1, 2])


def test_one_dimension_gives_an_interval_or_a_half_line():
    assert_region(first_region(fit_gem, [(-1,), (3,), (2,)], 2), [(0.5,)], (-0.5,), [1, 3])
    assert_region(first_region(fit_gem, [(-5,), (-4,)], 2), [(0,)], (-0.25,), [2])

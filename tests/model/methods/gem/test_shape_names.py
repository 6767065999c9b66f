"""The everyday names of regions, as the solvers produce them."""

from itertools import product

import numpy as np
import pytest

from gemviz.model import fit_gem
from tests.model.methods.gem.samples import rotation

TRIANGLE = [(2, 0), (-1, 1), (-2, -3)]


@pytest.mark.parametrize(
    ("others", "k", "shape"),
    [
        ([], 5, "whole plane"),
        ([(1, 2)], 5, "half-plane"),
        ([(1, 2)], 1, "disc"),
        (TRIANGLE, 3, "disc"),
        (TRIANGLE, 5, "parabola"),
        ([(1, 0), (-1, 0), (0, 2)], 5, "parabola"),
        ([(1, 2), (-2, -4)], 5, "strip"),
        ([(1, 2), (-1, -2)], 5, "strip"),
        ([(10, 0), (-10, 0), (0, 5), (0, -5), (6, 4), (-6, 4)], 5, "ellipse"),
    ],
)
def test_in_the_plane_at_any_angle_and_scale(fit_in_plane, others, k, shape):
    rng = np.random.default_rng(0)
    X, y = np.array([(0, 0), *others]), [0] + [1] * len(others)
    for turn in (np.eye(2), 1e-6 * rotation(rng, 2), 1e6 * rotation(rng, 2)):
        assert fit_in_plane(X @ turn, y, k).regions[0].shape == shape


@pytest.mark.parametrize(
    ("others", "k", "shape"),
    [
        ([], 9, "whole space"),
        ([(1, 2, 3)], 9, "half-space"),
        (list(product((-1, 2), repeat=3)), 4, "ball"),
        (list(product((-1, 1), repeat=3)), 9, "quadric"),
    ],
)
def test_in_space(others, k, shape):
    assert fit_gem([(0, 0, 0), *others], [0] + [1] * len(others), k).regions[0].shape == shape

"""What the algorithm does with the coincidences that the paper assumes away."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import UNKNOWN, fit_gem

ON_A_CIRCLE = [(5, 0), (-5, 0), (0, 5), (0, -5), (3, 4), (-3, 4), (4, -3), (-4, -3)]


def test_of_repeated_rows_the_first_stands_for_all(fit_in_plane):
    fit = fit_in_plane([(0, 0), (9, 0), (2, 0), (2, 0), (2, 0)], [0, 0, 1, 1, 1], 6)
    assert (fit.support, fit.n, fit.tied) == ((1, 2), 5, True)
    assert [region.base for region in fit.regions] == [0, 2, 1]


@pytest.mark.parametrize("k", [1, 3, 5])
def test_every_point_on_the_boundary_is_active_even_past_k(fit_in_plane, k):
    fit = fit_in_plane([(0, 0), *ON_A_CIRCLE, (6, 0)], [0] + [1] * 9, k)
    (region,) = fit.regions
    assert_allclose(region.A, np.eye(2) / 25, atol=1e-12)
    assert fit.support == tuple(range(1, 9))
    assert fit.tied
    assert not fit.complete


def test_more_than_five_points_on_an_ellipse_in_decimals(fit_in_plane):
    X = np.round(np.array([(0, 0), *ON_A_CIRCLE]) * (0.1, 0.3) + (7.3, 1.9), 1)
    fit = fit_in_plane(X, [0] + [1] * 8, 5)
    assert fit.regions[0].shape == "ellipse"
    assert fit.support == tuple(range(1, 9))
    assert (fit.predict(X[1:]) == UNKNOWN).all()


def test_a_near_miss_is_not_a_tie(fit_in_plane):
    fit = fit_in_plane([(0, 0), (1, -1), (1, 1), (1 + 1e-8, 0)], [0, 1, 1, 1], 3)
    assert fit.regions[0].active == (1, 2)
    assert not fit.tied


def test_a_point_of_the_same_label_on_the_boundary_stays_to_be_classified(fit_in_plane):
    fit = fit_in_plane([(0, 0), (1, 0), (1, 5)], [0, 1, 0], 9)
    assert [region.base for region in fit.regions] == [0, 1, 2]


@pytest.mark.parametrize("order", [1, -1])
def test_of_equally_far_points_the_largest_coordinates_become_the_base(fit_in_plane, order):
    others = [(-5, 0), (3, -4), (3, 4), (0, 5)][::order]
    fit = fit_in_plane([(0, 0), *others], [0, 1, 1, 1, 1], 20)
    assert fit.regions[1].origin.tolist() == [3, 4]


def test_a_twin_joins_the_support_and_its_place_answers_unknown(fit_in_plane):
    fit = fit_in_plane([(0, 0), (3, 0), (0, 0), (0, 0)], [0, 1, 1, 1], 2)
    assert (fit.support, fit.tied) == ((1, 2), True)
    assert fit.predict([(0, 0), (1e-9, 0), (2.9, 0)]).tolist() == [UNKNOWN, 0, 0]


def test_a_twin_that_fills_the_support_stops_the_fit(fit_in_plane):
    fit = fit_in_plane([(0, 0), (3, 0), (0, 0)], [0, 1, 1], 1)
    assert (fit.regions, fit.support, fit.complete) == ((), (2,), False)
    assert fit.predict([(0, 0), (1, 0)]).tolist() == [UNKNOWN, UNKNOWN]


@pytest.mark.parametrize(("k", "step"), [(3, "2c"), (4, "2b"), (5, "2b"), (6, "2a")])
def test_a_twin_takes_room_before_the_construction_is_chosen(fit_in_plane, k, step):
    assert fit_in_plane([(0, 0), (3, 0), (0, 0)], [0, 1, 1], k).regions[0].step == step


def test_twins_away_from_the_start_are_not_misclassified(fit_in_plane):
    X, y = [(0, 0), (2, 0), (2, 0), (5, 0)], [0, 0, 1, 1]
    fit = fit_in_plane(X, y, 9)
    assert fit.support == (1, 2)
    assert fit.predict(X).tolist() == [0, UNKNOWN, UNKNOWN, 1]


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("n", [1, 4])
def test_one_class_claims_all_of_space(dimension, n):
    fit = fit_gem(np.arange(n * dimension).reshape(n, dimension), [1] * n, 3)
    assert (len(fit.regions), fit.support, fit.complete) == (1, (), True)
    assert fit.predict([[-1e9] * dimension]).tolist() == [1]

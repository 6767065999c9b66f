import numpy as np
import pytest

from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.validation.mechanisms import MECHANISMS

X = np.array([(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)], dtype=float)
Y = np.array([0, 1, 1, 0, 1, 0, 0, 1])


def ideal(X, y, k):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    return ideal_fit(fit_gem(X, y, k), X, y)


def test_the_ball_is_open_and_ends_at_the_nearest_spare_row():
    fit = ideal(X, Y, 3)
    assert (fit.real.support, fit.support, fit.tied) == ((1, 5), (1, 3, 5), False)
    assert fit.ball.contains(np.array([(1.41, 0), (1.42, 0), (-1, 1)]).T).tolist() == [1, 0, 0]


def test_there_is_no_ball_once_k_is_used_up():
    assert ideal(X, Y, 1).ball is None


@pytest.mark.parametrize("k", [1, 5, 20, 39])
def test_the_k_support_rows_alone_give_the_same_classifier(k):
    X, y = Population(MECHANISMS["square"]).draw(40, np.random.default_rng(k))
    fit = ideal(X, y, k)
    rows = [0, *fit.support]
    again = ideal(X[rows], y[rows], k)
    assert again.support == tuple(range(1, k + 1))
    assert (again.ball is None) == (fit.ball is None)
    if fit.ball:
        np.testing.assert_allclose(again.ball.A, fit.ball.A)


def test_rows_that_share_the_balls_edge_or_centre_are_ties():
    assert ideal([(0, 0), (1, 0), (0, 1), (3, 3)], [0] * 4, 1).tied
    assert not ideal([(0, 0), (1, 0), (0, 1), (3, 3)], [0] * 4, 3).tied
    repeated = ideal([(0, 0), (0, 0), (3, 3)], [0] * 3, 1)
    assert (repeated.ball, repeated.tied) == (None, True)

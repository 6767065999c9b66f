"""Certifying a model made elsewhere, by its scores alone."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import special, stats

from gemviz.model import UNKNOWN
from gemviz.model.methods.holdout.method import LEARNER, HoldOut

GIVEN = HoldOut("given")
N, K, LEVEL = 101, 5, 1e-3


def margins(rows, rng):
    y = rng.integers(2, size=rows)
    return rng.normal(size=(rows, 1)) + y[:, None] - 0.5, y


def test_the_error_has_the_beta_law_and_rounded_scores_err_less():
    rng = np.random.default_rng(0)
    errors, rounded = [], []
    for _ in range(500):
        X, y = margins(N, rng)
        errors.append(special.ndtr(-GIVEN.fitter(X, y).fit(K).threshold - 0.5))
        fit = GIVEN.fitter(X.round(), y).fit(K)
        assert fit.equally_sure
        # The next whole number gets an answer, and the scores from half below it round to that.
        rounded.append(special.ndtr(-(np.floor(fit.threshold) + 0.5) - 0.5))
    law = stats.beta(K, N - K)
    assert stats.kstest(errors, law.cdf).pvalue > LEVEL
    assert stats.kstest(errors, stats.beta(K + 1, N - K - 1).cdf).pvalue < LEVEL
    assert stats.kstest(rounded, law.cdf, alternative="less").pvalue > LEVEL
    assert stats.kstest(rounded, law.cdf).pvalue < LEVEL


@pytest.mark.parametrize(
    ("scale", "written"),
    [
        ("margin", lambda X: X),
        ("margin", lambda X: np.hstack((-X, X))),
        ("probability", special.expit),
        ("probability", lambda X: special.expit(np.hstack((-X, X)))),
        ("percentage", lambda X: 100 * special.expit(X)),
    ],
)
def test_every_way_to_write_the_scores_gives_the_same_answers(scale, written):
    X, y = margins(300, np.random.default_rng(0))
    wrong = (X[1:, 0] > 0) != y[1:]
    threshold = np.sort(np.abs(X[1:, 0])[wrong])[-K]
    expected = np.where(np.abs(X[:, 0]) > threshold, X[:, 0] > 0, UNKNOWN)

    fitter = GIVEN.fitter(written(X), y)
    assert fitter.learned() == {"scale": scale}
    assert_array_equal(fitter.fit(K).predict(written(X)), expected)
    saved = json.loads(json.dumps(GIVEN.saved(fitter.fit(K))))
    restored = GIVEN.restored(saved, written(X).shape[1], 2)
    # One row alone would often suggest another scale.
    assert [restored.predict([row])[0] for row in written(X)] == expected.tolist()


def test_a_column_for_each_of_three_classes_and_row_0_does_not_count():
    X = np.array([[0, 0, 1], [0.7, 0.2, 0.1], [0.1, 0.8, 0.1], [0.2, 0.2, 0.6], [1, 0, 0]])
    fit = GIVEN.fitter(X, np.array([0, 1, 1, 2, 0])).fit(1)
    assert fit.support == (1,)
    assert fit.predict(X).tolist() == [2, UNKNOWN, 1, UNKNOWN, 0]


@pytest.mark.parametrize(
    ("columns", "classes", "message"),
    [
        (3, 2, "2 classes must be one column for each class, or one for .* got 3 columns"),
        (1, 3, "3 classes must be one column for each class, got 1 column"),
        (2, 3, "got 2 columns"),
    ],
)
def test_a_wrong_number_of_columns_is_refused(columns, classes, message):
    with pytest.raises(ValueError, match=message):
        GIVEN.fitter(np.zeros((9, columns)), np.arange(9) % classes).fit(1)
    with pytest.raises(ValueError, match=message):
        GIVEN.restored({"scale": "margin", "threshold": 0}, columns, classes)


def test_it_sets_nothing_aside_and_is_not_offered():
    assert (GIVEN.default_set_aside, HoldOut().default_set_aside) == (0, 1 / 3)
    assert list(LEARNER.offered) == ["logistic", "svm", "trees"]

"""Scores become answers at a cost of rows × classes, and in memory that grows with the rows."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from gemviz.model import UNKNOWN
from gemviz.model.methods.coverage import BoxCoverage, Coverage
from gemviz.model.methods.holdout.learners import NEVER, LinearScorer
from gemviz.model.methods.holdout.method import HoldOutFit
from gemviz.model.methods.rating import Rating
from gemviz.model.work import completed


def random_scorer(features, classes):
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(features, classes))
    return LinearScorer(np.zeros(features), np.ones(features), weights, rng.normal(size=classes))


def random_rows(rows, features):
    return np.random.default_rng(1).normal(size=(rows, features))


def by_definition(logits):
    """Return each class's log odds against all the others, and its lead over the best of them."""
    sureness = np.empty_like(logits)
    leads = np.empty_like(logits)
    for label in range(logits.shape[1]):
        others = np.delete(logits, label, axis=1)
        sureness[:, label] = logits[:, label] - special.logsumexp(others, axis=1)
        leads[:, label] = logits[:, label] - others.max(axis=1)
    return sureness, leads


@pytest.mark.parametrize("classes", [2, 3, 40])
@pytest.mark.parametrize("spread", [1, 1000])
def test_the_sureness_is_the_log_of_the_odds(classes, spread, monkeypatch):
    monkeypatch.setattr("gemviz.model.methods.rating.ROWS_AT_ONCE", 7)
    scorer = random_scorer(3, classes)
    X = spread * random_rows(100, 3)
    logits = X @ scorer.weights + scorer.offsets
    sureness, leads = by_definition(logits)

    rating = scorer.rate(X)
    assert_array_equal(rating.top, logits.argmax(axis=1))
    assert_allclose(rating.sureness, sureness.max(axis=1), rtol=1e-10)
    assert_allclose(scorer.class_scores(X), np.hstack((sureness, leads)), rtol=1e-10)


def test_of_classes_that_score_the_same_the_first_is_on_top():
    scorer = LinearScorer(np.zeros(1), np.ones(1), np.zeros((1, 4)), np.array([NEVER, 2, 2, 2]))
    fit = HoldOutFit(0, 0, (), scorer, -np.inf)
    X = np.zeros((1, 1))
    assert scorer.rate(X).sureness == pytest.approx([np.log(1 / 2)])
    assert fit.predict(X).tolist() == [1]
    assert (fit.leads(scorer.class_scores(X)) > 0).tolist() == [[False, True, False, False]]


def test_a_given_top_class_is_rated_even_if_it_is_not_the_best():
    rating = Rating.of(np.log([[0.2, 0.5, 0.3]]), top=np.array([0]))
    assert rating.top.tolist() == [0]
    assert rating.sureness == pytest.approx([np.log(0.2 / 0.8)])


@pytest.mark.parametrize("threshold", [0.5, np.array([-np.inf, 0, 1, 2])])
def test_a_lead_is_positive_just_where_its_class_is_the_answer(threshold):
    fit = HoldOutFit(0, 0, (), random_scorer(2, 4), threshold)
    X = 2 * random_rows(500, 2)
    answers = fit.predict(X)
    assert UNKNOWN in answers
    assert len(set(answers)) > 2
    assert_array_equal(fit.leads(fit.scorer.class_scores(X)) > 0, answers[:, None] == range(4))


def test_no_rows_get_no_answers():
    fit = HoldOutFit(0, 0, (), random_scorer(2, 3), 0.0)
    assert fit.predict(np.empty((0, 2))).tolist() == []


@pytest.mark.parametrize(("features", "classes"), [(2, 500), (500, 2)])
@pytest.mark.parametrize(
    "answer",
    [
        lambda fit, X: fit.predict(X),
        lambda fit, X: completed(Coverage(X).follow(fit)),
        lambda fit, X: completed(BoxCoverage(X).follow(fit)),
    ],
    ids=["predict", "coverage", "box"],
)
def test_answering_holds_neither_all_scores_nor_a_copy_of_the_rows(
    features, classes, answer, monkeypatch
):
    monkeypatch.setattr("gemviz.model.methods.rating.CELLS_AT_ONCE", 20_000)
    monkeypatch.setattr("gemviz.model.methods.coverage.BLOCK_CELLS", 20_000)
    fit = HoldOutFit(0, 0, (), random_scorer(features, classes), 0.0)
    X = random_rows(8000, features)
    tracemalloc.start()
    try:
        answer(fit, X)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # All the scores, or a copy of the rows, would take 32 MB.
    assert peak < 3_000_000

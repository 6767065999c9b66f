"""Rows that a learner is equally sure of are ordered by a second score, which keeps the law."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from gemviz.model import UNKNOWN, HoldOutClassifier
from gemviz.model.estimators.hashing import row_hashes
from gemviz.model.methods.base import Rows
from gemviz.model.methods.holdout.fit import Mistakes, fit_with
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.rating import Rating

N, K, TRIALS, LEVEL = 101, 5, 300, 1e-3


def sample(rows, rng):
    y = rng.integers(2, size=rows)
    return Rows(rng.normal(size=(rows, 2)) + y[:, None], y)


NEW = sample(20_000, np.random.default_rng(10**6))


def error_of(answers):
    return np.mean((answers != UNKNOWN) & (answers != NEW.y))


def p_value(errors, k):
    return stats.kstest(errors, stats.beta(k, N - k).cdf).pvalue


@pytest.mark.slow
def test_a_decision_tree_answers_with_the_beta_law():
    errors = []
    for seed in range(TRIALS):
        model = HoldOutClassifier(DecisionTreeClassifier(random_state=0), K)
        model.fit(*sample(150, np.random.default_rng(seed)))
        errors.append(error_of(model.predict(NEW.X)))
    assert model.n_ == N
    assert p_value(errors, K) > LEVEL > p_value(errors, K + 1)


def test_the_trees_have_the_beta_law_only_with_their_tiebreak():
    rng = np.random.default_rng(0)
    # So few rows leave the trees a handful of values.
    aside = sample(6, rng)
    scorer = HoldOut("trees").fitter(*aside, aside=aside).fit(1).scorer
    new = scorer.rate(NEW.X)
    errors, unbroken = [], []
    for _ in range(TRIALS):
        X, y = sample(N, rng)
        rating = scorer.rate(X)
        fit = fit_with(scorer, Mistakes.of(rating, y), N, K)
        assert not fit.equally_sure
        errors.append(error_of(fit.answers(new)))
        control = fit_with(scorer, Mistakes.of(rating._replace(tiebreaks=None), y), N, K)
        unbroken.append(error_of(control.answers(new._replace(tiebreaks=None))))
    assert p_value(errors, K) > LEVEL > max(p_value(errors, K + 1), p_value(unbroken, K))


def test_the_trees_err_on_k_minus_one_rows_in_any_batch_and_their_picture_agrees():
    rng = np.random.default_rng(0)
    X, y = sample(200, rng)
    fitter = HoldOut("trees").fitter(X, y, aside=sample(6, rng))
    for k in (1, 7, 20):
        fit = fitter.fit(k)
        answers = fit.predict(X)
        assert ((answers != UNKNOWN) & (answers != y))[1:].sum() == k - 1
        assert [fit.predict([row])[0] for row in X] == answers.tolist()
        assert_array_equal(fit.leads(fit.scorer.class_scores(X)) > 0, answers[:, None] == range(2))


@pytest.mark.parametrize("sureness", [0.0, np.log(7 / 3), 690.7755])
def test_rounding_errors_do_not_decide_a_tie(sureness):
    rng = np.random.default_rng(0)
    tiebreaks, wrong = rng.random(50), np.ones(50, np.intp)

    def rating():
        noise = 1e-15 * (1 + sureness) * rng.normal(size=50)
        return Rating(np.zeros(50, np.intp), sureness + noise).with_tiebreaks(tiebreaks)

    fit = fit_with(None, Mistakes.of(rating(), wrong), 50, 10)
    assert_array_equal(fit.answers(rating()) == 0, tiebreaks > np.sort(tiebreaks[1:])[-10])


def test_equal_rows_stay_tied_and_only_lower_the_error():
    rng = np.random.default_rng(0)
    X, y = sample(300, rng)
    fit = HoldOut("trees").fitter(X.round(), y, aside=sample(30, rng)).fit(20)
    answers = fit.predict(X.round())
    assert fit.equally_sure
    assert ((answers != UNKNOWN) & (answers != y))[1:].sum() < 20


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X.astype(np.int8),
        lambda X: X.astype(object),
        lambda X: np.where(X == 0, -0.0, X),
        np.ndarray.tolist,
        pd.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
    ],
)
def test_a_hash_does_not_depend_on_the_container(form):
    X = np.random.default_rng(0).integers(-1, 3, size=(40, 5)).astype(float)
    assert_array_equal(row_hashes(form(X), 0), row_hashes(X, 0))


def test_a_hash_does_not_depend_on_the_type_that_a_batch_gives_a_column():
    rows = [[1, "a", pd.Timestamp("2020-01-01")], [None, "b", None], [2, None, None]]
    alone = [row_hashes(pd.DataFrame([row]), 0)[0] for row in rows]
    assert row_hashes(pd.DataFrame(rows), 0).tolist() == alone
    assert row_hashes(pd.DataFrame(rows).convert_dtypes(), 0).tolist() == alone
    assert row_hashes(rows, 0).tolist() == alone


@pytest.mark.slow
def test_a_hash_is_the_same_in_another_process():
    rows = ["some text", ["a", "list"], {"a": 1, "b": "x"}, {"one", "two", "three"}, b"bytes"]
    code = f"from gemviz.model.estimators.hashing import *; print(row_hashes({rows}, 3).tolist())"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == str([float(row_hashes([row], 3)[0]) for row in rows])


@pytest.mark.parametrize(
    "X",
    [
        np.indices((2,) * 10).reshape(10, -1).T,
        sparse.eye(1000),
        [f"text {number}" for number in range(1000)],
        [{"word": str(number)} for number in range(1000)],
    ],
    ids=["flags", "sparse", "texts", "mappings"],
)
def test_hashes_of_similar_rows_are_distinct_uniform_and_seeded(X):
    hashes = row_hashes(X, 0)
    assert len(np.unique(hashes)) == len(hashes)
    assert stats.kstest(hashes, "uniform").pvalue > LEVEL
    assert stats.pearsonr(hashes, row_hashes(X, 1)).pvalue > LEVEL


def test_columns_that_are_found_by_name_may_come_in_any_order():
    X, y = sample(300, np.random.default_rng(0))
    frame = pd.DataFrame(X, columns=["u", "v"])
    by_name = make_column_transformer(("passthrough", ["u", "v"]))
    tree = make_pipeline(by_name, DecisionTreeClassifier(random_state=0))
    model = HoldOutClassifier(tree, 20).fit(frame, y)
    answers = model.predict(frame)
    assert set(answers) == {UNKNOWN, 0, 1}
    assert_array_equal(model.predict(frame[["v", "u"]].assign(note="new")), answers)

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gemviz.model import UNKNOWN, GEMClassifier, HoldOutClassifier, compression_bound
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.encoding import Encoding, View
from gemviz.model.data.frames import columns_of
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import aside_rows
from gemviz.model.data.schema import Feature
from gemviz.model.methods.base import Rows
from gemviz.model.methods.holdout.learners import LEARNERS
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from gemviz.model.validation.verdict import verdict_of
from tests.model.estimators.test_estimator import failed_checks
from tests.model.methods.holdout import holdout_survey as survey
from tests.running import run_trials

X, Y = Population(MECHANISMS["trio"], 0.05).draw(600, np.random.default_rng(0))
NEW = np.random.default_rng(1).normal(size=(500, 2)) * 2
ASIDE = aside_rows(600, 1 / 3, 0)
OTHERS = np.delete(np.arange(600), ASIDE)


@pytest.mark.slow
@pytest.mark.parametrize("trial", [survey.hold_out, survey.gem_in_the_view])
def test_the_law_holds_and_that_for_one_more_does_not(trial):
    _, own, other = survey.p_values(trial, 300)
    assert own > survey.LEVEL > other


def test_learning_and_certifying_on_the_same_rows_is_caught():
    mean, own, _ = survey.p_values(survey.same_rows_twice, 60)
    assert own < 1e-6
    assert mean > survey.K / survey.N


@pytest.mark.parametrize("classes", [2, 3])
def test_it_answers_where_scikit_learn_is_surer_than_at_its_kth_surest_mistake(classes):
    y = Y % classes
    learner = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[ASIDE], y[ASIDE])
    chances = learner.predict_proba(X[OTHERS])
    threshold = np.sort(chances.max(axis=1)[chances.argmax(axis=1) != y[OTHERS]])[-12]
    sure = learner.predict_proba(NEW).max(axis=1) > threshold
    assert 0.05 < sure.mean() < 0.95
    for estimator in (None, clone(learner)):
        model = HoldOutClassifier(estimator, 12).fit(X, y)
        assert model.predict(NEW).tolist() == np.where(sure, learner.predict(NEW), -1).tolist()
        assert np.isin(model.predict(X[OTHERS]), [-1]).any()
        answers = model.predict(X[OTHERS])
        assert ((answers != -1) & (answers != y[OTHERS])).sum() == 11
        assert model.bound_ == pytest.approx(stats.beta(12, 401 - 12).ppf(0.95))
        assert (model.n_, model.rows_[1:].tolist()) == (401, OTHERS.tolist())
        level = 1 - 0.05 / (classes + 2)
        assert model.certificate_.wrong == pytest.approx(
            compression_bound(400, 12, confidence=level)
        )


def test_with_fewer_than_k_mistakes_it_answers_everywhere_at_clopper_and_pearsons_bound():
    model = HoldOutClassifier(k=200).fit(X, Y)
    wrong = int((model.predict(X[OTHERS]) != Y[OTHERS]).sum())
    exact = stats.binomtest(wrong, 400, alternative="less").proportion_ci(0.95).high
    assert -1 not in model.predict(NEW)
    assert model.bound_ == pytest.approx(exact)


def test_a_trained_estimator_is_certified_as_it_is():
    forest = RandomForestClassifier(10, random_state=0).fit(X[:200], Y[:200])
    trees = forest.estimators_
    model = clone(HoldOutClassifier(FrozenEstimator(forest), 30, set_aside=0)).fit(X[200:], Y[200:])
    answers = model.predict(NEW)
    assert (model.n_, forest.estimators_ is trees) == (401, True)
    assert 0 < (answers == -1).mean() < 1
    assert ((answers == forest.predict(NEW)) | (answers == -1)).all()
    with pytest.raises(ValueError, match="needs a trained estimator"):
        HoldOutClassifier(LogisticRegression(), set_aside=0).fit(X, Y)


@pytest.mark.parametrize("estimator", [RidgeClassifier(), DummyClassifier()])
def test_any_classifier_errs_on_fewer_than_k_of_the_rows(estimator):
    model = pickle.loads(pickle.dumps(HoldOutClassifier(estimator, 10).fit(X, Y)))
    answers = model.predict(X[OTHERS])
    assert ((answers != -1) & (answers != Y[OTHERS])).sum() < 10


def test_an_estimator_gets_its_input_as_it_is():
    texts = [f"{'good' if label else 'bad'} thing{row % 7}" for row, label in enumerate(Y > 0)]
    model = HoldOutClassifier(make_pipeline(CountVectorizer(), MultinomialNB()), 3)
    assert model.fit(texts, Y > 0).predict(["so good", "so bad"]).tolist() == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("estimator", [HoldOutClassifier(), GEMClassifier(set_aside=0.2)], ids=str)
def test_scikit_learns_checks(estimator):
    assert failed_checks(estimator) <= {"check_classifiers_train"}


def rare_sample(rng, n):
    y = rng.random(n) < 0.04
    return rng.normal(size=(n, 1)) + 2.5 * y[:, None], np.where(y, "sick", "well")


@pytest.mark.slow
def test_a_risk_for_each_class_is_kept_and_the_certificate_covers_a_class_that_is_not_named():
    places = special.ndtri((np.arange(4000) + 0.5) / 4000)[:, None]
    missed, alarms, plain = [], [], []
    for seed in range(100):
        X, y = rare_sample(np.random.default_rng(seed), 3000)
        model = HoldOutClassifier(risk={"sick": 0.1}).fit(X, y)
        missed.append(np.mean(model.predict(places + 2.5) == "well"))
        alarms.append(np.mean(model.predict(places) == "sick") <= model.certificate_.wrong)
        assert model.bound_by_class_["sick"] <= 0.1
        assert model.bound_ == max(model.certificate_.wrong_by_class.values())
    for seed in range(5):
        model = HoldOutClassifier(risk=0.1).fit(*rare_sample(np.random.default_rng(seed), 3000))
        plain.append(np.mean(model.predict(places + 2.5) == "well"))
    over = int((np.array(missed) > 0.1).sum())
    assert stats.binomtest(over, 100, 0.05, alternative="greater").pvalue > 0.01
    assert min(plain) > 0.2
    assert all(alarms)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"risk": {0: 0.01}}, r"class 0 needs 299 of its rows besides those set aside, got 1\d\d"),
        ({"risk": {7: 0.1}}, "must name some of the classes"),
        ({"set_aside": 1}, "set_aside must lie from 0 to below 1, got 1"),
        ({"set_aside": 0}, "needs a trained estimator"),
        ({"k": 401}, "from 1 to 400"),
    ],
)
def test_errors_name_the_rule(options, message):
    with pytest.raises(ValueError, match=message):
        HoldOutClassifier(**options).fit(X, Y)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_learner_that_saw_one_class_or_missed_one(learner):
    for seen in ([1], [0, 2]):
        aside = Rows(*(part[np.isin(Y, seen)][:40] for part in (X, Y)))
        fit = HoldOut(learner).fitter(X, Y, aside=aside).fit(599)
        assert set(fit.predict(NEW)) == set(seen)


def blank_rows(rows, features, classes):
    """Make rows of any size that take no memory."""
    return Rows(np.broadcast_to(0.0, (rows, features)), np.arange(rows) % classes)


@pytest.mark.parametrize(
    ("learner", "size", "message"),
    [
        ("svm", (1000, 2, 500), "at most 100 classes, but .* have 500: use the logistic learner"),
        ("trees", (1000, 2, 101), "at most 100 classes, but .* have 101: use the logistic"),
        ("trees", (100, 2001, 10), "20,000 features × classes, .* 2,001 × 10: use the logistic"),
        ("trees", (200_001, 100, 100), "2,000,000,000 rows × features × classes, .* the logistic"),
        ("logistic", (200_001, 2, 1000), "200,000,000 rows × classes, .* set fewer rows aside"),
        ("logistic", (1000, 10_001, 1000), "10,000,000 features × classes, .* fewer features"),
        ("svm", (200_001, 2, 1000), "no learner takes more"),
    ],
)
def test_a_learner_refuses_a_size_that_it_cannot_cope_with(learner, size, message):
    rows = blank_rows(*size)
    with pytest.raises(ValueError, match=message):
        HoldOut(learner).fitter(*rows, aside=rows).fit(1)


@pytest.mark.parametrize(("learner", "classes"), [("svm", 100), ("logistic", 200)])
def test_a_learner_tells_many_classes_apart(learner, classes):
    y = np.arange(2 * classes) % classes
    rows = Rows(np.eye(classes)[y], y)
    fit = HoldOut(learner).fitter(*rows, aside=rows).fit(1)
    assert fit.predict(np.eye(classes)).tolist() == list(range(classes))


def test_a_run_with_too_few_mistakes_is_one_sided_and_the_shifted_control_fails():
    easy = Experiment(
        MechanismSource(Population(MECHANISMS["gaussians"]), 60), 20, method=HoldOut()
    )
    verdict = verdict_of(easy, run_trials(easy, 30), 0.95)
    assert (verdict.p_value, verdict.passed) == (None, True)
    control = Experiment(MechanismSource(easy.source.population, 300), 10, 0, SHIFTED, HoldOut())
    assert not verdict_of(control, run_trials(control, 100), 0.95).passed


def messy_frame(rows):
    colour = pd.Series(np.array(["red", "green", "blue"])[Y[rows]], dtype="string")
    frame = pd.DataFrame({"u": X[rows, 0], "v": 1000 * X[rows, 1], "colour": colour})
    frame.loc[::7, "u"], frame.loc[::5, "colour"] = np.nan, pd.NA
    return frame


def coordinates(model, frame):
    """Return what a fitted estimator makes of rows before it classifies them."""
    rows = model._intake.schema.read(columns_of(frame), np.arange(len(frame)) + 1)
    return model._intake.coordinates(rows.X)


@pytest.mark.parametrize(
    "model",
    [
        GEMClassifier(12, view="learned"),
        GEMClassifier(12, standardise=True, ladder="spheres"),
        HoldOutClassifier(k=12),
    ],
    ids=str,
)
def test_all_is_learned_from_the_rows_set_aside_alone(model):
    # The colour is a copy of the label, and would be left out.
    model = clone(model).set_params(features=["u", "v", "colour"])
    frame, spoiled = messy_frame(np.arange(600)), messy_frame(np.arange(600))
    spoiled.loc[OTHERS, "u"] += 50
    spoiled.loc[OTHERS, "colour"] = "pink"
    first, second = (clone(model).fit(each, Y) for each in (frame, spoiled))
    assert np.array_equal(coordinates(first, frame), coordinates(second, frame))
    assert first.rows_[0] == second.rows_[0] in ASIDE
    assert not first.certificate_.approximate
    assert first.score(frame, Y) > 0.2
    with pytest.warns(UserWarning, match="400 of 600 are unfamiliar"):
        assert set(first.predict(spoiled)[OTHERS]) == {UNKNOWN}
    other_units = clone(model).fit(frame.assign(v=frame.v / 1024), Y)
    assert (other_units.predict(frame.assign(v=frame.v / 1024)) == first.predict(frame)).all()


def test_gaps_get_the_median_or_the_commonest_and_an_unseen_category_gets_zeros():
    table = np.array([[1, 0], [2, 2], [9, 2], [np.nan, np.nan]])
    features = (Feature("size"), Feature("colour", "category", ("red", "green", "blue")))
    encoding = Encoding.learned(Dataset(table, np.zeros(4, int), features), with_view=False)
    new = np.array([[np.nan, np.nan], [5, 1], [5, 0]])
    assert encoding.apply(new).tolist() == [[2, 0, 1], [5, 0, 0], [5, 1, 0]]
    assert encoding.unseen(new).tolist() == [[False, False], [False, True], [False, False]]


def test_the_first_axis_is_fishers_and_the_second_is_uncorrelated_with_it():
    rng = np.random.default_rng(0)
    mixing, y = rng.normal(size=(4, 4)), rng.integers(2, size=20_000)
    table = (rng.normal(size=(20_000, 4)) + np.outer(y, [2, 0, 0, 0])) @ mixing
    places = View.learned(table, y).apply(table)
    assert np.cov(places.T, bias=True) == pytest.approx(np.eye(2), abs=1e-9)
    assert abs(np.corrcoef(places[:, 0], (table @ np.linalg.inv(mixing))[:, 0])[0, 1]) > 0.99


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(2, 6), st.integers(1, 4))
def test_a_view_of_any_small_table_is_finite(seed, rows, features, classes):
    rng = np.random.default_rng(seed)
    table = rng.integers(rng.integers(1, 4), size=(rows, features)).astype(float)
    assert np.isfinite(View.learned(table, rng.integers(classes, size=rows)).apply(table + 1)).all()


def test_one_more_row_changes_little_of_the_rows_set_aside():
    assert len(ASIDE) == 200
    assert len(np.setdiff1d(ASIDE, aside_rows(601, 1 / 3, 0))) <= 1
    assert len(np.setdiff1d(ASIDE, aside_rows(600, 1 / 3, 1))) > 100

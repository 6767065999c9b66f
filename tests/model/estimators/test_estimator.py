import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from gemviz.model import UNKNOWN, ErrorLaw, GEMClassifier, fit_gem, largest_k
from tests.model.methods.gem import samples

X, Y = samples.shells(np.random.default_rng(0), 200, 2)
ANSWERS = fit_gem(X, Y, 12).predict(X)


def failed_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    return {result["check_name"] for result in results if result["status"] == "failed"}


def test_the_defaults_pass_every_check_of_scikit_learn():
    assert not failed_checks(GEMClassifier())


def test_a_small_k_fails_only_the_check_of_accuracy():
    assert failed_checks(GEMClassifier(k=1, ladder="balls")) == {"check_classifiers_train"}


@pytest.mark.parametrize(
    ("classes", "unknown"),
    [
        ([0, 1], -1),
        ([-1, 1], -2),
        ([False, True], -1),
        (np.array([3, 255], np.uint8), -1),
        ([1.0, 2.0], -1),
        (["a", "b"], "unknown"),
        (["known", "unknown"], "unknown?"),
    ],
)
def test_any_two_labels_and_a_value_for_unknown(classes, unknown):
    y = np.asarray(classes)[Y]
    model = GEMClassifier(12).fit(X, y)
    expected = [[*classes, unknown][answer] for answer in ANSWERS]
    assert (model.unknown_, model.predict(X).tolist()) == (unknown, expected)
    assert confusion_matrix(y, model.predict(X)).shape == (3, 3)
    assert model.score(X, y) == (ANSWERS != UNKNOWN).mean()


@pytest.mark.parametrize("unknown", ["?", np.nan, 9])
def test_a_chosen_unknown_leaves_the_classes_as_they_are(unknown):
    model = GEMClassifier(12, unknown=unknown).fit(X, Y)
    answers, answered = model.predict(X), ANSWERS != UNKNOWN
    assert answers[answered].tolist() == Y[answered].tolist()
    np.testing.assert_equal(answers[~answered][0], unknown)
    assert model.score(X, Y, sample_weight=answered) == 1 > model.score(X, Y)


def test_a_risk_chooses_k():
    model = GEMClassifier(risk=0.1, confidence=0.99, ladder="spheres").fit(X, Y)
    assert model.k_ == len(model.gem_.support) == largest_k(200, risk=0.1, confidence=0.99)
    assert model.bound_ == ErrorLaw(200, model.k_).bound(0.99) <= 0.1
    assert model.gem_.ladder == "spheres"


def test_data_frames_in_a_pipeline_that_is_cloned_and_pickled():
    frame, labels = pd.DataFrame(X, columns=["u", "v"]), pd.Series(Y).map({0: "in", 1: "out"})
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), GEMClassifier(12))
    fitted = pickle.loads(pickle.dumps(clone(pipeline).fit(frame, labels)))
    scaled = StandardScaler().fit_transform(X)
    expected = np.array(["in", "out", "unknown"])[fit_gem(scaled, Y, 12).predict(scaled)]
    assert fitted.predict(frame).tolist() == expected.tolist()
    assert fitted[-1].feature_names_in_.tolist() == ["u", "v"]


def test_cross_validation_counts_right_answers():
    expected = [
        (fit_gem(X[train], Y[train], 12).predict(X[test]) == Y[test]).mean()
        for train, test in KFold(4).split(X)
    ]
    assert cross_val_score(GEMClassifier(12), X, Y, cv=KFold(4)).tolist() == expected


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"k": 200}, Y, "k must be a whole number from 1 to 199, got 200"),
        ({"k": 3, "risk": 0.1}, Y, "either k or risk, got k=3 and risk=0.1"),
        ({"risk": 0.01}, Y, "needs at least 300 rows, got 200"),
        ({"confidence": 95}, Y, "confidence must lie strictly between 0 and 1, got 95"),
        ({"unknown": 1}, Y, r"unknown must be .* other than the classes \[0, 1\], got 1"),
    ],
)
def test_errors_name_the_rule(options, y, message):
    with pytest.raises(ValueError, match=message):
        GEMClassifier(**options).fit(X, y)


@pytest.mark.slow
def test_importing_and_fitting_in_the_plane_load_nothing_heavy():
    script = """
import sys
import gemviz.model
for ladder in ("ellipsoids", "axis-aligned", "spheres", "balls"):
    X = [(0, 0), (2, 0), (-2, 0), (0, 1), (0, -1), (3, 3)]
    gemviz.model.fit_gem(X, [0, 1, 1, 1, 1, 0], 5, ladder=ladder)
assert "GEMClassifier" in dir(gemviz.model) and not hasattr(gemviz.model, "Gem")
print(*{"numpy", "sklearn", "cvxpy", "PySide6"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["numpy"]


def test_any_k_widens_the_bound_and_lowers_the_k_for_a_risk():
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = X[:, 0] > 0
    assert GEMClassifier(k=10, any_k=True).fit(X, y).bound_ == pytest.approx(0.1198, abs=1e-4)
    ks = [GEMClassifier(risk=0.12, any_k=any_k).fit(X, y).k_ for any_k in (True, False)]
    assert ks[0] == 10 < ks[1]


def test_ties_that_push_the_bound_past_the_risk_are_told():
    # All eight rows of the other label are equally far from row 0.
    points = np.vstack((np.zeros((22, 8)), np.eye(8)))
    with pytest.warns(UserWarning, match="risk of 20% is not met: ties gave 8 support points"):
        model = GEMClassifier(risk=0.2).fit(points, points.any(axis=1))
    assert not model.risk_met_
    assert model.bound_ == pytest.approx(stats.beta(8, 22).ppf(0.95))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("goal", [{"risk": 0.2}, {"k": 5}])
def test_a_risk_that_is_met_or_absent_brings_no_warning(goal):
    assert GEMClassifier(**goal).fit(X, Y).risk_met_

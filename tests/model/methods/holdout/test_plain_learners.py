"""Trained learners as plain JSON: the trees against scikit-learn, saving, and damage."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier

from gemviz.model.methods.base import Rows
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.learners import LEARNERS
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.holdout.projection import Projection
from gemviz.model.methods.holdout.trees import scorer_of_boosting


def sample(rows, classes, seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    return Rows((rng.normal(size=(rows, 3)) + y[:, None]).round(1), y)


def through_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


ROWS, ASIDE, NEW = sample(300, 3, 0), sample(12, 3, 1), sample(2000, 3, 2)


@pytest.mark.parametrize(("rows", "classes"), [(400, 2), (400, 3), (10, 2)])
def test_the_trees_score_exactly_as_scikit_learn_does(rows, classes):
    X, y = sample(rows, classes, 0)
    learner = HistGradientBoostingClassifier(max_iter=30, max_depth=6).fit(X, y)
    scorer = scorer_of_boosting(learner, np.zeros(classes), Projection.learned(X))
    on_cuts = np.concatenate([tree.cuts for tree in scorer.trees])[:, None].repeat(3, axis=1)
    for places in (NEW.X, NEW.X[:1], np.asfortranarray(NEW.X), on_cuts):
        expected = learner.decision_function(places).reshape(len(places), -1)
        assert_array_equal(scorer.logits(places)[:, -expected.shape[1] :], expected)


@pytest.mark.parametrize("learner", ["logistic", "trees"])
def test_a_saved_fit_gives_the_same_answers(learner):
    method = HoldOut(learner)
    fitter = method.fitter(*ROWS, aside=ASIDE)
    by_class = [
        fitter.fit_by_class(risks, "abc", 0.9).classifier for risks in ({0: 0.1}, {0: 0.1, 2: 0.2})
    ]
    for fit in (fitter.fit(10), fitter.fit(299), *by_class):
        restored = method.restored(through_json(method.saved(fit)), 3, 3)
        assert_array_equal(restored.predict(NEW.X), fit.predict(NEW.X))


def test_a_logistic_model_keeps_its_keys():
    saved = HoldOut().saved(HoldOut().fitter(*ROWS, aside=ASIDE).fit(10))
    assert list(saved) == ["centre", "scales", "weights", "offsets", "threshold"]


@pytest.mark.parametrize("learner", ["logistic", "trees"])
def test_what_was_learned_replaces_training(learner, monkeypatch):
    first = HoldOut(learner).fitter(*ROWS, aside=ASIDE)
    learned = through_json(first.learned())
    monkeypatch.delitem(LEARNERS, learner)
    second = HoldOut(learner).fitter(*ROWS, aside=ASIDE, learned=learned)
    assert second.learned() == learned
    assert second.fit(10).support == first.fit(10).support
    assert_array_equal(second.fit(10).predict(NEW.X), first.fit(10).predict(NEW.X))
    with pytest.raises(ValueError, match="must be"):
        HoldOut(learner).fitter(ROWS.X[:, :2], ROWS.y, aside=ASIDE, learned=learned)


def test_gem_and_the_svm_have_nothing_to_store():
    assert Gem().fitter(*ROWS).learned() is None
    assert HoldOut("svm").fitter(*ROWS, aside=ASIDE).learned() is None


def model_with(tree=(), **changes):
    stump = {
        "label": 1,
        "features": [0, 0, 0],
        "cuts": [0.5, 0, 0],
        "left": [1, 0, 0],
        "right": [2, 0, 0],
        "values": [0, -1, 2],
    }
    return {
        "offsets": [0, 0],
        "trees": [stump | dict(tree)],
        "tiebreak": {"centre": [0], "weights": [1]},
        "threshold": 1,
        "tie_threshold": -3,
    } | changes


def test_a_model_written_by_hand_is_read_as_described():
    fit = HoldOut("trees").restored(model_with(), 1, 2)
    assert fit.predict([[-4], [-2], [0.5], [0.6]]).tolist() == [-1, 0, 0, 1]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (model_with({"left": [1, 1, 0], "right": [2, 2, 0]}), "cycle"),
        (model_with({"left": [1, 2, 1], "right": [2, 2, 1]}), "cycle"),
        (model_with({"left": [0, 0, 0]}), "cycle"),
        (model_with({"right": [3, 0, 0]}), "right children must be 3 whole numbers from 0 to 2"),
        (model_with({"left": [-1, 0, 0]}), "left children"),
        (model_with({"features": [1, 0, 0]}), "features"),
        (model_with({"features": [10**30, 0, 0]}), "features"),
        (model_with({"cuts": [0.5]}), "cuts"),
        (model_with({"values": []}), "nodes"),
        (model_with({"values": [0, 1e308, 0]}), "values"),
        (model_with({"label": 2}), "label"),
        (model_with(offsets=[0, 0, 0]), "scored classes"),
        (model_with(tiebreak={"centre": [0, 0], "weights": [1]}), "centre"),
        (model_with(threshold=[1]), "thresholds must be 2"),
        (model_with(trees="oak"), "trees"),
    ],
)
def test_damage_is_refused(saved, message):
    with pytest.raises(ValueError, match=message):
        HoldOut("trees").restored(saved, 1, 2)

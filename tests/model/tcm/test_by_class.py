import pickle

import numpy as np
import pytest
from scipy import special

from gemviz.model import Measure, OnlineTcm, TCMClassifier, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.measures import (
    KnownDistribution,
    NearestNeighbourRatio,
    SvmMultiplier,
    UniversalMeasure,
    UniversalOnLine,
    nearest,
)
from gemviz.model.tcm.measures.base import rank_newcomer
from gemviz.model.tcm.online import p_value_field
from gemviz.model.validation.mechanisms import MECHANISMS


class FirstFeature(Measure):
    def scores(self, X, y):
        return X[:, 0] * (y + 1)


def by_definition(measure, X, y, label, tau):
    """The p-value of `label` for the last row of `X`, from all the scores."""
    labels = np.append(y, label)
    scores = measure.scores(X, labels)
    peers = [score for score, own in zip(scores, labels, strict=True) if own == label]
    return (sum(score > peers[-1] for score in peers) + tau * peers.count(peers[-1])) / len(peers)


@pytest.mark.parametrize(
    ("measure", "features", "labels", "steps"),
    [
        (NearestNeighbourRatio(), 2, 3, 40),
        (UniversalMeasure(), 2, 3, 25),
        (UniversalOnLine(k=3), 1, 3, 16),
        (KnownDistribution(Population(MECHANISMS["gaussians"])), 2, 2, 25),
        (FirstFeature(), 2, 3, 25),
        pytest.param(SvmMultiplier(), 2, 2, 10, marks=pytest.mark.slow),
    ],
)
def test_p_values_follow_the_definition_with_ties(measure, features, labels, steps):
    rng = np.random.default_rng(0)
    X = rng.integers(-2, 3, (steps, features)).astype(float)
    y = rng.integers(labels, size=steps)
    run = run_tcm(X, y, measure=measure, labels=range(labels), by_class=True)
    tcm = OnlineTcm(range(labels), measure=measure, by_class=True)
    for step, tau in enumerate(run.taus):
        seen = X[: step + 1], y[:step]
        expected = [by_definition(measure, *seen, label, tau) for label in range(labels)]
        field = p_value_field(measure, X[:step], y[:step], labels, tau, by_class=True)
        assert run.p_values[step].tolist() == expected
        assert tcm.predict(X[step]).tolist() == expected
        assert field(X[step, None])[0].tolist() == expected
        assert rank_newcomer(measure, *seen, labels, tau, True).p_values.tolist() == expected
        tcm.learn(y[step])


@pytest.mark.slow
@pytest.mark.parametrize("by_class", [True, False])
def test_only_by_class_is_a_rare_class_missed_at_delta(by_class):
    rng = np.random.default_rng(0)
    y = (rng.random(20_000) < 0.05).astype(int)
    X = rng.normal(size=(len(y), 1)) + y[:, None]
    counts = run_tcm(X, y, by_class=by_class).errors_by_class(0.05)
    at_most = special.bdtr(counts.errors, counts.steps, 0.05)
    within_noise = (at_most > 0.0005) & (at_most < 0.9995)
    assert within_noise.tolist() == [by_class, by_class]
    assert counts.far_worse(0.05) == (None if by_class else 1)


@pytest.mark.parametrize("by_class", [True, False])
@pytest.mark.parametrize("spread", [2, 6, 1_000])
@pytest.mark.parametrize("share", [0, 1])
def test_each_new_row_is_the_next_example(by_class, spread, share, monkeypatch):
    monkeypatch.setattr(nearest, "MAX_SHARE_RESCORED", share)
    rng = np.random.default_rng(0)
    X, new = np.split(rng.integers(spread, size=(80, 2)).astype(float), [60])
    y = np.append(rng.integers(3, size=59), 3)
    classifier = TCMClassifier(0.2, by_class=by_class).fit(X, y)
    tcm = OnlineTcm(range(4), randomised=False, by_class=by_class)
    for x, label in zip(X, y, strict=True):
        tcm.predict(x)
        tcm.learn(label)
    expected = np.array([tcm.predict(x) for x in new])
    assert np.array_equal(classifier.predict_p_values(new), expected)
    assert np.array_equal(pickle.loads(pickle.dumps(classifier)).predict_set(new), expected > 0.2)

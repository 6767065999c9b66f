"""A risk for each class, through a method's fitter."""

import numpy as np
import pytest
from scipy import special, stats

from gemviz.model import UNKNOWN, compression_bound
from gemviz.model.methods.base import Rows
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.learners import LEARNERS
from gemviz.model.methods.holdout.method import HoldOut

NAMES = ("well", "sick")
LEVEL = 1e-3


def rare(rows, rng, share=0.1):
    y = (rng.random(rows) < share).astype(np.intp)
    return Rows(rng.normal(size=(rows, 1)) + y[:, None] - 0.5, y)


def test_each_class_has_its_own_beta_law():
    rng = np.random.default_rng(0)
    places, shifted = {0: [], 1: []}, {0: [], 1: []}
    for _ in range(500):
        fitter = HoldOut("given").fitter(*rare(400, rng, 0.3))
        fit = fitter.fit_by_class({0: 0.04, 1: 0.1}, NAMES, 0.9)
        for label, own in fit.by_class.items():
            error = special.ndtr(-fit.classifier.threshold[1 - label] - 0.5)
            n, k = own.law.n, own.law.k
            places[label].append(stats.beta.cdf(error, k, n - k))
            shifted[label].append(stats.beta.cdf(error, k + 1, n - k - 1))
    for label in (0, 1):
        assert stats.kstest(places[label], "uniform").pvalue > LEVEL
        assert stats.kstest(shifted[label], "uniform").pvalue < LEVEL


@pytest.mark.parametrize(("any_k", "tries"), [(False, 1), (False, 7.5), (True, 2)])
def test_the_chance_of_failure_is_shared_among_classes_and_tries(any_k, tries):
    X, y = rare(3000, np.random.default_rng(0))
    risks = {0: 0.05, 1: 0.1}
    fit = HoldOut("given").fitter(X, y).fit_by_class(risks, NAMES, 0.9, any_k, tries)
    for label, own in fit.by_class.items():
        rows = np.count_nonzero(y[1:] == label)
        tail = 0.1 / 2 / tries / (rows if any_k else 1)
        assert own.bound == pytest.approx(stats.beta.isf(tail, own.k, rows + 1 - own.k))
        assert own.bound <= risks[label] < stats.beta.isf(tail, own.k + 1, rows - own.k)


def test_the_certificate_counts_the_wrong_answers_of_a_class_that_is_not_named():
    X, y = rare(2000, np.random.default_rng(0))
    fit = HoldOut("given").fitter(X, y).fit_by_class({1: 0.1}, NAMES, 0.9, tries=3)
    answers = fit.classifier.predict(X)
    for kept in (answers, np.where(X[:, 0] > 1, UNKNOWN, answers)):
        alarms = np.count_nonzero((kept[1:] == 1) & (y[1:] == 0))
        bound = compression_bound(np.count_nonzero(y[1:] == 0), alarms, confidence=1 - 0.1 / 3 / 4)
        certificate = fit.certificate(y, kept)
        assert certificate.wrong_by_class["well"] == pytest.approx(bound)
        assert certificate.wrong == max(certificate.wrong_by_class.values())
        assert certificate.support_by_class == {"well": alarms, "sick": fit.by_class[1].k}
        assert certificate.confidence == 0.9


def test_ties_are_broken_for_each_class():
    rng = np.random.default_rng(0)
    X, y = rare(1000, rng, 0.5)
    fitter = HoldOut("trees").fitter(X, y, aside=rare(8, rng, 0.5))
    fit = fitter.fit_by_class({0: 0.05, 1: 0.1}, NAMES, 0.9)
    answers = fit.classifier.predict(X)
    for label, own in fit.by_class.items():
        assert ((y == label) & (answers == 1 - label))[1:].sum() == own.law.k - 1


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_balanced_learner_finds_more_of_a_rare_class(learner):
    rng = np.random.default_rng(0)
    rows, aside = rare(1000, rng), rare(600, rng)
    sick = rows.X[rows.y == 1]
    plain, balanced = (
        HoldOut(learner).fitter(*rows, aside=aside, balanced=each).fit(999).predict(sick).mean()
        for each in (False, True)
    )
    assert balanced > 2 * plain


@pytest.mark.parametrize(
    ("risks", "message"),
    [
        ({1: 0.01}, r"class 'sick' needs 299 of its rows besides those set aside, got \d\d$"),
        ({2: 0.1}, "must name some of the labels 0 to 1"),
        ({}, "must name some"),
        ({0: 2}, "risk must lie strictly between 0 and 1"),
    ],
)
def test_errors_name_the_rule(risks, message):
    fitter = HoldOut("given").fitter(*rare(300, np.random.default_rng(0)))
    with pytest.raises(ValueError, match=message):
        fitter.fit_by_class(risks, NAMES, 0.95)


def test_gem_takes_none():
    assert (HoldOut.takes_class_risks, Gem.takes_class_risks) == (True, False)
    with pytest.raises(ValueError, match="use the hold-out"):
        Gem().fitter(*rare(9, np.random.default_rng(0))).fit_by_class({0: 0.5}, NAMES, 0.5)

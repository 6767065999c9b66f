"""The measures that refit a classifier."""

from itertools import permutations

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier, SGDClassifier
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from gemviz.model import ClassifierMargin, SvmMultiplier, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.measures import SvmMargin
from gemviz.model.validation.mechanisms import MECHANISMS

POPULATION = Population(MECHANISMS["gaussians"], noise=0.05)
MEASURES = {
    "margin": SvmMargin(),
    "multiplier": SvmMultiplier(),
    "random pipeline": ClassifierMargin(
        make_pipeline(StandardScaler(), SGDClassifier(max_iter=20, tol=None))
    ),
    "forest": ClassifierMargin(ExtraTreesClassifier(3, max_depth=3)),
    "neighbours": ClassifierMargin(KNeighborsClassifier()),
    "bayes": ClassifierMargin(GaussianNB()),
    "pairs": ClassifierMargin(SVC(decision_function_shape="ovo")),
    "predict only": ClassifierMargin(OutputCodeClassifier(RidgeClassifier(), code_size=3)),
}
every_measure = pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)


def test_both_svm_scores_follow_from_the_dual_program():
    X, y = POPULATION.draw(25, np.random.default_rng(0))
    signs, centred = 2.0 * y - 1, X - X.mean(axis=0)
    kernel = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / (centred**2).sum(axis=1).mean())
    Q = kernel * np.outer(signs, signs)
    alphas = optimize.minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.zeros(25),
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * 25,
        constraints=optimize.LinearConstraint(signs, 0, 0),
        tol=1e-12,
    ).x
    outputs, free = kernel @ (alphas * signs), (alphas > 1e-6) & (alphas < 1 - 1e-6)
    outputs += (signs - outputs)[free].mean()
    # The SVM's solver stops once its margins are right to 0.001. Multipliers settle more slowly.
    np.testing.assert_allclose(SvmMargin().scores(X, y), -signs * outputs, atol=0.002)
    np.testing.assert_allclose(SvmMultiplier().scores(X, y), alphas, atol=0.02)


@every_measure
@pytest.mark.parametrize("labels", [[0, 1], [1, 4, 5, 7]])
def test_scores_depend_on_the_bag_alone(measure, labels):
    rng = np.random.default_rng(0)
    X, y, order = rng.normal(size=(60, 2)).round(), rng.choice(labels, 60), rng.permutation(60)
    scores = measure.scores(X, y)
    assert np.ptp(scores) > 0
    np.testing.assert_array_equal(scores[order], measure.scores(X[order], y[order]))
    twins = (X[:, None] == X).all(axis=2) & (y[:, None] == y)
    assert (scores[:, None] == scores)[twins].all()


@every_measure
@pytest.mark.parametrize("label_count", [2, 3])
def test_a_mislabelled_example_is_the_strangest(measure, label_count):
    y = np.arange(label_count).repeat(15)
    X = 8 * np.eye(3)[y] + np.random.default_rng(0).normal(size=(len(y), 3))
    y[0] = 1
    scores = measure.scores(X, y)
    assert scores[0] == scores.max() > np.median(scores)


@every_measure
def test_one_class_tiny_bags_and_duplicates_can_be_run(measure):
    run = run_tcm(np.ones((6, 2)), list("aaabca"), measure=measure, randomised=False)
    assert run.true_p_values[:3].tolist() == [1, 1, 1]


@pytest.mark.parametrize("measure", [SvmMargin(), SvmMultiplier()])
def test_the_svm_ignores_the_origin_and_the_unit(measure):
    X, y = POPULATION.draw(40, np.random.default_rng(0))
    for moved in (X + np.array([1e8, 0]), X * 1e-170, X * 1e49):
        np.testing.assert_allclose(measure.scores(moved, y), measure.scores(X, y), atol=0.02)


class LaterIsStranger(SvmMargin):
    def scores(self, X, y):
        return super().scores(X, y) + np.arange(len(y))


def chance_of_error_at_the_last_step(measure):
    """Average over all orders of one bag, and over τ."""
    X, y = np.array([[0.0], [1], [1], [3]]), np.array([0, 1, 1, 0])
    orders = map(list, permutations(range(4)))
    scores = np.array([measure.scores(X[order], y[order]) for order in orders])
    stranger, equal = (scores > scores[:, -1:]).sum(1), (scores == scores[:, -1:]).sum(1)
    return np.clip((0.3 * 4 - stranger) / equal, 0, 1).mean()


def test_the_chance_of_an_error_is_exactly_delta():
    for measure in (SvmMargin(), SvmMultiplier()):
        assert chance_of_error_at_the_last_step(measure) == pytest.approx(0.3)
    assert chance_of_error_at_the_last_step(LaterIsStranger()) > 0.5


@pytest.mark.slow
def test_both_are_valid_and_the_margin_is_uncertain_less_often():
    X, y = POPULATION.draw(200, np.random.default_rng(0))
    margin, multiplier = (run_tcm(X, y, measure=kind()) for kind in (SvmMargin, SvmMultiplier))
    for run in (margin, multiplier):
        assert stats.kstest(run.true_p_values, "uniform").pvalue > 0.001
        assert stats.kstest(run.p_values[np.arange(200), 1 - y], "uniform").pvalue < 0.001
    assert margin.counts(0.1).uncertain[-1] < multiplier.counts(0.1).uncertain[-1]


def test_the_callers_classifier_is_left_alone():
    classifier = SGDClassifier()
    run_tcm([[0], [1], [2]], [0, 1, 0], measure=ClassifierMargin(classifier))
    assert classifier.random_state is None
    assert not hasattr(classifier, "coef_")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ClassifierMargin(SVC), "must be a scikit-learn classifier"),
        (lambda: ClassifierMargin("svm"), "must be a scikit-learn classifier"),
        (lambda: ClassifierMargin(LinearRegression()), "must be a scikit-learn classifier"),
        (lambda: run_tcm([[0], [1]], [0, 1], measure=ClassifierMargin(SVC(C=-1))), "'C'"),
        (
            lambda: ClassifierMargin(MultinomialNB()).scores(-np.ones((60, 1)), np.arange(60) % 2),
            "Negative values",
        ),
        (lambda: run_tcm(np.ones((2001, 1)), [0] * 2001, measure=SvmMargin()), "2,000 rows"),
        (lambda: run_tcm([[0]], [0], labels=range(11), measure=SvmMultiplier()), "10 labels"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

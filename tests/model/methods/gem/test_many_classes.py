"""More than two classes, and what scikit-learn makes of no answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gemviz.model import UNKNOWN, GEMClassifier, fit_gem, neg_unanswered_share, neg_wrong_share
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.program import LADDERS
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource, SmoothedSource, SplitSource
from tests.model.methods.gem import samples
from tests.model.methods.gem.comparing import assert_same_fit, outline
from tests.reference_gem import reference_gem
from tests.running import run_trials

TRIO, FLOWER = Population(MECHANISMS["trio"]), Population(MECHANISMS["flower"], 0.05)
X, Y = TRIO.draw(300, np.random.default_rng(0))
FAR = np.array([(40.0, 40.0)])
STEPS = {
    "ellipsoids": ("2a", "2b", "2c"),
    "axis-aligned": ("axis", "2b", "2c"),
    "spheres": ("2b", "2c"),
    "balls": ("2c",),
}


@pytest.mark.slow
@pytest.mark.parametrize("ladder", LADDERS)
@pytest.mark.parametrize(("classes", "dimension"), [(3, 1), (3, 2), (6, 2), (3, 3), (6, 4)])
def test_against_the_reference(classes, dimension, ladder):
    rng = np.random.default_rng(classes * dimension)
    for _ in range(2):
        X, shell = samples.shells(rng, 60, dimension)
        y, k = np.where(shell, rng.integers(1, classes, size=60), 0), 7 * dimension
        expected = reference_gem(X, y, k, STEPS[ladder])
        assert_same_fit(fit_gem(X, y, k, ladder=ladder), expected, 1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("population", [TRIO, FLOWER], ids=["3 classes", "6 classes"])
def test_the_law_holds_and_that_for_one_more_does_not(population):
    errors = run_trials(Experiment(MechanismSource(population, 40), 5), 2000).ideal_errors
    right, wrong = (stats.kstest(errors, stats.beta(k, 40 - k).cdf).pvalue for k in (5, 6))
    assert right > 1e-3 > 1e-10 > wrong


def test_one_row_of_each_other_label_at_the_base_joins_the_support():
    fit = fit_gem([(0, 0)] * 6 + [(3, 0)], [1, 2, 0, 2, 1, 0, 0], k=5, ladder="balls")
    assert fit.support == (1, 2, 6)
    assert fit.predict([(0, 0), (1, 0), (9, 0)]).tolist() == [UNKNOWN, 1, 0]


def test_rows_at_one_place_differ_by_label_and_the_largest_is_the_next_base():
    fit = fit_gem([(0, 0), *[(2, 0)] * 4], [0, 1, 3, 2, 3], k=4, ladder="balls")
    assert (fit.regions[0].active, fit.regions[1].base, fit.regions[1].label) == ((1, 2, 3), 2, 3)


@given(st.integers(0, 10**6), st.sampled_from(list(LADDERS)))
def test_neither_the_order_of_rows_nor_a_shared_chain_changes_a_tied_fit(seed, ladder):
    rng = np.random.default_rng(seed)
    X, y, k = samples.grid(rng, 30), rng.integers(4, size=30), int(rng.integers(1, 20))
    fit, order = fit_gem(X, y, k, ladder=ladder), [0, *1 + rng.permutation(29)]
    other = fit_gem(X[order], y[order], k, ladder=ladder)
    assert (len(other.support), other.predict(X).tolist()) == (len(fit.support), [*fit.predict(X)])
    chain = GemChain(X[:-1], y[:-1], ladder=ladder)
    chain.fit(25)
    assert outline(chain.edited(X, y).fit(k)) == outline(fit)


@pytest.mark.parametrize(
    "source", [MechanismSource(FLOWER, 200), SmoothedSource(X, Y)], ids=["mechanism", "smoothed"]
)
def test_each_class_is_measured_as_fresh_draws_find_it(source):
    trial, rng = inspect_trial(Experiment(source, 30), 0), np.random.default_rng(1)
    new, labels = map(np.concatenate, zip(*(source.draw(rng) for _ in range(400)), strict=True))
    answers = trial.fit.predict(new)
    wrong = (answers != UNKNOWN) & (answers != labels)
    for label, error in enumerate(trial.class_errors):
        counts = int(wrong[labels == label].sum()), int((labels == label).sum())
        assert (
            stats.binomtest(*counts, error).pvalue
            > 1e-4
            > stats.binomtest(*counts, error * 1.5).pvalue
        )


def test_a_class_without_test_rows_has_no_error():
    errors = inspect_trial(Experiment(SplitSource(X, Y, class_count=4), 30), 0).class_errors
    assert np.isnan(errors).tolist() == [False, False, False, True]


def test_any_labels_and_a_value_for_no_answer_that_is_none_of_them():
    model = GEMClassifier(8, ladder="balls").fit(X, -1 - Y)
    assert model.unknown_ == model.predict(FAR)[0] == -4
    assert list(model.certificate_.wrong_by_class) == [-3, -2, -1]
    answered = model.predict(X) != -4
    assert (model.predict(X) == -1 - Y)[answered].all()


def test_votes_are_all_for_the_answer_or_even():
    model = GEMClassifier(8, ladder="balls").fit(X, Y)
    assert model.predict_proba([X[0], *FAR]).tolist() == [[*np.eye(3)[Y[0]]], [1 / 3] * 3]


def test_ensembles_do_not_make_a_confident_class_of_no_answer():
    gem, names = GEMClassifier(8, ladder="balls"), np.array(["a", "b", "c"])[Y]
    bag = BaggingClassifier(gem, random_state=0).fit(X, names)
    assert bag.predict_proba(FAR)[0] == pytest.approx([1 / 3] * 3)
    pair = VotingClassifier([("gem", gem), ("other", LogisticRegression())], voting="soft")
    alone = LogisticRegression().fit(X, names).predict_proba(FAR)
    assert pair.fit(X, names).predict_proba(FAR) == pytest.approx((alone + 1 / 3) / 2)
    with pytest.raises(ValueError, match="negative"):
        pair.set_params(voting="hard").predict(FAR)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_display_paints_no_answer_as_even_shares(classes):
    pytest.importorskip("matplotlib").use("agg")
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay

    model = GEMClassifier(8, ladder="balls").fit(X, np.array(["a", "b", "c"])[Y % classes])
    options = {"class_of_interest": "b", "grid_resolution": 20, "ax": Figure().subplots()}
    shown = DecisionBoundaryDisplay.from_estimator(
        model, X, response_method="predict_proba", **options
    )
    assert shown.response[0, 0] == 1 / classes


def test_the_scorers_in_a_pipeline_with_text_labels():
    names, scorers = np.array(["a", "b", "c"])[Y], {"w": neg_wrong_share, "u": neg_unanswered_share}
    pipeline = make_pipeline(StandardScaler(), GEMClassifier(12))
    scores = cross_validate(pipeline, X, names, cv=KFold(3), scoring=scorers)
    for fold, (train, test) in enumerate(KFold(3).split(X)):
        scaled = StandardScaler().fit(X[train]).transform(X)
        answers = fit_gem(scaled[train], Y[train], 12).predict(scaled[test])
        assert -scores["test_u"][fold] == np.mean(answers == UNKNOWN) > 0
        assert -scores["test_w"][fold] == np.mean((answers != UNKNOWN) & (answers != Y[test])) > 0


def test_a_default_search_just_picks_the_largest_k():
    assert GridSearchCV(GEMClassifier(), {"k": [2, 8, 30]}).fit(X, Y).best_params_ == {"k": 30}

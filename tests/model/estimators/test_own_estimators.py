"""A user's own learner or view, and scikit-learn's settings."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.decomposition import PCA, KernelPCA, TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier, StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import gemviz
from gemviz.model import GEMClassifier, HoldOutClassifier, fit_gem
from gemviz.model.data.preparation import aside_rows
from tests.model.estimators.test_estimator import failed_checks

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def sample(seed, classes=3):
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=300)
    return rng.normal(size=(300, 4)) + 2 * np.eye(4)[y], y


X, Y = sample(0)
NEW = sample(1)[0]
ASIDE = aside_rows(300, 1 / 3, 0)
FROZEN = FrozenEstimator(LogisticRegression().fit(*sample(2)))
FROZEN_VIEW = FrozenEstimator(PCA(2).fit(sample(2)[0]))


@pytest.mark.parametrize(
    "model",
    [
        HoldOutClassifier(FROZEN),
        HoldOutClassifier(make_pipeline(StandardScaler(), FROZEN)),
        HoldOutClassifier(make_pipeline(FROZEN_VIEW, SVC())),
        HoldOutClassifier(GridSearchCV(make_pipeline(PCA(), SVC()), {"pca": [FROZEN_VIEW]})),
        GEMClassifier(view=FROZEN_VIEW),
    ],
)
def test_a_frozen_estimator_is_refused_if_rows_are_set_aside(model):
    with pytest.raises(ValueError, match=r"FrozenEstimator.*set_aside=0"):
        model.fit(X, Y)


@pytest.mark.parametrize("wrap", [FrozenEstimator, lambda trained: trained])
def test_refitting_a_trained_learner_or_view_changes_nothing(wrap):
    learner, view = LogisticRegression().fit(*sample(2)), PCA(2).fit(sample(2)[0])
    models = (
        HoldOutClassifier(wrap(learner), set_aside=0).fit(X, Y),
        GEMClassifier(view=wrap(view), set_aside=0).fit(X, Y),
    )
    before = [model.predict(NEW) for model in models]
    learner.fit(-X, Y)
    view.fit(X[:, ::-1] + 5)
    assert_array_equal([model.predict(NEW) for model in models], before)
    assert [model.n_ for model in models] == [301, 300]


def test_a_trained_learner_counts_copies_once_and_warns_of_unfamiliar_rows():
    model = HoldOutClassifier(FROZEN, set_aside=0).fit(np.tile(X, (2, 1)), np.tile(Y, 2))
    assert model.n_ == 301
    with pytest.warns(UserWarning, match="not from the training table's source"):
        model.predict(NEW * 1000)


def test_a_view_is_cloned_and_trained_on_the_rows_set_aside():
    view = LinearDiscriminantAnalysis()
    model = GEMClassifier(10, view=view).fit(X, Y)
    assert not hasattr(view, "classes_")
    view.fit(X[ASIDE], Y[ASIDE])
    assert model.rows_[0] in ASIDE
    assert_array_equal(model.rows_[1:], np.delete(np.arange(300), ASIDE))
    expected = fit_gem(view.transform(X[model.rows_]), Y[model.rows_], 10)
    assert_array_equal(model.predict(NEW), expected.predict(view.transform(NEW)))
    with pytest.raises(ValueError, match='only view="learned" can be shown'):
        gemviz.page(X, Y, model)


def flattened(images):
    return images.reshape(len(images), -1)


@pytest.mark.parametrize(
    ("rows", "step"),
    [
        ([f"kind{label} thing{row % 7}" for row, label in enumerate(Y)], CountVectorizer()),
        (X.reshape(300, 2, 2), FunctionTransformer(flattened)),
        (sparse.coo_array(X), "passthrough"),
    ],
    ids=["texts", "images", "sparse"],
)
def test_rows_that_are_no_table_are_passed_on_and_take_groups(rows, step):
    groups = np.arange(300) // 2
    for model in (
        HoldOutClassifier(make_pipeline(step, LogisticRegression()), 5),
        GEMClassifier(5, view=make_pipeline(step, TruncatedSVD(2, random_state=0))),
    ):
        assert model.fit(rows, Y).n_ == 201
        assert model.fit(rows, Y, groups).n_ == len({*groups[model.rows_]}) == 101
        assert model.score(rows, Y) > 0
        assert model.check(rows, Y + 3).answers.shape == (300,)


@pytest.mark.parametrize(
    "model",
    [
        GEMClassifier(view="learned"),
        GEMClassifier(view=make_pipeline(StandardScaler(), PCA(2))),
        HoldOutClassifier(),
        HoldOutClassifier(make_pipeline(StandardScaler(), SVC())),
    ],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_transformers_may_be_set_to_give_data_frames(model, classes):
    expected = clone(model).fit(*sample(0, classes)).predict(NEW)
    with config_context(transform_output="pandas"):
        assert_array_equal(clone(model).fit(*sample(0, classes)).predict(NEW), expected)


@pytest.mark.parametrize(
    "options", [{"view": "learned"}, *({"learner": name} for name in ("logistic", "svm", "trees"))]
)
def test_so_they_may_for_the_commands(tmp_path, options):
    path = tmp_path / "table.csv"
    np.savetxt(path, np.c_[X, Y], delimiter=",", header="a,b,c,d,label", comments="")
    expected = gemviz.certify(path, "label", **options).predict(NEW)
    with config_context(transform_output="pandas"):
        result = gemviz.certify(path, "label", **options)
        assert_array_equal(result.predict(NEW), expected)
    assert_array_equal(result.predict(NEW), expected)


@pytest.mark.slow
@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize(
    "around",
    [
        lambda svm: svm,
        lambda svm: make_pipeline(StandardScaler(), svm),
        lambda svm: GridSearchCV(svm, {"C": [1]}, cv=2),
        lambda svm: BaggingClassifier(svm, 3, random_state=0),
    ],
)
def test_an_svm_may_score_one_against_one(around, classes):
    def answers(shape):
        learner = around(SVC(decision_function_shape=shape))
        first = HoldOutClassifier(learner, 5).fit(*sample(0, classes))
        frozen = FrozenEstimator(learner.fit(*sample(2, classes)))
        second = HoldOutClassifier(frozen, 5, set_aside=0).fit(*sample(0, classes))
        return first.predict(NEW), second.predict(NEW)

    assert_array_equal(answers("ovo"), answers("ovr"))


def test_a_stack_keeps_the_pairs_that_it_learned_from():
    stack = StackingClassifier([("svm", SVC(decision_function_shape="ovo"))], cv=2)
    model = HoldOutClassifier(stack, 5).fit(X, Y)
    assert_array_equal(model.estimator_.predict(NEW), stack.fit(X[ASIDE], Y[ASIDE]).predict(NEW))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (HoldOutClassifier(SVC(kernel="precomputed")), "precomputed kernel"),
        (HoldOutClassifier(make_pipeline(SVC(kernel="precomputed"))), "precomputed kernel"),
        (GEMClassifier(view=KernelPCA(kernel="precomputed")), "precomputed kernel"),
        (GEMClassifier(view=TSNE()), "view must be able to transform new rows"),
        (GEMClassifier(view=PCA(), set_aside=0), "set_aside=0 needs a trained view"),
        (GEMClassifier(view=PCA), "view must be an object that has fit"),
        (GEMClassifier(view="pca"), "view must be None or 'learned'"),
    ],
)
def test_errors_name_the_rule(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X @ X.T, Y)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_checks():
    assert not failed_checks(HoldOutClassifier())
    # The one check sets aside rows of a single class, which this learner refuses.
    allowed = {"check_classifiers_train", "check_fit2d_1feature"}
    assert failed_checks(HoldOutClassifier(LogisticRegression())) <= allowed

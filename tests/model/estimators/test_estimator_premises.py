"""The scikit-learn classifiers repair, ask, withhold and decline as the commands do."""

import json
import pickle
import warnings
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline

import gemviz
from gemviz.analysis.keywords import keywords_of_estimator
from gemviz.cli.main import main
from gemviz.model import GEMClassifier, HoldOutClassifier

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def plain(rng, n=600):
    frame = pd.DataFrame(rng.normal(size=(n, 3)), columns=["a", "b", "c"])
    score = frame.a + frame.b + 0.4 * rng.normal(size=n)
    return frame.assign(label=np.where(score > 0, "yes", "no"))


def claims(rng):
    return plain(rng).assign(claim_no=40_000 + rng.permutation(600))


def dated(rng):
    return plain(rng).assign(visit=20210001 + 100 * rng.integers(1, 13, 600))


def label_copy(rng):
    frame = plain(rng)
    return frame.assign(passed=frame.label.map({"yes": "good", "no": "bad"}))


def copied(rng):
    return plain(rng, 150).iloc[rng.permutation(600) % 150].reset_index(drop=True)


def machines(rng):
    owners = rng.permutation(600) % 120
    frame = plain(rng, 120).iloc[owners].reset_index(drop=True)
    frame[["a", "b", "c"]] += 0.01 * rng.normal(size=(600, 3))
    return frame.assign(machine_id=[f"M{owner}" for owner in owners])


def drifting(rng):
    frame, angle = plain(rng), np.linspace(0, np.pi, 600)
    score = frame.a * np.cos(angle) + frame.b * np.sin(angle)
    return frame.assign(label=np.where(score > 0, "yes", "no"))


def by_class(rng):
    return plain(rng).sort_values("label", ignore_index=True)


def shop(rng):
    """It has rows with a far number, some of which are declined."""
    frame = plain(rng).assign(plan=rng.choice(["monthly", "yearly"], 600))
    frame.loc[:5, "c"] = 30 * 4.0 ** np.arange(6) * [1, -1, 1, -1, 1, -1]
    frame.loc[::9, "b"] = np.nan
    return frame.assign(email=[f"customer{row}@example.com" for row in range(600)])


def split(frame):
    return frame.drop(columns="label"), frame.label


def made(table):
    return split(table(np.random.default_rng(0)))


def command(*words):
    with redirect_stdout(out := StringIO()), redirect_stderr(StringIO()):
        status = main([*map(str, words), "--json"])
    return json.loads(out.getvalue()), status


def with_warnings(call, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call(*arguments)
    return result, [str(each.message) for each in caught if each.category is UserWarning]


SETTINGS = {
    "--method hold-out --risk 0.2": HoldOutClassifier(risk=0.2),
    "--method hold-out --risk yes=0.3 --seed 2": HoldOutClassifier(
        risk={"yes": 0.3}, random_state=2
    ),
    "--method gem -k 8 --ladder balls": GEMClassifier(8, ladder="balls"),
    "--view learned -k 8 --shuffle --seed 3": GEMClassifier(
        8, view="learned", shuffle=True, random_state=3
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("flags", SETTINGS)
@pytest.mark.parametrize(
    "table", [plain, claims, dated, label_copy, copied, machines, drifting, by_class, shop]
)
def test_an_estimator_agrees_with_the_commands(tmp_path, table, flags):
    train, new = (table(np.random.default_rng(seed)) for seed in (0, 1))
    new.loc[:99, "a"] *= 1000
    paths = tmp_path / "train.csv", tmp_path / "new.csv"
    train.to_csv(paths[0], index=False)
    new.to_csv(paths[1], index=False)
    fit, _ = command("fit", paths[0], "--label", "label", *flags.split())
    answers, status = command("predict", *paths, "--label", "label", *flags.split())

    model, said = with_warnings(clone(SETTINGS[flags]).fit, *split(train))
    guarantee = fit["guarantee"]
    assert (model.n_, list(model.features_)) == (fit["n"], fit["features"])
    assert (model.bound_, model.bound_by_class_) == (
        guarantee["bound"],
        guarantee["bound_by_class"],
    )
    assert (model.certificate_ and vars(model.certificate_)) == fit["certificate"]
    assert list(model.withheld_) == guarantee["withheld"]
    assert bool(said) == bool(model.withheld_) == (table is drifting and not model.shuffle)

    own_answers, said = with_warnings(model.predict, split(new)[0])
    assert own_answers.tolist() == answers["predictions"]
    assert list(model.check(*split(new)).refuted) == answers["refuted"]
    assert status == 3
    assert said == [*model.withheld_, *model.check(split(new)[0]).refuted] != []

    # The window and the page repeat a fit from these keywords.
    keywords = keywords_of_estimator(model)
    result, _ = with_warnings(lambda: gemviz.certify(train, "label", **keywords))
    assert (model.notes_, model.certificate_) == (result.notes, result.certificate)


def test_some_fitted_rows_of_the_shop_are_declined():
    X, y = made(shop)
    model = HoldOutClassifier(k=400).fit(X, y)
    assert any(note.startswith("Gave no answer for") for note in model.notes_)
    # Only declining can leave a row without an answer at this k.
    assert "unknown" in model.predict(X.iloc[model.rows_[1:]])


@pytest.mark.parametrize("features", [["claim_no", "a"], [3, 0]])
def test_named_features_are_used_anyway(features):
    X, y = made(claims)
    assert HoldOutClassifier().fit(X, y).features_ == ("a", "b", "c")
    model = HoldOutClassifier(features=features).fit(X, y)
    assert (model.features_, model.columns_.tolist()) == (("claim_no", "a"), [3, 0])
    assert keywords_of_estimator(model)["features"] == ("claim_no", "a")


def test_a_toy_table_keeps_its_columns():
    model = GEMClassifier(3).fit(np.arange(200).reshape(100, 2), np.arange(100) > 40)
    assert model.columns_.tolist() == [0, 1]
    assert "no other column" in model.notes_[0]


def test_a_doubtful_column_is_asked_about():
    X, y = made(machines)
    X = X.rename(columns={"machine_id": "machine"})
    with pytest.raises(ValueError, match=r'"machine" has one label.*groups= or features='):
        HoldOutClassifier().fit(X, y)
    for groups in ("machine", X.machine, X.machine.tolist()):
        model = HoldOutClassifier().fit(X, y, groups=groups)
        assert (model.n_, model.features_) == (81, ("a", "b", "c"))
    assert HoldOutClassifier(features=X.columns).fit(X, y).n_ == 401


def test_groups_are_routed_and_only_one_row_of_each_is_tested():
    X, y = made(machines)
    groups = X.pop("machine_id")
    with config_context(enable_metadata_routing=True):
        folds = cross_validate(
            GEMClassifier(3),
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": groups},
            return_estimator=True,
        )
    assert [model.n_ for model in folds["estimator"]] == [60, 60]
    model = HoldOutClassifier(k=3).fit(X, y, groups)
    X.loc[groups.isin(groups.unique()[:3]), "a"] = 1000
    assert not model.check(X, groups=groups).refuted
    assert len(model.check(X, groups=groups).declined) == 15


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [
        ({"features": ["z"]}, None, 'no column "z"'),
        ({"features": [3]}, None, "position in features must be .* from 0 to 2"),
        ({"features": "a"}, None, "features must list"),
        ({"shuffle": "no"}, None, "shuffle must be True or False"),
        ({}, [1, 2], r"groups must have shape \(600,\)"),
        ({}, np.zeros(600), "one class|at least 2"),
        ({"risk": 0.01}, np.arange(600) % 50, "needs at least 300 rows.* as 50 groups"),
    ],
)
def test_errors_name_the_rule(options, groups, message):
    with pytest.raises(ValueError, match=message):
        GEMClassifier(**options).fit(*made(plain), groups)


def reading_numbers(step):
    return make_pipeline(make_column_transformer(("passthrough", ["a", "b", "c"])), step)


OWN = [
    HoldOutClassifier(reading_numbers(LogisticRegression()), 5),
    GEMClassifier(5, view=reading_numbers(PCA(2))),
]


@pytest.mark.parametrize("model", [GEMClassifier(), HoldOutClassifier(), *OWN])
def test_one_class_is_refused(model):
    with pytest.raises(ValueError, match=r'Only one class is left .* every usable row is "fraud"'):
        clone(model).fit(made(plain)[0], ["fraud"] * 600)


@pytest.mark.parametrize("model", OWN)
@pytest.mark.parametrize("table", [copied, machines, drifting, by_class])
def test_the_rows_are_repaired_for_a_users_own_learner_or_view(model, table):
    own, said = with_warnings(clone(model).fit, *made(table))
    usual, expected = with_warnings(HoldOutClassifier(k=5).fit, *made(table))
    assert own.rows_[1:].tolist() == usual.rows_[1:].tolist()
    assert (own.notes_, own.withheld_, said) == (usual.notes_, usual.withheld_, expected)
    assert (own.bound_ is None) == (own.certificate_ is None) == (table is drifting)


@pytest.mark.parametrize("model", OWN)
def test_a_users_own_learner_or_view_declines_and_is_asked_about_a_serial_number(model):
    X, y = made(claims)
    with pytest.raises(ValueError, match=r'would be false if .* read "claim_no": serial'):
        clone(model).fit(X, y)
    model = clone(model).set_params(features=["a", "b", "c"]).fit(X, y)
    with pytest.warns(UserWarning, match='600 of 600 are unfamiliar in "a"'):
        assert set(model.predict(X.assign(a=X.a + 1000))) == {"unknown"}


def test_labels_refute_the_bound_and_an_answer_to_a_new_class_is_wrong():
    X, y = made(plain)
    model = HoldOutClassifier(risk=0.05).fit(X, (y == "yes").astype(float))
    assert not model.check(X, y == "yes").refuted
    for labels in ((y == "no").astype(int), np.full(600, 7)):
        assert "The labels refute the bound" in model.check(X, labels).refuted[0]


def test_standardising_on_the_fitted_rows_is_said_to_be_approximate():
    with pytest.warns(UserWarning, match="the guarantee is approximate"):
        model = GEMClassifier(3, standardise=True, set_aside=0).fit(*made(plain))
    assert model.certificate_.approximate


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        GEMClassifier(6, ladder="balls"),
        GEMClassifier(6, ladder="balls", standardise=True),
        GEMClassifier(6, ladder="balls", standardise=True, set_aside=0),
        GEMClassifier(6, view="learned"),
        GEMClassifier(6, view=reading_numbers(PCA(2)), standardise=True, features=["a", "b", "c"]),
        HoldOutClassifier(),
        HoldOutClassifier(risk={"yes": 0.2, "no": 0.2}),
        HoldOutClassifier(
            reading_numbers(LogisticRegression()), risk={"yes": 0.2}, features=["a", "b", "c"]
        ),
    ],
)
@pytest.mark.parametrize("grouped", [False, True])
def test_a_pickle_holds_no_address_and_no_row_but_the_bases(model, grouped):
    X, y = made(plain)
    owners = np.arange(600) % (300 if grouped else 600)
    X["email"] = [f"customer{owner}@example.com" for owner in owners]
    model, _ = with_warnings(clone(model).fit, X, y, X.email if grouped else None)
    saved = pickle.dumps(model)
    assert not any("@example".encode(code) in saved for code in ("utf-8", "utf-32-le"))

    rows = X[["a", "b", "c"]].to_numpy()
    forms = [rows]
    if hasattr(model, "gem_") and model.view is not None:
        own = model.view_
        forms.append(own.transform(X) if own else model._intake.coordinates(rows))
    if hasattr(getattr(model, "gem_", None), "scales"):
        forms.append(forms[-1] / model.gem_.scales)
    bases = {model.rows_[region.base] for region in model._fit.regions}
    for form in forms:
        # One cell may be a column's median, which fills gaps.
        found = [sum(cell.tobytes() in saved for cell in row) > 1 for row in form]
        assert set(np.flatnonzero(found)) <= bases
    if bases and model.view is None:
        assert rows[model.rows_[0]].tobytes() in saved

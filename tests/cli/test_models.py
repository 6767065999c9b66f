"""Rows set aside, the hold-out, models and reports, through the commands."""

import json
import re
import shlex
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import gemviz
from gemviz.analysis.report import report_of
from gemviz.cli.main import main
from gemviz.cli.output import NO_GUARANTEE
from gemviz.model import GEMClassifier, HoldOutClassifier

PENGUINS = Path(__file__).parents[2] / "sample_data" / "penguins.csv"
MODELS = Path(__file__).with_name("models")
FRAME = pd.read_csv(PENGUINS)
ALL = "--all-classes", "--label", "species", "-k", 6
BILLS = "--x", "bill_length_mm", "--y", "bill_depth_mm", "--set-aside", 0
RECIPES = {
    "columns": BILLS,
    "scaled": ("--standardise", "--set-aside", 0, "--ladder", "spheres", "--shuffle"),
    "coded": ("--features", "all", "--set-aside", "0.4", "--standardise", "--ladder", "balls"),
    "view": ("--view", "learned", "--seed", 3),
    "hold-out": ("--method", "hold-out", "--features", "bill_depth_mm,sex,body_mass_g"),
}


@pytest.fixture
def new(tmp_path):
    frame = FRAME.sample(80, random_state=0).assign(bill_depth_mm=lambda f: f.bill_depth_mm + 0.33)
    frame.iloc[0, 1], frame.iloc[1, 3], frame.iloc[2, 6] = "Atlantis", np.nan, "FEMALE"
    frame.iloc[:, ::-1].to_csv(path := tmp_path / "new.csv", index=False)
    return path


@pytest.mark.parametrize("name", RECIPES)
def test_a_model_answers_as_a_fresh_fit_does(run, new, tmp_path, name):
    run("fit", PENGUINS, *ALL, *RECIPES[name], "-o", path := tmp_path / "model.json")
    fresh, _ = run("predict", PENGUINS, new, *ALL, *RECIPES[name], "--json")
    assert run("predict", path, new, "--json")[0] == fresh
    assert len(set(fresh["predictions"])) > 2
    model, frame = gemviz.load_model(str(path)), pd.read_csv(new)
    answered = [answer is not None for answer in fresh["predictions"]]
    assert model.predict(frame[answered]).tolist() == [*filter(None, fresh["predictions"])]
    assert (model.bound, vars(model.certificate)) == (
        fresh["guarantee"]["bound"],
        fresh["certificate"],
    )
    assert all(caveat["text"] in model.statement for caveat in fresh["caveats"])
    assert path.stat().st_size < 8000


@pytest.mark.parametrize("name", RECIPES)
def test_a_model_of_version_1_gives_the_answers_that_it_gave(run, name):
    expected = json.loads((MODELS / "answers.json").read_text())[name]
    answers = run("predict", MODELS / f"{name}.json", PENGUINS, "--json")[0]["predictions"]
    assert "".join((answer or "-")[0] for answer in answers) == expected


@pytest.mark.parametrize(
    ("flags", "estimator"),
    [
        (("--view", "learned"), GEMClassifier(6, view="learned")),
        (("--method", "hold-out", "--features", "all"), HoldOutClassifier(k=6)),
    ],
)
def test_the_estimators_agree_with_the_commands(run, new, flags, estimator):
    report, err = run("predict", PENGUINS, new, *ALL, *flags, "--json")
    estimator.fit(FRAME.drop(columns="species"), FRAME.species)
    assert report["predictions"] == estimator.predict(pd.read_csv(new)[FRAME.columns[1:]]).tolist()
    assert '(line 2): "island" has a category that the model did not' in " ".join(err.split())
    assert "Filled in 11 rows with a missing value" in err
    assert report["certificate"] == vars(estimator.certificate_)


def test_rows_set_aside_leave_no_caveat_of_scaling_or_order(run):
    words = "fit", PENGUINS, *ALL, "--features", "3,4", "--standardise", "--json"
    without, _ = run(*words, "--set-aside", 0)
    report, err = run(*words, "--set-aside", "1/4")
    assert "standardised" in {caveat["name"] for caveat in without["caveats"]}
    assert {caveat["name"] for caveat in report["caveats"]} <= {"tied"}
    assert (report["n"], report["set_aside"]["rows"], "--shuffle" in err) == (259, 86, False)


def test_other_learners_are_refused_with_a_pointer_to_documents(run, tmp_path):
    flags = "--method", "hold-out", "--learner", "svm", "-o", tmp_path / "m.json"
    assert "Save a document instead" in run("fit", PENGUINS, *ALL, *flags, status=1)[1]
    assert not (tmp_path / "m.json").exists()


def test_options_that_cannot_act_are_refused(run):
    model = MODELS / "view.json"
    assert "-k does not go with a model" in run("predict", model, PENGUINS, "-k", 3, status=2)[1]
    assert "must end in .json" in run("fit", PENGUINS, *ALL, "-o", "m.pickle", status=2)[1]
    _, err = run("fit", PENGUINS, *ALL, *BILLS, "--aside-seed", 1, status=2)
    assert "only with rows set aside" in err
    _, err = run("fit", PENGUINS, *ALL, "--method", "hold-out", "--ladder", "balls", status=2)
    assert "--ladder does not go with --method hold-out" in err


def places_in(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from places_in(child)


@pytest.mark.slow
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(list(RECIPES)),
    st.integers(0, 10**6),
    st.sampled_from([None, "x", -1, 99, 1e308, [], [[1]], {}, "delete"]),
)
def test_a_damaged_model_gets_a_clear_error_or_still_answers(capsys, tmp_path, name, at, junk):
    model = json.loads((MODELS / f"{name}.json").read_text())
    parent, key = (places := list(places_in(model)))[at % len(places)]
    parent.pop(key) if junk == "delete" else parent.__setitem__(key, junk)
    (path := tmp_path / "damaged.json").write_text(json.dumps(model))
    FRAME.head(5).to_csv(rows := tmp_path / "rows.csv", index=False)
    status = main(["predict", str(path), str(rows)])
    assert capsys.readouterr().err.startswith("gemviz: ") == (status not in (0, NO_GUARANTEE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": "gemviz-model", "version": 3}', "newer gemviz"),
        ('{"format": "gemviz-model", "version": 1, "feat', "is damaged or is not a gemviz model"),
        ('{"weights": []}', "is not a gemviz model"),
    ],
)
def test_the_loader_names_the_damage(tmp_path, text, message):
    (path := tmp_path / "m.json").write_text(text)
    with pytest.raises(ValueError, match=message):
        gemviz.load_model(path)


@pytest.mark.parametrize("name", RECIPES)
def test_a_report_is_one_page_whose_command_gives_the_same_fit(
    run, qapp, tmp_path, monkeypatch, name
):
    monkeypatch.chdir(tmp_path)
    (table := Path("my &lt; birds.csv")).write_text(PENGUINS.read_text().replace(",", ";"))
    reports = []
    monkeypatch.setattr(
        "gemviz.cli.fit.report_of", lambda r: reports.append(report_of(r)) or reports[0]
    )
    flags = *ALL, *RECIPES[name], "--separator", ";", "--missing", "NA,3750"
    fit, _ = run("fit", table, *flags, "--report", "out.pdf", "--json")
    assert len(re.findall(rb"/Type /Page\b", Path("out.pdf").read_bytes())) == 1
    assert run(*shlex.split(reports[0].command)[1:], "--json")[0] == fit
    text = " ".join(line for section in reports[0].sections for line in section.lines)
    for words in (sha256(table.read_bytes()).hexdigest(), gemviz.__version__, "independent"):
        assert words in text
    assert all(caveat["text"] in text for caveat in fit["caveats"])


def test_tcm_standardises_and_leaves_out_the_rows_that_a_view_learned_from(run):
    flags = "--features", "all", "--shuffle", "--json"
    plain, scaled = (run("tcm", PENGUINS, *flags, *more)[0] for more in ((), ("--standardise",)))
    assert scaled["uncertain"] < plain["uncertain"] / 2
    assert run("tcm", PENGUINS, "--view", "learned", "--json")[0]["n"] == 344 - 115


@pytest.mark.parametrize("flag", ["--missing=-999", "--decimal=comma"])
def test_a_model_reads_new_rows_as_its_table_was_read(tmp_path, capsys, flag):
    rng = np.random.default_rng(0)
    X = rng.integers(1001, 9999, size=(200, 2)) / 1000
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(label=np.where(X[:, 0] > 5, "hi", "lo"))
    table, model = str(tmp_path / "t.csv"), str(tmp_path / "m.json")
    if "missing" in flag:
        frame.loc[::5, "b"] = -999
    frame.to_csv(table, index=False, sep="\t", decimal=".,"["comma" in flag], float_format="%.3f")
    options = "-k", "5", "--method", "hold-out", flag
    assert main(["fit", table, *options, "-o", model]) == 0
    answers = []
    for arguments in ((table, table, *options), (model, table)):
        capsys.readouterr()
        assert main(["predict", *arguments, "--json"]) == 0
        answers.append(json.loads(capsys.readouterr().out)["predictions"])
    assert answers[0] == answers[1] == gemviz.load_model(model).predict(frame).tolist()


def test_the_order_of_keys_does_not_matter_and_a_row_of_gaps_gets_no_answer(tmp_path):
    saved = json.loads((MODELS / "coded.json").read_text())
    by_class = saved["promise"]["certificate"]["wrong_by_class"]
    saved["promise"]["certificate"]["wrong_by_class"] = dict(reversed(by_class.items()))
    (path := tmp_path / "sorted.json").write_text(json.dumps(saved, sort_keys=True))
    model = gemviz.load_model(path)
    assert model.certificate.wrong_by_class == by_class
    assert model.predict([[None] * len(model.features)]).tolist() == [model.unknown]


@pytest.mark.parametrize("word", ["?", "heavy"])
def test_a_word_among_many_numbers_does_not_make_them_categories(word):
    frame = FRAME.drop(columns="species")
    worded = frame.astype({"body_mass_g": object}).fillna({"body_mass_g": word})
    plain, other = (HoldOutClassifier(k=1).fit(each, FRAME.species) for each in (frame, worded))
    assert other.certificate_ == plain.certificate_
    # As categories, these masses would all be unknown to it.
    new = frame.assign(body_mass_g=frame.body_mass_g - 1500.5)
    assert other.predict(new).tolist() == plain.predict(new).tolist()
    assert other.predict(new).tolist() != other.predict(frame).tolist()

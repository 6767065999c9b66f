"""Tables that break the premises and batches that refute them, by the commands and by Python."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gemviz
from gemviz.analysis.report import report_of
from gemviz.files.documents import SavedWork, write_document
from tests.model.data import flawed_tables as tables
from tests.model.data.flawed_tables import LABEL

LABELLED = "--label", LABEL


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def csv(tmp_path):
    def save(frame, name="table.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.json"


@pytest.fixture
def fit(run, csv, model):
    """Fit a frame by the command, and write its model. Python must give the same."""

    def fit(frame, *flags, status=0, **options):
        path = csv(frame)
        report, err = run("fit", path, *LABELLED, *flags, "--json", "-o", model, status=status)
        assert gemviz.certify(path, LABEL, **options).to_dict() == report
        return report, err

    return fit


@pytest.fixture
def predict(run, csv, model):
    def predict(frame, status=0):
        report, err = run("predict", model, csv(frame, "new.csv"), "--json", status=status)
        return report, " ".join(err.split())

    return predict


@pytest.mark.parametrize(
    ("generate", "column", "reason"),
    [
        (tables.with_serial, "ticket", "serial numbers"),
        (tables.with_numeric_date, "seen", "dates"),
        (tables.with_stale_label_copy, "status", "the label under another name"),
    ],
)
def test_a_misleading_column_is_no_feature_unless_it_is_named(
    rng, fit, predict, generate, column, reason
):
    table, later = generate(rng, 740)
    report, err = fit(table)
    assert report["features"] == ["x0", "x1", "x2", "x3"]
    assert f'Left out "{column}": {reason}' in err
    assert predict(later[:500].drop(columns=column))[0]["refuted"] == []

    report, _ = fit(table, "--features", f"x0,x1,x2,{column}", features=["x0", "x1", "x2", column])
    assert column in report["features"]
    assert "refute the bound" in predict(later[:500], status=3)[1]


def test_n_counts_groups(rng, fit, predict):
    table, later = tables.with_groups(rng, groups=60, size=11)
    report, err = fit(table, "--risk", 0.15, risk=0.15)
    assert (report["n"], report["groups"]) == (41, {"column": "pump_id", "count": 60})
    assert "Took the 660 rows as 60 groups" in err
    fitted_pumps = table.pump_id[np.array(report["set_aside"]["fitted_lines"]) - 2]
    assert fitted_pumps.is_unique
    assert report["set_aside"]["rows"] == 20 * 11
    assert predict(later[:500])[0]["refuted"] == []


def test_leaving_out_the_id_of_groups_is_said(rng, fit):
    table = tables.with_groups(rng, groups=60, size=11).table
    report, err = fit(table, "--exclude", "pump_id", exclude="pump_id")
    assert report["n"] == 441
    assert '"pump_id" repeats, but is left out, so its rows count as independent' in err


def test_n_counts_distinct_rows(rng, fit, predict):
    table, later = tables.with_copies(rng, rows=90, times=5)
    report, err = fit(table, "--risk", 0.15, risk=0.15)
    assert (report["n"], len(report["copied_lines"])) == (61, 360)
    assert "Counted each copied row once" in err
    assert predict(later[:500])[0]["refuted"] == []


def test_a_risk_that_the_groups_cannot_meet_is_refused(rng, run, csv):
    path = csv(tables.with_groups(rng, groups=30).table)
    assert "groups with those set aside" in run("fit", path, "--risk", 0.05, status=1)[1]


def test_a_doubtful_column_is_asked_about_and_each_answer_is_taken(rng, run, csv, fit):
    table = tables.with_groups(rng, groups=60, name="pump").table
    _, err = run("fit", csv(table), *LABELLED, status=2)
    assert all(word in err for word in ('"pump"', "--group", "--exclude", "--features"))
    with pytest.raises(ValueError, match='"pump" has one label for each value'):
        gemviz.certify(table, LABEL)

    def outcome(*flags, **options):
        report, _ = fit(table, *flags, **options)
        return report["n"], "pump" in report["features"]

    assert outcome("--group", "pump", groups="pump") == (41, False)
    assert outcome("--exclude", "pump", exclude="pump") == (321, False)
    assert outcome("--features", "x0,pump", features="x0,pump") == (321, True)
    assert gemviz.certify(table.drop(columns="pump"), LABEL, groups=table.pump).to_dict()["n"] == 41


def test_columns_are_excluded_by_name_or_position(rng, fit):
    report, _ = fit(tables.overlapping(rng, 200, 5), "--exclude", "X1,4", exclude=["x1", "x3"])
    assert report["features"] == ["x0", "x2", "x4"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--group", "nothing"), "There is no column"),
        (("--exclude", "nothing"), "There is no column"),
        (("--group", "x0", "--features", "x0,x1"), "and also left out or the group"),
    ],
)
def test_columns_that_cannot_serve_are_refused(rng, run, csv, flags, message):
    assert message in run("fit", csv(tables.overlapping(rng, 99)), *flags, status=2)[1]


@pytest.mark.parametrize(
    ("generate", "reason"), [(tables.drifting, "drift"), (tables.in_runs, "come in runs")]
)
def test_a_withheld_guarantee_is_withheld_everywhere(
    rng, run, csv, model, fit, predict, generate, reason
):
    table, later = generate(rng)
    with pytest.warns(UserWarning, match=f"no guarantee: the rows {reason}"):
        report, _ = fit(table, status=3)
    guarantee = report["guarantee"]
    assert (guarantee["bound"], report["certificate"], len(guarantee["withheld"])) == (
        None,
        None,
        1,
    )
    assert "confidence" not in run("fit", csv(table), status=3)[0]

    answers, err = predict(later[:50], status=3)
    assert answers["guarantee"]["withheld"] == guarantee["withheld"]
    assert f"There is no guarantee: the rows {reason}" in err
    loaded = gemviz.load_model(model)
    assert (loaded.bound, loaded.certificate) == (None, None)
    with pytest.warns(UserWarning, match="shuffle"):
        assert loaded.predict(later[:50]).tolist() == answers["predictions"]
    assert fit(table, "--shuffle", shuffle=True)[0]["guarantee"]["bound"] <= 0.05


def test_one_class_is_refused(rng, run, csv):
    table = tables.overlapping(rng, 150).replace({LABEL: {"kept": None}})
    assert "Only one class is left" in run("fit", csv(table), *LABELLED, status=1)[1]
    with pytest.raises(ValueError, match="Only one class is left"):
        gemviz.certify(table, LABEL)


@pytest.fixture
def batch(rng, fit):
    """Fit a shop's table, and return new rows from the same source."""
    fit(tables.shop(rng, 1100))
    return tables.shop(rng, 260)


def test_a_sound_batch_is_covered(batch, predict):
    report, err = predict(batch)
    assert (report["refuted"], report["declined"]) == ([], [])
    assert "That is for rows from the same source." in err


@pytest.mark.parametrize(("factor", "reason"), [(100, "far outside"), (np.nan, "a gap")])
def test_a_column_in_other_units_or_empty_gets_no_answers(batch, predict, model, factor, reason):
    batch["spend"] *= factor
    report, err = predict(batch, status=3)
    assert set(report["predictions"]) == {"unknown"}
    assert all(row["column"] == "spend" and reason in row["reason"] for row in report["declined"])
    assert '260 of 260 are unfamiliar in "spend"' in err
    with pytest.warns(UserWarning, match='unfamiliar in "spend"'):
        assert set(gemviz.load_model(model).predict(batch)) == {"unknown"}


@pytest.mark.parametrize(("rows", "status"), [(1, 0), (90, 3)])
def test_a_new_category_gets_no_answer_and_the_other_rows_keep_theirs(batch, predict, rows, status):
    before = predict(batch)[0]["predictions"]
    batch.loc[: rows - 1, "tariff"] = "trial"
    report, _ = predict(batch, status=status)
    assert report["predictions"] == ["unknown"] * rows + before[rows:]
    assert [row["line"] for row in report["declined"]] == [*range(2, rows + 2)]


def test_labels_by_another_rule_refute_the_bound(rng, batch, predict, model):
    batch[LABEL] = rng.permutation(batch[LABEL])
    report, err = predict(batch, status=3)
    assert "The labels refute the bound" in err
    assert [*gemviz.load_model(model).check(batch).refuted] == report["refuted"]
    predict(batch.drop(columns=LABEL))


def test_an_answer_to_a_new_class_is_wrong(batch, predict):
    batch.loc[:69, LABEL] = "paused"
    report, _ = predict(batch, status=3)
    answered = sum(answer != "unknown" for answer in report["predictions"][:70])
    assert report["score"]["rows"] == 260
    assert report["score"]["wrong_by_class"]["paused"] == answered / 70 > 0.9


@pytest.mark.parametrize("repeats", [1, 6])
@pytest.mark.parametrize("learner", ["logistic", "trees"])
def test_no_model_or_report_holds_an_address(rng, model, repeats, learner):
    table = tables.shop(rng, 600)
    table["contact"] = np.resize(table.contact[: 600 // repeats], 600)
    result = gemviz.certify(table, LABEL, learner=learner)
    result.save(model)
    report = report_of(result._result)
    texts = model.read_text(), repr(report.sections), report.command, json.dumps(result.to_dict())
    assert "tariff" in result.features
    assert not any("example.org" in text for text in texts)


def test_the_trees_answer_from_their_file_as_they_did(rng, run, csv, fit, predict):
    table, batch = tables.shop(rng, 500), tables.shop(rng, 200)
    fit(table, "--learner", "trees", learner="trees")
    fresh, _ = run(
        "predict", csv(table), csv(batch, "b.csv"), *LABELLED, "--learner=trees", "--json"
    )
    assert predict(batch)[0] == fresh
    assert fresh["score"]["right"] > 0.6


RISKS = {"lost": 0.05, "kept": 0.2}
RISK_FLAGS = "--risk", "lost=0.05", "--risk", "kept=0.2"


def test_each_class_meets_its_risk_and_its_model_is_held_to_that(rng, fit, predict, model):
    table, later = tables.sound(rng, 1500)
    report, _ = fit(table, *RISK_FLAGS, risk=RISKS)
    bounds = report["guarantee"]["bound_by_class"]
    assert all(0.8 * RISKS[name] < bounds[name] <= RISKS[name] for name in RISKS)
    answers, _ = predict(later[:2000])
    assert answers["guarantee"]["bound_by_class"] == bounds
    assert (
        answers["predictions"]
        == gemviz.certify(table, LABEL, risk=RISKS).predict(later[:2000]).tolist()
    )

    # These errors stay within the overall bound, but not within that of their class.
    batch = later[:2000].copy()
    batch.loc[batch.index[batch[LABEL] == "kept"][:150], LABEL] = "lost"
    (reason,) = predict(batch, status=3)[0]["refuted"]
    assert '"lost" rows got a wrong answer' in reason


def test_the_summary_gives_no_second_figure_for_a_named_class(rng, run, csv):
    path = csv(tables.overlapping(rng, 900))
    assert "worst class" not in run("fit", path, *RISK_FLAGS)[0]
    lines = run("fit", path, *RISK_FLAGS[:2])[0].splitlines()
    (worst,) = (line for line in lines if "worst class" in line)
    assert ("kept" in worst, "lost" in worst) == (True, False)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (("--risk", "gone=0.1"), 1, "gone"),
        (("--risk", "lost=0.001"), 1, "too few rows"),
        (("--risk", "lost=0.1", "--method", "gem"), 2, "does not go with --method gem"),
    ],
)
def test_class_risks_that_cannot_be_met_are_refused(rng, run, csv, flags, status, message):
    assert message in run("fit", csv(tables.overlapping(rng, 300)), *flags, status=status)[1]


def scored(rng, rows):
    """Return rows with the probabilities that some model gave them, to three decimals."""
    table = tables.overlapping(rng, rows, features=1, distance=3)
    lost = (1 / (1 + np.exp(-3 * table.pop("x0")))).round(3)
    return table.assign(p_lost=lost, p_kept=(1 - lost).round(3))


@pytest.mark.parametrize(
    "options", [{"scores": "p_lost", "positive": "lost"}, {"scores": "p_lost,p_kept"}]
)
def test_scores_are_certified_on_all_rows_and_their_model_predicts(rng, fit, predict, options):
    flags = (f"--{name}={value}" for name, value in options.items())
    report, err = fit(scored(rng, 800), *flags, **options)
    assert (report["n"], "set_aside" in report) == (800, False)
    assert '"p_lost" for "lost"' in err
    later = scored(rng, 1000)
    answers = np.array(predict(later)[0]["predictions"])
    assert later.p_lost[answers == "kept"].max() < 0.5 < later.p_lost[answers == "lost"].min()
    assert np.mean(answers == later[LABEL]) > 0.8


def test_one_column_of_scores_needs_its_class(rng, run, csv):
    _, err = run("fit", csv(scored(rng, 200)), *LABELLED, "--scores", "p_lost", status=2)
    assert "Say with --positive" in err


@pytest.mark.parametrize(
    "options",
    [
        {"risk": RISKS},
        {"scores": "p_lost", "positive": "lost"},
        {"scores": "p_lost,p_kept", "risk": RISKS},
        {"groups": "site", "exclude": "p_kept", "risk": 0.1},
    ],
)
def test_a_reports_command_gives_the_same_fit(rng, run, csv, monkeypatch, options):
    path = csv(scored(rng, 900).assign(site=rng.integers(300, size=900)))
    result = gemviz.certify(path, LABEL, **options)
    monkeypatch.chdir(path.parent)
    _, *words = shlex.split(report_of(result._result).command)
    assert run(*words, "--json")[0] == result.to_dict()


@pytest.mark.parametrize("options", [{"risk": RISKS}, {"scores": "p_lost,p_kept"}])
def test_a_document_keeps_class_risks_and_scores(rng, run, csv, tmp_path, options):
    result = gemviz.certify(csv(scored(rng, 900)), LABEL, **options)
    work = SavedWork(result._result.data.dataset, result._result.recipe, {})
    write_document(tmp_path / "work.gemviz", work)
    assert run("fit", tmp_path / "work.gemviz", "--json")[0] == result.to_dict()


@pytest.mark.slow
@pytest.mark.parametrize("generate", [tables.with_groups, tables.with_copies])
def test_the_other_commands_count_a_group_or_a_copied_row_once(
    rng, run, csv, monkeypatch, generate
):
    for name in ("crossval", "validate"):
        monkeypatch.setattr(f"gemviz.cli.{name}.Workers", lambda: ThreadPoolExecutor(1))
    path, two = csv(generate(rng, 90).table), ("--features", "x0,x1", "--json")
    assert run("crossval", path, "-k", 3, *two)[0]["rows"] == 90
    assert run("validate", path, "-k", 3, "--trials", 5, *two)[0]["n"] == 90
    assert run("tcm", path, *two)[0]["n"] == 90

    # With rows set aside, the rest of their groups must not come back in.
    view = "--view", "learned", "--json"
    assert run("crossval", path, "-k", 3, *view)[0]["rows"] == 90
    assert run("validate", path, "-k", 3, "--trials", 5, *view)[0]["n"] == 61
    assert run("tcm", path, *view)[0]["n"] == 60

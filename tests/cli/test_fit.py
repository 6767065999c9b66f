import json

import numpy as np
import pytest
from scipy import stats

from gemviz.cli.main import main
from gemviz.files.resources import SAMPLES
from gemviz.model import SolverError
from gemviz.model.methods.gem.chain import GemChain

PATHS = {sample.name: str(sample.path) for sample in SAMPLES}
RINGS, IRIS, PENGUINS = PATHS["rings"], PATHS["iris"], PATHS["penguins"]


@pytest.fixture
def fit(capsys):
    def run(*arguments):
        return main(["fit", *map(str, arguments)]), *capsys.readouterr()

    return run


def test_json_is_enough_to_rebuild_the_classifier(fit):
    status, out, _ = fit(RINGS, "-k", 18, "--confidence", 0.99, "--json")
    report = json.loads(out)
    assert status == 0
    assert " ".join(report) == (
        "n k method ladder features classes guarantee certificate caveats support complete tied "
        "regions"
    )
    assert " ".join(report["regions"][0]) == "step shape base origin label active A b"

    rows = np.loadtxt(RINGS, delimiter=",", skiprows=1)
    answers = np.full(len(rows), -1)
    for region in reversed(report["regions"]):
        z = rows[:, :2] - region["origin"]
        level = ((z @ region["A"] + region["b"]) * z).sum(axis=1)
        np.testing.assert_allclose(level[region["active"]], 1)
        answers[level < 1 - 1e-9] = region["label"]
    assert ((answers == rows[:, 2]) | (answers == -1)).all()
    assert len(report["support"]) == 18
    guarantee = report["guarantee"]
    assert guarantee["bound"] == pytest.approx(stats.beta(18, 400 - 18).ppf(0.99))
    assert guarantee["unknown_share_of_points"] == pytest.approx((answers == -1).mean())
    assert 0 < guarantee["unknown_share_of_box"] < 1


def test_text_names_points_by_their_lines_and_puts_unknown_beside_the_bound(fit, tmp_path):
    path = tmp_path / "line.csv"
    path.write_text("x,y,label\n0,0,a\nNA,1,b\n2,0,b\n5,1,a\n-1,0.5,a\n")
    _, out, err = fit(path, "-k", 1, "--set-aside", 0, "--details")
    lines = out.splitlines()
    assert lines[9].split() == ["1", "2c", "disc", "a", "2", "4"]
    assert "Support: 1 point, on line 4." in lines
    assert "at most 63.2%" in lines[0]
    assert "50% of the rows get an answer" in lines[1]
    assert lines[2] == "In the worst class, nothing is promised of class b cases."
    assert "No answer: 50% of the points" in out
    assert "Skipped 1 row with a missing value: line 3." in err


def test_ties_are_reported(fit, tmp_path):
    path = tmp_path / "cross.csv"
    path.write_text("0,0,a\n1,0,b\n-1,0,b\n0,1,b\n5,5,a\n")
    assert "Tied points gave 3 support points" in fit(path, "-k", 1)[1]


@pytest.mark.parametrize(
    ("options", "features"),
    [
        ([], ["sepal_length", "sepal_width", "petal_length", "petal_width"]),
        (["--x", "Petal_Width_cm", "--y", "1"], ["petal_width", "sepal_length"]),
        (["--y", "1"], ["sepal_width", "sepal_length"]),
        (["--features", "4, 2,3"], ["petal_width", "sepal_width", "petal_length"]),
        (["--features", "all"], ["sepal_length", "sepal_width", "petal_length", "petal_width"]),
    ],
)
def test_choosing_features(fit, options, features):
    _, out, err = fit(IRIS, "-k", 1, "--json", *options)
    assert json.loads(out)["features"] == [f"{name}_cm" for name in features]
    assert ("as the features" in err) == (options == ["--y", "1"])


def test_choosing_the_label_and_classes(fit):
    options = ["--label", "island", "--positive", "dream", "--negative", "Biscoe"]
    options += ["--x", "bill_length_mm", "--y", "bill_depth_mm", "--set-aside", 0]
    report = json.loads(fit(PENGUINS, "-k", 3, "--json", *options)[1])
    assert (report["classes"], report["n"]) == (["Biscoe", "Dream"], 291)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([RINGS, "-k", 0], 2, "from 1 to 399"),
        ([RINGS, "-k", 400], 2, "from 1 to 399"),
        ([RINGS, "-k", 2.5], 2, "whole number"),
        ([RINGS, "-k"], 2, "-k"),
        ([RINGS, "-k", 3, "--confidence", 95], 2, "between 0 and 1"),
        ([RINGS, "-k", 3, "--confidence", "nan"], 2, "between 0 and 1"),
        ([RINGS, "-k", 3, "--x", "z"], 2, 'no column "z"'),
        ([RINGS, "-k", 3, "--x", "x", "--features", "y"], 2, "either"),
        ([IRIS, "-k", 3, "--positive", "rose"], 1, 'no class "rose"'),
        (["absent.csv", "-k", 3], 1, "no file absent.csv"),
    ],
)
def test_a_mistake_gets_a_message_and_no_output(fit, arguments, status, cause):
    result = fit(*arguments)
    assert result[:2] == (status, "")
    assert cause in result[2]


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(SolverError("no luck"), 1, "no luck"), (KeyboardInterrupt(), 130, "")],
)
def test_a_fit_that_does_not_finish(fit, monkeypatch, error, status, message):
    def fail(*_, **_options):
        raise error

    monkeypatch.setattr(GemChain, "fit", fail)
    result = fit(RINGS, "-k", 3)
    assert result[:2] == (status, "")
    assert message in result[2]


def table_of(tmp_path, X, y):
    path = tmp_path / "table.csv"
    header = ",".join([*(f"f{index}" for index in range(X.shape[1])), "label"])
    np.savetxt(path, np.column_stack((X, y)), "%g", ",", header=header, comments="")
    return path, "--method", "gem"


def test_ties_that_push_the_bound_past_the_risk_are_a_caveat(fit, tmp_path):
    X = np.vstack((np.zeros((22, 8)), np.eye(8)))
    table = table_of(tmp_path, X, X.any(axis=1))
    for risk, met in ((0.2, False), (0.41, True)):
        report = json.loads(fit(*table, "--risk", risk, "--json")[1])
        assert (report["guarantee"]["bound"] <= risk) == met
        assert ("risk_not_met" not in [caveat["name"] for caveat in report["caveats"]]) == met


def test_a_complete_fit_of_twins_says_why_it_gives_no_answer(fit, tmp_path):
    # Each of two places holds both classes.
    table = table_of(tmp_path, np.array([(0, 0), (0, 0), (1, 1), (1, 1)] * 3), [0, 1] * 6)
    text = " ".join(fit(*table, "-k", 8, "--ladder", "balls", "--details")[1].split())
    assert "complete: it answers everywhere except where classes coincide" in text
    assert "100% of the points" in text
    assert "No answer is given in 2 places where classes coincide" in text


def test_json_gives_only_the_diagonals_of_too_many_large_matrices(fit, tmp_path, monkeypatch):
    X = np.random.default_rng(0).integers(100, size=(12, 40))
    arguments = (*table_of(tmp_path, X, [0, 1] * 6), "-k", 1, "--json")
    diagonal = np.full(40, 1 / ((X[1::2] - X[0]) ** 2).sum(axis=1).min())
    (region,) = json.loads(fit(*arguments)[1])["regions"]
    np.testing.assert_allclose(region["A"], np.diag(diagonal))
    monkeypatch.setattr("gemviz.analysis.fit.MAX_MATRIX_ENTRIES", 40 * 40 - 1)
    (region,) = json.loads(fit(*arguments)[1])["regions"]
    assert region["A"] is None
    np.testing.assert_allclose(region["A_diagonal"], diagonal)

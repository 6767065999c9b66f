"""--all-classes, the certificate, and scoring a table that has labels."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix

from gemviz.model import GEMClassifier

IRIS = Path(__file__).parents[2] / "sample_data" / "iris.csv"
PETALS = "--x", "petal_length_cm", "--y", "petal_width_cm"
NAMES = ["setosa", "versicolor", "virginica"]


def written(path, X, labels, header="x,y,label"):
    rows = (",".join(map(str, (*x, label))) for x, label in zip(X.tolist(), labels, strict=True))
    path.write_text("\n".join([header, *rows]))
    return path


def test_all_classes_stay_apart_unless_one_is_set_against_the_rest(run):
    report, err = run("fit", IRIS, "-k", 5, "--json")
    assert report["classes"] == NAMES
    assert "the rest" not in err
    report, err = run("fit", IRIS, "-k", 5, "--positive", "setosa", "--json")
    assert report["classes"] == ["the rest", "setosa"]
    assert '"setosa" is set against the rest.' in err
    _, err = run("fit", IRIS, "-k", 5, "--all-classes", "--positive", "setosa", status=2)
    assert "--positive does not go with --all-classes" in err


def test_the_certificate_is_that_of_the_estimator(run):
    X, y = load_iris(return_X_y=True)
    own = GEMClassifier(9).fit(X[:, 2:], np.array(NAMES)[y]).certificate_
    report, err = run("fit", IRIS, *PETALS, "-k", 9, "--all-classes", "--json")
    assert (report["classes"], report["certificate"]) == (NAMES, vars(own))
    assert "the rest" not in err
    text, _ = run("fit", IRIS, *PETALS, "-k", 9, "--details")
    assert f"Allowing for ties, at most {np.ceil(1000 * own.wrong) / 10}% wrong." in text
    assert f"of setosa cases get a wrong label. ({own.rows_by_class['setosa']} rows, " in text
    assert sorted(own.rows_by_class.values()) == [49, 50, 50]


def test_a_rare_class_is_named_beside_the_bound(run, tmp_path):
    rng = np.random.default_rng(0)
    sick = rng.random(1500) < 0.04
    X = rng.normal(size=(1500, 2)) + 2 * sick[:, None]
    table = written(tmp_path / "rare.csv", X, np.where(sick, "malignant", "benign"))
    lines = run("fit", table, "--risk", 0.05)[0].splitlines()
    bound, _answered, worst = lines[:3]
    assert bound.startswith("With 95%")
    assert worst.startswith("In the worst class, at most ")
    assert worst.endswith("of malignant cases get a wrong label.")


def test_predict_scores_labels_however_they_are_spelled(run, tmp_path):
    X, y = load_iris(return_X_y=True)
    new, names = X[:, 2:] + 0.26, np.array(NAMES)[y]
    labels = [*np.char.upper(names[:-2]), "", "hybrid"]
    table = written(tmp_path / "new.csv", new, labels, "petal_length_cm,petal_width_cm,Species")
    report, err = run("predict", IRIS, table, *PETALS, "-k", 6, "--all-classes", "--json")
    answers = GEMClassifier(6).fit(X[:, 2:], names).predict(new)
    truth = [*names[:-2], "hybrid"]
    every = confusion_matrix(truth, np.delete(answers, -2), labels=[*NAMES, "unknown", "hybrid"])
    expected = every[[0, 1, 2, 4], :4]
    score = report["score"]
    assert [list(row.values()) for row in score["confusion"].values()] == expected.tolist()
    wrong = expected[:, :3].sum(axis=1) - [*expected.diagonal()[:3], 0]
    assert score["wrong"] == wrong.sum() / 149 > 0
    assert list(score["wrong_by_class"].values()) == [*wrong / expected.sum(axis=1)]
    assert "Left out 1 row with no label" in " ".join(err.split())
    assert err.splitlines()[-5].split()[-4:] == ["no", "answer", "wrong", "bound"]


def test_training_rows_are_said_not_to_be_new(run):
    _, err = run("predict", IRIS, IRIS, "-k", 5)
    assert "150 of its rows coincide with your own" in " ".join(err.split())


def test_a_feature_is_never_taken_for_the_label_of_a_table_without_headings(run, tmp_path):
    rows = (
        np.random.default_rng(0).integers(2, size=(30, 3)) + [0, 0.5, 0.25] * np.arange(30)[:, None]
    )
    np.savetxt(train := tmp_path / "train.csv", rows, "%g", ",")
    np.savetxt(new := tmp_path / "new.csv", [(0, 1.5), (1, 2.5), (0, 3.5)], "%g", ",")
    assert run("predict", train, new, "--label", 1, "-k", 3, "--json")[0]["score"] is None


@pytest.mark.slow
def test_cross_validation_counts_by_class(run):
    (result,) = run("crossval", IRIS, *PETALS, "-k", 8, "--all-classes", "--json")[0]["results"]
    assert [sum(result["by_class"][name].values()) for name in NAMES] == [50] * 3
    for key in ("errors", "unknown", "correct"):
        assert sum(counts[key] for counts in result["by_class"].values()) == result[key]


def test_too_many_classes_are_refused(run, tmp_path):
    X = np.random.default_rng(0).random((2002, 2))
    table = written(tmp_path / "many.csv", X, [f"c{row // 2}" for row in range(2002)])
    _, err = run("fit", table, "--label", "label", "-k", 3, "--all-classes", status=1)
    assert "1,001 classes, and the limit is 1,000" in err

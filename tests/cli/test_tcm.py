import csv
import json
import math

import numpy as np
import pytest

from gemviz.analysis import replay
from gemviz.cli.main import main
from gemviz.files.resources import SAMPLES
from gemviz.model import SvmMultiplier, TCMClassifier, UniversalMeasure, run_tcm
from gemviz.model.data.order import shuffled_order
from gemviz.model.tcm.measures import universal

PATHS = {sample.name: str(sample.path) for sample in SAMPLES}
MOONS, PENGUINS = PATHS["moons"], PATHS["penguins"]


@pytest.fixture
def tcm(capsys):
    def run(path, *options):
        status = main(["tcm", str(path), "--significance", "0.1", *map(str, options)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in options else " ".join(out.split()), err

    return run


def assert_reports(report, run):
    counts = [report[key] for key in ("errors", "uncertain", "empty")]
    assert counts == [count[-1] for count in run.counts(0.1)]
    assert report["log10_martingale"] == pytest.approx(run.log_martingale[-1] / math.log(10))


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ((), {}),
        (("--seed", 7), {"seed": 7}),
        (("--shuffle", "--seed", 7), {"seed": 7}),
        (("--deterministic",), {"randomised": False}),
        (("--measure", "universal"), {"measure": UniversalMeasure()}),
    ],
)
def test_options_reach_the_model(tcm, options, keywords):
    rows = np.loadtxt(MOONS, delimiter=",", skiprows=1)
    if "--shuffle" in options:
        rows = rows[shuffled_order(len(rows), 7)]
    assert_reports(tcm(MOONS, "--json", *options)[1], run_tcm(rows[:, :2], rows[:, 2], **keywords))


def test_an_svm_measure_on_three_classes(tcm, tmp_path):
    y = np.arange(20) % 3
    X = np.random.default_rng(0).normal(size=(20, 2)) + y[:, None]
    np.savetxt(tmp_path / "few", np.column_stack((X, y)))
    report = tcm(tmp_path / "few", "--measure", "svm-multiplier", "--json")[1]
    assert_reports(report, run_tcm(X, y, measure=SvmMultiplier()))


def test_json_keys(tcm):
    assert " ".join(tcm(MOONS, "--json")[1]) == (
        "features classes measure standardised n significance randomised shuffled seed error_band "
        "log10_martingale alarm_step remarks errors uncertain empty labels_in_blocks caveats"
        " errors_by_class by_class"
    )


@pytest.mark.parametrize(
    ("options", "classes", "n"),
    [
        ((), ["Adelie", "Chinstrap", "Gentoo"], 342),
        (("--positive", "Gentoo"), ["the rest", "Gentoo"], 342),
        (("--positive", "Gentoo", "--negative", "Adelie"), ["Adelie", "Gentoo"], 274),
    ],
)
def test_all_classes_take_part_unless_two_are_chosen(tcm, options, classes, n):
    _, report, err = tcm(PENGUINS, "--json", "--set-aside", 0, *options)
    assert (report["classes"], report["n"]) == (classes, n)
    assert ("against the rest" in err) == ("the rest" in classes)
    assert 'Left out "island", "sex": categories, which need rows set aside.' in err


def test_a_wide_table_with_its_label_first(tcm, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(10, size=80)
    X = (rng.normal(size=(80, 256)) + y[:, None]).round(3)
    np.savetxt(tmp_path / "digits", np.column_stack((y, X)), fmt="%.4f")
    assert_reports(tcm(tmp_path / "digits", "--features", "all", "--json")[1], run_tcm(X, y))


def test_skipped_rows_keep_labels_with_their_points(tcm, tmp_path):
    path = tmp_path / "gaps.csv"
    path.write_text("x,y,label\n0,0,c\nNA,1,b\n2,0,a\n5,1,\n-1,0.5,d\n3,3,a\n")
    report = tcm(path, "--json", "--set-aside", 0)[1]
    assert report["classes"] == ["a", "c", "d"]
    assert_reports(report, run_tcm([[0, 0], [2, 0], [-1, 0.5], [3, 3]], list("cada")))


def test_one_row(tcm, tmp_path):
    (tmp_path / "one.csv").write_text("x,y,label\n0.5,1.5,a\n")
    status, out, _ = tcm(tmp_path / "one.csv")
    assert (status, "TCM on 1 row," in out) == (0, True)


def test_sorted_penguins_raise_the_alarm_and_shuffled_ones_do_not(tcm):
    bills = PENGUINS, "--x", "bill_length_mm", "--y", "bill_depth_mm", "--set-aside", 0
    report, out = tcm(*bills, "--json")[1], tcm(*bills)[1]
    assert report["labels_in_blocks"]
    # The header and one skipped row come before it.
    assert f"passed 100 at step {report['alarm_step']} (line {report['alarm_step'] + 2})" in out
    assert f"Errors {report['errors']} " in out
    assert "try --shuffle" in out
    shuffled = tcm(*bills, "--shuffle", "--json")[1]
    assert (shuffled["alarm_step"], shuffled["labels_in_blocks"]) == (None, False)


def test_silence_is_not_offered_as_proof(tcm):
    assert "Nothing speaks against one, or proves it" in tcm(MOONS)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--significance", "5"), "strictly between 0 and 1"),
        (("--significance", "nan"), "strictly between 0 and 1"),
        (("--significance", "5%"), "strictly between 0 and 1"),
        (("--seed", "-1"), "whole number from 0 up"),
        (("--seed", "x"), "whole number from 0 up"),
        (("--measure", "svm?"), "no measure 'svm?'. Choose one of nearest, universal, svm-margin"),
        (("--measure", "p-tcm"), "needs the mechanism"),
    ],
)
def test_wrong_arguments(tcm, options, message):
    status, out, err = tcm(MOONS, *options)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("module", "limit"),
    [(replay, "MAX_ROWS"), (replay, "MAX_P_VALUES"), (universal, "MAX_ROWS")],
)
def test_tables_past_a_limit_are_refused(tcm, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 299)
    status, out, err = tcm(MOONS, "--measure", "universal")
    assert (status, out) == (1, "")
    assert "299" in err


def test_a_class_that_fares_far_worse_is_named_and_by_class_mends_it(tcm, tmp_path):
    rng = np.random.default_rng(0)
    names = np.where(rng.random(600) < 0.1, "rare", "usual")
    X = rng.normal(size=(600, 2))
    path = tmp_path / "rare.csv"
    rows = (f"{a},{b},{name}" for (a, b), name in zip(X, names, strict=True))
    path.write_text("\n".join(["a,b,kind", *rows]))
    text = tcm(path)[1]
    assert 'Class "rare" fares far worse' in text
    assert "True class Rows Errors Rate" in text
    report = tcm(path, "--by-class", "--json")[1]
    run = run_tcm(X, names, by_class=True)
    assert_reports(report, run)
    steps, errors = run.errors_by_class(0.1)
    rare = {"rows": steps[0], "errors": errors[0], "far_worse": False}
    assert report["errors_by_class"]["rare"] == rare
    assert report["by_class"]


@pytest.mark.parametrize("by_class", [False, True])
def test_sets_for_new_rows(tcm, tmp_path, by_class):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=80)
    X = rng.normal(size=(80, 2)) + 3 * y[:, None]
    train, new, out = (tmp_path / f"{name}.csv" for name in ("train", "new", "out"))
    rows = (f"{a},{b},{label}" for (a, b), label in zip(X, y, strict=True))
    train.write_text("\n".join(["a,b,kind", *rows]))
    new.write_text("note,b,a\n=1+1,0,0.5\nfar,3,2.5\ngap,,\n")
    options = ["--by-class"] if by_class else []
    status, report, _ = tcm(train, "--predict", new, "-o", out, "--json", *options)

    classifier = TCMClassifier(by_class=by_class, randomised=True).fit(X, y)
    expected = classifier.predict_p_values([[0.5, 0], [2.5, 3]]).tolist()
    assert status == 0
    assert report["p_values"] == [*expected, None]
    assert report["sets"] == [["0"], ["1"], None]
    saved = list(csv.DictReader(out.read_text().splitlines()))
    assert [row["set"] for row in saved] == ["0", "1", "missing value"]
    assert float(saved[0]["p(1)"]) == expected[0][1]
    assert not saved[0]["note"].startswith("=")


def test_sets_from_rows_that_drift_have_no_guarantee(tcm):
    status, _, err = tcm(PATHS["drift"], "--predict", PATHS["drift"])
    assert status == 3
    assert "There is no guarantee for these sets." in err
    assert "coincide with your own points" in err

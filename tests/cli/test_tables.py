"""The commands `inspect` and `predict`, and the options that `predict` shares with `fit`."""

import csv
import json

import numpy as np
import pytest

from gemviz.cli.main import main
from gemviz.files.resources import SAMPLES

PATHS = {sample.name: sample.path for sample in SAMPLES}
RINGS, PENGUINS = PATHS["rings"], PATHS["penguins"]
ROWS = np.loadtxt(RINGS, delimiter=",", skiprows=1)


@pytest.fixture
def run(capsys):
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())


def saved(path, rows):
    np.savetxt(path, rows, delimiter=",")
    return path


def test_inspect_counts_the_usable_rows_of_every_class(run, tmp_path):
    path = tmp_path / "pets"
    path.write_text("pet;u;v;w\ncat;1,5;2;3\nCat;NA;2;3\ndog;4;5;\neel;6;7;8\ncat;8;9;1\n;2;3;4\n")
    _, out, err = run("inspect", path, "--json")
    assert json.loads(out) == {
        "rows": 5,
        "skipped": 1,
        "features": ["u", "v", "w"],
        "label": "pet",
        "label_candidates": ["pet", "w"],
        "types": {"u": "number", "v": "number", "w": "number"},
        "classes": {"cat": 3, "dog": 1, "eel": 1},
        "first_row": [1.5, 2, 3],
        "skipped_lines": [7],
        "sorted_by": None,
        "copied_lines": [],
        "group": None,
        "doubtful_columns": [],
        "reading": {
            "separator": "semicolon",
            "decimal": "comma",
            "header": "line 1",
            "encoding": "ascii",
        },
    }
    assert "Filled in 2 rows with a missing value: lines 3 and 4." in err
    assert "Skipped:    1, on line 7\n" in run("inspect", path)[1]


def test_predict_never_contradicts_the_training_rows(run, tmp_path):
    output = tmp_path / "out.csv"
    options = "--x", "bill_length_mm", "--y", "bill_depth_mm", "--positive", "Adelie", "-k", 9
    options += "--standardise", "--set-aside", 0
    status, out, err = run("predict", PENGUINS, PENGUINS, *options, "-o", output)
    rows = list(csv.DictReader(output.read_text().splitlines()))
    pairs = {(row["species"] == "Adelie", row["prediction"]) for row in rows}
    assert (status, out, len(rows)) == (0, "", 344)
    assert {(True, "Adelie"), (False, "the rest")} <= pairs
    assert not {(False, "Adelie"), (True, "the rest")} & pairs
    assert "approximate" in err


def test_predict_prints_csv_or_json(run, tmp_path):
    arguments = ("predict", RINGS, saved(tmp_path / "new", ROWS[:30, :2]), "-k", 18)
    printed = [line.split(",")[-1] for line in run(*arguments)[1].splitlines()]
    report = json.loads(run(*arguments, "--json")[1])
    assert printed == ["prediction", *report["predictions"]]
    assert set(report["predictions"]) == {"0", "1", "unknown"}


def test_predict_explains_its_failures(run, tmp_path):
    new = saved(tmp_path / "new", ROWS[:3, :2])
    for rest, status, cause in (
        ([PENGUINS], 1, 'lacks "x" and "y"'),
        ([new, "-o", new], 2, "would replace"),
        ([new, "-o", tmp_path / "no" / "out.csv"], 1, "folder does not exist"),
        ([new, "--aside-seed", 1], 2, "only with rows set aside"),
    ):
        result = run("predict", RINGS, *rest, "-k", 5)
        assert result[:2] == (status, "")
        assert cause in result[2]


@pytest.mark.parametrize("flags", [(), ("--shuffle",)])
def test_a_shuffle_is_told_seeded_and_traceable(run, tmp_path, flags):
    rows = ROWS[ROWS[:, 2].argsort()]
    path = saved(tmp_path / "sorted", rows)
    assert "Shuffled the rows" in run("fit", path, "-k", 9)[2]
    assert "Shuffled the rows" not in run("fit", RINGS, "-k", 9)[2]
    first, again, other = (
        run("fit", path, "-k", 9, "--json", *flags, "--seed", seed) for seed in (1, 1, 2)
    )
    assert first == again != other
    report = json.loads(first[1])
    for region in report["regions"]:
        assert rows[report["shuffle"]["lines"][region["base"]] - 1, :2].tolist() == region["origin"]


@pytest.mark.parametrize(("flags", "approximate"), [((), False), (("--set-aside", 0), True)])
def test_standardising_ignores_units_and_reports_in_them(run, tmp_path, flags, approximate):
    options = "-k", 18, "--standardise", *flags
    plain, stretched = (
        json.loads(run("fit", path, *options, "--json")[1])
        for path in (RINGS, saved(tmp_path / "stretched", ROWS * (1000, 1, 1)))
    )
    assert plain["support"] == stretched["support"]
    first_b = stretched["regions"][0]["b"]
    np.testing.assert_allclose(np.multiply(first_b, (1000, 1)), plain["regions"][0]["b"])
    assert plain["guarantee"]["approximate"] == approximate
    assert not plain["guarantee"]["illustrative"]
    assert ("at most about" in run("fit", RINGS, *options)[1]) == approximate


@pytest.mark.parametrize("heading", ["mass\n", ""])
def test_one_feature_is_predicted_from_one_column(run, tmp_path, heading):
    (tmp_path / "train").write_text("mass,pet\n1,cat\n9,dog\n2,cat\n8,dog\n3,cat\n")
    (tmp_path / "new").write_text(f"{heading}8.5\nNA\n1.5\n")
    words = "predict", tmp_path / "train", tmp_path / "new", "-k", 4, "--method", "gem"
    assert json.loads(run(*words, "--json")[1])["predictions"] == ["dog", None, "cat"]


def test_predict_saves_no_csv_under_the_name_of_a_workbook(run, tmp_path):
    status, _, err = run("predict", RINGS, RINGS, "-k", 5, "-o", tmp_path / "answers.xlsx")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "The output is CSV" in err

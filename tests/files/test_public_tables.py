"""Tables from public sources, which are kept outside the project."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from gemviz.cli.main import main
from gemviz.files.tables.reader import read_table
from tests.driving import prepared

FOLDER = Path(os.environ.get("GEMVIZ_SHARED_DATA", ""))
pytestmark = pytest.mark.skipif(
    not os.environ.get("GEMVIZ_SHARED_DATA"),
    reason="GEMVIZ_SHARED_DATA does not name the folder of public tables",
)


def opened(path):
    """Return the table, the positions of its two features and its label, and the data as it is."""
    table = read_table(path)
    data = prepared(table, set_aside=0, keep_order=True)
    names = (*data.points.feature_names, data.points.label.name)
    return table, tuple(map(table.names.index, names)), data


@pytest.mark.parametrize(
    "name",
    [
        "ex2data1.txt",
        "testSetRBF.txt",
        "iris-pontoevirgula.csv",
        "penguins.csv",
        "EspeciesPescado.csv",
        "drawdata.csv",
        "jain.arff",
        "fourclass.txt",
        "ex6data2.mat",
    ],
)
def test_assorted_tables_read_as_their_manifest_says(name):
    manifest = json.loads((FOLDER / "assorted" / "manifest.json").read_text())
    entry = next(entry for entry in manifest["files"] if entry["file"] == name)
    table, columns, data = opened(FOLDER / "assorted" / name)
    assert len(table.names) == entry["columns"]
    for key, index in zip(("x", "y", "label"), columns, strict=True):
        assert entry[f"{key}_column"] == {
            "index": index,
            "name": table.columns[index].heading or None,
        }
    assert len(data.skipped_lines) == entry["rows_dropped_missing"]
    assert data.points.X[0].tolist() == entry["first_point"]
    labels = [data.rows.class_names[index] for index in data.rows.y]
    assert {label: labels.count(label) for label in labels} == entry["class_counts"]
    assert labels[0] == entry["first_label"]


@pytest.mark.parametrize(
    ("name", "features", "label", "rows"),
    [
        ("breast-cancer-wisconsin", (1, 2), 10, 699),
        ("bupa", (0, 1), 6, 345),
        ("crx", (1, 2), 15, 678),
        ("glass", (1, 2), 10, 214),
        ("haberman", (0, 1), 3, 306),
        ("iris", (0, 1), 4, 150),
        ("pima-indians-diabetes", (0, 1), 8, 768),
    ],
)
def test_uci_tables_open_without_their_ids(name, features, label, rows):
    _, columns, data = opened(FOLDER / "uci" / f"{name}.data")
    # Wisconsin's ids repeat, and Glass has one row twice.
    usable = data.premises.grouped_rows + len(data.premises.copies)
    assert (columns, usable) == ((*features, label), rows)


@pytest.mark.slow
def test_the_usps_digits_agree_with_numpy():
    path = FOLDER / "usps" / "zip.test.gz"
    expected = np.loadtxt(path)
    table, columns, data = opened(path)
    assert columns == (1, 2, 0)
    np.testing.assert_array_equal(data.rows.y, expected[:, 0])
    np.testing.assert_array_equal([column.numbers for column in table.columns], expected.T)


def test_the_papers_tables_agree_with_numpy():
    paths = sorted((FOLDER / "campi2010").glob("*.csv"))
    assert paths
    for path in paths:
        expected = np.loadtxt(path, delimiter=",", skiprows=1)
        if path.stem == "glass":
            assert (expected[38] == expected[39]).all()
            expected = np.delete(expected, 39, axis=0)
        points = opened(path)[2].points
        np.testing.assert_array_equal(points.X, expected[:, :2])
        np.testing.assert_array_equal(points.y, expected[:, -1])


def test_categories_are_used_or_else_named_as_left_out(capsys):
    words = ["fit", str(FOLDER / "uci" / "crx.data"), "--label", "16", "-k", "1", "--json"]
    assert main(words) == 0
    assert len(json.loads(capsys.readouterr().out)["features"]) == 15
    assert main([*words, "--method", "gem", "--set-aside", "0"]) == 0
    # Columns 9, 10 and 12 hold true and false, which are numbers.
    names = ", ".join(f'"column {n}"' for n in (1, 4, 5, 6, 7, 13))
    assert f"Left out {names}: categories, which need" in capsys.readouterr().err

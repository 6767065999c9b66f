"""Small tables that release 0.1.0 misread or refused, and the flags that overrule a guess."""

import csv
import io
import json
from pathlib import Path

import pytest

from gemviz.cli.main import main
from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table

CASES = Path(__file__).parent / "cases"
RINGS = next(sample.path for sample in SAMPLES if sample.name == "rings")
UNNAMED = ["column 1", "column 2"]


@pytest.fixture
def run(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


@pytest.mark.parametrize(
    ("line", "facts", "note"),
    [
        ("hash_in_label.csv", {"classes": {"lot # 1": 2, "lot # 2": 2}}, ""),
        ("hash_in_heading.csv", {"rows": 4}, 'comment sign before "visits"'),
        ("hash_in_heading.csv --header 1", {"features": ["# visits", "size"]}, ""),
        ("case_classes.csv", {"classes": {"BB": 24}}, '"BB", "Bb" and "bb" in "genotype" for one'),
        ("case_classes.csv --keep-case", {"classes": {"BB": 8, "Bb": 8, "bb": 8}}, ""),
        ("pandas_concat_header.csv", {"rows": 25}, "line 1 for a row, but it may be a header"),
        ("pandas_concat_header.csv --header 1", {"rows": 24, "first_row": [6.05, 14.72]}, ""),
        ("count_names_line.csv", {"rows": 24, "features": UNNAMED}, "on line 1."),
        ("id_one_short.data", {"first_row": [6.05, 14.72, 9.9]}, '"column 1": row numbers'),
        ("orange_class_flag.tab", {"label": "metal", "rows": 24, "skipped": 0}, ""),
        ("prose_before_relation.arff", {"features": ["len", "wid"], "rows": 24}, "line 2"),
        ("declared_na.arff", {"classes": {"EU": 21, "NA": 19}}, ""),
        ("na_region.csv", {"rows": 12}, '"NA" in "region" for a missing value'),
        ("na_region.csv --missing ?", {"classes": {"EU": 12, "NA": 12}}, ""),
        ("na_region.csv --missing 6.050", {"first_row": [None, 14.72]}, "missing value: line 2."),
        ("merged_labels.xlsx", {"classes": {"control": 12, "treated": 12}}, ""),
        ("mixed_decimal_marks.csv", {"first_row": [1512, 14.72]}, "--decimal"),
        ("mixed_decimal_marks.csv --decimal point", {"first_row": [1.512, 14.72]}, ""),
        ("tab_three_decimals.tsv --decimal comma", {"first_row": [6.051, 14.722]}, ""),
        ("tab_three_decimals.tsv --decimal .", {"first_row": [6051, 14722]}, ""),
        ("status_label.csv", {"label_candidates": ["Type", "Status", "Ward"]}, ""),
        ("outcome_first.csv", {"label_candidates": ["font", "spam", "cc"]}, ""),
        ("binary_axis.csv", {"features": ["age", "sex", "pressure", "pulse"]}, ""),
        ("sparse_axis.csv", {"features": ["a", "b", "c"], "skipped": 0}, "Filled in"),
        ("plain.xls", {"classes": {"tin": 12, "zinc": 12}, "first_row": [6.05, 14.72]}, ""),
        ("plain.xls --sheet 1", {"reading": {"sheet": "s", "header": "line 1"}}, ""),
        ("strict_open_xml.xlsx", {"rows": 40, "first_row": [0.13, -0.13]}, ""),
        ("ids_to_classify.csv --label note --features x,y --every-row", {"rows": 6}, ""),
        ("id_one_short.data --label 1", {"first_row": ["P", 6.05, 14.72, 9.9]}, ""),
    ],
)
def test_a_case_is_read_rightly(run, line, facts, note):
    name, *flags = line.split()
    status, out, err = run("inspect", CASES / name, "--json", *flags)
    assert status == 0
    assert {key: json.loads(out)[key] for key in facts} == facts
    assert note in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("uncomputed_formulas.xlsx", "formulas in B2, B3"),
        ("tab_three_decimals.tsv", "--decimal"),
        ("plain.sav", "an SPSS file"),
        ("all_in_column_a.xlsx", "whole rows stand in one column"),
        ("plain.xls --sheet other", 'no sheet "other", only "s"'),
        ("na_region.csv --sheet 1", "no workbook"),
        ("na_region.csv --header 99", "Line 99"),
        ("na_region.csv --encoding klingon", "no encoding named klingon"),
        ("na_region.csv --encoding utf-32", "not text in utf-32"),
        ("na_region.csv --separator bar", "single cell"),
    ],
)
def test_a_refusal_names_its_cause(run, line, cause):
    name, *flags = line.split()
    status, out, err = run("inspect", CASES / name, *flags)
    assert (status, out) == (1, "")
    assert cause in err


def test_every_guess_can_be_overruled_at_once(run, tmp_path):
    text = "0:1:2\n1,234:5:ναι\n2,345:-999:όχι\n3,456:7:NA\n"
    (tmp_path / "t").write_bytes(text.encode("cp1253"))
    flags = "--separator : --decimal comma --header none --encoding cp1253 --missing=-999"
    _, out, err = run("inspect", tmp_path / "t", "--json", "--label", 3, *flags.split())
    facts = json.loads(out)
    assert facts["classes"] == {"2": 1, "NA": 1, "ναι": 1, "όχι": 1}
    assert "Filled in 1 row with a missing value: line 3." in err
    assert facts["reading"] == {
        "separator": "colon",
        "decimal": "comma",
        "header": "none",
        "encoding": "cp1253",
    }


@pytest.mark.parametrize(
    ("name", "axes"), [("binary_axis.csv", ("age", "pressure")), ("sparse_axis.csv", ("b", "c"))]
)
def test_the_window_offers_measured_and_filled_axes(name, axes):
    dataset = guessed_dataset(read_table(CASES / name))
    assert dataset.likeliest_axes == axes


def test_predict_answers_for_ids_that_look_like_comments_or_totals(run):
    out = run("predict", RINGS, CASES / "ids_to_classify.csv", "-k", 18)[1]
    rows = list(csv.reader(io.StringIO(out)))[1:]
    assert [row[0] for row in rows] == ["007", "008", "009", "'#10", "Total", "012"]
    assert [row[-1] == "missing value" for row in rows] == [False, False, True, False, False, False]


@pytest.mark.parametrize("top", ["x,y\n", ""])
def test_predict_keeps_rows_without_any_number(run, tmp_path, top):
    (tmp_path / "new").write_text(top + ",\n0.1,0.2\n-,-\nlost,lost\n0.3,0.1\n0.2,0.2\n")
    facts = json.loads(run("predict", RINGS, tmp_path / "new", "-k", 18, "--json")[1])
    assert [each is None for each in facts["predictions"]] == [1, 0, 1, 1, 0, 0]


def test_the_flags_reach_the_new_table(run):
    path = CASES / "tab_three_decimals.tsv"
    out = run("predict", path, path, "-k", 3, "--decimal", "comma")[1]
    assert out.splitlines()[1].startswith("6.051,14.722,")

"""Parquet, npy, npz and JSON, whose values have types."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table

X = np.random.default_rng(0).normal(size=(12, 3)).round(3)
Y = np.array([0, 1, 1, 0] * 3)
WORDS = np.array(["cat", "dog"])[Y]
FRAME = pd.DataFrame({"u": X[:, 0], "v": X[:, 1], "w": X[:, 2], "pet": WORDS})
RECORDS = FRAME.to_dict("records")


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def npz(*arrays, **named):
    return saved(np.savez_compressed, *arrays, **named)


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


TYPED_FILES = {
    "npz": saved(np.savez, X=X, y=Y),
    "npz of words": npz(labels=WORDS, data=X, seed=3),
    "npz of bytes": npz(X=X, y=WORDS.astype("S")),
    "npz without names": npz(X, Y),
    "npz transposed": npz(X=X.T, y=Y[:, None]),
    "npz one-hot": npz(X=X, y=np.eye(2)[Y]),
    "npz with a test set": npz(x_test=-X, y_test=1 - Y, x_train=X, y_train=Y),
    "npz of vectors": npz(u=X[:, 0], v=X[:, 1], w=X[:, 2], pet=WORDS),
    "npy": saved(np.save, np.column_stack([X, Y])),
    "npy structured": saved(np.save, np.rec.fromarrays([*X.T, WORDS], names="u,v,w,pet")),
    "parquet": FRAME.to_parquet(),
    "parquet in groups": FRAME.to_parquet(row_group_size=5, compression="zstd"),
    "parquet version 2": FRAME.to_parquet(data_page_version="2.0", compression=None),
    "parquet with an index": FRAME.set_axis(X[:, 0] + 1).to_parquet(compression="gzip"),
    "parquet of categories": FRAME.astype({"pet": "category"}).to_parquet(),
    "json": json.dumps(RECORDS).encode(),
    "json indented": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "json in utf-16": json.dumps(RECORDS).encode("utf-16"),
    "json lines": json_lines(RECORDS),
    "json lines with a comment": b"# pets\r" + json_lines(RECORDS).replace(b"\n", b"\r"),
    "json lines from windows": json_lines(RECORDS).replace(b"\n", b"\r\n\r\n"),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", TYPED_FILES)
def test_the_format_makes_no_difference(table_of, name, pack):
    dataset = guessed_dataset(table_of(pack(TYPED_FILES[name])))
    used = [feature.role == "feature" for feature in dataset.features]
    assert (dataset.X[:, used].tolist(), dataset.y.tolist()) == (X.tolist(), Y.tolist())


def test_parquet_keeps_the_types_of_a_data_frame(table_of):
    times = pd.to_datetime(["2020-01-01 10:00", None, "2020-01-02 11:00"])
    cases = {
        "code": (pd.Categorical([10, None, 2]), "category", ["10", "", "2"]),
        "region": (pd.Categorical(["NA", "na", None]), "category", ["NA", "na", ""]),
        "flag": (pd.array([True, None, False]), "number", ["True", "", "False"]),
        "count": (pd.array([1, None, 3]), "number", ["1", "", "3"]),
        "size": ([1.5, np.nan, np.inf], "number", ["1.5", "", ""]),
        "price": ([Decimal("1.25"), None, Decimal(2)], "number", ["1.25", "", "2.00"]),
        "day": ([date(2020, 1, 2), None, None], "date", ["2020-01-02", "", ""]),
        "time": (times, "date", ["2020-01-01T10:00:00", "", "2020-01-02T11:00:00"]),
        "month": (pd.period_range("1970-03", periods=3, freq="M"), "date", ["2", "3", "4"]),
        "list": ([[1], [1], None], "text", ["[1]", "[1]", ""]),
        "struct": ([{"a": 1}] * 3, "text", ["{'a': 1}"] * 3),
        "nothing": ([None] * 3, "text", [""] * 3),
    }
    frame = pd.DataFrame({name: values for name, (values, _, _) in cases.items()})
    columns = {column.heading: column for column in table_of(frame.to_parquet()).columns}
    found = {name: (column.kind, column.texts) for name, column in columns.items()}
    assert found == {name: (kind, texts) for name, (_, kind, texts) in cases.items()}
    assert columns["region"].classes.names == ("NA", "na")
    np.testing.assert_array_equal(columns["flag"].numbers, [1, np.nan, 0])


def test_the_library_prints_nothing_of_its_own_on_damaged_parquet(table_of, capfd):
    with pytest.raises(TableError, match="damaged"):
        table_of(TYPED_FILES["parquet"].replace(b"index_columns", b"index_column\xff"))
    assert capfd.readouterr().err == ""


def test_parquet_needs_neither_pandas_nor_pyarrow(tmp_path):
    (tmp_path / "table").write_bytes(TYPED_FILES["parquet of categories"])
    script = (
        "import sys, pathlib; sys.modules.update(pandas=None, pyarrow=None)\n"
        "from gemviz.files.tables.reader import read_table\n"
        "assert read_table(pathlib.Path(sys.argv[1])).row_count == 12"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "table"], check=True)


def test_json_has_gaps_for_absent_keys_and_text_for_nested_values(table_of):
    records = [{"a": 1, "tags": ["x"], "b": "NaN"}, {"b": "01", "a": np.nan}, {"a": 2.5, "c": True}]
    table = table_of(b"\n" + json_lines(records))
    assert (table.names, table.lines.tolist()) == (("a", "tags", "b", "c"), [2, 3, 4])
    assert table.preview(3) == [
        ["1", "['x']", "NaN", ""],
        ["", "", "01", ""],
        ["2.5", "", "", "True"],
    ]
    assert table.columns[1].kind == "text"


def test_one_json_object_is_one_row(table_of):
    assert table_of(json.dumps({"u": 1.5, "v": "a"}, indent=1)).preview(2) == [["1.5", "a"]]


def test_feature_names_head_the_columns_of_a_matrix(table_of):
    content = npz(target_names=["a", "b", "c"], data=X, target=Y, feature_names=["u", "v", "w"])
    assert table_of(content).names == ("u", "v", "w", "target")


def test_a_lone_vector_is_a_column_if_one_is_wanted(tmp_path):
    np.save(tmp_path / "values.npy", X[:, 0])
    assert read_table(tmp_path / "values.npy", single_column=True).row_count == 12
    assert read_table(tmp_path / "values.npy").row_count == 1


class Unpickled:
    """Loading this fails the test."""

    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


def test_pickled_objects_are_named_and_never_loaded(table_of):
    table = table_of(npz(X=X, y=Y, extra=np.array([Unpickled()] * 12)))
    assert '"extra" (pickled objects)' in table.notes[0]


def test_a_text_may_start_with_parquets_letters(table_of):
    assert table_of("PAR1,PAR2,class\n1,2,a\n3,4,b\n").names == ("PAR1", "PAR2", "class")


REFUSED = [
    (TYPED_FILES["npz"][:-30], "NumPy file is cut short"),
    (TYPED_FILES["npy"][:-8], "NumPy file is cut short"),
    (TYPED_FILES["npy"].replace(b"(12, 4), }" + b" " * 9, b"(12000000000, 4), }"), "damaged"),
    (saved(np.save, np.array([Unpickled()] * 2)), r"the array \(pickled objects\)"),
    (npz(images=np.zeros((4, 3, 3))), r'"images" \(3 dimensions\)'),
    (TYPED_FILES["npy structured"].replace(b"c\0\0\0", b"c\0\0\x7f"), "NumPy .* damaged"),
    (npz(z=X * 1j), "complex"),
    (npz(X=X[:0]), "no plain vector or matrix"),
    (npz(X=X, y=Y[:5]), '5 values of "y"'),
    (TYPED_FILES["parquet"][:-30], "Parquet file is cut short"),
    (FRAME[:0].to_parquet(), "Parquet file has no rows"),
    (TYPED_FILES["json lines"][:-9], "damaged on line 12"),
    (TYPED_FILES["json indented"].replace(b'"v"', b"v", 1), "damaged on line 4"),
    (b"[" * 100_000, "damaged"),
    (b"[]", "no rows"),
    (b"[[1, 2], [3, 4]]", "one object for each row"),
    (FRAME.to_json().encode(), "orient='records'"),
    (b'{"format":"gemviz-model","version":2}', "a gemviz model, where a table"),
    (b'{\n "format": "gemviz",\n "version": 3\n}', "a gemviz document, where a table"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_refusal_names_its_cause(table_of, content, cause):
    with pytest.raises(TableError, match=cause):
        table_of(content)


@pytest.mark.parametrize("name", ["npz", "npy", "parquet", "json", "json lines"])
@pytest.mark.parametrize(("limit", "size"), [("ROWS", 12), ("COLUMNS", 4), ("CELLS", 48)])
def test_limits_are_exact(table_of, monkeypatch, name, limit, size):
    monkeypatch.setattr(limits, f"MAX_{limit}", size)
    assert table_of(TYPED_FILES[name]).row_count == 12
    monkeypatch.setattr(limits, f"MAX_{limit}", size - 1)
    with pytest.raises(TableError, match="limit"):
        table_of(TYPED_FILES[name])


def test_sizes_are_refused_before_anything_is_unpacked(table_of, monkeypatch):
    zeros = np.zeros((9000, 3))
    files = npz(X=zeros), pd.DataFrame(zeros).to_parquet(use_dictionary=False)
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000)
    monkeypatch.delattr(subprocess, "run")
    monkeypatch.delattr(zipfile.ZipFile, "open")
    for content in files:
        with pytest.raises(TableError, match="unpacks to more"):
            table_of(content)


@pytest.mark.parametrize("dtype", [object, "category"])
def test_a_text_that_parquet_stores_once_counts_for_each_row(table_of, monkeypatch, dtype):
    content = pd.DataFrame({"text": ["long" * 250] * 500}, dtype=dtype).to_parquet()
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000)
    with pytest.raises(TableError, match="unpacks to more"):
        table_of(content)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(list(TYPED_FILES)), st.floats(0, 1), st.binary(max_size=2), st.booleans())
def test_damage_gives_a_dataset_or_a_sentence(table_of, name, where, patch, cut):
    data = TYPED_FILES[name]
    at = int(where * len(data))
    try:
        table = table_of(data[:at] + patch + (b"" if cut else data[at + len(patch) :]))
        outcome = len(guessed_dataset(table).y) == table.row_count
    except TableError as error:
        outcome = str(error)[0].isupper() and str(error).endswith(".")
    assert outcome

import os
import pickle

import pytest

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.reader import read_table
from tests.driving import prepared

TEXT = "x,x,\n1.50,2,a\n3,4,b\n5,6,a\n"


def test_a_table_describes_itself(table_of):
    table = table_of(TEXT)
    assert table.names == ("x", "x (column 2)", "column 3")
    assert (table.row_count, table.numeric_columns) == (3, (0, 1))
    assert table.preview(2) == [["1.50", "2", "a"], ["3", "4", "b"]]


def test_results_are_frozen_and_can_be_sent_to_another_process(table_of):
    table = pickle.loads(pickle.dumps(table_of(TEXT)))
    points = prepared(table).points
    assert pickle.loads(pickle.dumps(points)).X.tolist() == [[1.5, 2], [3, 4], [5, 6]]
    with pytest.raises(ValueError, match="read-only"):
        points.X[0, 0] = 0


def test_a_path_that_is_no_file_is_named(tmp_path):
    with pytest.raises(TableError, match=r"no file .*absent\.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(TableError, match="is a folder"):
        read_table(tmp_path)


def test_a_forbidden_file_is_refused(tmp_path):
    path = tmp_path / "secret.csv"
    path.touch(mode=0)
    if os.access(path, os.R_OK):
        pytest.skip("this user may read any file")
    with pytest.raises(TableError, match="permission"):
        read_table(path)


@pytest.mark.parametrize(
    ("limit", "size"),
    [("MAX_BYTES", len(TEXT)), ("MAX_ROWS", 3), ("MAX_COLUMNS", 3), ("MAX_CELLS", 9)],
)
def test_limits_are_exact(table_of, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert table_of(TEXT).row_count == 3
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(TableError, match="limit"):
        table_of(TEXT)


def test_far_too_many_rows_are_refused_before_any_is_parsed(table_of):
    with pytest.raises(TableError, match="1,000,000 rows"):
        table_of('1,2,"unclosed\n' + "1,2,a\n" * 1_100_000)

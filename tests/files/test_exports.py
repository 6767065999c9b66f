import csv
import errno
import io
import os
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemviz.errors import WriteError
from gemviz.files.exports import points_csv, tcm_csv, trials_csv
from gemviz.files.writing import write_atomically
from gemviz.model import TcmRun
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.schema import Feature, named
from gemviz.model.validation.trials import Trials

NAMES = ["=1+1", "+", "-", "@x", "-1", "2019", "NA", "#1", "a # b", "% fat", "'q'", 'a,"b"', "猫;"]
NAMES += ["'s-Hertogenbosch", "<b>x</b>", "=a'", "a b"]


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


@given(
    st.lists(st.tuples(st.floats(-1e50, 1e50), st.floats(-1e50, 1e50)), min_size=2, max_size=6),
    st.permutations(NAMES),
)
def test_points_read_back_with_their_names(table_of, points, names):
    labels = [names[3 + row % 2] for row in range(len(points))]
    rows = Dataset(points, range(len(labels)), named(*names[:2]), labels, label=Feature(names[2]))
    table = table_of(points_csv(rows))
    x, y, label = table.columns
    assert table.names == tuple(names[:3])
    assert list(zip(x.numbers, y.numbers, strict=True)) == points
    assert [label.classes.names[index] for index in label.classes.of_row] == labels


def test_formulas_stay_text_and_numbers_stay_numbers():
    text = points_csv(
        Dataset([[-1.5], [2]], [0, 1], named("=1+1"), ("-1", "-"), label=Feature("@x"))
    )
    assert text == "'=1+1,'@x\n-1.5,-1\n2.0,'-\n"


def test_excel_is_told_of_utf8():
    assert (
        points_csv(Dataset([[1, 1]], [0], class_names=("é",)))
        .encode()
        .startswith(b"\xef\xbb\xbfx,y")
    )


def test_trials_have_a_row_each():
    trials = Trials(
        *np.array([[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]]), *np.eye(2, dtype=bool), *np.ones((3, 2, 2))
    )
    assert trials_csv(trials) == (
        "trial,ideal_error,real_error,unknown,complete,tied\n1,0.1,0.3,0.5,1,0\n2,0.2,0.4,0.6,0,1\n"
    )


def test_a_trace_tells_each_prediction():
    p_values = np.array([[0.5, 0.75], [0.5, 0.05], [0.01, 0.1]])
    run = TcmRun((0, 1), p_values, np.array([0, 1, 1]), np.ones(3), np.log([1, 10, 100]))
    header, *rows = rows_of(
        tcm_csv(run, Dataset(np.arange(4.0)[:, None], [0] * 4, named("x"), ("a", "=b")), 0.1)
    )
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert columns["class"] == ("a", "'=b", "'=b")
    assert columns["p(=b)"] == ("0.75", "0.05", "0.1")
    assert columns["prediction"] == ("a or =b", "a", "")
    assert rows[-1][-4:] == ["2", "1", "1", "2.0"]


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


@pytest.mark.skipif(
    sys.platform == "win32", reason="Windows has no such modes, and links need a privilege"
)
def test_saving_follows_a_link_and_keeps_permissions(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old.name)
    write_atomically(link, b"new")
    assert (old.read_bytes(), old.stat().st_mode & 0o777, link.is_symlink()) == (
        b"new",
        0o640,
        True,
    )


def test_a_full_disk_leaves_the_old_file_and_nothing_else(old, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(WriteError, match=r"old\.csv cannot be saved: the disk is full\."):
        write_atomically(old, b"new")
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"old", [old])


@pytest.mark.parametrize(
    ("name", "cause"), [("old.csv", "read-only"), (".", "a folder"), ("no/a.csv", "does not exist")]
)
def test_a_place_that_cannot_be_written_is_explained(old, name, cause):
    old.chmod(0o444)
    with pytest.raises(WriteError, match=cause):
        write_atomically(old.parent / name, b"new")
    assert old.read_bytes() == b"old"

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemviz.files.tables.reader import read_text
from gemviz.files.tables.table import dataset_of
from gemviz.model.data.dataset import Dataset

cells = st.sampled_from(["1", "2.5", "-3", "", "cat", "Dog"])


@given(st.lists(st.tuples(cells, cells), max_size=8), st.permutations(range(4)))
def test_choosing_another_label_equals_reading_the_table_with_it(rows, labels):
    text = "a,b,c,d\n" + "".join(f"{n}.5,{n % 2},{c},{d}\n" for n, (c, d) in enumerate(rows))
    table = read_text(text + "7.5,1,4,cat\n8.5,0,5,Dog\n")
    dataset = dataset_of(table, labels[0])
    for label in labels[1:]:
        dataset, direct = dataset.relabelled(table.names[label]), dataset_of(table, label)
        assert dataset.same_rows(direct)
        assert (dataset.class_names, dataset.column_names) == (direct.class_names, table.names)
        assert dataset.cells(10) == direct.cells(10)


def test_a_dataset_cannot_be_changed_through_its_arrays():
    X = np.zeros((2, 2))
    dataset = Dataset(X, [0, 1])
    X[0, 0] = 1
    assert not dataset.X.any()
    with pytest.raises(ValueError, match="read-only"):
        dataset.y[0] = 1


@pytest.mark.parametrize(("y", "message"), [([0], "differ in length"), ([0, 2], "has no name")])
def test_parts_that_do_not_fit_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        Dataset(np.zeros((2, 2)), y)

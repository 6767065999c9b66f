import numpy as np
import pytest

from gemviz.analysis.keywords import table_of_arrays
from gemviz.model.data.columns import NO_CLASS

X = np.ma.masked_equal([[1, 2], [-999, 4], [5, 6], [7, 8]], -999)
Y = np.ma.masked_equal([0, 1, -999, 1], -999)


@pytest.mark.parametrize("given", [np.ma.array, list])
def test_a_masked_cell_is_missing_whatever_lies_under_the_mask(given):
    first, _, labels = table_of_arrays(given(X), given(Y)).columns
    np.testing.assert_array_equal(first.numbers, [1, np.nan, 5, 7])
    assert list(labels.classes.of_row) == [0, 1, NO_CLASS, 1]

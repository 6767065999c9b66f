import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from gemviz.model.data.dataset import Dataset
from gemviz.model.data.pictures import looks_like_pictures, picture_side
from gemviz.model.data.schema import named


def table(X):
    return Dataset(X, np.arange(len(X)) % 2, named(*map(str, range(X.shape[1]))))


@pytest.mark.parametrize("side", [8, 16, 28])
def test_only_rows_that_are_smooth_both_ways_look_like_pictures(side):
    noise = np.random.default_rng(side).normal(size=(100, side, side))
    flat = noise.reshape(100, -1)
    assert looks_like_pictures(table(gaussian_filter(noise, (0, 1, 1)).reshape(100, -1)))
    for others in (flat, flat + 3 * flat[:, :1], gaussian_filter(flat, (0, side))):
        assert picture_side(table(others)) == side
        assert not looks_like_pictures(table(others))


def test_the_columns_must_fill_a_square():
    assert [picture_side(table(np.zeros((2, count)))) for count in (4, 9, 16, 17)] == [0, 0, 4, 0]

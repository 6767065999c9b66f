import numpy as np
import pytest

from gemviz.drawing.scales import Bins


def test_the_outline_encloses_an_area_of_one():
    values = np.random.default_rng(0).beta(5, 195, 1000)
    x, y = Bins.across(0, values.max(), 30).outline(values)
    assert np.trapezoid(y, x) == pytest.approx(1)


@pytest.mark.parametrize("count", [7, 36, 500])
def test_a_lattice_fills_its_bins_evenly(count):
    bins = Bins.across(0, 1, count, step=1 / 133)
    per_bin = np.bincount(bins.index_of(np.arange(134) / 133))
    assert len(set(per_bin[:-1])) == 1

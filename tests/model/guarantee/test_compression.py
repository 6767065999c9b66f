import math

import pytest

from gemviz.model import littlestone_warmuth_bound


@pytest.mark.parametrize(("support", "printed"), [(274, 0.17), (1677, 0.74)])
def test_the_slides_figures_for_usps(support, printed):
    assert round(littlestone_warmuth_bound(7291, support, confidence=None), 2) == printed


@pytest.mark.parametrize(("n", "d"), [(100, 1), (1000, 35), (7291, 274)])
def test_it_covers_the_union_bound_that_it_comes_from(n, d):
    # Some d rows give a classifier that errs this often, yet is right on the other n − d.
    error = littlestone_warmuth_bound(n, d, confidence=0.99)
    assert math.log(n * math.comb(n, d)) + (n - d) * math.log1p(-error) <= math.log(0.01)
    without = littlestone_warmuth_bound(n, d, confidence=None)
    assert math.exp((error - without) * (n - d)) == pytest.approx(n / 0.01)


@pytest.mark.parametrize(
    ("n", "support", "confidence", "name"),
    [(1, 1, 0.9, "n"), (9, 0, 0.9, "support"), (9, 9, 0.9, "support"), (9, 1, 1, "confidence")],
)
def test_bad_arguments_are_named(n, support, confidence, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        littlestone_warmuth_bound(n, support, confidence=confidence)

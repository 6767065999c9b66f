import numpy as np
import pytest

from gemviz.model import fit_gem
from gemviz.model.methods.coverage import Coverage, box_probes, unknown_share
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.work import completed


@pytest.mark.parametrize("on_grid", [False, True])
def test_following_fits_equals_asking_each_afresh(on_grid):
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 2)), rng.integers(0, 2, 300)
    X = X.round(1) if on_grid else X
    chain, coverage = GemChain(X, y), Coverage(X)
    for k in rng.integers(1, 200, 25):
        fit = chain.fit(k)
        deciding = fit.deciding_region(X)
        assert np.array_equal(completed(coverage.follow(fit)), deciding)
        assert [fit.deciding_region([x])[0] for x in X[:40]] == deciding[:40].tolist()


@pytest.mark.parametrize(("dimension", "ball"), [(2, np.pi), (3, 4 * np.pi / 3)])
def test_unknown_share_of_box_is_what_a_unit_ball_leaves(dimension, ball):
    X = np.array(
        [np.zeros(dimension), np.eye(dimension)[0], *np.outer((-1, 2), np.ones(dimension))]
    )
    share = unknown_share(fit_gem(X, [0, 1, 1, 1], k=1).predict(box_probes(X)))
    assert share == pytest.approx(1 - ball / 3**dimension, abs=0.004)

import gc
import weakref

import numpy as np
import pytest

from gemviz.model import UNKNOWN, fit_gem
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.classifier import in_original_units


def sample(seed, offset=0.0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(80, 2)).round(1) * (0.01, 300) + offset, rng.integers(2, size=80)


def test_columns_get_unit_deviation_unless_constant():
    X = np.column_stack([np.arange(7.0), np.full(7, 0.1)])
    np.testing.assert_array_equal(Scaling.of(X).apply(X), X / (2, 1))


def test_restored_regions_are_stated_in_the_original_units():
    X, y = sample(0)
    scaling = Scaling.of(X)
    for region in in_original_units(fit_gem(scaling.apply(X), y, 20), scaling).regions:
        z = X[list(region.active)] - region.origin
        np.testing.assert_allclose(((z @ region.A + region.b) * z).sum(axis=1), 1)
        assert (region.origin == X[region.base]).all()


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("seed", range(4))
def test_training_rows_keep_their_answers(seed, offset):
    X, y = sample(seed, offset)
    X[1], y[1] = X[0], 1 - y[0]
    scaling = Scaling.of(X)
    fit = fit_gem(scaling.apply(X), y, 50)
    restored = in_original_units(fit, scaling)
    answers = restored.predict(X)
    assert ((answers == y) | (answers == UNKNOWN)).all()
    assert answers.tolist() == [restored.predict([point])[0] for point in X]
    for before, after in zip(fit.regions, restored.regions, strict=True):
        assert (after.contains(X.T) == before.contains(scaling.apply(X).T)).all()


def test_a_region_is_restored_once_and_forgotten_with_its_source():
    X, y = sample(0)
    scaling = Scaling.of(X)
    chain = GemChain(scaling.apply(X), y)
    region = weakref.ref(in_original_units(chain.fit(12), scaling).regions[0])
    assert in_original_units(chain.fit(20), scaling).regions[0] is region()
    del chain
    gc.collect()
    assert region() is None

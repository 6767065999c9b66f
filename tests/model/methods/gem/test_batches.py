"""Many samples at once, against the one-at-a-time chain and against cvxpy."""

import numpy as np
import pytest

from gemviz.model import UNKNOWN
from gemviz.model.data.population import Population
from gemviz.model.methods.batches import RegionBatch
from gemviz.model.methods.gem.batch.chains import GemChains
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.methods.gem.program import LADDERS
from gemviz.model.validation.mechanisms import MECHANISMS
from tests.reference_gem import reference_gem


def samples(name, count, n, noise=0.0, seed=0):
    X, y = Population(MECHANISMS[name], noise).draw(count * n, np.random.default_rng(seed))
    return X.reshape(count, n, 2), y.reshape(count, n)


def conics_of(batches, sample):
    return [conic for each in batches for conic in each.conics[each.samples == sample]]


def sure_fits(X, y, ks, ladder):
    """Compare every fit that is not doubtful with the chain's, and return how many there were."""
    batch = GemChains(X, y, ladder)
    chains = [GemChain(*sample, ladder=ladder) for sample in zip(X, y, strict=True)]
    compared = 0
    for k in ks:
        fits = batch.fit(k)
        shared = [regions.taken(least_k <= k) for regions, least_k in fits.shared]
        for sample in np.flatnonzero(~fits.doubtful):
            fit = chains[sample].fit(k)
            ideal = ideal_fit(fit, X[sample], y[sample])
            assert tuple(np.flatnonzero(fits.support[sample])) == fit.support
            assert (fits.complete[sample], False) == (fit.complete, ideal.tied)
            assert fits.answered[sample] == np.count_nonzero(fit.predict(X[sample]) != UNKNOWN)
            regions = [*fit.regions, *filter(None, [ideal.ball])]
            found = conics_of([*shared, *fits.tail, fits.balls], sample)
            expected = RegionBatch.of(regions).conics
            sizes = np.abs(expected).max(axis=1, keepdims=True)
            assert (np.abs(found - expected) <= 1e-6 * sizes).all()
            compared += 1
    return compared


@pytest.mark.slow
@pytest.mark.parametrize("ladder", LADDERS)
@pytest.mark.parametrize(("name", "noise"), [("rings", 0), ("square", 0), ("flower", 0.1)])
def test_samples_with_a_density_get_the_chains_fits(name, noise, ladder):
    assert sure_fits(*samples(name, 25, 120, noise), (9, 40, 1, 2, 22, 119), ladder) >= 147


@pytest.mark.slow
@pytest.mark.parametrize("ladder", LADDERS)
@pytest.mark.parametrize("spacing", [1.0, 0.1, 0.01])
def test_on_a_grid_every_tie_is_doubted(spacing, ladder):
    X, y = samples("rings", 60, 25)
    compared = sure_fits((X / spacing).round() * spacing, y, (1, 3, 6, 12, 24), ladder)
    assert compared > 0
    assert compared < 300 or spacing < 1


@pytest.mark.parametrize("scales", [(1e-40, 1e-40), (1e40, 1e40), (1e5, 1e-2)])
def test_any_units_give_the_same_fit_or_a_doubt(scales):
    X, y = samples("spirals", 15, 60)
    assert sure_fits(X * scales, y, (4, 15), "ellipsoids") > 0


def test_one_class_alone_gets_the_whole_plane_and_a_ball():
    X, y = samples("square", 3, 10)
    assert sure_fits(X, 0 * y, (1, 9), "ellipsoids") == 6


@pytest.mark.slow
def test_the_supports_are_those_of_cvxpy():
    X, y = samples("rings", 6, 80)
    fits = GemChains(X, y, "ellipsoids").fit(14)
    for points, labels, support in zip(X, y, fits.support, strict=True):
        assert np.flatnonzero(support).tolist() == sorted(reference_gem(points, labels, 14).support)

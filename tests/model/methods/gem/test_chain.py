"""A chain that is kept, across values of k and across edits, against fresh fits."""

import numpy as np
import pytest

from gemviz.model import fit_gem
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.planar.solver import solve_planar
from tests.model.methods.gem.comparing import assert_same_fit
from tests.model.methods.gem.samples import decimal_grid, grid, random_labels, shells


def add(rng, X, y, point):
    return np.vstack((X, point)), np.append(y, rng.integers(2))


def insert(rng, X, y, point):
    row = rng.integers(len(X))
    return np.insert(X, row, point, axis=0), np.insert(y, row, rng.integers(2))


def repeat(rng, X, y, point):
    return insert(rng, X, y, rng.choice(X))


def erase(rng, X, y, point):
    rows = rng.integers(len(X), size=rng.integers(1, 3))
    return np.delete(X, rows, axis=0), np.delete(y, rows)


def move(rng, X, y, point):
    X = X.copy()
    X[rng.integers(len(X))] = point
    return X, y


def flip(rng, X, y, point):
    return X, y ^ (np.arange(len(y)) == rng.integers(len(y)))


def swap(rng, X, y, point):
    order, pair = np.arange(len(y)), rng.choice(len(y), 2, replace=False)
    order[pair] = pair[::-1]
    return X[order], y[order]


EDITS = [add, insert, repeat, erase, move, flip, swap]


def scattered(rng, n):
    return rng.random((n, 2))


def in_space(rng, n):
    return rng.random((n, 3))


def assert_like_fresh(chain, X, y, k):
    kept, fresh = chain.fit(k), fit_gem(X, y, k)
    assert_same_fit(kept, fresh)
    assert (kept.n, kept.tied) == (fresh.n, fresh.tied)
    assert (kept.predict(X) == fresh.predict(X)).all()


@pytest.mark.parametrize("place", [scattered, grid])
def test_any_order_of_k(place):
    rng = np.random.default_rng(0)
    X, y = place(rng, 80), random_labels(rng, 80)
    chain = GemChain(X, y)
    for k in 1 + rng.permutation(80):
        assert_like_fresh(chain, X, y, k)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "sequences"), [(scattered, 12), (grid, 6), (decimal_grid, 6), (in_space, 2)]
)
def test_sequences_of_edits(place, sequences):
    rng = np.random.default_rng(0)
    for _ in range(sequences):
        points = place(rng, 80)
        X, y = points[:60], random_labels(rng, 60)
        chain = GemChain(X, y)
        for point in points[60:]:
            X, y = rng.choice(EDITS)(rng, X, y, point)
            chain = chain.edited(X, y)
            # Sometimes none, so that edits also meet a chain that has not grown back.
            for k in rng.integers(1, 60, rng.integers(4)):
                assert_like_fresh(chain, X, y, k)


def test_editing_leaves_the_old_chain_as_it_was():
    X, y = shells(np.random.default_rng(0), 100, 2)
    chain = GemChain(X, y)
    chain.fit(20)
    chain.edited(X[:-30], y[:-30]).fit(50)
    assert_like_fresh(chain, X, y, 50)


def test_later_changes_to_the_arrays_do_not_reach_the_chain():
    X, y = shells(np.random.default_rng(0), 100, 2)
    expected, chain = fit_gem(X, y, 20), GemChain(X, y)
    X[:], y[:] = 0, 0
    assert_same_fit(chain.fit(20), expected)


def test_steps_2a_are_solved_once_for_all_k_and_survive_a_harmless_edit():
    solved = []

    def recording(construction, offsets):
        solved.append(construction.step)
        return solve_planar(construction, offsets)

    X, y = shells(np.random.default_rng(0), 300, 2)
    chain = GemChain(X, y, recording)
    largest = [chain.fit(k) for k in range(1, 41)][-1]
    chain.edited(np.vstack((X, X[0] + 1e-6)), np.append(y, y[0])).fit(40)
    assert solved.count("2a") == sum(region.step == "2a" for region in largest.regions) > 5

"""Many features: balls and half-spaces hold no d × d matrix, and answer as if they did."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gemviz.model import UNKNOWN, GEMClassifier, SolverError, fit_gem
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.coverage import BoxCoverage, box_probes
from gemviz.model.methods.gem.classifier import in_original_units
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.methods.region import MAX_DENSE_FEATURES
from gemviz.model.validation.scoring import tally_of_answers
from gemviz.model.validation.sources import SmoothedSource
from gemviz.model.work import completed
from tests.model.methods.gem.comparing import assert_same_fit
from tests.model.methods.gem.samples import rotation, shells
from tests.reference_gem import reference_gem

WIDE = MAX_DENSE_FEATURES + 8


def flat_shells(n, dimension):
    """Shells in three dimensions of many, so that regions are curved and cover new points."""
    rng = np.random.default_rng(0)
    X, y = shells(rng, n, 3)
    return X @ rotation(rng, dimension)[:3], y


def by_definition(fit, X):
    answers = np.full(len(X), UNKNOWN)
    for region in reversed(fit.regions):
        z = X - region.origin
        answers[((z @ region.A + region.b) * z).sum(axis=1) < 1 - 1e-9] = region.label
    return answers


@pytest.mark.parametrize("far", [0, 1e4])
def test_fit_and_answers_match_the_reference(far):
    X, y = flat_shells(400, WIDE)
    fit = fit_gem(X[:200] + far, y[:200], WIDE + 10, ladder="balls")
    assert_same_fit(fit, reference_gem(X[:200], y[:200], WIDE + 10, steps=("2c",)))
    expected = by_definition(fit, X + far)
    assert set(expected) == {0, 1, UNKNOWN}
    assert_array_equal(fit.predict(X + far), expected)
    assert [fit.predict([x + far]).item() for x in X[::10]] == expected[::10].tolist()


def test_spheres_and_half_spaces_are_those_of_the_data_in_their_own_three_dimensions():
    rng = np.random.default_rng(0)
    (X, y), axes = shells(rng, 400, 3), rotation(rng, WIDE)[:3]
    fit = fit_gem(X[:100] @ axes, y[:100], 200, ladder="spheres")
    expected = reference_gem(X[:100], y[:100], 200, steps=("2b",))
    assert {"ball", "half-space"} <= {region.shape for region in fit.regions}
    lifted = [r._replace(A=r.A[0, 0] * np.eye(WIDE), b=r.b @ axes) for r in expected.regions]
    # The reference is right to about five digits.
    assert_same_fit(fit, expected._replace(regions=lifted), 1e-5)
    assert_array_equal(fit.predict(X @ axes), by_definition(fit, X @ axes))


def test_a_is_a_read_only_matrix_in_either_units():
    X, y = flat_shells(50, WIDE)
    scaling = Scaling.of(X)
    fit = fit_gem(scaling.apply(X), y, 1)
    region = in_original_units(fit, scaling).regions[0]
    radius = np.linalg.norm((X[y != y[0]] - X[0]) / X.std(axis=0), axis=1).min()
    assert_allclose(region.A, np.diag((radius * X.std(axis=0)) ** -2))
    assert (fit.regions[0].shape, region.shape) == ("ball", "quadric")
    assert not region.A.flags.writeable
    assert_array_equal(replace(fit.regions[0], label=1).A, fit.regions[0].A)


def test_the_box_and_the_error_are_measured_on_every_probe(monkeypatch):
    monkeypatch.setattr("gemviz.model.methods.coverage.BLOCK_CELLS", 1000 * WIDE)
    monkeypatch.setattr("gemviz.model.methods.region.BLOCK_CELLS", 300 * WIDE)
    X, y = flat_shells(30, WIDE)
    fit = fit_gem(X, y, 8)
    share = np.mean(by_definition(fit, box_probes(X)) == UNKNOWN)
    assert 0 < share < 1
    assert completed(BoxCoverage(X).follow(fit)) == share

    chunks = list(SmoothedSource(X, y).probes(4096, np.random.default_rng(0)))
    columns, labels = (np.concatenate(part, axis=-1) for part in zip(*chunks, strict=True))
    answers = by_definition(fit, columns.T)
    _, real_error, unknown, *_ = tally_of_answers(ideal_fit(fit, X, y), chunks, 2).errors()[0]
    assert real_error == pytest.approx(np.mean(answers == 1 - labels))
    assert unknown == pytest.approx(np.mean(answers == UNKNOWN))


@pytest.mark.slow
@pytest.mark.thorough
def test_3000_features_take_less_memory_than_one_matrix():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 3000)), rng.integers(2, size=100)
    fit_gem(X[:, :3], y, 20)  # Imports what the solver needs.
    model = GEMClassifier(k=20)
    tracemalloc.start()
    try:
        again = pickle.loads(pickle.dumps(model.fit(X, y)))
        assert_array_equal(again.predict(X), model.predict(X))
        in_original_units(model.gem_, Scaling.of(X)).predict(X[:1])
        assert fit_gem(X, y, 3001).regions[0].shape == "half-space"
        X[1:3], y[1:3] = (X[0] + 1, X[0] - 1), 1 - y[0]
        assert fit_gem(X, y, 3001).regions[0].shape == "ball"
        assert tracemalloc.get_traced_memory()[1] < 8 * 3000**2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("ladder", "step"), [("ellipsoids", "2a"), ("axis-aligned", "axis")])
def test_too_large_a_step_names_a_ladder_that_will_do(ladder, step):
    X, y = flat_shells(40, 100)
    with pytest.raises(SolverError, match=f"step {step} is too large.* 100 features.*'spheres'"):
        fit_gem(X, y, 6000, ladder=ladder)
    assert fit_gem(X, y, 6000, ladder="spheres").predict(X).tolist() == y.tolist()


def test_too_large_a_sphere_names_balls(monkeypatch):
    monkeypatch.setattr("gemviz.model.methods.gem.general.solver.MAX_DIMENSIONS_OF_BALL", 5)
    with pytest.raises(SolverError, match=r"step 2b is too large.*'balls'"):
        fit_gem(*flat_shells(40, 10), 20, ladder="spheres")

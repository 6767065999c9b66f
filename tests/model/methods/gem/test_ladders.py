"""Every ladder builds what its statement says, and obeys the same law."""

import numpy as np
import pytest

from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.classifier import in_original_units
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.gem.program import LADDERS
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from tests.model.methods.gem import samples
from tests.model.methods.gem.comparing import assert_same_fit
from tests.model.validation.survey import LEVEL, p_value
from tests.reference_gem import reference_gem
from tests.running import run_trials

STEPS = {"axis-aligned": ("axis", "2b", "2c"), "spheres": ("2b", "2c"), "balls": ("2c",)}


@pytest.mark.slow
@pytest.mark.parametrize("dimension", [2, 3, 5])
@pytest.mark.parametrize("ladder", STEPS)
def test_fits_equal_the_plain_statement(ladder, dimension):
    rng, curved = np.random.default_rng(dimension), set()
    for k in range(2 * dimension, 5 * dimension + 2, dimension - 1):
        X, y = samples.shells(rng, 120, dimension)
        fit = fit_gem(X, y, k, ladder=ladder)
        assert_same_fit(fit, reference_gem(X, y, k, STEPS[ladder]), tolerance=1e-5)
        assert (fit.ladder, fit.tied) == (ladder, False)
        assert not any((r.A - np.diag(np.diag(r.A))).any() for r in fit.regions if r.step == "axis")
        curved |= {region.step for region in fit.regions if region.A.any()}
    assert STEPS[ladder][0] in curved


@pytest.mark.slow
@pytest.mark.parametrize("ladder", LADDERS)
def test_errors_follow_the_beta_law_and_the_controls_do_not(ladder):
    source, k = MechanismSource(Population(MECHANISMS["rings"], noise=0.05), 60), 7
    trials = run_trials(Experiment(source, k, method=Gem(ladder)), 450)
    shifted = run_trials(Experiment(source, k, cheat=SHIFTED, method=Gem(ladder)), 60)
    assert p_value(trials.ideal_errors, 60, k) > LEVEL
    assert p_value(trials.ideal_errors, 60, k + 1) < LEVEL
    assert p_value(shifted.ideal_errors, 60, k) < LEVEL
    assert not trials.tied.any()


def test_trials_use_their_ladder():
    source = MechanismSource(Population(MECHANISMS["rings"]), 100)
    errors = {
        run_trials(Experiment(source, 9, method=Gem(name)), 20).real_errors.sum()
        for name in LADDERS
    }
    assert len(errors) == len(LADDERS)


@pytest.mark.slow
@pytest.mark.parametrize("ladder", STEPS)
@pytest.mark.parametrize("place", samples.AWKWARD)
def test_awkward_data_are_never_misclassified(ladder, place):
    rng = np.random.default_rng(0)
    for k in [3, 4, 7, 12, 50] * 8:
        n = int(rng.integers(3, 40))
        X, y = place(rng, n), samples.random_labels(rng, n)
        fit = fit_gem(X, y, k, ladder=ladder)
        assert not (fit.predict(X) == 1 - y).any()
        assert fit.complete or fit.tied or len(fit.support) == k


@pytest.mark.slow
@pytest.mark.parametrize("ladder", STEPS)
@pytest.mark.parametrize("place", [samples.grid, samples.mixed_scales])
def test_a_kept_and_edited_chain_equals_a_fresh_fit(ladder, place):
    rng = np.random.default_rng(0)
    X, y = place(rng, 50), samples.random_labels(rng, 50)
    chain = GemChain(X[:30], y[:30], ladder=ladder)
    for n in range(31, 51):
        chain = chain.edited(X[:n], y[:n])
        for k in rng.integers(1, 25, size=2):
            assert_same_fit(chain.fit(k), fit_gem(X[:n], y[:n], k, ladder=ladder))


def test_a_standardised_fit_keeps_its_ladder():
    X, y = samples.shells(np.random.default_rng(0), 20, 2)
    scaling = Scaling.of(X)
    assert (
        in_original_units(fit_gem(scaling.apply(X), y, 4, ladder="balls"), scaling).ladder
        == "balls"
    )


@pytest.mark.parametrize("ladder", ["cubes", None, ["balls"]])
def test_an_unknown_ladder_is_refused(ladder):
    with pytest.raises(ValueError, match=r"ladder must be one of 'ellipsoids', .*'balls', got"):
        fit_gem([[0], [1]], [0, 1], 1, ladder=ladder)
    with pytest.raises(ValueError, match=r"ladder must be one of 'ellipsoids', .*'balls', got"):
        Gem(ladder)

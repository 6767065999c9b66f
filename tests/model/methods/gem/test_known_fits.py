"""Fits whose results were worked out elsewhere."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gemviz.model import UNKNOWN, fit_gem
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.general.solver import solve_general
from tests.reference_gem import reference_gem

CASES = json.loads(Path(__file__).with_name("gem_cases.json").read_text(encoding="utf-8"))

HAND_X = [(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)]
HAND_Y = [0, 1, 1, 0, 1, 0, 0, 1]


def general_gem(X, y, k):
    return GemChain(X, y, solve_general).fit(k)


each_implementation = pytest.mark.parametrize("gem", [fit_gem, general_gem, reference_gem])


@each_implementation
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"d{len(case['X'][0])}-k{case['k']}")
def test_recorded_cases(gem, case):
    fit = gem(case["X"], case["y"], case["k"])
    assert list(fit.support) == case["support"]
    for region, expected in zip(fit.regions, case["regions"], strict=True):
        assert (region.step, region.base) == (expected["step"], expected["base"])
        # The file has five significant digits.
        for found, recorded in ((region.A, expected["A"]), (region.b, expected["b"])):
            assert_allclose(found, recorded, rtol=0, atol=1e-4 * np.abs(recorded).max())


@each_implementation
def test_example_by_hand(gem):
    fit = gem(HAND_X, HAND_Y, 3)
    assert (fit.support, fit.complete) == ((1, 5), True)
    assert [(r.step, r.base, r.active) for r in fit.regions] == [
        ("2b", 0, (1,)),
        ("2c", 1, (5,)),
        ("2c", 5, ()),
    ]
    zero = np.zeros((2, 2))
    assert_allclose([r.A for r in fit.regions], [zero, np.eye(2) / 20, zero], atol=1e-9)
    assert_allclose([r.b for r in fit.regions], [(0.5, 0), (0, 0), (0, 0)], atol=1e-9)


def test_the_first_region_answers_and_regions_are_open():
    fit = fit_gem(HAND_X, HAND_Y, 2)
    # Discs of radius 2 about row 0, and of radius √20 about row 1.
    points = [(1, 0), (2, 0), (5, 0), (6, 2), (9, 9)]
    assert fit.predict(points).tolist() == [0, 1, 1, UNKNOWN, UNKNOWN]
    assert not fit.complete

"""The comparison fails when it should, and only then."""

import pytest

from tests.release.comparing import PROSE, differences, signature_breaks
from tests.release.interface import parameters_of

OLD = {"n": 1, "bound": 0.25, "tied": False, "p": None, "step": "2a", "text": "Fits."}
OLD |= {"rows": [1, 2], "errors": [0.5]}
TOLERANCES = {"text": PROSE, "errors": 0.01}


def nested_differences(new):
    return differences({"all": [OLD]}, {"all": [new]}, TOLERANCES)


@pytest.mark.parametrize("key", OLD)
def test_a_removed_key_fails(key):
    new = {other: value for other, value in OLD.items() if other != key}
    assert nested_differences(new) == [f".all[0].{key} is gone"]


@pytest.mark.parametrize(
    "change",
    [
        *({"n": other} for other in (1.0, True, "1", 2)),
        *({"bound": other} for other in (0.25000001, float("nan"), None, [0.25])),
        *({"rows": other} for other in ([1, 3], [1], [1, 2, 3])),
        {"tied": 0},
        {"tied": True},
        {"p": 0.5},
        {"step": "2b"},
        {"text": None},
        {"errors": [0.52]},
    ],
    ids=str,
)
def test_a_changed_type_or_value_fails(change):
    assert len(nested_differences(OLD | change)) == 1


def test_new_keys_new_wording_rounding_and_noise_pass():
    change = {"added": 1, "text": "It fits.", "bound": 0.25 + 1e-13, "errors": [0.505]}
    assert nested_differences(OLD | change) == []


def test_a_tolerance_of_0_allows_no_rounding():
    assert differences({"x": [0.1]}, {"x": [0.1 + 1e-16]}, {"x": 0})


@pytest.mark.parametrize(
    ("features", "move", "fails"), [(2, 1e-7, True), (3, 1e-7, False), (3, 1e-4, True)]
)
def test_only_regions_of_three_features_get_the_solvers_tolerance(features, move, fails):
    old = {"A": [[1.0] * features] * features, "b": [0.0] * features, "origin": [0.0] * features}
    assert bool(differences(old, old | {"b": [move] * features})) == fails


@pytest.mark.parametrize(
    ("function", "fails"),
    [
        (lambda X, k=1, *, seed=0: 0, False),
        (lambda X, k=1, more=2, *, other=3, seed=0, **rest: 0, False),
        (lambda X, k=1: 0, True),
        (lambda rows, k=1, *, seed=0: 0, True),
        (lambda X, more=2, k=1, *, seed=0: 0, True),
        (lambda X, *, k=1, seed=0: 0, True),
        (lambda X, k=2, *, seed=0: 0, True),
        (lambda X, k=1, *, seed=0, needed: 0, True),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(function, fails):
    old = parameters_of(lambda X, k=1, *, seed=0: 0)
    assert bool(signature_breaks(old, parameters_of(function))) == fails

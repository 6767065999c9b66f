"""The comparison fails when it should, and only then."""

import pytest

from tests.release.comparing import differences

OLD = {"n": 1, "bound": 0.25, "tied": False, "p": None, "step": "2a"}
OLD |= {"rows": [1, 2], "errors": [0.5]}
TOLERANCES = {"errors": 0.01}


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
        {"errors": [0.52]},
    ],
    ids=str,
)
def test_a_changed_type_or_value_fails(change):
    assert len(nested_differences(OLD | change)) == 1


def test_new_keys_rounding_and_noise_pass():
    change = {"added": 1, "bound": 0.25 + 1e-13, "errors": [0.505]}
    assert nested_differences(OLD | change) == []


def test_a_tolerance_of_0_allows_no_rounding():
    assert differences({"x": [0.1]}, {"x": [0.1 + 1e-16]}, {"x": 0})

"""How today's results may differ from those that earlier releases gave.

Keys may be added. Every other key, type and value must stay.
"""

import json
import math

from gemviz.model import ErrorLaw

# Room for another processor's rounding, and for the 12 digits to which numbers are recorded.
RELATIVE, ABSOLUTE = 1e-9, 1e-12
# An error on test points is measured to 5% of the Beta's standard deviation, in the release and
# today. This is four standard deviations of the difference between two such measurements.
NOISE = 4 * math.sqrt(2) * 0.05


def plain(value):
    """Return the value as JSON would give it back, with lists for arrays and tuples."""
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


def differences(old, new, tolerances=None, path=""):
    """List where `new` breaks with `old`.

    `tolerances` gives an absolute tolerance for a key, at any depth, and all below it.
    """
    return list(_differences(old, new, tolerances or {}, None, path))


def lost_since_version_2(old, again):
    """List what a document of version 2 no longer says once it is saved again."""
    expected = json.loads(json.dumps(old), object_hook=_in_todays_words) | {"version": 3}
    found = json.loads(json.dumps(again), object_hook=_with_one_kind_of_word)
    return differences({"saved": expected}, {"saved": found}, {"saved": 0})


def _in_todays_words(part):
    if part.get("kind") == "id":
        return part | {"kind": "number", "role": "id"}
    if part.get("kind") == "word":
        # Its note said that it is no feature.
        return part | {"note": ""}
    if "ideal_errors" in part and part["dataset"] is None:
        # Only a run with a dataset of its own makes use of its preparation.
        return {key: value for key, value in part.items() if key != "preparation"}
    if "backdrop" in part:
        # The page of the Online tab on which that chart now is.
        pages = {0: "errors", 1: "drift", 2: "limits", 3: "drift"}
        return {key: part[key] for key in part if key != "chart"} | {"page": pages[part["chart"]]}
    if "standardised" in part:
        return part | {"set_aside": part["set_aside"] or 0.0, "keep_order": True}
    return part


def _with_one_kind_of_word(part):
    return part | {"kind": "word"} if part.get("kind") in ("category", "text") else part


def _differences(old, new, tolerances, tolerance, path):
    if type(old) is not type(new):
        yield f"{path}: {old!r:.60} became {new!r:.60}, of another type"
    elif isinstance(old, dict):
        for key, value in old.items():
            if key in new:
                own = tolerances.get(key, tolerance)
                yield from _differences(value, new[key], tolerances, own, f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(old, list) and len(old) != len(new):
        yield f"{path}: {len(old)} items became {len(new)}"
    elif isinstance(old, list):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, tolerances, tolerance, f"{path}[{index}]")
    elif not _same(old, new, tolerance):
        yield f"{path}: {old!r} became {new!r}"


def _same(old, new, tolerance):
    if not isinstance(old, float) or tolerance == 0:
        return old == new
    both_nan = math.isnan(old) and math.isnan(new)
    return both_nan or math.isclose(old, new, rel_tol=RELATIVE, abs_tol=tolerance or ABSOLUTE)


def measuring_noise(n, k):
    """Return how far one trial's error on test points may move."""
    return NOISE * ErrorLaw(n, k).standard_deviation

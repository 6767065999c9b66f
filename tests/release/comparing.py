"""How today's results may differ from those that release 0.1.0 gave.

Keys may be added and prose may be reworded. Every other key, type and value must stay.
"""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np

from gemviz.model import ErrorLaw

HERE = Path(__file__).parent
# In place of a tolerance: only the type is pinned.
PROSE = object()
# Room for another processor's rounding, and for the 12 digits to which numbers are recorded.
RELATIVE, ABSOLUTE = 1e-9, 1e-12
# Past two features a region starts from an iterative solver's answer, which is off by up to this
# share. Polishing does better, but by how much depends on the linear algebra library.
SOLVER = 1e-5
# A mechanism's error is measured to 5% of the Beta's standard deviation, both in the release and
# today. This is four standard deviations of the difference between two such measurements.
NOISE = 4 * math.sqrt(2) * 0.05


@cache
def recorded(name):
    return json.loads((HERE / "recorded" / f"{name}.json").read_text("utf-8"))


def plain(value):
    """Return the value as JSON would give it back, with lists for arrays and tuples."""
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


def differences(old, new, tolerances=None, path=""):
    """List where `new` breaks with `old`.

    `tolerances` gives `PROSE` or an absolute tolerance for a key, at any depth, and all below it.
    """
    return list(_differences(old, new, tolerances or {}, None, path))


def _differences(old, new, tolerances, tolerance, path):
    if type(old) is not type(new):
        yield f"{path}: {old!r:.60} became {new!r:.60}, of another type"
    elif isinstance(old, dict):
        tolerances = tolerances | _region_tolerances(old)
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
    if tolerance is PROSE and isinstance(old, str):
        return True
    if not isinstance(old, float) or tolerance == 0:
        return old == new
    both_nan = math.isnan(old) and math.isnan(new)
    return both_nan or math.isclose(old, new, rel_tol=RELATIVE, abs_tol=tolerance or ABSOLUTE)


def _region_tolerances(old):
    """An entry of A or b may be near 0 by cancellation, so the whole region sets the scale."""
    if not {"A", "b", "origin"} <= old.keys():
        return {}
    inverse_length = max(math.sqrt(np.abs(old["A"]).max()), np.abs(old["b"]).max())
    share = RELATIVE if len(old["b"]) <= 2 else SOLVER
    return {"A": share * inverse_length**2, "b": share * inverse_length}


def measuring_noise(n, k):
    """Return how far one trial's error on a mechanism may move."""
    return NOISE * ErrorLaw(n, k).standard_deviation


def signature_breaks(old, new):
    """List what would break a caller. A parameter is [name, kind, default or None]."""
    names = [name for name, _, _ in old]
    by_position = [each for each in old if each[1] != "KEYWORD_ONLY"]
    breaks = []
    if [each for each in new if each[0] in names] != old or new[: len(by_position)] != by_position:
        breaks.append(f"{old} became {new}")
    for name, kind, default in new:
        if name not in names and default is None and not kind.startswith("VAR_"):
            breaks.append(f"{name} is new and required")
    return breaks

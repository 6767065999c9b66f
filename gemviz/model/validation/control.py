"""The control's shift: test points move towards the starting point and keep their labels.

A shift in one fixed direction can go unnoticed, as when the classes are far apart or the labels
are pure noise. This one always carries points into the first region.
"""

from gemviz.model.arrays import Floats
from gemviz.model.validation.probes import Probes

# The share of the way that each point moves.
SHIFT = 0.25


def shifted(probes: Probes, start: Floats) -> Probes:
    """Move `probes` towards the point `start` (d,)."""
    return probes._replace(columns=probes.columns + SHIFT * (start[:, None] - probes.columns))


def before_shift(places: Floats, start: Floats) -> Floats:
    """Return where the test points at `places` (m, d) came from."""
    return start + (places - start) / (1 - SHIFT)

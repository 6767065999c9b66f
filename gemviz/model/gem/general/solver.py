"""Solves GEM's programs in any dimension."""

from collections.abc import Iterator

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.gem.general.curved import curved_region
from gemviz.model.gem.general.least_distance import least_distance
from gemviz.model.gem.program import (
    Construction,
    Solution,
    SolverError,
    centred_ball,
    squared_lengths,
)
from gemviz.model.gem.region import level_and_margin


def solve_general(construction: Construction, offsets: Floats) -> Solution:
    """Solve `construction` for `offsets` of shape (d, n).

    Raises:
        SolverError: If no attempt ends in a region that passes the checks.
    """
    if construction.centred:
        return centred_ball(offsets)
    dimension, count = offsets.shape
    if half_space := least_distance(offsets.T, np.ones(count)):
        b, holding = half_space
        return _checked(Solution(np.zeros((dimension, dimension)), b, holding.tolist()), offsets)
    for length, units in _scalings(offsets):
        try:
            A, b, basis, _ = curved_region(construction.curvature, offsets / length, units)
            return _checked(Solution(A / length**2, b / length, basis), offsets)
        except (SolverError, np.linalg.LinAlgError) as error:
            failure = error
    raise SolverError(
        f"step {construction.step} could not be solved: {failure}. "
        "If the features differ greatly in size, rescale them."
    ) from failure


def _scalings(offsets: Floats) -> Iterator[tuple[float, Floats]]:
    """Yield an overall length and a relative unit for each feature, in the order to try them.

    They change the rounding but not the program. Equal units suit the trace, units that match
    the features' sizes suit the constraints, and some programs need a compromise.
    """
    sizes = np.abs(offsets).mean(axis=1)
    sizes = np.where(sizes, sizes / sizes.max(), 1)
    for share in (0.25, 0.0, 0.75):
        for power in (0.0, 0.5, 1.0):
            units = sizes**power
            lengths = np.sqrt(squared_lengths(offsets / units[:, None]))
            yield float(np.quantile(lengths, share)), units


def _checked(solution: Solution, offsets: Floats) -> Solution:
    level, margin = level_and_margin(solution.A, solution.b, offsets)
    if not (level + margin >= 1).all():
        raise SolverError("the region covers a point of the other label")
    if not (level - margin <= 1)[solution.basis].all():
        raise SolverError("the region stops short of its active points")
    return solution

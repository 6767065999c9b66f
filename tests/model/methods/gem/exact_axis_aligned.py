"""The axis-aligned program in the plane, in exact arithmetic. It shares no code with gemviz.

Weighting the trace, ‖b‖², A₁₁² and A₂₂² by ever smaller powers of a tiny number makes one strictly
convex program. Its optimum is the only point that meets the Karush–Kuhn–Tucker conditions.
"""

from fractions import Fraction
from itertools import combinations

import numpy as np

TINY = Fraction(1, 10**80)
# Of the unknowns A₁₁, A₂₂, b₁ and b₂.
LINEAR = np.array([1, 1, 0, 0], dtype=object)
WEIGHTS = np.array([TINY**2, TINY**3, TINY, TINY], dtype=object)


def exact_optimum(points):
    """Return A₁₁, A₂₂, b₁ and b₂ for the offsets `points` (n, 2)."""
    exact = {(Fraction(x), Fraction(y)) for x, y in points}
    rows = np.array([(1, 0, 0, 0), (0, 1, 0, 0), *((x * x, y * y, x, y) for x, y in exact)], object)
    bounds = np.array([0, 0] + [1] * len(exact), dtype=object)
    working = [2]
    while True:
        optimum, working = _optimum_of_few(rows, bounds, working)
        if (rows @ optimum >= bounds).all():
            return optimum.astype(float)
        working.append(int(np.argmin(rows @ optimum - bounds)))


def _optimum_of_few(rows, bounds, few):
    """The last of the constraints `few` is known to be active."""
    for count in range(4):
        for others in combinations(few[:-1], count):
            active = [*others, few[-1]]
            scaled = rows[active] / WEIGHTS
            multipliers = _solve(scaled @ rows[active].T, bounds[active] + scaled @ LINEAR)
            if multipliers is not None and (multipliers >= 0).all():
                optimum = multipliers @ scaled - LINEAR / WEIGHTS
                if (rows[few] @ optimum >= bounds[few]).all():
                    return optimum, active
    raise AssertionError("a strictly convex program has an optimum")


def _solve(semidefinite, right):
    system = np.column_stack((semidefinite, right))
    for pivot in range(len(system)):
        if not system[pivot, pivot]:
            return None
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    return system[:, -1]

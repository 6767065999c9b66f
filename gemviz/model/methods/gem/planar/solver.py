"""Solves GEM's programs in the plane by exchange.

At most five points, the basis, fix the optimum. Add a point that the current region wrongly
covers, solve the tiny problem of that point and those on the boundary, and repeat. The objective
rises each time, so no basis returns.
"""

from itertools import combinations

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.methods.gem.planar.axis_aligned import aligned_through
from gemviz.model.methods.gem.planar.conics import (
    SOLVER_TOLERANCE,
    Candidate,
    Conic,
    Point,
    facing,
    through_three,
    through_two,
)
from gemviz.model.methods.gem.planar.large_bases import plainly_optimal, through_five, through_four
from gemviz.model.methods.gem.program import (
    Construction,
    Curvature,
    Solution,
    centred_ball,
    shrunk_to_fit,
)

# A dozen exchanges are typical of the hardest steps. Only rounding can lead to this many.
MAX_EXCHANGES = 200


def solve_planar(construction: Construction, offsets: Floats) -> Solution:
    """Solve `construction` for `offsets` of shape (2, n)."""
    if construction.centred:
        return centred_ball(offsets)
    search = _IntruderSearch(offsets)
    nearest, index = search.nearest()
    conic = facing(nearest)
    basis = [nearest]
    index_of = {nearest: index}
    for _ in range(MAX_EXCHANGES):
        intruder = search.worst_intruder(conic)
        if intruder is None:
            return Solution(*_as_arrays(conic), [index_of[point] for point in basis])
        # With ties, the points that fix the conic need not be the ones that hold it back.
        holding = [point for point in index_of if point in basis or conic.touches(point)]
        new, index = intruder
        index_of[new] = index
        better = _exchange(holding, new, construction)
        if better is None:
            break
        conic, basis = better
    return shrunk_to_fit(*_as_arrays(conic), offsets)


class _IntruderSearch:
    """Finds the offset to add next: the one that needs the most extra curvature to push out."""

    def __init__(self, offsets: Floats) -> None:
        x, y = offsets[0], offsets[1]
        self._x = x
        self._y = y
        xx, yy = x * x, y * y
        self._squared_lengths = xx + yy
        self._terms = np.array((xx, x * y, yy, x, y, x))
        self._terms[5] = SOLVER_TOLERANCE - 1
        self._terms /= self._squared_lengths

    def nearest(self) -> tuple[Point, int]:
        index = int(self._squared_lengths.argmin())
        return (self._x.item(index), self._y.item(index)), index

    def worst_intruder(self, conic: Conic) -> tuple[Point, int] | None:
        """Return the offset that the conic covers most and its index, or None if there is none."""
        xx, xy, yy, bx, by = conic
        clearance = np.array((xx, 2 * xy, yy, bx, by, 1.0)).dot(self._terms)
        # The terms allow for the least margin that a point can have, so the worst may yet pass.
        worst = int(clearance.argmin())
        while clearance.item(worst) < 0:
            point = self._x.item(worst), self._y.item(worst)
            if not conic.excludes((point,)):
                return point, worst
            clearance[worst] = 0
            worst = int(clearance.argmin())
        return None


def _exchange(
    old: list[Point], new: Point, construction: Construction
) -> tuple[Conic, list[Point]] | None:
    """Return the optimum for `old` and `new` together, and its basis, which has `new`."""
    alone = facing(new)
    if alone.excludes(old):
        return alone, [new]
    all_points = [*old, new]
    if construction.curvature is Curvature.ANY:
        ellipse = _plain_ellipse(old, new)
        if ellipse:
            return ellipse
    best: tuple[Conic, list[Point]] | None = None
    for count in range(1, construction.freedom(2)):
        for others in combinations(old, count):
            # Sorted, so that the rounding does not depend on the order of arrival.
            points = sorted((new, *others))
            for conic, certain in _candidates(points, construction.curvature):
                if conic.excludes(all_points):
                    if certain:
                        return conic, points
                    if best is None or conic.beats(best[0]):
                        best = conic, points
    return best


def _plain_ellipse(old: list[Point], new: Point) -> tuple[Conic, list[Point]] | None:
    """Try the commonest outcome first: five points that are beyond doubt the basis."""
    if len(old) > 5:
        return None
    for others in combinations(old, 4):
        points = sorted((new, *others))
        for conic, _ in _candidates(points, Curvature.ANY):
            if conic.excludes(old) and conic.excludes((new,)) and plainly_optimal(conic, points):
                return conic, points
    return None


def _candidates(points: list[Point], curvature: Curvature) -> list[Candidate]:
    """Return the regions through all of `points` that could be the optimum."""
    round_only = curvature is Curvature.ROUND
    try:
        if curvature is Curvature.DIAGONAL:
            return aligned_through(points)
        match points:
            case [p, q]:
                return through_two(p, q, round_only)
            case [p, q, r]:
                return through_three(p, q, r, round_only)
            case _:
                through = through_four if len(points) == 4 else through_five
                return [Candidate(conic, False) for conic in through(points)]
    except ZeroDivisionError:
        # The points' equations are dependent, so a smaller subset yields the same region.
        return []


def _as_arrays(conic: Conic) -> tuple[Floats, Floats]:
    # Adding zero turns −0.0 into 0.0.
    xx, xy, yy, bx, by = [coefficient + 0.0 for coefficient in conic]
    return np.array(((xx, xy), (xy, yy))), np.array((bx, by))

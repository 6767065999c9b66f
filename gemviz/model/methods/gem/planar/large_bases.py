"""The convex conics through four or five given points that can be the best.

Two of the points, p and q, serve as axes. That removes b from the equations, and makes their
accuracy independent of how the data are stretched. In those axes A is written (pp, pq, qq), and
passing through αp + βq means α(α − 1)·pp + 2αβ·pq + β(β − 1)·qq = 1 − α − β.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from operator import mul

from gemviz.model.methods.gem.planar.conics import Conic, Point, cross

Triple = tuple[float, float, float]

# What a few operations leave of terms that cancel.
CANCELLATION_NOISE = 1e-14
# Nearer to a tie than this, all bases are compared.
CLEAR_OF_TIE = 1e-4


class _Axes:
    """The two points that span the largest area, and the equations of the others."""

    def __init__(self, points: Sequence[Point]) -> None:
        _, p, q = max([(abs(p[0] * q[1] - p[1] * q[0]), p, q) for p, q in combinations(points, 2)])
        area = cross(p, q)
        self._alpha = (q[1] / area, -q[0] / area)
        self._beta = (-p[1] / area, p[0] / area)
        self.places: list[Point] = []
        self.rows: list[Triple] = []
        self.targets: list[float] = []
        for point in points:
            if point is not p and point is not q:
                alpha, beta = cross(point, q) / area, cross(p, point) / area
                self.places.append((alpha, beta))
                self.rows.append((alpha * (alpha - 1), 2 * alpha * beta, beta * (beta - 1)))
                self.targets.append(1 - alpha - beta)

    def vector(self, at_p: float, at_q: float) -> Point:
        """Return the vector whose products with p and q are these."""
        ax, ay = self._alpha
        bx, by = self._beta
        return at_p * ax + at_q * bx, at_p * ay + at_q * by

    def direction(self, at_p: float, at_q: float) -> Point:
        """Like `vector`, but without noise along one axis, which could outweigh the other."""
        ax, ay = self._alpha
        bx, by = self._beta
        x, y = self.vector(at_p, at_q)
        noise = CANCELLATION_NOISE * (abs(at_p) + abs(at_q))
        if abs(x) <= noise * (abs(ax) + abs(bx)):
            x = math.copysign(0.0, x)
        if abs(y) <= noise * (abs(ay) + abs(by)):
            y = math.copysign(0.0, y)
        return x, y

    def conic(self, pp: float, pq: float, qq: float, rank_one: bool) -> list[Conic]:
        """Return to the data's axes, through A = vvᵀ + wwᵀ so that A stays semidefinite."""
        pivot = max(pp, qq)
        rest = 0.0 if rank_one or pivot <= 0 else min(pp, qq) - pq * pq / pivot
        if not (pivot > 0 and rest >= 0):
            return []
        root = math.sqrt(pivot)
        extra = math.sqrt(rest)
        if pp >= qq:
            vx, vy = self.vector(root, pq / root)
            wx, wy = self.vector(0.0, extra)
        else:
            vx, vy = self.vector(pq / root, root)
            wx, wy = self.vector(extra, 0.0)
        b = self.vector(1 - pp, 1 - qq)
        return [Conic(vx * vx + wx * wx, vx * vy + wx * wy, vy * vy + wy * wy, *b)]


def through_four(points: Sequence[Point]) -> list[Conic]:
    """The convex conics through four points form a segment of a pencil.

    The trace is linear along it, so the best is one of the parabolas at its ends or, if the trace
    is constant, possibly the member with the least ‖b‖.
    """
    axes = _Axes(points)
    first, second = axes.rows
    first_target, second_target = axes.targets
    along = _cross(first, second)
    pp, pq, qq = _solve((first, second, along), (first_target, second_target, 0.0))
    dpp, dpq, dqq = along

    def member(t: float, rank_one: bool) -> list[Conic]:
        return axes.conic(pp + t * dpp, pq + t * dpq, qq + t * dqq, rank_one)

    # det A = a·t² + 2h·t + c
    a = dpp * dqq - dpq * dpq
    h = (pp * dqq + qq * dpp) / 2 - pq * dpq
    c = pp * qq - pq * pq
    if h * h < a * c:
        return []
    far = -h - math.copysign(math.sqrt(h * h - a * c), h)
    ends = [top / bottom for top, bottom in ((far, a), (c, far)) if bottom]
    conics = [conic for t in ends for conic in member(t, rank_one=True)]

    bx, by = axes.vector(1 - pp, 1 - qq)
    dx, dy = axes.direction(dpp, dqq)
    if length := dx * dx + dy * dy:
        conics += member((bx * dx + by * dy) / length, rank_one=False)
    return conics


def through_five(points: Sequence[Point]) -> list[Conic]:
    """The one conic through five points, if it is convex."""
    axes = _Axes(points)
    return axes.conic(*_solve(axes.rows, axes.targets), rank_one=False)


def plainly_optimal(conic: Conic, points: Sequence[Point]) -> bool:
    """Tell whether an ellipse through five points is their optimum, with room to spare.

    It is if positive multipliers λ give Σλz = 0 and Σλzzᵀ = I. The first makes those of the two
    axes follow from the other three, which the second then fixes.
    """
    if conic.xx * conic.yy - conic.xy**2 <= CLEAR_OF_TIE * (conic.xx + conic.yy) ** 2:
        return False
    axes = _Axes(points)
    ax, ay = axes.vector(1, 0)
    bx, by = axes.vector(0, 1)
    identity = ax * ax + ay * ay, 2 * (ax * bx + ay * by), bx * bx + by * by
    try:
        others = _solve(list(zip(*axes.rows, strict=True)), identity)
    except ZeroDivisionError:
        return False
    of_axes = (-sum(map(mul, others, places)) for places in zip(*axes.places, strict=True))
    multipliers = *others, *of_axes
    return min(multipliers) > CLEAR_OF_TIE * max(multipliers) > 0


def _cross(u: Triple, v: Triple) -> Triple:
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]


def _solve(rows: Sequence[Triple], targets: Sequence[float]) -> Triple:
    """Solve three equations by elimination. Cramer's rule would leave larger residuals."""
    top, *rest = sorted(
        [(*row, target) for row, target in zip(rows, targets, strict=True)],
        key=_pivot_size,
        reverse=True,
    )
    reduced = []
    for first, second, third, target in rest:
        ratio = first / top[0]
        reduced.append((second - ratio * top[1], third - ratio * top[2], target - ratio * top[3]))
    middle, bottom = sorted(reduced, key=_pivot_size, reverse=True)
    ratio = bottom[0] / middle[0]
    z = (bottom[2] - ratio * middle[2]) / (bottom[1] - ratio * middle[1])
    y = (middle[2] - middle[1] * z) / middle[0]
    return (top[3] - top[1] * y - top[2] * z) / top[0], y, z


def _pivot_size(row: Sequence[float]) -> float:
    return abs(row[0])

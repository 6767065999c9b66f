"""The best conic through one to five given points, which are offsets from the base.

Conics are plain floats: for a handful of points, numpy's overhead would outweigh the work. There
is no candidate where the points cannot all be needed to hold a region back.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gemviz.model.methods.region import BOUNDARY_TOLERANCE

Point = tuple[float, float]

# The solver is stricter than the boundary rule, so that rounding cannot make them disagree.
SOLVER_TOLERANCE = BOUNDARY_TOLERANCE / 2


class Conic(NamedTuple):
    """The region xx·x² + 2·xy·x·y + yy·y² + bx·x + by·y < 1."""

    xx: float
    xy: float
    yy: float
    bx: float
    by: float

    def excludes(self, points: Iterable[Point]) -> bool:
        """Tell whether every point lies on the boundary or outside."""
        xx, xy, yy, bx, by = self
        for point in points:
            x, y = point
            level = xx * x * x + 2 * xy * x * y + yy * y * y + bx * x + by * y
            # Most points are decided without working out their margin.
            if not (level >= 1 - SOLVER_TOLERANCE or self.touches(point)):
                return False
        return True

    def touches(self, point: Point) -> bool:
        """Tell whether the point lies on the boundary."""
        xx, xy, yy, bx, by = self
        x, y = point
        squares = xx * x * x + yy * y * y
        mixed = 2 * xy * x * y
        along_x = bx * x
        along_y = by * y
        size = squares + abs(mixed) + abs(along_x) + abs(along_y)
        return abs(squares + mixed + along_x + along_y - 1) <= SOLVER_TOLERANCE * size

    def beats(self, other: "Conic") -> bool:
        """Compare by the trace, then ‖b‖, then A₁₁, then A₁₂, passing over differences of noise."""
        trace = self.xx + self.yy
        rounding_in_b = trace * SOLVER_TOLERANCE
        for first, second, floor in (
            (_gap(self.xx, other.xx), _gap(self.yy, other.yy), 0.0),
            (
                _gap(self.bx**2, other.bx**2),
                _gap(self.by**2, other.by**2),
                rounding_in_b,
            ),
            (self.xx - other.xx, 0.0, trace),
        ):
            if abs(first + second) > SOLVER_TOLERANCE * (abs(first) + abs(second) + floor):
                return first + second < 0
        return self.xy < other.xy


def _gap(first: float, second: float) -> float:
    """Subtract, taking noise as 0, so that noise on one axis cannot hide a gap on the other."""
    return 0.0 if abs(first - second) <= SOLVER_TOLERANCE * max(first, second) else first - second


def cross(p: Point, q: Point) -> float:
    return p[0] * q[1] - p[1] * q[0]


def turn(p: Point, q: Point) -> int:
    """Return the sign of `cross`, or 0 if the two points are in line with the base."""
    first, second = p[0] * q[1], p[1] * q[0]
    if abs(first - second) <= BOUNDARY_TOLERANCE * (abs(first) + abs(second)):
        return 0
    return 1 if first > second else -1


def conic_through(p: Point, q: Point, xx: float, xy: float, yy: float) -> Conic:
    """Choose b so that the boundary passes through two points not in line with the base."""
    px, py = p
    qx, qy = q
    at_p = 1 - (xx * px * px + 2 * xy * px * py + yy * py * py)
    at_q = 1 - (xx * qx * qx + 2 * xy * qx * qy + yy * qy * qy)
    area = px * qy - py * qx
    return Conic(xx, xy, yy, (at_p * qy - at_q * py) / area, (at_q * px - at_p * qx) / area)


class Candidate(NamedTuple):
    """A region through some points. `certain` means that it is the optimum for those points."""

    conic: Conic
    certain: bool


class Triangle(NamedTuple):
    """Three points around the base, whose barycentric coordinates λ are their multipliers.

    Attributes:
        moments: The entries xx, xy and yy of M = Σλzzᵀ. A conic through all three has ⟨A, M⟩ = 1.
        anchors: The two corners that fix b most accurately.
        strict: Whether the base is off the edges. If not, one corner matters only to tie-breaks.
    """

    moments: tuple[float, float, float]
    anchors: tuple[Point, Point]
    strict: bool


def facing(p: Point) -> Conic:
    """The half-plane that faces the point squarely."""
    length = p[0] * p[0] + p[1] * p[1]
    return Conic(0.0, 0.0, 0.0, p[0] / length, p[1] / length)


def through_two(p: Point, q: Point, round_only: bool) -> list[Candidate]:
    """The half-plane through both points or, with the base between them, a strip or disc."""
    px, py = p
    qx, qy = q
    dot = px * qx + py * qy
    if turn(p, q):
        # Both are needed only if the point of their line nearest the base lies between them.
        if px * (px - qx) + py * (py - qy) < 0 or qx * (qx - px) + qy * (qy - py) < 0:
            return []
        area = cross(p, q)
        return [Candidate(Conic(0.0, 0.0, 0.0, (qy - py) / area, (px - qx) / area), True)]
    if dot >= 0:
        return []
    # Along their line the level is 1 + a·(t − s)(t − r), with the points at s > 0 > r.
    gap = math.dist(p, q)
    ux, uy = (px - qx) / gap, (py - qy) / gap
    s, r = px * ux + py * uy, qx * ux + qy * uy
    a = -1 / (s * r)
    slope = -a * (s + r)
    curvature = (a, 0.0, a) if round_only else (a * ux * ux, a * ux * uy, a * uy * uy)
    return [Candidate(Conic(*curvature, slope * ux, slope * uy), True)]


def triangle_around_base(p: Point, q: Point, r: Point) -> Triangle | None:
    """Return the triangle of these corners, or None if it does not surround the base."""
    turns = (turn(q, r), turn(r, p), turn(p, q))
    if (1 in turns and -1 in turns) or turns.count(0) > 1:
        return None
    areas = (cross(q, r), cross(r, p), cross(p, q))
    total = sum(areas)
    xx = xy = yy = 0.0
    for area, (x, y) in zip(areas, (p, q, r), strict=True):
        weight = area / total
        xx = xx + weight * x * x
        xy = xy + weight * x * y
        yy = yy + weight * y * y
    _, first, second = max(zip(map(abs, areas), (q, r, p), (r, p, q), strict=True))
    return Triangle((xx, xy, yy), (first, second), 0 not in turns)


def through_three(p: Point, q: Point, r: Point, round_only: bool) -> list[Candidate]:
    """The circle or the flattest parabola through a triangle around the base."""
    triangle = triangle_around_base(p, q, r)
    if triangle is None:
        return []
    (xx, xy, yy), (first, second), certain = triangle
    if round_only:
        a = 1 / (xx + yy)
        return [Candidate(conic_through(first, second, a, 0.0, a), certain)]

    # A = vvᵀ / vᵀMv for the top eigenvector v of M.
    half_gap = (xx - yy) / 2
    spread = math.hypot(half_gap, xy)
    if spread <= BOUNDARY_TOLERANCE * (xx + yy):
        return [Candidate(_around_orthocentre((p, q, r), 2 / (xx + yy)), certain)]
    if half_gap >= 0:
        vx, vy = 1.0, xy / (spread + half_gap)
    else:
        vx, vy = xy / (spread - half_gap), 1.0
    a = 1 / (xx * vx * vx + 2 * xy * vx * vy + yy * vy * vy)
    return [Candidate(conic_through(first, second, a * vx * vx, a * vx * vy, a * vy * vy), certain)]


def _around_orthocentre(corners: tuple[Point, Point, Point], trace: float) -> Conic:
    """Seen from its orthocentre, every conic through a triangle has this `trace`, so ‖b‖ decides.

    Along the nearest corner p, b must make up the 1 − trace·‖p‖² that A cannot. The strip between
    p and the opposite side needs no more than that. If nothing is left to make up, b = 0 will do.
    """
    x, y = min(corners, key=lambda corner: math.hypot(*corner))
    length = x * x + y * y
    if trace * length < 1:
        a = trace / length
        slope = 1 / length - trace
        return Conic(a * x * x, a * x * y, a * y * y, slope * x, slope * y)
    rows = [(x * x, 2 * x * y, y * y) for x, y in corners]
    xx, xy, yy = np.linalg.lstsq(rows, np.ones(3))[0].tolist()
    return Conic(xx, xy, yy, 0.0, 0.0)

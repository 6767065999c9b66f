"""Conics as plain floats: for a handful of points, numpy's overhead would outweigh the work."""

from collections.abc import Iterable
from typing import NamedTuple

from gemviz.model.gem.region import BOUNDARY_TOLERANCE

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
        squares, mixed, along_x, along_y = xx * x * x + yy * y * y, 2 * xy * x * y, bx * x, by * y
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
    """Subtract, term by term, so that noise along one axis cannot hide a gap along the other."""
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
    (px, py), (qx, qy) = p, q
    at_p = 1 - (xx * px * px + 2 * xy * px * py + yy * py * py)
    at_q = 1 - (xx * qx * qx + 2 * xy * qx * qy + yy * qy * qy)
    area = px * qy - py * qx
    return Conic(xx, xy, yy, (at_p * qy - at_q * py) / area, (at_q * px - at_p * qx) / area)

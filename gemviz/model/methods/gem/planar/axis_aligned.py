"""The best region with a diagonal A whose boundary passes through two to four given points.

The trace is minimised by a linear program in A₁₁, A₂₂ and b. Its multipliers λ ≥ 0 have Σλz = 0,
and curvature goes to the axis along which Σλz² is larger, since less of it is needed there.
"""

from collections.abc import Sequence
from itertools import combinations

from gemviz.model.methods.gem.planar.conics import (
    SOLVER_TOLERANCE,
    Candidate,
    Conic,
    Point,
    conic_through,
    cross,
    through_two,
    triangle_around_base,
)
from gemviz.model.methods.region import BOUNDARY_TOLERANCE

# A curvature that adds less than this to the level of any of its points is rounding error.
NEGLIGIBLE_CURVATURE = SOLVER_TOLERANCE / 10


def aligned_through(points: Sequence[Point]) -> list[Candidate]:
    """Return the axis-aligned regions through two to four points that could be the optimum."""
    match points:
        case [p, q]:
            return [Candidate(_aligned(c), sure) for c, sure in through_two(p, q, round_only=False)]
        case [p, q, r]:
            return _through_three(p, q, r)
        case _:
            return _through_four(points)


def _aligned(strip: Conic) -> Conic:
    """Move the curvature of a strip to the nearer axis, keeping the level along its normal."""
    xx, _, yy, bx, by = strip
    trace = xx + yy
    if not trace:
        return strip
    # On a diagonal either axis will do, and the least A₁₁ decides.
    if xx - yy > BOUNDARY_TOLERANCE * trace:
        return Conic(trace * (trace / xx), 0.0, 0.0, bx, by)
    return Conic(0.0, 0.0, trace * (trace / yy), bx, by)


def _through_three(p: Point, q: Point, r: Point) -> list[Candidate]:
    """The flatter of the two upright parabolas through a triangle around the base."""
    triangle = triangle_around_base(p, q, r)
    if triangle is None:
        return []
    (xx, _, yy), anchors, certain = triangle
    if abs(xx - yy) > BOUNDARY_TOLERANCE * (xx + yy):
        curvature = (1 / xx, 0.0, 0.0) if xx > yy else (0.0, 0.0, 1 / yy)
        return [Candidate(conic_through(*anchors, *curvature), certain)]

    # Both parabolas have the same trace, and so have the ellipses between them.
    def blend(share: float) -> Conic:
        return conic_through(*anchors, share / xx, 0.0, (1 - share) / yy)

    return [Candidate(blend(_share_with_shortest_b(blend(0.0), blend(1.0))), certain)]


def _share_with_shortest_b(start: Conic, end: Conic) -> float:
    """Between two conics of equal trace, say how far along ‖b‖ is first at its least."""
    dx, dy = end.bx - start.bx, end.by - start.by
    change = dx * dx + dy * dy
    if change <= SOLVER_TOLERANCE**2 * (start.yy + start.bx**2 + start.by**2):
        return 0.0
    share = -(start.bx * dx + start.by * dy) / change
    if share < NEGLIGIBLE_CURVATURE:
        return 0.0
    if share > 1 - NEGLIGIBLE_CURVATURE:
        return 1.0
    return share


def _through_four(points: Sequence[Point]) -> list[Candidate]:
    """The one upright conic through four points, if it is convex.

    The two points that span the largest area fix b, which leaves two equations for A.
    """
    p, q = max(combinations(points, 2), key=lambda pair: abs(cross(*pair)))
    (x1, y1, target1), (x2, y2, target2) = (_without_b(z, p, q) for z in points if z not in (p, q))
    determinant = x1 * y2 - x2 * y1
    solved = (target1 * y2 - target2 * y1, x1 * target2 - x2 * target1)
    reaches = (max(z[axis] ** 2 for z in points) for axis in (0, 1))
    xx, yy = (
        top / determinant if abs(top / determinant) * reach > NEGLIGIBLE_CURVATURE else 0.0
        for top, reach in zip(solved, reaches, strict=True)
    )
    if xx < 0 or yy < 0:
        return []
    conic = conic_through(p, q, xx, 0.0, yy)
    # Equations that are dependent but for rounding give a conic that misses its points.
    return [Candidate(conic, False)] if all(map(conic.touches, points)) else []


def _without_b(z: Point, p: Point, q: Point) -> tuple[float, float, float]:
    """With z = αp + βq, subtract from z's equation α times that of p and β times that of q."""
    area = cross(p, q)
    alpha, beta = cross(z, q) / area, cross(p, z) / area
    of_xx, of_yy = (z[i] ** 2 - alpha * p[i] ** 2 - beta * q[i] ** 2 for i in (0, 1))
    return of_xx, of_yy, 1 - alpha - beta

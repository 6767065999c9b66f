"""Solves GEM's programs in any dimension.

A half-space is a least-distance program (Lawson and Hanson 1974, chapter 23). When none will do,
the objectives are minimised one after another, each over the regions that were best for those
before it. Without ties, the trace alone leaves a single region.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.classifier import SolverError
from gemviz.model.methods.gem.general.face import NEGLIGIBLE, Affine, Face, feasible_set
from gemviz.model.methods.gem.general.refine import EQUATION_NOISE, Objective, Optimum, minimise
from gemviz.model.methods.gem.program import Construction, Curvature, Solution, centred_ball
from gemviz.model.methods.region import (
    BOUNDARY_TOLERANCE,
    level_and_margin,
    multiple_of_identity,
    squared_lengths,
)

# A curved step other than a ball has up to d² equations, and so needs memory like d⁴ and time like
# d⁶. With this many features, one copy of the system may take 300 MB.
MAX_FEATURES = 64
# A ball's equations are as many as the dimensions that its offsets span.
MAX_DIMENSIONS_OF_BALL = 2000


def solve_general(construction: Construction, offsets: Floats) -> Solution:
    """Solve `construction` for `offsets` of shape (d, n).

    Raises:
        SolverError: If the step is too large, or no attempt gives a region that passes the checks.
    """
    if construction.centred:
        return centred_ball(offsets)
    dimension, count = offsets.shape
    if half_space := least_distance(offsets.T, np.ones(count)):
        b, holding = half_space
        A = multiple_of_identity(0.0, dimension)
        # Dependent columns can leave a gap of rounding error, through which no half-space fits.
        with suppress(SolverError):
            return _checked(Solution(A, b, holding.tolist()), offsets)
    _check_size(construction, dimension, count)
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


def _check_size(construction: Construction, dimension: int, count: int) -> None:
    """Refuse a curved step that would exhaust the memory."""
    ball_will_do = min(dimension, count) <= MAX_DIMENSIONS_OF_BALL
    is_ball = construction.curvature is Curvature.ROUND
    small_enough = ball_will_do if is_ball else dimension <= MAX_FEATURES
    if not small_enough:
        most = MAX_DIMENSIONS_OF_BALL if is_ball else MAX_FEATURES
        raise SolverError(
            f"step {construction.step} is too large to solve with {dimension:,} features; the "
            f"limit is {most:,}. Use the ladder {'spheres' if ball_will_do else 'balls'!r}."
        )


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
    """Return the solution, or raise SolverError if it covers an offset or misses its basis."""
    level, margin = level_and_margin(solution.A, solution.b, offsets)
    if not (level + margin >= 1).all():
        raise SolverError("the region covers a point of the other label")
    if not (level - margin <= 1)[solution.basis].all():
        raise SolverError("the region stops short of its active points")
    return solution


# The first round measures ‖x‖, and the second nearly always settles it.
MAX_ROUNDS = 5


def least_distance(rows: Floats, bounds: Floats) -> tuple[Floats, Ints] | None:
    """Minimise ‖x‖ subject to `rows @ x ≥ bounds`. No row may be zero.

    Returns:
        x and the rows that hold it back, or None if the inequalities contradict each other to
        within the boundary tolerance.
    """
    lengths = np.linalg.norm(rows, axis=1)
    rows = rows / lengths[:, None]
    bounds = bounds / lengths
    if not (bounds > 0).any():
        return np.zeros(rows.shape[1]), np.empty(0, dtype=np.intp)
    target = np.append(np.zeros(rows.shape[1]), 1.0)
    unit = bounds.max()
    for _ in range(MAX_ROUNDS):
        weights, residual = nonnegative_fit(np.vstack((rows.T, bounds / unit)), target)
        # Rows that cancel are a contradiction. So is a residual that is all rounding error.
        cancel = np.abs(weights @ rows) <= BOUNDARY_TOLERANCE * (weights @ np.abs(rows))
        if cancel.all() or residual <= weights.sum() * len(target) * np.finfo(np.float64).eps:
            return None
        # The residual is 1/√(1 + ‖x‖²), and tells the right rows only if ‖x‖ is about one unit.
        if residual > 0.1:
            holding = np.flatnonzero(weights)
            return _shortest_solution(rows[holding], bounds[holding]), holding
        unit /= residual
    raise SolverError("a least-distance program did not settle")


def nonnegative_fit(matrix: Floats, target: Floats) -> tuple[Floats, float]:
    """Return the weights w ≥ 0 that minimise ‖matrix @ w − target‖, and that least length."""
    from scipy.optimize import lsq_linear, nnls

    # Where columns depend on each other, scipy's nnls can stop short and give a false residual.
    with suppress(RuntimeError):
        weights, residual = nnls(matrix, target, maxiter=100_000)
        if _is_least(matrix, target, weights, residual):
            return weights, residual
    found = lsq_linear(
        matrix, target, (0, np.inf), method="bvls", tol=EQUATION_NOISE, max_iter=100_000
    )
    # A weight that is held at zero may be left as rounding error.
    weights = np.where(found.active_mask, 0, np.maximum(found.x, 0))
    return weights, float(np.linalg.norm(matrix @ weights - target))


def _is_least(matrix: Floats, target: Floats, weights: Floats, residual: float) -> bool:
    """Check that the residual is true, and that no weight could move so as to shorten it."""
    miss = matrix @ weights - target
    slopes = miss @ matrix / np.linalg.norm(matrix, axis=0)
    # Rounding grows with the terms that were summed.
    noise = EQUATION_NOISE * float(np.linalg.norm(np.abs(matrix) @ weights + np.abs(target)))
    gains = np.where(weights > 0, np.abs(slopes), -slopes)
    return bool(gains.max() <= noise and abs(np.linalg.norm(miss) - residual) <= noise)


def _shortest_solution(rows: Floats, bounds: Floats) -> Floats:
    """Solve `rows @ x = bounds`, refining so that short components are accurate too."""
    inverse = np.linalg.pinv(rows)
    x = np.zeros(rows.shape[1])
    for _ in range(3):
        x += inverse @ (bounds - rows @ x)
    return x


# Offsets whose equations are nearer than this to being dependent are moved as one.
DEPENDENCE_TOLERANCE = 1e-9


def curved_region(curvature: Curvature, offsets: Floats, units: Floats) -> Solution:
    """Solve a program for `offsets` (d, n), working with each feature in its entry of `units`."""
    face = everything = feasible_set(curvature, offsets, units)
    holding = np.empty(0, dtype=np.intp)
    for stage, at_first in enumerate(_objectives(everything)):
        objective = _objectives(face)[stage]
        if objective.terms.steepness > NEGLIGIBLE * at_first.terms.steepness:
            only_b_is_free = face.core.steepness <= NEGLIGIBLE
            face, newly_holding = _shortest_b(face) if only_b_is_free else minimise(face, objective)
            holding = np.union1d(holding, newly_holding)
        if not face.dimension:
            break
    if not face.core.value.size:
        raise SolverError("the base is too near the edge of the other label's convex hull")
    if curvature is Curvature.ROUND:
        A, b = _settled_ball(face.A.value.item(), face.b.value, offsets, holding)
    else:
        A, b = _settled(curvature, _root(curvature, face, units), face.b.value, offsets, holding)
    return Solution(A, b, _independent(everything.slack.slopes, holding))


def _objectives(face: Face) -> list[Objective]:
    """The trace, ‖b‖, then A₁₁, A₁₂, …."""
    entries = zip(*np.triu_indices(len(face.A.value)), strict=True)
    trace = Affine(np.trace(face.A.value)[None], np.trace(face.A.slopes)[None])
    return [
        Objective(trace),
        Objective(face.b, squared=True),
        *(Objective(face.A[[row], [column]]) for row, column in entries),
    ]


def _shortest_b(face: Face) -> Optimum:
    """With A settled, this is a least-distance program in coordinates that preserve ‖b‖."""
    axes, stretch = np.linalg.qr(face.b.slopes)
    directions = np.linalg.inv(stretch)
    origin = -directions @ (axes.T @ face.b.value)
    slack = face.slack[face.movable].along(origin, directions)
    # Two offsets may pin b from both sides, and rounding must not make them contradict each other.
    shortest = least_distance(slack.slopes, -slack.value - EQUATION_NOISE)
    if shortest is None:
        raise SolverError("the regions of least trace were lost to rounding")
    x, holding = shortest
    point = face.along(origin + directions @ x, np.empty((face.dimension, 0)))
    return Optimum(point, face.movable[holding])


def _root(curvature: Curvature, face: Face, units: Floats) -> Floats:
    """Return R with A = RRᵀ. Changing R keeps A semidefinite and cannot raise its rank."""
    scaled = face.A.value * np.outer(units, units)
    rank = len(face.core.value)
    if curvature is Curvature.DIAGONAL:
        curved = np.diag(scaled).argsort().argsort() >= len(units) - rank
        return np.diag(np.sqrt(np.maximum(np.diag(face.A.value), 0)) * curved)
    curvatures, axes = np.linalg.eigh(scaled)
    root: Floats = axes[:, -rank:] * np.sqrt(np.maximum(curvatures[-rank:], 0)) / units[:, None]
    return root


def _settled(
    curvature: Curvature, root: Floats, b: Floats, offsets: Floats, holding: Ints
) -> tuple[Floats, Floats]:
    """Make the least change that puts the active offsets on the boundary in the data's units."""
    active = _on_boundary(root @ root.T, b, offsets, holding)
    misses = 1 - squared_lengths(root.T @ active) - b @ active
    slopes = 2 * np.einsum("in,jn->nij", active, root.T @ active)
    free = root != 0 if curvature is Curvature.DIAGONAL else np.full(root.shape, True)
    change = _least_change(np.hstack((slopes[:, free], active.T)), misses)
    root = root.copy()
    root[free] += change[: -len(b)]
    return root @ root.T, b + change[-len(b) :]


def _settled_ball(
    factor: float, b: Floats, offsets: Floats, holding: Ints
) -> tuple[Floats, Floats]:
    """Do what `_settled` does, for A = factor·I, whose root has the size √(factor·d)."""
    dimension = len(b)
    active = _on_boundary(multiple_of_identity(factor, dimension), b, offsets, holding)
    size = np.sqrt(max(factor, 0) * dimension)
    means = squared_lengths(active) / dimension
    misses = 1 - size**2 * means - b @ active
    change = _least_change(np.column_stack((2 * size * means, active.T)), misses)
    return multiple_of_identity((size + change[0]) ** 2 / dimension, dimension), b + change[1:]


def _on_boundary(A: Floats, b: Floats, offsets: Floats, holding: Ints) -> Floats:
    """Return the offsets, as columns, that are `holding` or lie on the boundary."""
    level, margin = level_and_margin(A, b, offsets)
    return offsets[:, np.union1d(holding, np.flatnonzero(np.abs(level - 1) <= margin))]


def _least_change(rows: Floats, misses: Floats) -> Floats:
    """Return the shortest change that solves `rows @ change = misses`, by least squares."""
    sizes = np.linalg.norm(rows, axis=1)
    change: Floats = np.linalg.lstsq(
        rows / sizes[:, None], misses / sizes, rcond=DEPENDENCE_TOLERANCE
    )[0]
    return change


def _independent(rows: Floats, chosen: Ints) -> list[int]:
    """Thin out `chosen` to a basis, so that any further offset on the boundary shows as a tie."""
    from scipy.linalg import qr

    triangle, order = qr(rows[chosen].T, mode="r", pivoting=True)
    rank = np.count_nonzero(np.abs(np.diag(triangle)) > NEGLIGIBLE)
    basis: list[int] = chosen[order[:rank]].tolist()
    return basis

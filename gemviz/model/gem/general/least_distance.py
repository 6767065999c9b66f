"""The shortest vector that meets linear inequalities (Lawson and Hanson 1974, chapter 23)."""

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.gem.program import SolverError
from gemviz.model.gem.region import BOUNDARY_TOLERANCE

# The first round measures ‖x‖, and the second nearly always settles it.
MOST_ROUNDS = 5


def least_distance(rows: Floats, bounds: Floats) -> tuple[Floats, Ints] | None:
    """Minimise ‖x‖ subject to `rows @ x ≥ bounds`. No row may be zero.

    Returns:
        x and the rows that hold it back, or None if the inequalities contradict each other to
        within the boundary tolerance.
    """
    from scipy.optimize import nnls

    lengths = np.linalg.norm(rows, axis=1)
    rows, bounds = rows / lengths[:, None], bounds / lengths
    if not (bounds > 0).any():
        return np.zeros(rows.shape[1]), np.empty(0, dtype=np.intp)
    target = np.append(np.zeros(rows.shape[1]), 1.0)
    unit = bounds.max()
    for _ in range(MOST_ROUNDS):
        try:
            weights, residual = nnls(np.vstack((rows.T, bounds / unit)), target, maxiter=100_000)
        except RuntimeError as error:
            raise SolverError(f"a least-distance program failed: {error}") from error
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


def _shortest_solution(rows: Floats, bounds: Floats) -> Floats:
    """Solve `rows @ x = bounds`, refining so that short components are accurate too."""
    inverse = np.linalg.pinv(rows)
    x = np.zeros(rows.shape[1])
    for _ in range(3):
        x += inverse @ (bounds - rows @ x)
    return x

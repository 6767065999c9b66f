"""The real GEM algorithm as section 2 of the paper states it, solved with cvxpy.

This is the oracle for the tests and the baseline for the benchmarks, so it shares no code with
gemviz. Like the paper it is for data with a density: it has no rules for ties.
"""

import warnings
from typing import NamedTuple

import cvxpy as cp
import numpy as np

ACCURACY = {"tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11, "tol_feas": 1e-11}


class ReferenceRegion(NamedTuple):
    step: str
    base: int
    A: np.ndarray
    b: np.ndarray
    active: tuple[int, ...]


class ReferenceFit(NamedTuple):
    regions: list[ReferenceRegion]
    support: tuple[int, ...]
    complete: bool


def reference_gem(X, y, k, steps=("2a", "2b", "2c")):
    """`steps` are those allowed. "axis" is step 2a with a diagonal A."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    n, d = X.shape
    base, P, Q, regions = 0, np.arange(1, n), set(), []
    while True:
        if "2a" in steps and len(Q) <= k - (d * (d + 1) // 2 + d):
            step = "2a"
        elif "axis" in steps and len(Q) <= k - 2 * d:
            step = "axis"
        elif "2b" in steps and len(Q) <= k - (d + 1):
            step = "2b"
        else:
            step = "2c"

        others = P[y[P] != y[base]]
        A, b, is_active = solve_step(step, X[others] - X[base])
        active = others[is_active]
        regions.append(ReferenceRegion(step, base, A, b, tuple(active.tolist())))

        Z = X[P] - X[base]
        inside = ((Z @ A) * Z).sum(axis=1) + Z @ b < 1
        # The constraints keep the other label out, whatever rounding says.
        P = P[~(inside & (y[P] == y[base]))]
        Q.update(active.tolist())
        if not P.size or len(Q) >= k:
            return ReferenceFit(regions, tuple(sorted(Q)), complete=not P.size)
        base = int(active[np.linalg.norm(X[active] - X[base], axis=1).argmax()])


def solve_step(step, Z):
    """Return A, b and which rows of Z, the offsets of the other label from the base, are active."""
    n, d = Z.shape
    if not n:
        return np.zeros((d, d)), np.zeros(d), np.zeros(0, dtype=bool)
    squared_lengths = (Z * Z).sum(axis=1)
    if step == "2c":
        nearest = squared_lengths.min()
        return np.eye(d) / nearest, np.zeros(d), squared_lengths == nearest

    unit = np.sqrt(np.median(squared_lengths))
    Z = Z / unit
    b = cp.Variable(d)
    # If A = 0 is feasible it is optimal, and only the tie-break on ‖b‖ is left.
    active = minimise(cp.sum_squares(b), Z @ b)
    if active is not None:
        return np.zeros((d, d)), b.value / unit, active

    if step == "2a":
        A = cp.Variable((d, d), PSD=True)
    elif step == "axis":
        A = cp.diag(cp.Variable(d, nonneg=True))
    else:
        A = cp.Variable(nonneg=True) * np.eye(d)
    active = minimise(cp.trace(A), cp.sum(cp.multiply(Z @ A, Z), axis=1) + Z @ b)
    return A.value / unit**2, b.value / unit, active


def minimise(objective, levels):
    """Solve subject to levels ≥ 1. Return which of those are active, or None if infeasible."""
    outside = levels >= 1
    problem = cp.Problem(cp.Minimize(objective), [outside])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        problem.solve(cp.CLARABEL, **ACCURACY)
    if problem.status in (cp.INFEASIBLE, cp.INFEASIBLE_INACCURATE):
        return None
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise RuntimeError(f"cvxpy ended with the status {problem.status}")
    # Of a constraint's multiplier and its slack, one is zero and the other is not.
    active = outside.dual_value / outside.dual_value.sum() > levels.value - 1
    if np.abs(levels.value[active] - 1).max() > 1e-5 or levels.value.min() < 1 - 1e-5:
        raise RuntimeError("cvxpy's solution is too inaccurate to tell the active points")
    return active

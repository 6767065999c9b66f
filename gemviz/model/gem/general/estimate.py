"""A first, approximate optimum over a face, from cvxpy's interior-point solver."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.gem.general.face import Affine, Face
from gemviz.model.gem.program import SolverError

# About the best that Clarabel reaches. The better it is, the clearer the active offsets are.
ACCURACY = 1e-11
# The solver sees this many offsets at first, and up to this many more each time it covers some.
BATCH = 200
# An offset with less slack than this may turn out to be on the boundary.
NEAR = 1e-6


@dataclass(frozen=True)
class Objective:
    """The sum of the entries of `terms` or, if `squared`, half the sum of their squares."""

    terms: Affine
    squared: bool = False

    def gradient(self, t: Floats) -> Floats:
        return self.terms(t) @ self.terms.slopes if self.squared else self.terms.slopes.sum(axis=0)

    def hessian(self) -> Floats:
        slopes = self.terms.slopes
        return slopes.T @ slopes if self.squared else np.zeros((slopes.shape[1],) * 2)


class Estimate(NamedTuple):
    """A point t of a face, with the multipliers of its slacks and of its core."""

    t: Floats
    multipliers: Floats
    core_multiplier: Floats


def estimate_minimum(face: Face, objective: Objective) -> Estimate:
    """Minimise over a growing set of offsets, until the rest lie clearly outside."""
    movable = face.movable
    working = movable[np.argsort(face.slack.value[movable])[:BATCH]]
    while True:
        estimate = _solve(face, objective, working)
        slack = face.slack(estimate.t)
        missed = np.setdiff1d(movable[slack[movable] < NEAR], working)
        if not missed.size:
            return estimate
        working = np.append(working, missed[np.argsort(slack[missed])[:BATCH]])


def _solve(face: Face, objective: Objective, working: Ints) -> Estimate:
    import cvxpy as cp

    t = cp.Variable(face.dimension)
    terms = objective.terms.value + objective.terms.slopes @ t
    core = face.core.value + cp.reshape(face.core.rows @ t, face.core.value.shape, order="C")
    convex = core >> 0
    outside = face.slack.value[working] + face.slack.slopes[working] @ t >= 0
    problem = cp.Problem(
        cp.Minimize(cp.sum_squares(terms) / 2 if objective.squared else cp.sum(terms)),
        [convex, outside] if working.size else [convex],
    )
    with warnings.catch_warnings():
        # An inaccurate result will do as a start, since it is refined and then checked.
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            problem.solve(
                cp.CLARABEL, tol_gap_abs=ACCURACY, tol_gap_rel=ACCURACY, tol_feas=ACCURACY
            )
        except cp.SolverError as error:
            raise SolverError("Clarabel gave up") from error
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise SolverError(f"Clarabel ended with the status {problem.status!r}")
    multipliers = np.zeros(len(face.slack.value))
    if working.size:
        multipliers[working] = outside.dual_value
    return Estimate(t.value, multipliers, convex.dual_value)

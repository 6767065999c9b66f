"""An optimum over a face that is exact up to rounding, and proved optimal.

cvxpy's interior-point solver leaves errors of up to 1e-5 in A, which would hide ties. But it shows
which offsets are active and in how many directions A is straight. Given those, the conditions for
optimality are equations, and Newton's method solves them.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.classifier import SolverError
from gemviz.model.methods.gem.general.face import NEGLIGIBLE, Affine, Face

# About the best that Clarabel reaches. The better it is, the clearer the active offsets are.
ACCURACY = 1e-11
# The solver sees this many offsets at first, and up to this many more each time it covers some.
BATCH = 200
# An offset with less slack than this may turn out to be on the boundary.
NEAR_BOUNDARY = 1e-6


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
        missed = np.setdiff1d(movable[slack[movable] < NEAR_BOUNDARY], working)
        if not missed.size:
            return estimate
        working = np.append(working, missed[np.argsort(slack[missed])[:BATCH]])


def _solve(face: Face, objective: Objective, working: Ints) -> Estimate:
    """Minimise with cvxpy, using only the `working` offsets as constraints."""
    import cvxpy as cp

    t = cp.Variable(face.dimension)
    terms = objective.terms.value + objective.terms.slopes @ t
    core = face.core.value + cp.reshape(face.core.rows @ t, face.core.value.shape, order="C")
    convex = core >> 0
    constraints = [convex]
    # Before 1.9, cvxpy refuses even to build a constraint without rows.
    if working.size:
        constraints.append(face.slack.value[working] + face.slack.slopes[working] @ t >= 0)
    problem = cp.Problem(
        cp.Minimize(cp.sum_squares(terms) / 2 if objective.squared else cp.sum(terms)),
        constraints,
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
        multipliers[working] = constraints[1].dual_value
    return Estimate(t.value, multipliers, convex.dual_value)


# Newton's method usually needs three or four steps, and the first guess is nearly always right.
MAX_NEWTON_STEPS = 30
MAX_GUESSES = 40
# What rounding leaves of an equation whose terms are about 1.
EQUATION_NOISE = 1e-13
# More damping than this would stall the first steps.
MAX_DAMPING = 1e-9
# Where a curvature and its multiplier are both zero, each is found only to about √EQUATION_NOISE.
FIRM = 1e-6


class Optimum(NamedTuple):
    """The regions that minimise an objective, and the offsets that hold them back."""

    face: Face
    holding: Ints


class _Guess(NamedTuple):
    """What is zero at the optimum: the `active` slacks and the `nullity` least curvatures."""

    active: frozenset[int]
    nullity: int


def minimise(face: Face, objective: Objective) -> Optimum:
    """Return the part of `face` on which `objective` is least."""
    objective = Objective(objective.terms / objective.terms.steepness, objective.squared)
    return _optimum(face, objective, _refined(face, objective))


def _refined(face: Face, objective: Objective) -> Estimate:
    """Return a point that meets the conditions for optimality."""
    start = estimate_minimum(face, objective)
    # Full steps are quicker, but can leap past zero where a curvature is slight.
    for cautious in (False, True):
        if end := _search(face, objective, start, cautious):
            return end
    raise SolverError("the conditions for optimality could not be met")


def _search(face: Face, objective: Objective, start: Estimate, cautious: bool) -> Estimate | None:
    """Revise the guess until Newton's method ends at an optimum."""
    guesses = [_first_guess(face, start)]
    tried: set[_Guess] = set()
    while guesses and len(tried) < MAX_GUESSES:
        guess = guesses.pop()
        if guess in tried or not 0 <= guess.nullity <= len(face.core.value):
            continue
        tried.add(guess)
        end, error = _newton(face, objective, start, guess, cautious)
        revisions = list(_revisions(face, guess, start, end, error))
        if not revisions:
            return end
        guesses += reversed(revisions)
    return None


def _first_guess(face: Face, start: Estimate) -> _Guess:
    """Of a constraint's slack and its multiplier, one is zero at the optimum: take the smaller."""
    active = np.flatnonzero(start.multipliers > np.maximum(face.slack(start.t), 0))
    curvatures, axes = np.linalg.eigh(face.core(start.t))
    multipliers = np.diag(axes.T @ start.core_multiplier @ axes)
    # Where both vanish, Newton's method needs the curvature to be the one that is held at zero.
    return _Guess(frozenset(active.tolist()), int((curvatures < 100 * multipliers).sum()))


def _revisions(
    face: Face, guess: _Guess, start: Estimate, end: Estimate, error: float
) -> Iterator[_Guess]:
    """Yield a better guess for each condition for optimality that `end` breaks."""
    active, nullity = guess
    noise = EQUATION_NOISE * max(1.0, float(np.abs(end.t).max()))
    if end.multipliers.min() < -NEGLIGIBLE:
        yield _Guess(active - {int(end.multipliers.argmin())}, nullity)
    if np.linalg.eigvalsh(end.core_multiplier)[0] < -NEGLIGIBLE:
        yield _Guess(active, nullity - 1)
    if np.linalg.eigvalsh(face.core(end.t))[0] < -noise:
        yield _Guess(active, nullity + 1)
    before = np.maximum(face.slack(start.t), 0)
    after = face.slack(end.t)
    covered = set(face.movable[after[face.movable] < -noise].tolist()) - active
    if covered:
        first_met = min(covered, key=lambda i: before[i] / (before[i] - after[i]))
        yield _Guess(active | {first_met}, nullity)
    if not error <= noise:
        if active:
            yield _Guess(active - {min(active, key=lambda i: start.multipliers[i])}, nullity)
        yield _Guess(active, nullity - 1)
        yield _Guess(active, nullity + 1)


def _optimum(face: Face, objective: Objective, end: Estimate) -> Optimum:
    """Every optimum meets with equality the constraints that have a multiplier at this one."""
    holding = np.flatnonzero(end.multipliers > NEGLIGIBLE)
    pressures, axes = np.linalg.eigh(end.core_multiplier)
    firm = pressures > FIRM
    fixed = (objective.terms, face.slack[holding], face.core.between(axes, axes[:, firm]))
    best = replace(face, core=face.core.between(axes[:, ~firm], axes[:, ~firm]))
    best = best.keeping(end.t, np.vstack([part.rows for part in fixed]))
    grazing = best.dimension and (np.linalg.eigvalsh(best.core.value) < FIRM).any()
    return _with_interior(Optimum(best, holding)) if grazing else Optimum(best, holding)


def _with_interior(optimum: Optimum) -> Optimum:
    """Find the straight directions that no multiplier shows, by maximising the least curvature.

    A face that only grazes the semidefinite matrices would cost the next objective half its digits.
    """
    face = optimum.face
    # One more coordinate, taken off every curvature.
    wider = face.along(np.zeros(face.dimension), np.eye(face.dimension, face.dimension + 1))
    wider.core.slopes[:, :, -1] = -np.eye(len(face.core.value))
    objective = Objective(Affine.linear(-np.eye(wider.dimension)[-1:]))
    end = _refined(wider, objective)
    if end.t[-1] > NEGLIGIBLE:
        return optimum
    narrower, holding = _optimum(wider, objective, end)
    return Optimum(narrower, np.union1d(optimum.holding, holding))


def _newton(
    face: Face, objective: Objective, start: Estimate, guess: _Guess, cautious: bool
) -> tuple[Estimate, float]:
    """Minimise with the guessed equalities. Return the best point and how far it misses them."""
    active = sorted(guess.active)
    nullity = guess.nullity
    slack = face.slack[active]
    t = start.t
    weights = start.multipliers[active]
    core_multiplier = start.core_multiplier
    best = start
    least_error = np.inf
    for _ in range(MAX_NEWTON_STEPS):
        curvatures, axes = np.linalg.eigh(face.core(t))
        straight = axes[:, :nullity]
        curved = axes[:, nullity:]
        bend = face.core.between(straight, straight)
        pressure = straight.T @ core_multiplier @ straight
        normals = np.vstack((slack.rows, bend.rows))
        imbalance = objective.gradient(t) - np.append(weights, pressure) @ normals
        residual = np.concatenate((imbalance, slack(t), bend(t).ravel()))
        misses = np.abs(residual)
        if cautious:
            misses[: len(t)] /= _rounding_growth(curvatures[nullity:], pressure)
        error = float(misses.max())
        if error < least_error:
            multipliers = np.zeros_like(start.multipliers)
            multipliers[active] = weights
            best = Estimate(t, multipliers, straight @ pressure @ straight.T)
            least_error = error
        elif least_error < EQUATION_NOISE:
            break
        if error < EQUATION_NOISE / 100 or not curvatures[nullity:].all():
            break

        # Tilting a curved axis towards a straight one costs curvature, to second order.
        tilt = face.core.between(straight, curved).slopes
        cost = np.einsum("ab,bcj,c->acj", pressure, tilt, 2 / curvatures[nullity:])
        hessian = objective.hessian() + np.tensordot(tilt, cost, ((0, 1), (0, 1)))
        system = np.block([[hessian, -normals.T], [normals, np.zeros((len(normals),) * 2)]])
        # Damping keeps the step short where ties make the equations singular.
        system += np.clip(error, EQUATION_NOISE, MAX_DAMPING) * np.eye(len(system))
        step: Floats = np.linalg.solve(system, -residual)
        if cautious:
            step *= _share_of_step(face.core.between(curved, curved), t, step[: len(t)])
        move, weight_change, push = np.split(step, [len(t), len(t) + len(active)])
        t = t + move
        weights = weights + weight_change
        pressure = pressure + push.reshape(nullity, nullity)
        core_multiplier = straight @ (pressure + pressure.T) @ straight.T / 2
    return best, least_error


def _share_of_step(curved: Affine, t: Floats, move: Floats) -> float:
    """Return how much of `move` leaves each curvature at least half of what it is at `t`.

    Newton's equations divide by the curvatures, so they hold only while those change little.
    """
    roots = np.sqrt(np.abs(np.diag(curved(t))))
    losses = np.linalg.eigvalsh(-(curved.slopes @ move) / np.outer(roots, roots))
    return 0.5 / float(losses.max(initial=0.5))


def _rounding_growth(curvatures: Floats, pressure: Floats) -> float:
    """Return the rounding error of the force balance, in units of EQUATION_NOISE: at least 1.

    Rounding turns the straight axes, and the pressure on them, by ε times the ratio of the
    greatest of the other `curvatures` to the least.
    """
    ratio = curvatures.max(initial=0) / max(curvatures.min(initial=np.inf), FIRM)
    turned = np.finfo(np.float64).eps * ratio * np.abs(pressure).max(initial=0)
    return max(1.0, float(turned) / EQUATION_NOISE)

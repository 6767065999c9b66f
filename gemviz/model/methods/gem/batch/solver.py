"""Solves one of GEM's programs in the plane for many samples at once, by exchange.

It takes the same course as `planar/solver.py`, but knows no rules for ties. A problem that comes
near one is only marked as doubtful.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import TWIN_DISTANCE, Floats, Ints, Mask
from gemviz.model.methods.gem.batch.candidates import (
    MAX_OLD_POINTS,
    NO_POINT,
    Candidates,
    curved,
    half_planes,
)
from gemviz.model.methods.gem.program import Construction

# Far above the rounding error of most candidates, and far below the gaps in data with a density.
TOLERANCE = 1e-9
# A dozen are typical of the hardest steps.
MAX_EXCHANGES = 40
# Keeps the base itself from giving 0/0.
TINY = 1e-300


class Solutions(NamedTuple):
    """`conics` (problems, 5), and the `basis` (problems, 5) of each, filled up with NO_POINT."""

    conics: Floats
    basis: Ints
    doubtful: Mask


def solve_batch(construction: Construction, x: Floats, y: Floats, rivals: Mask) -> Solutions:
    """Keep out the offsets `x` and `y` (problems, n) that are `rivals`. There may be none.

    It divides by zero on purpose, so the caller must turn numpy's warnings off.
    """
    problems = np.arange(len(x))
    # Dividing puts all others infinitely far away, and is quicker than choosing by the mask.
    lengths = (x * x + y * y + TINY) / rivals
    nearest = lengths.argmin(axis=1)
    shortest = lengths[problems, nearest]
    basis = np.full((len(x), MAX_OLD_POINTS + 1), NO_POINT)
    basis[:, 0] = np.where(np.isinf(shortest), NO_POINT, nearest)
    solutions = Solutions(np.zeros((len(x), 5)), basis, shortest < TWIN_DISTANCE**2)
    if construction.centred:
        solutions.conics[:, 0] = solutions.conics[:, 2] = 1 / shortest
        return solutions

    solutions.conics[:, 3] = x[problems, nearest] / shortest
    solutions.conics[:, 4] = y[problems, nearest] / shortest
    search = _Search(x, y, lengths, solutions)
    surrounded = search.improve(problems[~solutions.doubtful], half_planes)
    stuck = search.improve(surrounded, partial(curved, curvature=construction.curvature))
    solutions.doubtful[stuck] = True
    return solutions


class _Search:
    """Improves the `solutions` in place."""

    def __init__(self, x: Floats, y: Floats, lengths: Floats, solutions: Solutions) -> None:
        self._x = x
        self._y = y
        self._solutions = solutions
        # Divided by the squared length, a level says how much curvature pushes a rival out.
        weights = 1 / lengths
        terms = self._terms = np.empty((len(x), 6, x.shape[1]))
        np.multiply(x, weights, out=terms[:, 3])
        np.multiply(y, weights, out=terms[:, 4])
        np.multiply(terms[:, 3], x, out=terms[:, 0])
        np.multiply(terms[:, 3], y, out=terms[:, 1])
        np.multiply(terms[:, 4], y, out=terms[:, 2])
        terms[:, 5] = weights

    def improve(self, problems: Ints, propose: Callable[[Floats, Floats], Candidates]) -> Ints:
        """Exchange until no rival is inside. Return the problems for which no candidate will do."""
        stuck = []
        scan = _Scan(self._terms)
        for _ in range(MAX_EXCHANGES):
            problems, intruders = scan.intruders(problems, self._solutions.conics)
            if not len(problems):
                break
            is_better = self._exchange(problems, intruders, propose)
            stuck.append(problems[~is_better])
            problems = problems[is_better]
        return np.sort(np.concatenate((*stuck, problems)))

    def _exchange(
        self, problems: Ints, intruders: Ints, propose: Callable[[Floats, Floats], Candidates]
    ) -> Mask:
        """Take the best candidate that keeps the old basis out. Tell where there is one."""
        solutions = self._solutions
        basis = solutions.basis[problems]
        size = int((basis != NO_POINT).sum(axis=1).max())
        old = self._points(problems, basis[:, :size].T)
        conics, costs, members = propose(self._points(problems, intruders), old)

        x, y = old
        levels = np.einsum("fcp,fop->cop", conics, np.array((x * x, 2 * x * y, y * y, x, y)))
        is_other = (members[:, :, None] != np.arange(size)).all(axis=1)
        lets_one_in = ((levels < 1 - TOLERANCE) & is_other[:, :, None]).any(axis=1)
        costs[lets_one_in | ~np.isfinite(costs + conics[3] + conics[4])] = np.inf
        best = costs.argmin(axis=0)
        columns = np.arange(len(problems))
        least = costs[best, columns]
        is_close = (costs <= least * (1 + TOLERANCE)).sum(axis=0) > 1

        found: Mask = np.isfinite(least)
        kept = members[best]
        rest = np.where(kept == NO_POINT, NO_POINT, basis[columns[:, None], kept])
        improved = problems[found]
        solutions.basis[improved] = np.column_stack((intruders, rest))[found]
        solutions.conics[improved] = conics[:, best, columns].T[found]
        solutions.doubtful[improved] = is_close[found]
        return found

    def _points(self, problems: Ints, rows: Ints) -> Floats:
        points = np.array((self._x[problems, rows], self._y[problems, rows]))
        return np.where(rows == NO_POINT, np.nan, points)


class _Scan:
    """Finds the rival that each conic covers most, among ever fewer problems."""

    def __init__(self, terms: Floats) -> None:
        self._terms = terms
        self._problems = np.arange(len(terms))

    def intruders(self, problems: Ints, conics: Floats) -> tuple[Ints, Ints]:
        """Return those of the `problems` that have an intruder, and its row in each."""
        # Copying a problem's terms costs about as much as scanning them in vain.
        if 2 * len(problems) < len(self._problems):
            self._terms = self._terms[self._problems.searchsorted(problems)]
            self._problems = problems
        factors = np.full((len(self._problems), 1, 6), TOLERANCE - 1)
        factors[:, 0, :5] = conics[self._problems] * (1, 2, 1, 1, 1)
        clearances = (factors @ self._terms)[:, 0]
        wanted = self._problems.searchsorted(problems)
        worst = clearances.argmin(axis=1)[wanted]
        has_one = clearances[wanted, worst] < 0
        return problems[has_one], worst[has_one]

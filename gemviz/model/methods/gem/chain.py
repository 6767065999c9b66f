"""The real GEM algorithm, arranged so that the fits for all k share their work."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import UNKNOWN, Floats, Ints, Mask, as_count, as_labels, as_points
from gemviz.model.methods.base import Fitter
from gemviz.model.methods.gem.classifier import GemFit
from gemviz.model.methods.gem.general.solver import solve_general
from gemviz.model.methods.gem.planar.solver import solve_planar
from gemviz.model.methods.gem.program import PAPERS_LADDER, Solver, as_ladder
from gemviz.model.methods.gem.step import Remaining, Step
from gemviz.model.methods.region import first_containing

STILL_IN_P = np.iinfo(np.intp).max

# Checking a step against an edit cannot be interrupted, while rebuilding it can. This many checks
# fit into a frame or two.
MAX_STEPS_KEPT = 300


def fit_gem(X: ArrayLike, y: ArrayLike, k: int, *, ladder: str = PAPERS_LADDER) -> GemFit:
    """Run the real GEM algorithm (Campi 2010, section 2), starting from row 0.

    Args:
        X: Coordinates, shape (N, d).
        y: Labels from 0 to C − 1, shape (N,). More than two are our extension of the paper.
        k: The number of support points at which to stop, at least 1. A larger k answers more
            often and errs more often. The guarantee needs k ≤ N − 1.
        ladder: The freest regions to use: "ellipsoids" as in the paper, "axis-aligned"
            ellipsoids, "spheres", or "balls" centred on their base. All have the same guarantee.

    Raises:
        ValueError: If an argument breaks one of these rules.
        SolverError: If d ≠ 2 and cvxpy cannot solve a step.

    >>> X = [(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)]
    >>> fit = fit_gem(X, [0, 1, 1, 0, 1, 0, 0, 1], k=3)
    >>> [region.shape for region in fit.regions], fit.support
    (['half-plane', 'disc', 'whole plane'], (1, 5))
    >>> fit.predict([(1, 9), (4, 0)]).tolist()
    [0, 1]
    """
    return GemChain(X, y, ladder=ladder).fit(k)


class RowChanges(NamedTuple):
    """An edit as removals and additions. A changed row is both.

    Attributes:
        new_row: The new number of each old row, or −1 if it is gone. Survivors keep their order.
        added: The new rows that stand for no old one.
        shifted: Whether any survivor has a new number.
    """

    new_row: Ints
    added: Ints
    shifted: bool


class GemChain(Fitter):
    """Fits one data set for any k.

    The top rung of the ladder, step 2a in the paper, does not depend on k. So every fit is a prefix
    of one chain of such steps, then a short tail of simpler ones. The chain grows on demand.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        solver: Solver | None = None,
        *,
        ladder: str = PAPERS_LADDER,
    ) -> None:
        self._ladder = as_ladder(ladder)
        points = as_points(X)
        if not len(points):
            raise ValueError("X must have at least one row, got none")
        self._labels = as_labels(y, len(points))
        self._label_count = int(self._labels.max()) + 1
        self._columns: Floats = np.array(points.T, order="C")
        self.dimension = points.shape[1]
        self._room_for_top = self._ladder.top.freedom(self.dimension)
        self._solve = solver or (solve_planar if self.dimension == 2 else solve_general)
        self._steps: list[Step] = []
        # Q in the order of joining, and its size before each step and after the last.
        self._support: dict[int, None] = {}
        self._sizes = [0]
        # The least k whose fit includes each step.
        self._least_k: list[int] = []
        # The step at which each row left P. One array stands for P at every step.
        self._left_at: Ints = np.full(len(points), STILL_IN_P, dtype=np.intp)
        self._left_at[0] = -1
        self._frontier: Remaining | None = None

    @property
    def ladder(self) -> str:
        return self._ladder.name

    def grow(self, k: int) -> Iterator[float]:
        """Extend the chain as far as `k` needs, yielding the share done after each step."""
        while self._sizes[-1] + self._room_for_top <= k:
            position = len(self._steps)
            base = self._base_at(position)
            if base is None:
                return
            # Unset while it changes, so that a solver's error leaves the chain usable.
            remaining = self._frontier or self._remaining_at(position)
            self._frontier = None
            twins = remaining.remove_twins(base)
            step, covered = remaining.build(base, twins, self._ladder.top, self._solve)
            self._left_at[covered] = position
            if twins:
                self._left_at[twins] = position
            self._append(step)
            self._frontier = remaining
            yield min(self._sizes[-1] / k, 1.0)

    def fit(self, k: int) -> GemFit:
        """Return the classifier for `k`."""
        k = as_count("k", k, least=1)
        for _ in self.grow(k):
            pass
        shared = bisect_right(self._least_k, k)
        steps = self._steps[:shared]
        support = set(list(self._support)[: self._sizes[shared]])
        contested = [step.region.base for step in steps if step.twins]

        base = self._base_at(shared)
        remaining = self._remaining_at(shared)
        while base is not None and len(support) < k:
            if twins := remaining.remove_twins(base):
                support.update(remaining.first_of_each_label(twins))
                contested.append(base)
            room = k - len(support)
            if room < 1:
                break
            construction = self._ladder.freest(room, self.dimension)
            step, _covered = remaining.build(base, twins, construction, self._solve)
            steps.append(step)
            support.update(step.region.active)
            base = step.next_base

        return GemFit(
            n=len(self._labels),
            k=k,
            ladder=self.ladder,
            regions=tuple(step.region for step in steps),
            support=tuple(sorted(support)),
            complete=base is None,
            tied=bool(contested) or any(step.tied for step in steps),
            _contested=self._columns[:, contested].T,
        )

    def edited(self, X: ArrayLike, y: ArrayLike) -> "GemChain":
        """Return the chain for edited data, keeping the steps that the edit cannot have changed."""
        chain = GemChain(as_points(X, self.dimension), y, self._solve, ladder=self.ladder)
        changes = compare_rows(self._columns, self._labels, chain._columns, chain._labels)
        if changes.new_row[0] != 0:
            return chain
        added = changes.added
        columns = chain._columns[:, added]
        labels = chain._labels[added]
        kept = self._steps[: self._count_unchanged(changes, columns, labels)]

        for step in kept:
            chain._append(step.renumbered(changes.new_row) if changes.shifted else step)
        gone = (changes.new_row >= 0) & (self._left_at < len(kept))
        chain._left_at[changes.new_row[gone]] = self._left_at[gone]
        covered_at = first_containing([step.region for step in kept], columns)
        chain._left_at[added] = np.where(covered_at == UNKNOWN, STILL_IN_P, covered_at)
        return chain

    def _count_unchanged(self, changes: RowChanges, columns: Floats, labels: Ints) -> int:
        """Count the steps before the first that loses a row or meets an added one."""
        for position, step in enumerate(self._steps[:MAX_STEPS_KEPT]):
            # Which of several tied rows the solver leans on may depend on any other row.
            if step.tied or (changes.new_row[list(step.touched)] < 0).any():
                return position
            if labels.size:
                if (step.region.reaches(columns) & (labels != step.region.label)).any():
                    return position
                outside = ~step.region.contains(columns)
                columns = columns[:, outside]
                labels = labels[outside]
        return min(len(self._steps), MAX_STEPS_KEPT)

    def _append(self, step: Step) -> None:
        """Add a step to the chain, and its twins and active rows to Q."""
        self._support.update(dict.fromkeys(step.twins))
        self._least_k.append(len(self._support) + self._room_for_top)
        self._support.update(dict.fromkeys(step.region.active))
        self._sizes.append(len(self._support))
        self._steps.append(step)

    def _base_at(self, position: int) -> int | None:
        """Return the row from which the step at `position` grows, or None if P is empty."""
        return self._steps[position - 1].next_base if position else 0

    def _remaining_at(self, position: int) -> Remaining:
        """Return P as it is before the step at `position`."""
        if self._frontier and position == len(self._steps):
            # Its members are replaced and never changed, so a copy may share them.
            return copy(self._frontier)
        return Remaining(self._columns, self._labels, self._label_count, self._left_at >= position)


def compare_rows(old: Floats, old_labels: Ints, new: Floats, new_labels: Ints) -> RowChanges:
    """Match the points `old` (d, n) with `new` (d, m), in place or from both ends."""

    def same(part: slice) -> Mask:
        equal: Mask = old_labels[part] == new_labels[part]
        equal &= (old[:, part] == new[:, part]).all(axis=0)
        return equal

    n, m = len(old_labels), len(new_labels)
    if n == m:
        unchanged = same(slice(None))
        return RowChanges(np.where(unchanged, np.arange(n), -1), np.flatnonzero(~unchanged), False)

    common = min(n, m)
    head = _leading_true(same(slice(common)))
    tail = min(_leading_true(same(slice(-common, None))[::-1]), common - head)
    new_row = np.full(n, -1, dtype=np.intp)
    new_row[:head] = np.arange(head)
    new_row[n - tail :] = np.arange(m - tail, m)
    return RowChanges(new_row, np.arange(head, m - tail), shifted=tail > 0)


def _leading_true(flags: Mask) -> int:
    """Count the true flags before the first false one."""
    return len(flags) if flags.all() else int(flags.argmin())

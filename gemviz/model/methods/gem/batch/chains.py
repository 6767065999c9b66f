"""The real and the ideal GEM for many samples at once. `chain.py` has the same for one."""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import TWIN_DISTANCE, Floats, Ints, Mask
from gemviz.model.methods.batches import BatchFits, BatchFitter, RegionBatch, SharedRegions
from gemviz.model.methods.gem.batch.candidates import NO_POINT
from gemviz.model.methods.gem.batch.solver import Solutions, solve_batch
from gemviz.model.methods.gem.program import Construction, as_ladder
from gemviz.model.methods.region import BOUNDARY_TOLERANCE

# This near to a boundary, or to being as far as another, a point is left to the rules for ties.
NEAR_A_TIE = 100 * BOUNDARY_TOLERANCE
NEVER = np.iinfo(np.int16).max


class _Steps(NamedTuple):
    """A region for each of some samples, the rows that it `covered`, and its `active` ones."""

    regions: RegionBatch
    covered: Mask
    active: Mask
    next_bases: Ints


class GemChains(BatchFitter):
    """Grows the chains of the samples `X` (samples, N, 2) and `y` (samples, N) side by side.

    The samples should have a density, since others come near ties, and N must be below 32,767.
    """

    def __init__(self, X: Floats, y: Ints, ladder: str) -> None:
        self._x, self._y = np.moveaxis(X, 2, 0).copy()
        self._spans = np.column_stack((np.ptp(self._x, axis=1), np.ptp(self._y, axis=1)))
        self._labels = y.astype(np.min_scalar_type(y.max()))
        self._ladder = as_ladder(ladder)
        self._shared: list[SharedRegions] = []
        self._next_bases: list[Ints] = []
        # The least k for which the chain takes each row out of P, and into Q.
        self._leaves_at = np.full(y.shape, NEVER, np.int16)
        self._joins_at = np.full(y.shape, NEVER, np.int16)
        self._leaves_at[:, 0] = 0
        # At the end of each chain: the size of Q, and the next base or NO_POINT.
        self._sizes = np.zeros(len(y), np.intp)
        self._bases = np.zeros(len(y), np.intp)
        self._doubtful = np.zeros(len(y), np.bool_)

    @property
    def nbytes(self) -> int:
        rows = self._x, self._y, self._labels, self._leaves_at, self._joins_at
        regions = (part for shared in self._shared for part in (*shared.regions, shared.least_k))
        return sum(array.nbytes for array in (*rows, *regions))

    def fit(self, k: int) -> BatchFits:
        # A problem that divides by zero or overflows is marked as doubtful.
        with np.errstate(all="ignore"):
            self._grow(k)
            present = self._leaves_at > k
            support = self._joins_at <= k
            bases = np.zeros(len(present), np.intp)
            for shared, next_bases in zip(self._shared, self._next_bases, strict=True):
                is_included = shared.least_k <= k
                bases[shared.regions.samples[is_included]] = next_bases[is_included]
            tail = self._tail(k, bases, present, support)
            balls = self._balls(k, support)
        # Row 0 is answered by the first region, and was never in P.
        answered = present.shape[1] - np.count_nonzero(present, axis=1)
        complete = bases == NO_POINT
        doubtful = self._doubtful.copy()
        return BatchFits(self._shared, tail, balls, support, answered, complete, doubtful)

    def _grow(self, k: int) -> None:
        """Extend the chains as far as `k` needs."""
        top = self._ladder.top
        while len(samples := self._with_room(top, k - self._sizes, self._bases)):
            least_k = self._sizes[samples] + top.freedom(2)
            leaves_at = self._leaves_at[samples]
            joins_at = self._joins_at[samples]
            steps = self._step(top, samples, self._bases[samples], leaves_at == NEVER)
            joining = steps.active & (joins_at == NEVER)
            self._leaves_at[samples] = np.where(steps.covered, least_k[:, None], leaves_at)
            self._joins_at[samples] = np.where(joining, least_k[:, None], joins_at)
            self._sizes[samples] += np.count_nonzero(joining, axis=1)
            self._bases[samples] = steps.next_bases
            self._shared.append(SharedRegions(steps.regions, least_k))
            self._next_bases.append(steps.next_bases)

    def _tail(self, k: int, bases: Ints, present: Mask, support: Mask) -> list[RegionBatch]:
        """Use up k with the lower rungs. It brings the three arrays up to date."""
        tail = []
        room = k - np.count_nonzero(support, axis=1)
        for rung in self._ladder.rungs[1:]:
            while len(samples := self._with_room(rung, room, bases)):
                steps = self._step(rung, samples, bases[samples], present[samples])
                room[samples] -= np.count_nonzero(steps.active & ~support[samples], axis=1)
                present[samples] &= ~steps.covered
                support[samples] |= steps.active
                bases[samples] = steps.next_bases
                tail.append(steps.regions)
        return tail

    def _with_room(self, construction: Construction, room: Ints, bases: Ints) -> Ints:
        has_room = room >= construction.freedom(2)
        return np.flatnonzero(has_room & (bases != NO_POINT) & ~self._doubtful)

    def _step(
        self, construction: Construction, samples: Ints, bases: Ints, present: Mask
    ) -> _Steps:
        """Grow a region from each of the `bases`, among the rows that are `present` in P."""
        origins = np.column_stack((self._x[samples, bases], self._y[samples, bases]))
        labels = self._labels[samples, bases]
        x = self._x[samples]
        y = self._y[samples]
        x -= origins[:, :1]
        y -= origins[:, 1:]
        rivals = present & (self._labels[samples] != labels[:, None])
        solutions = solve_batch(construction, x, y, rivals)

        xx, xy, yy, bx, by = solutions.conics.T[:, :, None]
        excess = (xx * x + 2 * xy * y + bx) * x + (yy * y + by) * y - 1
        problems, slots = np.nonzero(solutions.basis != NO_POINT)
        active = np.zeros_like(present)
        active[problems, solutions.basis[problems, slots]] = True
        next_bases, is_as_far = _furthest(solutions, x, y)
        on_boundary = self._on_boundary(samples, solutions.conics, x, y, excess, present)
        is_tied = (on_boundary != active).any(axis=1) | is_as_far
        self._doubtful[samples] |= solutions.doubtful | is_tied

        covered = present & ~rivals & (excess < 0)
        regions = RegionBatch(samples, labels.astype(np.intp), origins, solutions.conics)
        return _Steps(regions, covered, active, next_bases)

    def _on_boundary(
        self, samples: Ints, conics: Floats, x: Floats, y: Floats, excess: Floats, present: Mask
    ) -> Mask:
        """Mark the rows that are near their boundary. Few need their own margin worked out."""
        gaps = np.abs(excess)
        widest = _margins(conics, *self._spans[samples].T)
        near: Mask = present & (gaps <= widest[:, None])
        at = np.unravel_index(np.flatnonzero(near), near.shape)
        near[at] = gaps[at] <= _margins(conics[at[0]], np.abs(x[at]), np.abs(y[at]))
        return near

    def _balls(self, k: int, support: Mask) -> RegionBatch:
        """Return the balls around row 0 that hold as many other rows as Q is short of k."""
        missing = k - np.count_nonzero(support, axis=1)
        samples = np.flatnonzero((missing > 0) & ~self._doubtful)
        x = self._x[samples]
        y = self._y[samples]
        lengths = np.where(support[samples], np.inf, (x - x[:, :1]) ** 2 + (y - y[:, :1]) ** 2)
        # Row 0 itself comes first, and is no spare row.
        squared_radii = np.sort(lengths)[np.arange(len(samples)), missing[samples]]
        on_edge = np.abs(lengths / squared_radii[:, None] - 1) <= NEAR_A_TIE
        is_tied = (on_edge.sum(axis=1) != 1) | (squared_radii < TWIN_DISTANCE**2)
        self._doubtful[samples] |= is_tied

        conics = np.zeros((len(samples), 5))
        conics[:, 0] = conics[:, 2] = 1 / squared_radii
        origins = np.column_stack((x[:, 0], y[:, 0]))
        return RegionBatch(samples, self._labels[samples, 0].astype(np.intp), origins, conics)


def _margins(conics: Floats, x: Floats, y: Floats) -> Floats:
    """Return how near 1 a level counts as near a tie, at offsets of these sizes."""
    xx, xy, yy, bx, by = np.abs(conics.T)
    margins: Floats = NEAR_A_TIE * ((xx * x + 2 * xy * y + bx) * x + (yy * y + by) * y)
    return margins


def _furthest(solutions: Solutions, x: Floats, y: Floats) -> tuple[Ints, Mask]:
    """Return each problem's furthest active row or NO_POINT, and whether another is as far."""
    basis = solutions.basis
    problems = np.arange(len(basis))
    at = problems[:, None], basis
    lengths = np.where(basis == NO_POINT, 0.0, x[at] ** 2 + y[at] ** 2)
    as_far = lengths > lengths.max(axis=1, keepdims=True) * (1 - NEAR_A_TIE)
    return basis[problems, lengths.argmax(axis=1)], as_far.sum(axis=1) > 1

"""Nearest-neighbour ratios of many candidates at once, for a map or for a block of steps.

Examples stand in the order of their labels, so that slices between `bounds` stand in for masks.
"""

from itertools import pairwise

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.distances import squared_distances
from gemviz.model.tcm.measures.base import Ranks

# A block compares about this many pairs, so that its tables stay in the cache.
PAIRS_IN_BLOCK = 2**14
MOST_STEPS_IN_BLOCK = 64


def ratio(same: Floats, other: Floats) -> Floats:
    """Divide, taking 0/0 = 0 and ∞/∞ = ∞."""
    with np.errstate(all="ignore"):
        quotient = same / other
    np.copyto(quotient, same, where=np.isnan(quotient))
    return quotient


def own_distances(distances: Floats, bounds: list[int]) -> tuple[Floats, Floats]:
    """Return how far each candidate is from each label, and from the others: (m, labels) twice."""
    same = np.column_stack(
        [distances[:, start:end].min(axis=1, initial=np.inf) for start, end in pairwise(bounds)]
    )
    ordered = np.sort(np.column_stack((same, np.full(len(same), np.inf))), axis=1)
    first, second = ordered[:, :1], ordered[:, 1:2]
    return same, np.where(same == first, second, first)


def rank_candidates(
    own: Floats, distances: Floats, same: Floats, other: Floats, bounds: list[int]
) -> Ranks:
    """Rank candidates whose scores are `own` (m, labels), at `distances` (m, n) from the examples.

    `same` and `other` are the examples' nearest distances without the candidate, (n,) or (m, n).
    An example whose `same` is NaN does not count.
    """
    as_fellow = ratio(np.minimum(same, distances), other)
    as_rival = ratio(same, np.minimum(other, distances))
    ranks = Ranks(np.empty(own.shape, np.intp), np.empty(own.shape, np.intp))
    for label, (start, end) in enumerate(pairwise(bounds)):
        scores = np.hstack((as_rival[:, :start], as_fellow[:, start:end], as_rival[:, end:]))
        # Narrow integers are summed several times faster.
        ranks.stranger[:, label] = (scores > own[:, label, None]).sum(axis=1, dtype=np.int32)
        ranks.equal[:, label] = (scores == own[:, label, None]).sum(axis=1, dtype=np.int32) + 1
    return ranks


def ranks_in_blocks(X: Floats, y: Ints, label_count: int) -> Ranks:
    """Rank each row among those before it, sharing numpy's overhead among a block of steps."""
    shape = len(y), label_count
    ranks = Ranks(np.empty(shape, np.intp), np.empty(shape, np.intp))
    # NaN until an example arrives. `np.minimum` keeps it so.
    nearest = np.full((2, len(y)), np.nan)
    by_label, done = np.argsort(y, kind="stable"), 0
    while done < len(y):
        size = min(PAIRS_IN_BLOCK // (done + 1) + 1, MOST_STEPS_IN_BLOCK, len(y) - done)
        block, done = slice(done, done + size), done + size
        rows = by_label[by_label < done]
        bounds = y[rows].searchsorted(np.arange(label_count + 1)).tolist()
        newcomers = np.flatnonzero(rows >= block.start)
        newcomers = newcomers[rows[newcomers].argsort()]

        distances = squared_distances(X[block], X[rows])
        distances[:, newcomers] = np.where(
            np.tri(size, k=-1, dtype=bool), distances[:, newcomers], np.inf
        )
        own = own_distances(distances, bounds)
        history = _history(nearest[:, rows], distances, own, newcomers, y[block], bounds)
        nearest[:, rows] = history[:, -1]
        same, other = history[:, :-1]
        ranks.stranger[block], ranks.equal[block] = rank_candidates(
            ratio(*own), distances, same, other, bounds
        )
    return ranks


def _history(
    nearest: Floats,
    distances: Floats,
    own: tuple[Floats, Floats],
    newcomers: Ints,
    labels: Ints,
    bounds: list[int],
) -> Floats:
    """Return the examples' two distances before each step and after the last: (2, m + 1, n)."""
    history = np.empty((2, len(distances) + 1, distances.shape[1]))
    history[:, 0] = nearest
    same, other = history
    for step, (column, label) in enumerate(zip(newcomers.tolist(), labels.tolist(), strict=True)):
        fellows, after = slice(*bounds[label : label + 2]), step + 1
        same[after] = same[step]
        np.minimum(same[step, fellows], distances[step, fellows], out=same[after, fellows])
        np.minimum(other[step], distances[step], out=other[after])
        other[after, fellows] = other[step, fellows]
        same[after, column], other[after, column] = own[0][step, label], own[1][step, label]
    return history

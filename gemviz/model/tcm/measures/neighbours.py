"""Nearest neighbours of extended examples (x, σ): by distance, and then by the gap in σ.

`sigmas` may run on past the examples. A newcomer to n examples has `sigmas[n]`.
"""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.tcm.distances import squared_distances_from
from gemviz.model.tcm.growing import Growing

# Fills a list for which there are too few examples. It is infinitely far away.
NOBODY = -1
# Up to here a search from each example costs less than importing a k-d tree.
FEW_ROWS = 600
# Far above the rounding by which a k-d tree's distances can differ from ours.
CLEAR_MARGIN = 1e-9


def nearest_first(distances: Floats, sigmas: Floats, sigma: float, k: int) -> Ints:
    """Return the `k` rows, or all if fewer, that are nearest to an example with this `sigma`."""
    rows = np.arange(len(distances))
    if k < len(rows):
        reach = np.partition(distances, k - 1)[k - 1]
        rows = np.flatnonzero(distances <= reach)
        if len(rows) > k:
            # Ties can be most of the data, so they are thinned before the sort.
            gaps = np.where(distances[rows] < reach, -1, np.abs(sigmas[rows] - sigma))
            rows = rows[np.argpartition(gaps, k - 1)[:k]]
    return rows[np.lexsort((np.abs(sigmas[rows] - sigma), distances[rows]))]


def are_nearer(distances: Floats, reach: Floats, rivals: Ints, sigmas: Floats) -> Mask:
    """Tell if a newcomer at `distances` (…, n) is nearer to each example than its rival is."""
    n = len(rivals)
    nearer = distances < reach
    if (tied := distances == reach).any():
        nearer |= tied & (np.abs(sigmas[:n] - sigmas[n]) < np.abs(sigmas[:n] - sigmas[rivals]))
    return nearer


def neighbours_of_places(distances: Floats, sigmas: Floats, k: int) -> Ints:
    """Return the `k` nearest rows, in no order, of a newcomer at each of m places: (m, k)."""
    n = distances.shape[1]
    reach = np.partition(distances, k - 1, axis=1)[:, k - 1, None]
    inside = distances <= reach
    if (crowded := inside.sum(axis=1) > k).any():
        by_gap = np.argsort(np.abs(sigmas[:n] - sigmas[n]), kind="stable")
        tied = (distances[crowded] == reach[crowded])[:, by_gap]
        room = k - (distances[crowded] < reach[crowded]).sum(axis=1, keepdims=True)
        inside[np.ix_(crowded, by_gap)] &= ~tied | (tied.cumsum(axis=1) <= room)
    neighbours: Ints = np.flatnonzero(inside).reshape(-1, k) % n
    return neighbours


def all_neighbours(X: Floats, sigmas: Floats, k: int) -> Ints:
    """Return each example's `k` nearest others, the farthest of them last: (n, k)."""
    neighbours = np.full((len(X), k), NOBODY)
    unsettled = np.arange(len(X))
    if len(X) > max(FEW_ROWS, k + 1):
        from scipy.spatial import KDTree

        # A tree knows nothing of σ, so it settles only lists that neither start nor end in a tie.
        lengths, found = map(np.asarray, KDTree(X).query(X, k=k + 2))
        rises = lengths[:, 1:] > lengths[:, :-1] * (1 + CLEAR_MARGIN)
        neighbours[:] = found[:, 1:-1]
        unsettled = np.flatnonzero(~rises[:, [0, -2, -1]].all(axis=1))
    for row in unsettled:
        distances = squared_distances_from(X[row], X)
        distances[row] = np.inf
        nearest = nearest_first(distances, sigmas, sigmas[row], k)[: len(X) - 1]
        neighbours[row, : len(nearest)] = nearest
    return neighbours


class Arrival(NamedTuple):
    """A newcomer, its squared distance to each example, and its neighbours, nearest first."""

    x: Floats
    distances: Floats
    neighbours: Ints


class NeighbourLists:
    """Each example's `length` nearest others in order, kept up as examples arrive."""

    def __init__(self, sigmas: Floats, length: int) -> None:
        self._sigmas = sigmas
        self._length = length
        self._X = Growing(np.float64)
        # Untouched memory costs nothing, and growing these would hold up a step.
        self._rows = np.empty((len(sigmas), length), dtype=np.intp)
        self._distances = np.empty((len(sigmas), length))

    def __len__(self) -> int:
        return len(self._X)

    def kth(self, k: int) -> Ints:
        """Return each example's `k`-th neighbour, counted from 1."""
        return self._rows[: len(self), k - 1]

    def meet(self, x: Floats) -> Arrival:
        distances = squared_distances_from(x, self._X.rows)
        sigma = self._sigmas[len(self)]
        return Arrival(x, distances, nearest_first(distances, self._sigmas, sigma, self._length))

    def joined_by(self, arrival: Arrival, k: int) -> tuple[Ints, Ints]:
        """Return the examples that have the newcomer among their `k` nearest, and whom it ousts."""
        reach, last = self._distances[: len(self), k - 1], self.kth(k)
        rows = np.flatnonzero(are_nearer(arrival.distances, reach, last, self._sigmas))
        return rows, last[rows]

    def add(self, arrival: Arrival) -> None:
        new, sigmas = len(self), self._sigmas
        rows, _ = self.joined_by(arrival, self._length)
        distance, sigma = arrival.distances[rows, None], sigmas[rows, None]
        ahead = self._distances[rows] < distance
        if (tied := self._distances[rows] == distance).any():
            ahead |= tied & (
                np.abs(sigma - sigmas[self._rows[rows]]) <= np.abs(sigma - sigmas[new])
            )
        position = ahead.sum(axis=1)

        own = arrival.neighbours
        for table, entry, own_list, filler in (
            (self._rows, new, own, NOBODY),
            (self._distances, distance[:, 0], arrival.distances[own], np.inf),
        ):
            table[rows, 1:] = np.where(ahead[:, 1:], table[rows, 1:], table[rows, :-1])
            table[rows, position] = entry
            table[new] = filler
            table[new, : len(own)] = own_list
        self._X.append(arrival.x)

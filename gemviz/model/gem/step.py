"""One pass through points 1 to 3 of the paper's algorithm, with the rules for ties."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.gem.program import Construction, Solution, Solver, squared_lengths
from gemviz.model.gem.region import (
    BOUNDARY_TOLERANCE,
    Region,
    level_and_margin,
    multiple_of_identity,
)

# Points nearer than this coincide: a region between them would overflow.
TWIN_DISTANCE = 1e-50


@dataclass(frozen=True, eq=False)
class Step:
    """A region, and what building it did to Q.

    Attributes:
        region: What was built.
        twin: A row of the other label at the base itself, which joined Q first.
        touched: Every row that the step depends on: base, twins, active rows and their repeats.
        next_base: Where the next region grows from; None when P is empty.
        tied: Whether anything happened that data with a density rule out.
    """

    region: Region
    twin: int | None
    touched: tuple[int, ...]
    next_base: int | None
    tied: bool

    def renumbered(self, new_row: Ints) -> "Step":
        """Return this step for data in which row i has become `new_row[i]`."""

        def moved(rows: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(new_row[list(rows)].tolist())

        region, base = self.region, int(new_row[self.region.base])
        return Step(
            replace(region, A=region.compact_A, base=base, active=moved(region.active)),
            None if self.twin is None else int(new_row[self.twin]),
            moved(self.touched),
            None if self.next_base is None else int(new_row[self.next_base]),
            self.tied,
        )


class Remaining:
    """The paper's set P, with label 0 first so that each label is a slice."""

    def __init__(self, columns: Floats, labels: Ints, present: Mask) -> None:
        self._all_columns = columns
        self._labels = labels
        zeros, ones = (present & (labels == 0)).nonzero()[0], (present & (labels == 1)).nonzero()[0]
        self._rows = np.concatenate((zeros, ones))
        self._columns = columns.take(self._rows, axis=1)
        self._zeros = len(zeros)

    def remove_twins(self, base: int) -> list[int]:
        """Remove and return the rows of the other label that lie on row `base`."""
        other = 1 - self._labels.item(base)
        columns = self._columns[:, self._part(other)]
        # One coordinate is nearly always enough to rule twins out.
        if not np.count_nonzero(abs(columns[0] - self._all_columns[0, base]) < TWIN_DISTANCE):
            return []
        twins = np.zeros(len(self._rows), dtype=np.bool_)
        offsets = columns - self._all_columns[:, base, None]
        twins[self._part(other)] = squared_lengths(offsets) < TWIN_DISTANCE**2
        removed: list[int] = self._remove(other, twins).tolist()
        return removed

    def build(
        self, base: int, twins: list[int], construction: Construction, solve: Solver
    ) -> tuple[Step, Ints]:
        """Grow a region from row `base`. Remove the rows that it covers, and return them too."""
        label = self._labels.item(base)
        other = self._part(1 - label)
        origin = self._all_columns[:, base].copy()
        offsets = self._columns - origin[:, None]
        if other.start < other.stop:
            solution = solve(construction, offsets[:, other])
        else:
            solution = Solution(multiple_of_identity(0.0, len(origin)), np.zeros(len(origin)), [])

        level, margin = level_and_margin(solution.A, solution.b, offsets)
        covered = level + margin < 1
        covered[other] = False
        reached = (level[other] - margin[other] <= 1).nonzero()[0].tolist()
        on_boundary = sorted({*reached, *solution.basis})
        boundary_rows = [self._rows.item(other.start + index) for index in on_boundary]
        active = self._first_at_each_location(boundary_rows)

        for array in (solution.A, solution.b, origin):
            array.setflags(write=False)  # Fits for different k share their regions.
        rows = tuple(active.values())
        step = Step(
            Region(solution.A, solution.b, base, origin, label, rows, construction.step),
            twin=twins[0] if twins else None,
            touched=(base, *twins, *boundary_rows),
            next_base=_furthest(active, origin.tolist()),
            tied=bool(twins) or len(boundary_rows) > len(solution.basis) or not solution.optimal,
        )
        return step, self._remove(label, covered)

    def _part(self, label: int) -> slice:
        return slice(self._zeros, len(self._rows)) if label else slice(0, self._zeros)

    def _first_at_each_location(self, rows: list[int]) -> dict[tuple[float, ...], int]:
        first: dict[tuple[float, ...], int] = {}
        for row in rows:
            first.setdefault(tuple(self._all_columns[:, row].tolist()), row)
        return first

    def _remove(self, label: int, leaving: Mask) -> Ints:
        """Remove and return the rows `leaving`, which all have this `label`."""
        removed, staying = self._rows[leaving], (~leaving).nonzero()[0]
        self._rows, self._columns = self._rows[staying], self._columns.take(staying, axis=1)
        if label == 0:
            self._zeros -= len(removed)
        return removed


def _furthest(active: dict[tuple[float, ...], int], origin: list[float]) -> int | None:
    """Pick the next base. Coordinates break ties, so that the order of rows does not matter."""
    if not active:
        return None
    distances = {location: math.dist(location, origin) for location in active}
    far_enough = max(distances.values()) * (1 - BOUNDARY_TOLERANCE)
    return active[max(location for location in active if distances[location] >= far_enough)]

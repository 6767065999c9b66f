"""One pass through points 1 to 3 of the paper's algorithm, with the rules for ties."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gemviz.model.arrays import TWIN_DISTANCE, Floats, Ints, Mask
from gemviz.model.methods.gem.program import Construction, Solution, Solver
from gemviz.model.methods.region import (
    BOUNDARY_TOLERANCE,
    Region,
    level_and_margin,
    multiple_of_identity,
    squared_lengths,
)

# A row's coordinates and label.
Example = tuple[tuple[float, ...], int]


@dataclass(frozen=True, eq=False)
class Step:
    """A region, and what building it did to Q.

    Attributes:
        region: What was built.
        twins: One row of each other label at the base itself. They joined Q first.
        touched: Every row that the step depends on: base, twins, active rows and their repeats.
        next_base: Where the next region grows from; None when P is empty.
        tied: Whether anything happened that data with a density rule out.
    """

    region: Region
    twins: tuple[int, ...]
    touched: tuple[int, ...]
    next_base: int | None
    tied: bool

    def renumbered(self, new_row: Ints) -> "Step":
        """Return this step for data in which row i has become `new_row[i]`."""

        def moved(rows: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(new_row[list(rows)].tolist())

        region = self.region
        base = int(new_row[self.region.base])
        return Step(
            replace(region, A=region.compact_A, base=base, active=moved(region.active)),
            moved(self.twins),
            moved(self.touched),
            None if self.next_base is None else int(new_row[self.next_base]),
            self.tied,
        )


class Remaining:
    """The paper's set P, sorted by label so that each label is a slice."""

    def __init__(self, columns: Floats, labels: Ints, label_count: int, present: Mask) -> None:
        self._all_columns = columns
        self._labels = labels
        parts = [(present & (labels == label)).nonzero()[0] for label in range(label_count)]
        self._rows = np.concatenate(parts)
        self._columns = columns.take(self._rows, axis=1)
        self._counts = [len(part) for part in parts]

    def remove_twins(self, base: int) -> list[int]:
        """Remove and return the rows of other labels that lie on row `base`."""
        others = self._others(self._labels.item(base))
        # One coordinate is nearly always enough to rule twins out.
        gaps = abs(self._columns[0, others] - self._all_columns[0, base])
        if not np.count_nonzero(gaps < TWIN_DISTANCE):
            return []
        twins = np.zeros(len(self._rows), dtype=np.bool_)
        offsets = self._columns[:, others] - self._all_columns[:, base, None]
        twins[others] = squared_lengths(offsets) < TWIN_DISTANCE**2
        removed: list[int] = self._remove(twins).tolist()
        gone = np.bincount(self._labels[removed], minlength=len(self._counts))
        self._counts = (self._counts - gone).tolist()
        return removed

    def first_of_each_label(self, rows: list[int]) -> tuple[int, ...]:
        """Return the first of `rows` that has each label."""
        return tuple({self._labels.item(row): row for row in reversed(rows)}.values())

    def build(
        self, base: int, twins: list[int], construction: Construction, solve: Solver
    ) -> tuple[Step, Ints]:
        """Grow a region from row `base`. Remove the rows that it covers, and return them too."""
        label = self._labels.item(base)
        others = self._others(label)
        other_rows = self._rows[others]
        origin = self._all_columns[:, base].copy()
        offsets = self._columns - origin[:, None]
        if len(other_rows):
            solution = solve(construction, offsets[:, others])
        else:
            solution = Solution(multiple_of_identity(0.0, len(origin)), np.zeros(len(origin)), [])

        level, margin = level_and_margin(solution.A, solution.b, offsets)
        covered = level + margin < 1
        covered[others] = False
        reached = (level[others] - margin[others] <= 1).nonzero()[0].tolist()
        boundary_rows = [other_rows.item(index) for index in sorted({*reached, *solution.basis})]
        active = self._without_repeats(boundary_rows)

        for array in (solution.A, solution.b, origin):
            array.setflags(write=False)  # Fits for different k share their regions.
        rows = tuple(sorted(active.values()))
        step = Step(
            Region(solution.A, solution.b, base, origin, label, rows, construction.step),
            twins=self.first_of_each_label(twins) if twins else (),
            touched=(base, *twins, *boundary_rows),
            next_base=_furthest(active, origin.tolist()),
            tied=bool(twins) or len(boundary_rows) > len(solution.basis) or not solution.optimal,
        )
        removed = self._remove(covered)
        self._counts = self._counts.copy()
        self._counts[label] -= len(removed)
        return step, removed

    def _others(self, label: int) -> slice | Ints:
        """Return where the rows of all other labels are. With two labels, that needs no copy."""
        start = sum(self._counts[:label])
        stop = start + self._counts[label]
        if not start:
            return slice(stop, None)
        if stop == len(self._rows):
            return slice(start)
        return np.concatenate((np.arange(start), np.arange(stop, len(self._rows))))

    def _without_repeats(self, rows: list[int]) -> dict[Example, int]:
        """Map each distinct example among `rows` to its first row."""
        first: dict[Example, int] = {}
        for row in rows:
            place = tuple(self._all_columns[:, row].tolist())
            first.setdefault((place, self._labels.item(row)), row)
        return first

    def _remove(self, leaving: Mask) -> Ints:
        """Remove the marked rows from P, and return their numbers."""
        removed = self._rows[leaving]
        staying = (~leaving).nonzero()[0]
        self._rows = self._rows[staying]
        self._columns = self._columns.take(staying, axis=1)
        return removed


def _furthest(active: dict[Example, int], origin: list[float]) -> int | None:
    """Pick the next base. Coordinates and then labels break ties, but never the order of rows."""
    if not active:
        return None
    distances = {example: math.dist(example[0], origin) for example in active}
    far_enough = max(distances.values()) * (1 - BOUNDARY_TOLERANCE)
    return active[max(example for example in active if distances[example] >= far_enough)]

"""What a table does to the theorems' premises, and the repairs that follow from that.

The theorems need independent rows from one distribution. So a copied row counts once, a group of
rows counts as one, and sorted rows are shuffled. What cannot be repaired is named here too.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gemviz.errors import TableError
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import Dataset, no_such_column
from gemviz.model.data.dependence import (
    MAX_PLAIN_CATEGORIES,
    group_codes,
    is_nested,
    may_name_groups,
)
from gemviz.model.data.order import (
    FALSE_DRIFT_RATE,
    MAX_RUN_ROWS,
    come_in_runs,
    drift_p_value,
    shuffled_order,
    sorting_column,
    sorting_within_classes,
)
from gemviz.model.data.preparation import NO_GROUPS, Preparation
from gemviz.model.data.roles import copied_lines, in_time_order, is_date_of_row
from gemviz.model.data.schema import Feature

# Keeps the choice of each group's row apart from other draws with the same seed.
GROUP_STREAM = (3, 2)
# A document that keeps a smaller share of copied rows than this keeps its guarantee too.
HARMLESS_SHARE_OF_COPIES = 0.02


class Premises:
    """The findings on the usable rows of a dataset. Rows are given by their positions in it.

    Attributes:
        copies: The rows that repeat an earlier one.
        group_column: The column whose equal values make a group, or "".
        independent: The rows that the guarantee may rest on, in the file's order: all but the
            copies, and of those one for each group.

    Raises:
        TableError: If there is no column for the groups that the preparation names.
    """

    def __init__(
        self, dataset: Dataset, preparation: Preparation, features: Sequence[str], usable: Mask
    ) -> None:
        self._dataset = dataset
        self._preparation = preparation
        self._features = features
        self._position = {name: index for index, name in enumerate(dataset.feature_names)}
        # Generated rows are independent, and rows edited by hand are known not to be.
        self._is_tested = not (dataset.population or dataset.hand_edits)
        # An edit starts from rows without their copies, and may use their lines again.
        copied = dataset.copied_lines if self._is_tested else ()
        is_copy = usable & np.isin(dataset.lines, copied or ())
        self.copies = np.flatnonzero(is_copy)
        self._distinct = np.flatnonzero(usable & ~is_copy)

        self.group_column = self._find_group_column()
        self.independent = self._distinct
        if self.group_column:
            self._groups = group_codes(self._values(self.group_column, self._distinct))
            self.independent = self._distinct[_one_of_each(self._groups, preparation.aside_seed)]

    def companions(self, rows: Ints) -> Ints:
        """Return the other rows of the groups that these `independent` rows stand for."""
        if not self.group_column:
            return np.arange(0)
        is_given = np.isin(self._distinct, rows)
        return self._distinct[np.isin(self._groups, self._groups[is_given]) & ~is_given]

    @property
    def grouped_rows(self) -> int:
        """How many rows the groups have together."""
        return len(self._distinct)

    @cached_property
    def sorted_by(self) -> str:
        """The label or feature by which the rows are plainly grouped or sorted, or ""."""
        if not self._order_matters:
            return ""
        labels = np.unique(self._dataset.y[self.independent], return_inverse=True)[1]
        return sorting_column(self._dataset.label.name, labels, self._sortable_columns())

    @cached_property
    def sorting_feature(self) -> str:
        """The column that plainly sorts the rows of each class, or ""."""
        if not self._order_matters:
            return ""
        y = self._dataset.y[self.independent]
        columns = self._sortable_columns()
        return sorting_within_classes(y, columns)

    @cached_property
    def clock(self) -> str:
        """A column of dates, serial numbers or ids that puts the rows in another order, or ""."""
        if not self._order_matters:
            return ""
        taken = {*self._features, self.group_column}
        spare = [feature for feature in self._dataset.features if feature.name not in taken]
        dates = [feature for feature in spare if is_date_of_row(feature)]
        serials = [f for f in spare if f.role in ("serial", "id") and f.kind == "number"]
        for feature in (*dates, *serials):
            if (np.diff(self._times(feature.name)) < 0).any():
                return feature.name
        return ""

    def drift(self, X: Floats, y: Ints, rows: Ints) -> str | None:
        """Test for drift in the file's order, and then in that of the `clock`.

        Args:
            X, y: Points and their labels, among which `rows` are the `independent` ones.

        Returns:
            None if there is none; else the clock's name, or "" for the file's order.
        """
        if not self._order_matters:
            return None
        if not self.sorting_feature and drift_p_value(X, y, rows) < FALSE_DRIFT_RATE:
            return ""
        if not self.clock:
            return None
        # The file's order must not show through among rows of the same time.
        times = self._times(self.clock)
        tiebreaks = shuffled_order(len(times), seed=0)
        order = np.lexsort((tiebreaks, times))
        order = order[~np.isnan(times[order])]
        # Rows may have been numbered after sorting, and a tenure follows from a date.
        columns = {name: self._values(name, self.independent[order]) for name in self._features}
        if sorting_within_classes(y[rows[order]], columns):
            return None
        return self.clock if drift_p_value(X, y, rows[order]) < FALSE_DRIFT_RATE else None

    @cached_property
    def has_runs(self) -> bool:
        """Whether rows are much like their neighbours, which no sorting by a column explains."""
        if not self._order_matters or self.sorting_feature:
            return False
        rows = self.independent[:MAX_RUN_ROWS]
        columns = [self._position[name] for name in self._features]
        numbers = [index for index in columns if self._dataset.features[index].kind == "number"]
        return come_in_runs(self._dataset.X[rows][:, numbers], self._dataset.y[rows])

    @cached_property
    def doubtful_columns(self) -> tuple[str, ...]:
        """The columns that may make groups, and of which the user has not said what they are."""
        if not self._is_tested or len(self.independent) < 2:
            return ()
        y = self._dataset.y[self.independent]

        def is_doubtful(feature: Feature) -> bool:
            values = self._values(feature.name, self.independent)
            if feature.role == "id":
                # Once the user has named the groups, another id is theirs to judge.
                return not self._preparation.group and _repeats(values)
            is_date = feature.role == "date" or feature.kind == "date"
            return not is_date and may_name_groups(values, y, feature.kind == "number")

        return tuple(each.name for each in self._unassigned_columns() if is_doubtful(each))

    @cached_property
    def excluded_groups(self) -> tuple[str, ...]:
        """The ids that repeat, and make no groups only because the user left them out."""
        if self.group_column or not self._is_tested:
            return ()
        ids = [feature.name for feature in self._dataset.features if feature.role == "id"]
        excluded = [name for name in ids if name in self._preparation.exclude]
        return tuple(name for name in excluded if _repeats(self._values(name, self._distinct)))

    @cached_property
    def unrepaired_copies(self) -> int:
        """How many copied rows count, if they are many. Only an old document keeps them."""
        if not (self._dataset.predates_checks and self._is_tested):
            return 0
        count = len(copied_lines(self._dataset.taken(self._distinct)))
        return count if count > HARMLESS_SHARE_OF_COPIES * len(self._distinct) else 0

    @property
    def _order_matters(self) -> bool:
        """A shuffle on request says that the file's order means nothing."""
        shuffled = (
            self._preparation.shuffle_seed is not None or self._dataset.shuffle_seed is not None
        )
        return self._is_tested and not shuffled and len(self.independent) > 1

    def _values(self, name: str, rows: Ints) -> Floats:
        return self._dataset.X[:, self._position[name]][rows]

    def _times(self, name: str) -> Floats:
        feature = self._dataset.features[self._position[name]]
        return in_time_order(feature, self._values(name, self.independent))

    def _sortable_columns(self) -> dict[str, Floats]:
        stand_ins = (f.name for f in self._dataset.features if f.role == "stand-in")
        ruled_out = {*self._preparation.exclude, self.group_column}
        measured = (name for name in self._dataset.measured if name not in ruled_out)
        names = (*self._features, *measured, *stand_ins)
        return {name: self._values(name, self.independent) for name in names}

    def _unassigned_columns(self) -> list[Feature]:
        """Return the columns that the user has not named as features, groups or left out."""
        preparation = self._preparation
        named = {*(preparation.features or ()), *preparation.exclude, preparation.group}
        return [feature for feature in self._dataset.features if feature.name not in named]

    def _find_group_column(self) -> str:
        """Take the named column, or else the repeating id within whose groups any others lie."""
        named = self._preparation.group
        if named == self._dataset.label.name and named not in self._position:
            raise TableError("The label cannot be the column that makes the groups.")
        if named and named not in self._position:
            raise no_such_column(named, self._dataset.column_names)
        if named is not None or not self._is_tested:
            return named or NO_GROUPS
        ids = (feature.name for feature in self._unassigned_columns() if feature.role == "id")
        columns = {name: self._values(name, self._distinct) for name in ids}
        groups = {name: group_codes(values) for name, values in columns.items() if _repeats(values)}
        for name, outer in groups.items():
            # An id with few values, such as "plan_id", may be a category, so the user is asked.
            has_many = outer.max() >= MAX_PLAIN_CATEGORIES
            if has_many and all(is_nested(inner, outer) for inner in groups.values()):
                return name
        return NO_GROUPS


def _repeats(values: Floats) -> bool:
    """Tell whether a column has some value twice. One that has only one value names the table."""
    known = values[~np.isnan(values)]
    return 1 < len(np.unique(known)) < len(known)


def _one_of_each(groups: Ints, seed: int) -> Ints:
    """Pick a row of each group at random, and return them in their order."""
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=GROUP_STREAM))
    shuffled = rng.permutation(len(groups))
    return np.sort(shuffled[np.unique(groups[shuffled], return_index=True)[1]])

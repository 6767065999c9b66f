"""From a table and the roles of its columns to labelled points."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from gemviz.files.errors import TableError
from gemviz.files.tables.cells import class_key
from gemviz.files.tables.roles import Roles, default_positive, feature_columns
from gemviz.files.tables.sorting import sorting_column
from gemviz.files.tables.table import NO_CLASS, Table
from gemviz.files.tables.usable import check_numbers, check_sizes, missing_value_note
from gemviz.files.tables.wording import counted, listed_names, quoted
from gemviz.model.arrays import Floats, Ints, frozen_copy

REST = "the rest"
# Stands for the class of which a one-class table has no rows.
ABSENT = "other"


@dataclass(frozen=True, eq=False)
class Selection:
    """The usable rows of a table, in the file's order.

    Attributes:
        X: Coordinates, shape (n, d).
        y: Zeros and ones, shape (n,).
        lines: Where each point is in the file, shape (n,).
        column_names: Those of the whole table.
        class_names: What 0 and 1 stand for.
        all_class_names: The table's own classes that occur among these rows, in sorted order.
        all_class_of_row: Indices into `all_class_names`, shape (n,).
        sorted_by: The label or feature by which the rows are plainly grouped or sorted, or "".
        skipped_lines: The lines of the rows that miss a needed value.
        notes: Short sentences on what was assumed or skipped.
        merging_note: The one of `notes`, if any, that says how many classes were made two.
        caveats: From a document, why the guarantee is only illustrative.
        standardised: From a document, whether its features are to be standardised.
    """

    X: Floats = field(repr=False)
    y: Ints = field(repr=False)
    lines: Ints = field(repr=False)
    feature_names: tuple[str, ...]
    label_name: str
    class_names: tuple[str, str]
    all_class_names: tuple[str, ...]
    all_class_of_row: Ints = field(repr=False)
    sorted_by: str
    skipped_lines: tuple[int, ...]
    notes: tuple[str, ...]
    column_names: tuple[str, ...] = ()
    merging_note: str = ""
    caveats: tuple[str, ...] = ()
    standardised: bool = False

    def in_order(self, rows: Ints) -> Self:
        """Return the same points, shuffled so that `rows[0]` comes first."""
        return replace(
            self,
            X=frozen_copy(self.X[rows]),
            y=frozen_copy(self.y[rows]),
            lines=frozen_copy(self.lines[rows]),
            all_class_of_row=frozen_copy(self.all_class_of_row[rows]),
            sorted_by="",
        )


def select_points(table: Table, roles: Roles) -> Selection:
    """Return the rows that have every value that `roles` needs.

    Raises:
        TableError: If the roles do not suit the table, or leave no rows.
    """
    _check_columns(table, roles)
    classes = table.columns[roles.label].classes
    zero, one = _chosen_classes(table, roles)
    X = np.column_stack([table.columns[index].numbers for index in roles.features])
    chosen = np.isin(classes.of_row, zero + one)
    skipped = (classes.of_row == NO_CLASS) | (chosen & np.isnan(X).any(axis=1))
    kept = chosen & ~skipped
    feature_names = tuple(table.names[index] for index in roles.features)
    label_name = table.names[roles.label]
    if not kept.any():
        raise TableError(
            f"No row has a value in each of {listed_names([*feature_names, label_name])}."
        )
    check_sizes(table, roles.features, X, kept)

    class_names = (_side_name(classes.names, zero), _side_name(classes.names, one))
    notes = list(table.notes)
    notes += [
        column.note
        for index, column in enumerate(table.columns)
        if index in roles.features or not (column.numeric or index == roles.label)
    ]
    notes += [
        _identifier_note(table, roles),
        missing_value_note("Skipped", table, roles.features, skipped),
    ]
    merging_note = ""
    if left_out := int((~chosen & ~skipped).sum()):
        notes.append(f"Left out {counted(left_out, 'row')} of other classes.")
    elif len(classes.names) > 2:
        merging_note = (
            f"Column {quoted(label_name)} has {len(classes.names):,} classes: "
            f"{quoted(class_names[0 if len(zero) == 1 else 1])} is set against the rest."
        )
    present, class_of_row = np.unique(classes.of_row[kept], return_inverse=True)
    return Selection(
        X=frozen_copy(X[kept]),
        y=frozen_copy(np.isin(classes.of_row[kept], one).astype(np.intp)),
        lines=frozen_copy(table.lines[kept]),
        feature_names=feature_names,
        label_name=label_name,
        class_names=class_names,
        all_class_names=tuple(classes.names[index] for index in present.tolist()),
        all_class_of_row=frozen_copy(class_of_row),
        sorted_by=sorting_column(table, roles, kept, class_of_row),
        skipped_lines=tuple(table.lines[skipped].tolist()),
        notes=tuple(filter(None, (*notes, merging_note))),
        merging_note=merging_note,
        column_names=table.names,
    )


def _check_columns(table: Table, roles: Roles) -> None:
    used = (*roles.features, roles.label)
    if not roles.features:
        raise TableError("At least one feature is needed.")
    for index in used:
        if not 0 <= index < len(table.names):
            raise TableError(f"There is no column {index + 1}: the table has {len(table.names)}.")
        if used.count(index) > 1:
            raise TableError(f"Column {quoted(table.names[index])} is chosen twice.")
    check_numbers(table, roles.features)


def _chosen_classes(table: Table, roles: Roles) -> tuple[list[int], list[int]]:
    """Return the indices of the classes that become 0, and of those that become 1."""
    names = table.columns[roles.label].classes.names
    positive = roles.positive
    if positive is None and roles.negative is None:
        positive = default_positive(names)
    one = [] if positive is None else [_find_class(table, roles.label, positive)]
    if roles.negative is None:
        return [index for index in range(len(names)) if index not in one], one
    zero = [_find_class(table, roles.label, roles.negative)]
    if zero == one:
        raise TableError(f"The class {quoted(names[one[0]])} cannot be set against itself.")
    return zero, one or [index for index in range(len(names)) if index not in zero]


def _find_class(table: Table, label: int, wanted: str) -> int:
    names = table.columns[label].classes.names
    if wanted in names:
        return names.index(wanted)
    for index, name in enumerate(names):
        if class_key(name) == class_key(wanted):
            return index
    raise TableError(
        f"Column {quoted(table.names[label])} has no class {quoted(wanted)}: "
        f"it has {listed_names(names) or 'none'}."
    )


def _side_name(names: tuple[str, ...], side: list[int]) -> str:
    if len(side) == 1:
        return names[side[0]]
    name = REST if side else ABSENT
    return f"not {name}" if name in names else name


def _identifier_note(table: Table, roles: Roles) -> str:
    used = {*feature_columns(table, roles.label), *roles.features, roles.label}
    names = [table.names[index] for index in table.numeric_columns if index not in used]
    return f"Took {listed_names(names)} for row numbers or ids." if names else ""

"""Finding a classifier's features among the columns of another table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.table import Column, Table
from gemviz.model.wording import counted, folded, listed_names, quoted

# The names that the reader gives to columns without a heading.
_MADE_UP = re.compile(r"column (\d+)|[\w.]+\(:,(\d+)\)")


class TrainingColumns(NamedTuple):
    """The names of all the training table's columns, in order, and that of its label."""

    names: tuple[str, ...]
    label: str


def match_features(
    table: Table,
    features: Sequence[str],
    class_names: Sequence[str],
    training: TrainingColumns | None = None,
) -> tuple[tuple[int, ...], str]:
    """Return the column of each feature, and a note if they were matched by position.

    Raises:
        TableError: If a feature is absent, or could be in more than one column.
    """
    if not all(map(_MADE_UP.fullmatch, features)) and _has_header(table):
        return _by_name(table, features), ""
    columns = _as_in_training(table, features, training) if training else None
    columns = columns or _in_order(table, features, class_names, training)
    if columns is None:
        raise TableError(
            f"Without headings in both tables, {listed_names(features)} cannot be told among the "
            f"new table's {counted(len(table.names), 'column')}. Give both tables a header."
        )
    names = [table.names[index] for index in columns]
    return columns, f"Took {listed_names(names)} for {listed_names(features)}, by position."


def _has_header(table: Table) -> bool:
    return any(not _MADE_UP.fullmatch(table.names[index]) for index in table.numeric_columns) or (
        not any(map(_MADE_UP.fullmatch, table.names))
    )


def _by_name(table: Table, features: Sequence[str]) -> tuple[int, ...]:
    found = _columns_named(table, features)
    if absent := [feature for feature, columns in found.items() if not columns]:
        raise TableError(
            f"The new table lacks {listed_names(absent)}: it has {listed_names(table.names)}."
        )
    for feature, columns in found.items():
        if len(columns) > 1:
            raise TableError(f"The new table has {len(columns)} columns named {quoted(feature)}.")
    return tuple(columns[0] for columns in found.values())


def _columns_named(table: Table, features: Sequence[str]) -> dict[str, list[int]]:
    """Ignore letter case, unless it is what tells two columns apart."""
    by_heading, by_name, by_folded = (defaultdict[str, list[int]](list) for _ in range(3))
    for index, (name, column) in enumerate(zip(table.names, table.columns, strict=True)):
        by_heading[column.heading or name].append(index)
        by_name[name].append(index)
        by_folded[folded(name)].append(index)
    taken = set(features)

    def free(columns: list[int], feature: str) -> list[int]:
        return [i for i in columns if table.names[i] == feature or table.names[i] not in taken]

    return {
        feature: free(by_heading[feature], feature)
        or by_name[feature]
        or free(by_folded[folded(feature)], feature)
        for feature in features
    }


def _as_in_training(
    table: Table, features: Sequence[str], training: TrainingColumns
) -> tuple[int, ...] | None:
    """Match a table that is laid out like the training table, with or without its label."""
    names = training.names
    if len(table.names) != len(names):
        names = tuple(name for name in names if name != training.label)
    elif _has_fractions(table.columns[names.index(training.label)]):
        # Fractions are no labels, so the columns are as many only by chance.
        return None
    return tuple(map(names.index, features)) if len(table.names) == len(names) else None


def _has_fractions(column: Column) -> bool:
    return bool((column.numbers > np.floor(column.numbers)).any())


def _in_order(
    table: Table,
    features: Sequence[str],
    class_names: Sequence[str],
    training: TrainingColumns | None,
) -> tuple[int, ...] | None:
    """Match a table whose only numbers, apart from a label, are the features."""
    if training:
        places = [training.names.index(feature) for feature in features]
    else:
        places = [int(m[1] or m[2]) for m in map(_MADE_UP.fullmatch, features) if m]
    # The columns might follow either the training table or the axes.
    if places != sorted(places):
        return None
    columns = table.numeric_columns
    if len(table.names) == len(features):
        columns = tuple(range(len(features)))
    elif len(columns) > len(features):
        columns = tuple(
            i for i in columns if not {*table.columns[i].classes.names} <= {*class_names}
        )
    return columns if len(columns) == len(features) else None

"""Finding a classifier's features among the columns of another table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.table import Table
from gemviz.model.data.columns import Column
from gemviz.model.data.schema import find_by_name
from gemviz.model.wording import counted, listed_names

# The names that the reader gives to columns without a heading.
_DEFAULT_NAME = re.compile(r"column (\d+)|[\w.]+\(:,(\d+)\)")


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
    if not all(map(_DEFAULT_NAME.fullmatch, features)) and _has_header(table):
        return find_by_name(features, table.columns), ""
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
    return any(
        not _DEFAULT_NAME.fullmatch(table.names[index]) for index in table.numeric_columns
    ) or (not any(map(_DEFAULT_NAME.fullmatch, table.names)))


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
        places = [int(m[1] or m[2]) for m in map(_DEFAULT_NAME.fullmatch, features) if m]
    # The columns might follow either the training table or the axes.
    if places != sorted(places):
        return None
    columns = table.numeric_columns
    if len(table.names) == len(features):
        columns = tuple(range(len(features)))
    elif len(columns) > len(features):
        columns = tuple(
            i for i in columns if not {*table.columns[i].classes.names} <= set(class_names)
        )
    return columns if len(columns) == len(features) else None

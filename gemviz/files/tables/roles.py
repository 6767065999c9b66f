"""Which columns are the features and the label, and which class becomes 1."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gemviz.files.errors import TableError
from gemviz.files.tables.cells import folded
from gemviz.files.tables.headings import label_strength, names_identifier
from gemviz.files.tables.table import Column, Table
from gemviz.files.tables.wording import listed_names, quoted
from gemviz.model.arrays import Floats

# A column with more values than this is taken for the label only for want of a better one.
MOST_CLASSES = 30
# Unnamed whole numbers from here up that hardly repeat are serial numbers.
SMALLEST_SERIAL = 10_000
# Past the first column, a shorter run of 1, 2, 3, … may well be measured.
SHORTEST_INNER_COUNT = 10


@dataclass(frozen=True)
class Roles:
    """How to turn a table into labelled points.

    Attributes:
        features: Column indices, in the order of the axes.
        label: A column index.
        positive: The class that becomes 1. None leaves it to `default_positive`.
        negative: The class that becomes 0. None means all the rest.
    """

    features: tuple[int, ...]
    label: int
    positive: str | None = None
    negative: str | None = None


def guess_roles(table: Table) -> Roles:
    """Take the likeliest label column and the first two feature columns.

    Raises:
        TableError: If the table has no such columns.
    """
    label = guess_label(table)
    features = feature_columns(table, label)
    if len(features) < 2:
        raise too_few_features(table, label)
    return Roles(features[:2], label, default_positive(table.columns[label].classes.names))


def is_clear(table: Table) -> bool:
    """Tell whether there is nothing to choose: two features, one label, at most two classes."""
    try:
        label = guess_roles(table).label
    except TableError:
        return False
    features = feature_columns(table, label)
    strength = label_strength(table.columns[label].heading)
    has_rival = any(
        rank.has_few_values and label_strength(table.columns[index].heading) >= strength
        for index, rank in _label_ranks(table).items()
        if index != label and index not in features
    )
    return len(features) == 2 and not has_rival and len(table.columns[label].classes.names) <= 2


def default_positive(names: tuple[str, ...]) -> str | None:
    """Of two classes the later becomes 1, and of more the first. A lone class is 0 unless "1"."""
    if len(names) > 2:
        return names[0]
    return names[-1] if len(names) == 2 or names == ("1",) else None


def guess_label(table: Table, features: tuple[int, ...] = ()) -> int:
    """Return the likeliest label among the columns that are not `features`."""
    ranks = {index: rank for index, rank in _label_ranks(table).items() if index not in features}
    for name, column in zip(table.names, table.columns, strict=True):
        if label_strength(column.heading) == 3 and not column.classes.names:
            raise TableError(f"The label column {quoted(name)} is empty.")
    if not ranks:
        raise TableError(f"None of the columns {listed_names(table.names)} holds class labels.")
    return max(ranks, key=lambda index: ranks[index])


def feature_columns(table: Table, label: int) -> tuple[int, ...]:
    """Return the numeric columns other than the label, row numbers and ids."""
    numeric = [
        index
        for index in table.numeric_columns
        if index != label and not _is_named_identifier(table.columns[index])
    ]
    # Without a telling heading, 1, 2, 3, … is a feature if the table cannot spare it.
    for index in numeric.copy():
        if len(numeric) > 2 and _looks_like_identifier(table, index):
            numeric.remove(index)
    return tuple(numeric)


def too_few_features(table: Table, label: int) -> TableError:
    features = [table.names[index] for index in feature_columns(table, label)]
    return TableError(
        f"Two columns of numbers are needed besides the label {quoted(table.names[label])}"
        f", but there is {f'only {listed_names(features)}' if features else 'none'}. "
        f"The first row reads {listed_names(table.preview(1)[0])}."
    )


class _LabelRank(NamedTuple):
    """The evidence that a column is the label, weightiest first."""

    heading_strength: int
    declared: bool
    leaves_two_features: bool
    mostly_filled: bool
    has_few_values: bool
    varies: bool
    weakly_named: bool
    without_fractions: bool
    last_and_typical: bool
    first_and_typical: bool
    holds_words: bool
    last: bool
    first: bool
    fewness: int


def _label_ranks(table: Table) -> dict[int, _LabelRank]:
    """Rank each column that could be the label; the greatest rank is the likeliest."""
    columns = {
        index: column
        for index, column in enumerate(table.columns)
        if label_strength(column.heading) or not _is_named_identifier(column)
    }
    full = [i for i, column in columns.items() if (column.texts != "").mean() >= 0.5]
    measures = {i for i, column in columns.items() if column.numeric and _varies(column)}
    ranks = {}
    for index, column in columns.items():
        few = _has_few_values(column)
        whole = not column.numeric or _is_whole(_values(column))
        if not (few or whole or index == table.declared_label):
            continue
        if not (count := len(column.classes.names) if few else table.row_count):
            continue
        strength = label_strength(column.heading)
        first, last = [index] == full[:1], [index] == full[-1:]
        typical = count == 2 or not column.numeric
        ranks[index] = _LabelRank(
            heading_strength=strength if strength > 1 else 0,
            declared=index == table.declared_label,
            leaves_two_features=len(measures) - (index in measures) >= 2,
            mostly_filled=index in full,
            has_few_values=few,
            varies=count > 1,
            # "y" is as often a coordinate.
            weakly_named=strength == 1 and (typical or folded(column.heading) != "y"),
            without_fractions=whole,
            last_and_typical=last and typical,
            first_and_typical=first and typical,
            holds_words=not column.numeric,
            last=last,
            first=first,
            fewness=-count,
        )
    return ranks


def _varies(column: Column) -> bool:
    values = _values(column)
    return bool((values != values[:1]).any())


def _values(column: Column) -> Floats:
    return column.numbers[np.isfinite(column.numbers)]


def _is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _has_few_values(column: Column) -> bool:
    count = len(np.unique(_values(column))) if column.numeric else len(column.classes.names)
    return count <= max(2, min(MOST_CLASSES, len(column.texts) * 2 // 3))


def _is_named_identifier(column: Column) -> bool:
    return names_identifier(column.heading) and _is_whole(_values(column))


def _looks_like_identifier(table: Table, index: int) -> bool:
    column = table.columns[index]
    values = _values(column)
    if len(values) < 2 or not _is_whole(values):
        return False
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return index == 0 or len(values) >= SHORTEST_INNER_COUNT
    if index > 0 or column.heading:
        return False
    distinct = len(np.unique(values))
    if any(other.heading for other in table.columns):
        return distinct == len(values) or bool(values[0] == 0)
    # Row numbers stay dense when rows are shuffled or some are removed.
    dense = distinct == len(values) and np.ptp(values) < 2 * len(values)
    return bool(dense or (values.min() >= SMALLEST_SERIAL and distinct >= 0.9 * len(values)))

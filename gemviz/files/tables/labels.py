"""Which column of a table is the label, and when that has to be asked."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.table import Table, dataset_of
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.order import MAX_TESTED_CLASSES
from gemviz.model.data.roles import (
    finite_numbers,
    heading_words,
    identifiers,
    is_named_identifier,
    is_whole,
)
from gemviz.model.wording import folded, listed_names, quoted

LABEL_WORDS = frozenset(
    ("label", "labels", "class", "classes", "target", "species", "variety", "outcome", "diagnosis")
) | frozenset(("klasse", "classe", "clase", "especie", "espèce", "etichetta", "etiqueta"))
# These name the label only if no other heading does.
WEAK_LABEL_WORDS = frozenset(("category", "group", "type", "cluster", "response", "result", "y"))
# People predict these so often that they rival a "class" in the middle of a table.
OUTCOME_WORDS = frozenset(("survived", "churn", "churned", "fraud", "spam"))


def label_strength(heading: str) -> int:
    """Return 3 for "class", 2 for "wine class", 1 for "type" and 0 for other headings."""
    words = heading_words(heading)
    # "class size" is no label, but "class name" is.
    noun = words[-2:-1] if words[-1:] in (["name"], ["id"], ["code"]) else words[-1:]
    if LABEL_WORDS.intersection(noun):
        return 3 if len(words) == 1 else 2
    return 1 if " ".join(words) in WEAK_LABEL_WORDS else 0


def label_candidates(table: Table, features: Collection[int] = ()) -> tuple[int, ...]:
    """Return the likeliest label, and then any other column that could as well be it.

    The columns at `features` are passed over.

    Raises:
        TableError: If no column holds labels.
    """
    for name, column in zip(table.names, table.columns, strict=True):
        if label_strength(column.heading) == 3 and not column.classes.names:
            raise TableError(f"The label column {quoted(name)} is empty.")
    ranks = {index: rank for index, rank in _label_ranks(table).items() if index not in features}
    if not ranks:
        raise TableError(f"None of the columns {listed_names(table.names)} holds class labels.")
    best, *others = sorted(ranks, key=lambda index: ranks[index], reverse=True)
    rivals = (index for index in others if _rivals(ranks[index], ranks[best]))
    return best, *rivals


def guessed_dataset(table: Table, title: str = "Untitled") -> Dataset:
    """Take the likeliest label column, or raise TableError if there is none."""
    return dataset_of(table, label_candidates(table)[0], title)


def has_points(table: Table) -> bool:
    """Tell whether a table has a label and two features."""
    try:
        label = label_candidates(table)[0]
    except TableError:
        return False
    usable = {i for i, column in enumerate(table.columns) if column.kind in ("number", "category")}
    return len(usable - identifiers(table.columns, label) - {label}) >= 2


class _LabelRank(NamedTuple):
    """The evidence that a column is the label, weightiest first.

    A column is *typical* if it holds two values, or words.
    """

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
    typical: bool
    names_an_outcome: bool


def _rivals(other: _LabelRank, best: _LabelRank) -> bool:
    """Tell whether a careful person could take the `other` column for the label too."""
    could_be = other.has_few_values and other.varies and other.without_fractions
    if not (could_be and other.mostly_filled) or best.declared:
        return False
    if best.heading_strength:
        as_well_named = other.heading_strength == best.heading_strength
        return as_well_named or (other.names_an_outcome and not best.last)
    if best.leaves_two_features and not (other.leaves_two_features or other.holds_words):
        return False
    if other.weakly_named or other.names_an_outcome:
        return True
    if best.weakly_named and best.last:
        return False
    return other.typical or other.last or (other.first and other.fewness >= best.fewness)


def _label_ranks(table: Table) -> dict[int, _LabelRank]:
    """Rank each column that could be the label; the greatest rank is the likeliest."""
    columns = {
        index: column
        for index, column in enumerate(table.columns)
        if column.is_label or label_strength(column.heading) or _may_be_label(column)
    }
    full = [i for i, column in columns.items() if _gap_count(column) <= table.row_count / 2]
    usable = {i for i, column in columns.items() if _is_usable(column)}
    ranks = {}
    for index, column in columns.items():
        few = _has_few_values(column)
        whole = not column.numeric or is_whole(finite_numbers(column))
        if not (few or whole or index == table.declared_label):
            continue
        count = len(column.classes.names) if few else table.row_count
        if not count:
            continue
        strength = label_strength(column.heading)
        if column.is_label:
            heading_strength = 4
        elif strength > 1:
            heading_strength = strength
        else:
            heading_strength = 0
        first = bool(full) and index == full[0]
        last = bool(full) and index == full[-1]
        typical = count == 2 or not column.numeric
        ranks[index] = _LabelRank(
            heading_strength=heading_strength,
            declared=index == table.declared_label,
            leaves_two_features=not column.numeric or len(usable - {index}) >= 2,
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
            typical=typical,
            names_an_outcome=not OUTCOME_WORDS.isdisjoint(heading_words(column.heading)),
        )
    return ranks


def _may_be_label(column: Column) -> bool:
    return not (is_named_identifier(column) or column.kind == "date" or column.ignored)


def _is_usable(column: Column) -> bool:
    """Tell whether a column could serve as a feature."""
    if not column.numeric:
        return column.kind == "category" and len(column.classes.names) > 1
    values = finite_numbers(column)
    return bool((values != values[:1]).any())


def _gap_count(column: Column) -> int:
    return column.texts_at(np.isnan(column.numbers)).count("")


def _has_few_values(column: Column) -> bool:
    count = len(np.unique(finite_numbers(column))) if column.numeric else len(column.classes.names)
    return count <= max(2, min(MAX_TESTED_CLASSES, len(column) * 2 // 3))

"""From the arguments of a scikit-learn classifier's `fit` to the commands' prepared table."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from gemviz.model.arrays import as_count
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset, no_such_column
from gemviz.model.data.frames import column_of_values, group_column, label_column
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.roles import dataset_of_columns
from gemviz.model.statements.caveats import group_question, one_class_problem
from gemviz.model.statements.notes import WHY_NO_FEATURE
from gemviz.model.wording import listed_names

# Nearly any column differs from the groups within these rows, which saves comparing all of it.
FIRST_ROWS = slice(50)


def is_table(X: Any) -> bool:
    """Tell a data frame or dense rows of cells from texts, images, sparse rows and the like."""
    if hasattr(X, "columns"):
        return True
    if isinstance(X, list | tuple):
        are_rows = all(isinstance(row, list | tuple | np.ndarray) for row in X)
        return are_rows and len(set(map(len, X))) == 1 and np.array(X[0], object).ndim == 1
    if sparse.issparse(X):
        return False
    cells = np.asarray(X)
    return cells.ndim == 2 and cells.size > 0 and not np.iscomplexobj(cells)


def stand_in(rows: int) -> Column:
    """Return a feature that says nothing, for rows that only the user's own learner can read."""
    return column_of_values("rows", np.zeros(rows))


def prepared_arguments(
    columns: Sequence[Column],
    label: Column,
    class_names: Sequence[str],
    preparation: Preparation,
    features: Sequence[str | int] | None,
    groups: Any,
    *,
    may_stand_in: bool,
) -> Prepared:
    """Prepare the `columns` of X, which stay the dataset's first. If it is no table, it has none.

    Args:
        label: Holds indices into `class_names`.
        features, groups: As the classifier got them.
        may_stand_in: Whether to go on without a column that gemviz can learn from.

    Raises:
        ValueError: If one class is left, a column may make groups, or an argument does not suit.
    """
    rows = len(label)
    if rows < 2:
        raise ValueError(f"fit needs at least 2 rows, got n_samples={rows}")
    chosen = None if features is None else _positions_of_features(features, columns)
    table = list(columns) or [stand_in(rows)]
    group = None if groups is None else _position_of_groups(groups, columns, rows)
    if groups is not None and group is None:
        group = len(table)
        table.append(group_column(groups, rows))

    dataset = _dataset(table, label, class_names)
    names = dataset.feature_names
    if group is not None:
        preparation = replace(preparation, group=names[group])
    if chosen is not None:
        preparation = replace(preparation, features=tuple(names[at] for at in chosen))
    elif not set(dataset.learnable) - {preparation.group}:
        kept = _ruled_out(dataset, preparation)
        if kept:
            note = f"Kept {listed_names(kept)} after all, since no other column is a feature."
            dataset = replace(dataset, notes=(note,))
            preparation = replace(preparation, features=kept)
        elif may_stand_in:
            dataset = _dataset([*table, stand_in(rows)], label, class_names)

    data = Prepared(dataset, preparation)
    if problem := one_class_problem(data):
        raise ValueError(problem)
    if question := group_question(data):
        raise ValueError(f"{question} Say which with groups= or features=, or drop it from X.")
    if len(data.file_order) < 2:
        raise ValueError(
            f"fit needs at least 2 distinct rows or groups, got {len(data.file_order)}"
        )
    return data


def _dataset(columns: Sequence[Column], label: Column, class_names: Sequence[str]) -> Dataset:
    dataset = dataset_of_columns([*columns, label], label=len(columns))
    return replace(dataset, y=label.numbers.astype(np.intp), class_names=tuple(class_names))


def _ruled_out(dataset: Dataset, preparation: Preparation) -> tuple[str, ...]:
    """Return the numbers that only look like no features, as all those of a toy table may."""
    return tuple(
        feature.name
        for feature in dataset.features
        if feature.kind == "number"
        and feature.role in WHY_NO_FEATURE
        and feature.name != preparation.group
    )


def _positions_of_features(features: Any, columns: Sequence[Column]) -> list[int]:
    if np.ndim(features) != 1 or not len(features):
        raise ValueError(f"features must list names or positions of columns, got {features!r}")
    return [_position("features", feature, columns) for feature in features]


def _position_of_groups(groups: Any, columns: Sequence[Column], rows: int) -> int | None:
    """Find the column that `groups` names, or whose values it has, if there is one."""
    if np.ndim(groups) == 0:
        return _position("groups", groups, columns)
    if np.shape(groups) == (rows,):
        given = label_column(groups, rows)
        for at, column in enumerate(columns):
            starts_alike = column.texts_at(FIRST_ROWS) == given.texts_at(FIRST_ROWS)
            if starts_alike and column.texts == given.texts:
                return at
    return None


def _position(parameter: str, wanted: object, columns: Sequence[Column]) -> int:
    """Find a column by its name or, as scikit-learn does, by its position from 0."""
    if not columns:
        raise ValueError(f"{parameter} can name a column only if X is a table, got {wanted!r}")
    if isinstance(wanted, Integral):
        return as_count(f"a position in {parameter}", wanted, least=0, most=len(columns) - 1)
    headings = [column.heading for column in columns]
    if str(wanted) not in headings:
        raise no_such_column(str(wanted), headings)
    return headings.index(str(wanted))

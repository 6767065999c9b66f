"""Finding a classifier's features, and any true labels, in a new table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemviz.analysis.prepare import (
    check_numbers,
    check_sizes,
    encoding_notes,
    has_gaps,
    missing_value_note,
)
from gemviz.errors import TableError
from gemviz.files.tables.matching import TrainingColumns, match_features
from gemviz.files.tables.reading import GUESSED, NO_HEADER, Reading
from gemviz.files.tables.roles import feature_of
from gemviz.files.tables.table import Column, Table
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.certified import Schema
from gemviz.model.data.cells import DASHES, MISSING, class_key
from gemviz.model.data.dataset import NO_CLASS, REST, Dataset, Feature
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.frames import category_codes
from gemviz.model.wording import counted, folded, listed_names


class Truth(NamedTuple):
    """A label for each row, or NO_CLASS. `strangers` are classes that the training table lacks."""

    y: Ints
    strangers: tuple[str, ...]


class NewRows(NamedTuple):
    """`X` is as `Encoding` takes it. `usable` marks the rows that can be classified."""

    X: Floats
    usable: Mask
    truth: Truth | None
    notes: tuple[str, ...]

    @property
    def scored(self) -> Mask:
        """Mark the usable rows whose true class is one of the classifier's."""
        return self.usable & (self.truth.y != NO_CLASS if self.truth else False)

    @property
    def left_out_note(self) -> str:
        count = int(np.count_nonzero(self.usable & ~self.scored))
        return f"Left out {counted(count, 'row')} with no label, or of another class." * bool(count)


def table_to_classify(path: Path, schema: Schema, reading: Reading = GUESSED) -> Table:
    """Read every row of a table, for a classifier whose own table was read by `reading`."""
    # Imported on first use, since the window's first view needs no reader.
    from gemviz.files.tables.reader import read_table

    # The habits of whoever wrote the training table carry over, but not the places within it.
    reading = replace(
        reading,
        header=None,
        sheet=None,
        every_row=True,
        decimal=reading.decimal or schema.decimal,
        missing=schema.missing if reading.missing is None else reading.missing,
    )
    return read_table(path, reading, single_column=len(schema.features) == 1)


def new_rows(table: Table, schema: Schema, encoding: Encoding | None) -> NewRows:
    """Raises TableError if the features cannot be found, or no row has enough of them."""
    names = [feature.name for feature in schema.features]
    # With the training table's layout, more tables without a header can be matched.
    training = TrainingColumns(schema.columns, schema.label) if schema.from_table else None
    columns, matching_note = match_features(table, names, schema.classes, training)
    found = [feature_of(table, index) for index in columns]
    pairs = zip(columns, schema.features, strict=True)
    X = np.column_stack([_values(table.columns[index], feature) for index, feature in pairs])
    empty = np.isnan(X)
    usable = ~np.asarray(empty.all(axis=1)) if encoding else ~has_gaps(X)
    if not usable.any():
        raise TableError(f"No row of the new table has a number in each of {listed_names(names)}.")
    numbers = zip(found, schema.features, (not column.all() for column in empty.T), strict=True)
    check_numbers(
        [new for new, own, filled in numbers if not own.categories and (filled or new.categories)]
    )
    check_sizes(found, X[usable], table.lines[usable])
    notes = [*table.notes, matching_note, *(feature.note for feature in found)]
    notes.append(missing_value_note("Could not classify", found, table.lines[~usable].tolist()))
    notes += encoding_notes(encoding, found, X[usable], table.lines[usable])
    label = _label_column(table, schema, columns)
    truth = None if label is None else _truth(table.columns[label], schema)
    return NewRows(X, usable, truth, tuple(filter(None, notes)))


def _values(column: Column, feature: Feature) -> Floats:
    if not feature.categories:
        return column.numbers
    # Alone in a new table, a category such as "none" would pass for a missing value.
    kept = {word.casefold() for word in feature.categories}
    classes = replace(column, missing=(column.missing or MISSING | DASHES) - kept).classes
    return np.array([*category_codes(classes.names, feature), np.nan])[classes.of_row]


def overlap_note(X: Floats, points: Dataset) -> str:
    """Say how many of the rows `X` are also among the training `points`, if any."""

    def as_bytes(rows: Floats) -> NDArray[np.void]:
        # Adding zero turns −0 into 0.
        return np.ascontiguousarray(rows + 0.0).view(f"V{8 * rows.shape[1]}").ravel()

    seen = np.count_nonzero(np.isin(as_bytes(X), as_bytes(points.X)))
    return f"{seen:,} of them coincide with your own points, and may not be new." * bool(seen)


def _label_column(table: Table, schema: Schema, features: Sequence[int]) -> int | None:
    others = [index for index in range(len(table.names)) if index not in features]
    same_layout = len(table.names) == len(schema.columns)
    # A name such as "column 3" means the same only in the same layout.
    if table.reading.header == NO_HEADER and not same_layout:
        return None
    named = [index for index in others if folded(table.names[index]) == folded(schema.label)]
    # Points that came from no table have no heading to go by.
    found = named or (others if not schema.from_table and same_layout else [])
    return found[0] if len(found) == 1 else None


def _truth(column: Column, schema: Schema) -> Truth:
    own, known = schema.classes, schema.known_classes
    rest = own.index(REST) if REST in own and REST not in known else NO_CLASS
    by_name = dict.fromkeys(known, rest) | {name: label for label, name in enumerate(own)}
    by_key = {class_key(name): by_name[name] for name in reversed((*own, *known))}
    names = column.classes.names
    labels = [by_name.get(name, by_key.get(class_key(name))) for name in names]
    strangers = tuple(name for name, label in zip(names, labels, strict=True) if label is None)
    table = np.array([NO_CLASS if label is None else label for label in (*labels, None)])
    return Truth(table[column.classes.of_row], strangers)

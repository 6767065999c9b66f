"""Finding a classifier's features, and any true labels, in a new table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemviz.analysis.notes import encoding_notes, missing_value_note
from gemviz.errors import TableError
from gemviz.files.tables.matching import TrainingColumns, match_features
from gemviz.files.tables.reading import GUESSED, NO_HEADER, Reading
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.certified import usable_rows
from gemviz.model.data.columns import NO_CLASS, Column
from gemviz.model.data.dataset import REST, Dataset
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.schema import (
    UNSEEN,
    Schema,
    codes_among,
    spelled_as,
)
from gemviz.model.wording import counted, folded, listed_names


class Truth(NamedTuple):
    """A label for each row, or NO_CLASS. `strangers` are classes that the training table lacks."""

    y: Ints
    strangers: tuple[str, ...]


class NewRows(NamedTuple):
    """A new table in a classifier's terms.

    Attributes:
        X: As `Schema.read` gives it.
        usable: Marks the rows that can be classified.
        columns: All the table's, with each feature's spelled as in the training table.
    """

    X: Floats
    usable: Mask
    truth: Truth | None
    columns: tuple[Column, ...]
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

    # The places within the training table do not carry over. What its cells meant is in the schema.
    reading = replace(reading, header=None, sheet=None, every_row=True)
    return read_table(path, reading, single_column=len(schema.features) == 1)


def new_rows(table: Table, schema: Schema, encoding: Encoding | None) -> NewRows:
    """Raises TableError if the features cannot be found, or no row has enough of them."""
    names = schema.feature_names
    # With the training table's layout, more tables without a header can be matched.
    training = TrainingColumns(schema.columns, schema.label.name) if schema.from_table else None
    columns, matching_note = match_features(table, names, schema.classes, training)
    X, found = schema.read([table.columns[index] for index in columns], table.lines)
    usable = usable_rows(X, encoding)
    if not usable.any():
        raise TableError(f"No row of the new table has a value in each of {listed_names(names)}.")
    notes = [*table.notes, matching_note, *(feature.note for feature in found)]
    notes.append(missing_value_note("Could not classify", found, table.lines[~usable].tolist()))
    notes += encoding_notes(encoding, found, X[usable], table.lines[usable])
    label = _label_column(table, schema, columns)
    truth = None if label is None else _truth(table.columns[label], schema)
    spelled = list(table.columns)
    for index, feature in zip(columns, schema.features, strict=True):
        spelled[index] = spelled_as(feature, spelled[index])
    return NewRows(X, usable, truth, tuple(spelled), tuple(filter(None, notes)))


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
    wanted = folded(schema.label.name)
    named = [index for index in others if folded(table.names[index]) == wanted]
    # Points that came from no table have no heading to go by.
    found = named or (others if not schema.from_table and same_layout else [])
    return found[0] if len(found) == 1 else None


def _truth(column: Column, schema: Schema) -> Truth:
    own, known = schema.classes, schema.known_classes
    rest = own.index(REST) if REST in own and REST not in known else NO_CLASS
    by_name = dict.fromkeys(known, rest) | {name: label for label, name in enumerate(own)}
    codes = codes_among(list(by_name), schema.label, column)
    strangers = tuple(sorted({*column.texts_at(codes == UNSEEN)}))
    # UNSEEN is −1, which is the last of these.
    labels = np.array([*by_name.values(), NO_CLASS])
    return Truth(labels[np.nan_to_num(codes, nan=UNSEEN).astype(np.intp)], strangers)

"""Finding a classifier's features, and any true labels, in a new table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.files.tables.matching import TrainingColumns, match_features
from gemviz.files.tables.reading import GUESSED, NO_HEADER, Reading
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.columns import NO_CLASS, Column
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import UNSEEN, Schema, spelled_as
from gemviz.model.deployment.batch import Batch
from gemviz.model.deployment.certified import CertifiedModel, Checked
from gemviz.model.statements.notes import filled_note, missing_value_note
from gemviz.model.wording import counted, folded, listed_names


class NewRows(NamedTuple):
    """A new table, as a model has checked it.

    Attributes:
        columns: All the table's, with each feature's spelled as in the training table.
        notes: What was assumed in reading it, and why rows got no answer.
    """

    checked: Checked
    columns: tuple[Column, ...]
    notes: tuple[str, ...]

    @property
    def scored(self) -> Mask:
        """Mark the usable rows that have a true class."""
        truth = self.checked.truth
        return self.checked.batch.usable & (truth.y != NO_CLASS if truth else False)

    @property
    def left_out_note(self) -> str:
        count = int(np.count_nonzero(self.checked.batch.usable & ~self.scored))
        if not count:
            return ""
        return f"Left out {counted(count, 'row')} with no label, or of a class that was left out."


def table_to_classify(path: Path, schema: Schema, reading: Reading = GUESSED) -> Table:
    """Read every row of a table, for a classifier whose own table was read by `reading`."""
    # Imported on first use, since the window's first view needs no reader.
    from gemviz.files.tables.reader import read_table

    # The places within the training table do not carry over. What its cells meant is in the schema.
    reading = replace(reading, header=None, sheet=None, every_row=True)
    return read_table(path, reading, single_column=len(schema.features) == 1)


def new_rows(table: Table, model: CertifiedModel) -> NewRows:
    """Raises TableError if the features cannot be found, or no row has enough of them."""
    schema, names = model.schema, model.features
    # With the training table's layout, more tables without a header can be matched.
    training = TrainingColumns(schema.columns, schema.label.name) if schema.from_table else None
    positions, matching_note = match_features(table, names, schema.classes, training)
    columns = list(table.columns)
    for index, feature in zip(positions, schema.features, strict=True):
        columns[index] = spelled_as(feature, columns[index])
    features = [columns[index] for index in positions]
    try:
        checked = model.check_columns(
            features, table.lines, _label_column(table, schema, positions), table.columns
        )
    except TableError:
        raise
    except ValueError as error:
        raise TableError(f"Its values are out of the classifier's range: {error}.") from None

    batch = checked.batch
    if not batch.usable.any():
        raise TableError(f"No row of the new table has a value in each of {listed_names(names)}.")
    answerable = batch.usable & ~batch.is_declined
    notes = (
        *table.notes,
        matching_note,
        *(feature.note for feature in batch.found),
        missing_value_note("Could not classify", batch.found, table.lines[~batch.usable].tolist()),
        filled_note(batch.found, batch.X[answerable], table.lines[answerable]),
        *checked.notes,
    )
    return NewRows(checked, tuple(columns), tuple(filter(None, notes)))


def overlap_note(batch: Batch, rows: Mask, training: Prepared) -> str:
    """Say how many of these `rows` of a batch are also among the `training` rows, if any."""

    def as_bytes(X: Floats) -> NDArray[np.void]:
        # Adding zero turns −0 into 0.
        return np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}").ravel()

    own = training.rows.X.copy()
    for column in training.rows.word_columns:
        # The batch numbers only the categories that have a code.
        code_of = {name: code for code, name in enumerate(batch.found[column].categories)}
        codes = [code_of.get(name, UNSEEN) for name in training.rows.features[column].categories]
        known = ~np.isnan(own[:, column])
        own[known, column] = np.array(codes)[own[known, column].astype(np.intp)]
    seen = np.count_nonzero(np.isin(as_bytes(batch.X[rows]), as_bytes(own)))
    return f"{seen:,} of them coincide with your own points, and may not be new." if seen else ""


def _label_column(table: Table, schema: Schema, features: Sequence[int]) -> Column | None:
    others = [index for index in range(len(table.names)) if index not in features]
    same_layout = len(table.names) == len(schema.columns)
    # A name such as "column 3" means the same only in the same layout.
    if table.reading.header == NO_HEADER and not same_layout:
        return None
    wanted = folded(schema.label.name)
    named = [index for index in others if folded(table.names[index]) == wanted]
    # Points that came from no table have no heading to go by.
    found = named or (others if not schema.from_table and same_layout else [])
    return table.columns[found[0]] if len(found) == 1 else None

"""Classifying a new table: finding its features and true labels, answering, and scoring."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.files.exports import csv_text, name_cell, quoted_cell, text_cell
from gemviz.files.tables.matching import TrainingColumns, match_features
from gemviz.files.tables.reading import GUESSED, NO_HEADER, Reading
from gemviz.files.tables.table import Table
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.cells import is_number, is_plain_number, is_word, unmarked
from gemviz.model.data.columns import NO_CLASS, Column
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import UNSEEN, Schema, feature_of, spelled_as
from gemviz.model.deployment.batch import Batch
from gemviz.model.deployment.certified import NO_ANSWER, CertifiedModel, Checked, unlike
from gemviz.model.statements.guarantee import limit
from gemviz.model.statements.notes import filled_note, missing_value_note
from gemviz.model.wording import (
    counted,
    folded,
    joined,
    listed,
    listed_names,
    number_name,
    quoted,
    three_digit_percent,
)


class NewRows(NamedTuple):
    """A new table, as a model has checked it.

    Attributes:
        columns: All the table's columns, with the features spelled as in the training table.
        notes: What was assumed in reading it, and why rows got no answer.
    """

    checked: Checked
    columns: tuple[Column, ...]
    notes: tuple[str, ...]

    @property
    def scored(self) -> Mask:
        """Mark the usable rows that have a true class."""
        truth = self.checked.truth
        has_class = truth.y != NO_CLASS if truth else False
        return self.checked.batch.usable & has_class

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

    # The training table's header line and sheet do not apply. The schema says what cells mean.
    reading = replace(reading, header=None, sheet=None, every_row=True)
    return read_table(path, reading, single_column=len(schema.features) == 1)


def matched_columns(table: Table, schema: Schema) -> tuple[list[Column], Sequence[int], str]:
    """Return the table's columns, the features' positions among them, and a note on the match.

    The features are spelled as in the training table.
    """
    # With the training table's layout, more tables without a header can be matched.
    training = TrainingColumns(schema.columns, schema.label.name) if schema.from_table else None
    positions, note = match_features(table, schema.feature_names, schema.classes, training)
    columns = list(table.columns)
    for index, feature in zip(positions, schema.features, strict=True):
        columns[index] = spelled_as(feature, columns[index])
    return columns, positions, note


def require_a_usable_row(batch: Batch, schema: Schema) -> None:
    if not batch.usable.any():
        names = listed_names(schema.feature_names)
        raise TableError(f"No row of the new table has a value in each of {names}.")


def reading_notes(table: Table, matching_note: str, batch: Batch, answered: Mask) -> list[str]:
    """Say what was assumed in reading a new table. Some of the notes may be empty."""
    return [
        *table.notes,
        matching_note,
        *(feature.note for feature in batch.found),
        missing_value_note("Could not classify", batch.found, table.lines[~batch.usable].tolist()),
        filled_note(batch.found, batch.X[answered], table.lines[answered]),
    ]


@contextmanager
def reporting_out_of_range() -> Iterator[None]:
    """Turn the `ValueError` of values that cannot be made coordinates into a `TableError`."""
    try:
        yield
    except TableError:
        raise
    except ValueError as error:
        raise TableError(f"Its values are out of the classifier's range: {error}.") from None


def new_rows(table: Table, model: CertifiedModel) -> NewRows:
    """Find the model's features in a table, and check its rows.

    Raises:
        TableError: If the features cannot be found, or no row has enough of them.
    """
    schema = model.schema
    columns, positions, matching_note = matched_columns(table, schema)
    features = [columns[index] for index in positions]
    with reporting_out_of_range():
        checked = model.check_columns(
            features, table.lines, _label_column(table, schema, positions), table.columns
        )

    batch = checked.batch
    require_a_usable_row(batch, schema)
    answerable = batch.usable & ~batch.is_declined
    notes = (*reading_notes(table, matching_note, batch, answerable), *checked.notes)
    return NewRows(checked, tuple(columns), tuple(filter(None, notes)))


def overlap_note(batch: Batch, rows: Mask, training: Prepared) -> str:
    """Say how many of these `rows` of a batch are also among the `training` rows, if any."""

    def as_bytes(X: Floats) -> NDArray[np.void]:
        # Adding zero turns −0 into 0.
        return np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}").ravel()

    training_X = training.rows.X.copy()
    for column in training.rows.word_columns:
        # The batch numbers only the categories that have a code.
        code_of = {name: code for code, name in enumerate(batch.found[column].categories)}
        codes = [code_of.get(name, UNSEEN) for name in training.rows.features[column].categories]
        known = ~np.isnan(training_X[:, column])
        training_X[known, column] = np.array(codes)[training_X[known, column].astype(np.intp)]
    seen = np.count_nonzero(np.isin(as_bytes(batch.X[rows]), as_bytes(training_X)))
    return (
        f"{seen:,} of its rows coincide with your own points, and may not be new." if seen else ""
    )


def _label_column(table: Table, schema: Schema, features: Sequence[int]) -> Column | None:
    """Find the column of true labels, if there is exactly one."""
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


NOT_CLASSIFIED = "missing value"
HEADING = "prediction"
BY_CHANCE = "The bounds below are our certificate's, and a count can pass them a little by chance."
# The score lists up to this many new classes one by one, and puts the rest on one line.
MAX_NEW_CLASSES = 10

_UNIT_SIGN = re.compile("[$€£¥₹%]")


@dataclass(frozen=True, eq=False)
class TableScore:
    """How the answers compare with a table's own labels.

    Attributes:
        names: The true classes: the model's, and then any that it does not know.
        confusion: A row for each of those, and a column for each answer and then for none.
    """

    model: CertifiedModel = field(repr=False)
    names: tuple[str, ...]
    confusion: Ints
    notes: tuple[str, ...]

    @property
    def right(self) -> Ints:
        """The right answers in each class."""
        right = self.confusion[:, :-1].diagonal()
        return np.pad(right, (0, len(self.names) - len(right)))

    @property
    def wrong(self) -> Ints:
        """The wrong answers in each class."""
        wrong: Ints = self.confusion[:, :-1].sum(axis=1) - self.right
        return wrong

    @property
    def summary(self) -> str:
        rows = int(self.confusion.sum())
        wrong = int(self.wrong.sum())
        found = (
            f"Of {counted(rows, 'labelled row')}, {wrong:,} got a wrong label "
            f"({three_digit_percent(wrong / rows)}), and {self.right.sum():,} the right one."
        )
        return joined(found, *self.notes)

    def cells(self) -> list[list[str]]:
        """Return the headings, and then each true class's answers beside its bound."""
        names = self.model.schema.classes
        certificate = self.model.certificate
        table = [["true class", *(f"as {name}" for name in names), "no answer", "wrong", "bound"]]
        bounds = certificate.wrong_by_class if certificate else {}
        for name, counts, wrong in zip(
            self.names, self.confusion.tolist(), self.wrong, strict=True
        ):
            share = f"{wrong / sum(counts):.1%}" if any(counts) else "-"
            bound = limit(certificate, bounds[name]) if certificate and name in bounds else "none"
            table.append([name, *(f"{count:,}" for count in counts), share, bound])
        return table

    def fields(self, unknown: str) -> dict[str, Any]:
        names = self.model.schema.classes
        rows = int(self.confusion.sum())
        table = dict(zip(self.names, self.confusion.tolist(), strict=True))
        return {
            "rows": rows,
            "wrong": int(self.wrong.sum()) / rows,
            "right": int(self.right.sum()) / rows,
            "wrong_by_class": {
                name: wrong / sum(counts) if any(counts) else None
                for (name, counts), wrong in zip(table.items(), self.wrong.tolist(), strict=True)
            },
            "confusion": {
                name: dict(zip((*names, unknown), counts, strict=True))
                for name, counts in table.items()
            },
        }


@dataclass(frozen=True, eq=False)
class Classified:
    """A table, and an answer for each of its rows.

    Attributes:
        columns: The table's columns, with the features read as the model reads them.
        answers: A class name, `unknown` or `missing` for each row.
        counts: The rows by answer: each class, `unknown`, and `missing` if it occurs.
        unknown: The answer where the classifier gives none, unlike any class name.
        missing: The answer for a row that lacks a feature, unlike any class name.
        notes: Short sentences on what was assumed.
        score: How the answers compare with the table's own labels, if it has any.
        checked: The rows that were declined, and whether the table refutes the guarantee.
    """

    model: CertifiedModel = field(repr=False)
    table: Table = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)
    answers: tuple[str, ...] = field(repr=False)
    counts: dict[str, int]
    unknown: str
    missing: str
    notes: tuple[str, ...]
    score: TableScore | None
    checked: Checked = field(repr=False)

    @property
    def is_covered(self) -> bool:
        """Whether there is a guarantee, and nothing shows that it fails for these rows."""
        return self.model.bound is not None and not self.checked.refuted

    @property
    def warnings(self) -> list[str]:
        """The line of the summary that denies the guarantee, and any refutations after it."""
        if self.checked.refuted:
            return ["There is no guarantee for these answers.", *self.checked.refuted]
        return [] if self.is_covered else [self.model.promise.statement]

    @property
    def summary(self) -> list[str]:
        """The counts, and what is promised of them."""
        counts = [f"{answer} ({count:,})" for answer, count in self.counts.items()]
        lines = [f"New table: {note}" for note in self.notes]
        lines.append(f"Answers for {counted(len(self.answers), 'row')}: {listed(counts)}.")
        promise = self.model.promise
        if self.checked.refuted:
            lines += self.warnings
        elif self.is_covered:
            lines += [promise.statement, "That is for rows from the same source."]
            lines += promise.small_print
        else:
            lines += [promise.statement, *promise.small_print]
        if self.score:
            lines.append(joined(self.score.summary, BY_CHANCE if self.is_covered else ""))
        return lines

    def fields(self) -> dict[str, Any]:
        return {
            "features": self.model.features,
            "classes": self.model.schema.classes,
            "guarantee": self.model.promise.guarantee,
            "certificate": self.model.certificate and asdict(self.model.certificate),
            "caveats": self.model.promise.caveats,
            "unknown": self.unknown,
            "predictions": [None if answer == self.missing else answer for answer in self.answers],
            "lines": self.table.lines.tolist(),
            "counts": self.counts,
            "declined": [row._asdict() for row in self.checked.declined],
            "refuted": self.checked.refuted,
            "score": self.score and self.score.fields(self.unknown),
        }

    def csv_text(self) -> str:
        """Write the table with the answers in a last column."""
        cells = {answer: name_cell(answer) for answer in self.counts}
        # Left unmarked, since it does stand for a missing label.
        cells[self.unknown] = self.unknown
        return csv_text(
            [
                *self.table.names,
                unlike(self.table.names, HEADING, self.model.method.title),
            ],
            [
                *(output_cells(column, self.table.lines) for column in self.columns),
                (cells[answer] for answer in self.answers),
            ],
        )


def classify_table(
    model: CertifiedModel, table: Table, training: Prepared | None = None
) -> Classified:
    """Answer for every row. Any that are among the `training` rows are said not to be new.

    Raises:
        TableError: If the features cannot be found, or no row has them all.
    """
    class_names = model.schema.classes
    new = new_rows(table, model)
    checked = new.checked
    notes = list(new.notes)
    unknown = model.unknown
    missing = unlike(class_names, NOT_CLASSIFIED, "not classified")
    words = {**dict(enumerate(class_names)), UNKNOWN: unknown}
    rows = zip(checked.answers.tolist(), checked.batch.usable.tolist(), strict=True)
    answers = tuple(words[answer] if usable else missing for answer, usable in rows)
    if unknown != NO_ANSWER:
        notes.append(f"A class is named {quoted(NO_ANSWER)}, so no answer is {quoted(unknown)}.")
    counts = dict.fromkeys(words.values(), 0) | Counter(answers)
    score = _score(model, new, training)
    return Classified(
        model, table, new.columns, answers, counts, unknown, missing, tuple(notes), score, checked
    )


def _score(model: CertifiedModel, new: NewRows, training: Prepared | None) -> TableScore | None:
    """Compare the answers with the table's own labels, if it has any."""
    checked = new.checked
    scored = new.scored
    if checked.truth is None or not scored.any():
        return None
    new_classes = checked.truth.strangers
    classes = model.schema.classes
    names = (*classes, *new_classes[:MAX_NEW_CLASSES])
    if len(new_classes) > MAX_NEW_CLASSES:
        names += (unlike(names, "other new classes", "together"),)
    y = np.minimum(checked.truth.y[scored], len(names) - 1)
    confusion = np.zeros((len(names), len(classes) + 1), np.intp)
    # UNKNOWN is −1, which is the last column.
    np.add.at(confusion, (y, checked.answers[scored]), 1)

    notes = [overlap_note(checked.batch, scored, training) if training else "", new.left_out_note]
    if new_classes:
        unknown = listed_names(new_classes)
        notes.append(f"The model does not know {unknown}, so any answer to such a row is wrong.")
    return TableScore(model, names, confusion, tuple(filter(None, notes)))


def output_cells(column: Column, lines: Ints) -> Iterable[str]:
    """Keep cells as written, but give numbers the decimal point that goes with commas."""
    trusted = column.numeric and not feature_of("", column, lines).doubt
    for text, value in zip(column.texts, column.numbers.tolist(), strict=True):
        if math.isnan(value) or not is_number(text):
            # A missing value such as NA stays one.
            yield text_cell(unmarked(text)) if is_word(text) or text.startswith("-") else text
        elif not trusted or _UNIT_SIGN.search(text):
            yield quoted_cell(text)
        else:
            yield text if is_plain_number(text) and float(text) == value else number_name(value)

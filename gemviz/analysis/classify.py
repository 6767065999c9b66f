"""Labelling the rows of a new table with a fitted classifier."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from gemviz.analysis.fit import FitResult
from gemviz.analysis.prepare import (
    Prepared,
    check_numbers,
    check_sizes,
    has_gaps,
    missing_value_note,
)
from gemviz.errors import TableError
from gemviz.files.exports import csv_text, name_cell, quoted_cell, text_cell
from gemviz.files.tables.cells import folded, is_plain_number, is_word, unmarked
from gemviz.files.tables.matching import TrainingColumns, match_features
from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.files.tables.roles import feature_of
from gemviz.files.tables.table import Column, Table
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Floats, Mask
from gemviz.model.dataset import Dataset
from gemviz.model.wording import counted, listed, listed_names, number_name, quoted

NO_ANSWER = "unknown"
NOT_CLASSIFIED = "missing value"
HEADING = "prediction"

_UNIT_SIGN = re.compile("[$€£¥₹%]")


@dataclass(frozen=True, eq=False)
class Classified:
    """A table, and an answer for each of its rows.

    Attributes:
        answers: A class name, `unknown` or `missing` for each row.
        counts: The rows by answer: both classes, `unknown`, and `missing` if it occurs.
        unknown: The answer where the classifier gives none, unlike any class name.
        missing: The answer for a row that lacks a feature, unlike any class name.
        notes: Short sentences on what was assumed.
    """

    result: FitResult = field(repr=False)
    table: Table = field(repr=False)
    answers: tuple[str, ...] = field(repr=False)
    counts: dict[str, int]
    unknown: str
    missing: str
    notes: tuple[str, ...]

    @property
    def summary(self) -> list[str]:
        """The counts, and what is promised of them."""
        counts = [f"{answer} ({count:,})" for answer, count in self.counts.items()]
        return [
            *(f"New table: {note}" for note in self.notes),
            f"Answers for {counted(len(self.answers), 'row')}: {listed(counts)}.",
            self.result.guarantee.statement,
            "That is for rows from the same source.",
            *self.result.small_print,
        ]

    def fields(self) -> dict[str, Any]:
        return {
            **self.result.guarantee_fields(),
            "unknown": self.unknown,
            "predictions": [None if answer == self.missing else answer for answer in self.answers],
            "lines": self.table.lines.tolist(),
            "counts": self.counts,
        }

    def csv_text(self) -> str:
        """Write the table with the answers in a last column."""
        cells = {answer: name_cell(answer) for answer in self.counts}
        # Left unmarked, since it does stand for a missing label.
        cells[self.unknown] = self.unknown
        return csv_text(
            [
                *self.table.names,
                _unlike(self.table.names, HEADING, self.result.recipe.method.title),
            ],
            [*map(_cells, self.table.columns), (cells[answer] for answer in self.answers)],
        )


def classify_table(result: FitResult, table: Table) -> Classified:
    """Answer for every row.

    Raises:
        TableError: If the features cannot be found, or no row has them all.
    """
    class_names = result.points.class_names
    X, usable, notes = features_in(table, result.data)
    unknown = _unlike(class_names, NO_ANSWER, "no answer")
    missing = _unlike(class_names, NOT_CLASSIFIED, "not classified")
    words = {**dict(enumerate(class_names)), UNKNOWN: unknown}
    predictions = iter(result.fit.predict(X[usable]).tolist())
    answers = tuple(words[next(predictions)] if filled else missing for filled in usable.tolist())

    if unknown != NO_ANSWER:
        notes.append(f"A class is named {quoted(NO_ANSWER)}, so no answer is {quoted(unknown)}.")
    counts = dict.fromkeys(words.values(), 0) | Counter(answers)
    return Classified(result, table, answers, counts, unknown, missing, tuple(filter(None, notes)))


def features_in(table: Table, data: Prepared) -> tuple[Floats, Mask, list[str]]:
    """Find the features of `data` in a new table. Return them, its complete rows, and notes.

    Raises:
        TableError: If the features cannot be found, or no row has them all.
    """
    points, whole = data.points, data.whole
    # With the training table's layout, more tables without a header can be matched.
    layout = TrainingColumns(whole.column_names, whole.label.name)
    from_table = whole.label_position is not None
    columns, matching_note = match_features(
        table, points.feature_names, points.class_names, layout if from_table else None
    )
    features = [feature_of(table, index) for index in columns]
    X = np.column_stack([table.columns[index].numbers for index in columns])
    usable = ~has_gaps(X)
    if not usable.any():
        names = [feature.name for feature in features]
        raise TableError(f"No row of the new table has a number in each of {listed_names(names)}.")
    check_numbers(features)
    check_sizes(features, X[usable], table.lines[usable])
    notes = [*table.notes, matching_note, *(feature.note for feature in features)]
    notes.append(missing_value_note("Could not classify", features, table.lines[~usable].tolist()))
    return X, usable, notes


def table_to_classify(path: Path, points: Dataset, reading: Reading = GUESSED) -> Table:
    """Read every row of a table, for a classifier of `points` that were read by `reading`."""
    # Imported on first use, since the window's first view needs no reader.
    from gemviz.files.tables.reader import read_table

    # The habits of whoever wrote the training table carry over, but not the places within it.
    reading = replace(reading, header=None, sheet=None, every_row=True)
    return read_table(path, reading, single_column=len(points.features) == 1)


def _unlike(names: Sequence[str], word: str, remark: str) -> str:
    while folded(word) in map(folded, names):
        word += f" ({remark})"
    return word


def _cells(column: Column) -> Iterable[str]:
    """Keep cells as written, but give numbers the decimal point that goes with commas."""
    trusted = column.numeric and not column.doubt
    for text, value in zip(column.texts, column.numbers.tolist(), strict=True):
        if math.isnan(value):
            # A missing value such as NA stays one.
            yield text_cell(unmarked(text)) if is_word(text) or text.startswith("-") else text
        elif not trusted or _UNIT_SIGN.search(text):
            yield quoted_cell(text)
        else:
            yield text if is_plain_number(text) and float(text) == value else number_name(value)

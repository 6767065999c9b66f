"""Labelling the rows of a new table with a fitted classifier."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from gemviz.files.csv_text import csv_text, name_cell, quoted_cell, text_cell
from gemviz.files.errors import TableError
from gemviz.files.tables.cells import folded, is_plain_number, is_word
from gemviz.files.tables.matching import TrainingColumns, match_features
from gemviz.files.tables.table import Column, Table, number_name
from gemviz.files.tables.text_mark import unmarked
from gemviz.files.tables.usable import check_numbers, check_sizes, missing_value_note
from gemviz.files.tables.wording import listed_names, quoted
from gemviz.model import UNKNOWN, GemFit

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

    table: Table = field(repr=False)
    answers: tuple[str, ...] = field(repr=False)
    counts: dict[str, int]
    unknown: str
    missing: str
    notes: tuple[str, ...]

    def csv_text(self) -> str:
        """Write the table with the answers in a last column."""
        cells = {answer: name_cell(answer) for answer in self.counts}
        # Left unmarked, since it does stand for a missing label.
        cells[self.unknown] = self.unknown
        return csv_text(
            [*self.table.names, _unlike(self.table.names, HEADING, "GEM")],
            [*map(_cells, self.table.columns), (cells[answer] for answer in self.answers)],
        )


def classify_table(
    table: Table,
    feature_names: Sequence[str],
    fit: GemFit,
    class_names: Sequence[str],
    training: TrainingColumns | None = None,
) -> Classified:
    """Answer for every row. With `training`, more tables without a header can be matched.

    Raises:
        TableError: If the features cannot be found, or no row has them all.
    """
    features, matching_note = match_features(table, feature_names, class_names, training)
    X = np.column_stack([table.columns[index].numbers for index in features])
    usable = np.isnan(X).sum(axis=1) == 0
    if not usable.any():
        names = [table.names[index] for index in features]
        raise TableError(f"No row of the new table has a number in each of {listed_names(names)}.")
    check_numbers(table, features)
    check_sizes(table, features, X, usable)

    unknown = _unlike(class_names, NO_ANSWER, "no answer")
    missing = _unlike(class_names, NOT_CLASSIFIED, "not classified")
    words = {0: class_names[0], 1: class_names[1], UNKNOWN: unknown}
    predictions = iter(fit.predict(X[usable]).tolist())
    answers = tuple(words[next(predictions)] if whole else missing for whole in usable.tolist())
    notes = [*table.notes, matching_note, *(table.columns[index].note for index in features)]
    notes.append(missing_value_note("Could not classify", table, features, ~usable))
    if unknown != NO_ANSWER:
        notes.append(f"A class is named {quoted(NO_ANSWER)}, so no answer is {quoted(unknown)}.")
    counts = dict.fromkeys(words.values(), 0) | Counter(answers)
    return Classified(table, answers, counts, unknown, missing, tuple(filter(None, notes)))


def _unlike(names: Sequence[str], word: str, remark: str) -> str:
    while folded(word) in map(folded, names):
        word += f" ({remark})"
    return word


def _cells(column: Column) -> Iterable[str]:
    """Keep cells as written, but give numbers the decimal point that goes with commas."""
    trusted = column.numeric and not column.doubt
    for text, value in zip(column.texts.tolist(), column.numbers.tolist(), strict=True):
        if math.isnan(value):
            # A missing value such as NA stays one.
            yield text_cell(unmarked(text)) if is_word(text) or text.startswith("-") else text
        elif not trusted or _UNIT_SIGN.search(text):
            yield quoted_cell(text)
        else:
            yield text if is_plain_number(text) and float(text) == value else number_name(value)

"""Labelling the rows of a new table with a fitted classifier."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from gemviz.analysis.new_rows import new_rows, overlap_note
from gemviz.errors import TableError
from gemviz.files.exports import csv_text, name_cell, quoted_cell, text_cell
from gemviz.files.tables.table import Table
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Ints
from gemviz.model.by_class import limit
from gemviz.model.certified import NO_ANSWER, CertifiedModel, unlike
from gemviz.model.data.cells import is_number, is_plain_number, is_word, unmarked
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.schema import feature_of
from gemviz.model.wording import counted, joined, listed, number_name, quoted, three_digit_percent

NOT_CLASSIFIED = "missing value"
HEADING = "prediction"

_UNIT_SIGN = re.compile("[$€£¥₹%]")


@dataclass(frozen=True, eq=False)
class Score:
    """`confusion` has a row for each true class, and a column for each answer and then for none."""

    model: CertifiedModel = field(repr=False)
    confusion: Ints
    notes: tuple[str, ...]

    @property
    def wrong(self) -> Ints:
        """The wrong answers in each class."""
        wrong: Ints = self.confusion[:, :-1].sum(axis=1) - self.confusion.diagonal()
        return wrong

    @property
    def summary(self) -> str:
        rows, wrong = int(self.confusion.sum()), int(self.wrong.sum())
        found = (
            f"Of {counted(rows, 'labelled row')}, {wrong:,} got a wrong label "
            f"({three_digit_percent(wrong / rows)}), and {self.confusion.trace():,} the right one."
        )
        bounds = "The bounds are our certificate's, and a count can pass them by chance."
        return joined(found, *self.notes, bounds)

    def cells(self) -> list[list[str]]:
        """Return the headings, and then each true class's answers beside its bound."""
        names, certificate = self.model.schema.classes, self.model.certificate
        table = [["true class", *(f"as {name}" for name in names), "no answer", "wrong", "bound"]]
        for name, counts, wrong in zip(names, self.confusion.tolist(), self.wrong, strict=True):
            share = f"{wrong / sum(counts):.1%}" if any(counts) else "-"
            bound = limit(certificate, certificate.wrong_by_class[name])
            table.append([name, *(f"{count:,}" for count in counts), share, bound])
        return table

    def fields(self, unknown: str) -> dict[str, Any]:
        names, rows = self.model.schema.classes, int(self.confusion.sum())
        table = dict(zip(names, self.confusion.tolist(), strict=True))
        return {
            "rows": rows,
            "wrong": int(self.wrong.sum()) / rows,
            "right": int(self.confusion.trace()) / rows,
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
        columns: The table's, with each feature's read as the model reads it.
        answers: A class name, `unknown` or `missing` for each row.
        counts: The rows by answer: each class, `unknown`, and `missing` if it occurs.
        unknown: The answer where the classifier gives none, unlike any class name.
        missing: The answer for a row that lacks a feature, unlike any class name.
        notes: Short sentences on what was assumed.
        score: How the answers compare with the table's own labels, if it has any.
    """

    model: CertifiedModel = field(repr=False)
    table: Table = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)
    answers: tuple[str, ...] = field(repr=False)
    counts: dict[str, int]
    unknown: str
    missing: str
    notes: tuple[str, ...]
    score: Score | None

    @property
    def summary(self) -> list[str]:
        """The counts, and what is promised of them."""
        counts = [f"{answer} ({count:,})" for answer, count in self.counts.items()]
        return [
            *(f"New table: {note}" for note in self.notes),
            f"Answers for {counted(len(self.answers), 'row')}: {listed(counts)}.",
            self.model.promise.statement,
            "That is for rows from the same source.",
            *self.model.promise.small_print,
            *([self.score.summary] if self.score else []),
        ]

    def fields(self) -> dict[str, Any]:
        return {
            "features": self.model.features,
            "classes": self.model.schema.classes,
            "guarantee": self.model.promise.guarantee,
            "certificate": asdict(self.model.certificate),
            "caveats": self.model.promise.caveats,
            "unknown": self.unknown,
            "predictions": [None if answer == self.missing else answer for answer in self.answers],
            "lines": self.table.lines.tolist(),
            "counts": self.counts,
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
                *(_cells(column, self.table.lines) for column in self.columns),
                (cells[answer] for answer in self.answers),
            ],
        )


def classify_table(
    model: CertifiedModel, table: Table, training: Dataset | None = None
) -> Classified:
    """Answer for every row. Any that are among the `training` rows are said not to be new.

    Raises:
        TableError: If the features cannot be found, or no row has them all.
    """
    class_names = model.schema.classes
    new = new_rows(table, model.schema, model.encoding)
    usable, notes = new.usable, [*new.notes]
    unknown = model.unknown
    missing = unlike(class_names, NOT_CLASSIFIED, "not classified")
    words = {**dict(enumerate(class_names)), UNKNOWN: unknown}
    try:
        labels = model.answers(new.X[usable])
    except ValueError as error:
        raise TableError(f"Its values are out of the classifier's range: {error}.") from None
    predictions = iter(labels.tolist())
    answers = tuple(words[next(predictions)] if filled else missing for filled in usable.tolist())

    if unknown != NO_ANSWER:
        notes.append(f"A class is named {quoted(NO_ANSWER)}, so no answer is {quoted(unknown)}.")
    counts = dict.fromkeys(words.values(), 0) | Counter(answers)
    score = None
    if new.truth and (scored := new.scored).any():
        confusion = np.zeros((len(class_names), len(class_names) + 1), np.intp)
        # UNKNOWN is −1, which is the last column.
        np.add.at(confusion, (new.truth.y[scored], labels[scored[usable]]), 1)
        remarks = (
            "" if training is None else overlap_note(new.X[scored], training),
            new.left_out_note,
        )
        score = Score(model, confusion, tuple(filter(None, remarks)))
    elif new.truth and new.truth.strangers:
        notes.append("Its labels are none of the classifier's classes, so it was not scored.")
    return Classified(
        model, table, new.columns, answers, counts, unknown, missing, tuple(notes), score
    )


def _cells(column: Column, lines: Ints) -> Iterable[str]:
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

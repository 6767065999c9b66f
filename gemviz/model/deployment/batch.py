"""New rows: how a classifier reads them, which it declines, and whether they refute its bound.

The guarantee is about rows from the training table's source. Our two exact tests can show that a
batch is from another: by its rows, or by its labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from gemviz.model.arrays import UNKNOWN, Floats, Ints, Mask
from gemviz.model.data.columns import NO_CLASS, Column, tidy
from gemviz.model.data.dataset import REST
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.familiar import Familiar, Oddity
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import UNSEEN, Feature, Schema, codes_among
from gemviz.model.methods.classifier import Predictor
from gemviz.model.wording import (
    counted,
    listed_lines,
    listed_names,
    percent_rounded_up,
    quoted,
    three_digit_percent,
)


@dataclass(frozen=True, eq=False)
class Intake:
    """The `schema` reads cells, `familiar` judges them, and the `encoding` makes them coordinates.

    A model of gemviz 0.2.0 does not know what is familiar.
    """

    schema: Schema
    encoding: Encoding | None
    familiar: Familiar | None

    @staticmethod
    def of(data: Prepared) -> "Intake":
        """Keep no cell of the table but the categories that have a code."""
        schema = data.schema
        encoding = data.encoding
        coded = encoding.categories if encoding else {}
        features = tuple(
            _bare(feature, tuple(feature.categories[code] for code in coded.get(column, ())))
            for column, feature in enumerate(schema.features)
        )
        if encoding:
            fills = encoding.fills.copy()
            for column, codes in coded.items():
                fills[column] = codes.index(int(fills[column]))
            renumbered = {column: tuple(range(len(codes))) for column, codes in coded.items()}
            encoding = replace(encoding, fills=fills, categories=renumbered)
        label = replace(_bare(schema.label, ()), value_type=schema.label_type)
        return Intake(replace(schema, features=features, label=label), encoding, data.familiar)

    def usable(self, X: Floats) -> Mask:
        """Mark the rows that have enough values: one if gaps can be filled, and else all."""
        known = ~np.isnan(X)
        return np.asarray(known.any(axis=1) if self.encoding else known.all(axis=1))

    def coordinates(self, X: Floats) -> Floats:
        return self.encoding.apply(X) if self.encoding else X

    def blocks(self, X: Floats) -> list[Floats]:
        """Cut rows into blocks whose coordinates take little memory."""
        return self.encoding.blocks(X) if self.encoding else [X]


def _bare(feature: Feature, categories: tuple[str, ...]) -> Feature:
    """Keep only what is needed to read new cells of a feature."""
    kind = "category" if categories else feature.kind
    return Feature(
        feature.name, kind, categories, spelling=feature.spelling, is_flag=feature.is_flag
    )


# The highest probability that each test refutes a guarantee that holds.
FALSE_REFUTATION_RATE = 0.001
# In a huge batch, a smaller excess of unfamiliar rows is real but harmless.
HARMLESS_EXCESS = 0.01
MAX_COLUMNS_NAMED = 5
# Whoever has no label yet may write one of these.
PLACEHOLDERS = ("unknown", "none", "missing", "tbd")

REASONS = {
    Oddity.FAR_NUMBER: "a number far outside the range that the model learned from",
    Oddity.GAP: "a gap, and the model learned from none",
    Oddity.NEW_CATEGORY: "a category that the model did not learn from",
}


class Declined(NamedTuple):
    """A row that gets no answer, with the first `column` that is unfamiliar, and what it holds."""

    line: int
    column: str
    reason: str


class Batch:
    """New rows, read as a classifier's own table was.

    Attributes:
        X: Numbers, and indices into each feature's categories. NaN is a gap.
        found: The features, with the words and notes that these rows gave.
        usable: Marks the rows that have enough values to be classified.

    Raises:
        TableError: If a feature of numbers gets words, or numbers that read two ways.
    """

    def __init__(
        self, intake: Intake, columns: Sequence[Column], lines: Ints | None = None
    ) -> None:
        self._intake = intake
        self.lines = np.arange(len(columns[0])) + 1 if lines is None else lines
        self.X, self.found = intake.schema.read(columns, self.lines)
        self.usable = intake.usable(self.X)
        self._oddities = np.zeros(self.X.shape, np.int8)
        if intake.familiar:
            self._oddities[self.usable] = intake.familiar.oddities(
                self.X[self.usable], intake.encoding
            )

    @cached_property
    def is_declined(self) -> Mask:
        familiar = self._intake.familiar
        return np.asarray(self._oddities.any(axis=1)) & bool(familiar and familiar.declines)

    def answers(self, predictor: Predictor) -> Ints:
        """Return a class or UNKNOWN for each row."""
        answers = np.full(len(self.X), UNKNOWN)
        asked = self.usable & ~self.is_declined
        if asked.any():
            blocks = map(self._intake.coordinates, self._intake.blocks(self.X[asked]))
            answers[asked] = np.concatenate([predictor.predict(block) for block in blocks])
        return answers

    @property
    def declined(self) -> list[Declined]:
        rows = np.flatnonzero(self.is_declined)
        columns = (self._oddities[rows] > 0).argmax(axis=1)
        names = self._intake.schema.feature_names
        return [
            Declined(int(self.lines[row]), names[column], REASONS[self._oddities[row, column]])
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
        ]

    @property
    def declined_notes(self) -> list[str]:
        """Say why rows got no answer, for the columns that turned most of them away."""
        if not self.is_declined.any():
            return []
        notes = []
        for column in self._odd_columns[:MAX_COLUMNS_NAMED]:
            name = quoted(self.found[column].name)
            for oddity, reason in REASONS.items():
                lines = self.lines[self._oddities[:, column] == oddity].tolist()
                if lines:
                    rows = f"{counted(len(lines), 'row')} ({listed_lines(lines)})"
                    notes.append(f"Gave no answer for {rows}: {name} has {reason}.")
        return notes

    def refutation(self, independent: Mask | None = None) -> str:
        """Say so if far more of the `independent` rows are unfamiliar than of the fitted ones."""
        familiar = self._intake.familiar
        tested = self.usable if independent is None else self.usable & independent
        rows = int(tested.sum())
        odd = int(self._oddities[tested].any(axis=1).sum())
        if not (familiar and familiar.rows and odd):
            return ""
        if odd / rows <= familiar.odd_rows / familiar.rows + HARMLESS_EXCESS:
            return ""
        if fisher_p_value(odd, rows, familiar.odd_rows, familiar.rows) >= FALSE_REFUTATION_RATE:
            return ""
        names = listed_names([self.found[column].name for column in self._odd_columns])
        return (
            f"These rows are not from the training table's source, so the guarantee does not cover "
            f"them: {odd:,} of {rows:,} are unfamiliar in {names}, against {familiar.odd_rows:,} "
            f"of its own {familiar.rows:,}."
        )

    @property
    def _odd_columns(self) -> list[int]:
        """The columns that have unfamiliar cells, those with most first."""
        counts = np.count_nonzero(self._oddities, axis=0)
        columns: list[int] = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return columns


def fisher_p_value(odd: int, rows: int, old_odd: int, old_rows: int) -> float:
    """Return the chance that the new rows get so many of all the odd ones, if the two are alike."""

    def log_choose(n: int, k: Ints) -> Floats:
        log: Floats = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
        return log

    all_odd = odd + old_odd
    counts = np.arange(odd, min(all_odd, rows) + 1)
    ways = log_choose(rows, counts) + log_choose(old_rows, all_odd - counts)
    return float(np.exp(ways - log_choose(rows + old_rows, np.array(all_odd))).sum())


class Truth(NamedTuple):
    """The true classes of new rows.

    Attributes:
        y: Indices into the classifier's classes and then the `strangers`. NO_CLASS marks a row
            without a label, or of a class that was left out on purpose.
        strangers: The classes that the training table lacks. Any answer to them is wrong.
    """

    y: Ints
    strangers: tuple[str, ...]

    @staticmethod
    def of(column: Column, schema: Schema) -> "Truth":
        own = schema.classes
        known = schema.known_classes
        rest = own.index(REST) if REST in own and REST not in known else NO_CLASS
        labels = dict.fromkeys(known, rest) | {name: label for label, name in enumerate(own)}
        codes = codes_among(list(labels), schema.label, column)
        y = np.full(len(codes), NO_CLASS)
        y[codes >= 0] = np.array(list(labels.values()))[codes[codes >= 0].astype(np.intp)]

        texts = np.array(list(map(tidy, column.texts_at(codes == UNSEEN))), object)
        is_label = np.array([text.casefold() not in PLACEHOLDERS for text in texts], np.bool_)
        rows = np.flatnonzero(codes == UNSEEN)[is_label]
        if rest != NO_CLASS:
            y[rows] = rest
            return Truth(y, ())
        strangers, index = np.unique(texts[is_label], return_inverse=True)
        y[rows] = len(own) + index
        return Truth(y, tuple(strangers.tolist()))


def refutation_by_labels(wrong: int, rows: int, bound: float, subject: str = "labelled") -> str:
    """Say so if more rows got a wrong answer than the `bound` and chance allow."""
    if not wrong or special.bdtrc(wrong - 1, rows, bound) >= FALSE_REFUTATION_RATE:
        return ""
    return (
        f"The labels refute the bound of {percent_rounded_up(bound)}: {wrong:,} of {rows:,} "
        f"{subject} rows got a wrong answer ({three_digit_percent(wrong / rows)}), which is more "
        "than chance allows. They are not from the training table's source."
    )

"""A classifier to take away: from a table's columns to answers, with what is promised of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.certificate import Certificate
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.frames import columns_of
from gemviz.model.data.schema import Schema, find_by_name
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.method import Method, Predictor
from gemviz.model.wording import folded

NO_ANSWER = "unknown"


@dataclass(frozen=True)
class Promise:
    """The guarantee in the JSON's numbers, and in words. Each caveat has a `name` and a `text`."""

    guarantee: dict[str, float | bool]
    certificate: Certificate
    caveats: tuple[dict[str, str], ...]
    setting: str
    statement: str
    small_print: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class CertifiedModel:
    """What `gemviz.load_model` returns. docs/python.md lists the members that are supported."""

    schema: Schema
    encoding: Encoding | None
    method: Method
    predictor: Predictor
    promise: Promise

    @property
    def features(self) -> tuple[str, ...]:
        return self.schema.feature_names

    @property
    def classes(self) -> tuple[str | int | float | bool, ...]:
        """The labels, of the type that they had in the training table."""
        return self.schema.typed_classes

    @property
    def unknown(self) -> str:
        """The word for no answer: "unknown", unless a class has that name."""
        return unlike(self.schema.classes, NO_ANSWER, "no answer")

    @property
    def bound(self) -> float:
        return self.promise.guarantee["bound"]

    @property
    def certificate(self) -> Certificate:
        """Its classes are given by name, as in the JSON."""
        return self.promise.certificate

    @property
    def statement(self) -> str:
        """The guarantee in words, with every caveat."""
        return " ".join((self.promise.statement, *self.promise.small_print))

    def predict(self, X: Any) -> NDArray[Any]:
        """Return one of `classes`, or `unknown`, for each row of `X`.

        The cells are read as the training table's were, so the answers are `gemviz predict`'s.

        Args:
            X: A data frame, whose columns are found by name, or rows of the `features` in order.

        Raises:
            ValueError: If a feature is absent, or a feature of numbers gets words.
        """
        columns = columns_of(X)
        if hasattr(X, "columns"):
            columns = [columns[index] for index in find_by_name(self.features, columns)]
        elif len(columns) != len(self.features):
            raise ValueError(f"X must have {len(self.features)} features, got {len(columns)}")
        rows = self.schema.read(columns, np.arange(len(columns[0])) + 1).X
        answers = (*self.classes, self.unknown)
        all_text = all(isinstance(answer, str) for answer in answers)
        # UNKNOWN is −1, which is the last answer.
        return np.array(answers, None if all_text else object)[self.answers(rows)]

    def answers(self, rows: Floats) -> Ints:
        """Return an index into `classes`, or UNKNOWN, for each row that the schema has read."""
        return answers_for(rows, self.encoding, self.predictor)

    def __repr__(self) -> str:
        return f"{self.promise.setting}. {self.statement}"


def usable_rows(rows: Floats, encoding: Encoding | None) -> Mask:
    """Mark the rows that have enough values: one if gaps can be filled, and else all."""
    known = ~np.isnan(rows)
    return np.asarray(known.any(axis=1) if encoding else known.all(axis=1))


def answers_for(rows: Floats, encoding: Encoding | None, predictor: Predictor) -> Ints:
    """Classify rows that a schema has read. Those without enough values get no answer."""
    answers = np.full(len(rows), UNKNOWN)
    usable = usable_rows(rows, encoding)
    if usable.any():
        blocks = map(encoding.apply, encoding.blocks(rows[usable])) if encoding else [rows[usable]]
        answers[usable] = np.concatenate([predictor.predict(block) for block in blocks])
    return answers


def unlike(names: Sequence[str], word: str, remark: str) -> str:
    """Return `word`, with a remark added if it could be taken for one of the `names`."""
    while folded(word) in map(folded, names):
        word += f" ({remark})"
    return word

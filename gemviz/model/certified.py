"""A classifier to take away: from a table's columns to answers, with what is promised of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints, as_points
from gemviz.model.certificate import Certificate
from gemviz.model.data.dataset import Feature
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.frames import as_table
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.method import Method, Predictor
from gemviz.model.wording import folded, listed_names

NO_ANSWER = "unknown"


@dataclass(frozen=True)
class Schema:
    """What a new table is matched with.

    Attributes:
        features: The columns that the classifier reads.
        label: The heading of the true classes.
        columns: All the training table's headings, in order.
        from_table: Whether there was such a table.
        classes: The classifier's.
        known_classes: The training table's, some of which may have been merged or left out.
        decimal, missing: The decimal mark and the codes for a gap, if the user named them.
    """

    features: tuple[Feature, ...]
    label: str
    columns: tuple[str, ...]
    from_table: bool
    classes: tuple[str, ...]
    known_classes: tuple[str, ...]
    decimal: str | None = None
    missing: tuple[str, ...] | None = None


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
        return tuple(feature.name for feature in self.schema.features)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.schema.classes

    @property
    def unknown(self) -> str:
        """The word for no answer: "unknown", unless a class has that name."""
        return unlike(self.classes, NO_ANSWER, "no answer")

    @property
    def bound(self) -> float:
        return self.promise.guarantee["bound"]

    @property
    def certificate(self) -> Certificate:
        return self.promise.certificate

    @property
    def statement(self) -> str:
        """The guarantee in words, with every caveat."""
        return " ".join((self.promise.statement, *self.promise.small_print))

    def predict(self, X: Any) -> NDArray[np.str_]:
        """Return a class name, or `unknown`, for each row of `X`.

        A data frame's columns are found by name. An array's must be the `features`, in order.
        A row with nothing but gaps gets no answer.

        Raises:
            ValueError: If a feature is absent, or has a gap that the model cannot fill.
        """
        if hasattr(X, "columns"):
            if absent := [name for name in self.features if name not in X.columns]:
                raise ValueError(f"X must have the columns {listed_names(absent)}")
            X = X[list(self.features)]
        table = as_table(X, self.schema.features, self.schema.missing or ())
        if self.encoding is None:
            table = as_points(table)
        answers = np.where(np.isnan(table).all(axis=1), UNKNOWN, self.answers(table))
        return np.array([*self.classes, self.unknown])[answers]

    def __repr__(self) -> str:
        return f"{self.promise.setting}. {self.statement}"

    def answers(self, table: Floats) -> Ints:
        return self.predictor.predict(self.encoding.apply(table) if self.encoding else table)


def unlike(names: Sequence[str], word: str, remark: str) -> str:
    """Return `word`, with a remark added if it could be taken for one of the `names`."""
    while folded(word) in map(folded, names):
        word += f" ({remark})"
    return word

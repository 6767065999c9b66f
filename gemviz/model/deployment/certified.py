"""A classifier to take away: from a table's columns to answers, with what is promised of them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.errors import TableError
from gemviz.model.arrays import UNKNOWN, Ints, Mask
from gemviz.model.data.columns import NO_CLASS, Column
from gemviz.model.data.dependence import group_codes
from gemviz.model.data.frames import columns_of
from gemviz.model.data.schema import Schema, find_by_name, values_of
from gemviz.model.deployment.batch import Batch, Declined, Intake, Truth, refutation_by_labels
from gemviz.model.guarantee.certificate import Certificate
from gemviz.model.methods.base import Method
from gemviz.model.methods.classifier import Predictor
from gemviz.model.wording import folded, quoted

NO_ANSWER = "unknown"


@dataclass(frozen=True)
class Promise:
    """The guarantee in the JSON's numbers, and in words. Each caveat has a `name` and a `text`.

    If the guarantee is withheld, its `bound` is None, and so is the `certificate`.
    """

    guarantee: dict[str, Any]
    certificate: Certificate | None
    caveats: tuple[dict[str, str], ...]
    setting: str
    statement: str
    small_print: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Checked:
    """What became of a batch of new rows, as `CertifiedModel.check` gives it.

    Attributes:
        refuted: Why the guarantee does not cover the batch. It is empty if nothing shows that.
        notes: Why rows were declined, in a sentence for each column.
        declined: Each such row's `line`, `column` and `reason`. A frame's rows count from 1.
        answers: An index into the classes, or UNKNOWN, for each row.
        truth: The batch's own labels, if it has any.
    """

    refuted: tuple[str, ...]
    notes: tuple[str, ...]
    declined: list[Declined] = field(repr=False)
    answers: Ints = field(repr=False)
    batch: Batch = field(repr=False)
    truth: Truth | None = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class CertifiedModel:
    """What `gemviz.load_model` returns. docs/python.md lists the members that are supported."""

    intake: Intake
    method: Method
    predictor: Predictor
    promise: Promise

    @property
    def schema(self) -> Schema:
        return self.intake.schema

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
    def bound(self) -> float | None:
        """None if there is no guarantee. `statement` then says why."""
        bound: float | None = self.promise.guarantee["bound"]
        return bound

    @property
    def certificate(self) -> Certificate | None:
        """Its classes are given by name, as in the JSON."""
        return self.promise.certificate

    @property
    def statement(self) -> str:
        """The guarantee in words, with every caveat."""
        return " ".join((self.promise.statement, *self.promise.small_print))

    def predict(self, X: Any) -> NDArray[Any]:
        """Return one of `classes`, or `unknown`, for each row of `X`.

        The cells are read as the training table's were, so the answers are `gemviz predict`'s.
        Where that command exits with 3, this gives a UserWarning with the same reason.

        Args:
            X: A data frame, whose columns are found by name, or rows of the `features` in order.

        Raises:
            ValueError: If a feature is absent, or a feature of numbers gets words.
        """
        checked = self.check(X)
        for reason in (*self.promise.guarantee["withheld"], *checked.refuted):
            warnings.warn(reason, UserWarning, stacklevel=2)
        answers = (*self.classes, self.unknown)
        all_text = all(isinstance(answer, str) for answer in answers)
        # UNKNOWN is −1, which is the last answer.
        return np.array(answers, None if all_text else object)[checked.answers]

    def check(self, X: Any) -> Checked:
        """Say which rows of `X` are declined and why, and whether they refute the guarantee.

        `X` is as for `predict`. If a data frame has the label's column, its labels are tested too.
        """
        columns = columns_of(X)
        if hasattr(X, "columns"):
            features = [columns[index] for index in find_by_name(self.features, columns)]
            label = _column_named(self.schema.label.name, columns)
            return self.check_columns(features, None, label, columns)
        if len(columns) != len(self.features):
            raise ValueError(f"X must have {len(self.features)} features, got {len(columns)}")
        return self.check_columns(columns)

    def check_columns(
        self,
        features: Sequence[Column],
        lines: Ints | None = None,
        label: Column | None = None,
        table: Sequence[Column] = (),
    ) -> Checked:
        """Do as `check`, for the columns of the `features`. Any groups are found in the `table`."""
        batch = Batch(self.intake, features, lines)
        has_truth = label is not None and label not in features
        return check_batch(
            batch,
            batch.answers(self.predictor),
            self.schema,
            self.bound,
            self.promise.guarantee["bound_by_class"],
            label if has_truth else None,
            groups_among(table, self.schema),
        )

    def __repr__(self) -> str:
        return f"{self.promise.setting}. {self.statement}"


def check_batch(
    batch: Batch,
    answers: Ints,
    schema: Schema,
    bound: float | None,
    bound_by_class: Mapping[str, float],
    label: Column | None,
    groups: Column | None,
) -> Checked:
    """Test whether a batch refutes the bounds: by its rows, or by its `label` if it has one."""
    independent = _first_of_each_group(groups, len(answers))
    refuted = [batch.refutation(independent)]
    truth = None if label is None else Truth.of(label, schema)
    if truth is not None and bound is not None:
        tested = batch.usable & independent & (truth.y != NO_CLASS)
        y = truth.y[tested]
        is_wrong = (answers[tested] != UNKNOWN) & (answers[tested] != y)
        refuted.append(refutation_by_labels(int(is_wrong.sum()), len(y), bound))
        for name, own_bound in bound_by_class.items():
            own = is_wrong[y == schema.classes.index(name)]
            refuted.append(refutation_by_labels(int(own.sum()), len(own), own_bound, quoted(name)))
    notes = tuple(batch.declined_notes)
    return Checked(tuple(filter(None, refuted)), notes, batch.declined, answers, batch, truth)


def groups_among(table: Sequence[Column], schema: Schema) -> Column | None:
    """Find the column that made the training table's groups, if a new table has it too."""
    return _column_named(schema.group, table) if schema.group else None


def _first_of_each_group(groups: Column | None, rows: int) -> Mask:
    """Mark each group's first row: the tests need independent rows, and the bound is on groups."""
    if groups is None:
        return np.ones(rows, np.bool_)
    firsts = np.unique(group_codes(values_of(groups)), return_index=True)[1]
    return np.isin(np.arange(rows), firsts)


def _column_named(name: str, columns: Sequence[Column]) -> Column | None:
    try:
        return columns[find_by_name([name], columns)[0]]
    except TableError:
        return None


def unlike(names: Sequence[str], word: str, remark: str) -> str:
    """Return `word`, with a remark added if it could be taken for one of the `names`."""
    while folded(word) in map(folded, names):
        word += f" ({remark})"
    return word

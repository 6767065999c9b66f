"""Labelled rows, with their names and where they came from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.errors import TableError
from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.data.columns import NO_CLASS, TEXT, Column
from gemviz.model.data.dependence import is_copy_of_label
from gemviz.model.data.population import Population
from gemviz.model.data.schema import Feature, class_note, feature_of, named, values_of
from gemviz.model.wording import exact_percent, listed_names, number_name, printable, quoted

# The name of several classes that were made one.
REST = "the rest"
# An axis with a value in fewer of the rows than this share hides too many of them.
WELL_FILLED = 0.75

# How the user changed the rows by hand, after which they are not independent draws.
HandEdit = Literal["edited", "start_chosen"]


def numbered(class_count: int) -> tuple[str, ...]:
    """Return the class names "0", "1" and so on."""
    return tuple(map(str, range(class_count)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable rows with any number of features and classes.

    Attributes:
        X: Shape (n, d), with NaN for a missing value.
        y: Indices into `class_names`, or NO_CLASS for a missing label, shape (n,).
        lines: Where each row is in its file. Without a file, rows are numbered from 1.
        label_position: For a whole table, where the label stood among its columns.
        notes: What was assumed or left out in reading the file.
        file_hash: The SHA-256 of that file, if it is known.
        read_with: The flags by which the user overruled the reader's guesses.
        population: What drew the rows, if that is known, with `seed`.
        shuffle_seed: The seed of a shuffle that was already applied to the rows.
        source: The whole table, if this is an edited part of it.
        copied_lines: The lines that repeat an earlier row. None if that was never looked for.
        lineage: Shared by all datasets that are made from one another.
    """

    X: Floats = field(default_factory=lambda: np.empty((0, 2)), repr=False)
    y: Ints = field(default_factory=lambda: np.empty(0, np.intp), repr=False)
    features: tuple[Feature, ...] = named("x", "y")
    class_names: tuple[str, ...] = ("0", "1")
    title: str = "Untitled"
    label: Feature = field(default_factory=lambda: Feature("label"))
    lines: Ints = field(default_factory=lambda: np.empty(0, np.intp), repr=False)
    label_position: int | None = None
    notes: tuple[str, ...] = ()
    population: Population | None = None
    seed: int | None = None
    shuffle_seed: int | None = None
    hand_edits: frozenset[HandEdit] = frozenset()
    source: "Dataset | None" = None
    file_hash: str = ""
    read_with: tuple[str, ...] = ()
    lineage: object = field(default_factory=object)
    copied_lines: tuple[int, ...] | None = field(default=(), repr=False)

    def __post_init__(self) -> None:
        X, y = _read_only(self.X, np.float64), _read_only(self.y, np.intp)
        lines = _read_only(self.lines if len(self.lines) else np.arange(len(y)) + 1, np.intp)
        if X.shape != (len(y), len(self.features)) or lines.shape != y.shape:
            raise ValueError("the features, labels and lines of a dataset differ in length")
        if len(y) and not NO_CLASS <= y.min() <= y.max() < len(self.class_names):
            raise ValueError("a row's class has no name")
        object.__setattr__(self, "title", printable(self.title))
        for name, array in (("X", X), ("y", y), ("lines", lines)):
            object.__setattr__(self, name, array)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def learnable(self) -> tuple[str, ...]:
        """The names of the features that are worth learning from: numbers and categories."""
        return tuple(
            feature.name
            for feature in self.features
            if feature.role == "feature" and feature.kind in ("number", "category")
        )

    @property
    def measured(self) -> tuple[str, ...]:
        """The names of the learnable features that hold numbers."""
        return tuple(f.name for f in self.features if f.role == "feature" and f.kind == "number")

    @property
    def word_columns(self) -> tuple[int, ...]:
        """The positions of the features whose values are indices into their categories."""
        return tuple(i for i, feature in enumerate(self.features) if feature.kind != "number")

    @property
    def likeliest_axes(self) -> tuple[str, ...]:
        """The first two measured features, passing over those of two values or with many gaps."""
        good: list[str] = []
        poor: list[str] = []
        measured = set(self.measured)
        for feature, column in zip(self.features, self.X.T, strict=True):
            if feature.name in measured and len(good) < 2:
                values = column[~np.isnan(column)]
                suits = len(values) >= WELL_FILLED * len(self) and len(np.unique(values)) > 2
                if suits:
                    good.append(feature.name)
                else:
                    poor.append(feature.name)
        chosen = (good + poor)[:2]
        return tuple(name for name in self.measured if name in chosen)

    @property
    def column_names(self) -> tuple[str, ...]:
        """The features' names, with the label's in its place."""
        names = self.feature_names
        at = self._label_position
        return (*names[:at], self.label.name, *names[at:])

    @property
    def counts(self) -> tuple[int, ...]:
        """The number of rows of each class."""
        return tuple(np.bincount(self.y + 1, minlength=len(self.class_names) + 1)[1:].tolist())

    @property
    def class_titles(self) -> list[str]:
        """The names for running text, where a bare number or letter would not read as one."""
        return [
            name if len(name) > 1 and any(map(str.isalpha, name)) else f"class {name}"
            for name in self.class_names
        ]

    @property
    def known_population(self) -> Population | None:
        """The population that the rows were drawn from. None if it is unknown, or after edits.

        Choosing another start only changes the order of the rows, and so keeps it.
        """
        return None if "edited" in self.hand_edits else self.population

    @property
    def predates_checks(self) -> bool:
        """Whether the rows come from a document of gemviz 0.2.0 or earlier."""
        return self.copied_lines is None

    def bounds(self) -> tuple[Floats, Floats]:
        """Return the lower and upper corner of the bounding box; the unit cube if empty."""
        if not len(self):
            return np.zeros(len(self.features)), np.ones(len(self.features))
        columns = np.array(self.X.T, order="C")
        return columns.min(axis=1), columns.max(axis=1)

    def taken(self, rows: Ints) -> Self:
        """Return these rows, in this order."""
        X = self.X.take(rows, axis=0)
        # A table that can be written to would be copied once more.
        X.flags.writeable = False
        return replace(self, X=X, y=self.y[rows], lines=self.lines[rows])

    def without_empty_classes(self) -> Self:
        """Drop the classes that have no row. Every row must have a class."""
        if all(self.counts):
            return self
        present, y = np.unique(self.y, return_inverse=True)
        return replace(self, y=y, class_names=tuple(self.class_names[i] for i in present))

    def same_rows(self, other: "Dataset") -> bool:
        return np.array_equal(self.y, other.y) and np.array_equal(self.X, other.X, equal_nan=True)

    def same_as(self, other: "Dataset") -> bool:
        """Tell whether one of two edits of the same dataset undoes the other."""
        traits = [(d.lineage, d.hand_edits, d.class_names, d.label.name) for d in (self, other)]
        return self is other or (traits[0] == traits[1] and self.same_rows(other))

    def relabelled(self, name: str) -> Self:
        """Make another column the label, and the present label a feature."""
        if name == self.label.name:
            return self
        old_label = self._label_as_column()
        features = list(self.features)
        features.insert(self._label_position, feature_of(self.label.name, old_label, self.lines))
        columns = np.insert(self.X, self._label_position, values_of(old_label), axis=1)
        position = self.column_names.index(name)
        chosen = features.pop(position)
        new_label = _column_of(chosen, _cells(chosen, columns[:, position], self.lines))
        return replace(
            self,
            X=np.delete(columns, position, axis=1),
            y=new_label.classes.of_row,
            features=tuple(features),
            class_names=new_label.classes.names,
            label=label_of(name, new_label, self.lines),
            label_position=position,
            population=None,
        ).with_label_copies_marked()

    def with_label_copies_marked(self) -> Self:
        """Rule out each feature that is the label under another name."""
        features = list(self.features)
        for index, (feature, values) in enumerate(zip(self.features, self.X.T, strict=True)):
            if feature.role in ("feature", "label copy"):
                is_copy = is_copy_of_label(values, self.y)
                features[index] = replace(feature, role="label copy" if is_copy else "feature")
        return replace(self, features=tuple(features))

    def cells(self, rows: int) -> list[list[str]]:
        """Return the first rows as text, under `column_names`."""
        pairs = zip(self.features, self.X.T, strict=True)
        columns = [_cells(feature, values, self.lines[:rows]) for feature, values in pairs]
        names = (*self.class_names, "")  # NO_CLASS is −1, which picks the empty name.
        labels = [names[label] for label in self.y[:rows].tolist()]
        columns.insert(self._label_position, labels)
        return [list(row) for row in zip(*columns, strict=True)]

    @property
    def _label_position(self) -> int:
        return len(self.features) if self.label_position is None else self.label_position

    def _label_as_column(self) -> Column:
        names = (*self.class_names, "")
        return _column_of(self.label, [names[label] for label in self.y.tolist()])


def no_such_column(name: str, names: Sequence[str]) -> TableError:
    return TableError(f"There is no column {quoted(name)}: the table has {listed_names(names)}.")


def label_of(name: str, column: Column, lines: Ints) -> Feature:
    """Describe a column as the label. Its classes are kept by the dataset."""
    feature = feature_of(name, column, lines)
    note = class_note(name, column)
    return replace(feature, categories=(), words={}, namesakes={}, class_note=note)


def generated(population: Population, n: int, seed: int) -> Dataset:
    """Draw a dataset of `n` rows from a population."""
    X, y = population.draw(n, np.random.default_rng(seed))
    noise = f", {exact_percent(population.noise)} noise" if population.noise else ""
    title = f"{population.mechanism.title}{noise}, seed {seed}"
    names = numbered(population.class_count)
    return Dataset(X, y, class_names=names, title=title, population=population, seed=seed)


def _read_only(values: ArrayLike, dtype: type[Any]) -> NDArray[Any]:
    array = np.asarray(values, dtype)
    return frozen_copy(array) if array.flags.writeable else array


def _cells(feature: Feature, values: Floats, lines: Ints) -> list[str]:
    """Write a column's `values` as text, as far as `lines` go."""
    names = dict[float, str](enumerate(feature.categories))
    if feature.spellings:
        distinct = np.unique(values[~np.isnan(values)]).tolist()
        if len(distinct) == len(feature.spellings):
            names = dict(zip(distinct, feature.spellings, strict=True))

    def cell(value: float, line: int) -> str:
        if math.isnan(value):
            return feature.words.get(line, "")
        if line in feature.namesakes:
            return feature.namesakes[line]
        return names[value] if value in names else number_name(value)

    return list(map(cell, values[: len(lines)].tolist(), lines.tolist()))


def _column_of(feature: Feature, cells: list[str]) -> Column:
    """Return cells that were typed before, as a column that keeps that type."""
    return Column(
        feature.name,
        np.array(cells, TEXT),
        spelling=feature.spelling if feature.spellings else replace(feature.spelling, decimal="."),
        declared=feature.kind,
        value_type=feature.value_type,
        mark_is_named=True,
        marks_gaps=True,
        exact=True,
    )

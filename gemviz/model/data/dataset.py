"""Labelled rows, with their names and where they came from."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.model.arrays import Floats, Ints, frozen_copy
from gemviz.model.mechanisms import Population
from gemviz.model.wording import exact_percent, number_name, printable

NO_CLASS = -1
# The name of several classes that were made one.
REST = "the rest"
# An axis with a value in fewer of the rows than this share hides too many of them.
WELL_FILLED = 0.75
# Of one column. Rarer ones are treated as never seen.
MOST_CATEGORIES = 50

# What a hand did to the rows, after which they are no independent draws.
HandEdit = Literal["edited", "start_chosen"]


@dataclass(frozen=True)
class Feature:
    """What is known of a column besides its values.

    Attributes:
        kind: Measured numbers, numbers that only identify the rows, or words.
        categories: For words, what the values 0, 1, … stand for.
        words: For numbers, the words that stood among them, by line. Their values are missing.
        note: What was assumed in reading the column, if anything.
        doubt: Why its numbers cannot be trusted, if they cannot.
        class_note: What was merged or left out in reading it as labels.
    """

    name: str
    kind: Literal["number", "id", "word"] = "number"
    categories: tuple[str, ...] = ()
    words: dict[int, str] = field(default_factory=dict)
    note: str = ""
    doubt: str = ""
    class_note: str = ""


def named(*names: str) -> tuple[Feature, ...]:
    return tuple(map(Feature, names))


def numbered(class_count: int) -> tuple[str, ...]:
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
        shuffle_seed: Of a shuffle that the rows already reflect.
        source: The whole table, if this is an edited part of it.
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
    def measured(self) -> tuple[str, ...]:
        """The names of the features that are worth learning from."""
        return tuple(feature.name for feature in self.features if feature.kind == "number")

    @property
    def learnable(self) -> tuple[str, ...]:
        """The same with the columns of categories. Words that hardly repeat are names or text."""

        def suits(feature: Feature) -> bool:
            few = 0 < len(feature.categories) <= min(MOST_CATEGORIES, len(self) / 2)
            return feature.kind == "number" or few

        return tuple(feature.name for feature in self.features if suits(feature))

    @property
    def word_columns(self) -> tuple[int, ...]:
        return tuple(i for i, feature in enumerate(self.features) if feature.kind == "word")

    @property
    def likeliest_axes(self) -> tuple[str, ...]:
        """The first two measured features, passing over those of two values or with many gaps."""
        good, poor = list[str](), list[str]()
        for feature, column in zip(self.features, self.X.T, strict=True):
            if feature.kind == "number" and len(good) < 2:
                values = column[~np.isnan(column)]
                suits = len(values) >= WELL_FILLED * len(self) and len(np.unique(values)) > 2
                (good if suits else poor).append(feature.name)
        chosen = (good + poor)[:2]
        return tuple(name for name in self.measured if name in chosen)

    @property
    def column_names(self) -> tuple[str, ...]:
        """The features' names, with the label's in its place."""
        names, at = self.feature_names, self._label_column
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
        """What these rows are a sample of. Edited rows are no sample of anything."""
        return None if self.hand_edits else self.population

    def bounds(self) -> tuple[Floats, Floats]:
        """Return the lower and upper corner of the bounding box; the unit cube if empty."""
        if not len(self):
            return np.zeros(len(self.features)), np.ones(len(self.features))
        columns = np.array(self.X.T, order="C")
        return columns.min(axis=1), columns.max(axis=1)

    def taken(self, rows: Ints) -> Self:
        """Return these rows, in this order."""
        return replace(self, X=self.X.take(rows, axis=0), y=self.y[rows], lines=self.lines[rows])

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
        label, values = self._label_as_feature()
        features, at = list(self.features), self._label_column
        features.insert(at, label)
        columns = np.insert(self.X, at, values, axis=1)
        position = self.column_names.index(name)
        chosen = features.pop(position)
        class_names, y = _as_classes(chosen, columns[:, position], self.lines)
        return replace(
            self,
            X=np.delete(columns, position, axis=1),
            y=y,
            features=tuple(features),
            class_names=class_names,
            label=replace(chosen, categories=(), words={}),
            label_position=position,
            population=None,
        )

    def cells(self, rows: int) -> list[list[str]]:
        """Return the first rows as text, under `column_names`."""
        table = []
        for row, line in enumerate(self.lines[:rows].tolist()):
            pairs = zip(self.features, self.X[row].tolist(), strict=True)
            cells = [_cell(feature, value, line) for feature, value in pairs]
            cells.insert(self._label_column, (*self.class_names, "")[self.y[row]])
            table.append(cells)
        return table

    @property
    def _label_column(self) -> int:
        return len(self.features) if self.label_position is None else self.label_position

    def _label_as_feature(self) -> tuple[Feature, Floats]:
        if self.label.kind == "word":
            codes = np.where(self.y == NO_CLASS, np.nan, self.y)
            return replace(self.label, categories=self.class_names), codes
        values = np.array([*map(_number, self.class_names), np.nan])[self.y]
        worded = np.flatnonzero(np.isnan(values) & (self.y != NO_CLASS))
        words = {int(self.lines[row]): self.class_names[self.y[row]] for row in worded}
        return replace(self.label, words=words), values


def generated(population: Population, n: int, seed: int) -> Dataset:
    X, y = population.draw(n, np.random.default_rng(seed))
    noise = f", {exact_percent(population.noise)} noise" if population.noise else ""
    title = f"{population.mechanism.title}{noise}, seed {seed}"
    names = numbered(population.class_count)
    return Dataset(X, y, class_names=names, title=title, population=population, seed=seed)


def _read_only(values: ArrayLike, dtype: type[Any]) -> NDArray[Any]:
    array = np.asarray(values, dtype)
    return frozen_copy(array) if array.flags.writeable else array


def _as_classes(feature: Feature, values: Floats, lines: Ints) -> tuple[tuple[str, ...], Ints]:
    """Read a column as labels: numbers by value, then words."""
    known, y = ~np.isnan(values), np.full(len(values), NO_CLASS)
    if feature.kind == "word":
        y[known] = values[known]
        return feature.categories, y
    numbers, y[known] = np.unique(values[known], return_inverse=True)
    words = sorted(set(feature.words.values()), key=str.casefold)
    index = {word: position for position, word in enumerate(words, start=len(numbers))}
    for row in np.flatnonzero(~known):
        if word := feature.words.get(int(lines[row])):
            y[row] = index[word]
    return (*map(number_name, numbers.tolist()), *words), y


def _number(name: str) -> float:
    """Undo `number_name`, or return NaN."""
    try:
        return float(name) if number_name(float(name)) == name else math.nan
    except ValueError:
        return math.nan


def _cell(feature: Feature, value: float, line: int) -> str:
    if math.isnan(value):
        return feature.words.get(line, "")
    return feature.categories[int(value)] if feature.kind == "word" else number_name(value)

"""The labelled points on the canvas, with their names and where they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gemviz.files.tables.roles import Roles
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats, Ints, as_binary_labels, as_points, frozen_copy
from gemviz.model.mechanisms import Population
from gemviz.model.scaling import Scaling


class Caveat(Enum):
    """A reason why the points are not the independent draws that the guarantee needs."""

    EDITED = "points were placed or edited"
    START_CHOSEN = "the starting point was chosen"


def caveats_named(names: Iterable[str]) -> frozenset[Caveat]:
    """Read caveats as documents write them."""
    return frozenset(Caveat[name.upper()] for name in names)


class TableSource(NamedTuple):
    table: Table
    roles: Roles


class Labelling(NamedTuple):
    """The names of any number of classes, and each row's index into them."""

    names: tuple[str, ...]
    of_row: Ints

    @property
    def titles(self) -> list[str]:
        """The names for running text, where a bare number or letter would not read as one."""
        return [
            name if len(name) > 1 and any(map(str.isalpha, name)) else f"class {name}"
            for name in self.names
        ]


@dataclass(frozen=True, eq=False)
class Points:
    """An immutable set of points. Row 0 is GEM's starting point.

    Attributes:
        X: Shape (n, 2).
        y: Zeros and ones, shape (n,).
        population: What drew the points, if known.
        caveats: Why a guarantee on these points is only illustrative.
        all_classes: The table's own classes, if `y` merges some and TCM is to tell them apart.
        standardised: Whether the methods see each feature divided by its standard deviation.
        seed: Of the draw from `population`.
        shuffle_seed: Of the latest shuffle of the rows.
        source: The table behind the points, while it is still at hand.
        lineage: Shared by all points that are edits of one another.
    """

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    y: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    title: str = "Untitled"
    axis_names: tuple[str, str] = ("x", "y")
    class_names: tuple[str, str] = ("0", "1")
    population: Population | None = None
    caveats: frozenset[Caveat] = frozenset()
    all_classes: Labelling | None = None
    standardised: bool = False
    seed: int | None = None
    shuffle_seed: int | None = None
    source: TableSource | None = None
    lineage: object = field(default_factory=object)

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", frozen_copy(as_points(self.X, dimension=2)))
        object.__setattr__(self, "y", frozen_copy(as_binary_labels(self.y, len(self.X))))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def counts(self) -> tuple[int, int]:
        ones = int(self.y.sum())
        return len(self) - ones, ones

    @property
    def two_classes(self) -> Labelling:
        return Labelling(self.class_names, self.y)

    @property
    def why_illustrative(self) -> list[str]:
        """The caveats in words, always in the same order."""
        return [caveat.value for caveat in Caveat if caveat in self.caveats]

    @property
    def known_population(self) -> Population | None:
        """What these points are a sample of. Edited points are no sample of anything."""
        return None if self.caveats else self.population

    def taken(self, rows: Ints) -> "Points":
        """Return these rows, in this order."""
        classes = self.all_classes and self.all_classes._replace(
            of_row=self.all_classes.of_row[rows]
        )
        return replace(self, X=self.X.take(rows, axis=0), y=self.y[rows], all_classes=classes)

    def same_rows(self, other: "Points") -> bool:
        return np.array_equal(self.y, other.y) and np.array_equal(self.X, other.X)

    def same_as(self, other: "Points") -> bool:
        """Tell whether one of two edits of the same points undoes the other."""
        flags = [
            (p.lineage, p.caveats, p.standardised, p.all_classes is None) for p in (self, other)
        ]
        return self is other or (flags[0] == flags[1] and self.same_rows(other))

    @cached_property
    def scaling(self) -> Scaling | None:
        return Scaling.of(self.X) if self.standardised and len(self) else None

    @cached_property
    def scaled_X(self) -> Floats:
        """The coordinates that the methods see."""
        return self.scaling.apply(self.X) if self.scaling else self.X

    def bounds(self) -> tuple[Floats, Floats]:
        """Return the lower and upper corner of the bounding box; the unit square if empty."""
        if not len(self):
            return np.zeros(2), np.ones(2)
        columns = np.array(self.X.T, order="C")
        return columns.min(axis=1), columns.max(axis=1)

    def class_title(self, label: int) -> str:
        return self.two_classes.titles[label]


def generated_points(population: Population, n: int, seed: int) -> Points:
    X, y = population.draw(n, np.random.default_rng(seed))
    noise = f", {population.noise:.0%} noise" if population.noise else ""
    return Points(
        X, y, f"{population.mechanism.title}{noise}, seed {seed}", population=population, seed=seed
    )

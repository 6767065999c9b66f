"""Which of a dataset's classes a method tells apart: all, two, or one against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from gemviz.errors import TableError
from gemviz.model.arrays import Mask
from gemviz.model.data.cells import class_key
from gemviz.model.data.dataset import REST, Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.wording import listed_names, quoted

# Stands for the class of which a one-class table has no rows.
ABSENT = "other"


@dataclass(frozen=True)
class ClassChoice:
    """For each label that a method sees, `members` has the dataset's classes that get it."""

    members: list[list[int]]

    @staticmethod
    def of(dataset: Dataset, preparation: Preparation) -> "ClassChoice":
        """Raises TableError if the dataset lacks a class that the preparation names."""
        names = dataset.class_names
        positive, negative = (
            None if name is None else find_class(names, name, dataset.label.name)
            for name in (preparation.positive, preparation.negative)
        )
        if positive is None and negative is None:
            if preparation.all_classes and len(names) > 2:
                return ClassChoice([[label] for label in range(len(names))])
            positive = default_positive(names)
        elif positive is not None and positive == negative:
            raise TableError(f"The class {quoted(names[positive])} cannot be set against itself.")
        rest = [index for index in range(len(names)) if index not in (positive, negative)]
        if negative is None:
            return ClassChoice([rest, [] if positive is None else [positive]])
        return ClassChoice([[negative], rest if positive is None else [positive]])

    def wanted(self, dataset: Dataset) -> Mask:
        """Mark the rows that have one of the chosen classes."""
        return np.isin(dataset.y, list(chain(*self.members)))

    def names(self, dataset: Dataset) -> tuple[str, ...]:
        """Name the classes that a method sees."""
        return tuple(_name(dataset.class_names, side) for side in self.members)

    def applied(self, rows: Dataset) -> Dataset:
        """Give rows of the chosen classes the labels that a method sees."""
        if self.members == [[label] for label in range(len(rows.class_names))]:
            return rows
        y = np.isin(rows.y, self.members[1]).astype(np.intp)
        return replace(rows, y=y, class_names=self.names(rows), population=None)

    @property
    def single(self) -> int | None:
        """The label of the class that is set against several others, if one is."""
        if all(len(side) < 2 for side in self.members):
            return None
        return 1 if len(self.members[0]) > 1 else 0


def default_positive(names: Sequence[str]) -> int | None:
    """Return the index of the class that gets label 1, or None if no class does.

    It is the second of two classes, or the first of more. A lone class gets 1 only if named "1".
    """
    if len(names) == 2:
        return 1
    return 0 if len(names) > 2 or tuple(names) == ("1",) else None


def find_class(names: Sequence[str], wanted: str, label: str) -> int:
    """Find a class of the column `label` by its name, or else by another spelling of that."""
    if wanted in names:
        return names.index(wanted)
    alike = [index for index, name in enumerate(names) if class_key(name) == class_key(wanted)]
    if len(alike) == 1:
        return alike[0]
    raise TableError(
        f"Column {quoted(label)} has no class {quoted(wanted)}: "
        f"it has {listed_names(names) or 'none'}."
    )


def _name(names: tuple[str, ...], side: list[int]) -> str:
    if len(side) == 1:
        return names[side[0]]
    name = REST if side else ABSENT
    return f"not {name}" if name in names else name

"""Which rows and features of the open points can be cross-validated, and which k."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gemviz.files.tables.roles import feature_columns
from gemviz.files.tables.selection import select_points
from gemviz.files.tables.wording import quoted
from gemviz.model.arrays import Floats, Ints
from gemviz.state.points import Caveat, Points, TableSource

FROM_TABLE = "Uses the rows of the open table, with the classes that are on the canvas."
FROM_CANVAS = "Uses the points on the canvas, with their two features."
EDITED = "The points were edited, so this uses them as they are, with the canvas's two features."
EDITED_NOTE = "Placed or edited points are not random draws, so k/N is only illustrative."
STANDARDISED = "As on the canvas, the features are standardised, each fold on its training rows."
UNSCALED = "As on the canvas, the features keep their own units."


class Rows(NamedTuple):
    X: Floats
    y: Ints
    feature_names: tuple[str, ...]
    notes: tuple[str, ...]


class Offer:
    """The table behind the points or, if there is none or they were edited, the points alone."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self._edited = Caveat.EDITED in points.caveats
        # An added or moved point has no values in the table's other columns.
        self._source = None if self._edited else points.source

    @property
    def feature_names(self) -> tuple[str, ...]:
        if self._source is None:
            return self.points.axis_names
        return tuple(self._source.table.names[column] for column in _columns(self._source))

    @property
    def statement(self) -> str:
        origin = FROM_TABLE if self._source else EDITED if self.points.source else FROM_CANVAS
        return f"{origin} {STANDARDISED if self.points.standardised else UNSCALED}"

    def rows(self, features: Sequence[int]) -> Rows:
        """Return the rows that have all these `features`, which index `feature_names`.

        Raises:
            ValueError: If there are no such rows, or no features.
        """
        if not features:
            raise ValueError("Choose at least one feature.")
        if self._source is None:
            names = tuple(self.feature_names[feature] for feature in features)
            notes = (EDITED_NOTE,) if self._edited else ()
            return Rows(self.points.X[:, list(features)], self.points.y, names, notes)
        table, roles = self._source
        columns = _columns(self._source)
        chosen = select_points(table, replace(roles, features=tuple(columns[f] for f in features)))
        return Rows(chosen.X, chosen.y, chosen.feature_names, chosen.notes)


def read_ks(text: str) -> tuple[int, ...]:
    """Read whole numbers between commas or spaces.

    Raises:
        ValueError: If there is anything else.
    """
    words = text.replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"[0-9]{1,12}", word):
            raise ValueError(f"Give k as whole numbers, as in 5, 10, 20, not {quoted(word)}.")
    return tuple(map(int, words))


def _columns(source: TableSource) -> list[int]:
    return sorted({*feature_columns(source.table, source.roles.label), *source.roles.features})

"""Reading a table for a command that can tell more than two classes apart."""

import argparse
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gemviz.cli.table_input import print_notes, read_points
from gemviz.files.tables.selection import REST
from gemviz.model.arrays import Floats, Ints


class Examples(NamedTuple):
    """The usable rows of a table. `y` holds indices into `class_names`, which all occur."""

    X: Floats
    y: Ints
    lines: Ints
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]

    def in_order(self, rows: Ints) -> "Examples":
        return self._replace(X=self.X[rows], y=self.y[rows], lines=self.lines[rows])


def load_examples(arguments: argparse.Namespace) -> Examples:
    """Keep every class of the table, unless --positive or --negative makes them two."""
    table, roles, points = read_points(arguments)
    names: tuple[str, ...] = points.class_names
    y = points.y
    if roles.positive is None and roles.negative is None:
        classes = table.columns[roles.label].classes
        names, y = classes.names, classes.of_row[np.isin(table.lines, points.lines)]
        still_true = (note for note in points.notes if not note.endswith(f"set against {REST}."))
        points = replace(points, notes=tuple(still_true))
    print_notes(table, roles, points, arguments)
    present, y = np.unique(y, return_inverse=True)
    names = tuple(names[index] for index in present)
    return Examples(points.X, y, points.lines, points.feature_names, names)

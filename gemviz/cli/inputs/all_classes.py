"""Reading a table for a command that can tell more than two classes apart."""

import argparse
from typing import NamedTuple

import numpy as np

from gemviz.cli.inputs.table import load_points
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
    if (arguments.positive, arguments.negative) == (None, None):
        points = load_points(arguments, all_classes=True)
        y, names = points.all_class_of_row, points.all_class_names
    else:
        points = load_points(arguments)
        present, y = np.unique(points.y, return_inverse=True)
        names = tuple(points.class_names[index] for index in present)
    return Examples(points.X, y, points.lines, points.feature_names, names)

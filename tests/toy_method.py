"""The shortest method that works: the side of a line, where it is surer than k wrong rows."""

from dataclasses import dataclass

import numpy as np

from gemviz.model import UNKNOWN
from gemviz.model.method import Choice, Method, Option


@dataclass(frozen=True)
class Sides(Method):
    name = "sides"
    title = "Sides"
    options = (
        Option(
            "axis",
            "Axis",
            "The feature whose sign answers.",
            {"first": Choice("First", "The first."), "last": Choice("Last", "The last.")},
        ),
    )

    axis: str = "first"

    def fitter(self, X, y, earlier=None):
        return SidesFitter(X, y, 0 if self.axis == "first" else -1)


@dataclass
class SidesFitter:
    X: np.ndarray
    y: np.ndarray
    column: int

    def grow(self, k):
        return iter(())

    def fit(self, k):
        values = self.X[:, self.column]
        # Like GEM, it rests on N − 1 rows.
        wrong = 1 + np.flatnonzero((values[1:] > 0) != self.y[1:])
        support = wrong[np.argsort(-np.abs(values[wrong]))[:k]]
        margin = abs(values[support[-1]]) if len(support) == k else -1
        return SidesFit(len(self.y), k, tuple(sorted(support)), margin < 0, self.column, margin)


@dataclass
class SidesFit:
    n: int
    k: int
    support: tuple
    complete: bool
    column: int
    margin: float
    tied = False
    regions = ()

    def predict(self, X):
        values = np.asarray(X)[:, self.column]
        return np.where(np.abs(values) > self.margin, values > 0, UNKNOWN)

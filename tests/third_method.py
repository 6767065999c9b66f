"""A small third method, with regions and an option whose name is one of GEM's."""

from dataclasses import dataclass

import numpy as np

from gemviz.model.methods.base import Choice, Fitter, Method, Option
from gemviz.model.methods.classifier import RegionClassifier
from gemviz.model.methods.region import Region

# How much the first feature counts in a distance.
WEIGHTS = {"round": 1.0, "wide": 0.25}


@dataclass(frozen=True, eq=False)
class BubbleFit(RegionClassifier):
    regions: tuple
    n: int = 0
    k: int = 0
    support: tuple = ()
    complete: bool = False
    tied: bool = False


def bubble(diagonal, origin, label, active=()):
    return Region(np.diag(diagonal), np.zeros(len(origin)), 0, np.array(origin), label, active, "")


@dataclass
class BubbleFitter(Fitter):
    X: np.ndarray
    y: np.ndarray
    weight: float

    def fit(self, k):
        X, y = self.X, self.y
        weights = np.array([self.weight, *[1.0] * (X.shape[1] - 1)])
        distances = (X - X[0]) ** 2 @ weights
        others = np.flatnonzero(y != y[0])
        support = others[np.argsort(distances[others])][:k].tolist()
        complete = len(support) < k
        diagonal = 0 * weights if complete else weights / distances[support[-1]]
        region = bubble(diagonal, X[0], int(y[0]), tuple(support[-1:]))
        return BubbleFit((region,), len(y), k, tuple(sorted(support)), complete)


@dataclass(frozen=True)
class Bubble(Method):
    name = "bubble"
    title = "Bubble"
    summary = "One region grows around the first point, until k points of another class are in it."
    about_law = "The law is that of an order statistic."
    why_inexact = "There were fewer than k points of another class"
    options = (
        Option(
            "ladder",
            "Shape",
            "The shape of the bubble.",
            {"round": Choice("Round", "A disc."), "wide": Choice("Wide", "An ellipse.")},
        ),
    )

    ladder: str = "round"

    def fitter(self, X, y, earlier=None, aside=None, **_):
        return BubbleFitter(X, y, WEIGHTS[self.ladder])

    def saved(self, fit):
        (region,) = fit.regions
        diagonal = np.diag(region.A).tolist()
        return {"diagonal": diagonal, "origin": region.origin.tolist(), "label": region.label}

    def restored(self, saved, dimension, class_count):
        return BubbleFit((bubble(**saved),))

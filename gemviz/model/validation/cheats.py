"""Ways to break a premise of the theorem on purpose, so that the bound can be seen to fail.

That no bound holds for a classifier that always answers is remark (iv) of Campi (2010). The cheats
themselves are ours.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import UNKNOWN, Floats, Ints, as_points
from gemviz.model.methods.base import Method
from gemviz.model.methods.batches import MAX_ROWS_IN_BATCH
from gemviz.model.methods.classifier import Classifier
from gemviz.model.methods.region import Region

STARTS_TRIED = 30


@dataclass(frozen=True)
class Cheat:
    """One way to cheat, in words.

    Attributes:
        name: As typed in commands.
        title: As shown in menus and legends.
        action: A sentence that says what each trial does.
        premise: A sentence that names the premise that this breaks.
    """

    name: str
    title: str
    action: str
    premise: str


ANSWER_ALL = Cheat(
    "answer-all",
    "Answer everywhere",
    "Where there is no answer, each trial guesses the class of the nearest training point.",
    "The bound needs a classifier that may give no answer, and this one always guesses.",
)
COPIES = Cheat(
    "copies",
    "Count every row twice",
    "Each trial makes its N rows from the first half of its sample, with every row twice.",
    "The bound needs points that are drawn independently, and a copy is no new evidence.",
)
BEST_START = Cheat(
    "best-start",
    f"Keep the best of {STARTS_TRIED} starts",
    f"Each trial tries {STARTS_TRIED} starting points, and keeps the one that answers most rows.",
    "The bound needs a start that is fixed beforehand, and this one was picked by looking.",
)
SHIFTED = Cheat(
    "shifted",
    "Test on other data",
    "Each trial is tested on points that are shifted towards its starting point.",
    "The bound needs new points from the same source as the sample, and these are shifted.",
)
CHEATS = {cheat.name: cheat for cheat in (ANSWER_ALL, COPIES, BEST_START, SHIFTED)}


def cheat_named(name: str | None) -> Cheat | None:
    """Look a cheat up. None stands for an honest run."""
    if name is None:
        return None
    if name not in CHEATS:
        raise ValueError(f"cheat must be one of {', '.join(CHEATS)}, got {name!r}")
    return CHEATS[name]


def why_impossible(cheat: Cheat | None, method: Method, set_aside: float) -> str:
    """Say why a method with this share `set_aside` cannot cheat so, or nothing if it can."""
    if cheat != BEST_START:
        return ""
    if not method.grows_regions:
        return f"{method.title} grows nothing from a starting point, so it has no best start."
    if set_aside or method.default_set_aside:
        return "The rows set aside fix the starting point, so there is no best start to keep."
    return ""


def with_copies(X: Floats, y: Ints) -> tuple[Floats, Ints]:
    """Put copies of the first half of the rows in the place of the second half."""
    rows = np.arange(len(y)) % math.ceil(len(y) / 2)
    return X[rows], y[rows]


def with_best_start(X: Floats, y: Ints, method: Method, k: int) -> tuple[Floats, Ints]:
    """Of the first few rows, move to the front the one from which the fit answers most rows."""

    starts = range(min(STARTS_TRIED, len(y)))
    orders = np.array([np.append(start, np.delete(np.arange(len(y)), start)) for start in starts])
    answered = np.zeros(len(orders), np.intp)
    one_by_one = np.ones(len(orders), np.bool_)
    if method.fits_in_batches and X.shape[1] == 2 and len(y) <= MAX_ROWS_IN_BATCH:
        fits = method.batch_fitter(X[orders], y[orders]).fit(k)
        answered = fits.answered
        one_by_one = fits.doubtful
    for start in np.flatnonzero(one_by_one):
        fit = method.fitter(X[orders[start]], y[orders[start]]).fit(k)
        answered[start] = np.count_nonzero(fit.predict(X) != UNKNOWN)
    best = orders[answered.argmax()]
    return X[best], y[best]


class Guessing:
    """A `Classifier` that answers as `fit` does, or else as the nearest of the rows `X`."""

    complete = True
    regions: tuple[Region, ...] = ()

    def __init__(self, fit: Classifier, X: Floats, y: Ints) -> None:
        from scipy.spatial import KDTree

        self.n = fit.n
        self.k = fit.k
        self.support = fit.support
        self.tied = fit.tied
        self._fit = fit
        self._tree = KDTree(X)
        self._y = y

    def predict(self, X: ArrayLike) -> Ints:
        points = as_points(X)
        answers = self._fit.predict(points).copy()
        unknown = answers == UNKNOWN
        _, nearest = self._tree.query(points[unknown])
        answers[unknown] = self._y[nearest]
        return answers

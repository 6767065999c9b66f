"""The rivals of the paper's Table 10: the nearest neighbour, and SVMs with a Gaussian kernel.

As in the paper, each SVM is shown at the parameters with the fewest cross-validated errors, which
flatters it.
"""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.crossval.folds import Entrant, Fold, Protocol

NEAREST = "Nearest neighbour"
HARD_SVM = "SVM, hard margin"
SOFT_SVM = "SVM, soft margin"

# The kernel is exp(−γ‖x − x′‖²/m), with m the median squared distance between distinct training
# rows. So these values suit any units. The narrowest kernel, which is the easiest, comes first.
GAMMAS = tuple(4.0**power for power in range(5, -4, -1))
SOFT_COSTS = (0.1, 1.0, 10.0, 100.0, 1000.0)
# Stands in for C = ∞, at which the multipliers overflow if no margin exists.
HARD_COST = 1e10
# A hard margin through overlapping classes can take libsvm hours.
MOST_ITERATIONS = 100_000


class Setting(NamedTuple):
    gamma: float
    cost: float

    def __str__(self) -> str:
        gamma = f"{self.gamma:g}" if self.gamma >= 1 else f"1/{1 / self.gamma:g}"
        return f"gamma = {gamma}" + ("" if self.cost == HARD_COST else f", C = {self.cost:g}")


class RivalErrors(NamedTuple):
    """The errors in one fold. `svm` lacks the settings that could not be fitted."""

    nearest: int
    svm: dict[Setting, int]


def rival_errors(protocol: Protocol, index: int) -> RivalErrors:
    from scipy.spatial.distance import cdist
    from sklearn.neighbors import KNeighborsClassifier

    fold = protocol.fold(index)
    # Differences, unlike scikit-learn's dot products, stay accurate far from the origin.
    training, test = (cdist(X, fold.X, "sqeuclidean") for X in (fold.X, fold.test_X))
    nearest = KNeighborsClassifier(1, metric="precomputed").fit(training, fold.y).predict(test)
    unit = np.median(training[training > 0]) if training.any() else 1.0
    return RivalErrors(_count_errors(nearest, fold), _scan(fold, training / unit, test / unit))


def best_rivals(folds: Sequence[RivalErrors]) -> list[Entrant]:
    """Sum the folds, and take each SVM's best setting among those fitted in every fold."""
    totals = {
        setting: sum(fold.svm[setting] for fold in folds)
        for setting in folds[0].svm
        if all(setting in fold.svm for fold in folds)
    }

    def best(method: str, costs: Sequence[float], excuse: str) -> Entrant:
        settings = [setting for setting in totals if setting.cost in costs]
        if not settings:
            return Entrant(method, None, excuse)
        winner = min(settings, key=totals.__getitem__)
        return Entrant(method, totals[winner], str(winner))

    return [
        Entrant(NEAREST, sum(fold.nearest for fold in folds)),
        best(HARD_SVM, [HARD_COST], "no kernel separated the training rows"),
        best(SOFT_SVM, SOFT_COSTS, "no setting converged"),
    ]


def _scan(fold: Fold, training: Floats, test: Floats) -> dict[Setting, int]:
    """Try the settings on these squared distances."""
    errors = {}
    too_costly = math.inf
    for gamma in GAMMAS:
        kernels = np.exp(-gamma * training), np.exp(-gamma * test)
        for cost in (*SOFT_COSTS, HARD_COST):
            answers = _svm_answers(fold.y, *kernels, cost) if cost < too_costly else None
            if answers is None:
                # A higher cost or a wider kernel would only be slower to fail.
                too_costly = min(too_costly, cost)
                break
            errors[Setting(gamma, cost)] = _count_errors(answers, fold)
    return errors


def _svm_answers(y: Ints, kernel: Floats, test_kernel: Floats, cost: float) -> Ints | None:
    """Return None if libsvm does not converge, or if a hard margin misplaces a training row."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    if y.min() == y.max():
        return np.full(len(test_kernel), y[0])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm = SVC(C=cost, kernel="precomputed", max_iter=MOST_ITERATIONS).fit(kernel, y)
    if svm.fit_status_ or (cost == HARD_COST and (svm.predict(kernel) != y).any()):
        return None
    answers: Ints = svm.predict(test_kernel)
    return answers


def _count_errors(answers: Ints, fold: Fold) -> int:
    return int(np.count_nonzero(answers != fold.test_y))

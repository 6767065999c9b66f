"""Scoring the folds, in this process or on an executor, with the same numbers either way.

The rivals are those of the paper's Table 10: the nearest neighbour, and SVMs with a Gaussian
kernel. As there, each SVM is shown at the parameters with the fewest cross-validated errors, which
flatters it.
"""

import math
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gemviz.model.arrays import UNKNOWN, Floats, Ints
from gemviz.model.methods.classifier import SolverError
from gemviz.model.validation.folds import (
    FOLDS,
    CrossValidation,
    Entrant,
    Failure,
    Fold,
    FoldCounts,
    FoldPlan,
    ScoreAtK,
)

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
MAX_ITERATIONS = 100_000


class Setting(NamedTuple):
    """An SVM's kernel parameter γ and its cost C."""

    gamma: float
    cost: float

    def __str__(self) -> str:
        gamma = f"{self.gamma:g}" if self.gamma >= 1 else f"1/{1 / self.gamma:g}"
        if self.cost == HARD_COST:
            return f"gamma = {gamma}"
        return f"gamma = {gamma}, C = {self.cost:g}"


class RivalErrors(NamedTuple):
    """The errors in one fold. `svm` lacks the settings that could not be fitted."""

    nearest: int
    svm: dict[Setting, int]


def rival_errors(protocol: FoldPlan, index: int) -> RivalErrors:
    """Count the errors of the nearest neighbour and of each SVM in fold `index`."""
    from scipy.spatial.distance import cdist
    from sklearn.neighbors import KNeighborsClassifier

    fold = protocol.fold(index)
    # Differences, unlike scikit-learn's dot products, stay accurate far from the origin.
    training, test = (cdist(X, fold.X, "sqeuclidean") for X in (fold.X, fold.test_X))
    nearest = KNeighborsClassifier(1, metric="precomputed").fit(training, fold.y).predict(test)
    unit = np.median(training[training > 0]) if training.any() else 1.0
    return RivalErrors(
        _count_errors(nearest, fold), _svm_errors(fold, training / unit, test / unit)
    )


def best_rivals(folds: Sequence[RivalErrors]) -> list[Entrant]:
    """Sum the folds, and take each SVM's best setting among those fitted in every fold."""
    totals = {
        setting: sum(fold.svm[setting] for fold in folds)
        for setting in folds[0].svm
        if all(setting in fold.svm for fold in folds)
    }

    def best(method: str, costs: Sequence[float], why_none: str) -> Entrant:
        settings = [setting for setting in totals if setting.cost in costs]
        if not settings:
            return Entrant(method, None, why_none)
        winner = min(settings, key=totals.__getitem__)
        return Entrant(method, totals[winner], str(winner))

    return [
        Entrant(NEAREST, sum(fold.nearest for fold in folds)),
        best(HARD_SVM, [HARD_COST], "no kernel separated the training rows"),
        best(SOFT_SVM, SOFT_COSTS, "no setting converged"),
    ]


def _svm_errors(fold: Fold, training: Floats, test: Floats) -> dict[Setting, int]:
    """Count the test errors of each SVM setting that can be fitted to these squared distances."""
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
        svm = SVC(C=cost, kernel="precomputed", max_iter=MAX_ITERATIONS).fit(kernel, y)
    if svm.fit_status_ or (cost == HARD_COST and (svm.predict(kernel) != y).any()):
        return None
    answers: Ints = svm.predict(test_kernel)
    return answers


def _count_errors(answers: Ints, fold: Fold) -> int:
    return int(np.count_nonzero(answers != fold.test_y))


class FoldScorer:
    """Scores one fold at any k, sharing the work."""

    def __init__(self, protocol: FoldPlan, index: int) -> None:
        self._index = index
        self._fold = protocol.fold(index)
        self._label_count = int(protocol.y.max()) + 1
        self._fitter = protocol.method.fitter_for(self._fold.partition, self._fold.X, self._fold.y)

    def score(self, k: int) -> ScoreAtK | Failure:
        try:
            fit = self._fitter.fit(k)
        except SolverError as error:
            return Failure(k, self._index + 1, str(error))
        answers = fit.predict(self._fold.test_X)
        y = self._fold.test_y
        unknown = answers == UNKNOWN
        correct = answers == y
        outcomes = ~(unknown | correct), unknown, correct
        table = [np.bincount(y[rows], minlength=self._label_count) for rows in outcomes]
        return ScoreAtK(k, fit.n, _by_class(np.transpose(table)), fit.tied)


def score_fold(protocol: FoldPlan, index: int) -> list[ScoreAtK | Failure]:
    scorer = FoldScorer(protocol, index)
    return [scorer.score(k) for k in protocol.ks]


def summed(folds: Sequence[ScoreAtK | Failure]) -> ScoreAtK | Failure:
    """Add up the folds at one k. One failure spoils the sum: the rest are no fair sample."""
    scores = []
    for score in folds:
        if isinstance(score, Failure):
            return score
        scores.append(score)
    by_class = _by_class(np.sum([score.by_class for score in scores], axis=0))
    return ScoreAtK(scores[0].k, scores[0].n, by_class, any(score.tied for score in scores))


def _by_class(table: Ints) -> tuple[FoldCounts, ...]:
    return tuple(FoldCounts(*row) for row in table.tolist())


def without_unknowns(protocol: FoldPlan) -> Entrant:
    """Score the method at the first k at which every test row of every fold gets an answer.

    Unknowns may come back at a larger k, so bisection would not find it.
    """
    scorers = deque(FoldScorer(protocol, index) for index in range(FOLDS))
    for k in range(1, protocol.n):
        errors = 0
        for _ in range(FOLDS):
            score = scorers[0].score(k)
            if isinstance(score, Failure):
                return Entrant(protocol.method.title, None, str(score))
            if score.unknown:
                # This fold stays in front, since it will probably rule out the next k too.
                break
            errors += score.errors
            scorers.rotate(-1)
        else:
            return Entrant(protocol.method.title, errors, f"k = {k}")
    return Entrant(protocol.method.title, None, "every k leaves some test row unknown")


Task = Callable[[], Any]


def cross_validating(
    protocol: FoldPlan, executor: Executor | None, patience: float
) -> Generator[float, None, CrossValidation]:
    """Yield the share done: every `patience` seconds, or without an executor after each fold.

    >>> from gemviz.model.work import completed
    >>> X = np.random.default_rng(0).random((105, 2))
    >>> result = completed(cross_validating(FoldPlan(X, X[:, 0] > X[:, 1], ks=(1, 19)), None, 1))
    >>> [(score.k, score.tested, round(score.expected_rate, 2)) for score in result.scores]
    [(1, 100, 0.01), (19, 100, 0.2)]
    """
    tasks: list[Task] = [partial(score_fold, protocol, index) for index in range(FOLDS)]
    if protocol.compare:
        # The longest task goes before the rivals', so that it does not end up running alone.
        tasks.append(partial(without_unknowns, protocol))
        tasks += [partial(rival_errors, protocol, index) for index in range(FOLDS)]
    if executor is None:
        done = yield from _run_in_turn(tasks)
    else:
        done = yield from _run_on_executor(executor, tasks, patience)

    totals = [summed(folds) for folds in zip(*done[:FOLDS], strict=True)]
    return CrossValidation(
        protocol,
        scores=tuple(total for total in totals if isinstance(total, ScoreAtK)),
        failures=tuple(total for total in totals if isinstance(total, Failure)),
        comparison=(done[FOLDS], *best_rivals(done[FOLDS + 1 :])) if protocol.compare else (),
    )


def _run_in_turn(tasks: Sequence[Task]) -> Generator[float, None, list[Any]]:
    results = []
    for task in tasks:
        results.append(task())
        yield len(results) / len(tasks)
    return results


def _run_on_executor(
    executor: Executor, tasks: Sequence[Task], patience: float
) -> Generator[float, None, list[Any]]:
    futures = [executor.submit(task) for task in tasks]
    waiting = set(futures)
    try:
        while waiting:
            finished, waiting = wait(waiting, patience, FIRST_COMPLETED)
            for future in finished:
                future.result()  # An error need not wait for the other tasks.
            yield 1 - len(waiting) / len(tasks)
    finally:
        for future in waiting:
            future.cancel()
    return [future.result() for future in futures]

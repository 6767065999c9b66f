"""Scoring the folds, in this process or on an executor, with the same numbers either way."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from functools import partial
from typing import Any

import numpy as np

from gemviz.model.arrays import Ints
from gemviz.model.crossval.folds import (
    FOLDS,
    Counts,
    CrossValidation,
    Entrant,
    Failure,
    Protocol,
    Score,
)
from gemviz.model.crossval.rivals import best_rivals, rival_errors
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.program import SolverError


class FoldScorer:
    """Scores one fold at any k, sharing the work."""

    def __init__(self, protocol: Protocol, index: int) -> None:
        self._index, self._fold = index, protocol.fold(index)
        self._label_count = int(protocol.y.max()) + 1
        self._fitter = self._fold.partition.fitter(protocol.method, self._fold.X, self._fold.y)

    def score(self, k: int) -> Score | Failure:
        try:
            fit = self._fitter.fit(k)
        except SolverError as error:
            return Failure(k, self._index + 1, str(error))
        answers, y = fit.predict(self._fold.test_X), self._fold.test_y
        unknown, correct = answers == UNKNOWN, answers == y
        outcomes = ~(unknown | correct), unknown, correct
        table = [np.bincount(y[rows], minlength=self._label_count) for rows in outcomes]
        return Score(k, fit.n, _by_class(np.transpose(table)), fit.tied)


def score_fold(protocol: Protocol, index: int) -> list[Score | Failure]:
    scorer = FoldScorer(protocol, index)
    return [scorer.score(k) for k in protocol.ks]


def summed(folds: Sequence[Score | Failure]) -> Score | Failure:
    """Add up the folds at one k. One failure spoils the sum: the rest are no fair sample."""
    scores = []
    for score in folds:
        if isinstance(score, Failure):
            return score
        scores.append(score)
    by_class = _by_class(np.sum([score.by_class for score in scores], axis=0))
    return Score(scores[0].k, scores[0].n, by_class, any(score.tied for score in scores))


def _by_class(table: Ints) -> tuple[Counts, ...]:
    return tuple(Counts(*row) for row in table.tolist())


def without_unknowns(protocol: Protocol) -> Entrant:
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
    protocol: Protocol, executor: Executor | None, patience: float
) -> Generator[float, None, CrossValidation]:
    """Yield the share done: every `patience` seconds, or without an executor after each fold.

    >>> from gemviz.model.work import completed
    >>> X = np.random.default_rng(0).random((105, 2))
    >>> result = completed(cross_validating(Protocol(X, X[:, 0] > X[:, 1], ks=(1, 19)), None, 1))
    >>> [(score.k, score.tested, round(score.expected_rate, 2)) for score in result.scores]
    [(1, 100, 0.01), (19, 100, 0.2)]
    """
    tasks: list[Task] = [partial(score_fold, protocol, index) for index in range(FOLDS)]
    if protocol.compare:
        # The longest task goes before the rivals', so that it does not end up running alone.
        tasks.append(partial(without_unknowns, protocol))
        tasks += [partial(rival_errors, protocol, index) for index in range(FOLDS)]
    done = yield from _in_turn(tasks) if executor is None else _on(executor, tasks, patience)

    totals = [summed(folds) for folds in zip(*done[:FOLDS], strict=True)]
    return CrossValidation(
        protocol,
        scores=tuple(total for total in totals if isinstance(total, Score)),
        failures=tuple(total for total in totals if isinstance(total, Failure)),
        comparison=(done[FOLDS], *best_rivals(done[FOLDS + 1 :])) if protocol.compare else (),
    )


def _in_turn(tasks: Sequence[Task]) -> Generator[float, None, list[Any]]:
    results = []
    for task in tasks:
        results.append(task())
        yield len(results) / len(tasks)
    return results


def _on(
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

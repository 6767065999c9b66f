"""Running a protocol, in this process or on an executor, with the same numbers either way."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from functools import partial
from typing import Any

from gemviz.model.crossval.protocol import FOLDS, Protocol
from gemviz.model.crossval.results import CrossValidation, Failure, Score
from gemviz.model.crossval.rivals import best_rivals, rival_errors
from gemviz.model.crossval.scoring import gem_without_unknowns, score_fold, summed

Task = Callable[[], Any]


def cross_validate(
    protocol: Protocol,
    executor: Executor | None = None,
    on_progress: Callable[[float], object] = lambda _share: None,
) -> CrossValidation:
    """Run `protocol`, telling `on_progress` the share that is done.

    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((105, 2))
    >>> result = cross_validate(Protocol(X, X[:, 0] > X[:, 1], ks=(1, 19)))
    >>> [(score.k, score.tested, round(score.expected_rate, 2)) for score in result.scores]
    [(1, 100, 0.01), (19, 100, 0.2)]
    """
    steps = cross_validating(protocol, executor, patience=1.0)
    try:
        while True:
            on_progress(next(steps))
    except StopIteration as end:
        result: CrossValidation = end.value
        return result
    finally:
        steps.close()


def cross_validating(
    protocol: Protocol, executor: Executor | None, patience: float
) -> Generator[float, None, CrossValidation]:
    """Yield the share done: every `patience` seconds, or without an executor after each fold."""
    tasks: list[Task] = [partial(score_fold, protocol, index) for index in range(FOLDS)]
    if protocol.compare:
        # The longest task goes before the rivals', so that it does not end up running alone.
        tasks.append(partial(gem_without_unknowns, protocol))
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

"""`gemviz.validate` and `gemviz.cross_validate`: the two commands, from Python and on a cluster."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from numpy.typing import ArrayLike

from gemviz.analysis.crossvalidate import cross_validation
from gemviz.analysis.options import dataset_and_recipe
from gemviz.analysis.prepare import Prepared
from gemviz.analysis.validate import SourceKind, TrialOptions, validation
from gemviz.analysis.workers import Workers
from gemviz.errors import UsageError, UserError
from gemviz.files.exports import json_text
from gemviz.model.arrays import as_count
from gemviz.model.validation.trials import MOST_TRIALS
from gemviz.model.work import completed

SOURCES = {"smoothed": SourceKind.SMOOTHED, "splits": SourceKind.SPLITS}


def validate(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    *,
    trials: int = 1000,
    seed: int = 0,
    source: str = "smoothed",
    executor: Executor | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Test the error's law by Monte Carlo, and return what `gemviz validate --json` prints.

    Args:
        X, y, options: As for `show`. All features and classes are used, unless you name some.
        source: "smoothed" draws samples around the rows, and "splits" splits them at random.
        executor: Runs the trials, with the same numbers on any. For Dask, give
            `client.get_executor()`. By default they run on this machine's processors.

    Raises:
        ValueError: If an argument is wrong.
        RuntimeError: If a trial or the executor fails.
    """
    if source not in SOURCES:
        raise ValueError(f"source must be one of {', '.join(SOURCES)}, got {source!r}")
    count, seed = as_count("trials", trials, 1, MOST_TRIALS), as_count("seed", seed, least=0)
    dataset, recipe = dataset_and_recipe(X, y, None, {**options, "k": k})
    with _running_on(executor) as workers:
        data = Prepared(dataset, recipe.preparation, recipe.method.usual_share)
        plan = TrialOptions(SOURCES[source], trials=count, seed=seed).plan(data)
        return _plain(completed(validation(plan, recipe, k, workers)).fields())


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    ks: Sequence[int],
    *,
    seed: int = 0,
    compare: bool = False,
    executor: Executor | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Run the paper's ten folds at each of `ks`, and return what `gemviz crossval --json` prints.

    `compare` adds the nearest neighbour and two SVMs. The rest is as for `validate`.
    """
    if {"k", "risk"} & {*options}:
        raise ValueError("the values of k go in ks, got k or risk as well")
    dataset, recipe = dataset_and_recipe(X, y, None, options)
    with _running_on(executor) as workers:
        work = cross_validation(dataset, recipe, ks, seed, compare, workers)
        return _plain(completed(work).fields())


@contextmanager
def _running_on(executor: Executor | None) -> Iterator[Executor]:
    """Yield the executor or our own, and turn the commands' errors into Python's usual ones."""
    try:
        with Workers() as own:
            yield executor or own
    except UserError as error:
        wrong_argument = isinstance(error, UsageError | ValueError)
        raise (ValueError if wrong_argument else RuntimeError)(str(error)) from None


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json_text(fields))
    return plain

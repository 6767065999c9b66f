"""Pima's row of the paper's Table 7, against refitting each k with the cvxpy reference."""

import sys
import time

from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.validation.folds import FOLDS, FoldPlan
from tests.benchmarks.report import Result
from tests.paper.campi import NEEDS_DATA, PIMA
from tests.reference_gem import reference_gem
from tests.running import cross_validate

FOLDS_REFITTED = 2


def measure() -> list[Result]:
    if (data := PIMA.load()) is None:
        print(f"Cross-validation was not measured: {NEEDS_DATA}.", file=sys.stderr)
        return []
    protocol = FoldPlan(*data, PIMA.ks)
    cross_validate(protocol)  # Pays for the imports.
    ours, result = processor_time(cross_validate, protocol)
    if result.failures:
        raise RuntimeError(str(result.failures[0]))
    refits = sum(refit(protocol.fold(index)) for index in range(FOLDS_REFITTED))
    reference = refits * FOLDS / FOLDS_REFITTED
    return [
        Result(
            f"Cross-validating Pima at {len(PIMA.ks)} values of k, speed-up over cvxpy",
            reference / ours,
            target=5,
            at_least=True,
            detail=(
                f"{ours:.1f} s against {reference:.0f} s of processor time, "
                f"the latter scaled up from {FOLDS_REFITTED} of the {FOLDS} folds"
            ),
        )
    ]


def refit(fold):
    chain, total = GemChain(fold.X, fold.y), 0.0
    for k in PIMA.ks:
        seconds, fit = processor_time(reference_gem, fold.X, fold.y, k)
        if fit.support != chain.fit(k).support:
            raise RuntimeError(f"the fits for k = {k} differ, so their times cannot be compared")
        total += seconds
    return total


def processor_time(function, *arguments):
    """Sum over all threads, which gives the time on one core."""
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result

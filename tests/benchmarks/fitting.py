"""The planar solver against the cvxpy reference."""

from math import inf
from statistics import mean

import numpy as np

from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.guarantee.certificate import certificate_of
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.validation.mechanisms import MECHANISMS
from tests.benchmarks.report import Result, best_time
from tests.reference_gem import reference_gem

N = 1000
ONE_K = 50
# The cost of a fit depends on how many of its regions happen to be curved.
SAMPLES = 5
TURNS = 4
EVERY_K = range(1, 101)
# The middle of each tenth of EVERY_K.
SPREAD_OF_K = range(5, 101, 10)


def measure() -> list[Result]:
    board = Population(MECHANISMS["checkerboard"])
    samples = [board.draw(N, np.random.default_rng(seed)) for seed in range(SAMPLES)]
    return [one_fit(samples), every_fit(*samples[0]), certificate()]


def certificate():
    def milliseconds(n):
        X, y = Population(MECHANISMS["flower"], 0.05).draw(n, np.random.default_rng(0))
        fit = fit_gem(X, y, ONE_K)
        answers = fit.predict(X)
        # Another confidence each time, so that no bound is remembered.
        levels = iter(np.linspace(0.9, 0.99, 20).tolist())
        return 1e3 * best_time(
            lambda: certificate_of(fit.support, y, answers, range(6), next(levels)), 20
        )

    return Result(
        f"The certificate of six classes at N = {N:,}",
        milliseconds(N),
        target=1,
        at_least=False,
        unit=" ms",
        detail=f"{milliseconds(1_000_000):.1f} ms at N = 1,000,000",
    )


def one_fit(samples):
    ours, reference = np.mean([time_both(X, y) for X, y in samples], axis=0).tolist()
    return Result(
        f"One fit (N = {N:,}, k = {ONE_K}), speed-up over cvxpy",
        reference / ours,
        target=40,
        at_least=True,
        detail=f"{1000 * ours:.1f} ms against {1000 * reference:.0f} ms, mean of {SAMPLES} samples",
    )


def time_both(X, y):
    if fit_gem(X, y, ONE_K).support != reference_gem(X, y, ONE_K).support:
        raise RuntimeError("the two fits differ, so their times cannot be compared")
    # In turns, so that a busy spell on the machine cannot slow one side only.
    ours = reference = inf
    for _ in range(TURNS):
        ours = min(ours, best_time(lambda: fit_gem(X, y, ONE_K)))
        reference = min(reference, best_time(lambda: reference_gem(X, y, ONE_K), repeats=1))
    return ours, reference


def every_fit(X, y):
    def sweep():
        chain = GemChain(X, y)
        return [chain.fit(k) for k in EVERY_K]

    def refit(k):
        return best_time(lambda: reference_gem(X, y, k), repeats=2)

    ours = best_time(sweep, repeats=10)
    reference = len(EVERY_K) * mean(map(refit, SPREAD_OF_K))
    return Result(
        f"All of k = 1…{EVERY_K[-1]} (N = {N:,}), speed-up over refitting with cvxpy",
        reference / ours,
        target=300,
        at_least=True,
        detail=(
            f"{1000 * ours:.0f} ms against {reference:.1f} s, "
            f"scaled up from {len(SPREAD_OF_K)} evenly spread values of k"
        ),
    )

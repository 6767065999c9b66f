"""Measures the noise of a trial's error: `python -m tests.model.validation.noise [N,K …]`."""

import sys
from itertools import chain, product

import numpy as np

from gemviz.model import ErrorLaw, fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.scoring import score_on_density
from gemviz.model.validation.sources import MechanismSource, SmoothedSource

SIZES = ((10, 3), (50, 3), (200, 2), (200, 5), (200, 20), (200, 100), (200, 195), (2000, 50))
NOISE_AND_SKEW = tuple(product((0.0, 0.2), (False, True)))


def relative_noise(source, k, fits, repeats=3):
    """Score each fit on fresh probes. Return the scatter as a share of the Beta's deviation."""
    rng = np.random.default_rng(0)
    variances = []
    for _ in range(fits):
        X, y = source.draw(rng)
        fit = ideal_fit(fit_gem(X, y, k), X, y)
        scores = [
            score_on_density(fit, source.probes(k, rng), source.class_count)[:3]
            for _ in range(repeats)
        ]
        variances.append(np.var(scores, axis=0, ddof=1))
    ideal, real, _ = np.sqrt(np.mean(variances, axis=0)) / ErrorLaw(source.n, k).standard_deviation
    # Past N/2 the real error lies far below the Beta, whose width says nothing about it.
    return max(ideal, real) if 2 * k <= source.n else ideal


def gap_of_lines(source, k, fits, finer=12):
    """Return how far the lines' scores are from those of many more probes, in the same units."""
    rng, gaps = np.random.default_rng(0), []
    for _ in range(fits):
        X, y = source.draw(rng)
        fit = ideal_fit(fit_gem(X, y, k), X, y)
        probes = chain.from_iterable(source.probes(k, rng) for _ in range(finer))
        exact = score_on_density(fit, probes, source.class_count)
        gaps.append(np.subtract(source.lines(k).score(fit)[:2], exact[:2]))
    return np.sqrt(np.square(gaps).mean(axis=0)).max() / ErrorLaw(source.n, k).standard_deviation


def worst_noise(source, k, fits):
    has_lines = isinstance(source, MechanismSource) and source.lines(k)
    return max(relative_noise(source, k, fits), gap_of_lines(source, k, fits) if has_lines else 0)


def variants(name, n):
    if name != "smoothed":
        return [MechanismSource(Population(MECHANISMS[name], *v), n) for v in NOISE_AND_SKEW]
    rng = np.random.default_rng(0)
    tables = [
        Population(MECHANISMS[name], noise).draw(n, rng)
        for name, noise in (("square", 0), ("spirals", 0), ("gaussians", 0.2))
    ]
    X, y = tables[-1]
    return [SmoothedSource(*table) for table in (*tables, (X.round(), y))]


if __name__ == "__main__":
    names = (*MECHANISMS, "smoothed")
    print("| N | k |", " | ".join(names), "|\n|" + "---|" * (len(names) + 2))
    for n, k in [map(int, size.split(",")) for size in sys.argv[1:]] or SIZES:
        fits = min(30, max(3, 6000 // n))
        worst = (max(worst_noise(s, k, fits) for s in variants(name, n)) for name in names)
        print(f"| {n:,} | {k:,} |", " | ".join(f"{noise:.1%}" for noise in worst), "|", flush=True)

"""Measures the noise of a trial's error: `python -m tests.model.validation.noise [N,K …]`."""

import sys
from itertools import product

import numpy as np

from gemviz.model import ErrorLaw, fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.validation.lattices import LatticeKey, tally_on_lattice
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource, SmoothedSource

SIZES = ((10, 3), (50, 3), (200, 2), (200, 5), (200, 20), (200, 100), (200, 195), (2000, 50))
NOISE_AND_SKEW = tuple(product((0.0, 0.2), (False, True)))


def relative_noise(source, k, fits, repeats=3):
    """Score fits on fresh lattices. Return the scatter as a share of the Beta's deviation."""
    rng = np.random.default_rng(0)
    samples = [source.draw(rng) for _ in range(fits)]
    ideal_fits = [ideal_fit(fit_gem(X, y, k), X, y) for X, y in samples]
    keys = [LatticeKey(source, source.probe_count(k), 0, group) for group in range(repeats)]
    errors = [[tally_on_lattice(fit, key).errors()[0, :2] for fit in ideal_fits] for key in keys]
    variances = np.var(errors, axis=0, ddof=1).mean(axis=0)
    ideal, real = np.sqrt(variances) / ErrorLaw(source.n, k).standard_deviation
    # Past N/2 the real error lies far below the Beta, whose width says nothing about it.
    return max(ideal, real) if 2 * k <= source.n else ideal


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
        fits = min(60, max(10, 12_000 // n))
        worst = (
            max(relative_noise(s, k, fits, repeats=5) for s in variants(name, n)) for name in names
        )
        print(f"| {n:,} | {k:,} |", " | ".join(f"{noise:.1%}" for noise in worst), "|", flush=True)

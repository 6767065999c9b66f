"""Fits awkward samples: `python -m tests.stress.awkward_fits [plane|tables] [COUNT [SEED]]`."""

import argparse
import faulthandler
import sys
import time
import warnings
from collections import Counter

import numpy as np

from gemviz.model import UNKNOWN, SolverError, fit_gem
from gemviz.model.methods.gem.program import LADDERS, PAPERS_LADDER
from tests.model.methods.gem.samples import AWKWARD, TABULAR, random_labels

SECONDS_THAT_COUNT_AS_HANGING = 120
MAX_FEATURES = 12


def in_the_plane(seed):
    ladders = [PAPERS_LADDER] * 4 + [name for name in LADDERS if name != PAPERS_LADDER]
    place, ladder = AWKWARD[seed // len(ladders) % len(AWKWARD)], ladders[seed % len(ladders)]
    rng = np.random.default_rng(seed)
    X = place(rng, int(rng.integers(4, 50)))
    return place, ladder, X, random_labels(rng, len(X)), int(rng.integers(1, len(X) + 5))


def like_tables(seed):
    """k leaves room for the ladder's first step and a little more, which keeps the fits short."""
    place, ladder = TABULAR[seed // len(LADDERS) % len(TABULAR)], list(LADDERS)[seed % len(LADDERS)]
    rng = np.random.default_rng(seed)
    dimension = int(rng.integers(3, MAX_FEATURES + 1))
    X = place(rng, int(rng.integers(6, 15 * dimension)), dimension)
    k = LADDERS[ladder].top.freedom(dimension) + int(rng.integers(2 * dimension + 2))
    return place, ladder, X, random_labels(rng, len(X)), k


SAMPLES = {"plane": (in_the_plane, 100_000), "tables": (like_tables, 20_000)}


def run(sample, seeds):
    failures, slowest, reached = 0, 0.0, Counter()
    for seed in seeds:
        faulthandler.dump_traceback_later(SECONDS_THAT_COUNT_AS_HANGING, exit=True)
        place, ladder, X, y, k = sample(seed)
        name = f"Seed {seed} ({place.__name__}, {ladder}, d = {X.shape[1]})"
        started = time.process_time()
        try:
            fit = fit_gem(X, y, k, ladder=ladder)
        except SolverError as error:
            failures += 1
            print(f"{name} fails: {error}", flush=True)
            continue
        answers = fit.predict(X)
        slowest = max(slowest, time.process_time() - started)
        reached.update((region.step, bool(region.A.any())) for region in fit.regions)
        if ((answers != y) & (answers != UNKNOWN)).any():
            failures += 1
            print(f"{name} misclassifies a training row.", flush=True)
    faulthandler.cancel_dump_traceback_later()
    print(
        f"{len(seeds):,} fits, {failures} failed; the slowest took {1000 * slowest:.0f} ms of CPU, "
        f"of {time.process_time():.0f} s so far."
    )
    for step in sorted({step for step, _ in reached}):
        print(f"Step {step}: {reached[step, True]:,} curved, {reached[step, False]:,} flat")
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", nargs="?", choices=SAMPLES)
    parser.add_argument("count", nargs="?", type=int)
    parser.add_argument("seed", nargs="?", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("error")
    failures = 0
    for kind in [arguments.kind] if arguments.kind else SAMPLES:
        sample, count = SAMPLES[kind]
        failures += run(sample, range(arguments.seed, arguments.seed + (arguments.count or count)))
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())

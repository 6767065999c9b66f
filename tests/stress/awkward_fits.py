"""Fits many awkward samples in the plane: `python -m tests.stress.awkward_fits [COUNT]`."""

import faulthandler
import sys
import time
import warnings
from itertools import cycle, product

import numpy as np

from gemviz.model import UNKNOWN, fit_gem
from gemviz.model.gem.program import LADDERS, PAPERS_LADDER
from tests.model.gem.samples import AWKWARD, random_labels

SECONDS_THAT_COUNT_AS_HANGING = 30


def main(count):
    warnings.simplefilter("error")
    ladders = [PAPERS_LADDER] * 4 + [name for name in LADDERS if name != PAPERS_LADDER]
    failures, slowest = 0, 0.0
    for seed, (place, ladder) in zip(range(count), cycle(product(AWKWARD, ladders))):
        faulthandler.dump_traceback_later(SECONDS_THAT_COUNT_AS_HANGING, exit=True)
        rng = np.random.default_rng(seed)
        X = place(rng, int(rng.integers(4, 50)))
        y, k = random_labels(rng, len(X)), int(rng.integers(1, len(X) + 5))
        started = time.process_time()
        answers = fit_gem(X, y, k, ladder=ladder).predict(X)
        slowest = max(slowest, time.process_time() - started)
        if ((answers != y) & (answers != UNKNOWN)).any():
            failures += 1
            print(f"Seed {seed} ({place.__name__}, {ladder}) misclassifies a training row.")
    faulthandler.cancel_dump_traceback_later()
    print(f"{count:,} fits, {failures} failed; the slowest took {1000 * slowest:.0f} ms of CPU.")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))

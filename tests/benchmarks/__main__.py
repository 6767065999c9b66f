"""Runs the benchmarks: `python -m tests.benchmarks [NAME …]`."""

import importlib
import sys

NAMES = (
    "fitting",
    "validation",
    "trials",
    "window",
    "holdout",
    "tcm",
    "crossval",
    "growth",
    "reading",
    "premises",
)

if __name__ == "__main__":
    missed = 0
    for name in sys.argv[1:] or NAMES:
        for result in importlib.import_module(f"tests.benchmarks.{name}").measure():
            print(result, flush=True)
            missed += not result.met
    sys.exit(1 if missed else 0)

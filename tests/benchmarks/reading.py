"""Reading a clean table, against pandas."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gemviz.files.tables.reader import read_table
from tests.benchmarks.report import Result

ROWS, MOST_TIMES_SLOWER, REPEATS = 200_000, 8, 7


def seconds(function):
    """Both readers use one processor, whose time other programs do not add to."""
    start = time.process_time()
    function()
    return time.process_time() - start


def measure():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(ROWS, 2)), columns=["x", "y"])
    frame["label"] = rng.choice(["cat", "dog"], ROWS)
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for digits, form in (("full precision", None), ("4 decimals", "%.4f")):
            frame.to_csv(path, index=False, float_format=form)
            readers = partial(read_table, path), partial(pd.read_csv, path)
            # In turns, so that both meet the same load.
            ours, theirs = np.min([list(map(seconds, readers)) for _ in range(REPEATS)], axis=0)
            name = f"Reading {ROWS:,} rows with {digits}, against pandas.read_csv"
            detail = f"{ours:.3f} s against {theirs:.3f} s"
            results.append(Result(name, ours / theirs, MOST_TIMES_SLOWER, False, detail=detail))
    return results

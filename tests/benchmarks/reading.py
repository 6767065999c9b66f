"""Reading a clean table and typing its columns, against pandas."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gemviz.files.tables.reader import read_table
from gemviz.files.tables.table import dataset_of
from tests.benchmarks.report import Result

ROWS, MAX_TIMES_SLOWER, REPEATS = 200_000, 6, 7


def seconds(function):
    """Both readers use one processor, whose time other programs do not add to."""
    start = time.process_time()
    function()
    return time.process_time() - start


def read_dataset(path):
    table = read_table(path)
    return dataset_of(table, len(table.columns) - 1)


def tables():
    """Return the text of each table, by what its rows hold."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(ROWS, 2)), columns=["x", "y"])
    gaps = numbers.mask(rng.random(numbers.shape) < 0.05)
    colours = ["red", "green", "blue", "black", "white"]
    words = pd.DataFrame(rng.choice(colours, (ROWS, 4)), columns=["eyes", "fur", "nose", "tail"])
    label = rng.choice(["cat", "dog"], ROWS)

    def text(frame, **options):
        return frame.assign(label=label).to_csv(index=False, lineterminator="\n", **options)

    return {
        "full precision": text(numbers),
        "4 decimals": text(numbers, float_format="%.4f"),
        "5% of gaps": text(gaps, float_format="%.4f"),
        "only words": text(words),
    }


def measure():
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for content, text in tables().items():
            path.write_bytes(text.encode())
            readers = partial(read_dataset, path), partial(pd.read_csv, path)
            # In turns, so that both meet the same load.
            ours, theirs = np.min([list(map(seconds, readers)) for _ in range(REPEATS)], axis=0)
            name = f"Reading {ROWS:,} rows with {content}, against pandas.read_csv"
            detail = f"{ours:.3f} s against {theirs:.3f} s"
            results.append(Result(name, ours / theirs, MAX_TIMES_SLOWER, False, detail=detail))
    return results

"""What the checks of the premises add to a large table."""

import numpy as np

from gemviz.model.data.frames import columns_of
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.roles import dataset_of_columns
from gemviz.model.data.schema import values_of
from gemviz.model.statements.caveats import caveats_of
from tests.benchmarks.reading import seconds
from tests.benchmarks.report import Result
from tests.model.data.flawed_tables import overlapping, shuffled

ROWS, FEATURES, MAX_SECONDS, REPEATS = 100_000, 50, 1, 3


def tables():
    rng = np.random.default_rng(0)
    plain = overlapping(rng, ROWS, FEATURES, decimals=6)
    whole = plain.copy()
    whole.iloc[:, :-1] = (100 * plain.iloc[:, :-1]).round()
    return {
        "fractions": plain,
        "whole numbers": whole,
        "a shuffled serial number": plain.assign(x0=rng.permutation(ROWS) + 5000),
        "every row twice": shuffled(rng, plain.iloc[np.arange(ROWS) // 2]),
    }


def check(columns):
    """Go from typed columns to the caveats, which is a little more than the checks."""
    data = Prepared(dataset_of_columns(columns, FEATURES), usual_share=1 / 3)
    return caveats_of(data), data.declined


def measure():
    results = []
    for content, table in tables().items():
        columns = columns_of(table)
        # Columns are typed on first use, which belongs to reading.
        for column in columns:
            values_of(column)
        took = min(seconds(lambda columns=columns: check(columns)) for _ in range(REPEATS))
        name = f"Checking {ROWS:,} rows of {FEATURES} features, with {content}"
        results.append(Result(name, took, MAX_SECONDS, False, " s"))
    return results

"""A dataset that is cut down to its columns in use gives the same fit, and holds nothing else."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gemviz.analysis.choices import Choices, settle_table
from gemviz.analysis.fit import fitted
from gemviz.analysis.keywords import table_of_frame
from gemviz.files.tables.reading import GUESSED
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.reduction import reduced
from tests.model.data import flawed_tables as tables
from tests.model.data.flawed_tables import LABEL

ROWS = 400
# No rank is as large as a number of the spare columns.
LARGE = 10_000
SPARE = ("salary", "grade", "mail", "ticket", "entered", "ward", "bed_id")


def table_with(rng, spare, drifts):
    table = tables.drifting(rng, ROWS, 120 if drifts else 0).table
    is_lost = (table[LABEL] == "lost").to_numpy()
    columns = {
        "salary": LARGE + rng.exponential(900, ROWS),
        # Each grade has one label, but a fraction names no group. Its rank must not either.
        "grade": LARGE + 0.5 + 2 * rng.integers(30, size=ROWS) + is_lost,
        "mail": [f"secret{row}@example.org" for row in range(ROWS)],
        "ticket": LARGE + np.arange(ROWS),
        "entered": pd.date_range("2021-03-01", periods=ROWS).strftime("%d/%m/%Y"),
        "ward": [f"secret {code}" for code in 2 * rng.integers(20, size=ROWS) + is_lost],
        "bed_id": LARGE + rng.integers(300, size=ROWS),
    }
    return table.assign(**{name: columns[name] for name in spare})


@pytest.mark.slow
@settings(max_examples=40)
@example(seed=0, spare=["grade"], drifts=False, order="by a spare column", features="x0,x1")
@given(
    seed=st.integers(0, 2**32),
    spare=st.lists(st.sampled_from(SPARE), min_size=1, unique=True),
    drifts=st.booleans(),
    order=st.sampled_from(["as made", "shuffled", "by label", "by a spare column", "with copies"]),
    features=st.sampled_from(["x0,x1", "x2,x0,x1"]),
)
def test_a_reduced_dataset_gives_the_same_and_holds_no_more(seed, spare, drifts, order, features):
    rng = np.random.default_rng(seed)
    table = table_with(rng, spare, drifts)
    table = {
        "as made": table,
        "shuffled": tables.shuffled(rng, table),
        "by label": table.sort_values(LABEL, kind="stable"),
        "by a spare column": table.sort_values(spare[0]),
        "with copies": pd.concat([table, table[:50]]),
    }[order]
    choices = Choices(label=LABEL, features=features, k=3)
    data, recipe, *_ = settle_table(table_of_frame(table, GUESSED), "", choices, may_guess=True)
    small = reduced(data.dataset, [data])

    again = Prepared(small, recipe.preparation, recipe.method.default_set_aside)
    assert fitted(again, recipe).fields() == fitted(data, recipe).fields()
    for feature, values in zip(small.features, small.X.T, strict=True):
        if feature.name not in data.rows.feature_names:
            assert {*np.floor(values)} == {*range(len({*values}))}
    assert "secret" not in repr(small.features)
    assert "2021" not in repr(small.features)

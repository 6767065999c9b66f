"""The slides' experiments on 9,298 hand-written digits."""

import math
import os
from pathlib import Path

import numpy as np
import pytest

from gemviz.model import run_tcm
from gemviz.model.data.order import shuffled_order

pytestmark = pytest.mark.skipif(
    not os.environ.get("GEMVIZ_SHARED_DATA"),
    reason="GEMVIZ_SHARED_DATA does not name the folder that holds the USPS digits",
)

# The range of uncertain and of empty predictions in three shuffled runs of a separate program.
EXPECTED = {
    0.01: ((1574, 1696), (0, 0)),
    0.02: ((932, 1050), (0, 0)),
    0.05: ((278, 371), (148, 172)),
}


@pytest.fixture(scope="module")
def digits():
    folder = Path(os.environ["GEMVIZ_SHARED_DATA"]) / "usps"
    rows = np.vstack([np.loadtxt(folder / f"zip.{part}.gz") for part in ("train", "test")])
    assert rows.shape == (9298, 257)
    return rows[:, 1:], rows[:, 0].astype(int)


@pytest.mark.slow
@pytest.mark.thorough
def test_the_original_order_is_not_random(digits):
    assert 8.4 < run_tcm(*digits).log_martingale[-1] / math.log(10) < 9.8


@pytest.mark.slow
@pytest.mark.thorough
def test_shuffled_digits_keep_to_delta(digits):
    X, y = digits
    order = shuffled_order(len(y), seed=0)
    run = run_tcm(X[order], y[order])
    assert run.log_martingale[-1] < math.log(10)
    for delta, ranges in EXPECTED.items():
        errors, *others = (count[-1] for count in run.counts(delta))
        assert abs(errors - delta * len(y)) < 4 * math.sqrt(len(y) * delta * (1 - delta))
        for count, (low, high) in zip(others, ranges, strict=True):
            assert 0.75 * low <= count <= 1.25 * high

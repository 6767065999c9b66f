"""Missing values and times are refused wherever arrays come in, and never taken for numbers."""

import numpy as np
import pandas as pd
import pytest

from gemviz.model import GEMClassifier, OnlineTcm, fit_gem, run_tcm, run_value_tcm

X = np.array([(0, 0), (1, 0), (0, 1), (2, 2)])
Y = np.array([0, 1, 1, 0])
MASKED = np.ma.masked_equal(X, 2)
DAYS = X.astype("datetime64[D]")


def with_last(array, value, dtype=object):
    changed = array.astype(dtype)
    changed.flat[-1] = value
    return changed


BAD_POINTS = {
    "masked": MASKED,
    "masked rows": list(MASKED),
    "masked cell": [*X[:3].tolist(), [2, np.ma.masked]],
    "dates": DAYS,
    "durations": X.astype("timedelta64[s]"),
    "NaT": with_last(X, "NaT", "datetime64[D]"),
    "NaT in a list": [*X[:3].tolist(), [2.0, np.timedelta64("NaT")]],
    "NaT among objects": with_last(X, pd.NaT),
    "NA": with_last(X, pd.NA),
    "None": with_last(X, None),
    "nullable frame": pd.DataFrame(with_last(X, pd.NA)).astype("Int64"),
    "frame with dates": pd.DataFrame({"a": X[:, 0], "b": DAYS[:, 1]}),
    "frame with zones": pd.DataFrame({c: pd.to_datetime(X[:, 0], utc=True) for c in "ab"}),
}
BAD_LABELS = {
    "masked": np.ma.array(Y, mask=[0, 0, 0, 1]),
    "masked text": np.ma.array(list("abba"), mask=[0, 0, 0, 1]),
    "masked cell": ["a", "a", "a", np.ma.masked],
    "NaT": with_last(Y * 0, "NaT", "timedelta64[s]"),
    "NA": pd.Series(["a", "b", "b", pd.NA], dtype="string"),
    "NA among booleans": pd.Series([False, True, True, pd.NA], dtype="boolean"),
    "None": ["a", "b", "b", None],
}
FITS = [lambda X, y: fit_gem(X, y, 1), GEMClassifier().fit, run_tcm]


@pytest.mark.parametrize("points", BAD_POINTS.values(), ids=BAD_POINTS)
def test_points(points):
    for fit in FITS:
        with pytest.raises(ValueError, match=r"^X must|X contains NaN"):
            fit(points, Y)
    for fitted in (fit_gem(X, Y, 1), GEMClassifier().fit(X, Y)):
        with pytest.raises(ValueError, match=r"^X must|X contains NaN"):
            fitted.predict(points)


@pytest.mark.parametrize("labels", BAD_LABELS.values(), ids=BAD_LABELS)
def test_labels(labels):
    for call in (*FITS, GEMClassifier().fit(X, Y).score):
        with pytest.raises(ValueError, match=r"^y must have no missing values"):
            call(X, labels)


@pytest.mark.parametrize("row", [MASKED[-1], DAYS[-1], [1.0, np.datetime64("NaT")]])
def test_one_example_or_a_series(row):
    with pytest.raises(ValueError, match=r"^x must"):
        OnlineTcm([0, 1]).predict(row)
    with pytest.raises(ValueError, match=r"^values must (have no missing|hold numbers)"):
        run_value_tcm(row, "gaussian")


def test_a_missing_label_cannot_be_declared():
    with pytest.raises(ValueError, match="labels must have no missing values, got <NA>"):
        OnlineTcm(["a", pd.NA])


def test_a_mask_that_hides_nothing_is_fine():
    assert (
        fit_gem(np.ma.array(X), np.ma.array(Y, mask=False), 3).support == fit_gem(X, Y, 3).support
    )

"""Missing values and times are never taken for numbers, wherever arrays come in."""

import numpy as np
import pandas as pd
import pytest

from gemviz.model import GEMClassifier, OnlineTcm, fit_gem, run_tcm, run_value_tcm

X = np.array([(0, 0), (1, 0), (0, 1), (2, 2)])
Y = np.array([0, 1, 1, 0])
MASKED = np.ma.array(X, mask=[(0, 0), (0, 0), (0, 0), (0, 1)])
DAYS = X.astype("datetime64[D]")


def with_last(array, value, dtype=object):
    changed = array.astype(dtype)
    changed.flat[-1] = value
    return changed


WITH_A_GAP = {
    "masked": MASKED,
    "masked rows": list(MASKED),
    "masked cell": [*X[:3].tolist(), [2, np.ma.masked]],
    "NaT in a list": [*X[:3].tolist(), [2.0, np.timedelta64("NaT")]],
    "NaT among objects": with_last(X, pd.NaT),
    "NA": with_last(X, pd.NA),
    "None": with_last(X, None),
    "nullable frame": pd.DataFrame(with_last(X, pd.NA)).astype("Int64"),
}
ONLY_TIMES = {
    "dates": DAYS,
    "durations": X.astype("timedelta64[s]"),
    "NaT": with_last(X, "NaT", "datetime64[D]"),
    "frame with zones": pd.DataFrame({c: pd.to_datetime(X[:, 0], utc=True) for c in "ab"}),
}
WITH_DATES = pd.DataFrame({"a": X[:, 0], "b": DAYS[:, 1]})
BAD_POINTS = WITH_A_GAP | ONLY_TIMES | {"frame with dates": WITH_DATES}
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
def test_the_functions_refuse_such_points(points):
    for call in (lambda X: fit_gem(X, Y, 1), lambda X: run_tcm(X, Y), fit_gem(X, Y, 1).predict):
        with pytest.raises(ValueError, match=r"^X must"):
            call(points)


@pytest.mark.filterwarnings("ignore:.*converting a masked element to nan")
@pytest.mark.parametrize("points", WITH_A_GAP.values(), ids=WITH_A_GAP)
def test_an_estimator_takes_each_gap_as_it_takes_nan(points):
    with_nan = with_last(X, np.nan, float)
    model, expected = GEMClassifier().fit(points, Y), GEMClassifier().fit(with_nan, Y)
    assert model.rows_.tolist() == expected.rows_.tolist()
    assert model.predict(points).tolist() == expected.predict(with_nan).tolist()
    # Without rows set aside, it has nothing to fill a gap with.
    plain = GEMClassifier(3, ladder="balls").fit(X, [0, 1, 1, 1])
    assert plain.predict(X)[-1] != plain.unknown_
    assert plain.predict(points)[-1] == plain.unknown_


@pytest.mark.parametrize("points", WITH_A_GAP.values(), ids=WITH_A_GAP)
def test_an_estimator_that_may_set_no_rows_aside_refuses_a_gap(points):
    model = GEMClassifier(set_aside=0)
    for call in (model.fit(X, Y).predict, lambda X: model.fit(X, Y)):
        with pytest.raises(ValueError, match=r"^X must|X contains NaN"):
            call(points)


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize("points", ONLY_TIMES.values(), ids=ONLY_TIMES)
def test_an_estimator_neither_learns_from_times_nor_takes_them_for_its_numbers(points):
    with pytest.raises(ValueError, match="only ids, dates"):
        GEMClassifier().fit(points, Y)
    with pytest.raises(ValueError, match="does not hold numbers"):
        GEMClassifier().fit(X, Y).predict(points)


def test_an_estimator_leaves_out_a_column_of_dates():
    assert GEMClassifier().fit(WITH_DATES, Y).columns_.tolist() == [0]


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

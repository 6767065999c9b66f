"""A small run of the survey, and the tables at the edge of each rule."""

import numpy as np
import pandas as pd
import pytest

from gemviz.errors import UsageError
from tests.model.data import flawed_tables as tables
from tests.model.data import premises_survey as survey
from tests.model.data.flawed_tables import LABEL
from tests.paper.campi import NEEDS_DATA

# Each flaw is tried on enough tables for its control to stand out from chance.
COUNTS = dict.fromkeys(survey.FLAWS, 8) | {
    "Copied rows": 40,
    "Copied rows, with one decimal": 40,
    "The best of 20 tries": 60,
}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def data_of(table, **choices):
    return survey.settled(table, **choices).data


@pytest.mark.slow
@pytest.mark.parametrize(("flaw", "count"), COUNTS.items())
@pytest.mark.thorough
def test_a_repair_keeps_the_bound_that_its_control_breaks(flaw, count):
    repaired, controlled = survey.verdicts(flaw, count)
    assert not survey.is_too_often(survey.failures(repaired), count, survey.ALLOWED)
    assert survey.is_too_often(survey.failures(controlled), count, survey.ALLOWED)
    assert bool(repaired["withheld"]) == ("Drift" in flaw or "runs" in flaw)


def test_the_papers_tables_keep_their_guarantee():
    real = survey.paper_tables() or pytest.skip(NEEDS_DATA)
    assert not any(map(survey.loses_its_guarantee, real))


@pytest.mark.slow
@pytest.mark.parametrize("generate", [survey.generated_table, survey.sorted_table])
def test_sound_tables_keep_their_guarantee(rng, generate):
    assert not any(survey.loses_its_guarantee(generate(rng)) for _ in range(30))


def test_sound_batches_refute_nothing():
    assert sum(survey.refuted_batches(index, rounds=2)[1] for index in range(10)) == 0


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%b %d, %Y"])
def test_drift_is_found_along_dates_however_they_are_written(rng, style):
    assert data_of(tables.drifting_by_date(rng, style=style).table).drift == "entered"


def test_drift_is_found_along_an_id(rng):
    table = tables.drifting(rng).table.assign(order_id=np.arange(900) + 300)
    assert data_of(tables.shuffled(rng, table)).drift == "order_id"


@pytest.mark.parametrize(
    ("name", "times"), [("Year", 2012 + np.arange(900) // 100), ("time (s)", np.arange(900) / 8)]
)
def test_passing_time_is_no_feature_and_hides_no_drift(rng, name, times):
    data = data_of(tables.drifting(rng).table.assign(**{name: times}))
    assert (name in data.rows.feature_names, data.drift) == (False, "")


def test_a_year_in_no_order_is_a_feature(rng):
    table = tables.overlapping(rng, 300).assign(year=rng.integers(1990, 2020, 300))
    assert "year" in data_of(table).rows.feature_names


@pytest.mark.parametrize("stamps", [np.arange(900) + 5000, 20240105 + np.arange(900) % 2])
def test_rows_that_were_sorted_and_then_stamped_do_not_drift(rng, stamps):
    table = tables.overlapping(rng, 900).sort_values("x0").assign(stamp=stamps)
    assert data_of(table).drift is None
    assert data_of(tables.shuffled(rng, table)).drift is None


@pytest.mark.parametrize(("name", "drift"), [("date_of_birth", None), ("entered", "entered")])
def test_a_date_of_birth_is_no_clock(rng, name, drift):
    table = tables.drifting_by_date(rng).table.rename(columns={"entered": name})
    assert data_of(table).drift == drift


def test_merged_classes_that_follow_one_another_do_not_drift(rng):
    kinds = np.repeat([0, 1, 2], 100)
    X = rng.normal(size=(300, 3)) + 3 * kinds[:, None]
    table = pd.DataFrame(X, columns=[*"uvw"]).assign(**{LABEL: np.array([*"abc"])[kinds]})
    assert data_of(table, positive="b").drift is None


@pytest.mark.parametrize(("name", "is_feature"), [("invoice_no", False), ("income", True)])
def test_sparse_whole_numbers_are_serial_only_under_such_a_heading(rng, name, is_feature):
    table = tables.overlapping(rng, 500).assign(**{name: rng.choice(10**7, 500, replace=False)})
    assert (name in data_of(table).rows.feature_names) == is_feature


def test_numbered_subjects_make_groups(rng):
    table = tables.in_runs(rng, groups=30).table.assign(Subject=np.arange(240) // 8 + 1)
    assert data_of(table).premises.group_column == "Subject"


def test_an_id_with_few_values_is_asked_about(rng):
    table = tables.overlapping(rng, 300).assign(plan_id=rng.integers(1, 4, 300))
    with pytest.raises(UsageError, match='"plan_id" is an id that repeats'):
        data_of(table)


@pytest.mark.parametrize("decimals", [2, 3, 4])
def test_one_rounded_measurement_repeats_by_chance(rng, decimals):
    score = rng.random(3000).round(decimals)
    table = pd.DataFrame({"p": score, "q": 1 - score, LABEL: score > 0.5})
    assert table.duplicated().sum() > 100
    assert not len(data_of(table).premises.copies)


@pytest.mark.parametrize(("features", "rows"), [(3, 300), (6, 3000), (12, 3000), (16, 5000)])
def test_coarse_columns_repeat_by_chance(rng, features, rows):
    X = rng.integers(2, size=(rows, features))
    table = tables.frame(X, (X[:, :3].sum(axis=1) > 1).astype(int))
    assert table.duplicated().sum() > 100
    assert not len(data_of(table).premises.copies)

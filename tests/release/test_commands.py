"""The commands still give what release 0.1.0 gave."""

import math

import numpy as np
import pytest
from scipy import special

from gemviz.model import ErrorLaw
from tests.release.commands import CSV, FAILURES, JSON, PLANS, json_of, numbers_of, output_of, run
from tests.release.comparing import PROSE, differences, measuring_noise, recorded

OLD = recorded("commands")
WORDING = dict.fromkeys(("headline", "text", "reason", "source", "detail"), PROSE)


def tolerances_for(line, old):
    if "--mechanism" in line:
        return WORDING | noise_tolerances(old)
    if line.startswith("fit") and len(old["features"]) > 2:
        # The solver's error may carry a few of the box's 8,192 probes across a boundary.
        return WORDING | {"unknown_share_of_box": 3 / 8192}
    return WORDING


def noise_tolerances(old):
    """`share_complete` and `share_tied` follow from the samples alone, and get none."""
    each, trials = measuring_noise(old["n"], old["k"]), old["trials"]
    near_bound = sum(abs(error - old["summary"]["bound"]) <= each for error in old["ideal_errors"])
    return {
        "ideal_errors": each,
        "real_errors": each,
        "mean": each / math.sqrt(trials),
        "mean_real_error": each / math.sqrt(trials),
        # The unknown area is measured on the same points, but with no promise about its noise.
        "mean_unknown": each,
        "share_over_bound": (near_bound + 0.5) / trials,
        "p_value": p_value_tolerance(old, each),
    }


def p_value_tolerance(old, each):
    """Return how far the p-value goes when the test's largest gap moves as far as it can."""
    errors, cdf = np.array(old["ideal_errors"]), ErrorLaw(old["n"], old["k"]).cdf
    move = max(np.abs(cdf(np.clip(errors + by, 0, 1)) - cdf(errors)).max() for by in (-each, each))
    p_value, reach = old["summary"]["p_value"], move * math.sqrt(len(errors))
    ends = special.kolmogorov(special.kolmogi(p_value) + np.array([-reach, reach]))
    return np.abs(ends - p_value).max()


@pytest.mark.parametrize("line", JSON)
def test_json(line):
    old, new = OLD[f"json: {line}"], json_of(line)
    assert differences(old, new, tolerances_for(line, old)) == []
    for key in {"counts", "classes"} & old.keys():
        # Their keys are the table's classes, so here a new one would be a change.
        assert len(new[key]) == len(old[key])


@pytest.mark.parametrize("line", CSV)
def test_predicts_csv(line, tmp_path):
    assert output_of(line) == OLD[f"csv: {line}"]
    output_of(line, "-o", tmp_path / "answers.csv")
    saved = (tmp_path / "answers.csv").read_text("utf-8-sig")
    assert saved.splitlines() == OLD[f"csv: {line}"].splitlines()


@pytest.mark.parametrize("line", PLANS)
def test_a_plan_starts_with_k_and_keeps_its_numbers(line):
    old, new = OLD[f"numbers: {line}"], numbers_of(line)
    assert new[0] == old[0]
    assert set(new) >= set(old)


@pytest.mark.parametrize("line", FAILURES)
def test_exit_code_of_a_failure(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, err = run(line)
    assert status == OLD[f"exit: {line}"] != 0
    assert err

"""Documents that release 0.1.0 saved still open whole, and lead to the same results.

The release saved the documents and gave the recorded results. Never write either from later code.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from tests.release.comparing import differences, measuring_noise, plain
from tests.release.opening import opened

HERE = Path(__file__).parent
OLD = json.loads((HERE / "recorded" / "documents.json").read_bytes())
every_document = pytest.mark.parametrize("name", OLD)


@cache
def window(name):
    return plain(opened(HERE / "documents" / name))


def saved(name):
    content = json.loads((HERE / "documents" / name).read_bytes())
    assert (content.pop("format"), content.pop("version")) == ("gemviz", 1)
    return content


def saved_runs(name):
    validation = saved(name)["validation"]
    return [*validation["kept"], *filter(None, [validation["current"]])]


@pytest.mark.slow
@every_document
def test_every_saved_value_comes_back_exactly(name):
    assert differences({"saved": saved(name)}, window(name), {"saved": 0}) == []


@every_document
def test_the_fit_and_tcms_counts(name):
    assert differences({key: OLD[name][key] for key in ("fit", "tcm")}, window(name)) == []


@every_document
def test_its_runs_draw_the_same_samples_and_find_the_same_errors(name):
    for run, old, new in zip(
        saved_runs(name), OLD[name]["runs"], window(name)["runs"], strict=True
    ):
        is_measured = run["options"]["source"] in ("mechanism", "smoothed")
        noisy = ("ideal_errors", "real_errors") if is_measured else ()
        tolerances = {key: measuring_noise(run["n"], run["k"]) for key in noisy}
        assert differences(old, new, tolerances) == [], run["options"]


def test_the_runs_have_every_source_and_every_mechanism_plain_and_varied():
    options = [run["options"] for name in OLD for run in saved_runs(name)]
    assert {each["source"] for each in options} == {"mechanism", "smoothed", "splits", "interval"}
    drawn = [each["population"] for each in options if each["source"] == "mechanism"]
    assert len({(each["mechanism"], each["skewed"], each["noise"] > 0) for each in drawn}) == 12

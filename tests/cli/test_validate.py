import json
import multiprocessing
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gemviz.analysis.workers import Workers
from gemviz.cli.main import main
from gemviz.files.resources import SAMPLES
from gemviz.model.data.population import Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from tests.running import run_trials

PATHS = {sample.name.upper(): str(sample.path) for sample in SAMPLES}


@pytest.fixture
def validate(capsys):
    def run(words):
        return main(["validate", *(PATHS.get(w, w) for w in words.split())]), *capsys.readouterr()

    return run


@pytest.fixture
def _on_a_thread(monkeypatch):
    """Spare the tests that are not about processes the time to start them."""
    monkeypatch.setattr("gemviz.cli.validate.Workers", lambda: ThreadPoolExecutor(1))


def test_json_has_the_models_numbers_and_no_worker_is_left(validate):
    others = set(multiprocessing.active_children())
    status, out, err = validate(
        "--mechanism rings -n 50 -k 3 --trials 40 --seed 4 --noise 0.1 --non-uniform --json"
    )
    report = json.loads(out)
    source = MechanismSource(Population(MECHANISMS["rings"], 0.1, skewed=True), 50)
    expected = run_trials(Experiment(source, 3, seed=4), 40)
    assert (status, err) == (0, "")
    keys = "source n k method ladder trials seed shifted cheat law summary by_class caveats"
    assert " ".join(report) == f"{keys} ideal_errors real_errors"
    assert report["by_class"]["1"]["mean_error"] == expected.class_errors[:, 1].mean()
    assert report["ideal_errors"] == expected.ideal_errors.tolist()
    assert report["real_errors"] == expected.real_errors.tolist()
    assert report["summary"]["mean"] == np.mean(report["ideal_errors"])
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.usefixtures("_on_a_thread")
@pytest.mark.parametrize(
    ("words", "phrases"),
    [
        ("SQUARE", ["N = 100", "Beta(5, 95)", "smoothed distribution", "Consistent with the law"]),
        ("SQUARE -n 30", ["Beta(5, 25)", "Consistent with the law"]),
        ("IRIS --source splits --x 1 --y 2", ["Beta-binomial(50, 5, 95)", "Within the bound"]),
        ("IRIS --source splits", ["Beta-binomial(50, 5, 63)", "Hold-out", "Within the bound"]),
        ("--mechanism hard -n 20 --cheat copies", ["Fine dust", "a copy is no new evidence"]),
        (
            "--mechanism square --shifted",
            ["N = 200", "This is a cheat", "of trials break the bound"],
        ),
    ],
)
def test_the_text_names_the_law_and_the_verdict(validate, words, phrases):
    status, out, _ = validate(f"{words} -k 5 --trials 60")
    assert status == 0
    assert [phrase for phrase in phrases if phrase not in out] == []


@pytest.mark.usefixtures("_on_a_thread")
def test_a_terminal_gets_a_progress_bar(validate, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = validate("--mechanism square -k 5 --trials 20 --json")
    assert f"[{'#' * 30}] 20 of 20 trials" in err
    assert json.loads(out)["trials"] == 20


def test_a_killed_worker_gets_a_message(validate, monkeypatch):
    class Doomed(Workers):
        def submit(self, *_):
            return super().submit(os._exit, 1)

    monkeypatch.setattr("gemviz.cli.validate.Workers", Doomed)
    status, _, err = validate("--mechanism square -k 5")
    assert (status, err) == (1, "gemviz: A worker process ended unexpectedly.\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "either a FILE or --mechanism"),
        ("SQUARE --mechanism square", "either a FILE or --mechanism"),
        ("--mechanism cube", "choose from square, rings"),
        ("--mechanism square -n 5", "k must be from 1 to 4"),
        ("--mechanism square -n 1000000", "from 2 to 100000"),
        ("--mechanism square --trials 0", "--trials must be"),
        ("--mechanism square --seed -1", "--seed: must be a whole number from 0 up"),
        ("--mechanism square --noise nan", "noise must lie"),
        ("--mechanism square --source splits", "--source goes only with a FILE"),
        ("SQUARE --noise 0", "--noise goes only with --mechanism"),
        ("SQUARE --source splits -n 50", "N is 66"),
    ],
)
def test_wrong_arguments_are_explained(validate, words, message):
    status, out, err = validate(f"{words} -k 5")
    assert (status, out) == (2, "")
    assert message in err

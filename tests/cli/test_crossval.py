import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

from gemviz.cli.main import main
from gemviz.model import SolverError
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.validation import crossval
from gemviz.model.validation.folds import FoldPlan
from tests.running import cross_validate

SAMPLES = Path(__file__).parents[2] / "sample_data"
IRIS = str(SAMPLES / "iris.csv")
PAIR = "--positive", "versicolor", "--negative", "virginica"


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(crossval, "GAMMAS", (16.0,))
    monkeypatch.setattr("gemviz.cli.crossval.Workers", lambda: ThreadPoolExecutor(1))


@pytest.mark.slow
def test_workers_give_the_models_numbers_for_all_features(capsys):
    assert main(["crossval", IRIS, "-k", "10", "3", "--seed", "2", "--json", *PAIR]) == 0
    printed = json.loads(capsys.readouterr().out)
    X, species = load_iris(return_X_y=True)
    scores = cross_validate(FoldPlan(X[50:], species[50:] == 1, (3, 10), seed=2)).scores
    names = "k", "errors", "unknown", "correct", "expected_rate"
    assert [[row[name] for name in names] for row in printed["results"]] == [
        [score.k, score.errors, score.unknown, score.correct, score.k / 90] for score in scores
    ]
    assert len(printed["features"]) == 4


@pytest.mark.usefixtures("in_process", "qapp")
def test_text_comparison_and_plot(capsys, tmp_path):
    plot = tmp_path / "plot.svg"
    options = "--features", "3,4", "--compare", "--standardise", "--ladder", "spheres"
    options += "--set-aside", "0"
    assert main(["crossval", IRIS, "-k", "9", "-o", str(plot), *options, *PAIR]) == 0
    text = capsys.readouterr().out
    for part in ("100 rows, 2 of 4 f", "10.00%", "standardised", "spheres", "SVM, hard margin"):
        assert part in text
    assert "expected k/N" in plot.read_text("utf-8")


@pytest.mark.usefixtures("in_process")
def test_a_solver_failure_fails_the_command_after_the_other_results(capsys, monkeypatch):
    fit = GemChain.fit

    def failing(chain, k):
        if k == 3:
            raise SolverError("stuck")
        return fit(chain, k)

    monkeypatch.setattr(GemChain, "fit", failing)
    assert main(["crossval", IRIS, "-k", "2", "3", "--json"]) == 1
    out, err = capsys.readouterr()
    assert [row["k"] for row in json.loads(out)["results"]] == [2]
    assert json.loads(out)["failures"] == [{"k": 3, "fold": 1, "reason": "stuck"}]
    assert "no result for k = 3" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", "135"], "from 1 to 134, got 135"),
        (["-k", "few"], "whole number"),
        (["-k", "3", "-o", "plot.gif"], "must end in .png, .svg or .pdf"),
    ],
)
def test_misuse_is_explained(capsys, options, message):
    assert main(["crossval", IRIS, *options]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_process(tmp_path):
    table = tmp_path / "noise.csv"
    rng = np.random.default_rng(0)
    rows = np.column_stack((rng.random((1500, 2)), rng.integers(2, size=1500)))
    np.savetxt(table, rows, delimiter=",", header="a,b,label", comments="")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "gemviz", "crossval", table, "-k", "1", "--compare"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, start_new_session=True
    ) as process:
        os.close(terminal)
        shown = b""
        while b"[#" not in shown:
            shown += os.read(screen, 1024)
        os.killpg(process.pid, signal.SIGINT)
        # The workers share the pipe, so it closes only when the last of them has ended.
        assert process.communicate(timeout=60)[0] == b""
    assert process.returncode == 130
    assert b"Traceback" not in os.read(screen, 4096)
    os.close(screen)

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageColor

from gemviz.cli.main import main
from gemviz.model import run_value_tcm
from gemviz.model.data.order import shuffled_order
from gemviz.model.tcm.values import MODELS
from gemviz.ui.theme import LIGHT

COUNTS = np.random.default_rng(0).poisson(4, 200)
LINES = "".join(f"{count}\n" for count in COUNTS)


@pytest.fixture
def tcm(capsys, tmp_path):
    def run(text, words):
        (tmp_path / "values.csv").write_text(text)
        status = main(["tcm", str(tmp_path / "values.csv"), *words.split()])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in words else " ".join(out.split()), err

    return run


def assert_reports(report, run, delta=0.05):
    assert (report["n"], report["errors"]) == (len(run), run.errors(delta).sum())
    assert report["log10_martingale"] == pytest.approx(run.log_martingale[-1] / np.log(10))


@pytest.mark.parametrize("model", MODELS)
def test_options_reach_the_model(tcm, model):
    words = f"--model {model} --json --significance 0.2 --shuffle --seed 3 --deterministic"
    run = run_value_tcm(COUNTS[shuffled_order(200, 3)], model, randomised=False, seed=3)
    assert_reports(tcm(LINES, words)[1], run, 0.2)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (LINES, "--column 1"),
        ("calls\n" + LINES, "--column calls"),
        ('# by the hour\n"calls at toolbox 2"\r\n' + LINES.replace("\n", ",\r\n"), ""),
        ("x,calls\n" + "".join(f"0.5,{count}\n" for count in COUNTS), "--column calls"),
        ("day calls\n" + "".join(f"Monday {count}\n" for count in COUNTS), ""),
    ],
    ids=["bare", "headed", "untidy", "two columns", "beside words"],
)
def test_the_column_is_found(tcm, text, column):
    report = tcm(text, f"--model poisson --json {column}")[1]
    assert_reports(report, run_value_tcm(COUNTS, "poisson"))


def test_missing_values_are_skipped_with_a_note(tcm):
    _, report, err = tcm("v\n1.5\nNA\n2.5\nnot measured\n4\n", "--model gaussian --json")
    assert_reports(report, run_value_tcm([1.5, 2.5, 4], "gaussian"))
    assert "lines 3 and 5" in err


def test_a_wrong_model_raises_the_alarm(tcm):
    assert "does not show that the model holds" in tcm(LINES, "--model poisson")[1]
    assert "does not seem to hold" in tcm("0\n30\n" * 20, "--model poisson")[1]


@pytest.mark.parametrize(
    ("text", "words", "status", "message"),
    [
        ("v\n1\n2.5\n-1\n", "--model poisson", 1, '"2.5" on line 3, and 1 more'),
        ("1\n-2\n", "--model uniform", 1, "uniform model takes only numbers from 0"),
        ("1\n1e999\n", "--model gaussian", 1, '"1e999" on line 2'),
        ("a,b\n1,x\n2,y\n", "--model gaussian --column b", 1, "does not hold numbers"),
        ("a,b\n1,3\n2,4\n", "--model gaussian", 2, "with --column"),
        ("a\n1\n", "--model gaussian --column b", 2, 'no column "b"'),
        ("a\n", "--model gaussian", 1, "single cell"),
        (LINES, "--model normal", 2, "invalid choice"),
        (LINES, "--model poisson --measure nearest", 2, "--measure does not go with --model"),
        (LINES, "--column 1", 2, "--column needs --model"),
        (LINES, "--model poisson -o band.gif", 2, "must end in .png, .svg or .pdf"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_refusal_names_its_cause(tcm, text, words, status, message):
    result = tcm(text, words)
    assert result[:2] == (status, "")
    assert message in result[2]


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(("suffix", "sign"), [("svg", b"<svg"), ("pdf", b"%PDF")])
@pytest.mark.parametrize("text", [LINES, "0\n"], ids=["many", "one"])
def test_vector_figures(tcm, tmp_path, suffix, sign, text):
    assert tcm(text, f"--model poisson -o {tmp_path}/band.{suffix}")[0] == 0
    assert sign in (tmp_path / f"band.{suffix}").read_bytes()[:200]


@pytest.mark.slow
def test_with_no_display_the_one_error_is_drawn_at_the_top_right(tmp_path):
    (tmp_path / "v.csv").write_text("4\n5\n" * 20 + "30\n4\n")
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    words = ["tcm", tmp_path / "v.csv", "--model", "poisson", "-o", tmp_path / "band.png"]
    words.append("--deterministic")  # Otherwise even the first value may be an error.
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    subprocess.run([sys.executable, "-m", "gemviz", *words], env=environment, check=True)
    pixels = np.asarray(Image.open(tmp_path / "band.png"))
    height, width, _ = pixels.shape
    rows, columns = np.nonzero((pixels == ImageColor.getrgb(LIGHT.error)).all(axis=2))
    # The legend's dot is above the plot, on the left.
    assert (columns > 0.9 * width).any()
    assert rows.max() < 0.25 * height

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from gemviz import __version__
from gemviz.cli.main import main
from gemviz.files.resources import SAMPLES


def gemviz(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, "-m", "gemviz", *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )


@pytest.fixture
def cats(tmp_path):
    path = tmp_path / "cats.csv"
    path.write_text("0,0,猫\n1,2,dog\n4,1,猫\n", encoding="utf-8")
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "shown", "unloaded"),
    [
        (["--help"], "fit", {"PySide6", "numpy"}),
        (["--version"], __version__, {"PySide6", "numpy"}),
        # A command's options come from the methods, which need numpy.
        (["fit", "--help"], "--positive", {"PySide6", "cvxpy", "sklearn"}),
    ],
)
def test_help_and_version_load_nothing_heavy(arguments, shown, unloaded):
    result = gemviz(*arguments, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert shown in result.stdout
    assert "argparse" in imported
    assert not imported & unloaded


@pytest.mark.parametrize(("arguments", "path"), [([], None), (["a.csv"], Path("a.csv"))])
def test_the_window_opens_after_the_display_check(monkeypatch, arguments, path):
    calls = []
    monkeypatch.setattr("gemviz.cli.window.check_display", lambda: calls.append("check"))
    app = SimpleNamespace(start=lambda path: calls.append(path) or (lambda: 7))
    monkeypatch.setitem(sys.modules, "gemviz.ui.app", app)
    assert main(arguments) == 7
    assert calls == ["check", path]


@pytest.mark.slow
def test_a_console_without_the_letters_gets_escapes(cats):
    result = gemviz("fit", cats, "-k", "1", PYTHONIOENCODING="ascii")
    assert result.returncode == 0
    assert r"\u732b" in result.stdout


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(cats):
    reading, writing = os.pipe()
    os.close(reading)
    result = gemviz("fit", cats, "-k", "1", "--features", "all", "--label", "3", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, "")


def test_notes_stay_out_of_the_json_when_standard_error_is_closed(cats, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        main(["fit", str(cats), "-k", "1", "--json"])
    assert capsys.readouterr().out.startswith("{")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fitt a.csv -k 3", "no command 'fitt': choose from fit, predict"),
        ("a.csv -k 3", "unrecognized arguments: -k 3"),
        ("inspect fitt -k 3", "unrecognized arguments: -k 3"),
    ],
)
def test_surplus_words_are_blamed_on_the_right_one(capsys, words, message):
    assert main(words.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_predict_writes_utf8_whatever_the_console(cats, tmp_path):
    with (tmp_path / "out.csv").open("wb") as out:
        gemviz("predict", cats, cats, "-k", "2", stdout=out, PYTHONIOENCODING="cp1252")
    assert (tmp_path / "out.csv").read_bytes().split(b"\n")[1] == "0,0,猫,猫".encode()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_a_failure(tmp_path, unbuffered):
    code = (
        "import resource, sys; from gemviz.cli.main import main; sys.dont_write_bytecode = True;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); sys.exit(main(sys.argv[1:]))"
    )
    rings, environment = SAMPLES[0].path, os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with (tmp_path / "out.csv").open("wb") as out:
        words = [sys.executable, "-c", code, "predict", rings, rings, "-k", "5"]
        result = subprocess.run(words, stdout=out, stderr=subprocess.PIPE, env=environment)
    assert result.returncode == 1
    assert b"gemviz: " in result.stderr
    assert b"Traceback" not in result.stderr


@pytest.mark.parametrize("words", ["render -k 3", "crossval -k 3", "tcm --model gaussian"])
def test_no_command_writes_over_its_input(tmp_path, capsys, words):
    (table := tmp_path / "table.svg").write_bytes(content := SAMPLES[0].path.read_bytes())
    command, *flags = words.split()
    assert main([command, str(table), *flags, "-o", str(tmp_path / "." / "table.svg")]) == 2
    assert "would replace" in capsys.readouterr().err
    assert table.read_bytes() == content


def test_a_confidence_just_short_of_certainty_is_not_printed_as_certainty(capsys):
    assert main(["fit", str(SAMPLES[0].path), "-k", "3", "--confidence", "0.99999999999999"]) == 0
    assert "With 99.999999999999% confidence" in capsys.readouterr().out


def test_puzzling_counts_of_tcm_are_explained(tmp_path, capsys):
    def printed(lines, *flags):
        (tmp_path / "a.csv").write_text("\n".join([*lines, ""]))
        assert main(["tcm", str(tmp_path / "a.csv"), *flags]) == 0
        return " ".join(capsys.readouterr().out.split())

    values = np.random.default_rng(0).normal(scale=0.3, size=3000)
    rounded = printed(map(str, values.round()), "--model", "gaussian")
    assert "more errors than expected. The likely cause is ties" in rounded
    assert "ties" not in printed(map(str, values), "--model", "gaussian")
    rows = [f"{n}.5,{n % 7}.5,{n % 2}" for n in range(20)]
    hint = "fewer than 20 rows, a deterministic TCM can rule nothing out at 5%"
    assert hint in printed(rows[:19], "--deterministic")
    assert hint not in printed(rows, "--deterministic")

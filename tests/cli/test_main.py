import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gemviz import __version__
from gemviz.cli.main import main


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


def test_a_console_without_the_letters_gets_escapes(cats):
    result = gemviz("fit", cats, "-k", "1", PYTHONIOENCODING="ascii")
    assert result.returncode == 0
    assert r"\u732b" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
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

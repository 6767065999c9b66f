"""The manual's shell examples on bundled samples run, and print what it shows."""

import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from gemviz.cli.main import COMMANDS, main

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(?:sh|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# After a prompt, the lines up to the next prompt are the command's output.
EXAMPLE = re.compile(r"^\$ gemviz (.*)\n((?:(?!\$ ).*\n)*)|^gemviz (.*)", re.MULTILINE)


def examples():
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        for block in BLOCK.findall(page.read_text("utf-8")):
            for prompted, shown, bare in EXAMPLE.findall(block):
                words = shlex.split(prompted or bare, comments=True)
                if needs_only_samples(words):
                    yield pytest.param(words, shown, id=f"{page.stem}: {' '.join(words)}")


def needs_only_samples(words):
    return len(words) > 1 and words[0] in COMMANDS and words[1].startswith(("sample_data/", "-"))


def test_every_command_has_an_example():
    assert {example.values[0][0] for example in examples()} == set(COMMANDS)


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(("words", "shown"), list(examples()))
def test_an_example(words, shown, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    # Starting processes would take longer than the examples do.
    for run in ("crossval", "validate"):
        monkeypatch.setattr(f"gemviz.cli.{run}.Workers", lambda: ThreadPoolExecutor(1))
    with redirect_stdout(terminal := StringIO()), redirect_stderr(terminal):
        assert main(words) == 0
    if shown.endswith("...\n"):
        assert terminal.getvalue().startswith(shown.removesuffix("...\n"))
    elif shown:
        assert terminal.getvalue() == shown
    if "-o" in words:
        assert Path(words[words.index("-o") + 1]).stat().st_size > 0

"""Options and refusals that the tests of each command do not reach."""

from pathlib import Path

import pytest
from PIL import Image

from gemviz.cli.main import COMMANDS
from gemviz.files.resources import SAMPLES

RINGS = next(sample.path for sample in SAMPLES if sample.name == "rings")
EMPTY_DOCUMENT = Path(__file__).parents[1] / "release" / "documents" / "empty.gemviz"
GEM = ("--method", "gem", "--x", "x", "--y", "y", "-k", 8)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run, command):
    text, _ = run(command, "--help")
    assert text.startswith(f"usage: gemviz {command}")
    assert run(command, "-h")[0] == text


def test_standardise_has_both_spellings(run):
    fit = ("fit", RINGS, *GEM, "--json")
    assert run(*fit, "--standardize") == run(*fit, "--standardise") != run(*fit)


def test_predict_saves_the_table_that_it_would_print(run, tmp_path):
    printed, _ = run("predict", RINGS, RINGS, *GEM)
    run("predict", RINGS, RINGS, *GEM, "--output", tmp_path / "answers.csv")
    saved = (tmp_path / "answers.csv").read_text("utf-8-sig")
    assert len(saved.splitlines()) == 401
    assert saved.splitlines() == printed.splitlines()


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(("flags", "dark"), [((), False), (("--dark",), True)])
def test_render_draws_on_a_dark_background_if_asked(run, tmp_path, flags, dark):
    run("render", RINGS, *GEM, "--size", "480x320", "-o", tmp_path / "rings.png", *flags)
    with Image.open(tmp_path / "rings.png") as picture:
        assert (picture.convert("L").getpixel((0, 0)) < 128) == dark


def test_an_unknown_ladder_is_refused(run):
    _, message = run("fit", RINGS, *GEM, "--ladder", "cubes", status=2)
    assert "cubes" in message
    assert "spheres" in message


def test_an_empty_document_cannot_be_fitted(run):
    _, message = run("fit", EMPTY_DOCUMENT, "-k", 1, status=1)
    assert "empty.gemviz has no points" in message

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from gemviz.cli import display
from gemviz.cli.main import main

RINGS = str(Path(__file__).parents[2] / "sample_data" / "rings.csv")


def render(output, *options):
    return main(["render", RINGS, "-k", "8", "-o", str(output), *options])


@pytest.mark.slow
def test_needs_no_display(tmp_path):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    output = tmp_path / "rings.GIF"
    words = ["render", RINGS, "-k", "2", "-o", output, "--size", "480x320"]
    subprocess.run([sys.executable, "-m", "gemviz", *words], env=environment, check=True)
    with Image.open(output) as gif:
        assert gif.size == (480, 320)
        assert gif.n_frames > 10


@pytest.mark.parametrize("options", [[], ["--shuffle", "--standardise", "--confidence", "0.99"]])
def test_states_the_guarantee_that_fit_prints(qapp, tmp_path, capsys, options):
    assert main(["fit", RINGS, "-k", "8", *options]) == 0
    (statement,) = (line for line in capsys.readouterr().out.splitlines() if "confidence, " in line)
    assert render(tmp_path / "rings.svg", *options) == 0
    assert statement in (tmp_path / "rings.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("plot", "words"), [("tradeoff", "marks GEM with k = 8"), ("martingale", "after 400 of 400")]
)
def test_draws_a_chart(qapp, tmp_path, plot, words):
    assert render(tmp_path / "chart.svg", "--plot", plot) == 0
    assert words in (tmp_path / "chart.svg").read_text("utf-8")


@pytest.mark.parametrize(("preset", "size"), [("16:9", (1920, 1080)), ("4:3", (1600, 1200))])
def test_presets_fill_a_slide(qapp, tmp_path, preset, size):
    assert render(tmp_path / "slide.png", "--size", preset) == 0
    with Image.open(tmp_path / "slide.png") as picture:
        assert picture.size == size


@pytest.mark.parametrize("flag", ["--no-caption", "--no-legend"])
def test_leaves_out_caption_or_legend_but_no_caveat(qapp, tmp_path, flag):
    assert render(tmp_path / "bare.svg", "--standardise", "--set-aside", "0", flag) == 0
    svg = (tmp_path / "bare.svg").read_text("utf-8")
    assert ("confidence" in svg) == (flag != "--no-caption")
    assert ("starting point" in svg) == (flag != "--no-legend")
    assert "approximate" in svg


@pytest.mark.parametrize(
    ("options", "frames"), [(["replay"], 68), (["histogram", "--trials", "12"], 12)]
)
def test_animates_the_replay_and_the_histogram(qapp, tmp_path, options, frames):
    assert render(tmp_path / "film.gif", "--size", "360x240", "--animation", *options) == 0
    with Image.open(tmp_path / "film.gif") as gif:
        assert gif.n_frames == frames


@pytest.mark.parametrize(
    ("name", "options", "status", "message"),
    [
        ("a.jpg", [], 2, "must end in .png, .svg, .pdf, .gif or .html"),
        ("a.png", ["--size", "big"], 2, "as in 1920x1080"),
        ("a.png", ["--size", "9000x6000"], 2, "from 240 to 8000"),
        ("a.png", ["--size", "4000x300"], 2, "at most 4 times"),
        ("a.png", ["--animation", "sweep"], 2, "exports as GIF"),
        ("a.gif", ["--plot", "law"], 2, "not as GIF"),
        ("a.gif", ["--trials", "9"], 2, "only with --animation histogram"),
        ("a.gif", ["--animation", "histogram", "--trials", "0"], 2, "from 1 to 100000"),
        ("a.png", ["-k", "400"], 2, "from 1 to 399"),
        ("gone/a.pdf", [], 1, "its folder does not exist"),
    ],
)
def test_refuses_clearly(qapp, tmp_path, capsys, name, options, status, message):
    assert render(tmp_path / name, *options) == status
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_names_missing_libraries(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(display, "missing_libraries", lambda plugin: ["libEGL.so.1"])
    assert render(tmp_path / "a.png") == 1
    assert "sudo apt install libegl1" in capsys.readouterr().err


def test_one_feature_is_spread_on_an_axis_that_says_so(qapp, tmp_path):
    assert render(tmp_path / "a.svg", "--features", "x") == 0
    assert "random spread" in (tmp_path / "a.svg").read_text()


def test_the_lessons_go_into_a_folder_and_take_nothing_else(tmp_path, capsys):
    (taken := tmp_path / "taken").write_text("")
    for arguments, code, complaint in (
        (["--lessons", str(tmp_path), "-k", "3"], 2, "no other option"),
        (["--lessons", str(tmp_path), "rings.csv"], 2, "no FILE"),
        (["--lessons", str(taken)], 1, "Cannot make the folder"),
        (["-o", str(tmp_path / "page.html")], 2, "Give the FILE"),
        (["rings.csv", "--dark", "-o", str(tmp_path / "page.html")], 2, "does not go with a page"),
    ):
        assert main(["render", *arguments]) == code
        assert complaint in capsys.readouterr().err

"""The exported page, in a real browser."""

import re

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

import gemviz
from gemviz.cli.main import main
from gemviz.drawing.palette import DARK, LIGHT
from gemviz.drawing.rich_text import caption_html, phrase_html
from gemviz.files.resources import SAMPLES
from gemviz.model import UNKNOWN, GEMClassifier, HoldOutClassifier, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.document.exercises import NO_NUMBER, RIGHT, WRONG, Exercise, number_in
from gemviz.web.marks import Pools
from gemviz.web.page import PageStep, assembled
from tests.web.conftest import content_of

# The margins around a plot's area, as in page.js.
TOP_LEFT, BOTTOM_RIGHT = np.array((54, 6)), np.array((14, 36))
PIXELS = """const canvas = document.querySelector("#maps figure > canvas");
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
copy.drawImage(canvas, 0, 0);
const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
return [canvas.width, canvas.height, arguments[0].map(([x, y]) => {
  const at = 4 * (Math.floor(y * canvas.height) * canvas.width + Math.floor(x * canvas.width));
  return [...data.slice(at, at + 3)];
})];"""


def sample(classes, n=150):
    X = np.random.default_rng(0).uniform(-1, 1, size=(n, 2))
    return X, ((X[:, 0] > X[:, 1] ** 2 - 0.3) + 2 * (X[:, 1] > 0.1)) % classes


def slide_to(reader, k):
    reader["#slider"].send_keys(Keys.HOME, Keys.RIGHT * (k - 1))
    assert reader["#label"].text == str(k)


@pytest.mark.parametrize(
    ("kind", "classes", "dark"),
    [(GEMClassifier, 2, False), (GEMClassifier, 4, True), (HoldOutClassifier, 4, False)],
)
@pytest.mark.thorough
def test_the_colours_are_the_answers(reader, kind, classes, dark):
    X, y = sample(classes)
    html, palette = gemviz.page(X, y, kind(k=3).fit(X, y)).html, DARK if dark else LIGHT
    reader.open(html, dark=dark)
    content = content_of(html)
    axes = content["axes"][content["steps"][0]["views"][0]["slides"][0]["plots"][0]["axes"]]
    meanings = {palette.tint(colour): label for label, colour in enumerate(palette.classes)}
    meanings[palette.unknown] = UNKNOWN
    shares, seen = np.random.default_rng(1).uniform((0.1, 0.02), (0.97, 0.9), (1500, 2)), set()
    for k in (1, 3, 8):
        slide_to(reader, k)
        # Any k but the model's own is picked by looking.
        model = kind(k=k, any_k=k != 3).fit(X, y)
        assert np.isclose(
            float(re.search(r"[\d.]+", reader["h2"].text)[0]), 100 * model.bound_, atol=0.1
        )
        width, height, colours = reader.browser.execute_script(PIXELS, shares.tolist())
        pixels = np.floor(shares * (width, height)) + 0.5 - TOP_LEFT
        across, down = (pixels / ((width, height) - TOP_LEFT - BOTTOM_RIGHT)).T
        places = np.column_stack(
            [
                axis["low"] + share * (axis["high"] - axis["low"])
                for axis, share in ((axes["x"], across), (axes["y"], 1 - down))
            ]
        )
        painted = np.array([meanings.get(f"#{bytes(colour).hex()}", 99) for colour in colours])
        # Edges, marks and the lines of the hatching have other colours.
        plain = painted != 99
        assert plain.mean() > 0.5
        # A point's rim may blend into one of these colours by chance.
        assert (painted[plain] != model.predict(places)[plain]).sum() <= 1
        seen |= {*painted[plain].tolist()}
    assert len(seen) > min(classes, 3)


@pytest.mark.thorough
def test_the_construction_the_replay_and_the_read_out(reader):
    X, y = sample(2, n=60)
    reader.open(gemviz.page(X, y, k=8, standardise=True, set_aside=0).html)
    assert "standardised" in reader[".caveat"].text
    canvas = reader["#maps figure > canvas"]
    ActionChains(reader.browser).move_to_element(canvas).perform()
    hovered = reader["#readout"].text
    assert re.match(r"x1 = .*, x2 = .*: (class \d, decided by region|no answer)", hovered)
    canvas.send_keys(Keys.RIGHT)
    assert reader["#readout"].text not in (hovered, "")

    reader.open(gemviz.page(X, y, k=8).html)
    reader.tab("Construction")
    assert "GEM starts at the starred point" in reader["figcaption"].text
    reader["#slider"].send_keys(Keys.RIGHT)
    assert "Region 1:" in reader["figcaption"].text
    reader.tab("Online (TCM)")
    reader["#slider"].send_keys(Keys.END)
    kept = " or ".join(f"class {c}" for c in np.flatnonzero(run_tcm(X, y).regions(0.05)[-1]))
    assert reader["#label"].text == "60"
    assert reader["h2"].text.endswith(kept or "ruled out")
    reader["#play"].click()
    wait = "const [done] = arguments, slider = document.getElementById('slider');"
    reader.browser.execute_async_script(wait + "setInterval(() => slider.value > 0 && done(), 20)")
    assert reader["#play"].text == "Pause"


def test_names_stay_text_on_a_phone_and_in_a_notebook(reader):
    X, y = sample(2, n=40)
    names = np.array(["</script><b>", "<!--<script>$title"])
    page = gemviz.page(X, names[y], k=3)
    reader.open(page.html, width=360)
    assert all(name in reader[".key"].text for name in names)
    assert reader.browser.execute_script("return document.documentElement.scrollWidth") == 360
    assert not reader.browser.find_elements("css selector", "b")
    reader.open(f'<link rel="icon" href="data:,">{page._repr_html_()}')
    reader.browser.switch_to.frame(0)
    reader.wait()
    assert names[0] in reader[".key"].text
    reader.browser.switch_to.default_content()


def test_k_stays_across_tabs_and_reloads(reader, tmp_path):
    path, rings = tmp_path / "rings.html", str(SAMPLES[0].path)
    assert main(["render", rings, "-k", "18", "--trials", "8", "-o", str(path)]) == 0
    assert path.stat().st_size < 10**6
    reader.open(path.read_text("utf-8"))
    slide_to(reader, 7)
    reader.tab("Monte Carlo")
    assert "Beta(7, 393)" in reader["#charts"].text
    reader["#more"].click()
    reader.reload()
    assert "8 trials" in reader["#lines"].text
    assert "Beta(8, 392)" in reader["#charts"].text
    reader.tab("Construction")
    reader["#more"].click()
    reader.reload()
    assert reader["#label"].text.startswith("1 of")
    reader.tab("Guarantee")
    assert reader["#label"].text == "8"
    reader.open(path.read_text("utf-8"), fragment="#step=9&view=none&k=x&at=-3")
    assert reader["#label"].text == "18"


def test_exercises_are_checked_as_in_the_window(reader):
    number = Exercise(2.5, within=0.1, unit="%")
    choice = Exercise(1, ("<b>yes</b>", "no"))
    steps = [
        PageStep("", [], 0, caption_html(r"What is $\frac{k}{N}$?"), "<p>Because.</p>", number),
        PageStep(
            "",
            [],
            0,
            caption_html("Is it? " * 60),
            "<p>no</p>",
            choice,
            [*map(phrase_html, choice.choices)],
        ),
    ]
    reader.open(assembled("Exercises", Pools(), steps), width=390)
    assert reader["#caption mfrac"].size["height"] > 15
    for typed in ("", "1e1", "2.5 kg", "2.7", "−2.5", "25%", "2,6 %", "+2.4"):
        reader["#reset"].click()
        reader["#reply"].send_keys(typed, Keys.ENTER)
        value = number_in(typed, number.unit)
        expected = NO_NUMBER if value is None else RIGHT if number.accepts(value) else WRONG
        assert reader["#feedback"].text == expected
        assert reader["#answer"].text == ("Because." if expected == RIGHT else "")
    place = reader["#next"].rect
    reader["#next"].click()
    assert reader["#next"].rect == place
    wrong, right = reader.browser.find_elements("css selector", "#choices button")
    assert wrong.text == "<b>yes</b>"
    wrong.click()
    assert (reader["#feedback"].text, reader["#next"].text) == (WRONG, "Answer")
    right.click()
    assert (reader["#feedback"].text, reader["#answer"].text) == (RIGHT, "no")
    reader.reload()
    assert reader["#count"].text == "Step 2 of 2"


@pytest.mark.slow
@pytest.mark.thorough
def test_a_large_page_is_thinned_and_says_so():
    X, y = Population(MECHANISMS["moons"], 0.1).draw(600, np.random.default_rng(0))
    fit, _, replay = content_of(gemviz.page(X, y, k=77).html)["steps"][0]["views"]
    assert fit["slides"][fit["at"]]["label"] == "77"
    assert re.search(r"has \d\d of the \d\d\d values of k", fit["note"])
    first, last = map(int, re.search(r"steps (\d+) to (\d+) of the 600", replay["note"]).groups())
    assert [slide["label"] for slide in replay["slides"][1::2]] == [
        str(step) for step in range(first, last + 1)
    ]

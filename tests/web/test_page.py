"""The exported page, in a real browser."""

import json
import re
from contextlib import closing

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

import gemviz
from gemviz.cli.main import main
from gemviz.drawing.palette import DARK, LIGHT
from gemviz.files.resources import LESSONS, SAMPLES
from gemviz.model import UNKNOWN, GEMClassifier, HoldOutClassifier, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.work import completed
from gemviz.state.workspace import Workspace
from gemviz.web.page import page_html

# The margins around a plot's area, as in page.js.
LEFT, TOP, RIGHT, BOTTOM = 54, 6, 14, 40
PIXELS = """const canvas = document.querySelector("#maps figure > canvas");
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
copy.drawImage(canvas, 0, 0);
const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
return [canvas.width, canvas.height, arguments[0].map(([x, y]) => {
  const at = 4 * (Math.floor(y * canvas.height) * canvas.width + Math.floor(x * canvas.width));
  return [...data.slice(at, at + 3)];
})];"""


def content_of(html):
    return json.loads(re.search(r'application/json">(.*?)</script>', html, re.DOTALL)[1])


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
            float(re.search(r"[\d.]+", reader["#headline"].text)[0]), 100 * model.bound_, atol=0.1
        )
        width, height, colours = reader.browser.execute_script(PIXELS, shares.tolist())
        pixels = np.floor(shares * (width, height)) + 0.5 - (LEFT, TOP)
        across, down = (pixels / (width - LEFT - RIGHT, height - TOP - BOTTOM)).T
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
        assert np.array_equal(painted[plain], model.predict(places)[plain])
        seen |= {*painted[plain].tolist()}
    assert len(seen) > min(classes, 3)


def test_the_construction_the_replay_and_the_read_out(reader):
    X, y = sample(2, n=60)
    reader.open(gemviz.page(X, y, k=8, standardise=True, set_aside=0).html)
    assert "standardised" in reader["#caveats"].text
    canvas = reader["#maps figure > canvas"]
    ActionChains(reader.browser).move_to_element(canvas).perform()
    hovered = reader["#readout"].text
    assert re.match(r"x1 = .*, x2 = .*: (class \d, decided by region|no answer)", hovered)
    canvas.send_keys(Keys.RIGHT)
    assert reader["#readout"].text not in (hovered, "")

    reader.open(gemviz.page(X, y, k=8).html)
    reader.tab("Construction")
    assert "GEM starts at the starred point" in reader["#lines"].text
    reader["#slider"].send_keys(Keys.RIGHT)
    assert "Region 1:" in reader["#lines"].text
    reader.tab("Online (TCM)")
    reader["#slider"].send_keys(Keys.END)
    kept = " or ".join(f"class {c}" for c in np.flatnonzero(run_tcm(X, y).regions(0.05)[-1]))
    assert reader["#label"].text == "60"
    assert reader["#headline"].text.endswith(kept or "ruled out")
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
    assert names[0] in reader[".key"].text
    reader.browser.switch_to.default_content()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
@pytest.mark.thorough
def test_a_lesson_plays_to_its_end(reader, lesson, tmp_path):
    # The window's test runs all the trials.
    short = re.sub(r'"trials":\d{3,}', '"trials":6', lesson.path.read_text("utf-8"))
    (path := tmp_path / "short.gemviz").write_text(short, "utf-8")
    with closing(Workspace()) as workspace:
        snapshot = workspace.store.read(path)
    reader.open(completed(page_html(snapshot)))
    steps = snapshot.parts["lesson"].steps
    for number, step in enumerate(steps, 1):
        assert reader["#count"].text == f"Step {number} of {len(steps)}"
        assert reader["#caption"].text == step.caption.replace("*", "")
        assert reader["#headline"].text
        assert not reader["#answer"].text
        if step.answer:
            reader["#next"].click()
            assert reader["#answer"].text == step.answer.replace("*", "")
        reader["body"].send_keys(Keys.PAGE_DOWN)
    assert reader["#next"].get_attribute("aria-disabled") == "true"


def test_the_first_screen_is_small_and_whole(tmp_path):
    path, rings = tmp_path / "page.html", str(SAMPLES[0].path)
    assert main(["render", rings, "-k", "18", "--trials", "8", "-o", str(path)]) == 0
    views = content_of(path.read_text("utf-8"))["steps"][0]["views"]
    assert path.stat().st_size < 10**6
    assert [len(view["slides"]) for view in views[2:]] == [8, 400]
    assert not any("To keep the page small" in view["note"] for view in views)
    assert main(["render", rings, "-k", "18", "--dark", "-o", str(path)]) == 2


@pytest.mark.slow
def test_a_large_page_is_thinned_and_says_so():
    X, y = Population(MECHANISMS["moons"], 0.1).draw(600, np.random.default_rng(0))
    fit, _, replay = content_of(gemviz.page(X, y, k=77).html)["steps"][0]["views"]
    assert fit["slides"][fit["at"]]["label"] == "77"
    assert re.search(r"has \d\d of the \d\d\d values of k", fit["note"])
    assert re.search(r"has 4\d\d of the 600 steps", replay["note"])

"""Every built-in lesson, as `gemviz render --lessons` writes it, in real browsers."""

import shutil

import pytest

from gemviz.cli.main import main
from gemviz.files.resources import LESSONS
from gemviz.web import guarantee, monte_carlo, online, page
from tests.web.conftest import WHEN_READY, content_of

pytestmark = pytest.mark.thorough

# Goes through a lesson as a reader would, and returns what is amiss at each step.
WALK = """const byId = (id) => document.getElementById(id);
const box = (id) => byId(id).getBoundingClientRect();
const copy = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
const isBlank = (canvas) => {
  copy.clearRect(0, 0, 32, 32);
  copy.drawImage(canvas, 0, 0, 32, 32);
  return !copy.getImageData(0, 0, 32, 32).data.some(Boolean);
};
const first = box("next");
return arguments[0].map((_, at) => {
  const faults = [];
  const expect = (holds, fault) => holds || faults.push(fault);
  expect(byId("count").textContent.startsWith(`Step ${at + 1} `), "the wrong step");
  expect(byId("caption").textContent.trim(), "no caption");
  expect(byId("caption").scrollHeight <= byId("caption").clientHeight + 4, "a cut caption");
  expect(!byId("answer").textContent, "an early answer");
  for (const button of ["less", "more"]) {
    byId(button).click();
    const canvases = [...document.querySelectorAll("figure > canvas")];
    expect(canvases.length && !canvases.some(isBlank), "a blank picture");
    expect(document.querySelector("h2").textContent, "no headline");
  }
  if (innerWidth < 600) {
    const chart = document.querySelector("#side figure") ?? byId("maps");
    const height = chart.getBoundingClientRect().bottom - box("maps").top;
    expect(height <= box("dock").top, "no room for the picture with its chart");
  }
  if (byId("next").textContent === "Answer") {
    byId("next").click();
    expect(byId("answer").textContent.trim(), "no answer");
  }
  const root = document.documentElement;
  expect(root.scrollWidth <= root.clientWidth, "too wide");
  const moved = Math.hypot(box("next").x - first.x, box("next").y - first.y);
  expect(moved < 1, "Next has moved");
  byId("next").click();
  return faults;
});"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Every step as it was saved, but with few slides around it."""
    folder = tmp_path_factory.mktemp("web") / "course"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page, "REPLAY_STEPS", 1)
        patch.setattr(online, "FEWEST_STEPS", 1)
        patch.setattr(monte_carlo, "MAX_INTERVAL_TRIALS", 2)
        patch.setattr(monte_carlo, "ROUND_KS", ())
        patch.setattr(monte_carlo, "FEW_KS", ())
        patch.setattr(guarantee, "_swept_ks", lambda _workspace, last: [1, last])
        assert main(["render", "--lessons", str(folder)]) == 0
    return folder


def assert_can_be_followed(browser, path):
    steps = content_of(path.read_text("utf-8"))["steps"]
    faults = browser.execute_script(WALK, [0] * len(steps))
    assert faults == [[]] * len(steps), path.name


def test_a_reader_can_follow_every_lesson(course, reader):
    reader.open((course / "index.html").read_text("utf-8"))
    links = reader.browser.find_elements("css selector", "li a")
    assert [link.text for link in links] == [lesson.title for lesson in LESSONS]
    for path in [course / link.get_dom_attribute("href") for link in links]:
        for width in (390, 1366):
            reader.open(path.read_text("utf-8"), width=width)
            assert_can_be_followed(reader.browser, path)


@pytest.mark.skipif(
    not (shutil.which("firefox") and shutil.which("geckodriver")),
    reason="needs firefox and geckodriver",
)
def test_so_can_one_with_firefox(course):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as browser:
        for lesson in LESSONS:
            path = course / f"{lesson.name}.html"
            browser.get(path.as_uri())
            browser.execute_async_script(WHEN_READY)
            assert_can_be_followed(browser, path)

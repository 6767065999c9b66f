import base64
import json
import os
import re
import shutil
import zlib

import pytest

WHEN_READY = """const [done] = arguments;
const look = () => (document.body.ariaBusy === "true" ? setTimeout(look, 10) : done());
look();"""


def content_of(html):
    content = json.loads(re.search(r'application/json">(.*?)</script>', html, re.DOTALL)[1])
    return content | json.loads(zlib.decompress(base64.b64decode(content["packed"])))


@pytest.fixture(scope="session")
def chromium():
    """A browser that can resolve no name, and is refused every address."""
    browser, driver = map(shutil.which, ("chromium", "chromedriver"))
    if not (browser and driver):
        assert not os.environ.get("GEMVIZ_NEEDS_BROWSER"), "chromium or its driver is missing"
        pytest.skip("needs chromium and chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync disable-dev-shm-usage"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in (*flags.split(), "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        session.execute_cdp_cmd("Network.enable", {})
        session.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["http*", "ws*", "ftp*"]})
        yield session


class Reader:
    def __init__(self, browser, folder):
        self.browser, self._path = browser, folder / "page.html"

    def open(self, html, width=1280, dark=False, scale=1, fragment=""):
        metrics = {"width": width, "height": 700, "deviceScaleFactor": scale, "mobile": width < 600}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        self._path.write_text(html, "utf-8")
        self.browser.get("about:blank")
        self.browser.get(self._path.as_uri() + fragment)
        self.wait()

    def wait(self):
        self.browser.execute_async_script(WHEN_READY)

    def reload(self):
        self.browser.refresh()
        self.wait()

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def tab(self, title):
        self.browser.find_element("xpath", f"//nav/button[text()='{title}']").click()


@pytest.fixture
def reader(chromium, tmp_path):
    """Whatever the test does, the console must stay clean and nothing be asked for."""
    for log in ("browser", "performance"):
        chromium.get_log(log)
    yield Reader(chromium, tmp_path)
    assert chromium.get_log("browser") == []
    events = (json.loads(entry["message"])["message"] for entry in chromium.get_log("performance"))
    asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = [each["request"]["url"] for each in asked if each["documentURL"].startswith("file:")]
    assert [url for url in urls if not url.startswith((tmp_path.as_uri(), "data:"))] == []

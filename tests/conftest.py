"""Settings for all tests: no display is needed, and property tests are seeded.

On Linux, `GEMVIZ_TEST_FONT=Carlito pytest tests/ui` runs the window's tests in that installed font.
"""

import gc
import os
import signal
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# The tests run side by side, where each library's own threads would only wait for one another.
for library in ("OMP", "OPENBLAS"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")
# Without cached bytecode, each program that a test starts would compile gemviz anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if sys.platform == "win32":
    # There the offscreen platform has no fonts unless it is told where they are.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    for item in items:
        needs_a_screen = {"qapp", "chromium"} & set(getattr(item, "fixturenames", ()))
        if needs_a_screen or item.get_closest_marker("thorough"):
            item.add_marker(pytest.mark.slow)
    # What is loaded by now stays, so the garbage collector need not search it again and again.
    gc.freeze()


FONT_CONFIGURATION = """<fontconfig>
  <include>{usual}</include>
  <match><edit name="family" mode="prepend_first" binding="strong">
    <string>{family}</string>
  </edit></match>
</fontconfig>
"""


@pytest.fixture(scope="session", autouse=True)
def chosen_font(request, tmp_path_factory):
    """Choose the font through fontconfig, so that it also holds in the programs that tests run."""
    if family := os.environ.get("GEMVIZ_TEST_FONT"):
        from PySide6.QtGui import QFontInfo

        usual = os.environ.get("FONTCONFIG_FILE", "fonts.conf")
        path = tmp_path_factory.mktemp("fonts") / "chosen.conf"
        path.write_text(FONT_CONFIGURATION.format(usual=escape(usual), family=escape(family)))
        os.environ["FONTCONFIG_FILE"] = str(path)
        used = QFontInfo(request.getfixturevalue("qapp").font()).family()
        if used != family:
            pytest.exit(f"GEMVIZ_TEST_FONT names {family}, but Qt uses {used}. Is it installed?")


class OneThread(Executor):
    """Like `Workers`, it starts on first use and again after `shutdown`."""

    _pool = None

    def submit(self, function, *arguments):
        self._pool = self._pool or ThreadPoolExecutor(1)
        return self._pool.submit(function, *arguments)

    def shutdown(self):
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


@pytest.fixture(autouse=True)
def _few_processes(request, monkeypatch):
    """Starting a window's workers takes longer than most tests, so only marked ones do."""
    if not request.node.get_closest_marker("processes"):
        for pool in ("workspace.NumberedWorkers", "guarantee.crossval.Workers"):
            monkeypatch.setattr(f"gemviz.state.{pool}", OneThread)

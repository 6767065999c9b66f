"""The installed command, on an X server, worked from outside."""

import os
import shutil
import subprocess
import sys

import pytest

MISSING = [program for program in ("Xvfb", "xdotool") if not shutil.which(program)]
pytestmark = pytest.mark.skipif(
    bool(MISSING) and not os.environ.get("CI"), reason=f"needs {' and '.join(MISSING)}"
)


@pytest.fixture
def desktop(tmp_path):
    """The environment of a program on a fresh screen."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        folders = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
        display = f":{server.stdout.readline().strip()}"
        yield {**os.environ, **folders, "DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        server.terminate()


@pytest.mark.slow
def test_open_a_file_edit_undo_and_quit(desktop, tmp_path):
    def xdotool(*words):
        done = subprocess.run(
            ["xdotool", *words], env=desktop, check=True, capture_output=True, text=True, timeout=60
        )
        return done.stdout.split()

    def wait_for_title(title):
        return xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}")[0]

    (tmp_path / "pets.csv").write_text("w,h,kind\n1.5,2,cat\n3,4.5,dog\n5,1,cat\n")
    command = [sys.executable, "-m", "gemviz", str(tmp_path / "pets.csv")]
    with subprocess.Popen(command, env=desktop, stderr=subprocess.PIPE, text=True) as gemviz:
        try:
            xdotool("windowfocus", "--sync", wait_for_title("Columns of pets.csv"))
            # Return does nothing until the preview is ready.
            for _ in range(120):
                xdotool("key", "Return", "sleep", "0.5")
                search = ["xdotool", "search", "--onlyvisible", "--name", "^Columns"]
                if subprocess.run(search, env=desktop, capture_output=True).returncode:
                    break
            window = wait_for_title("pets.csv")
            xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, "400", "200")
            xdotool("key", "ctrl+n")
            wait_for_title("Untitled")
            # Two clicks are two steps, so only the third undo brings the file back.
            xdotool("click", "1", "mousemove_relative", "80", "0", "click", "3")
            xdotool("key", "ctrl+z", "ctrl+z", "ctrl+z")
            wait_for_title("pets.csv")
            xdotool("key", "ctrl+q")
            assert gemviz.wait(timeout=30) == 0
        finally:
            gemviz.kill()
        assert "Traceback" not in gemviz.stderr.read()

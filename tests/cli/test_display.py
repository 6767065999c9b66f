import os
import shutil
import socket
import subprocess
import sys

import pytest

from gemviz.cli import display
from gemviz.cli.display import check_display
from gemviz.cli.main import main
from gemviz.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("DISPLAY", "WAYLAND_", "XDG_SESSION_", "QT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


@pytest.fixture
def libraries_present(monkeypatch):
    monkeypatch.setattr(display, "missing_libraries", lambda plugin: [])


def test_no_display_gets_advice(capsys):
    assert main([]) == 1
    assert "no display" in capsys.readouterr().err


@pytest.mark.parametrize("platforms", ["offscreen", "xcb;offscreen:configfile=x"])
def test_offscreen_needs_no_display(monkeypatch, platforms):
    monkeypatch.setenv("QT_QPA_PLATFORM", platforms)
    check_display()


def test_a_misspelt_platform_is_named(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "ofscreen")
    with pytest.raises(UserError, match="no platform named 'ofscreen'"):
        check_display()


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
@pytest.mark.usefixtures("libraries_present")
def test_an_x_display_must_answer(monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", str(tmp_path / "absent"))
    with pytest.raises(UserError, match="absent cannot be reached"):
        check_display()
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            check_display()
        finally:
            server.terminate()


@pytest.mark.usefixtures("libraries_present")
def test_a_wayland_display_must_answer(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    with pytest.raises(UserError, match="WAYLAND_DISPLAY=w cannot be reached"):
        check_display()
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(str(tmp_path / "w"))
        compositor.listen()
        check_display()


def test_only_the_missing_libraries_are_named(monkeypatch):
    listing = b"""\tlibxcb-cursor.so.0 => /lib/libxcb-cursor.so.0 (0x7f)
        libEGL.so.1 => not found
        libglib-2.0.so.0 => not found
        libgthread-2.0.so.0 => not found
        libxkbcommon-x11.so.0 => not found
        libEGL.so.1 => not found
    """
    result = subprocess.CompletedProcess([], 0, listing)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: result)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    with pytest.raises(UserError, match=r"install libegl1 libglib2\.0-0 libxkbcommon-x11-0\n"):
        check_display()

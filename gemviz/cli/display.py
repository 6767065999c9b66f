"""Finding out whether Qt can open a window on Linux, since it aborts the process if it cannot."""

import ctypes
import os
import socket
import sys
from pathlib import Path

from gemviz.cli.errors import CommandError
from gemviz.cli.qt_libraries import install_advice, missing_libraries, platform_plugin

WITHOUT_DISPLAY = "The command 'gemviz fit FILE -k K' needs no display."


def check_display() -> None:
    """Raise a `CommandError` that says what to do, unless a platform that Qt will try works."""
    if sys.platform != "linux":
        return
    problems = []
    for platform in _platforms():
        if not (problem := _problem(platform)):
            return
        problems.append(problem)
    raise CommandError("\n".join(dict.fromkeys(problems)))


def check_offscreen() -> None:
    """Raise a `CommandError` if Qt lacks the libraries to draw even without a display."""
    plugin = platform_plugin("offscreen") if sys.platform == "linux" else None
    if plugin and (missing := missing_libraries(plugin)):
        raise CommandError(install_advice(missing))


def _platforms() -> list[str]:
    """Return the platforms that Qt will try. The variable reads like "wayland;xcb:option"."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "").lower().split(";")
    if any(chosen):
        return [entry.partition(":")[0] for entry in chosen if entry]
    wayland = "WAYLAND_DISPLAY" in os.environ or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    if not wayland:
        return ["xcb"]
    return ["wayland", "xcb"] if os.environ.get("DISPLAY") else ["wayland"]


def _problem(platform: str) -> str:
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return (
            "There is no display to open the window on. Run gemviz on a desktop, or connect "
            f"with 'ssh -X'. {WITHOUT_DISPLAY}"
        )
    plugin = platform_plugin(platform)
    if plugin and not plugin.exists():
        return f"Qt has no platform named '{platform}'. Unset QT_QPA_PLATFORM."
    if plugin and (missing := missing_libraries(plugin)):
        return install_advice(missing)
    if platform == "xcb" and _x_server_refuses():
        return _unreachable("DISPLAY")
    if platform.startswith("wayland") and _compositor_refuses():
        return _unreachable("WAYLAND_DISPLAY")
    return ""


def _unreachable(variable: str) -> str:
    return (
        f"The display {variable}={os.environ.get(variable, '')} cannot be reached. Check that it "
        f"is running and that you may use it. {WITHOUT_DISPLAY}"
    )


def _x_server_refuses() -> bool:
    """Connect as Qt will, which also covers remote displays and authorisation."""
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return False
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: an X server resets when its last client leaves, and turns away
    # those who come meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return bool(xcb.xcb_connection_has_error(connection))


def _compositor_refuses() -> bool:
    if "WAYLAND_SOCKET" in os.environ:
        return False
    folder = Path(os.environ.get("XDG_RUNTIME_DIR", ""))
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(str(folder / os.environ.get("WAYLAND_DISPLAY", "wayland-0")))
        except OSError:
            return True
    return False

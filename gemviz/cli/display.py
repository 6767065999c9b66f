"""Finding out whether Qt can open a window on Linux, since it aborts the process if it cannot."""

import ctypes
import os
import re
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from gemviz.errors import UserError

WITHOUT_DISPLAY = "The command 'gemviz fit FILE' needs no display."


def check_display() -> None:
    """Raise a `UserError` that says what to do, unless a platform that Qt will try works."""
    if sys.platform != "linux":
        return
    problems = []
    for platform in _platforms():
        problem = _problem(platform)
        if not problem:
            return
        problems.append(problem)
    raise UserError("\n".join(dict.fromkeys(problems)))


def check_offscreen() -> None:
    """Raise a `UserError` if Qt lacks the libraries to draw even without a display."""
    plugin = platform_plugin("offscreen") if sys.platform == "linux" else None
    missing = missing_libraries(plugin) if plugin else []
    if missing:
        raise UserError(install_advice(missing))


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
    """Say why Qt cannot use this platform, or return "" if it can."""
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return (
            "There is no display to open the window on. Run gemviz on a desktop, or connect "
            f"with 'ssh -X'. {WITHOUT_DISPLAY}"
        )
    plugin = platform_plugin(platform)
    if plugin and not plugin.exists():
        return f"Qt has no platform named '{platform}'. Unset QT_QPA_PLATFORM."
    missing = missing_libraries(plugin) if plugin else []
    if missing:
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


# The Debian packages whose names do not follow from their library's.
IRREGULAR_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


def platform_plugin(platform: str) -> Path | None:
    """Return where PySide6's wheel keeps a platform's plugin, or None if Qt looks elsewhere."""
    spec = find_spec("PySide6")
    if spec is None or spec.origin is None:
        return None
    folder = Path(spec.origin).parent / "Qt" / "plugins" / "platforms"
    # The Wayland plugins have changed names from one version of Qt to the next.
    pattern = "libqwayland*.so" if platform.startswith("wayland") else f"libq{platform}.so"
    found = sorted(path for path in folder.glob("*.so") if path.match(pattern))
    if found:
        return found[-1]
    elsewhere = {"QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"} & os.environ.keys()
    return folder / pattern if folder.is_dir() and not elsewhere else None


def missing_libraries(plugin: Path) -> list[str]:
    """Ask the system's loader what it cannot find. Qt itself blames libxcb-cursor0 for all."""
    try:
        listing = subprocess.run(["ldd", plugin], capture_output=True, check=False).stdout
    except OSError:
        return []
    return sorted(set(re.findall(r"(\S+) => not found", os.fsdecode(listing))))


def install_advice(libraries: list[str]) -> str:
    packages = dict.fromkeys(map(debian_package, libraries))
    return (
        f"Qt needs system libraries that are missing: {', '.join(libraries)}.\n"
        f"On Debian or Ubuntu, run:\n\n    sudo apt install {' '.join(packages)}\n"
    )


def debian_package(library: str) -> str:
    """Name a library's package by Debian's rule: libxcb-cursor.so.0 is in libxcb-cursor0."""
    name, _, version = library.lower().partition(".so.")
    separator = "-" if name[-1].isdigit() else ""
    return IRREGULAR_PACKAGES.get(library, f"{name}{separator}{version}")

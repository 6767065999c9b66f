"""Which system libraries Qt lacks on Linux, found without loading Qt."""

import os
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path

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
    return IRREGULAR_PACKAGES.get(library, f"{name}{'-' * name[-1].isdigit()}{version}")

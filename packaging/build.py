"""Builds gemviz as a folder that runs without Python, for the system that runs this script."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
ICON_PIXELS = 1024
# The folders whose files go beside the program. They tell the system about .gemviz files.
PLATFORM_FOLDERS = {"linux": PACKAGING / "linux", "win32": PACKAGING / "windows"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="where the bundle goes")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="for temporary files")
    arguments = parser.parse_args()
    dist = arguments.dist.resolve()
    work = arguments.work.resolve()

    write_icons(work)
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", str(PACKAGING / "gemviz.spec")]
    status = subprocess.call([*command, "--distpath", str(dist), "--workpath", str(work)])
    if status:
        return status
    if sys.platform in PLATFORM_FOLDERS:
        shutil.copytree(PLATFORM_FOLDERS[sys.platform], dist / "gemviz", dirs_exist_ok=True)
    print(f"The application is in {dist}.")
    return 0


def write_icons(folder: Path) -> None:
    """Write the icon in the formats of Windows and macOS."""
    picture = QImage(ICON_PIXELS, ICON_PIXELS, QImage.Format.Format_RGBA8888)
    picture.fill(0)
    with QPainter(picture) as painter:
        QSvgRenderer(str(ROOT / "assets" / "gemviz.svg")).render(painter)
    icon = Image.frombytes("RGBA", (ICON_PIXELS, ICON_PIXELS), bytes(picture.constBits()))
    folder.mkdir(parents=True, exist_ok=True)
    icon.save(folder / "gemviz.ico")
    icon.save(folder / "gemviz.icns")


if __name__ == "__main__":
    sys.exit(main())

"""Turns pages into pictures, and into the bytes of PNG, SVG, PDF and GIF files."""

import io
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from gemviz.model.work import Work, in_thread
from gemviz.ui.export.page import FigurePage
from gemviz.version import __version__

if TYPE_CHECKING:
    from PIL.Image import Image

CSS_PIXELS_PER_INCH = 96
POINTS_PER_INCH = 72
# XML has no way to write these, and a table's names may hold them.
CONTROL_CHARACTERS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def picture_of(page: FigurePage, size: QSize | None = None) -> Work[QImage]:
    """Paint the page at its own size, or at another of the same proportions."""
    image = QImage(size or page.size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    yield from _print(page, image)
    return image


def for_pillow(picture: QImage) -> "Image":
    from PIL import Image

    size = picture.width(), picture.height()
    rows = picture.convertToFormat(QImage.Format.Format_RGB888)
    return Image.frombytes("RGB", size, rows.constBits(), "raw", "RGB", rows.bytesPerLine())


def png_of(page: FigurePage) -> Work[bytes]:
    picture = yield from picture_of(page)

    def compress() -> bytes:
        file = io.BytesIO()
        for_pillow(picture).save(file, "PNG")
        return file.getvalue()

    return (yield from in_thread(compress))


def svg_of(page: FigurePage) -> Work[bytes]:
    from PySide6.QtSvg import QSvgGenerator

    file = QBuffer()
    # The default, SVG Tiny, cannot clip.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(file)
    svg.setResolution(CSS_PIXELS_PER_INCH)
    svg.setSize(page.size)
    svg.setViewBox(QRect(0, 0, page.size.width(), page.size.height()))
    svg.setTitle(page.plots[0].accessibleName())
    svg.setDescription(f"Made with gemviz {__version__}")
    yield from _print(page, svg)
    text = CONTROL_CHARACTERS.sub(b" ", bytes(file.data().data()))
    # A reader without this font would otherwise fall back on one with serifs.
    family = f'font-family="{page.theme.font.family()}'.encode()
    return text.replace(family + b'"', family + b', sans-serif"')


def pdf_of(page: FigurePage) -> Work[bytes]:
    pdf, file = new_pdf(page.size, page.plots[0].accessibleName())
    yield from _print(page, pdf)
    return bytes(file.data().data())


def new_pdf(size: QSize, title: str) -> tuple[QPdfWriter, QBuffer]:
    """Return a page of this size in points, and the buffer that it is written to."""
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(file)
    pdf.setResolution(POINTS_PER_INCH)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(QSizeF(size), QPageSize.Unit.Point, "", exactly))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(title)
    pdf.setCreator(f"gemviz {__version__}")
    return pdf, file


def _print(page: FigurePage, device: QPaintDevice) -> Work[None]:
    with QPainter(device) as painter:
        yield from page.print_on(painter)


STILL_FORMATS: dict[str, Callable[[FigurePage], Work[bytes]]] = {
    "png": png_of,
    "svg": svg_of,
    "pdf": pdf_of,
}

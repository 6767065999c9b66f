"""Fills sheets of A4 with texts and figures, one under the other."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFont, QPainter, QPdfWriter, QTextDocument

from gemviz.drawing.palette import LIGHT
from gemviz.ui.export.page import FigurePage, export_theme, sized
from gemviz.ui.rich_text import RichText

# In points.
A4 = QSize(595, 842)
MARGIN = 42
WIDTH = A4.width() - 2 * MARGIN
HEIGHT = A4.height() - 2 * MARGIN
# The text is laid out this much larger, since fonts come in whole pixels.
FINENESS = 4


class Sheets:
    """Fills one sheet after another. `top` is where the free part of the present one begins."""

    def __init__(self, pdf: QPdfWriter, painter: QPainter) -> None:
        self._pdf = pdf
        self._painter = painter
        self.top = 0

    def make_room(self, height: int) -> None:
        if self.top and self.top + height > HEIGHT:
            self._pdf.newPage()
            self.top = 0

    def write(self, text: QTextDocument) -> None:
        """A text that is longer than a sheet must start at the top of one."""
        page = QSizeF(FINENESS * WIDTH, FINENESS * HEIGHT)
        height = height_of(text)
        text.setPageSize(page)
        for number in range(text.pageCount()):
            if number:
                self._pdf.newPage()
            self._painter.save()
            self._painter.translate(MARGIN, MARGIN + self.top - number * HEIGHT)
            self._painter.scale(1 / FINENESS, 1 / FINENESS)
            text.drawContents(self._painter, QRectF(QPointF(0, number * page.height()), page))
            self._painter.restore()
        if text.pageCount() > 1:
            bottom = text.documentLayout().blockBoundingRect(text.lastBlock()).bottom()
            height = math.ceil(bottom / FINENESS) - (text.pageCount() - 1) * HEIGHT
        self.top += height

    def draw(self, figure: FigurePage, width: int = WIDTH, left: int = 0) -> Iterator[None]:
        """Draw a figure at the top of the free part, and leave `top` where it is."""
        self._painter.save()
        try:
            self._painter.translate(MARGIN + left, MARGIN + self.top)
            yield from figure.print_on(self._painter, width)
        finally:
            self._painter.restore()


def height_of(text: QTextDocument) -> int:
    """Return a text's height in points."""
    return math.ceil(text.size().height() / FINENESS)


def sheet_font(size: int) -> QFont:
    font = sized(export_theme(dark=False).font, size)
    # A copied command must not have one letter for "fi".
    font.setStyleStrategy(font.styleStrategy() | QFont.StyleStrategy.PreferNoShaping)
    return font


def sheet_text(size: int) -> RichText:
    """Return an empty text as wide as a sheet. Its `size` is in points times `FINENESS`."""
    return RichText(sheet_font(size), LIGHT.ink, FINENESS * WIDTH, fineness=2.0)

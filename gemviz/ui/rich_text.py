"""Sets a lesson's words, with their formulas, for the window, figures and worksheets."""

import html
import math

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QImage, QPainter, QTextDocument
from PySide6.QtSvg import QSvgRenderer

from gemviz.drawing.rich_text import Picture, caption_html, picture

# The formulas' type looks smaller than the text's at the same size.
FORMULA_SIZE = 1.15
# Pixels of a formula's picture for each of the layout's, where the text will be enlarged.
PRINT_FINENESS = 6.0


class RichText(QTextDocument):
    """A text of a given width. `html_of` reads Markdown, and `lay_out` takes the result."""

    def __init__(self, font: QFont, colour: str, width: float, fineness: float) -> None:
        super().__init__()
        self._colour = colour
        self.width = width
        self._fineness = fineness
        self._pictures: list[QImage] = []
        self.setDocumentMargin(0)
        self.setDefaultFont(font)
        gap = QFontInfo(font).pixelSize() // 3
        self.setDefaultStyleSheet(f"p, ul, ol {{ margin: 0; margin-top: {gap}px }}")

    @property
    def height(self) -> int:
        return math.ceil(self.size().height())

    def html_of(self, markdown: str) -> str:
        return caption_html(markdown, self.typeset).strip()

    def lay_out(self, body: str) -> None:
        """Take HTML that is ours, or that was made with this text's `typeset`."""
        self.setHtml(f"<body style='color: {self._colour}'>{body}</body>")
        for index, image in enumerate(self._pictures):
            self.addResource(self.ResourceType.ImageResource, QUrl(f"formula:{index}"), image)
        self.markContentsDirty(0, self.characterCount())
        self.setTextWidth(self.width)

    def typeset(self, source: str, is_alone: bool) -> str:
        """Paint a formula, and return the HTML that shows it in this text."""
        formula = picture(source, is_alone)
        if formula is None:
            return ""
        image = self._painted(formula)
        self._pictures.append(image)
        size = image.deviceIndependentSize()
        tag = (
            f"<img src='formula:{len(self._pictures) - 1}' width={size.width()} "
            f"height={size.height()} alt='{html.escape(source)}' style='vertical-align: middle'>"
        )
        return f"<div align=center>{tag}</div>" if is_alone else tag

    def _painted(self, formula: Picture) -> QImage:
        """Paint a formula with such margins that it stands on the text's baseline."""
        font = self.defaultFont()
        size = min(FORMULA_SIZE * QFontInfo(font).pixelSize(), (self.width - 2) / formula.width)
        # Qt puts the middle of a picture this far above the baseline.
        lift = QFontMetricsF(font).xHeight() / 4
        above = (formula.height - formula.depth) * size - lift
        half = math.ceil(max(above, formula.depth * size + lift))
        width = math.ceil(formula.width * size)
        image = QImage(
            max(math.ceil(width * self._fineness), 1),
            math.ceil(2 * half * self._fineness),
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        image.setDevicePixelRatio(self._fineness)
        image.fill(Qt.GlobalColor.transparent)
        shapes = QSvgRenderer(formula.svg.replace("currentColor", self._colour).encode())
        with QPainter(image) as painter:
            area = QRectF(0, half - above, formula.width * size, formula.height * size)
            shapes.render(painter, area)
        return image

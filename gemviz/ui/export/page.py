"""A figure's page: a heading, plots side by side, and the statement under them."""

import math
import re
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from gemviz.state.figures.words import Words
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.export.printing import lay_out, print_plot
from gemviz.ui.export.style import sized
from gemviz.ui.plots.plot import Plot
from gemviz.ui.theme import Theme

# A page is laid out at about this size and then scaled, so text and marks grow with the export.
CANVAS_PAGE = QSizeF(840, 560)
CHART_PAGE = QSizeF(600, 400)
# Small exports get a smaller page, to keep their text legible, down to this share of the usual.
TIGHTEST_PAGE = 0.68
LEAST_SCALE = 0.9
MARGIN = 12
GAP = 5
WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Page:
    """Owns its plots. It keeps room for the longest of `all_words`, so a film holds still."""

    def __init__(
        self, plots: Sequence[Plot], all_words: Sequence[Words], size: QSize, theme: Theme
    ) -> None:
        self.plots, self.size, self.theme = plots, size, theme
        self.words = all_words[-1]
        self._area = QRectF(0, 0, *_laid_out_size(plots, size))
        self._fonts = sized(theme.font, 15), sized(theme.font, 13, bold=True), sized(theme.font, 12)
        inner = self._area.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        above, statement, small = (
            max(_height_of(text, font, inner.width()) for text in set(texts))
            for font, *texts in zip(self._fonts, *all_words, strict=True)
        )
        body = inner.adjusted(0, above, 0, -statement - small - GAP)
        self._text_areas = (
            QRectF(inner.left(), inner.top(), inner.width(), above),
            QRectF(inner.left(), body.bottom() + GAP, inner.width(), statement),
            QRectF(inner.left(), inner.bottom() - small, inner.width(), small),
        )
        width = body.width() / len(plots)
        self.plot_areas = [
            QRectF(body.left() + column * width, body.top(), width, body.height())
            for column in range(len(plots))
        ]
        for plot, area in zip(plots, self.plot_areas, strict=True):
            lay_out(plot, area.size())

    @property
    def scale(self) -> float:
        """The export's pixels for each of the layout's."""
        return self.size.width() / self._area.width()

    def print_on(self, painter: QPainter) -> Iterator[None]:
        """Fill a device of the page's proportions."""
        scale = painter.device().width() / self._area.width()
        painter.scale(scale, scale)
        painter.fillRect(self._area.adjusted(0, 0, 1, 1), QColor(self.theme.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colours = self.theme.ink, self.theme.ink, self.theme.muted
        parts = zip(self.words, self._text_areas, self._fonts, colours, strict=True)
        for text, area, font, colour in parts:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            lines = _broken(text, font, area.width())
            painter.drawText(area, WRAPPED | Qt.TextFlag.TextDontClip, lines)
        yield
        unmoved = painter.worldTransform()
        for plot, area in zip(self.plots, self.plot_areas, strict=True):
            painter.setWorldTransform(unmoved)
            painter.translate(area.topLeft())
            yield from print_plot(plot, painter)

    def close(self) -> None:
        for plot in self.plots:
            plot.deleteLater()


def _broken(text: str, font: QFont, width: float) -> str:
    """Break lines between sentences if each fits on one, which leaves no word stranded."""
    length = QFontMetricsF(font).horizontalAdvance
    first, *sentences = re.split(r"(?<=\.) ", text)
    if max(map(length, (first, *sentences))) > width:
        return text
    lines = [first]
    for sentence in sentences:
        if length(longer := f"{lines[-1]} {sentence}") <= width:
            lines[-1] = longer
        else:
            lines.append(sentence)
    return "\n".join(lines)


def _height_of(text: str, font: QFont, width: float) -> float:
    lines = _broken(text, font, width)
    needed = QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 0), WRAPPED, lines).height()
    return math.ceil(needed) + GAP if text else 0.0


def _laid_out_size(plots: Sequence[Plot], size: QSize) -> tuple[float, float]:
    usual = CANVAS_PAGE if isinstance(plots[0], Picture) else CHART_PAGE
    across = size.width() / (usual.width() * (1 + 0.7 * (len(plots) - 1)))
    down = size.height() / usual.height()
    scale = min(max(math.sqrt(across * down), LEAST_SCALE), min(across, down) / TIGHTEST_PAGE)
    return size.width() / scale, size.height() / scale

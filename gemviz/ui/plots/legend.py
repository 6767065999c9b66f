"""A legend beside or above a plot, where it never hides the data."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSceneHoverEvent

from gemviz.drawing.marks import Entry
from gemviz.ui.plots.painter import paint_swatch
from gemviz.ui.theme import LIGHT, Theme
from gemviz.ui.widgets import as_tooltip

LONGEST_TEXT = 170


class Legend(pg.GraphicsWidget):
    """Entries in a column, or flowing in rows. Each has its explanation as a tooltip."""

    def __init__(self, *, column: bool, large: bool = False) -> None:
        super().__init__()
        self._column = column
        self._large = column or large
        self._theme = LIGHT
        self._cells: list[QRectF] = []
        self.entries: Sequence[Entry] = ()
        self.setAcceptHoverEvents(True)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.geometryChanged.connect(self._arrange)

    def show_entries(self, entries: Sequence[Entry], theme: Theme) -> None:
        if theme is not self._theme or entries != self.entries:
            self.entries = entries
            self._theme = theme
            self._arrange()

    def hoverMoveEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        position = event.pos()
        pairs = zip(self._cells, self.entries, strict=True)
        tips = [as_tooltip(entry.explanation) for cell, entry in pairs if cell.contains(position)]
        self.setToolTip("".join(tips))

    def paint(self, painter: QPainter, *_: object) -> None:
        metrics = QFontMetricsF(self._theme.font)
        line = metrics.height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._theme.font)
        for cell, entry in zip(self._cells, self.entries, strict=True):
            height = line if self._large else 0.7 * line
            top = cell.center().y() - height / 2
            painter.save()
            swatch = QRectF(cell.x(), top, self._swatch_width, height)
            paint_swatch(painter, entry, swatch, self._theme)
            painter.restore()
            area = cell.adjusted(self._swatch_width + 0.35 * line, 0, 0, 0)
            painter.setPen(QColor(self._theme.ink))
            text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)

    @property
    def _swatch_width(self) -> float:
        return (22 if self._large else 16) * self._theme.scale

    def _arrange(self) -> None:
        metrics = QFontMetricsF(self._theme.font)
        line = metrics.height()
        longest = LONGEST_TEXT * self._theme.scale if self._column else self.width()
        if self._column:
            step = line * 1.45
        elif self._large:
            step = line * 1.2
        else:
            step = line * 1.1
        if self._column and self.entries:
            step = max(min(step, self.height() / len(self.entries)), line)
        x, y = 0.5 * line, 0.0
        self._cells = []
        for entry in self.entries:
            width = min(metrics.horizontalAdvance(entry.text), longest)
            width += self._swatch_width + 0.5 * line
            if self._cells and (self._column or x + width > self.width()):
                x, y = 0.5 * line, y + step
            self._cells.append(QRectF(x, y, width, step))
            x += width + 0.6 * line
        if self._column:
            needed = max((cell.right() for cell in self._cells), default=0)
            self.setFixedWidth(needed)
        else:
            self.setFixedHeight(y + step + 0.2 * line if self.entries else 0)
        self.update()

"""Line icons that take the text colour of the current palette."""

from PySide6.QtCore import QByteArray, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QIcon,
    QIconEngine,
    QPainter,
    QPalette,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
)

from gemviz.files.resources import asset


class _InkedSvg(QIconEngine):
    def __init__(self, svg: bytes) -> None:
        super().__init__()
        self._svg = svg
        self._pixmaps: dict[tuple[int, int, int], QPixmap] = {}

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        disabled = mode == QIcon.Mode.Disabled
        group = QPalette.ColorGroup.Disabled if disabled else QPalette.ColorGroup.Active
        ink = QApplication.palette().color(group, QPalette.ColorRole.ButtonText)
        key = size.width(), size.height(), ink.rgba()
        if key not in self._pixmaps:
            pixmap = self._pixmaps[key] = QPixmap(size)
            pixmap.fill(Qt.GlobalColor.transparent)
            svg = self._svg.replace(b"currentColor", ink.name().encode())
            with QPainter(pixmap) as painter:
                painter.setOpacity(ink.alphaF())
                QSvgRenderer(QByteArray(svg)).render(painter, QRectF(pixmap.rect()))
        return self._pixmaps[key]

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))

    def clone(self) -> QIconEngine:
        return _InkedSvg(self._svg)


def icon(name: str) -> QIcon:
    return QIcon(_InkedSvg(asset(f"icons/{name}.svg").read_bytes()))

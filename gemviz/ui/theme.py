"""Colours, sizes and icons that follow the palette and font, and the user's choice of them."""

from dataclasses import dataclass, replace
from enum import Enum

from PySide6.QtCore import QByteArray, QRect, QRectF, QSettings, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QIcon,
    QIconEngine,
    QPainter,
    QPalette,
    QPen,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from gemviz.drawing import palette
from gemviz.drawing.marks import Fill, Pen
from gemviz.files.resources import asset
from gemviz.state.signal import Signal

# Sizes in the code are for text of this line height, in pixels.
USUAL_LINE_HEIGHT = 16.0
_PEN_STYLES = {
    "solid": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dotted": Qt.PenStyle.DotLine,
}


@dataclass(frozen=True)
class Theme(palette.Palette):
    """A palette with a font, and the factor by which marks grow with that font."""

    font: QFont
    scale: float = 1.0

    @staticmethod
    def of(widget: QWidget) -> "Theme":
        colours = DARK if widget.palette().window().color().lightness() < 128 else LIGHT
        scale = max(QFontMetricsF(widget.font()).height() / USUAL_LINE_HEIGHT, 1.0)
        return replace(colours, font=widget.font(), scale=scale)

    def fill(self, fill: Fill) -> QColor:
        return translucent(self.colour(fill.colour), fill.opacity)

    def pen(self, pen: Pen) -> QPen:
        """Return Qt's pen, whose width grows with the font."""
        return QPen(
            QColor(self.colour(pen.colour)),
            pen.width * self.scale,
            _PEN_STYLES[pen.style],
            Qt.PenCapStyle.FlatCap,
            Qt.PenJoinStyle.RoundJoin,
        )


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


LIGHT = Theme(**vars(palette.LIGHT), font=QFont())
DARK = Theme(**vars(palette.DARK), font=QFont())


PRESENTATION_SCALE = 1.35
Role = QPalette.ColorRole


class Scheme(Enum):
    """Light colours, dark ones, or those of the system."""

    SYSTEM = Qt.ColorScheme.Unknown
    LIGHT = Qt.ColorScheme.Light
    DARK = Qt.ColorScheme.Dark


class Appearance:
    """The user's choice of light or dark colours, presentation mode and the side panel."""

    def __init__(self, window: QWidget, settings: QSettings) -> None:
        self._window = window
        self._settings = settings
        self.scheme = Scheme.SYSTEM
        self.presenting = False
        self.with_side_panel = True
        self.changed: Signal[[]] = Signal()
        remembered = Scheme.__members__.get(str(settings.value("scheme")), Scheme.SYSTEM)
        if remembered is not Scheme.SYSTEM:
            self.use_scheme(remembered)

    def use_scheme(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self._settings.setValue("scheme", scheme.name)
        hints = QApplication.styleHints()
        hints.setColorScheme(scheme.value)
        # Bare X11 desktops ignore that request.
        ignored = scheme is not Scheme.SYSTEM and hints.colorScheme() != scheme.value
        QApplication.setPalette(_palette(scheme is Scheme.DARK) if ignored else QPalette())

    def present(self, wanted: bool) -> None:
        self.presenting = wanted
        font = QFont()
        if wanted:
            font.setPointSizeF(QApplication.font().pointSizeF() * PRESENTATION_SCALE)
        # Parts are hidden before the text grows, and shown after it shrinks, so that all fits.
        if wanted:
            self.changed.emit()
        self._window.setFont(font)
        self.changed.emit()

    def show_side_panel(self, wanted: bool) -> None:
        self.with_side_panel = wanted
        self.changed.emit()


def _palette(dark: bool) -> QPalette:
    theme, ground = (DARK, QColor("#2b2f34")) if dark else (LIGHT, QColor("#efefef"))
    colours = QPalette(ground.lighter(125) if dark else ground, ground)
    colours.setColor(Role.Base, ground.lighter(175) if dark else QColor(theme.paper))
    colours.setColor(Role.Highlight, QColor("#2f83c0"))
    colours.setColor(Role.HighlightedText, QColor("white"))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        colours.setColor(role, QColor(theme.ink))
        colours.setColor(
            QPalette.ColorGroup.Disabled, role, QColor("#7c838b" if dark else "#a4a9ae")
        )
    return colours


class _InkedSvg(QIconEngine):
    """Draws an SVG icon in the current text colour."""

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
    """Load an icon from the assets. It follows the palette."""
    return QIcon(_InkedSvg(asset(f"icons/{name}.svg").read_bytes()))

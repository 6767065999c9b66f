"""Colours and sizes, derived from a widget's palette and font so that they follow the system."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen
from PySide6.QtWidgets import QWidget

# Sizes in the code are for text of this line height, in pixels.
USUAL_LINE_HEIGHT = 16.0


@dataclass(frozen=True)
class Theme:
    """The class colours are blue and orange, which people with colour blindness tell apart."""

    paper: str
    ink: str
    muted: str
    classes: tuple[str, str]
    class_fills: tuple[str, str]
    unknown: str
    hatch: str
    error: str
    accent: str
    badge: str
    series: tuple[str, ...]
    font: QFont
    scale: float = 1.0

    @staticmethod
    def of(widget: QWidget) -> "Theme":
        colours = DARK if widget.palette().window().color().lightness() < 128 else LIGHT
        scale = max(QFontMetricsF(widget.font()).height() / USUAL_LINE_HEIGHT, 1.0)
        return replace(colours, font=widget.font(), scale=scale)

    def pen(
        self, colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        """Return a pen whose width grows with the font."""
        cap, join = Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin
        return QPen(QColor(colour), width * self.scale, style, cap, join)


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


LIGHT = Theme(
    paper="#ffffff",
    ink="#1d2329",
    muted="#5f6973",
    classes=("#0069aa", "#c85200"),
    class_fills=("#cfe6f7", "#fde0c5"),
    unknown="#ebecee",
    hatch="#c9cdd2",
    error="#b3206f",
    accent="#00795f",
    badge="#fff1bf",
    series=("#7a4fc0", "#a87b00", "#2b8fd0", "#6b8e23", "#8c564b"),
    font=QFont(),
)
DARK = Theme(
    paper="#191c20",
    ink="#e9ecef",
    muted="#a3acb5",
    classes=("#62b8f2", "#ffa14f"),
    class_fills=("#1d3f5a", "#5a3719"),
    unknown="#26292d",
    hatch="#444a51",
    error="#f57dba",
    accent="#4fd1ab",
    badge="#54460f",
    series=("#b79bf0", "#e6c04a", "#7cc7f5", "#a9cf5a", "#d0a095"),
    font=QFont(),
)

"""Colours and sizes, which follow a widget's palette and font, and the user's choice of them."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cache

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from gemviz.state.signal import Signal

# Sizes in the code are for text of this line height, in pixels.
USUAL_LINE_HEIGHT = 16.0


@dataclass(frozen=True)
class Theme:
    """The first two classes are blue and orange, which people with colour blindness tell apart."""

    paper: str
    ink: str
    muted: str
    classes: tuple[str, ...]
    unknown: str
    hatch: str
    uncertain: str
    empty: str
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

    def fill(self, label: int) -> QColor:
        """Return the opaque tint of the areas that get this label."""
        return QColor(_tint(self.classes[label], self.paper))

    def pen(
        self, colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        """Return a pen whose width grows with the font."""
        cap, join = Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin
        return QPen(QColor(colour), width * self.scale, style, cap, join)


@cache
def _tint(colour: str, paper: str) -> str:
    """Keep the hue, and bring the lightness near the paper's."""
    hue, light = QColor(colour).hslHueF(), QColor(paper).lightnessF() > 0.5
    saturation = QColor(colour).hslSaturationF() * (0.85 if light else 0.5)
    return QColor.fromHslF(hue, saturation, 0.89 if light else 0.24).name()


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


LIGHT = Theme(
    paper="#ffffff",
    ink="#1d2329",
    muted="#5f6973",
    classes=(
        *("#0069aa", "#c85200", "#3d8b1f", "#9442b0", "#948200"),
        *("#008c85", "#c62839", "#4b4fcf", "#c2479b", "#7a5c3a"),
    ),
    unknown="#ebecee",
    hatch="#c9cdd2",
    uncertain="#d3d5d8",
    empty="#c3aee6",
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
    classes=(
        *("#62b8f2", "#ffa14f", "#7fd65c", "#d08ff0", "#e6dc4a"),
        *("#45d6d0", "#ff7b86", "#9a9dff", "#f79ad8", "#c2b3a3"),
    ),
    unknown="#26292d",
    hatch="#444a51",
    uncertain="#45494f",
    empty="#65499a",
    error="#f57dba",
    accent="#4fd1ab",
    badge="#54460f",
    series=("#b79bf0", "#e6c04a", "#7cc7f5", "#a9cf5a", "#d0a095"),
    font=QFont(),
)


PRESENTATION_SCALE = 1.35
Role = QPalette.ColorRole


class Scheme(Enum):
    SYSTEM = Qt.ColorScheme.Unknown
    LIGHT = Qt.ColorScheme.Light
    DARK = Qt.ColorScheme.Dark


class Appearance:
    def __init__(self, window: QWidget, settings: QSettings) -> None:
        self._window, self._settings = window, settings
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
    palette = QPalette(ground.lighter(125) if dark else ground, ground)
    palette.setColor(Role.Base, ground.lighter(175) if dark else QColor(theme.paper))
    palette.setColor(Role.Highlight, QColor("#2f83c0"))
    palette.setColor(Role.HighlightedText, QColor("white"))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(role, QColor(theme.ink))
        palette.setColor(
            QPalette.ColorGroup.Disabled, role, QColor("#7c838b" if dark else "#a4a9ae")
        )
    return palette

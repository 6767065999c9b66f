"""Light or dark, and large text for a projector. Plots follow through `Theme.of`."""

from enum import Enum

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from gemviz.ui.theme import DARK, LIGHT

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
        self._window.setFont(font)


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

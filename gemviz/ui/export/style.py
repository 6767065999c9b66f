"""The look of exports, which owes nothing to the screen that they were made on."""

from dataclasses import replace

from PySide6.QtGui import QFont, QFontInfo

from gemviz.ui.theme import DARK, LIGHT, Theme

TEXT_SIZE = 13


def export_theme(dark: bool) -> Theme:
    # Sized in pixels and unhinted, text takes the same room on every device and at every scale.
    font = QFont(QFontInfo(QFont()).family())
    font.setPixelSize(TEXT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return replace(DARK if dark else LIGHT, font=font)


def sized(font: QFont, size: int, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPixelSize(size)
    result.setBold(bold)
    return result

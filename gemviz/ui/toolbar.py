"""The toolbar: mouse tools, the class to add, and the most used commands."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from gemviz.ui.canvas.symbols import class_symbol
from gemviz.ui.canvas.tools import TOOLS
from gemviz.ui.commands import Actions
from gemviz.ui.icons import icon
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import text_button


class Toolbar(QToolBar):
    def __init__(self, actions: Actions) -> None:
        super().__init__("Tools", movable=False)
        self.setObjectName("tools")
        self._actions = actions
        self._with_text: list[QToolButton] = []
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._add("Open")
        self._add("Save", with_text=False)
        samples = text_button("Samples", "Open a bundled data set")
        samples.setIcon(icon("samples"))
        samples.setMenu(actions.menus["Samples"])
        samples.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        samples.setToolButtonStyle(self.toolButtonStyle())
        self.iconSizeChanged.connect(samples.setIconSize)
        self.addWidget(samples)
        self._with_text.append(samples)
        self.addSeparator()
        self._add(*(tool.title for tool in TOOLS))
        self.addSeparator()
        self._add("Class 0", "Class 1")
        self.addSeparator()
        self._add("Undo", "Redo", "Clear", "Fit to View", with_text=False)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_texts()

    def _fit_texts(self) -> None:
        """Drop the buttons' texts before any button would be pushed out of sight."""
        for style in (
            Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
            Qt.ToolButtonStyle.ToolButtonIconOnly,
        ):
            for button in self._with_text:
                button.setToolButtonStyle(style)
            if self.sizeHint().width() <= self.width():
                return

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()

    def _add(self, *names: str, with_text: bool = True) -> None:
        for name in names:
            self.addAction(self._actions[name])
            button = self.widgetForAction(self._actions[name])
            if isinstance(button, QToolButton):
                button.setAccessibleName(name)
                if with_text:
                    self._with_text.append(button)
                else:
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _restyle(self) -> None:
        theme = Theme.of(self)
        self.setIconSize(QSize(18, 18) * theme.scale)
        for label in (0, 1):
            pixmap = QPixmap(64, 64)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                symbol = class_symbol(label, theme, size=42 / theme.scale)
                symbol.draw(painter, QPointF(32, 32 + 6 * label))
            self._actions[f"Class {label}"].setIcon(QIcon(pixmap))
        self._fit_texts()

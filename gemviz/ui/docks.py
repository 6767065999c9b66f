"""Docks the panels, and remembers where the user put them."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QScrollArea, QWidget

from gemviz.state.workspace import Workspace
from gemviz.ui.panels import PANELS, Panel
from gemviz.ui.theme import Theme

USUAL_SIZE = QSize(1400, 900)
Area = Qt.DockWidgetArea


class _Scrolled(QScrollArea):
    """As wide as its content needs. With large text on a small screen it scrolls up and down."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(self._content.minimumSizeHint().width() + bar, 100)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class Docks:
    def __init__(self, window: QMainWindow, settings: QSettings, workspace: Workspace) -> None:
        self._window, self._settings, self._workspace = window, settings, workspace
        self._heights_before: dict[str, int] = {}
        self.panels = {panel.name: panel.make(workspace) for panel in PANELS}
        self.by_name = {panel.name: _dock(panel, self.panels[panel.name]) for panel in PANELS}
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        workspace.store.changed.connect(self._lend_height)
        self.reset()

    def reset(self) -> None:
        for panel in PANELS:
            dock = self.by_name[panel.name]
            self._window.addDockWidget(panel.area, dock)
            dock.setFloating(False)
            dock.show()
        self.resize()

    def resize(self) -> None:
        """Give the panels their usual sizes for the present font."""
        for panel in PANELS:
            self._resize(panel, round(panel.size * Theme.of(self._window).scale ** 0.5))

    def _resize(self, panel: Panel, size: int) -> None:
        along = Qt.Orientation.Vertical if _lies_flat(panel) else Qt.Orientation.Horizontal
        self._window.resizeDocks([self.by_name[panel.name]], [size], along)

    def _lend_height(self) -> None:
        """A histogram makes its panel taller, and the canvas gets that height back afterwards."""
        for panel in PANELS:
            if panel.needs_room(self._workspace):
                self._heights_before.setdefault(panel.name, self.by_name[panel.name].height())
            elif height := self._heights_before.pop(panel.name, None):
                # Once the panel's layout has dropped its larger minimum.
                QTimer.singleShot(0, self._window, partial(self._resize, panel, height))

    def remember(self) -> None:
        self._settings.setValue("geometry", self._window.saveGeometry())
        self._settings.setValue("docks", self._window.saveState())

    def recall(self) -> None:
        window = self._window
        room = window.screen().availableSize()
        window.resize(USUAL_SIZE.boundedTo(room * 0.9))
        if USUAL_SIZE.boundedTo(room) != USUAL_SIZE:
            window.setWindowState(Qt.WindowState.WindowMaximized)
        for key, restore in (("geometry", window.restoreGeometry), ("docks", window.restoreState)):
            if isinstance(saved := self._settings.value(key), QByteArray):
                restore(saved)


def _lies_flat(panel: Panel) -> bool:
    return panel.area in (Area.BottomDockWidgetArea, Area.TopDockWidgetArea)


def _dock(panel: Panel, content: QWidget) -> QDockWidget:
    dock = QDockWidget(panel.title)
    dock.setObjectName(panel.name)
    dock.setWidget(content if _lies_flat(panel) else _Scrolled(content))
    if _lies_flat(panel):
        dock.setFeatures(dock.features() | QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar)
    return dock

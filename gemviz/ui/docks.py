"""The two docked panels, and remembering where the user put them."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QScrollArea, QWidget

from gemviz.ui.theme import Theme

USUAL_SIZE = QSize(1400, 900)
GUARANTEE_HEIGHT = 205
ONLINE_WIDTH = 330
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
    def __init__(
        self, window: QMainWindow, settings: QSettings, guarantee: QWidget, online: QWidget
    ) -> None:
        self._window, self._settings = window, settings
        self._height_before: int | None = None
        self.guarantee = _dock("Guarantee", "guarantee", guarantee)
        upright = QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar
        self.guarantee.setFeatures(self.guarantee.features() | upright)
        self.online = _dock("Online Prediction (TCM)", "online", _Scrolled(online))
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self.reset()

    def reset(self) -> None:
        for dock, area in (
            (self.guarantee, Area.BottomDockWidgetArea),
            (self.online, Area.RightDockWidgetArea),
        ):
            self._window.addDockWidget(area, dock)
            dock.setFloating(False)
            dock.show()
        self.resize()

    def resize(self) -> None:
        """Give the panels their usual sizes for the present font."""
        scale = Theme.of(self._window).scale
        height, width = round(GUARANTEE_HEIGHT * scale**0.5), round(ONLINE_WIDTH * scale**0.5)
        self._window.resizeDocks([self.guarantee], [height], Qt.Orientation.Vertical)
        self._window.resizeDocks([self.online], [width], Qt.Orientation.Horizontal)

    def lend_height(self, needed: bool) -> None:
        """A histogram makes its panel taller, and the canvas gets that height back afterwards."""
        if needed and self._height_before is None:
            self._height_before = self.guarantee.height()
        elif not needed and self._height_before is not None:
            height, self._height_before = self._height_before, None
            # Once the panel's layout has dropped its larger minimum.
            restore = partial(
                self._window.resizeDocks, [self.guarantee], [height], Qt.Orientation.Vertical
            )
            QTimer.singleShot(0, self._window, restore)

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


def _dock(title: str, name: str, content: QWidget) -> QDockWidget:
    dock = QDockWidget(title)
    dock.setObjectName(name)
    dock.setWidget(content)
    return dock

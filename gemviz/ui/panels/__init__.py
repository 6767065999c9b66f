"""The side panel and its tabs. Each tab is a widget, and a record in `PANELS`."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar, QVBoxLayout, QWidget

from gemviz.state.document.display import Tab
from gemviz.state.signal import Signal
from gemviz.state.workspace import Workspace
from gemviz.ui.panels.guarantee import GuaranteePanel
from gemviz.ui.panels.monte_carlo import MonteCarloPanel
from gemviz.ui.panels.online import OnlinePanel
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import as_tooltip


class Panel(NamedTuple):
    """A tab, which the View menu lists too.

    Attributes:
        make: Is called when the tab is first opened. If the widget has a method
            `present(wanted)`, that is told of presentation mode.
        share: The percentage of the window's width that the tab takes.
    """

    tab: Tab
    title: str
    explanation: str
    make: Callable[[Workspace], QWidget]
    share: int


PANELS = (
    Panel("guarantee", "Guarantee", "This classifier, and what is promised", GuaranteePanel, 30),
    Panel(
        "monte_carlo",
        "Monte Carlo",
        "Check the promise on many fresh samples",
        MonteCarloPanel,
        47,
    ),
    Panel(
        "online",
        "Online (TCM)",
        "Predict one point at a time, with the Transductive Confidence Machine",
        OnlinePanel,
        34,
    ),
)


class _Tabs(QTabBar):
    """Flat titles, with a line of the accent colour under the open one."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme.hatch))
            for index in range(self.count()):
                area = self.tabRect(index)
                is_open = index == self.currentIndex()
                font = self.font()
                font.setBold(is_open)
                font.setUnderline(is_open and self.hasFocus())
                painter.setFont(font)
                painter.setPen(QColor(theme.ink if is_open else theme.muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.tabText(index))
                if is_open:
                    area.setTop(self.height() - round(3 * theme.scale))
                    painter.fillRect(area, QColor(theme.accent))


class SidePanel(QWidget):
    """The tab bar, and the open tab's widget under it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(autoFillBackground=True)
        self._workspace = workspace
        self._display = workspace.display
        self._presenting = False
        self.panels: dict[Tab, QWidget] = {}
        self.made: Signal[[QWidget]] = Signal()
        self.tabs = _Tabs(drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Subject")
        for index, panel in enumerate(PANELS):
            self.tabs.addTab(panel.title)
            self.tabs.setTabToolTip(index, as_tooltip(panel.explanation))
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.tabs)
        self.tabs.currentChanged.connect(lambda index: self._display.open_tab(PANELS[index].tab))
        self._display.tab_changed.connect(self._show)
        self._show()

    @property
    def open_panel(self) -> Panel:
        return next(panel for panel in PANELS if panel.tab == self._display.tab)

    def widget_of(self, tab: Tab) -> QWidget:
        """Return a tab's widget, which is made when first needed."""
        if tab not in self.panels:
            panel = next(panel for panel in PANELS if panel.tab == tab)
            widget = self.panels[tab] = panel.make(self._workspace)
            self._column.addWidget(widget, stretch=1)
            widget.setVisible(tab == self._display.tab)
            self.present(self._presenting)
            self.made.emit(widget)
        return self.panels[tab]

    def present(self, wanted: bool) -> None:
        self._presenting = wanted
        for widget in self.panels.values():
            if present := getattr(widget, "present", None):
                present(wanted)

    def _show(self) -> None:
        self.tabs.setCurrentIndex(PANELS.index(self.open_panel))
        # Two at once would, for a moment, push the window taller.
        for widget in self.panels.values():
            widget.hide()
        self.widget_of(self._display.tab).show()

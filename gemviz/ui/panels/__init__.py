"""The panels beside the canvas. Each is a widget of the workspace, and a record in `PANELS`."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gemviz.state.workspace import Workspace
from gemviz.ui.panels.guarantee import GuaranteePanel
from gemviz.ui.panels.online import OnlinePanel


class Panel(NamedTuple):
    """A docked panel, which the View menu lists.

    Attributes:
        name: Under which its place is remembered.
        size: Its usual height at the bottom, or its width at a side, for the usual font.
        needs_room: Tells when it is taller than usual, so that it can give that height back.
    """

    name: str
    title: str
    make: Callable[[Workspace], QWidget]
    area: Qt.DockWidgetArea
    size: int
    needs_room: Callable[[Workspace], object] = lambda _workspace: False


PANELS = (
    Panel(
        "guarantee",
        "Guarantee",
        GuaranteePanel,
        Qt.DockWidgetArea.BottomDockWidgetArea,
        size=205,
        needs_room=lambda workspace: workspace.monte_carlo.runs,
    ),
    Panel(
        "online", "Online Prediction (TCM)", OnlinePanel, Qt.DockWidgetArea.RightDockWidgetArea, 330
    ),
)

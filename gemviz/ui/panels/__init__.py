"""The tabs of the side panel. Each is a widget of the workspace, and a record in `PANELS`."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gemviz.state.document.display import Tab
from gemviz.state.workspace import Workspace
from gemviz.ui.panels.guarantee import GuaranteePanel
from gemviz.ui.panels.monte_carlo import MonteCarloPanel
from gemviz.ui.panels.online import OnlinePanel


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
        30,
    ),
)

"""What the toolbar, the menus and the status bar share with the canvas."""

from gemviz.state.document import Document
from gemviz.state.signal import Signal
from gemviz.ui.canvas.tools import TOOLS, Tool


class Desk:
    """The tool in hand, and the class that the left button adds."""

    def __init__(self, document: Document) -> None:
        self.tools: list[Tool] = [tool(document) for tool in TOOLS]
        self.tool = self.tools[0]
        self.left_label = 0
        self.changed: Signal[[]] = Signal()
        # What is predicted under the mouse; empty when the mouse has left.
        self.hovered: Signal[[str]] = Signal()

    def take(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def choose_class(self, label: int) -> None:
        self.left_label = label
        self.changed.emit()

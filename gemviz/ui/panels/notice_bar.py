"""A strip above the canvas that says what was assumed or skipped in reading the data."""

from gemviz.state.workspace import Workspace
from gemviz.ui.labels import Strip
from gemviz.ui.widgets import tool_button


class NoticeBar(Strip):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tool_button("close", "Dismiss", "Hide this note", lambda: self.hide()))
        self.hide()
        workspace.document.points_changed.connect(self._on_points_changed)
        workspace.loader.noted.connect(self.say)

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self.hide()

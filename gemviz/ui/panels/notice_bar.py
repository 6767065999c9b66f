"""A strip above the canvas that says what was assumed or skipped in reading the data."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gemviz.state.workspace import Workspace
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import plain_label, row_of, tool_button


class NoticeBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.text = plain_label(wrap=True)
        layout = row_of(self.text, tool_button("close", "Dismiss", "Hide this note", self.hide))
        layout.setContentsMargins(8, 1, 4, 1)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        workspace.document.points_changed.connect(self._on_points_changed)
        workspace.loader.noted.connect(self._show)

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self.hide()

    def _show(self, note: str) -> None:
        self.text.setText(note)
        self.setVisible(bool(note))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(Theme.of(self).badge))

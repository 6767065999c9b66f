"""The buttons that play and step through the construction."""

from PySide6.QtWidgets import QWidget

from gemviz.state.gem.walkthrough import Walkthrough
from gemviz.ui.icons import icon
from gemviz.ui.widgets import described, row_of, tool_button


class WalkthroughControls(QWidget):
    def __init__(self, walkthrough: Walkthrough) -> None:
        super().__init__()
        self._walkthrough = walkthrough
        self._icons = icon("play"), icon("pause")
        self._shown: object = None
        self.play = tool_button(
            "play",
            "Play the construction",
            "Watch the regions grow, one after another",
            walkthrough.toggle_play,
            text="Construction",
        )
        self.first = tool_button("first", "Start", "Go to the start", walkthrough.rewind)
        self.back = tool_button("back", "Step back", "Take back a region", walkthrough.back)
        self.forward = tool_button("forward", "Step forward", "", walkthrough.forward)
        self.last = tool_button("last", "End", "Show the finished classifier", walkthrough.leave)
        layout = row_of(self.play, self.first, self.back, self.forward, self.last)
        layout.setSpacing(2)
        self.setLayout(layout)
        walkthrough.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        count, total = self._walkthrough.count, self._walkthrough.total
        state = count, total if count is not None else total > 0, self._walkthrough.playing
        if state == self._shown:
            return
        self._shown = state
        self.setEnabled(total > 0)
        self.play.setIcon(self._icons[self._walkthrough.playing])
        self.first.setEnabled(count != 0)
        self.back.setEnabled(count != 0)
        self.last.setEnabled(count is not None)
        if count is None:
            coming = "Step through the construction from its start"
        else:
            coming = f"Grow region {count + 1} of {total}" if count < total else "Finish"
        described(self.forward, "Step forward", coming)

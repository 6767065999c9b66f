"""Play, step, scrub and speed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSlider, QVBoxLayout, QWidget

from gemviz.state.online.playhead import SPEEDS, Playhead
from gemviz.ui.icons import icon
from gemviz.ui.widgets import described, emphasised, plain_label, row_of, silently, tool_button


class Transport(QWidget):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self._icons, self._was_moving = (icon("play"), icon("pause")), False
        about_play = "Predict the points one by one, each before its label is revealed"
        self.play = tool_button("play", "Replay", about_play, playhead.toggle_play, text="Replay")
        self.first = tool_button("first", "First step", "Go to the first point", playhead.rewind)
        self.back = tool_button("back", "Previous step", "Go back", playhead.back)
        self.forward = tool_button("forward", "Next step", "", playhead.forward)
        self.last = tool_button(
            "last", "Leave the replay", "Leave the replay (Esc)", playhead.leave
        )
        self.speed = described(QComboBox(), "Speed", "Points per second")
        self.speed.addItems([f"{speed:g} / s" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        self.scrub = described(QSlider(Qt.Orientation.Horizontal), "Step", "Drag to any step")
        self.position = emphasised(plain_label())
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        buttons = row_of(
            self.play, self.first, self.back, self.forward, self.last, None, self.speed
        )
        buttons.setSpacing(2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(buttons)
        layout.addLayout(row_of(self.scrub, self.position))
        self.speed.currentIndexChanged.connect(self._set_speed)
        self.scrub.valueChanged.connect(playhead.seek)
        playhead.changed.connect(self._show)
        self._show()

    def _set_speed(self, index: int) -> None:
        self._playhead.speed = SPEEDS[index]

    def _show(self) -> None:
        head = self._playhead
        self.setEnabled(head.steps > 0)
        self.last.setEnabled(head.replaying)
        if head.moving != self._was_moving:
            self._was_moving = head.moving
            self.play.setIcon(self._icons[head.moving])
        coming = "Predict the next point" if head.revealed else "Reveal the label"
        described(
            self.forward, "Next step", coming if head.replaying else "Predict the first point"
        )
        widest = f"Step {head.steps:,} of {head.steps:,}"
        self.position.setMinimumWidth(self.position.fontMetrics().horizontalAdvance(widest))
        self.position.setText(f"Step {head.step + 1:,} of {head.steps:,}" if head.steps else "")
        with silently(self.scrub):
            self.scrub.setMaximum(max(head.steps - 1, 0))
            self.scrub.setPageStep(max(head.steps // 10, 1))
            self.scrub.setValue(head.step)

"""The controls under the canvas while the Online tab is open: the replay, and δ."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSlider, QVBoxLayout, QWidget

from gemviz.state.online.playhead import SPEEDS
from gemviz.state.workspace import Workspace
from gemviz.ui.widgets import (
    Text,
    described,
    emphasised,
    main_button,
    percent_box,
    plain_label,
    row_of,
    share_in,
    silently,
    tool_button,
)

ABOUT_DELTA = (
    "The significance level δ is the share of steps at which TCM may err. "
    "A smaller δ gives fewer errors and more uncertain predictions."
)
ABOUT_PLAY = "Predict the points one by one, each before its label is revealed (R)"
NOTCHES_PER_UNIT = 200


class ReplayControls(QWidget):
    """Plays, pauses and steps the replay, and sets the error rate."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choices = workspace.online
        playhead = self._playhead = workspace.replay.playhead
        self.play = main_button("Replay", ABOUT_PLAY, playhead.toggle_play)
        self.first = tool_button("first", "First step", "Go to the first point", playhead.rewind)
        self.back = tool_button("back", "Previous step", "Go back", playhead.back)
        self.forward = tool_button("forward", "Next step", "", playhead.forward)
        self.last = tool_button("last", "Last step", "Go to the last point", playhead.finish)
        self.speed = described(QComboBox(), "Speed", "Points per second")
        self.speed.addItems([f"{speed:g} / s" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        self.scrub = described(QSlider(Qt.Orientation.Horizontal), "Step", "Drag to any step")
        self.position = Text()
        self.delta_slider = described(QSlider(Qt.Orientation.Horizontal), "δ", ABOUT_DELTA)
        self.delta_slider.setRange(1, NOTCHES_PER_UNIT // 2)
        self.delta = percent_box("δ, as a number", ABOUT_DELTA, 0.1, 50, 5)
        name = described(emphasised(plain_label("δ")), "δ", ABOUT_DELTA)
        meaning = Text(muted=True, explanation=ABOUT_DELTA)
        meaning.setText("error rate")

        row = row_of(self.play, self.first, self.back, self.forward, self.last, self.speed)
        row.setContentsMargins(10, 4, 10, 0)
        row.setSpacing(2)
        row.addSpacing(8)
        row.addLayout(_titled(self.scrub, self.position), stretch=2)
        row.addSpacing(14)
        row.addWidget(name)
        row.addSpacing(4)
        row.addWidget(self.delta)
        row.addSpacing(4)
        row.addLayout(_titled(self.delta_slider, meaning), stretch=1)
        self.setLayout(row)

        change = self._choices.change
        self.speed.currentIndexChanged.connect(self._set_speed)
        self.scrub.valueChanged.connect(playhead.seek)
        self.delta_slider.valueChanged.connect(lambda at: change(delta=at / NOTCHES_PER_UNIT))
        self.delta.valueChanged.connect(lambda: change(delta=share_in(self.delta)))
        playhead.changed.connect(self._show_step)
        self._choices.changed.connect(self._show_delta)
        self._show_step()
        self._show_delta()

    def _set_speed(self, index: int) -> None:
        self._playhead.speed = SPEEDS[index]

    def _show_step(self) -> None:
        head = self._playhead
        for control in (self.play, self.first, self.back, self.forward, self.last, self.scrub):
            control.setEnabled(head.steps > 0)
        # The shorter word must not move the buttons beside it.
        self.play.setMinimumWidth(self.play.width() if head.moving else 0)
        self.play.setText("Pause" if head.moving else "Replay")
        coming = "Predict the next point" if head.revealed else "Reveal the truth"
        described(self.forward, "Next step", coming)
        self.position.setText(f"Step {head.step + 1:,} of {head.steps:,}" if head.replaying else "")
        with silently(self.scrub):
            self.scrub.setMaximum(max(head.steps - 1, 0))
            self.scrub.setPageStep(max(head.steps // 10, 1))
            self.scrub.setValue(head.step)

    def _show_delta(self) -> None:
        delta = self._choices.options.delta
        with silently(self.delta_slider, self.delta):
            self.delta_slider.setValue(round(delta * NOTCHES_PER_UNIT))
            self.delta.setValue(100 * delta)


def _titled(slider: QSlider, title: Text) -> QVBoxLayout:
    title.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    column = QVBoxLayout()
    column.setSpacing(0)
    column.addWidget(slider)
    column.addWidget(title)
    return column

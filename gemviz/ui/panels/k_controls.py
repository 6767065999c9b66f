"""The k slider, with its spin box, sweep button and choice of shapes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSlider, QSlider, QWidget

from gemviz.state.gem.k_scale import k_at, position_of
from gemviz.state.workspace import Workspace
from gemviz.ui.icons import icon
from gemviz.ui.panels.ladder_chooser import LadderChooser
from gemviz.ui.widgets import (
    count_box,
    described,
    emphasised,
    plain_label,
    row_of,
    silently,
    tool_button,
)

NOTCHES = 10_000
ABOUT_K = (
    "k is the number of support points that GEM may use. "
    "A larger k leaves less unknown and allows more errors: on average k out of N."
)
Action = QAbstractSlider.SliderAction
STEP_OF_ACTION = {
    Action.SliderSingleStepAdd.value: 1,
    Action.SliderSingleStepSub.value: -1,
    Action.SliderPageStepAdd.value: 5,
    Action.SliderPageStepSub.value: -5,
}


class KControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._sweep = workspace.document, workspace.k_sweep
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "k", ABOUT_K)
        self.slider.setMaximum(NOTCHES)
        # For the mouse wheel. Keys step by whole values of k instead.
        self.slider.setSingleStep(NOTCHES // 200)
        self.slider.setPageStep(NOTCHES // 20)
        self.box = count_box("k, as a number", ABOUT_K, 1, 1, 1)
        self.play = tool_button(
            "play", "Sweep k", "Play k from 1 upwards", self._sweep.toggle_play, text="Sweep k"
        )
        self.ladder = LadderChooser(self._document)
        self._icons = icon("play"), icon("pause")
        name = described(emphasised(plain_label("k")), "k", ABOUT_K)
        self.setLayout(row_of(name, self.slider, self.box, self.play, self.ladder))

        self.slider.actionTriggered.connect(self._on_slider)
        self.slider.valueChanged.connect(self._on_position)
        self.slider.sliderReleased.connect(self._show_k)
        self.box.valueChanged.connect(self._document.set_k)
        self._document.settings_changed.connect(self._show_k)
        self._document.points_changed.connect(lambda _replaced: self._show_k())
        self._sweep.changed.connect(lambda: self.play.setIcon(self._icons[self._sweep.moving]))
        self._show_k()

    def _on_slider(self, action: int) -> None:
        """Make keys step by whole values of k, however unevenly those lie on the slider."""
        if step := STEP_OF_ACTION.get(action):
            self._document.set_k(min(max(self._document.k + step, 1), self._document.largest_k))
            self._show_k()

    def _on_position(self, position: int) -> None:
        k = k_at(position / NOTCHES, self._document.largest_k)
        if k != self._document.k:
            self._document.set_k(k)

    def _show_k(self) -> None:
        k, largest = self._document.k, self._document.largest_k
        self.setEnabled(len(self._document.points) >= 2)
        with silently(self.slider, self.box):
            if self.box.maximum() != largest:
                self.box.setMaximum(largest)
            self.box.setValue(k)
            if not self.slider.isSliderDown():
                self.slider.setValue(round(NOTCHES * position_of(k, largest)))

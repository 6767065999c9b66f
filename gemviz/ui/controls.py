"""The controls under the canvas: k, the method's options, and the construction's buttons."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractSlider, QSlider, QVBoxLayout, QWidget

from gemviz.drawing.scales import k_at, position_of
from gemviz.state.guarantee.construction import ConstructionPlayer
from gemviz.state.workspace import Workspace
from gemviz.ui.goal import MethodLists
from gemviz.ui.theme import icon
from gemviz.ui.widgets import (
    Text,
    as_tooltip,
    count_box,
    described,
    emphasised,
    plain_label,
    row_of,
    silently,
    tool_button,
)

NOTCHES = 10_000
# In the row of controls, after the method, the letter k and its box.
SLIDER_PLACE = 3
ABOUT_K = (
    "k is the number of support points that the method may use. "
    "A larger k answers in more places and allows more errors: on average k out of N."
)
ABOUT_CONSTRUCTION = "Watch the regions grow, one after another"
Action = QAbstractSlider.SliderAction
STEP_OF_ACTION = {
    Action.SliderSingleStepAdd.value: 1,
    Action.SliderSingleStepSub.value: -1,
    Action.SliderPageStepAdd.value: 5,
    Action.SliderPageStepSub.value: -5,
}


class KControls(QWidget):
    """The row under the canvas: the method, the slider for k, and the play buttons."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self._sweep = workspace.k_sweep
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "k", ABOUT_K)
        self.slider.setMaximum(NOTCHES)
        # For the mouse wheel. Keys step by whole values of k instead.
        self.slider.setSingleStep(NOTCHES // 200)
        self.slider.setPageStep(NOTCHES // 20)
        self.box = count_box("k, as a number", ABOUT_K, 1, 1, 1)
        self.play = tool_button(
            "play", "Sweep k", "Play k from 1 upwards", self._sweep.toggle_play, text="Sweep k"
        )
        self.method = MethodChooser(workspace)
        self._play_icon = icon("play")
        self._pause_icon = icon("pause")
        name = described(emphasised(plain_label("k")), "k", ABOUT_K)
        self._construction = workspace.construction
        self.construct = tool_button(
            "play",
            "Play the construction",
            ABOUT_CONSTRUCTION,
            self._construction.toggle_play,
            text="Construction",
        )
        self.ends = Text(muted=True, explanation=ABOUT_K), Text(muted=True, explanation=ABOUT_K)
        self.ends[0].setText("← fewer errors")
        self.ends[1].setText("more answers →")
        self.ends[1].setAlignment(Qt.AlignmentFlag.AlignRight)
        self._scale = QWidget()
        scale = QVBoxLayout(self._scale)
        scale.setContentsMargins(0, 0, 0, 0)
        scale.setSpacing(0)
        scale.addWidget(self.slider)
        scale.addLayout(row_of(*self.ends))
        self._row = row_of(self.method, name, self.box, None, self.play, self.construct)
        self._row.setSpacing(8)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(10, 4, 10, 0)
        self._column.setSpacing(2)
        self._column.addLayout(self._row)
        self._is_narrow = True
        self._place_scale(is_narrow=False)

        self.slider.actionTriggered.connect(self._on_slider)
        self.slider.valueChanged.connect(self._on_position)
        self.slider.sliderReleased.connect(self._show_k)
        self.box.valueChanged.connect(lambda k: self._document.set_k(max(k, 1)))
        self._document.recipe_changed.connect(self._show_k)
        self._document.points_changed.connect(lambda _replaced: self._show_k())
        self._sweep.changed.connect(self._show_sweep)
        self._construction.changed.connect(self._show_construction)
        self._playing = False
        self._show_k()
        self._show_construction()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            # Left to itself, the box would widen with N and move the slider.
            self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("9" * 6) + 24)
        return super().event(event)

    def _show_sweep(self) -> None:
        self.play.setIcon(self._pause_icon if self._sweep.moving else self._play_icon)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the slider would be squeezed between the buttons, it gets a row of its own."""
        parts = self.method, self.box, self.play, self.construct
        taken = sum(part.sizeHint().width() for part in parts if not part.isHidden())
        words = sum(self.fontMetrics().horizontalAdvance(end.text()) for end in self.ends)
        self._place_scale(is_narrow=self.width() < taken + words + 5 * self.fontMetrics().height())

    def _place_scale(self, is_narrow: bool) -> None:
        if is_narrow == self._is_narrow:
            return
        self._is_narrow = is_narrow
        self._row.removeWidget(self._scale)
        self._column.removeWidget(self._scale)
        # The gap after the box for k gives way to the slider.
        self._row.setStretch(SLIDER_PLACE, 1 if is_narrow else 0)
        if is_narrow:
            self._column.insertWidget(0, self._scale)
        else:
            self._row.insertWidget(SLIDER_PLACE, self._scale, stretch=1)

    def _show_construction(self) -> None:
        self.construct.setEnabled(self._construction.total > 0)
        self.construct.setToolTip(as_tooltip(self._construction.obstacle or ABOUT_CONSTRUCTION))
        if self._construction.playing != self._playing:
            self._playing = self._construction.playing
            self.construct.setIcon(self._pause_icon if self._playing else self._play_icon)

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
        k = self._document.k
        largest = self._document.largest_k
        self.setEnabled(len(self._document.points) >= 2)
        with silently(self.slider, self.box):
            if self.box.maximum() != largest:
                self.box.setMaximum(largest)
            # No one k goes with a risk for each class.
            by_class = self._document.recipe.goes_by_class
            least = 0 if by_class else 1
            # Setting these lays out the window again, even if they stay the same.
            if self.box.minimum() != least:
                self.box.setMinimum(least)
                self.box.setSpecialValueText("–" if by_class else "")
            self.box.setValue(0 if by_class else k)
            if not self.slider.isSliderDown():
                self.slider.setValue(round(NOTCHES * position_of(k, largest)))


class MethodChooser(MethodLists):
    """Shows the document's method, and changes it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.loader.choose_method)
        self._document = workspace.document
        self._document.recipe_changed.connect(self._show)
        workspace.loader.failed.connect(lambda _problem: self._show())
        self._show()

    def _show(self) -> None:
        self.show_method(self._document.recipe.method)


class ConstructionSteps(QWidget):
    """Buttons that step through the construction, visible only while it is shown."""

    def __init__(self, construction: ConstructionPlayer) -> None:
        super().__init__()
        self._construction = construction
        self._shown: object = None
        self.first = tool_button("first", "Start", "Go to the start", construction.rewind)
        self.back = tool_button("back", "Step back", "Take back a region", construction.back)
        self.forward = tool_button("forward", "Step forward", "Grow a region", construction.forward)
        self.last = tool_button("last", "End", "Show the finished classifier", construction.leave)
        layout = row_of(self.first, self.back, self.forward, self.last)
        layout.setSpacing(2)
        self.setLayout(layout)
        construction.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        count = self._construction.count
        total = self._construction.total
        self.setVisible(count is not None)
        if count is not None and (count, total) != self._shown:
            self._shown = count, total
            self.first.setEnabled(count != 0)
            self.back.setEnabled(count != 0)
            coming = f"Grow region {count + 1} of {total}" if count < total else "Finish"
            described(self.forward, "Step forward", coming)

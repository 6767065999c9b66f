"""δ, the measure, the order, and what lies behind the points."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QSlider, QWidget

from gemviz.model.tcm.measures import MEASURES
from gemviz.state.online.replay import Backdrop
from gemviz.state.workspace import Workspace
from gemviz.ui.widgets import (
    as_tooltip,
    check_box,
    described,
    percent_box,
    plain_label,
    row_of,
    seed_box,
    share_in,
    silently,
)

ABOUT_DELTA = (
    "The significance level δ is the share of steps at which TCM may err. "
    "A smaller δ gives fewer errors and more uncertain predictions."
)
ABOUT_MEASURE = "How TCM judges how strange a labelled point is among the others."
ABOUT_RANDOMISED = (
    "Break ties at random, so that the error rate is exactly δ and not just at most δ."
)
ABOUT_SHUFFLED = "Replay in a random order instead of as entered. Your points keep their order."
NOTCHES_PER_UNIT = 200


class SettingsForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._replay = workspace.document, workspace.replay
        change = self._document.change_tcm
        self.delta_slider = described(QSlider(Qt.Orientation.Horizontal), "δ", ABOUT_DELTA)
        self.delta_slider.setRange(1, NOTCHES_PER_UNIT // 2)
        self.delta = percent_box("δ, as a number", ABOUT_DELTA, 0.1, 50, 5)
        self.measure = described(QComboBox(), "Measure", ABOUT_MEASURE)
        for row, (name, info) in enumerate(MEASURES.items()):
            self.measure.addItem(info.title, name)
            self.measure.setItemData(row, as_tooltip(info.explanation), Qt.ItemDataRole.ToolTipRole)
        self.randomised = check_box(
            "Randomised", ABOUT_RANDOMISED, lambda on: change(randomised=on)
        )
        self.shuffled = check_box("Shuffled", ABOUT_SHUFFLED, lambda on: change(shuffled=on))
        self.seed = seed_box("The seed of the shuffle and of the random tie-breaks")
        self.seed.setPrefix("seed ")
        self.backdrop = described(QComboBox(), "Canvas", "What the canvas shows during a replay")
        self.backdrop.addItems([backdrop.value for backdrop in Backdrop])
        for box in (self.measure, self.backdrop):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
        self.seed.setMinimumWidth(6 * self.fontMetrics().averageCharWidth())

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        label = described(plain_label("Error rate δ"), "δ", ABOUT_DELTA)
        form.addRow(label, row_of(self.delta_slider, self.delta))
        form.addRow("Measure", self.measure)
        form.addRow("Replay shows", self.backdrop)
        form.addRow(row_of(self.randomised, self.shuffled, self.seed))

        self.delta_slider.valueChanged.connect(lambda at: change(delta=at / NOTCHES_PER_UNIT))
        self.delta.valueChanged.connect(lambda: change(delta=share_in(self.delta)))
        self.measure.activated.connect(lambda: change(measure=self.measure.currentData()))
        self.seed.valueChanged.connect(lambda seed: change(seed=seed))
        self.backdrop.textActivated.connect(lambda text: self._replay.show_backdrop(Backdrop(text)))
        self._document.tcm_changed.connect(self._show)
        self._replay.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        settings = self._document.tcm
        with silently(self.delta_slider, self.delta, self.seed):
            self.delta_slider.setValue(round(settings.delta * NOTCHES_PER_UNIT))
            self.delta.setValue(100 * settings.delta)
            self.seed.setValue(settings.seed)
        self.measure.setCurrentIndex(self.measure.findData(settings.measure))
        self.randomised.setChecked(settings.randomised)
        self.shuffled.setChecked(settings.shuffled)
        self.backdrop.setCurrentText(self._replay.backdrop.value)

"""The current step: p-values, the prediction, and how it turned out."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gemviz.state.online.reading import reading_of
from gemviz.state.workspace import Workspace
from gemviz.ui.labels import ElidedLabel
from gemviz.ui.online.p_value_bars import PValueBars
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import emphasised

ABOUT_PREDICTION = (
    "TCM answers with a set of labels. An empty set is no bug: the point looks strange under every "
    "label. It counts as an error, and TCM must err on a share δ of the steps even on easy data."
)
ABOUT_CERTAINTY = (
    "Confidence is one minus the second largest p-value: how firmly the other labels are ruled "
    "out. Credibility is the largest p-value: a low one means that the point is unlike all others."
)
ABOUT_OUTCOME = "An error is a step whose true label was not in the predicted set."


class StepReadout(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.bars = PValueBars()
        self.prediction = emphasised(ElidedLabel(ABOUT_PREDICTION))
        self.certainty = ElidedLabel(ABOUT_CERTAINTY)
        self.outcome = ElidedLabel(ABOUT_OUTCOME)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for widget in (self.bars, self.prediction, self.certainty, self.outcome):
            layout.addWidget(widget)
        workspace.replay.playhead.changed.connect(self._show)
        workspace.document.tcm_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        result, head = self._workspace.tcm.result, self._workspace.replay.playhead
        delta = self._workspace.document.tcm.delta
        if result is None:
            self.bars.show_values([], delta)
            for label in (self.prediction, self.certainty, self.outcome):
                label.clear()
            return
        p_values = result.run.p_values[head.step].tolist()
        self.bars.show_values(list(zip(result.classes.titles, p_values, strict=True)), delta)
        reading = reading_of(result, head.step, head.revealed, delta)
        self.prediction.setText(reading.prediction)
        self.certainty.setText(reading.certainty)
        self.outcome.setText(reading.outcome)
        palette = QPalette()
        if reading.is_error:
            palette.setColor(QPalette.ColorRole.WindowText, QColor(Theme.of(self).error))
        self.outcome.setPalette(palette)

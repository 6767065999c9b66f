"""Puts the online-prediction panel together."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from gemviz.state.online.reading import order_warning
from gemviz.state.workspace import Workspace
from gemviz.ui.labels import Strip
from gemviz.ui.online.rate_charts import PValuesChart, RatesChart
from gemviz.ui.online.settings_form import SettingsForm
from gemviz.ui.online.step_charts import ABOUT_MARTINGALE, CountsChart, MartingaleChart
from gemviz.ui.online.step_readout import StepReadout
from gemviz.ui.online.transport import Transport
from gemviz.ui.widgets import check_box, described, text_button

ABOUT_WALK = "Plot errors minus δ·n, which wanders around zero like a random walk."
QUIET = "No alarm, which does not prove a random order."


class OnlinePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tcm, self._document = workspace.tcm, workspace.document
        self.transport = Transport(workspace.replay.playhead)
        self.readout = StepReadout(workspace)
        self.counts, self.martingale = CountsChart(workspace), MartingaleChart(workspace)
        self.rates, self.p_values = RatesChart(workspace), PValuesChart(workspace)
        self.walk = check_box("Walk", ABOUT_WALK, lambda on: self._document.change_tcm(as_walk=on))
        self.tabs = described(QTabWidget(documentMode=True), "Charts", "")
        self.tabs.setToolTip("")
        self.tabs.addTab(_stacked(self.counts, self.martingale), "Step by step")
        self.tabs.addTab(_stacked(self.rates, self.p_values), "Every δ")
        self.tabs.setCornerWidget(self.walk)
        self.tabs.currentChanged.connect(lambda index: self.walk.setEnabled(index == 0))
        self.shuffle = text_button("Shuffle", "Replay in a random order", self._shuffle)
        self.run = text_button("Run", "Predict all points in the background", self._tcm.compute)
        self.notice = Strip(self.shuffle, self.run)
        described(self.notice.text, "The order", ABOUT_MARTINGALE)
        self.form = SettingsForm(workspace)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 8, 2)
        layout.setSpacing(4)
        for widget in (self.transport, self.readout, self.tabs, self.notice, self.form):
            layout.addWidget(widget, stretch=widget is self.tabs)
        self._tcm.changed.connect(self._show)
        self._document.tcm_changed.connect(lambda: self.walk.setChecked(self._document.tcm.as_walk))
        self._show()

    def _shuffle(self) -> None:
        settings = self._document.tcm
        self._document.change_tcm(shuffled=True, seed=settings.seed + settings.shuffled)

    def _show(self) -> None:
        result = self._tcm.result
        warning = order_warning(result) if result else self._tcm.obstacle
        self.notice.say(warning or (QUIET if result else "Predicting…"), urgent=bool(warning))
        self.shuffle.setVisible(bool(result and warning))
        self.run.setVisible(self._tcm.can_go_on)


def _stacked(upper: QWidget, lower: QWidget) -> QWidget:
    page = QWidget()
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(upper, stretch=4)
    layout.addWidget(lower, stretch=3)
    return page

"""The guarantee in one statement, with the plots and controls that go with it."""

from typing import get_args

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QVBoxLayout, QWidget

from gemviz.analysis.caveats import ORDER, Effect, caveat_texts
from gemviz.analysis.fit import shortfall
from gemviz.model.wording import counted, joined
from gemviz.state.document import Document
from gemviz.state.workspace import Workspace
from gemviz.ui.charts.law import LawChart
from gemviz.ui.charts.tradeoff import TradeoffChart
from gemviz.ui.widgets import (
    Badge,
    ElidedLabel,
    described,
    emphasised,
    percent_box,
    plain_label,
    row_of,
    share_in,
    silently,
)

WHY_ORDER_MATTERS = (
    "If the rows are merely sorted, Data > Shuffle Rows mends that. If the distribution drifts, "
    "no guarantee holds for new points."
)
# A histogram needs more height than a curve does.
HISTOGRAM_HEIGHT = 190


class GuaranteePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._live, self._monte_carlo = workspace.fitting, workspace.monte_carlo
        self.statement = emphasised(plain_label(wrap=True))
        self.details = ElidedLabel()
        self.badges = {effect: Badge() for effect in get_args(Effect)}
        self.law_chart = LawChart(workspace, with_runs=False)
        self.tradeoff_chart = TradeoffChart(workspace)
        self.goal = GoalControls(workspace.document)
        self.goal.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

        plots = QVBoxLayout()
        for plot in (self.law_chart, self.tradeoff_chart):
            plots.addWidget(plot, stretch=1)
        plots.addWidget(self.goal)
        notes = row_of(self.details, *self.badges.values())
        notes.setStretch(0, 1)
        self.details.setContentsMargins(0, 1, 0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 2)
        layout.setSpacing(3)
        layout.addWidget(self.statement)
        layout.addLayout(notes)
        layout.addLayout(plots, stretch=1)

        self._live.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        result = self._live.result
        # Greyed out while it describes an earlier k or earlier points.
        self.statement.setEnabled(not self._live.pending)
        for effect, badge in self.badges.items():
            caveats = [c for c in (result.caveats if result else ()) if c.effect == effect]
            titles = ", ".join(caveat.title for caveat in caveats)
            text = f"{effect}: {titles}" if effect and titles else titles
            advice = WHY_ORDER_MATTERS * any(caveat.name == ORDER for caveat in caveats)
            badge.say(text.capitalize(), joined(*caveat_texts(caveats), advice))
        if result is None:
            self.statement.setText("The guarantee appears here once there are regions.")
            self.details.setText("")
            return
        fit = result.fit
        regions = f"{counted(len(fit.regions), 'region')}, " * bool(fit.regions)
        self.statement.setText(result.statement)
        self.details.setText(
            f"For all N = {fit.n:,} points: {regions}{counted(len(fit.support), 'support point')}. "
            f"Unknown: {result.unknown_shares}."
        )


ABOUT_CONFIDENCE = "The share of all possible samples for which the error bound is true."
ABOUT_RISK = "Have k chosen: the largest whose error bound is at most this risk."
ABOUT_ANY_K = (
    "The usual bound needs k to be fixed before seeing the regions. This wider one holds for "
    "every k at once, so it stays true for the k that you liked best."
)


class GoalControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.confidence = percent_box("Confidence", ABOUT_CONFIDENCE, 50, 99.999, 95, decimals=3)
        self.choose_k = described(QCheckBox("Error at most"), "Choose k by risk", ABOUT_RISK)
        self.risk = percent_box("Risk", ABOUT_RISK, 0.01, 99, 10, decimals=2)
        self.any_k = described(QCheckBox("I picked k by looking"), "Bound for any k", ABOUT_ANY_K)
        self.shortfall = plain_label(wrap=True)
        name = described(plain_label("Confidence"), "Confidence", ABOUT_CONFIDENCE)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row_of(name, None, self.confidence))
        layout.addLayout(row_of(self.choose_k, None, self.risk))
        layout.addWidget(self.any_k)
        layout.addWidget(self.shortfall)
        layout.addStretch()

        change = document.change
        self.confidence.valueChanged.connect(lambda: change(confidence=share_in(self.confidence)))
        self.risk.valueChanged.connect(lambda: change(risk=share_in(self.risk)))
        self.choose_k.toggled.connect(self._on_choose_k)
        self.any_k.toggled.connect(lambda wanted: change(any_k=wanted))
        document.recipe_changed.connect(self._show)
        document.points_changed.connect(lambda _replaced: self._show())
        self._show()

    def _on_choose_k(self, wanted: bool) -> None:
        if wanted:
            self._document.change(risk=share_in(self.risk))
        else:
            self._document.set_k(self._document.k)

    def _show(self) -> None:
        settings = self._document.recipe
        with silently(self.confidence, self.choose_k, self.risk, self.any_k):
            for box, share in ((self.confidence, settings.confidence), (self.risk, settings.risk)):
                if share not in (None, share_in(box)):
                    box.setValue(100 * (share or 0))
            self.choose_k.setChecked(settings.risk is not None)
            self.any_k.setChecked(settings.any_k)
        self.shortfall.setText(shortfall(settings, len(self._document.points)))

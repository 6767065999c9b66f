"""The guarantee in one statement, with the plots and controls that go with it."""

from typing import get_args

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gemviz.analysis.caveats import ORDER, Effect, caveat_texts
from gemviz.analysis.fit import shortfall
from gemviz.model.validation.verdict import FALSE_ALARM
from gemviz.model.wording import counted, joined
from gemviz.state.document import Document
from gemviz.state.monte_carlo import verdict_text
from gemviz.state.workspace import Workspace
from gemviz.ui.charts.law import LawChart
from gemviz.ui.charts.tradeoff import TradeoffChart
from gemviz.ui.widgets import (
    Badge,
    ElidedLabel,
    check_box,
    described,
    emphasised,
    percent_box,
    plain_label,
    row_of,
    share_in,
    silently,
    text_button,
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
        self.law_chart = LawChart(workspace)
        self.tradeoff_chart = TradeoffChart(workspace)
        self.validation = ValidationBox(workspace)
        self.goal = GoalControls(workspace.document)
        self.goal.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

        plots = QHBoxLayout()
        for plot in (self.law_chart, self.tradeoff_chart, self.validation):
            plots.addWidget(plot, stretch=2 if plot is self.validation else 3)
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
        self._monte_carlo.changed.connect(self._make_room)
        self._make_room()
        self._show()

    def _make_room(self) -> None:
        """A verdict takes the place of the plot against k."""
        self.tradeoff_chart.setVisible(not self._monte_carlo.runs)
        self.validation.setVisible(bool(self._monte_carlo.runs))
        self.law_chart.setMinimumHeight(HISTOGRAM_HEIGHT if self._monte_carlo.runs else 0)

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


ABOUT_VERDICT = (
    "p is the chance that errors which truly follow the law fit it this badly. Any value from 0 "
    f"to 1 is then equally likely, so only p < {FALSE_ALARM:g} counts as a failure."
)
ABOUT_IDEAL = "The paper's ideal algorithm, whose error follows the law exactly."
ABOUT_REAL = "The algorithm that you use. Its error is never larger than the ideal one's."
ABOUT_CUMULATIVE = "Show the share of trials that err at most so much, in place of a histogram."


class ValidationBox(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        monte_carlo, view = workspace.monte_carlo, workspace.law_view
        self.headline = emphasised(ElidedLabel(ABOUT_VERDICT))
        self.text = described(plain_label(wrap=True), "Verdict", ABOUT_VERDICT)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.ideal = check_box("Ideal", ABOUT_IDEAL, view.show_ideal)
        self.real = check_box("Real", ABOUT_REAL, lambda on: view.change(real=on))
        self.cumulative = check_box(
            "Cumulative", ABOUT_CUMULATIVE, lambda on: view.change(cumulative=on)
        )
        viewer = workspace.trial_viewer
        self.one_more = text_button("One more trial", "Show it on the canvas", viewer.one_more)
        self.back = text_button("My points", "Stop showing the trial (Esc)", viewer.leave)
        self.keep = text_button("Keep", "Leave this run under the next ones", monte_carlo.keep)
        self.clear = text_button("Clear", "Remove all runs", monte_carlo.clear)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        layout.setSpacing(2)
        layout.addWidget(self.headline)
        layout.addWidget(self.text, stretch=1)
        layout.addLayout(row_of(self.ideal, self.real, self.cumulative, None))
        layout.addLayout(row_of(self.one_more, self.back, self.keep, self.clear, None))
        for signal in (monte_carlo.changed, view.changed, viewer.changed):
            signal.connect(self._show)
        workspace.document.recipe_changed.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._make_room_for_text(at_least=0)

    def _make_room_for_text(self, at_least: int) -> None:
        """A dock ignores the height that wrapped text asks for, but not a minimum."""
        if self.isVisible():
            room = QRect(0, 0, self.text.width(), 0)
            needed = self.fontMetrics().boundingRect(
                room, Qt.TextFlag.TextWordWrap, self.text.text()
            )
            self.text.setMinimumHeight(max(needed.height(), at_least))

    def _show(self) -> None:
        monte_carlo, view = self._workspace.monte_carlo, self._workspace.law_view
        if not monte_carlo.runs:
            return
        recipe = self._workspace.document.recipe
        headline, text = verdict_text(monte_carlo, recipe, with_real=view.options.real)
        self.headline.setText(headline)
        self.text.setText(text)
        # Never shrinking here keeps the panel still while the numbers change.
        self._make_room_for_text(at_least=self.text.minimumHeight())
        self.ideal.setChecked(view.options.ideal)
        self.real.setChecked(view.options.real)
        self.cumulative.setChecked(view.options.cumulative)
        interval = monte_carlo.runs[-1].is_interval
        for box in (self.ideal, self.real):
            box.setEnabled(not interval)
        self.back.setEnabled(self._workspace.trial_viewer.index is not None)
        self.keep.setEnabled(monte_carlo.current is not None and not interval)

"""The guarantee in one statement, with the plots and controls that go with it."""

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gemviz.files.tables.wording import counted
from gemviz.model.guarantee import rough_percent, unknown_statement
from gemviz.model.scaling import STANDARDISED_NOTE
from gemviz.state.online.analysis import TcmResult
from gemviz.state.online.reading import order_warning
from gemviz.state.workspace import Workspace
from gemviz.ui.labels import Badge, ElidedLabel
from gemviz.ui.panels.goal_controls import GoalControls
from gemviz.ui.panels.law_plot import LawPlot
from gemviz.ui.panels.tradeoff_plot import TradeoffPlot
from gemviz.ui.panels.validation_box import ValidationBox
from gemviz.ui.widgets import emphasised, plain_label, row_of

WHY_ILLUSTRATIVE = (
    "The guarantee needs independent random draws, and a starting point fixed before seeing them. "
    "Here {}, so it shows only what would hold for such draws."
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
        self._analysis, self._monte_carlo = workspace.analysis, workspace.monte_carlo
        self.statement = emphasised(plain_label(wrap=True))
        self.details = ElidedLabel()
        self.illustrative, self.ties, self.order = Badge(), Badge(), Badge()
        self.law_plot = LawPlot(workspace)
        self.tradeoff_plot = TradeoffPlot(workspace)
        self.validation = ValidationBox(workspace)
        self.goal = GoalControls(workspace.document)
        self.goal.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

        plots = QHBoxLayout()
        for plot in (self.law_plot, self.tradeoff_plot, self.validation):
            plots.addWidget(plot, stretch=2 if plot is self.validation else 3)
        plots.addWidget(self.goal)
        notes = row_of(self.details, self.order, self.ties, self.illustrative)
        notes.setStretch(0, 1)
        self.details.setContentsMargins(0, 1, 0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 2)
        layout.setSpacing(3)
        layout.addWidget(self.statement)
        layout.addLayout(notes)
        layout.addLayout(plots, stretch=1)

        self._analysis.changed.connect(self._show)
        self._monte_carlo.changed.connect(self._make_room)
        self._make_room()
        workspace.tcm.changed.connect(lambda: self._show_order(workspace.tcm.result))
        self._show()

    def _make_room(self) -> None:
        """A verdict takes the place of the plot against k."""
        self.tradeoff_plot.setVisible(not self._monte_carlo.runs)
        self.validation.setVisible(bool(self._monte_carlo.runs))
        self.law_plot.setMinimumHeight(HISTOGRAM_HEIGHT if self._monte_carlo.runs else 0)

    def _show_order(self, result: TcmResult | None) -> None:
        warning = order_warning(result) if result else ""
        self.order.say("Order not random" if warning else "", f"{warning} {WHY_ORDER_MATTERS}")

    def _show(self) -> None:
        result = self._analysis.result
        # Greyed out while it describes an earlier k or earlier points.
        self.statement.setEnabled(not self._analysis.pending)
        if result is None:
            self.statement.setText("The guarantee appears here once there are regions.")
            self.details.setText("")
            self.illustrative.say("")
            self.ties.say("")
            return
        fit, guarantee = result.fit, result.guarantee
        self.statement.setText(f"{guarantee.statement} {unknown_statement(result.unknown_points)}")
        self.details.setText(
            f"For all N = {fit.n:,} points: {counted(len(fit.regions), 'region')}, "
            f"{counted(len(fit.support), 'support point')}. "
            f"Unknown: {rough_percent(result.unknown_points)} of the points, "
            f"{rough_percent(result.unknown_area)} of their bounding box."
        )
        reasons = result.points.why_illustrative
        self.illustrative.say(
            f"Illustrative: {reasons[0]}" if reasons else "",
            WHY_ILLUSTRATIVE.format(" and ".join(reasons)),
        )
        causes = {"standardised": STANDARDISED_NOTE} if result.points.standardised else {}
        causes |= {"tied points": guarantee.tie_note} if guarantee.tie_note else {}
        names = ", ".join(causes)
        badge = f"Approximate: {names}" if guarantee.approximate else names.capitalize()
        self.ties.say(badge, " ".join(causes.values()))

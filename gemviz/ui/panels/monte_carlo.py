"""Many samples, one error each, piling up under the law."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gemviz.model.validation.verdict import FALSE_ALARM
from gemviz.state.monte_carlo import verdict_text
from gemviz.state.workspace import Workspace
from gemviz.ui.charts.law import LawChart
from gemviz.ui.widgets import (
    ElidedLabel,
    check_box,
    described,
    emphasised,
    plain_label,
    row_of,
    text_button,
)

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


class MonteCarloPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.law_chart, self.validation = LawChart(workspace), ValidationBox(workspace)
        layout = QVBoxLayout(self)
        layout.addWidget(self.law_chart, stretch=1)
        layout.addWidget(self.validation)

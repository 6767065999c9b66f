"""The Online tab: what TCM says at this step, one page of charts, and the errors so far."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gemviz.analysis.steps import Notice
from gemviz.drawing.charts.online import ABOUT_COUNTS, ABOUT_MARTINGALE, RUN_CHARTS
from gemviz.state.online.charts import StrangenessChart, SvmChart, TcmChart
from gemviz.state.online.replay import Page
from gemviz.state.online.step_text import step_text
from gemviz.state.workspace import Workspace
from gemviz.ui.panels.online_options import ABOUT_BY_CLASS, OnlineForm, SubjectChoices
from gemviz.ui.plots.chart import LiveChartView
from gemviz.ui.widgets import Strip, Text, check_box, disclosure, row_of, text_button

ABOUT_PREDICTION = (
    "TCM answers with a set of labels. An empty set is no bug: the point looks strange under every "
    "label. It counts as an error, and TCM must err on a share δ of the steps even on easy data."
)
ABOUT_OUTCOME = "An error is a step at which the truth was not among what was predicted."
ABOUT_SUM = (
    "A label's p-value is the share of the points that are stranger than the new one would be "
    "with it, plus a share τ of those that tie. These are the two largest."
)
ABOUT_CERTAINTY = (
    "Credibility is the largest p-value: if it is low, the point is unlike all others. Confidence "
    "is 1 minus the second largest. Neither is the chance that the label is right."
)
ABOUT_ALARM = "Go to the step at which the evidence raises the alarm or, if it never does, the end"
ABOUT_COUNTING = "Plot the counts themselves, with the uncertain and the empty predictions"
ABOUT_LETTING_GO = "Stop asking about this place (Esc)"
SVM_BARS_IN_LINES = 3.3


class StepReadout(QWidget):
    """Says what TCM predicts for the point that is asked about, and writes out the sums.

    `details` belong under the chart of the p-values, and are laid out there.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._asking = workspace.replay.asking
        self.prediction = Text(size=1.4, bold=True, explanation=ABOUT_PREDICTION)
        self.outcome = Text(explanation=ABOUT_OUTCOME)
        self.sums = Text(lines=2, explanation=ABOUT_SUM)
        self.details = Text(lines=3, muted=True, explanation=ABOUT_CERTAINTY)
        self.let_go = text_button("Back", ABOUT_LETTING_GO, partial(self._asking.keep, None))
        policy = self.let_go.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.let_go.setSizePolicy(policy)
        heading = row_of(self.prediction, self.let_go)
        heading.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        layout.addLayout(heading)
        layout.addWidget(self.outcome)
        layout.addWidget(self.sums)
        self._asking.changed.connect(self._show)
        workspace.online.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        reading, sums, details = step_text(self._workspace)
        self.prediction.setText(reading.prediction)
        self.outcome.say(reading.outcome, alarming=reading.is_error)
        self.sums.setText("\n".join(sums))
        self.details.setText("\n".join(details))
        self.let_go.setVisible(self._asking.kept is not None)


class PageButton(NamedTuple):
    page: Page
    title: str
    explanation: str


PAGE_BUTTONS = (
    PageButton("p-values", "p-values", "Where this step's p-values come from"),
    PageButton("errors", "Errors", "The errors so far, against the δ·n that are promised"),
    PageButton("drift", "Drift", "Whether the data keep to what the promise needs"),
    PageButton("limits", "Limits", "The best that any predictor can do, and an SVM's bound"),
)


class OnlinePanel(QWidget):
    """The Online tab. The options take the place of the charts while they are open."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tcm = workspace.tcm
        self._run = workspace.online_run
        self._choices = workspace.online
        self._replay = workspace.replay
        self._presenting = False
        change = self._choices.change
        self.readout = StepReadout(workspace)
        self.strangeness = LiveChartView(StrangenessChart(workspace))
        self.svm = LiveChartView(SvmChart(workspace))
        self.charts = {kind.name: LiveChartView(TcmChart(workspace, kind)) for kind in RUN_CHARTS}
        self.by_class_tally = Text(lines=2, muted=True, explanation=ABOUT_BY_CLASS)
        self.counting = check_box("Counts", ABOUT_COUNTING, lambda on: change(as_walk=not on))
        self.alarm = text_button("Find the Alarm", ABOUT_ALARM, self._replay.go_to_alarm)
        self.tally = Text(size=1.15, bold=True, explanation=ABOUT_COUNTS)
        self.shuffle = text_button("Shuffle", "Replay in a random order", self._shuffle)
        self.by_class = text_button("By Class", ABOUT_BY_CLASS, partial(change, by_class=True))
        self.run = text_button("Run", "Predict all points in the background", self._tcm.compute)
        words = Text(lines=3, explanation=ABOUT_MARTINGALE)
        words.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.notice = Strip(self.shuffle, self.by_class, self.run, text=words)
        self.subject = SubjectChoices(workspace)
        self.form = OnlineForm(workspace)
        about = "The measure of strangeness, ties and order"
        self.options = disclosure("Options", about, lambda _: self._arrange())
        self.buttons = self._make_buttons()
        self._stack = QStackedWidget()
        self._pages = self._make_pages()
        self._lay_out()

        for source in (self._run, self._choices, self._replay.playhead):
            source.changed.connect(self._show)
        self._choices.changed.connect(self._arrange)
        self._replay.changed.connect(self._arrange)
        self._show()
        self._arrange()

    def present(self, wanted: bool) -> None:
        """Give the charts the room of the options."""
        if wanted != self._presenting:
            self._presenting = wanted
            self.options.setChecked(False)
            self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            self.svm.setFixedHeight(round(SVM_BARS_IN_LINES * self.fontMetrics().height()) + 8)
        return super().event(event)

    def _make_buttons(self) -> dict[Page, QToolButton]:
        group = QButtonGroup(self)
        buttons = {}
        for page, title, explanation in PAGE_BUTTONS:
            button = buttons[page] = text_button(title, explanation, partial(self._open, page))
            button.setCheckable(True)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            group.addButton(button)
        return buttons

    def _make_pages(self) -> dict[Page, QWidget]:
        charts = self.charts
        contents: dict[Page, list[QWidget]] = {
            "p-values": [self.strangeness, self.readout.details],
            "errors": [charts["walk"], charts["counts"], self.by_class_tally],
            "drift": [charts["p-values"], charts["martingale"]],
            "limits": [charts["predictability"], charts["rates"], self.svm],
        }
        pages = {}
        for page, widgets in contents.items():
            pages[page] = QWidget()
            column = QVBoxLayout(pages[page])
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(2)
            for widget in widgets:
                column.addWidget(widget, stretch=1 if widget in charts.values() else 0)
            self._stack.addWidget(pages[page])
        self._stack.addWidget(self.form)
        # The tallest page must not make the window taller.
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        return pages

    def _lay_out(self) -> None:
        switches = row_of(*self.buttons.values())
        switches.setSpacing(0)
        self._tally_row = QWidget()
        tally = row_of(self.tally, self.counting, self.alarm)
        tally.setStretch(0, 1)
        self._tally_row.setLayout(tally)
        self.tally.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._tally_row.setMinimumHeight(self.alarm.sizeHint().height())
        choices = row_of(self.subject, self.options)
        choices.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 4)
        layout.setSpacing(4)
        layout.addWidget(self.readout)
        layout.addLayout(switches)
        layout.addWidget(self._stack, stretch=1)
        layout.addWidget(self._tally_row)
        layout.addWidget(self.notice)
        layout.addLayout(choices)

    def _open(self, page: Page) -> None:
        self.options.setChecked(False)
        self._replay.show_page(page)

    def _arrange(self) -> None:
        options = self._choices.options
        page = self._replay.page
        self.buttons[page].setChecked(True)
        self._stack.setCurrentWidget(self.form if self.options.isChecked() else self._pages[page])
        self.counting.setChecked(not options.as_walk)
        is_of_classes = not options.model
        is_full = not self._presenting
        for widget, is_wanted in (
            (self.charts["walk"], options.as_walk),
            (self.charts["counts"], not options.as_walk),
            (self.by_class_tally, is_of_classes),
            (self.charts["predictability"], is_of_classes),
            (self.svm, is_of_classes),
            (self.counting, page == "errors" and is_full),
            (self.alarm, page == "drift" and is_full),
            (self.subject, is_full),
            (self.options, is_full),
        ):
            if is_wanted == widget.isHidden():
                widget.setVisible(is_wanted)

    def _shuffle(self) -> None:
        settings = self._choices.options
        seed = settings.seed + 1 if settings.shuffled else settings.seed
        self._choices.change(shuffled=True, seed=seed)

    def _show(self) -> None:
        so_far = self._replay.so_far
        obstacle = self._run.obstacle
        notice = so_far.notice if so_far else Notice(obstacle or "Predicting…", bool(obstacle))
        self.tally.setText(so_far.tally if so_far else "")
        self.by_class_tally.setText(so_far.tally_by_class if so_far else "")
        self.notice.say(notice.text, urgent=notice.urgent)
        self.shuffle.setVisible(notice.remedy == "shuffled")
        self.by_class.setVisible(notice.remedy == "by_class")
        self.run.setVisible(self._tcm.can_go_on and not self._choices.options.model)

"""The panel that replays online prediction: its transport, read-out, charts and settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QSlider, QStackedWidget, QVBoxLayout, QWidget

from gemviz.analysis.replay import QUIET_SO_FAR, TcmResult
from gemviz.drawing.charts.online import ABOUT_MARTINGALE, RUN_CHARTS
from gemviz.model.tcm.measures import MEASURES
from gemviz.state.charts import StrangenessChart, TcmChart
from gemviz.state.online.replay import SPEEDS, Backdrop
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.chart import LiveChartView
from gemviz.ui.widgets import (
    Strip,
    Text,
    as_tooltip,
    check_box,
    described,
    disclosure,
    emphasised,
    main_button,
    percent_box,
    plain_label,
    row_of,
    seed_box,
    share_in,
    silently,
    text_button,
    tool_button,
)

ABOUT_ALARM = "Go to the step at which the evidence against a random order raised the alarm, if any"


class Transport(QWidget):
    """The buttons and the slider that play, pause and step the replay."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tcm = workspace.tcm
        playhead = self._playhead = workspace.replay.playhead
        about_play = "Predict the points one by one, each before its label is revealed (R)"
        self.play = main_button("Replay", about_play, playhead.toggle_play)
        self.first = tool_button("first", "First step", "Go to the first point", playhead.rewind)
        self.back = tool_button("back", "Previous step", "Go back", playhead.back)
        self.forward = tool_button("forward", "Next step", "", playhead.forward)
        self.last = tool_button("last", "Last step", "Go to the last point", playhead.finish)
        self.alarm = text_button("Go to Alarm", ABOUT_ALARM, workspace.replay.go_to_alarm)
        self.speed = described(QComboBox(), "Speed", "Points per second")
        self.speed.addItems([f"{speed:g} / s" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        self.scrub = described(QSlider(Qt.Orientation.Horizontal), "Step", "Drag to any step")
        self.position = emphasised(plain_label())
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        buttons = row_of(
            self.play, self.first, self.back, self.forward, self.last, None, self.alarm, self.speed
        )
        buttons.setSpacing(2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(buttons)
        layout.addLayout(row_of(self.scrub, self.position))
        self.speed.currentIndexChanged.connect(self._set_speed)
        self.scrub.valueChanged.connect(playhead.seek)
        playhead.changed.connect(self._show)
        self._show()

    def _set_speed(self, index: int) -> None:
        self._playhead.speed = SPEEDS[index]

    def _show(self) -> None:
        head = self._playhead
        self.setEnabled(head.steps > 0)
        self.alarm.setEnabled(bool(self._tcm.result and self._tcm.result.alarm_step))
        # The shorter word must not move the buttons beside it.
        self.play.setMinimumWidth(self.play.width() if head.moving else 0)
        self.play.setText("Pause" if head.moving else "Replay")
        coming = "Predict the next point" if head.revealed else "Reveal the label"
        described(
            self.forward, "Next step", coming if head.replaying else "Predict the first point"
        )
        widest = f"Step {head.steps:,} of {head.steps:,}"
        self.position.setMinimumWidth(self.position.fontMetrics().horizontalAdvance(widest))
        self.position.setText(f"Step {head.step + 1:,} of {head.steps:,}" if head.replaying else "")
        with silently(self.scrub):
            self.scrub.setMaximum(max(head.steps - 1, 0))
            self.scrub.setPageStep(max(head.steps // 10, 1))
            self.scrub.setValue(head.step)


ABOUT_PREDICTION = (
    "TCM answers with a set of labels. An empty set is no bug: the point looks strange under every "
    "label. It counts as an error, and TCM must err on a share δ of the steps even on easy data."
)
ABOUT_CERTAINTY = (
    "“Plausible” is the largest p-value (TCM's credibility): if that is low, the point is unlike "
    "all others. “Sure” is one minus the second largest (TCM's confidence, which is not the "
    "confidence of GEM's bound). Neither is the chance that the label is right."
)
ABOUT_OUTCOME = "An error is a step whose true label was not in the predicted set."


class StepReadout(QWidget):
    """Says what TCM predicted at this step, how surely, and whether it was right."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.prediction = Text(size=1.3, bold=True, explanation=ABOUT_PREDICTION)
        self.certainty = Text(muted=True, explanation=ABOUT_CERTAINTY)
        self.outcome = Text(explanation=ABOUT_OUTCOME)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for widget in (self.prediction, self.outcome, self.certainty):
            layout.addWidget(widget)
        workspace.replay.playhead.changed.connect(self._show)
        workspace.online.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        result = self._workspace.tcm.result
        head = self._workspace.replay.playhead
        delta = self._workspace.online.options.delta
        if result is None or not head.replaying:
            for label in (self.prediction, self.certainty, self.outcome):
                label.clear()
            return
        reading = result.reading(head.step, head.revealed, delta)
        self.prediction.setText(reading.prediction)
        self.certainty.setText(reading.certainty)
        self.outcome.say(reading.outcome, alarming=reading.is_error)


ABOUT_DELTA = (
    "The significance level δ is the share of steps at which TCM may err. "
    "A smaller δ gives fewer errors and more uncertain predictions."
)
ABOUT_MEASURE = "How TCM judges how strange a labelled point is among the others."
ABOUT_RANDOMISED = (
    "Break ties at random, so that the error rate is exactly δ and not just at most δ."
)
ABOUT_SHUFFLED = "Replay in a random order instead of as entered. Your points keep their order."
ABOUT_BY_CLASS = (
    "Rank the new point only among those with the label that is tried. Each class is then missed "
    "at the rate δ, and not just all of them on average. This form is ours: the slides lack it."
)
NOTCHES_PER_UNIT = 200


class MainChoices(QWidget):
    """δ, and what the canvas shows."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choices = workspace.online
        self._replay = workspace.replay
        change = self._choices.change
        self.delta_slider = described(QSlider(Qt.Orientation.Horizontal), "δ", ABOUT_DELTA)
        self.delta_slider.setRange(1, NOTCHES_PER_UNIT // 2)
        self.delta = percent_box("δ, as a number", ABOUT_DELTA, 0.1, 50, 5)
        self.backdrop = described(QComboBox(), "Canvas", "What the canvas shows during a replay")
        self.backdrop.addItems([backdrop.value for backdrop in Backdrop])
        label = described(plain_label("Error rate δ"), "δ", ABOUT_DELTA)
        self.setLayout(row_of(label, self.delta_slider, self.delta, self.backdrop))

        self.delta_slider.valueChanged.connect(lambda at: change(delta=at / NOTCHES_PER_UNIT))
        self.delta.valueChanged.connect(lambda: change(delta=share_in(self.delta)))
        self.backdrop.textActivated.connect(lambda text: self._replay.show_backdrop(Backdrop(text)))
        self._choices.changed.connect(self._show)
        self._replay.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        delta = self._choices.options.delta
        with silently(self.delta_slider, self.delta):
            self.delta_slider.setValue(round(delta * NOTCHES_PER_UNIT))
            self.delta.setValue(100 * delta)
        self.backdrop.setCurrentText(self._replay.backdrop.value)


class OnlineForm(QWidget):
    """The specialists' settings, each of which needs a new run."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choices = workspace.online
        change = self._choices.change
        self.measure = _narrow(described(QComboBox(), "Measure", ABOUT_MEASURE))
        for row, (name, info) in enumerate(MEASURES.items()):
            self.measure.addItem(info.title, name)
            self.measure.setItemData(row, as_tooltip(info.explanation), Qt.ItemDataRole.ToolTipRole)
        self.randomised = check_box(
            "Break ties at random", ABOUT_RANDOMISED, lambda on: change(randomised=on)
        )
        self.shuffled = check_box("Shuffled", ABOUT_SHUFFLED, lambda on: change(shuffled=on))
        self.by_class = check_box("By class", ABOUT_BY_CLASS, lambda on: change(by_class=on))
        self.seed = seed_box("The seed of the shuffle and of the random tie-breaks")

        form = QFormLayout(self)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        measure_row = row_of(self.measure, self.by_class)
        measure_row.setStretch(0, 1)
        form.addRow("Strangeness", measure_row)
        form.addRow("Ties", self.randomised)
        form.addRow("Order", self.shuffled)
        form.addRow("Seed", self.seed)

        self.measure.activated.connect(lambda: change(measure=self.measure.currentData()))
        self.seed.valueChanged.connect(lambda seed: change(seed=seed))
        self._choices.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        settings = self._choices.options
        with silently(self.seed):
            self.seed.setValue(settings.seed)
        self.measure.setCurrentIndex(self.measure.findData(settings.measure))
        self.randomised.setChecked(settings.randomised)
        self.shuffled.setChecked(settings.shuffled)
        self.by_class.setChecked(settings.by_class)


ABOUT_EXCESS = "Plot the errors minus the δ·n that are expected, which wanders around zero."


class OnlinePanel(QWidget):
    """The Online tab. The step's chart is above the run's chart, which the options replace."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tcm = workspace.tcm
        self._choices = workspace.online
        self._replay = workspace.replay
        self._lessons = workspace.lessons
        self._presenting = False
        self._has_chosen = False
        self.transport = Transport(workspace)
        self.readout = StepReadout(workspace)
        self.strangeness = LiveChartView(StrangenessChart(workspace))
        self.choices = MainChoices(workspace)
        self.form = OnlineForm(workspace)
        self.charts = {kind.name: LiveChartView(TcmChart(workspace, kind)) for kind in RUN_CHARTS}
        self.chooser = _narrow(described(QComboBox(), "Chart", "Which chart to show"))
        self._pages = QStackedWidget()
        for chart in self.charts.values():
            self.chooser.addItem(chart.live.title)
            self._pages.addWidget(chart)
        self._run_charts = self._pages.count()
        self._pages.addWidget(self.form)
        self.excess = check_box("Excess", ABOUT_EXCESS, lambda on: self._choices.change(as_walk=on))
        self.options = disclosure(
            "Options", "The measure of strangeness, ties and order", lambda _: self._arrange()
        )
        self.shuffle = text_button("Shuffle", "Replay in a random order", self._shuffle)
        self.run = text_button("Run", "Predict all points in the background", self._tcm.compute)
        words = Text(lines=3, explanation=ABOUT_MARTINGALE)
        words.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.notice = Strip(self.shuffle, self.run, text=words)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 2)
        layout.setSpacing(4)
        for widget in (self.transport, self.choices, self.readout, self.strangeness):
            layout.addWidget(widget, stretch=1 if widget is self.strangeness else 0)
        row = row_of(self.chooser, self.excess, self.options)
        layout.addLayout(row)
        row.setStretch(0, 1)
        layout.addWidget(self._pages, stretch=1)
        layout.addWidget(self.notice)
        self.chooser.currentIndexChanged.connect(self._choose)
        self.chooser.activated.connect(self._note_choice)
        self.transport.alarm.clicked.connect(lambda: self.show_chart(self.charts["martingale"]))
        self._tcm.changed.connect(self._show)
        for source in (self._choices, self._lessons, self._replay.playhead):
            source.changed.connect(self._show)
        self._replay.changed.connect(self._follow_chart)
        self._show()
        self._follow_chart()
        self._arrange()

    def show_chart(self, chart: QWidget) -> None:
        self.chooser.setCurrentIndex(self._pages.indexOf(chart))
        self._choose()

    def present(self, wanted: bool) -> None:
        """Show only one chart when presenting, and add the step's chart to the list of choices."""
        if wanted == self._presenting:
            return
        self._presenting = wanted
        if wanted:
            self.chooser.addItem(self.strangeness.accessibleName())
            # The step's chart stays, unless one of the run's was asked for.
            if self.chooser.currentIndex() == 0 and not self._has_chosen:
                self.chooser.setCurrentIndex(self._run_charts)
        else:
            self.chooser.setCurrentIndex(self.chooser.currentIndex() % self._run_charts)
            self.chooser.removeItem(self._run_charts)
        for widget in (self.options, self.excess, self.choices.backdrop, self.transport.speed):
            widget.setVisible(not wanted)
        self._choose()

    def _note_choice(self) -> None:
        self._has_chosen = self.chooser.currentIndex() < self._run_charts

    def _follow_chart(self) -> None:
        if self.chooser.currentIndex() % self._run_charts != self._replay.chart:
            self.chooser.setCurrentIndex(self._replay.chart)

    def _choose(self) -> None:
        self._replay.chart = self.chooser.currentIndex() % self._run_charts
        self.options.setChecked(False)
        self._arrange()

    def _arrange(self) -> None:
        index = self.chooser.currentIndex()
        of_the_run = index < self._run_charts
        # Both at once would, for a moment, push the window taller.
        self._pages.setVisible(self._pages.isVisibleTo(self) and of_the_run)
        self.strangeness.setVisible(not (self._presenting and of_the_run))
        self._pages.setVisible(of_the_run)
        self._pages.setCurrentIndex(self._run_charts if self.options.isChecked() else index)
        self.excess.setEnabled(self._pages.currentWidget() is self.charts["counts"])

    def _shuffle(self) -> None:
        settings = self._choices.options
        seed = settings.seed + 1 if settings.shuffled else settings.seed
        self._choices.change(shuffled=True, seed=seed)

    def _show(self) -> None:
        result = self._tcm.result
        warning = result.order_caveats if result else self._tcm.obstacle
        text = result.order_verdict if result else self._tcm.obstacle or "Predicting…"
        # A lesson is not to give the alarm away before the replay gets there.
        if result and self._lessons.lesson.step and result.is_quiet(self._replay.playhead.seen):
            warning = ""
            text = QUIET_SO_FAR
        elif result and not warning:
            text = self._class_warning(result) or text
        self.notice.say(text, urgent=bool(warning))
        self.shuffle.setVisible(bool(result and warning))
        self.run.setVisible(self._tcm.can_go_on)
        self.excess.setChecked(self._choices.options.as_walk)

    def _class_warning(self, result: TcmResult) -> str:
        options = self._choices.options
        warning = result.class_warning(options.delta)
        if warning and not options.by_class:
            return f"{warning} For δ in each class, choose “By class” in Options."
        return warning


def _narrow(box: QComboBox) -> QComboBox:
    """Keep a box's longest entry from widening the panel."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box

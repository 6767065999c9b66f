"""The panel that replays online prediction: its transport, read-out, charts and settings."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QSizePolicy,
    QSlider,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gemviz.model.tcm.measures import MEASURES
from gemviz.state.online import class_styles
from gemviz.state.replay import SPEEDS, Backdrop, Playhead
from gemviz.state.workspace import Workspace
from gemviz.ui.charts.online import (
    ABOUT_MARTINGALE,
    CountsChart,
    MartingaleChart,
    PValuesChart,
    RatesChart,
)
from gemviz.ui.theme import Theme, translucent
from gemviz.ui.widgets import (
    ElidedLabel,
    Strip,
    as_tooltip,
    check_box,
    described,
    emphasised,
    icon,
    percent_box,
    plain_label,
    row_of,
    seed_box,
    share_in,
    silently,
    text_button,
    tool_button,
)


class Transport(QWidget):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self._icons, self._was_moving = (icon("play"), icon("pause")), False
        about_play = "Predict the points one by one, each before its label is revealed"
        self.play = tool_button("play", "Replay", about_play, playhead.toggle_play, text="Replay")
        self.first = tool_button("first", "First step", "Go to the first point", playhead.rewind)
        self.back = tool_button("back", "Previous step", "Go back", playhead.back)
        self.forward = tool_button("forward", "Next step", "", playhead.forward)
        self.last = tool_button(
            "last", "Leave the replay", "Leave the replay (Esc)", playhead.leave
        )
        self.speed = described(QComboBox(), "Speed", "Points per second")
        self.speed.addItems([f"{speed:g} / s" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        self.scrub = described(QSlider(Qt.Orientation.Horizontal), "Step", "Drag to any step")
        self.position = emphasised(plain_label())
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        buttons = row_of(
            self.play, self.first, self.back, self.forward, self.last, None, self.speed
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
        self.last.setEnabled(head.replaying)
        if head.moving != self._was_moving:
            self._was_moving = head.moving
            self.play.setIcon(self._icons[head.moving])
        coming = "Predict the next point" if head.revealed else "Reveal the label"
        described(
            self.forward, "Next step", coming if head.replaying else "Predict the first point"
        )
        widest = f"Step {head.steps:,} of {head.steps:,}"
        self.position.setMinimumWidth(self.position.fontMetrics().horizontalAdvance(widest))
        self.position.setText(f"Step {head.step + 1:,} of {head.steps:,}" if head.steps else "")
        with silently(self.scrub):
            self.scrub.setMaximum(max(head.steps - 1, 0))
            self.scrub.setPageStep(max(head.steps // 10, 1))
            self.scrub.setValue(head.step)


ABOUT = (
    "A label's p-value is the share of all points so far that look at least as strange as the new "
    "one would with that label. The prediction keeps the labels whose p-value is above δ, the line."
)


class PValueBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "p-values", ABOUT)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        # The style of each class, its title and its p-value.
        self.rows: list[tuple[int, str, float]] = []
        self._delta = 0.0

    def show_values(self, rows: list[tuple[int, str, float]], delta: float) -> None:
        if len(rows) != len(self.rows):
            self.updateGeometry()
        self.rows, self._delta = rows, delta
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, max(len(self.rows), 2) * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        theme, metrics = Theme.of(self), self.fontMetrics()
        line = metrics.height()
        names = min(
            max(metrics.horizontalAdvance(name) for _, name, _ in self.rows), self.width() // 3
        )
        left = names + line / 2
        length = self.width() - left - metrics.horizontalAdvance(" p = 0.000")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, (style, name, p) in enumerate(self.rows):
                row = QRectF(0, position * line, self.width(), line)
                track = QRectF(left, row.top() + 0.2 * line, length, 0.6 * line)
                painter.fillRect(track, QColor(theme.paper))
                track.setWidth(length * p)
                painter.fillRect(
                    track, translucent(theme.classes[style], 1 if p > self._delta else 0.5)
                )
                painter.drawText(
                    row, metrics.elidedText(name, Qt.TextElideMode.ElideRight, names + 1)
                )
                painter.drawText(row, Qt.AlignmentFlag.AlignRight, f"p = {p:.3f}")
            painter.setPen(theme.pen(theme.error, 2))
            x = left + length * self._delta
            painter.drawLine(QLineF(x, 0, x, line * len(self.rows)))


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
        workspace.online.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        result, head = self._workspace.tcm.result, self._workspace.replay.playhead
        delta = self._workspace.online.options.delta
        if result is None:
            self.bars.show_values([], delta)
            for label in (self.prediction, self.certainty, self.outcome):
                label.clear()
            return
        p_values = result.run.p_values[head.step].tolist()
        rows = zip(class_styles(result), result.points.class_titles, p_values, strict=True)
        self.bars.show_values(sorted(rows), delta)
        reading = result.reading(head.step, head.revealed, delta)
        self.prediction.setText(reading.prediction)
        self.certainty.setText(reading.certainty)
        self.outcome.setText(reading.outcome)
        palette = QPalette()
        if reading.is_error:
            palette.setColor(QPalette.ColorRole.WindowText, QColor(Theme.of(self).error))
        self.outcome.setPalette(palette)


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


class OnlineForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choices, self._replay = workspace.online, workspace.replay
        change = self._choices.change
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
        self._choices.changed.connect(self._show)
        self._replay.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        settings = self._choices.options
        with silently(self.delta_slider, self.delta, self.seed):
            self.delta_slider.setValue(round(settings.delta * NOTCHES_PER_UNIT))
            self.delta.setValue(100 * settings.delta)
            self.seed.setValue(settings.seed)
        self.measure.setCurrentIndex(self.measure.findData(settings.measure))
        self.randomised.setChecked(settings.randomised)
        self.shuffled.setChecked(settings.shuffled)
        self.backdrop.setCurrentText(self._replay.backdrop.value)


ABOUT_WALK = "Plot errors minus δ·n, which wanders around zero like a random walk."


class OnlinePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tcm, self._choices = workspace.tcm, workspace.online
        self.transport = Transport(workspace.replay.playhead)
        self.readout = StepReadout(workspace)
        self.counts, self.martingale = CountsChart(workspace), MartingaleChart(workspace)
        self.rates, self.p_values = RatesChart(workspace), PValuesChart(workspace)
        self.walk = check_box("Walk", ABOUT_WALK, lambda on: self._choices.change(as_walk=on))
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
        self.form = OnlineForm(workspace)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 8, 2)
        layout.setSpacing(4)
        for widget in (self.transport, self.readout, self.tabs, self.notice, self.form):
            layout.addWidget(widget, stretch=widget is self.tabs)
        self._tcm.changed.connect(self._show)
        self._choices.changed.connect(lambda: self.walk.setChecked(self._choices.options.as_walk))
        self._show()

    def _shuffle(self) -> None:
        settings = self._choices.options
        self._choices.change(shuffled=True, seed=settings.seed + settings.shuffled)

    def _show(self) -> None:
        result = self._tcm.result
        warning = result.order_caveats if result else self._tcm.obstacle
        text = result.order_verdict if result else self._tcm.obstacle or "Predicting…"
        self.notice.say(text, urgent=bool(warning))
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

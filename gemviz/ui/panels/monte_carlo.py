"""Many samples, one error each, piling up under the law."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from gemviz.analysis.validate import UNLIKE_POPULATIONS
from gemviz.drawing.charts.trials import ABOUT_BY_CLASS
from gemviz.model.data.population import Population
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.validation.cheats import CHEATS
from gemviz.model.validation.verdict import FALSE_ALARM
from gemviz.model.wording import joined
from gemviz.state.charts import ClassErrorsChart, HistogramChart, MechanismChart
from gemviz.state.document.sampler import thumbnail_points
from gemviz.state.monte_carlo.verdict_text import verdict_text
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import add_item
from gemviz.ui.dialogs.sampling import TrialsDialog
from gemviz.ui.plots.chart import LiveChartView
from gemviz.ui.plots.painter import paint_thumbnail
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import (
    Badge,
    Text,
    check_box,
    described,
    disclosure,
    main_button,
    row_of,
    text_button,
)

ABOUT_VERDICT = (
    "p is the chance that errors which truly follow the law fit it this badly. Any value from 0 "
    f"to 1 is then equally likely, so only p < {FALSE_ALARM:g} counts as a failure."
)
ABOUT_RUN = "Fit many fresh samples, and compare their errors with the law"
ABOUT_COMPARE = "Run three unlike mechanisms at this N and k, and see one law"
ABOUT_IDEAL = "The paper's ideal algorithm, whose error follows the law exactly."
ABOUT_REAL = "The algorithm that you use. Its error is never larger than the ideal one's."
ABOUT_CUMULATIVE = "Show the share of trials that err at most so much, in place of a histogram."
ABOUT_OVERLAY = "Draw the compared mechanisms' histograms in one chart."
ABOUT_CHEAT = "Break a premise on purpose, and see the bound fail"
ABOUT_OFFER = "Run the same cheat on samples from another mechanism, at this N and k"
ABOUT_INTERVAL = "The law's simplest case: the mass between the smallest and largest of a few draws"


class MonteCarloPanel(QWidget):
    """The Monte Carlo tab: the verdict, the histogram of the trials, and the options."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._presenting = False
        monte_carlo = workspace.monte_carlo
        viewer = workspace.trial_viewer
        self.headline = Text(size=1.7, bold=True)
        self.badge = Badge()
        self.setting = Text(muted=True)
        self.text = Text(lines=3, explanation=ABOUT_VERDICT)
        self.run = main_button("Run", f"{ABOUT_RUN} (Ctrl+R)", viewer.run)
        self.compare = text_button(
            "Compare Mechanisms", ABOUT_COMPARE, monte_carlo.compare_mechanisms
        )
        self.cheat = self._make_cheat_button()
        self.offer = text_button("Try it on other data", ABOUT_OFFER, self._take_offer)
        self.one_more = text_button("One more trial", "Show it on the canvas (T)", viewer.one_more)
        self.skip = text_button("Skip", "Show all the trials at once", viewer.skip)
        self.back = text_button("My points", "Stop showing the trial (Esc)", viewer.leave)
        self.law_chart = LiveChartView(HistogramChart(workspace))
        self.comparison = ComparedMechanisms(workspace)
        self.class_chart = LiveChartView(ClassErrorsChart(workspace))
        self._charts = QStackedWidget()
        self._charts.addWidget(self.class_chart)
        self._charts.addWidget(self.law_chart)
        self._charts.addWidget(self.comparison)
        self.background = Text(lines=4, muted=True)
        self.options = disclosure("Options", "Sources and views", lambda _: self._show())
        self._folded = self._make_options()

        top = row_of(self.headline, self.badge)
        top.setStretch(0, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 10, 12, 6)
        column.setSpacing(6)
        column.addLayout(top)
        column.addWidget(self.setting)
        column.addWidget(self.text)
        column.addLayout(row_of(self.run, self.cheat, self.compare, self.offer, None))
        column.addWidget(self._charts, stretch=1)
        column.addLayout(row_of(self.one_more, None, self.skip, self.back))
        column.addWidget(self.background)
        column.addLayout(row_of(self.options, None, self.ideal, self.real, self.by_class))
        column.addWidget(self._folded)
        for source in (monte_carlo, workspace.law_view, viewer):
            source.changed.connect(self._show)
        workspace.document.recipe_changed.connect(self._show)
        workspace.document.points_changed.connect(lambda _replaced: self._show())
        self._show()

    def present(self, wanted: bool) -> None:
        self._presenting = wanted
        # The panel is no wider in the larger type, and a verdict's threshold must not be cut.
        self.text.set_lines(5 if wanted else 3)
        self._show()

    def _make_cheat_button(self) -> QPushButton:
        button = described(QPushButton("Cheat"), "Cheat", ABOUT_CHEAT)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        menu = QMenu(button)
        menu.setToolTipsVisible(True)
        for cheat in CHEATS.values():
            start = partial(self._workspace.monte_carlo.start_cheat, cheat)
            add_item(menu, cheat.title, start).setToolTip(cheat.action)
        button.setMenu(menu)
        return button

    def _take_offer(self) -> None:
        if offer := verdict_text(self._workspace).offer:
            self._workspace.monte_carlo.start_cheat(offer.cheat, offer.population)

    def _make_options(self) -> QWidget:
        workspace = self._workspace
        monte_carlo = workspace.monte_carlo
        view = workspace.law_view
        self.ideal = check_box("Ideal GEM", ABOUT_IDEAL, view.show_ideal)
        self.real = check_box("Real GEM", ABOUT_REAL, lambda on: view.change(real=on))
        self.by_class = check_box("By class", ABOUT_BY_CLASS, lambda on: view.change(by_class=on))
        self.cumulative = check_box(
            "Cumulative", ABOUT_CUMULATIVE, lambda on: view.change(cumulative=on)
        )
        self.overlay = check_box("Overlay mechanisms", ABOUT_OVERLAY, lambda _on: self._show())
        self.keep = text_button(
            "Keep", "Keep showing this run behind the next ones", monte_carlo.keep
        )
        self.clear = text_button("Clear", "Remove all runs", monte_carlo.clear)
        self.source = text_button(
            "Source, trials and seed…",
            "Choose where the samples come from, and how many",
            lambda: TrialsDialog(self.window(), monte_carlo).open(),
        )
        self.interval = text_button(
            "Interval example", ABOUT_INTERVAL, workspace.run_interval_example
        )
        folded = QWidget()
        rows = QVBoxLayout(folded)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addLayout(row_of(self.source, self.interval, None))
        rows.addLayout(row_of(self.cumulative, self.overlay, None, self.keep, self.clear))
        return folded

    def _show(self) -> None:
        words = verdict_text(self._workspace)
        self.headline.say(words.headline, alarming=words.alarming)
        self.setting.setText(words.setting)
        self.text.setText(words.text)
        self.background.setText(words.background)
        titles = ", ".join(dict.fromkeys(caveat.title for caveat in words.caveats))
        self.badge.say(titles.capitalize(), joined(*caveat_texts(words.caveats)))
        if words.offer:
            self.offer.setText(words.offer.title)
        # The offer takes the place of another button, which is hidden first to keep the width.
        hidden, shown = (self.compare, self.offer) if words.offer else (self.offer, self.compare)
        hidden.hide()
        shown.show()
        self._show_controls()

    def _show_controls(self) -> None:
        monte_carlo = self._workspace.monte_carlo
        viewer = self._workspace.trial_viewer
        runs = monte_carlo.runs
        style = self._workspace.law_view.options
        apart = monte_carlo.comparing and not self.overlay.isChecked()
        of_gem = bool(runs) and not runs[-1].is_interval
        has_ideal = of_gem and runs[-1].has_ideal and not runs[-1].experiment.cheat
        # The first trials build the histogram.
        by_class = style.by_class and of_gem and not viewer.first_trials
        usual = self.comparison if apart else self.law_chart
        self._charts.setCurrentWidget(self.class_chart if by_class else usual)
        wanted = None
        if viewer.first_trials:
            wanted = self.skip
        elif viewer.index is not None:
            wanted = self.back
        # Hiding one before showing the other keeps the row from widening for a moment.
        for button in sorted((self.skip, self.back), key=lambda button: button is wanted):
            button.setVisible(button is wanted)

        unfolded = self.options.isChecked() and not self._presenting
        # The options take the place of the background, so that the chart keeps its room.
        self.background.setVisible(not (self._presenting or unfolded))
        self._folded.setVisible(unfolded)
        for control in (self.options, self.one_more):
            control.setVisible(not self._presenting)
        for box, ticked in (
            (self.ideal, style.ideal),
            (self.real, style.real),
            (self.by_class, style.by_class),
        ):
            box.setChecked(ticked)
            box.setEnabled(box is self.by_class or not by_class)
            box.setVisible(of_gem and not self._presenting and (box is self.by_class or has_ideal))
        self.cumulative.setChecked(style.cumulative)
        self.overlay.setEnabled(monte_carlo.comparing)
        self.keep.setEnabled(of_gem and monte_carlo.current is not None)
        self.clear.setEnabled(bool(runs))


class SamplePicture(QWidget):
    """A thumbnail of a population's points."""

    def __init__(self, population: Population) -> None:
        super().__init__()
        described(self, population.mechanism.title, "What this mechanism's points look like.")
        self.points = thumbnail_points(population)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_thumbnail(painter, QRectF(self.rect()), self.points, Theme.of(self))


class SmallChartView(LiveChartView):
    """A chart that is small enough to stand in a row of several."""

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 5 * self.fontMetrics().height())

    def restyle(self) -> None:
        super().restyle()
        # An axis without a name would leave no room for the other's first label.
        self.y_axis.setWidth(10 * self.theme.scale)


class ComparedMechanisms(QWidget):
    """Each data set as a picture above its histogram."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._monte_carlo = workspace.monte_carlo
        self.pictures = [SamplePicture(population) for population in UNLIKE_POPULATIONS]
        self.titles = [Text(bold=True) for _ in self.pictures]
        self.charts = [
            SmallChartView(MechanismChart(workspace, position))
            for position in range(len(self.pictures))
        ]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        for column, title in enumerate(self.titles):
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(title, 0, column)
            grid.addWidget(self.pictures[column], 1, column)
            grid.addWidget(self.charts[column], 2, column)
            grid.setColumnStretch(column, 1)
        grid.setRowStretch(1, 2)
        grid.setRowStretch(2, 3)

    def showEvent(self, event: QShowEvent) -> None:
        for title, run in zip(self.titles, self._monte_carlo.runs, strict=False):
            title.setText(run.title)

"""The Guarantee tab: this classifier, and what is promised of it."""

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gemviz.analysis.fit import FitResult
from gemviz.analysis.new_points import COUNT
from gemviz.drawing.captions import about_classes
from gemviz.model.methods.registry import other_methods
from gemviz.model.statements.caveats import ORDER, Effect
from gemviz.model.statements.guarantee import ABOUT_CERTIFICATE
from gemviz.model.wording import counted, joined
from gemviz.state.charts import ComparisonChart, PromiseChart, TradeoffChart
from gemviz.state.guarantee.comparison import ABOUT_COMPARING, CHOOSING
from gemviz.state.workspace import Workspace
from gemviz.ui.panels.by_class import ByClass
from gemviz.ui.panels.goal import GoalControls
from gemviz.ui.panels.outcome_bar import OutcomeBar
from gemviz.ui.plots.chart import LiveChartView
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import (
    Text,
    check_box,
    described,
    disclosure,
    main_button,
    row_of,
    text_button,
)

WHY_ORDER_MATTERS = "If the order of the rows means nothing, say so with Data > Shuffle Rows."
ABOUT_TRYING = (
    "Drop fresh points on this very classifier, and count its mistakes. They come from the "
    "mechanism, or else from blurred copies of your points. Validate > Try a Labelled Table "
    "takes real ones."
)
ABOUT_CLASS_LIST = "A bound for each class, and on the share of right answers"
ABOUT_TRUTH = "For generated data: outline the true classes, and paint where the answer is wrong."


class GuaranteePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._live, self._try_out = workspace.fitting, workspace.try_out
        self._document = workspace.document
        self._presenting = self._comparing = False
        self.headline, self.qualifier = Text(size=2.4, bold=True), Text(size=1.1)
        self.classes = Text(explanation=ABOUT_CERTIFICATE)
        self.bar = OutcomeBar()
        self.caveats = _Caveats(lines=2)
        self.try_points = main_button(f"Try {COUNT:,} new points", ABOUT_TRYING, self._try_out.draw)
        self.clear = text_button("Remove", "Remove the new points (Esc)", self._try_out.clear)
        self.truth = check_box("Truth", ABOUT_TRUTH, self._try_out.show_truth)
        self.law_chart = LiveChartView(PromiseChart(workspace))
        self.tradeoff_chart = LiveChartView(TradeoffChart(workspace))
        self._comparison = workspace.comparison
        self.compare = check_box("Compare", ABOUT_COMPARING, self._comparison.show)
        self.compare_with = described(QComboBox(), "Compare with", "The method to compare with")
        self.compare_with.activated.connect(
            lambda: self._comparison.pick(self.compare_with.currentData())
        )
        self.comparison_chart, self.choosing = (
            LiveChartView(ComparisonChart(workspace)),
            Text(lines=2, muted=True),
        )
        self.choosing.setText(CHOOSING)
        self.choosing.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.goal = GoalControls(workspace.document)
        self.certificate = ByClass()
        self.by_class = disclosure(
            "By class", ABOUT_CLASS_LIST, lambda _: self._unfold(self.by_class)
        )
        self.options = disclosure(
            "Options",
            "The confidence, a risk, or one for each class",
            lambda _: self._unfold(self.options),
        )
        self.details = Text(muted=True)
        self.details.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.details.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        # One place for both, so that opening the options moves nothing.
        self._lower = QStackedWidget()
        self._lower.addWidget(self.tradeoff_chart)
        self._lower.addWidget(self.goal)
        last_row = row_of(self.by_class, self.options, self.details)
        last_row.setStretch(2, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 6, 12, 0)
        layout.setSpacing(0)
        for part, gap in (
            (self.headline, 0),
            (self.qualifier, 0),
            (self.classes, 4),
            (self.bar, 4),
            (self.caveats, 6),
        ):
            layout.addWidget(part)
            layout.addSpacing(gap)
        layout.addLayout(row_of(self.try_points, self.clear, None, self.truth, self.compare))
        layout.addWidget(self.compare_with)
        layout.addSpacing(8)
        layout.addWidget(self.law_chart, stretch=7)
        layout.addWidget(self.comparison_chart, stretch=7)
        layout.addWidget(self.choosing)
        layout.addSpacing(4)
        layout.addWidget(self._lower, stretch=5)
        layout.addWidget(self.certificate, stretch=12)
        layout.addLayout(last_row)

        self._live.changed.connect(self._show)
        self._try_out.changed.connect(self._show)
        self._comparison.changed.connect(self._follow_rival)
        self._arrange()
        self._list_other_methods()

    def present(self, wanted: bool) -> None:
        self._presenting = wanted
        self._arrange()

    def _follow_rival(self) -> None:
        if self._comparing != self._comparison.on:
            self._arrange()
        self._list_other_methods()

    def _list_other_methods(self) -> None:
        """Offer a choice, if there is more than one method to compare with."""
        others = other_methods(self._document.recipe.method)
        self.compare_with.setVisible(self._comparison.on and len(others) > 1)
        self.compare_with.clear()
        for method in others:
            self.compare_with.addItem(f"Compare with {method.title}", method.name)
        self.compare_with.setCurrentIndex(self.compare_with.findData(self._comparison.method.name))

    def _unfold(self, button: QToolButton) -> None:
        """Only one of the two is open at a time."""
        other = self.options if button is self.by_class else self.by_class
        if button.isChecked():
            other.setChecked(False)
        self._arrange()

    def _arrange(self) -> None:
        by_class, usual = self.by_class.isChecked(), not self._presenting
        self._lower.setCurrentWidget(self.goal if self.options.isChecked() else self.tradeoff_chart)
        comparing = self._comparing = self._comparison.on
        self.compare.setChecked(comparing)
        with_lower = usual and not by_class and (self.options.isChecked() or not comparing)
        wanted: dict[QWidget, bool] = {self.certificate: by_class, self._lower: with_lower}
        wanted |= {self.law_chart: not (by_class or comparing)}
        wanted |= {self.comparison_chart: comparing and not by_class}
        wanted |= dict.fromkeys((self.options, self.details, self.truth, self.compare), usual)
        wanted |= {self.by_class: usual or by_class}
        # Hiding before showing keeps the window from growing for a moment.
        for part in sorted(wanted, key=wanted.__getitem__):
            part.setVisible(wanted[part])
        self._show()

    def _show(self) -> None:
        result, tried = self._live.result, self._try_out.outcomes
        # Greyed out while it describes an earlier k or earlier points.
        self.headline.setEnabled(not self._live.pending)
        self.try_points.setEnabled(result is not None)
        self.clear.setVisible(tried is not None)
        self.truth.setEnabled(self._document.points.known_population is not None)
        self.truth.setChecked(self._try_out.with_truth)
        self.caveats.show_of(result)
        self.choosing.setVisible(self._comparison.on and not self._comparison.is_covered)
        if self.by_class.isChecked():
            self.certificate.show_of(result)
        self._show_classes(result)
        self.headline.explanation = result.statement if result else ""
        self.headline.setAccessibleDescription(self.headline.explanation)
        if result is None:
            self.headline.setText("No promise yet")
            self.qualifier.setText(self._live.problem or "It appears here once there are regions.")
            self.bar.show_parts((), ())
            self.details.setText("")
            return
        headline, qualifier = result.guarantee.headline(result.data.features_used)
        self.headline.setText(headline)
        self.qualifier.setText(qualifier)
        if tried:
            self.bar.show_counts(tried.counts)
        else:
            self.bar.show_promise(result.guarantee.bound, result.unknown_points)
        fit = result.fit
        regions = f"{counted(len(fit.regions), 'region')}. " * bool(fit.regions)
        self.details.setText(f"N = {fit.n:,}, {counted(len(fit.support), 'support point')}")
        self.details.explanation = f"{result.setting}. {regions}No answer: {result.unknown_shares}."

    def _show_classes(self, result: FitResult | None) -> None:
        """Under the headline goes what it may hide: the class that fares worst."""
        is_warning = bool(result and result.class_warning and not result.by_class)
        self.classes.say(about_classes(result) if result else "", alarming=is_warning)


class _Caveats(Text):
    """What the bound rests on or, on a coloured ground, what weakens it."""

    urgent = False

    def show_of(self, result: FitResult | None) -> None:
        caveats = result.caveats if result else ()
        # Titles go first, so that none is cut off. A lone remark needs none.
        titled = caveats if len(caveats) > 1 else [caveat for caveat in caveats if caveat.effect]
        titles = []
        for effect in get_args(Effect):
            if named := ", ".join(caveat.title for caveat in titled if caveat.effect == effect):
                titles.append(f"{f'{effect}: ' * bool(effect)}{named}.".capitalize())
        notes = [*result.small_print, result.twin_note] if result else []
        advice = WHY_ORDER_MATTERS * any(caveat.name == ORDER for caveat in caveats)
        self.urgent, self.explanation = bool(caveats), advice
        if result and result.guarantee.withheld:
            # The reasons stand in full where the law would.
            self.explanation = joined(*notes)
            self.setText(advice or result.guarantee.statement)
            return
        ties = result.despite_ties if result else ""
        self.setText(joined(*titles, ties, *notes) or (result.assumption if result else ""))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.urgent:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(Theme.of(self).badge))
        super().paintEvent(event)

"""The Guarantee tab: this classifier, and what is promised of it."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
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
from gemviz.drawing.marks import class_symbol
from gemviz.drawing.outcome_bar import counted_parts, promised_parts
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.model.methods.registry import other_methods
from gemviz.model.statements.caveats import ORDER, Effect
from gemviz.model.statements.guarantee import ABOUT_CERTIFICATE, overall_lines
from gemviz.model.wording import counted, joined
from gemviz.state.charts import ComparisonChart, PromiseChart, TradeoffChart
from gemviz.state.guarantee.comparison import ABOUT_COMPARING, CHOOSING
from gemviz.state.guarantee.why import ABOUT_WHY
from gemviz.state.workspace import Workspace
from gemviz.ui.goal import GoalControls
from gemviz.ui.panels.why import WhyPanel
from gemviz.ui.plots.chart import LiveChartView
from gemviz.ui.plots.painter import paint_hatching, paint_symbol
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

ABOUT_BASIS = "The starting point is not counted. Few rows, or many support points, loosen a bound."
# Past this many classes, only the tooltips have room to say what the certificate is.
MAX_WITH_EXPLANATION = 6


class ByClass(QWidget):
    """Lists the guarantee of each class, and the overall one under them."""

    def __init__(self) -> None:
        super().__init__()
        # Ten classes must not make the window taller.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.promises = [Text(explanation=ABOUT_CERTIFICATE) for _ in range(MAX_CLASSES)]
        self.bases = [Text(muted=True, explanation=ABOUT_BASIS) for _ in range(MAX_CLASSES)]
        self.overall = Text(lines=4, explanation=ABOUT_CERTIFICATE)
        self.about = Text(lines=3, muted=True)
        self.about.setText(ABOUT_CERTIFICATE)
        rows = QVBoxLayout()
        rows.setContentsMargins(20, 0, 0, 0)
        rows.setSpacing(0)
        for promise, basis in zip(self.promises, self.bases, strict=True):
            rows.addWidget(promise)
            rows.addWidget(basis)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addLayout(rows)
        column.addWidget(self.overall)
        column.addWidget(self.about)
        column.addStretch()

    def show_of(self, result: FitResult | None) -> None:
        lines = result.class_lines if result else []
        for label, (promise, basis) in enumerate(zip(self.promises, self.bases, strict=True)):
            promise.setVisible(label < len(lines))
            basis.setVisible(label < len(lines))
            if label < len(lines):
                promise.setText(lines[label].promise)
                basis.setText(lines[label].basis)
        self.overall.setText(_overall(result) if result else "")
        self.about.setVisible(0 < len(lines) <= MAX_WITH_EXPLANATION)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        with QPainter(self) as painter:
            for label, promise in enumerate(self.promises):
                if promise.isVisible():
                    centre = QPointF(8, promise.y() + promise.height() / 2)
                    paint_symbol(painter, class_symbol(label, 10), centre, theme)


def _overall(result: FitResult) -> str:
    if result.certificate is None:
        return result.guarantee.statement
    own_bounds = result.guarantee.statement if result.by_class else ""
    return joined(own_bounds, *overall_lines(result.certificate))


ABOUT_BAR = (
    "What becomes of new points. Only the share of wrong ones is guaranteed. The share with no "
    "answer is estimated from your own points, and the rest is right."
)


class OutcomeBar(QWidget):
    """Right, wrong and no answer as parts of one bar, each with its words underneath."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Right, wrong and no answer", ABOUT_BAR)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.shares: Sequence[float] = ()
        self.words: Sequence[str] = ()
        self._is_judged = True

    def show_parts(
        self, shares: Sequence[float], words: Sequence[str], is_judged: bool = True
    ) -> None:
        """Show the three parts. Unless `is_judged`, the first holds all answers, right or wrong."""
        self.shares = shares
        self.words = words
        self._is_judged = is_judged
        self.setAccessibleDescription(", ".join(filter(None, words)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(2.6 * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        line = self.fontMetrics().height()
        bar = QRectF(0, 0, self.width() - 1, 1.35 * line)
        below = QRectF(0, self.height() - line, self.width(), line)
        colours = theme.accent if self._is_judged else theme.muted, theme.error, theme.muted
        with QPainter(self) as painter:
            paint_hatching(painter, bar, theme)
            left = 0.0
            for share, colour in zip(self.shares[:2], colours, strict=False):
                painter.fillRect(QRectF(left, 0, share * bar.width(), bar.height()), QColor(colour))
                left += share * bar.width()
            painter.setPen(QColor(theme.muted))
            painter.drawRect(bar)
            widths = [self.fontMetrics().horizontalAdvance(words) for words in self.words]
            for words, start, colour in zip(
                self.words, self._starts(widths), colours, strict=False
            ):
                painter.setPen(QColor(colour))
                painter.drawText(below.translated(start, 0), Qt.AlignmentFlag.AlignLeft, words)

    def _starts(self, widths: Sequence[int]) -> tuple[float, ...]:
        """Put the outer words at the ends, and the middle one as near its part as they allow."""
        if not widths:
            return ()
        (first, middle, last) = widths
        gap = self.fontMetrics().averageCharWidth() * 2
        wanted = (self.shares[0] + self.shares[1] / 2) * self.width() - middle / 2
        return (
            0,
            max(min(wanted, self.width() - last - gap - middle), first + gap),
            self.width() - last,
        )


WHY_ORDER_MATTERS = "If the order of the rows means nothing, say so with Data > Shuffle Rows."
ABOUT_TRYING = (
    "Test this classifier on new points, and count its mistakes. They come from the "
    "mechanism, or else from blurred copies of your points. Validate > Try a Labelled Table "
    "takes real ones."
)
ABOUT_CLASS_LIST = "A bound for each class, and on the share of right answers"
ABOUT_TRUTH = "For generated data: outline the true classes, and paint where the answer is wrong."


class GuaranteePanel(QWidget):
    """The Guarantee tab: the bound, its caveats, its charts and its options."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._live = workspace.fitting
        self._try_out = workspace.try_out
        self._document = workspace.document
        self._presenting = self._comparing = False
        self.headline = Text(size=2.4, bold=True)
        self._why = workspace.why
        self._explaining = False
        self.why = text_button("Why?", ABOUT_WHY, lambda: self._why.show(not self._explaining))
        self.why.setCheckable(True)
        self.why_panel = WhyPanel(workspace.why)
        self.qualifier = Text(size=1.1)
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
        self.comparison_chart = LiveChartView(ComparisonChart(workspace))
        self.choosing = Text(lines=2, muted=True)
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
        first_row = row_of(self.headline, self.why)
        first_row.setSpacing(6)
        first_row.setStretch(0, 1)
        layout.addLayout(first_row)
        for part, gap in (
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
        layout.addWidget(self.why_panel, stretch=12)
        layout.addLayout(last_row)

        self._live.changed.connect(self._show_if_visible)
        self._try_out.changed.connect(self._show_if_visible)
        self._comparison.changed.connect(self._follow_comparison)
        self._why.changed.connect(self._follow_why)
        self._arrange()
        self._list_other_methods()

    def present(self, wanted: bool) -> None:
        self._presenting = wanted
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show_if_visible(self) -> None:
        if self.isVisible():
            self._show()

    def _follow_why(self) -> None:
        if self._explaining != (self._why.step is not None):
            self._explaining = not self._explaining
            self.why.setChecked(self._explaining)
            self._arrange()

    def _follow_comparison(self) -> None:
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
        """Open By class or Options, and close the other."""
        other = self.options if button is self.by_class else self.by_class
        if button.isChecked():
            other.setChecked(False)
        self._arrange()

    def _arrange(self) -> None:
        by_class = self.by_class.isChecked()
        usual = not self._presenting
        self._lower.setCurrentWidget(self.goal if self.options.isChecked() else self.tradeoff_chart)
        comparing = self._comparing = self._comparison.on
        self.compare.setChecked(comparing)
        with_lower = usual and not by_class and (self.options.isChecked() or not comparing)
        wanted: dict[QWidget, bool] = {self.certificate: by_class, self._lower: with_lower}
        wanted |= {self.law_chart: not (by_class or comparing)}
        wanted |= {self.comparison_chart: comparing and not by_class}
        wanted |= dict.fromkeys((self.options, self.details, self.truth, self.compare), usual)
        wanted |= {self.by_class: usual or by_class}
        wanted |= {self.try_points: True}
        if self._explaining:
            wanted = dict.fromkeys(wanted, False)
        wanted |= {self.why_panel: self._explaining}
        # Hiding before showing keeps the window from growing for a moment.
        for part in sorted(wanted, key=wanted.__getitem__):
            part.setVisible(wanted[part])
        self._show()

    def _show(self) -> None:
        result = self._live.result
        tried = self._try_out.outcomes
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
            self.bar.show_parts(*counted_parts(tried.counts))
        else:
            self.bar.show_parts(*promised_parts(result.guarantee.bound, result.unknown_points))
        fit = result.fit
        regions = f"{counted(len(fit.regions), 'region')}. " if fit.regions else ""
        self.details.setText(f"N = {fit.n:,}, {counted(len(fit.support), 'support point')}")
        self.details.explanation = f"{result.setting}. {regions}No answer: {result.unknown_shares}."

    def _show_classes(self, result: FitResult | None) -> None:
        """Show the class that does worst, which the headline could hide."""
        is_warning = bool(result and result.class_warning and not result.by_class)
        self.classes.say(about_classes(result) if result else "", alarming=is_warning)


class _Caveats(Text):
    """Shows the bound's assumption or, on a coloured background, its caveats."""

    urgent = False

    def show_of(self, result: FitResult | None) -> None:
        caveats = result.caveats if result else ()
        # Titles go first, so that none is cut off. A lone remark needs none.
        titled = caveats if len(caveats) > 1 else [caveat for caveat in caveats if caveat.effect]
        titles = []
        for effect in get_args(Effect):
            if named := ", ".join(caveat.title for caveat in titled if caveat.effect == effect):
                title = f"{effect}: {named}." if effect else f"{named}."
                titles.append(title.capitalize())
        notes = [*result.small_print, result.coincidence_note] if result else []
        advice = WHY_ORDER_MATTERS if any(caveat.name == ORDER for caveat in caveats) else ""
        if self.urgent != bool(caveats):
            self.urgent = bool(caveats)
            self.update()
        self.explanation = advice
        if result and result.guarantee.withheld:
            # The full reasons are shown in place of the law's chart.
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

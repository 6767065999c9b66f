"""What is promised of the classifier on show: its law on a still axis, and a bar of outcomes."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gemviz.analysis.new_points import OUTCOMES
from gemviz.model.outlines import error_range, round_up
from gemviz.model.wording import percent_rounded_up, rough_percent, three_digit_percent
from gemviz.state.captions import bounded_laws, why_withheld
from gemviz.state.figures import PROMISE_AXIS
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.areas import paint_unknown
from gemviz.ui.charts.law import ABOUT_LAW, LawFigures
from gemviz.ui.plots.chart import Chart, Upright
from gemviz.ui.plots.legend import Entry, line_swatch
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import described

ABOUT_MEASURED = "The share of the new points that this very classifier labelled wrongly."
# The axis gives way once the law has shrunk to this share of it.
LEAST_USED = 1 / 8


class PromiseChart(Chart):
    """The axis holds still while k or N moves, so that the law is seen to move."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("The law of the error", ABOUT_LAW, x_suffix="%")
        self._workspace = workspace
        self._span: tuple[float, float] | None = None
        self.name_axes(PROMISE_AXIS, "how likely")
        self.y_axis.show_ticks(False)
        for source in (workspace.fitting, workspace.law_view, workspace.try_out, workspace.k_sweep):
            source.changed.connect(self.redraw)
        workspace.document.points_changed.connect(self._on_points_changed)
        self.restyle()

    def draw(self) -> None:
        theme, result = self.theme, self._workspace.fitting.result
        if result is None:
            self.show_chart([], [], (0, 100), (0, 1))
            return
        if result.guarantee.withheld:
            self.show_note(why_withheld(result))
            return
        own = bounded_laws(result)
        laws = [each.law for each in own]
        pinned = [other for other in self._workspace.law_view.options.pinned if other not in laws]
        # The count of all new points is not what a class's law is about.
        tried = None if result.by_class else self._workspace.try_out.outcomes
        measured = [np.array([tried.error])] if tried else []
        span = self._held(error_range([*laws, *pinned], measured, max(each.bound for each in own)))
        drawn = LawFigures(theme, span, cumulative=False, mirrored=False)
        for other, colour in zip(pinned, cycle(theme.series)):
            drawn.add_law(other, theme.pen(colour, 1.5, Qt.PenStyle.DashLine), pinned=True)
        for law, bound, label, name in own:
            if label is None:
                drawn.add_law(law, theme.pen(theme.ink, 1.8))
                drawn.add_mean_and_bound(law, bound, with_mean=not tried)
            else:
                colour = theme.classes[label]
                drawn.add_law(law, theme.pen(colour, 1.8), name=name)
                mark = Upright(100 * bound, theme.pen(colour, 1.4, Qt.PenStyle.DashLine))
                drawn.figures.append(mark)
        if tried:
            mark = Upright(100 * tried.error, theme.pen(theme.ink, 3, Qt.PenStyle.DotLine))
            drawn.figures.append(mark)
            name = f"measured {three_digit_percent(tried.error)}"
            drawn.key.append(Entry(name, line_swatch(mark.pen), ABOUT_MEASURED))
        self.show_chart(drawn.figures, drawn.key, drawn.x_range, drawn.y_range)

    def _held(self, needed: tuple[float, float]) -> tuple[float, float]:
        """Return the range of the axis, which is the last one for as long as that will do."""
        low, high = needed
        if sweeping := self._workspace.k_sweep.moving:
            low, high = 0.0, max(high, self._end_of_sweep())
        if self._span:
            before_low, before_high = self._span
            used = sweeping or high - low >= LEAST_USED * (before_high - before_low)
            if used and before_low <= low and high <= before_high:
                return self._span
        # Room to grow into, so that a drag of the slider seldom moves the axis.
        grown = self._span is not None and not sweeping and high > self._span[1] and not low
        self._span = low, min(round_up(1.5 * high), 1.0) if grown else high
        return self._span

    def _end_of_sweep(self) -> float:
        tradeoff = self._workspace.tradeoff
        if not (last := list(tradeoff.rows[-1:])):
            return 0.0
        return error_range([last[0].law], [], tradeoff.bounds(last)[0])[1]

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self._span = None
            self.redraw()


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

    def show_promise(self, bound: float | None, unanswered: float) -> None:
        rough = rough_percent(unanswered)
        about = "≈ " if unanswered and rough[0].isdigit() else ""
        no_answer = f"{about}{rough} no answer"
        if bound is None:
            words = "answered, with no guarantee", "", no_answer
            self.show_parts((1 - unanswered, 0, unanswered), words, is_judged=False)
            return
        wrong = min(bound, 1 - unanswered)
        words = "right", f"≤ {percent_rounded_up(bound)} wrong", no_answer
        self.show_parts((1 - wrong - unanswered, wrong, unanswered), words)

    def show_counts(self, counts: Sequence[int]) -> None:
        words = [f"{count:,} {outcome}" for count, outcome in zip(counts, OUTCOMES, strict=True)]
        self.show_parts([count / sum(counts) for count in counts], words)

    def show_parts(
        self, shares: Sequence[float], words: Sequence[str], is_judged: bool = True
    ) -> None:
        """Unless it `is_judged`, the first part holds all answers, right or wrong."""
        self.shares, self.words, self._is_judged = shares, words, is_judged
        self.setAccessibleDescription(", ".join(filter(None, words)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(2.6 * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = Theme.of(self), self.fontMetrics().height()
        bar = QRectF(0, 0, self.width() - 1, 1.35 * line)
        below = QRectF(0, self.height() - line, self.width(), line)
        colours = theme.accent if self._is_judged else theme.muted, theme.error, theme.muted
        with QPainter(self) as painter:
            paint_unknown(painter, bar, theme)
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
        (first, middle, last), gap = widths, self.fontMetrics().averageCharWidth() * 2
        wanted = (self.shares[0] + self.shares[1] / 2) * self.width() - middle / 2
        return (
            0,
            max(min(wanted, self.width() - last - gap - middle), first + gap),
            self.width() - last,
        )
